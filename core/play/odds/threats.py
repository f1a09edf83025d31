"""The harm that each enemy could do a figure in its next turn. Only ways to attack that differ are summed."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from outflank.core.board.squares import FEET
from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, refusal
from outflank.core.model.figure import Figure
from outflank.core.play.odds.limits import outcomes_within
from outflank.core.play.odds.next_turn import ANY_RANGE, furthest, unbidden, weapons
from outflank.core.play.odds.outcomes import Ending, branches, chance_of
from outflank.core.play.odds.ways import Way, ways_to_attack
from outflank.core.rules.powers.effects import AFFECT
from outflank.core.work import Progress, Work


class Harm(NamedTuple):
    """What one way of attacking does to its target."""

    hit: Fraction  # that the first roll hits or, if nothing is rolled to hit, that the target comes to any harm
    mean: Fraction  # hit points lost
    fights_on: dict[int, Fraction]  # the chance of losing so many hit points and still being in the fight
    effects: dict[str, Fraction]  # the chance of each thing besides damage, such as "paralyses"

    @property
    def out(self) -> Fraction:
        """The chance that the target is put out of the fight: down, asleep, fatally poisoned or the like."""
        return 1 - sum(self.fights_on.values(), Fraction(0))


class Threat(NamedTuple):
    """An enemy's most damaging way to attack a figure."""

    way: Way
    harm: Harm
    disabling: "Threat | None" = None  # another way, such as a spell of sleep, that is far likelier to put it out


# The harm of each kind of way. One of these serves a figure on every square of one scene.
Estimates = dict[Hashable, Harm | None]


def _in_the_fight(was: Figure, now: Figure) -> bool:
    return now.standing and now.side == was.side and now.doomed == was.doomed and (now.able or not was.able)


def _hampered(scene: Scene, was: Figure, now: Figure) -> bool:
    gained = (each for each in scene.conditions_of(now) if each.name not in was.conditions)
    return any(each.forbids or each.exposed or each.to_be_hit > 0 or each.speed < 1 for each in gained)


def _for_one_victim(start: Ending, verb: Verb, target: int) -> Work[list[Ending]]:
    """Leaves the others in an area out of an action, as their saves would multiply the sum and not change it.

    A spell that stretches to only so many, such as sleep, is first shared out among them all.
    """
    scene, action = start.scene, start.pending[0]
    if not ((row := verb.row(scene, action)) and (row.pool or row.count)):
        start.scene = scene.only((scene[action.figure], scene[target]))
        return [start]
    states, found = [start], []
    while states:
        state = states.pop()
        if state.pending and state.pending[0].name != AFFECT:
            for step, rest, ways, out_of in branches(state.scene, state.pending):
                states.append(Ending(step.scene, rest, None, state.effects, state.ways * ways, state.out_of * out_of))
                yield None
        else:
            state.pending = tuple(each for each in state.pending if each.name != AFFECT or each.target == target)
            found.append(state)
    return found


def _ends_of(start: Ending, most: int | None) -> Work[list[Ending]]:
    """The ways that a state's pending steps can end, each with its share of that state's chance."""
    if not start.pending:
        return [start]
    endings, _ = yield from outcomes_within(start.scene, start.pending, most)
    for each in endings:
        each.ways, each.out_of = each.ways * start.ways, each.out_of * start.out_of
    return endings


def harm_of(way: Way, target: int, most: int | None = None) -> Work[Harm | None]:
    """The exact harm that a way does its target. None if it is no attack on it and can do it none."""
    was, states = way.scene[target], [Ending(way.scene, (), None, frozenset(), 1, 1)]
    for turn, action in way.deeds:
        after = []
        for state in states:
            scene = state.scene.with_turns((turn,))
            if way.verb and refusal(scene, action):  # it was cut down or stopped on the way
                after.append(state)
                continue
            starts = [Ending(scene, (action,), None, frozenset(), state.ways, state.out_of)]
            if action is way.named and way.verb and way.verb.aim != "figure" and not way.mode:
                starts = yield from _for_one_victim(starts[0], way.verb, target)
            for start in starts:
                after += yield from _ends_of(start, most)
        states = after
    by_end: dict[tuple[int, bool], list[Ending]] = defaultdict(list)
    harmed = []
    for state in states:
        now = state.scene[target]
        lost, fighting = max(0, was.hp - now.hp), _in_the_fight(was, now)
        by_end[lost, fighting].append(state)
        if lost or not fighting or _hampered(state.scene, was, now):
            harmed.append(state)
    if not (harmed or way.mode):
        return None
    ends = {end: chance_of(found) for end, found in by_end.items()}
    named = sorted({name for state in states for name in state.effects})
    return Harm(
        chance_of([state for state in states if state.hit] if way.mode else harmed),
        sum((lost * chance for (lost, _), chance in ends.items()), Fraction(0)),
        {lost: chance for (lost, fighting), chance in ends.items() if fighting},
        {name: chance_of([state for state in states if name in state.effects]) for name in named},
    )


def _best_throws(found: list[Way]) -> list[Way]:
    """The ways, less any throw at the ground that needs a higher roll than another."""
    easiest = min((way.throw_needs for way in found if way.throw_needs), default=0)
    return [way for way in found if way.throw_needs <= easiest]


def threat_from(scene: Scene, id: int, target: int, known: Estimates, most: int | None = None) -> Work[Threat | None]:
    """One enemy's threat to a target, or None if it could not attack it."""
    different: dict[Hashable, Way] = {}
    for way in ways_to_attack(scene, id, target):
        if way:
            different.setdefault(way.likeness, way)
        yield None
    fresh, found = set(), []
    for way in _best_throws(list(different.values())):
        if way.likeness not in known:
            known[way.likeness] = yield from harm_of(way, target, most)
            fresh.add(way.likeness)
        if harm := known[way.likeness]:
            found.append(Threat(way, harm))
    if not found:
        return None
    way, harm, _ = max(found, key=lambda each: (each.harm.mean, each.harm.out))
    if way.likeness not in fresh:  # the estimate was made on another square, where a wall or a fire may have counted
        harm = (yield from harm_of(way, target, most)) or harm
    worst = max(found, key=lambda each: each.harm.out)
    return Threat(way, harm, worst if worst.harm.out > harm.out + Fraction(1, 5) else None)


def _longest_reach(scene: Scene, id: int) -> int:
    """How many squares away an enemy could do harm after a move, at the very most."""
    enemy = scene[id]
    reach = max((furthest(scene, enemy, verb) for verb in weapons(scene, enemy)), default=0)
    reach = max(reach, ANY_RANGE) if unbidden(enemy) else reach
    return reach + scene.speed(enemy) // FEET * (2 if enemy.conditions else 1)  # it may be about to stop being slow


def may_act(scene: Scene, figure: Figure) -> bool:
    """Whether a figure is able, or could be by its next turn."""
    return figure.able or (not figure.waiting and scene.comes_round(figure))


def suspects(scene: Scene, target: Figure) -> Iterator[Figure]:
    """The enemies that are not plainly too far off to attack a figure, the nearest first."""
    enemies = (each for each in scene.figures if hostile(each, target) and may_act(scene, each))
    for enemy in sorted(enemies, key=lambda each: scene.distance(each, target)) if target.standing else ():
        if scene.distance(enemy, target) <= scene.remembered(_longest_reach, enemy.id):
            yield enemy


def threats_to(
    scene: Scene, target: int, known: Estimates | None = None, most: int | None = None
) -> Iterator[Threat | Progress]:
    """Each enemy's threat to a figure, with None after every small piece of the work.

    Those in melee come last, as the free attacks that they would draw by moving make their sums the longest. `most`
    limits the falls of the dice in each sum, as in `odds`.
    """
    known = {} if known is None else known
    for enemy in sorted(suspects(scene, scene[target]), key=lambda each: bool(scene.engagers(each))):
        threat = yield from threat_from(scene, enemy.id, target, known, most)
        yield threat


def chance_to_fall(figure: Figure, threats: Sequence[Threat]) -> Fraction:
    """The chance that a figure is put out of the fight if all of these come, each as if it came alone."""
    standing = {0: Fraction(1)}
    for threat in threats:
        after: dict[int, Fraction] = defaultdict(Fraction)
        for had, before in standing.items():
            for lost, chance in threat.harm.fights_on.items():
                if had + lost < figure.hp:
                    after[had + lost] += before * chance
        standing = after
    return 1 - sum(standing.values(), Fraction(0))
