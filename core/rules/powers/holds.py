"""Monsters that keep hold of a victim: by clinging to it, or by swallowing it."""

from typing import Final

from outflank.core.board.squares import FEET
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.movement import displace, free_square
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.figure import AppliedCondition, Figure
from outflank.core.model.power import Power
from outflank.core.rules.powers.effects import EFFECTS, deal, roll_amount
from outflank.core.rules.powers.lasting import NO_LIMIT, Use, other_in, use_in
from outflank.core.rules.powers.packet import CLING, SWALLOW

CLINGING: Final = "clinging"
SWALLOWED: Final = "swallowed"
GRIPS: Final = "attacks that cling"  # a bit for each place in the routine
SQUEEZE: Final = "squeeze"

CLING.condition(CLINGING, forbids=("moves", "stances"), settable=False, ends="lets go")
SWALLOW.condition(SWALLOWED, forbids=("moves", "spells", "stances"), settable=False, ends="is free")


def _cling(step: Step, use: Use) -> None:
    owner, victim = step[use.owner], step[use.victim]
    held = other_in(step.scene, owner, CLINGING)
    if (held and held.id != victim.id) or not owner.standing or step.scene.distance(owner, victim) > 1:
        return
    step.effects += ("takes hold",)
    grip = 1 << min(use.power.attacks, default=0)
    step.mark(owner.id, GRIPS, count=(owner.tally(GRIPS) if held else 0) | grip, rounds=None)
    step.apply(owner.id, AppliedCondition(CLINGING, use.power.called, rule=CLING.id, by=victim.name, within=FEET))
    step.announce("condition", f"{owner.name} has hold of {victim.name}.", CLING.id, owner.id, victim.id)
    if use.power.at_once:
        step.then(use.queued(SQUEEZE))


def _gripping_row(figure: Figure, number: int) -> Power | None:
    """The row by which one attack of a clinging figure holds on, or None if that attack is free."""
    grips = figure.tally(GRIPS)
    if CLINGING not in figure.conditions or (grips and not grips >> number & 1):
        return None
    return next((each for each in figure.powers if each.does == "cling" and each.rides_on(number)), None)


@CLING.on(hooks.REPLACES_BLOW)
def squeeze_instead(scene: Scene, action: Action) -> Action | None:
    figure = scene[action.figure]
    power = _gripping_row(figure, action.number) if figure.powers else None
    return Action(SQUEEZE, figure.id, action.target, power=power, rule=CLING.id) if power else None


@CLING.task(SQUEEZE)
def squeeze(step: Step, action: Action) -> None:
    use = use_in(action)
    step.hit = True
    if step[use.victim].standing:
        deal(step, use, roll_amount(step, use))


@CLING.on(hooks.FORBID, only=CLINGING)
def only_plain_attacks(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    special = verb.hostile and verb.name not in ("attack", "one-attack")
    return CLING.says(f"{figure.name} is holding on") if special else None


@CLING.on(hooks.FORBID_ATTACK)
def only_the_victim(scene: Scene, attack: Attack) -> Reason | None:
    attacker = attack.attacker
    held = other_in(scene, attacker, CLINGING) if attacker.powers and _gripping_row(attacker, attack.number) else None
    return CLING.says(f"{attacker.name} has hold of {held.name}") if held and held.id != attack.target.id else None


def _bound_to(scene: Scene, figure: Figure, condition: str) -> list[Figure]:
    """The standing figures that cling to this one, or that it has swallowed."""
    return [
        each
        for each in scene.having(condition)
        if each.standing and any(one.name == condition and one.by == figure.name for one in each.applied)
    ]


@CLING.on(hooks.MOVE_LIMIT)
def held_by_the_larger(scene: Scene, figure: Figure, feet: int) -> int:
    if not scene.having(CLINGING):
        return feet
    return 0 if any(each.able and each.size > figure.size for each in _bound_to(scene, figure, CLINGING)) else feet


def _bring_along(step: Step, figure: Figure, condition: str) -> None:
    for other in _bound_to(step.scene, figure, condition):
        if not step.scene.adjacent(figure, other) and (at := free_square(step.scene, other, figure)):
            displace(step, other.id, at)
            step.turn_to(other.id, figure.id)


@CLING.on(hooks.ARRIVES)
def carry_clingers(step: Step, figure: Figure) -> None:
    _bring_along(step, figure, CLINGING)


@CLING.on(hooks.TIE)
def victim_of(scene: Scene, figure: Figure) -> int | None:
    other = other_in(scene, figure, CLINGING) or other_in(scene, figure, SWALLOWED)
    return other.id if other and figure.standing else None


def _swallow(step: Step, use: Use) -> None:
    owner = step[use.owner]
    step.effects += ("swallows",)
    step.apply(
        use.victim, AppliedCondition(SWALLOWED, use.power.called, rule=SWALLOW.id, by=owner.name, within=NO_LIMIT)
    )
    step.mark(use.victim, "just swallowed")
    use.tell(step, "is swallowed")


@SWALLOW.on(hooks.ROUND_ENDS)
def digest(step: Step) -> None:
    for victim in step.scene.having(SWALLOWED):
        owner = other_in(step.scene, victim, SWALLOWED)
        power = next((each for each in owner.powers if each.does == "swallow"), None) if owner else None
        if owner and power and owner.standing and victim.standing and not victim.mark("just swallowed"):
            use = Use(owner.id, victim.id, power, SWALLOW.id)
            deal(step, use, roll_amount(step, use))


@SWALLOW.on(hooks.AFTER_ACTION)
def carry_the_swallowed(step: Step, actor: int) -> None:
    for victim in step.scene.having(SWALLOWED):
        if owner := other_in(step.scene, victim, SWALLOWED):
            _bring_along(step, owner, SWALLOWED)


@SWALLOW.on(hooks.FORBID_ATTACK)
def only_from_inside(scene: Scene, attack: Attack) -> Reason | None:
    if not scene.having(SWALLOWED):
        return None
    if SWALLOWED in attack.target.conditions:
        return SWALLOW.says(f"{attack.target.name} has been swallowed")
    owner = other_in(scene, attack.attacker, SWALLOWED)
    if owner and owner.id != attack.target.id:
        return SWALLOW.says(f"{attack.attacker.name} is inside {owner.name}")
    edged = attack.melee and "bludgeon" not in attack.damage_types
    return SWALLOW.says("Only an edge or a point can be used from inside") if owner and not edged else None


@SWALLOW.on(hooks.TO_HIT)
def from_inside(scene: Scene, attack: Attack) -> Modifier | None:
    return SWALLOW.modifier(-4, "From inside") if SWALLOWED in attack.attacker.conditions else None


EFFECTS["cling"] = _cling
EFFECTS["swallow"] = _swallow
