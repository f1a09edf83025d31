"""Leaving melee when no packet says otherwise (`base.retreat`)."""

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import NOWHERE, Mask
from outflank.core.engine import hooks
from outflank.core.engine.movement import spent_after
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Turn
from outflank.core.model.figure import Figure
from outflank.core.rules.base.base import RETREAT
from outflank.core.rules.base.grid import is_alert


def _leaving_melee(scene: Scene, figure: Figure) -> bool:
    return bool(figure.mark("withdrawing") or scene.engagers(figure))


def _left_behind(scene: Scene, figure: Figure) -> list[Figure]:
    """The able enemies that engaged a figure when its move began this round."""
    found = [scene.get(mark.who) for mark in figure.marks if mark.name == "withdrawing"]
    return [enemy for enemy in found if enemy and enemy.able]


@RETREAT.on(hooks.NO_STOPPING)
def must_draw_away(scene: Scene, figure: Figure) -> tuple[Mask, Reason] | None:
    enemies = scene.engagers(figure) + _left_behind(scene, figure)
    if not enemies or figure.on_the_run:
        return None
    mask = NOWHERE
    for enemy in enemies:
        mask |= scene.floor.mask(scene.floor.beside(enemy.at, enemy.size, 1, figure.size))
    return mask, RETREAT.says(f"A retreat must end further from {' and '.join(each.name for each in enemies)}")


@RETREAT.on(hooks.ARRIVES)
def keep_facing(step: Step, mover: Figure) -> None:
    for enemy in _left_behind(step.scene, mover) if step.scene.fighting else []:
        others = (each for each in step.scene.near(enemy, 1, hostile=True) if each.able and each.id != mover.id)
        if is_alert(enemy) and not any(step.scene.adjacent(enemy, each) for each in others):
            step.turn_to(enemy.id, mover.id)
            if step[enemy.id].facing != enemy.facing:
                step.announce(
                    "move", f"{enemy.name} turns to keep facing {mover.name}.", RETREAT.id, enemy.id, mover.id
                )


def _runs(scene: Scene, figure: Figure, path: Path) -> bool:
    return _leaving_melee(scene, figure) and spent_after(scene, figure, path).feet > scene.speed(figure) // 2


@RETREAT.on(hooks.MOVE_LIMIT)
def no_running_after_acting(scene: Scene, figure: Figure, feet: int) -> int:
    acted = (figure.spent.action or figure.spent.attacks) and "running" not in figure.conditions
    return feet // 2 if scene.fighting and acted and _leaving_melee(scene, figure) else feet


@RETREAT.on(hooks.MOVE_WARNING)
def warn_of_running(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    return RETREAT.says("Runs: no action, +2 to be hit, no shield") if _runs(scene, figure, path) else None


@RETREAT.on(hooks.SETS_OFF)
def leave_melee(step: Step, figure: Figure, path: Path) -> None:
    if not _leaving_melee(step.scene, figure):
        return
    runs = _runs(step.scene, figure, path)
    for enemy in step.scene.engagers(figure):
        step.mark(figure.id, "withdrawing", enemy.id)
    if "running" in figure.conditions:
        return
    if runs:
        step.condition(figure.id, "running")
        step.spend(figure.id, action=True)
        step.change(figure.id, spent=replace(step[figure.id].spent, move=False))
    step.announce("move", f"{figure.name} {'runs' if runs else 'withdraws'} from melee.", RETREAT.id, figure.id)


@RETREAT.on(hooks.TURN_BEGINS)
def stop_running(step: Step, turn: Turn) -> None:
    for figure in step.scene.figures:
        if "running" in figure.conditions and "move" in turn.allows and turn.includes(figure):
            step.condition(figure.id, "running", on=False)
