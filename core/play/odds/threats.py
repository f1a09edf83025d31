"""Who could attack a figure in their next turn, found by giving each enemy that turn and trying its verbs.

Nobody else moves, and every optional reaction is declined. An enemy is walked to one square of each kind, and each
attack is rehearsed up to its first roll. Only attacks that differ by then have their exact odds worked out.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Arc, Square, bearing, centre, distance
from outflank.core.engine.attack import attack_for, attack_odds, damage_formula
from outflank.core.engine.blow import BLOW
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import hazards, range_of
from outflank.core.engine.rounds import BEGIN_TURN
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, refusal, usable
from outflank.core.model.battle import Action, Turn
from outflank.core.model.figure import Figure
from outflank.core.play.odds.limits import outcomes_within
from outflank.core.play.odds.next_turn import ANY_RANGE, CLOSE, Stage, aimed_at, furthest, stages, unbidden, weapons
from outflank.core.play.odds.outcomes import Ending, branches, chance_of, quiet_step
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


class Way(NamedTuple):
    """One way for an enemy to attack in its next turn."""

    scene: Scene  # as its turn begins
    deeds: tuple[tuple[Turn, Action], ...]  # any move, and then the attack
    named: Action  # the deed that it goes by: the charge, or else the attack
    at: Square  # where it attacks from
    path: tuple[Square, ...]
    arc: Arc
    mode: str  # that of its first blow, or empty if it strikes none
    likeness: Hashable  # equal for two ways that do the target the same harm
    throw_needs: int = 0  # on the d20, if it throws something at the ground

    @property
    def enemy(self) -> Figure:
        return self.scene[self.named.figure]

    @property
    def verb(self) -> Verb | None:
        """The verb that it goes by, or None for a power that acts by itself."""
        return self.scene.rules.verbs.get(self.named.name)


class Threat(NamedTuple):
    """An enemy's most damaging way to attack a figure."""

    way: Way
    harm: Harm
    disabling: "Threat | None" = None  # another way, such as a spell of sleep, that is far likelier to put it out


# The harm of each kind of way. One of these serves a figure on every square of one scene.
Estimates = dict[Hashable, Harm | None]


class _Rehearsal(NamedTuple):
    scene: Scene
    blow: Action | None  # the actor's first, which has not been struck
    risked: tuple[int, ...]  # the ids of those who would strike the actor on the way


def _rehearse(scene: Scene, action: Action) -> _Rehearsal:
    """Runs an action as far as the actor's first blow, leaving out the blows of others."""
    pending: Pending = (action,)
    risked: tuple[int, ...] = ()
    while pending:
        if pending[0].name != BLOW:
            step = quiet_step(scene)
            pending, scene = run_step(step, pending), step.scene
        elif pending[0].figure == action.figure:
            return _Rehearsal(scene, pending[0], risked)
        else:
            risked, pending = (*risked, pending[0].figure), pending[1:]
    return _Rehearsal(scene, None, risked)


def _vantages(scene: Scene, enemy: Figure, target: Figure, reach: int) -> Iterator[Square]:
    """Every square close to the target that the enemy can move to, and the nearest of each kind further off."""
    within, floor, kinds = range_of(scene, enemy), scene.floor, set()
    for at in floor.by_distance(within.ends, enemy.at, floor.width * floor.height):
        apart = distance(at, enemy.size, target.at, target.size)
        if apart <= CLOSE:
            yield at
        elif apart <= reach:
            arc = scene.arc_to(target, centre(at, enemy.size))
            kind = (arc, apart, floor.level(at, enemy.size), floor.has(within.stops, at))
            if kind not in kinds and floor.in_sight(at, enemy.size, target.at, target.size):
                kinds.add(kind)
                yield at


def _approaches(scene: Scene, enemy: Figure, target: Figure, reach: int) -> Iterator[Action]:
    """The legal moves that could bring an attack to bear: to a square, at the target, or getting up."""
    for verb in scene.rules.verbs.values():
        if verb.cost != "move" or "move" not in verb.timing or not usable(scene, enemy, verb):
            continue
        if verb.aim == "square":
            tries = (Action(verb.name, enemy.id, target.id, at) for at in _vantages(scene, enemy, target, reach))
            yield from (action for action in tries if not refusal(scene, action))
        elif verb.hostile or (verb.aim == "nothing" and "stance" not in verb.timing):
            yield from aimed_at(scene, enemy, verb, target)


def _blow_likeness(scene: Scene, blow: Action) -> tuple[Arc, str, Hashable]:
    attack = attack_for(scene, blow)
    odds, formula = attack_odds(scene, attack), damage_formula(scene, attack)
    numbers = (odds.hit_table.grades, bool(odds.no_roll), formula.dice, formula.times, formula.bonus, formula.soak)
    return attack.arc, attack.mode, (attack.arc, attack.mode, attack.squares > 1 and attack.melee, numbers)


def _ways_after(
    start: Scene, move: tuple[Turn, Action] | None, turns: Sequence[Turn], id: int, target: int, seen: set[Hashable]
) -> Iterator[Way]:
    """An enemy's ways to attack in these turns after one move, or after none, unless a move like it was `seen`."""
    scene, blow, risked = _rehearse(start.with_turns(move[:1]), move[1]) if move else _Rehearsal(start, None, ())
    enemy, victim, verbs = scene[id], scene[target], scene.rules.verbs
    path = (verbs[move[1].name].route(start.with_turns(move[:1]), move[1]) or ()) if move else ()
    risks = (risked, bool(start.floor.mask(path) & hazards(start, start[id])))
    charge = move[1] if move and verbs[move[1].name].hostile else None

    def way(deeds: tuple[tuple[Turn, Action], ...], arc: Arc, mode: str, likeness: Hashable) -> Way:
        last = deeds[-1][1]
        named = charge if charge and verbs[last.name].cost == "attack" else last
        likeness = (id, start.battle.round, last.name, last.style, last.number, risks, likeness)
        return Way(start, deeds, named, enemy.at, path, arc, mode, likeness)

    if move and blow:
        yield way((move,), *_blow_likeness(scene, blow))
        return
    arc, apart = scene.arc(victim, enemy), scene.distance(enemy, victim)
    place = (arc, apart, scene.range_to(enemy, victim.at, victim.size), scene.floor.level(enemy.at, enemy.size))
    state = (scene.reaches(enemy, victim), bool(scene.engagers(enemy)), enemy.conditions, enemy.attacks_left)
    situation = (place, state, risks, scene.in_sight(enemy, victim), scene.adjacent(enemy, victim))
    if situation in seen:
        return
    seen.add(situation)
    within = [verb for verb in weapons(scene, enemy) if apart <= furthest(scene, enemy, verb)]
    for turn in turns:
        now = scene.with_turns((turn,))
        for verb in (each for each in within if usable(now, enemy, each)):
            for action in aimed_at(now, enemy, verb, victim):
                deeds = (*filter(None, (move,)), (turn, action))
                if action.at and (throw := verb.throw_roll(now, action)):
                    heading = bearing(enemy.centre, centre(action.at, verb.block))
                    block = (action.at[0] - victim.at[0], action.at[1] - victim.at[1])
                    yield way(deeds, arc, "thrown", (throw.need, heading, block))._replace(throw_needs=throw.need)
                elif verb.aim == "figure" and (tried := _rehearse(now, action)).blow:
                    yield way(deeds, *_blow_likeness(tried.scene, tried.blow))
                else:
                    yield way(deeds, arc, "", None)


def by_itself(stage: Stage, id: int, target: int) -> Way | None:
    """The way of an enemy's gaze or aura, which takes no action: its turn only has to begin."""
    enemy, victim = stage.scene[id], stage.scene[target]
    if (power := unbidden(enemy)) is None:
        return None
    deed = (replace(stage.turns[0], kept=True), Action(BEGIN_TURN, id))
    named, arc = Action(power.when, id, power=power), stage.scene.arc(victim, enemy)
    likeness = (id, stage.scene.battle.round, enemy.at, victim.at, victim.facing)
    return Way(stage.scene.only((enemy, victim)), (deed,), named, enemy.at, (), arc, "", likeness)


def _ways_in(stage: Stage, id: int, target: int) -> Iterator[Way | None]:
    scene, seen = stage.scene, set[Hashable]()
    yield from _ways_after(scene, None, stage.turns, id, target, seen)
    yield by_itself(stage, id, target)
    if turns := stage.after_moving:
        moving, enemy = scene.with_turns(turns[:1]), scene[id]
        reach = max((furthest(moving, enemy, verb, turns) for verb in weapons(moving, enemy)), default=CLOSE)
        for move in _approaches(moving, enemy, moving[target], reach):
            yield from _ways_after(scene, (turns[0], move), turns, id, target, seen)
            yield None


def ways(scene: Scene, id: int, target: int) -> Iterator[Way | None]:
    """Each different way for an enemy to attack a target, the plainest first, with None between moves that it tries."""
    for stage in stages(scene, id):
        if stage.scene[id].able:
            yield from _ways_in(stage, id, target)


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
    for way in ways(scene, id, target):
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
