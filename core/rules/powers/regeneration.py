"""Wounds that close, and monsters that get up again unless they are burnt."""

from collections.abc import Collection, Iterable
from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import Square
from outflank.core.engine import hooks
from outflank.core.engine.movement import free_square
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action
from outflank.core.model.figure import AppliedCondition, Figure
from outflank.core.model.power import ROUNDS, Power
from outflank.core.rules.base.effects import regain
from outflank.core.rules.base.grid import holds_torch
from outflank.core.rules.powers.lasting import Use, roll_length
from outflank.core.rules.powers.packet import REGENERATION, trait_of
from outflank.core.rules.powers.zones import flames

BURNT: Final = "used up by burns"  # a mark that counts hit points, and outlasts a fight
HURT_FOR: Final = "rounds since wounded"
MENDING: Final = "mending"

REGENERATION.condition(MENDING, settable=False, ends="")


@REGENERATION.on(hooks.WOUNDED)
def note_wound(step: Step, figure: Figure, lost: int, types: tuple[str, ...]) -> None:
    power = trait_of(step.scene.rules, figure, "regenerate") if figure.powers else None
    if power is None:
        return
    burns = any(each in types for each in power.not_by)
    if burns or figure.tally(BURNT):
        unhealed = min(figure.tally(BURNT), figure.max_hp - figure.hp - lost)
        step.mark(figure.id, BURNT, count=unhealed + lost * burns, rounds=None)
    step.condition(figure.id, MENDING, on=False)  # from an earlier fall, if the referee stood it up
    if figure.down and power.rises and not burns:
        use = Use(figure.id, figure.id, power, REGENERATION.id)
        rounds = roll_length(step, use, power.rises, f"until {figure.name} rises") * ROUNDS[power.rises.unit]
        step.apply(figure.id, AppliedCondition(MENDING, power.called, rounds + 1, rule=REGENERATION.id))


def burn(step: Step, body: Figure) -> None:
    """Keeps a fallen figure from rising."""
    step.condition(body.id, MENDING, on=False)
    step.announce("condition", f"{body.name} burns, and will not rise.", REGENERATION.id, target=body.id)


def _is_ended_by(scene: Scene, body: Figure, element: str) -> bool:
    power = trait_of(scene.rules, body, "regenerate")
    return body.down and power is not None and element in power.not_by


def burn_bodies(step: Step, squares: Collection[Square], element: str) -> None:
    """Keeps from rising each body on some squares that cannot regenerate what an element does to it."""
    for body in step.scene.having(MENDING):
        if _is_ended_by(step.scene, body, element) and any(at in squares for at in body.squares):
            burn(step, body)


def _close_wounds(step: Step, figure: Figure, power: Power, rounds: int) -> None:
    amount = min(power.amount * rounds, figure.max_hp - figure.tally(BURNT) - figure.hp)
    if amount > 0:
        text = f"{figure.name}’s wounds close."
        step.log("power", text, REGENERATION.id, figure.id, public=text, power=power)
        regain(step, figure.id, amount, REGENERATION.id)


def mend_between_fights(step: Step, figure: Figure, rounds: int) -> None:
    """Lets a standing figure regenerate for so many rounds."""
    if figure.powers and figure.standing and (power := trait_of(step.scene.rules, figure, "regenerate")):
        _close_wounds(step, figure, power, rounds)


@REGENERATION.on(hooks.ROUND_ENDS)
def regenerate(step: Step) -> None:
    if step.scene.having(MENDING):
        burn_bodies(step, flames(step.scene), "fire")
    for figure in step.scene.figures:
        power = trait_of(step.scene.rules, figure, "regenerate") if figure.powers else None
        if power is None or not figure.standing or (figure.hp == figure.max_hp and not figure.tally(HURT_FOR)):
            continue
        wait = (power.after.dice.count + power.after.dice.plus) * ROUNDS[power.after.unit] if power.after else 0
        rounds = min(max(1, wait), figure.tally(HURT_FOR) + 1)
        step.mark(figure.id, HURT_FOR, count=rounds, rounds=None)
        if rounds >= wait:
            _close_wounds(step, figure, power, 1)


@REGENERATION.on(hooks.RUNS_OUT)
def rise(step: Step, figure: Figure, applied: AppliedCondition) -> None:
    scene = step.scene
    power = trait_of(scene.rules, figure, "regenerate") if applied.name == MENDING else None
    if power is None or not figure.down or not scene.fighting or scene.battle.over:
        return
    at = figure.at if scene.room_for(figure, figure.at) else free_square(scene, figure, figure, 6)
    if at is None:
        step.apply(figure.id, replace(applied, rounds=1))
        return
    hp = max(1, min(power.amount, figure.max_hp - figure.tally(BURNT)))
    step.change(figure.id, at=at, hp=hp, last_foe=None)
    text, public = f"{figure.name} rises, with {hp} hp.", f"{figure.name} rises."
    step.log("power", text, REGENERATION.id, figure.id, at=at, public=public, power=power)


class SetAlight(Verb):
    """An action that takes a torch in hand, or else uses up a flask of oil."""

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return None if figure.oil or holds_torch(scene, figure) else self.rule.says("Needs a torch or a flask of oil")

    def pay(self, step: Step, figure: Figure) -> None:
        step.spend(figure.id, action=True)
        if not holds_torch(step.scene, figure):
            step.change(figure.id, oil=max(0, figure.oil - 1))


class Burn(SetAlight):
    name = "burn"

    def label(self, scene: Scene, action: Action) -> str:
        return "Burn the body" if action.target is None else f"Burn {scene[action.target].name}"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return bool(scene.having(MENDING)) and bool(list(self.uses(scene, figure)))

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        # Any mending body, since a player in the fog does not know what it fears.
        return [
            Action(self.name, figure.id, body.id)
            for body in scene.having(MENDING)
            if body.down and scene.distance(figure, body) <= 1 and scene.in_sight(figure, body)
        ]

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        near = any(each.target == action.target for each in self.uses(scene, scene[action.figure]))
        return None if near else self.rule.says("There is no such body within reach")

    def perform(self, step: Step, action: Action) -> None:
        assert action.target is not None
        figure, body = step[action.figure], step[action.target]
        self.pay(step, figure)
        if _is_ended_by(step.scene, body, "fire"):
            step.effects += ("burns it",)
            burn(step, body)
        else:
            step.announce("condition", f"Fire does nothing to {body.name}.", REGENERATION.id, figure.id, body.id)


REGENERATION.verb(Burn)
