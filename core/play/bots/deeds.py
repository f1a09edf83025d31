"""What the skilled bot might do with its action. It names no packet's verb: it tries each, and weighs the result."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Square, around, footprint
from outflank.core.engine.attack import attack_for, reckon, refuse_attack
from outflank.core.engine.movement import feet_left
from outflank.core.engine.verbs import Verb, legal_uses, refusal
from outflank.core.model.battle import Action
from outflank.core.play.bots import reasons
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.situation import WORTH_THE_TROUBLE, Situation
from outflank.core.play.bots.standing import sleepers_near

MOST_TARGETS, MOST_BLOCKS, MOST_SPELL_AIMS = 3, 5, 2
NEAREST_TRIED = 12


def deeds(now: Situation, verb: Verb) -> Iterator[Plan]:
    if "wait" in verb.timing:
        yield from _waiting(now, verb)
        return
    view, forgone = now.view, _blow_forgone(now) if verb.cost != "move" else 0
    for action in _uses(now, verb):
        endings = foresee(view, (action,))
        value = sum(chance * now.scales.swing(scene) for chance, scene in endings)
        if verb.hostile and "melee" not in verb.when(view, action):
            value *= now.temper.missiles
        if value - forgone > WORTH_THE_TROUBLE:
            yield Plan(action, reasons.for_a_deed(view, action, endings), value - forgone)


def _blow_forgone(now: Situation) -> float:
    """The worth of the blow that it could strike later this round, if it kept its action."""
    view, figure, turn, foes = now.view, now.figure, now.view.battle.turn, now.ground.foes
    if turn is None or "melee" in turn.allows or "magic" in turn.allows or not foes:
        return 0
    if now.here.attack:
        return now.here.offence * now.here.attack.melee
    furthest = view.melee_range(figure)[1]
    near = furthest and view.distance(figure, foes[0]) <= feet_left(view, figure) // FEET + furthest
    return now.ground.nominal(view, figure, foes[0]) if near else 0


def _uses(now: Situation, verb: Verb) -> list[Action]:
    view, figure = now.view, now.figure
    if verb.aim == "nothing":
        return list(legal_uses(view, figure, verb))
    if verb.aim == "figure":
        targets = (*now.ground.foes[:NEAREST_TRIED], *sleepers_near(view, figure))
        legal = [use for each in targets if not refusal(view, use := Action(verb.name, figure.id, each.id))]
        if verb.name == "attack":
            return legal[: 2 * MOST_TARGETS]
        best = now.here.attack.target.id if now.here.attack else None
        return [use for use in legal if use.target == best] or legal[:MOST_TARGETS]
    crowded = _crowded(now, verb.block)
    friends = [each for each in (figure, *view.near(figure, 1)) if each.side == figure.side and each.hp < each.max_hp]
    found: list[Action] = []
    for choice in verb.choices(view, figure):
        aimed = (action for at in crowded if not refusal(view, action := replace(choice, at=at)))
        found += islice(aimed, MOST_BLOCKS if verb.block > 1 else MOST_SPELL_AIMS)
        # A spell may be a kindly one.
        for friend in sorted(friends, key=lambda each: each.hp)[: verb.block == 1]:
            if not refusal(view, kindly := replace(choice, at=friend.at)):
                found.append(kindly)
    return found


def _crowded(now: Situation, block: int) -> list[Square]:
    """Places to aim at the ground, with the most enemies and the fewest friends first."""

    def crowd(at: Square) -> int:
        under = now.view.standing_in(footprint(at, block) if block > 1 else around(at, 1, 1))
        return sum(-1 if each.side != now.figure.side else 2 for each in under)

    foes = now.ground.foes[:NEAREST_TRIED]
    return sorted(dict.fromkeys(at for foe in foes for at in around(foe.at, foe.size, 0, block)), key=crowd)


def _waiting(now: Situation, verb: Verb) -> Iterator[Plan]:
    """Letting the enemy strike first pays when it will probably miss, and neither is about to fall."""
    view, figure, here = now.view, now.figure, now.here
    action, engagers = Action(verb.name, figure.id), view.engagers(figure)
    if here.attack is None or not here.attack.melee or not engagers or refusal(view, action):
        return
    blows = [attack_for(view, Action("attack", foe.id, figure.id)) for foe in engagers]
    misses = 1 - min((reckon(view, blow).hits for blow in blows if not refuse_attack(view, blow)), default=20) / 20
    falls = here.danger / now.scales.worth(figure.id)
    fells = here.offence / now.scales.worth(here.attack.target.id)
    answer = misses * 2 / reckon(view, here.attack).hits
    value = here.offence * (answer - 0.6 * falls) - 0.5 * fells * here.danger
    yield Plan(action, f"waits for {engagers[0].name} to miss", value)
