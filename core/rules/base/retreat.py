"""Leaving melee when no packet says otherwise (`base.retreat`)."""

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.movement import spent_after
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier, Turn
from outflank.core.model.figure import Figure
from outflank.core.rules.base.base import RETREAT


def _leaving_melee(scene: Scene, figure: Figure) -> bool:
    return bool(figure.mark("withdrawing") or scene.engagers(figure))


def _runs(scene: Scene, figure: Figure, path: Path) -> bool:
    return _leaving_melee(scene, figure) and spent_after(scene, figure, path).feet > scene.speed(figure) // 2


@RETREAT.on(hooks.MOVE_LIMIT)
def no_running_after_acting(scene: Scene, figure: Figure, feet: int) -> int:
    acted = (figure.spent.action or figure.spent.attacks) and "running" not in figure.conditions
    return feet // 2 if scene.battle.fighting and acted and _leaving_melee(scene, figure) else feet


@RETREAT.on(hooks.MOVE_WARNING)
def warn_of_running(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    return RETREAT.says("Runs: no action, +2 to be hit, no shield") if _runs(scene, figure, path) else None


@RETREAT.on(hooks.SETS_OFF)
def leave_melee(step: Step, figure: Figure, path: Path) -> None:
    if not _leaving_melee(step.scene, figure) or "running" in figure.conditions:
        return
    runs = _runs(step.scene, figure, path)
    step.mark(figure.id, "withdrawing")
    if runs:
        step.condition(figure.id, "running")
        step.spend(figure.id, action=True)
        step.change(figure.id, spent=replace(step[figure.id].spent, move=False))
    step.log("move", f"{figure.name} {'runs' if runs else 'withdraws'} from melee.", RETREAT.id, figure.id)


@RETREAT.on(hooks.TO_HIT)
def running_target(scene: Scene, attack: Attack) -> Modifier | None:
    return RETREAT.modifier(2, "Running target") if "running" in attack.target.conditions else None


@RETREAT.on(hooks.SHIELD_BARRED)
def runner_has_no_shield(scene: Scene, attack: Attack) -> bool:
    return "running" in attack.target.conditions


@RETREAT.on(hooks.TURN_BEGINS)
def stop_running(step: Step, turn: Turn) -> None:
    for figure in step.scene.figures:
        if "running" in figure.conditions and "move" in turn.allows and turn.includes(figure):
            step.condition(figure.id, "running", False)
