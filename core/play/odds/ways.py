"""The ways in which an enemy could attack a figure, found by giving it its next turn and trying its verbs.

Nobody else moves, and every optional reaction is declined. The enemy is walked to one square of each kind, and each
attack is rehearsed up to its first roll.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from math import dist
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import Arc, Square, bearing, centre, distance
from outflank.core.engine.attack import attack_for, attack_odds, damage_formula
from outflank.core.engine.blow import BLOW
from outflank.core.engine.movement import hazards, range_of
from outflank.core.engine.rounds import BEGIN_TURN
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, refusal, usable
from outflank.core.model.battle import Action, Turn
from outflank.core.model.figure import Figure
from outflank.core.play.odds.next_turn import CLOSE, Stage, aimed_at, furthest, stages, unbidden, weapons
from outflank.core.play.odds.outcomes import quiet_step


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
    for at in sorted(floor.squares(within.ends), key=partial(dist, enemy.at)):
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
    """A blow's arc and mode, and a key that is equal for blows that do the same harm."""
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
    """An enemy's ways to attack in one stage."""
    scene, seen = stage.scene, set[Hashable]()
    yield from _ways_after(scene, None, stage.turns, id, target, seen)
    yield by_itself(stage, id, target)
    if turns := stage.after_moving:
        moving, enemy = scene.with_turns(turns[:1]), scene[id]
        reach = max((furthest(moving, enemy, verb, turns) for verb in weapons(moving, enemy)), default=CLOSE)
        for move in _approaches(moving, enemy, moving[target], reach):
            yield from _ways_after(scene, (turns[0], move), turns, id, target, seen)
            yield None


def ways_to_attack(scene: Scene, id: int, target: int) -> Iterator[Way | None]:
    """Each different way for an enemy to attack a target, the plainest first, with None between moves that it tries."""
    for stage in stages(scene, id):
        if stage.scene[id].able:
            yield from _ways_in(stage, id, target)
