"""How torches and lanterns burn down, and are lit again (`dungeon.clock`)."""

import re
from typing import Final

from msgspec.structs import replace

from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon, one_fewer
from outflank.core.rules.base.grid import LANTERN_TURNS, USED_LANTERN, holds_torch, lantern_is_lit
from outflank.core.rules.dungeon.packet import CLOCK

TORCH_TURNS: Final = 6
USED_TORCH: Final = "used torch"  # a mark that counts the turns that it has burnt
_TORCHES: Final = re.compile(r"torch(es)?", re.IGNORECASE)


def turns_of_light(scene: Scene, figure: Figure) -> list[tuple[str, int]]:
    """Each light that a figure holds, with the turns that it has left."""
    torch = [("torch", TORCH_TURNS - figure.tally(USED_TORCH))] if holds_torch(scene, figure) else []
    return torch + ([("lantern", max(0, LANTERN_TURNS - figure.tally(USED_LANTERN)))] if figure.lantern else [])


def _is_torch(scene: Scene, weapon: Weapon | None) -> bool:
    return weapon is not None and scene.rules.weapons[weapon.kind].family == "torch"


def _take_spare_torch(step: Step, id: int) -> bool:
    """Uses up one of the torches in a figure's pack, and returns whether it had one."""
    figure = step[id]
    for n, weapon in enumerate(figure.spare):
        if _is_torch(step.scene, weapon):
            step.change(id, spare=one_fewer(figure.spare, n))
            return True
    for n, item in enumerate(figure.items):
        if _TORCHES.fullmatch(item.name):
            step.change(id, items=one_fewer(figure.items, n))
            return True
    return False


def _burn_torch(step: Step, figure: Figure) -> None:
    id, used = figure.id, figure.tally(USED_TORCH) + 1
    if used < TORCH_TURNS:
        step.mark(id, USED_TORCH, count=used, rounds=None)
        return
    step.unmark(id, USED_TORCH)
    hand, torch = ("off_hand", figure.off_hand) if _is_torch(step.scene, figure.off_hand) else ("weapon", figure.weapon)
    assert torch is not None
    if figure.able and torch.count > 1:
        step.change(id, **{hand: replace(torch, count=torch.count - 1)})
    elif not (figure.able and _take_spare_torch(step, id)):
        step.change(id, **{hand: None})
        step.announce("explore", f"{figure.name}’s torch burns out.", CLOCK.id, id)
        return
    step.announce("explore", f"{figure.name}’s torch burns out, and another is lit.", CLOCK.id, id)


def _burn_lantern(step: Step, figure: Figure) -> None:
    used = figure.tally(USED_LANTERN) + 1
    step.mark(figure.id, USED_LANTERN, count=used, rounds=None)
    if used == LANTERN_TURNS and figure.able and figure.oil:
        _refill(step, figure.id)
    elif used == LANTERN_TURNS:
        step.announce("explore", f"{figure.name}’s lantern goes out.", CLOCK.id, figure.id)


def _refill(step: Step, id: int) -> None:
    step.change(id, oil=max(0, step[id].oil - 1))
    step.unmark(id, USED_LANTERN)
    step.announce("explore", f"{step[id].name} refills the lantern.", CLOCK.id, id)


def burn(step: Step, id: int) -> None:
    """Burns a figure's lights for a turn."""
    if holds_torch(step.scene, step[id]):
        _burn_torch(step, step[id])
    if lantern_is_lit(step[id]):
        _burn_lantern(step, step[id])


def torch_kind(scene: Scene) -> str:
    """The name of the torch in the weapon table; empty if it has none."""
    return next((kind.name for kind in scene.rules.weapons.values() if kind.family == "torch"), "")


def cannot_light(scene: Scene, figure: Figure) -> str:
    """Why a figure cannot be given a fresh light; empty if it can."""
    if figure.lantern or holds_torch(scene, figure):
        return ""
    if not torch_kind(scene):
        return "The weapon table has no torch"
    kind = scene.weapon(figure)
    full = figure.off_hand or figure.shield or figure.two_handed or (kind is not None and kind.hands > 1)
    return f"{figure.name} has no hand free for a torch" if figure.weapon and full else ""


def relight(step: Step, id: int) -> None:
    """Refills a figure's lantern, or else gives it a fresh torch. The flask or torch is its own if it has one."""
    figure = step[id]
    if figure.lantern:
        _refill(step, id)
        return
    _take_spare_torch(step, id)
    step.unmark(id, USED_TORCH)
    if not holds_torch(step.scene, figure):
        step.change(id, **{"off_hand" if figure.weapon else "weapon": Weapon(torch_kind(step.scene))})
    step.announce("explore", f"{figure.name} lights a torch.", CLOCK.id, id)
