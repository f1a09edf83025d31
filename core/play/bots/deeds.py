"""What the skilled bot might do with its action. It names no packet's verb: it tries each, and weighs the result."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Square, around, footprint
from outflank.core.engine.attack import attack_for, reckon, refuse_attack
from outflank.core.engine.movement import feet_left
from outflank.core.engine.verbs import Verb, aimed_well, in_time, refusal
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots import reasons
from outflank.core.play.bots.blows import guess, nominal
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.situation import WORTH_THE_TROUBLE, Situation
from outflank.core.play.bots.standing import sleepers_near
from outflank.core.play.bots.trials import Duel, by_itself, duel
from outflank.core.play.bots.worth import added, has_hold

MOST_TARGETS, MOST_BLOCKS, MOST_SPELL_AIMS = 3, 3, 2
NEAREST_TRIED = 12
SHOT = 3  # squares: every missile is tried at this range, with the real one in its edge


def deeds(now: Situation, verbs: list[Verb]) -> list[Plan]:
    """For verbs that are usable. A plan may yet prove illegal."""
    found: list[Plan] = []
    at_figures = []
    for verb in verbs:
        if verb.aim == "figure":
            at_figures.append(verb)
        elif "wait" in verb.timing:
            found += _waiting(now, verb)
        elif verb.aim == "nothing":
            found += _chores(now, verb)
        else:
            found += [_foreseen(now, verb, action) for action in _aimed_at_the_ground(now, verb)]
    if at_figures:
        found += _blows(now, at_figures)
    found = [plan for plan in found if plan.value > WORTH_THE_TROUBLE]
    if found and (forgone := _blow_forgone(now)):
        verb_of = now.view.rules.verbs
        return [plan.plus(-forgone * (verb_of[plan.action.name].cost != "move")) for plan in found]
    return found


def _foreseen(now: Situation, verb: Verb, action: Action) -> Plan:
    """On the real board."""
    view = now.view
    endings = foresee(view, (action,), rough=verb.aim != "figure")
    value = added([chance * now.scales.swing(scene) for chance, scene, _ in endings])
    if verb.hostile and "melee" not in verb.when(view, action):
        value *= now.temper.missiles
    return Plan(action, partial(reasons.for_a_deed, view, action), value)


def _chores(now: Situation, verb: Verb) -> Iterator[Plan]:
    view, figure = now.view, now.figure
    for action in verb.uses(view, figure):
        if action.target is None and (trial := by_itself(view, figure, action)):
            if (change := -trial.taken[figure.hp]) > 0:
                value = change * now.scales.worth(figure) * now.temper.kinship - trial.used
                yield Plan(action, partial(reasons.for_a_deed, view, action), value)
        elif aimed_well(view, figure, verb, action):
            yield _foreseen(now, verb, action)


def _targets(now: Situation, verbs: list[Verb]) -> list[Figure]:
    """Those within reach, and if it has something for a distance, the likeliest few of the rest."""
    view, figure = now.view, now.figure
    kind = view.weapon(figure)
    ranged = any(verb.furthest > 1 for verb in verbs) or (
        kind and kind.missile and any(in_time(view, figure, verb, ("missile",)) for verb in verbs)
    )
    if not ranged:
        if not any(in_time(view, figure, verb, ("melee",)) for verb in verbs):
            return []
        return [
            each
            for each in view.near(figure, max(1, now.build.span[1]), True)
            if each.able or each.status == "defenseless"
        ]
    seen = [foe for foe in now.foes[:NEAREST_TRIED] if view.in_sight(figure, foe)] + sleepers_near(view, figure)
    close = [foe for foe in seen if view.distance(figure, foe) <= 2]

    def promise(foe: Figure) -> float:
        shot = guess(view, now.build, view.build(foe), view.distance(figure, foe), view.arc(foe, figure.centre))
        return -shot[foe.hp] * now.scales.worth(foe)

    return close + sorted((foe for foe in seen if foe not in close), key=promise)[: MOST_TARGETS - 1]


def _duel_with(now: Situation, target: Figure, verbs: list[Verb]) -> tuple[Duel, bool]:
    """And whether a plain attack would be in melee."""
    view, figure = now.view, now.figure
    attack = attack_for(view, Action("attack", figure.id, target.id))
    apart = min(attack.squares, SHOT)
    edge = reckon(view, attack).margin - guess(view, now.build, view.build(target), apart).margin
    return duel(view, figure, target, apart, edge, verbs), attack.melee


def _blows(now: Situation, verbs: list[Verb]) -> Iterator[Plan]:
    view, figure, scales = now.view, now.figure, now.scales
    targets = _targets(now, verbs)
    if not targets:
        return
    lone, own = [verb for verb in verbs if verb.lone], scales.worth(figure) * scales.kinship
    duels = {target.id: (*_duel_with(now, target, lone), scales.worth(target), target.hp) for target in targets}
    for target in targets:
        # A sketch has no room for those who already have hold of it.
        held = target.conditions and any(has_hold(view, each) for each in view.near(target, 1, True))
        tried, melee, worth, hp = duels[target.id]
        for verb in verbs:
            if held or not verb.lone:
                if aimed_well(view, figure, verb, action := Action(verb.name, figure.id, target.id)):
                    yield _foreseen(now, verb, action)
            elif trial := tried[verb]:
                value = worth * trial.dealt[hp] - own * trial.taken[figure.hp] - trial.used
                for id in verb.also_strikes(view, figure, target) if len(duels) > 1 else ():
                    if id in duels and (further := duels[id][0][verb]):
                        value += duels[id][2] * further.dealt[duels[id][3]]
                if "melee" not in verb.timing or (not melee and "missile" in verb.timing):
                    value *= now.temper.missiles
                action = Action(verb.name, figure.id, target.id)
                yield Plan(action, partial(reasons.for_a_deed, view, action), value)


def _blow_forgone(now: Situation) -> float:
    """The worth of the blow that it could strike later this round, if it kept its action."""
    view, figure, turn, furthest = now.view, now.figure, now.view.battle.turn, now.build.span[1]
    if turn is None or "melee" in turn.allows or "magic" in turn.allows or not furthest or not now.foes:
        return 0
    if now.here.target:
        return now.here.offence * now.here.melee
    foe = now.foes[0]
    near = view.distance(figure, foe) <= feet_left(view, figure) // FEET + furthest
    return nominal(view, now.build, view.build(foe))[foe.hp] * now.scales.worth(foe) if near else 0


def _aimed_at_the_ground(now: Situation, verb: Verb) -> list[Action]:
    view, figure = now.view, now.figure
    crowded = _crowded(now, verb)
    friends = [each for each in (figure, *view.near(figure, 1)) if each.side == figure.side and each.hp < each.max_hp]
    found: list[Action] = []
    for choice in verb.choices(view, figure):
        aimed = (action for at in crowded if aimed_well(view, figure, verb, action := replace(choice, at=at)))
        found += islice(aimed, MOST_BLOCKS if verb.block > 1 else MOST_SPELL_AIMS)
        # A spell may be a kindly one.
        for friend in sorted(friends, key=lambda each: each.hp)[: verb.block == 1]:
            if aimed_well(view, figure, verb, kindly := replace(choice, at=friend.at)):
                found.append(kindly)
    return found


def _crowded(now: Situation, verb: Verb) -> list[Square]:
    """Places to aim at the ground, with the most enemies and the fewest friends first."""
    view, block = now.view, verb.block

    def crowd(at: Square) -> int:
        under = view.standing_in(footprint(at, block) if block > 1 else around(at, 1, 1))
        return sum(-1 if each.side != now.figure.side else 2 for each in under)

    foes = now.foes[:NEAREST_TRIED]
    if block > 1:
        foes = [foe for foe in foes if view.distance(now.figure, foe) <= verb.furthest + 1]
    return sorted(dict.fromkeys(at for foe in foes for at in around(foe.at, foe.size, 0, block)), key=crowd)


def _waiting(now: Situation, verb: Verb) -> Iterator[Plan]:
    """Letting the enemy strike first pays when it will probably miss, and neither is about to fall."""
    view, figure = now.view, now.figure
    action, engagers = Action(verb.name, figure.id), view.engagers(figure)
    if not engagers or (here := now.here).target is None or not here.melee or refusal(view, action):
        return
    blows = [attack_for(view, Action("attack", foe.id, figure.id)) for foe in engagers]
    misses = 1 - min((reckon(view, blow).hits for blow in blows if not refuse_attack(view, blow)), default=20) / 20
    falls = here.danger / now.scales.worth(figure)
    fells = here.offence / now.scales.worth(here.target)
    answer = misses * 2 / reckon(view, attack_for(view, Action("attack", figure.id, here.target.id))).hits
    value = here.offence * (answer - 0.6 * falls) - 0.5 * fells * here.danger
    yield Plan(action, f"waits for {engagers[0].name} to miss", value)
