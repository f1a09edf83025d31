"""Threat over the whole board: where an enemy can move and strike, how dangerous each square is, and open flanks.

These cover many squares, so they ask the rules only whether an attack could be made. `threats.py` has the exact odds.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from math import dist
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.shadows import in_line
from outflank.core.board.squares import FEET, Arc, Square, bearing, centre, distance
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import range_of
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, usable
from outflank.core.model.battle import Turn
from outflank.core.model.figure import Figure
from outflank.core.play.odds.next_turn import CLOSE, Stage, aimed_at, furthest, stages, unbidden, weapons
from outflank.core.play.odds.threats import Estimates, harm_of, may_act, suspects, threat_from
from outflank.core.play.odds.ways import Way, by_itself, ways_to_attack
from outflank.core.work import Progress, Work, finish

Harmful = dict[tuple[str, str, int], bool]  # for each choice of a verb, whether it can do the target any harm


class Zones(NamedTuple):
    """What an enemy could do in its next turn. All but `moves` hold the squares that its target might stand on."""

    moves: set[Square]
    strikes: set[Square]  # in melee, after any move
    charges: set[Square]
    ranged: set[Square]  # by missile, oil, spell or power, and not in melee


def _with(scene: Scene, target: Figure, at: Square) -> Scene:
    """The scene with a target on a square, whether or not it was on the board."""
    if scene.get(target.id):
        return scene.moved(target.id, at)
    return scene.changed(figures=(*scene.figures, replace(target, at=at)))


def _can_charge(scene: Scene, turn: Turn, id: int, verb: Verb, target: int) -> bool:
    scene = scene.with_turns((turn,))
    return any(aimed_at(scene, scene[id], verb, scene[target]))


def _can_harm(scene: Scene, turn: Turn, id: int, verb: Verb, target: int, harmful: Harmful) -> bool:
    """Whether a figure has a use of a verb that would reach a target, and is of a kind that can do it harm."""
    scene = scene.with_turns((turn,))
    for action in aimed_at(scene, scene[id], verb, scene[target]):
        kind = (verb.name, action.style, action.number)
        if kind not in harmful:
            way = Way(scene, ((turn, action),), action, scene[id].at, (), "front", "", kind)
            harmful[kind] = verb.cost == "attack" or finish(harm_of(way, target)) is not None
        if harmful[kind]:
            return True
    return False


def _open_in(scene: Scene, turns: Iterable[Turn], id: int, verbs: list[Verb]) -> list[tuple[Turn, Verb]]:
    """Each of these verbs that a figure may use in any of these turns, with that turn."""
    scenes = ((turn, scene.with_turns((turn,))) for turn in turns)
    return [(turn, verb) for turn, now in scenes for verb in verbs if usable(now, now[id], verb)]


def _add_stage(zones: Zones, stage: Stage, id: int, target: Figure, area: list[Square]) -> Work[None]:
    scene, floor, moves = stage.scene, stage.scene.floor, stage.after_moving
    enemy, ends, stops = scene[id], 0, 0
    travel = _open_in(scene, moves[:1], id, [verb for verb in scene.rules.verbs.values() if verb.travels])
    if any(verb.aim == "square" for _, verb in travel):
        moving = scene.with_turns(moves[:1])
        zones.moves.update(floor.squares(range_of(moving, enemy).ends))
        # As far as it could go if it had acted, which is as far as it can go and still act.
        within = range_of(moving, replace(enemy, spent=replace(enemy.spent, action=True)))
        ends, stops = within.ends, within.stops
    arms, (nearest, longest) = weapons(scene, enemy), scene.melee_range(enemy)
    if any(
        verb.hostile and verb.lone and "melee" in turn.allows for turn, verb in _open_in(scene, stage.turns, id, arms)
    ):
        span = (1, max(1, longest) if nearest > longest else longest)  # anyone can kick or punch
        for start in (enemy.at, *floor.squares(ends)):
            for apart in range(1, span[1] + 1):
                for at in floor.beside(start, enemy.size, apart, target.size):
                    if at not in zones.strikes and scene.reaches_from(enemy, start, replace(target, at=at), span):
                        zones.strikes.add(at)
            yield None

    placed = _with(scene, target, target.at)
    charges = [(turn, verb) for turn, verb in travel if verb.hostile]
    # Who engages it differs from square to square, so only the turn rules a verb out here.
    standing = [(turn, verb) for turn in stage.turns for verb in arms if furthest(scene, enemy, verb, (turn,)) > CLOSE]
    roving = [(turn, verb) for turn, verb in standing if ends and turn in moves]
    harmful: Harmful = {}
    for at in area if charges or standing else ():
        # Someone with a bow could come up and kick, but what matters is that it can shoot.
        if standing and (nearest > longest or at not in zones.strikes) and floor.fits(at, target.size):
            if _shoots(placed, id, enemy.at, target, at, standing, harmful) or (
                roving
                and _shoots(placed, id, _vantage(scene, enemy, ends & ~stops, target, at), target, at, roving, harmful)
            ):
                zones.ranged.add(at)
        elif charges and at in zones.strikes and scene.room_for(target, at):
            there = placed.moved(target.id, at)
            if any(_can_charge(there, turn, id, verb, target.id) for turn, verb in charges):
                zones.charges.add(at)
        yield None


def _add_unbidden(zones: Zones, stage: Stage, id: int, target: Figure, area: list[Square]) -> Work[None]:
    """Adds the squares that an enemy's gaze or aura takes in, for a target that faces it."""
    enemy = stage.scene[id]
    pair = _with(stage.scene.only((enemy,)), target, target.at)
    for at in area:
        if at not in zones.strikes and pair.room_for(target, at):
            there = replace(target, at=at, facing=bearing(centre(at, target.size), enemy.centre))
            way = by_itself(Stage(pair.with_figure(there), stage.turns), id, target.id)
            if way and (yield from harm_of(way, target.id)):
                zones.ranged.add(at)


def _vantage(scene: Scene, enemy: Figure, ends: int, target: Figure, at: Square) -> Square:
    """The square nearest a target, of those that an enemy can move to, from which it would see it."""
    if enemy.size == 1:
        ends &= in_line(scene.floor, centre(at, target.size), LARGEST_MAP)
    nearest = sorted(scene.floor.squares(ends), key=partial(dist, at))
    seeing = (
        start
        for start in nearest
        if distance(start, enemy.size, at, target.size) > 1 and scene.floor.in_sight(start, enemy.size, at, target.size)
    )
    return next(seeing, enemy.at)


def _shoots(
    scene: Scene, id: int, start: Square, target: Figure, at: Square, uses: list[tuple[Turn, Verb]], harmful: Harmful
) -> bool:
    enemy = scene[id]
    apart = distance(start, enemy.size, at, target.size)
    uses = [(turn, verb) for turn, verb in uses if 0 < apart <= furthest(scene, enemy, verb, (turn,))]
    if not uses or not scene.floor.in_sight(start, enemy.size, at, target.size):
        return False
    scene = scene.moved(target.id, at).moved(id, start)
    return any(_can_harm(scene, turn, id, verb, target.id, harmful) for turn, verb in uses)


def zones_of(scene: Scene, id: int, target: Figure, area: list[Square]) -> Work[Zones]:
    """Where an enemy could go and what it could attack, within an area. The target must not be in the scene."""
    zones = Zones(set(), set(), set(), set())
    for stage in stages(scene, id):
        if stage.scene[id].able:
            yield from _add_stage(zones, stage, id, target, area)
            yield from _add_unbidden(zones, stage, id, target, area if unbidden(scene[id]) else [])
    nearest, longest = scene.melee_range(scene[id])
    if nearest > longest:
        zones.strikes.difference_update(zones.ranged)
    zones.ranged.difference_update(zones.strikes)
    return zones


def stand_in(scene: Scene, enemy: Figure) -> Figure | None:
    """A man-sized figure that is not in the scene, for an enemy's zones to be measured against."""
    foe = next((each for each in scene.figures if hostile(each, enemy)), None)
    id = max(each.id for each in scene.figures) + 1
    return foe and Figure(id=id, name=foe.name, side=foe.side, at=foe.at, hp=foe.max_hp, max_hp=foe.max_hp)


class Danger(NamedTuple):
    """What a figure would face on one square."""

    enemies: tuple[int, ...]
    mean: Fraction  # hit points, roughly; being put out of the fight by other means counts as all of them


def danger_to(scene: Scene, id: int, area: list[Square]) -> Iterator[dict[Square, Danger] | Progress]:
    """The danger to a figure on each square, as it grows enemy by enemy, with None after each small piece of work.

    An enemy counts on every square that it can strike for what it would do on the nearest one, and likewise at range.
    """
    figure, found = scene[id], dict[Square, Danger]()
    others = scene.only(tuple(each for each in scene.figures if each.id != id))
    known: Estimates = {}
    enemies = (each for each in others.figures if hostile(each, figure) and may_act(scene, each))
    for enemy in sorted(enemies, key=lambda each: scene.distance(each, figure)):
        zones = yield from zones_of(others, enemy.id, figure, area)
        for zone in (zones.strikes, zones.ranged):
            free = [at for at in zone if others.room_for(figure, at)]
            if not free:
                continue
            sample = min(free, key=lambda at: (distance(at, figure.size, figure.at, figure.size), at))
            threat = yield from threat_from(scene.moved(id, sample), enemy.id, id, known)
            if threat:
                mean = max(threat.harm.mean, (threat.disabling or threat).harm.out * figure.hp)
                for at in free:
                    before = found.get(at, Danger((), Fraction(0)))
                    found[at] = Danger((*before.enemies, enemy.id), before.mean + mean)
        yield dict(found)


class Gap(NamedTuple):
    """A flank or a rear that an enemy could strike with a melee weapon."""

    figure: int
    arc: Arc
    enemy: int
    at: Square  # where the enemy would stand


def gaps_in(scene: Scene, side: str) -> Iterator[Gap | None]:
    """The open flanks and rears of a side, with None after each small piece of work.

    A figure with no foe turns to meet whoever comes, unless the rules say otherwise, and so has none.
    """
    for figure in (each for each in scene.figures if each.side == side and each.standing):
        for enemy in suspects(scene, figure):
            nearest, longest = scene.melee_range(enemy)
            if nearest > longest or scene.distance(enemy, figure) > CLOSE + scene.speed(enemy) // FEET:
                continue
            arcs = {"front"}
            for way in ways_to_attack(scene, enemy.id, figure.id):
                if way and way.mode == "melee" and way.arc not in arcs:
                    arcs.add(way.arc)
                    yield Gap(figure.id, way.arc, enemy.id, way.at)
                yield None
