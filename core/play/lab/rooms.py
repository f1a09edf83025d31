"""Setting up one group's fight with the party as it stands, at the way into its room."""

from collections.abc import Sequence

from msgspec.structs import replace

from outflank.core.board.doors import doors_crossed, with_doors_open
from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.map import Map
from outflank.core.board.paths import Path
from outflank.core.board.squares import Square, bearing, centre
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.battle import Action, Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Game
from outflank.core.play.game.moments import with_walks_ended
from outflank.core.play.game.sides import odds_side
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.play.setup.edits import without
from outflank.core.play.setup.groups import group_named, sees
from outflank.core.play.setup.marching import drawn_up, facing_door, heading, route
from outflank.core.play.setup.rooms import room_name, wide_places
from outflank.core.rules.dungeon import going_on, searching, waking
from outflank.core.rules.rulesets import scene_of

LONGEST_ROOM = 40  # squares
APART = 6  # squares between the party and a group that has no room about it
PORCH = 2  # squares of passage that may lie between a room and its door


def _after(scene: Scene, *actions: Action) -> Scene:
    """The scene after some steps that roll no dice."""
    pending: Pending = actions
    while pending:
        step = quiet_step(scene)
        pending, scene = run_step(step, pending), step.scene
    return scene


def _way_out(plan: Map, group: Sequence[Figure], party: Sequence[Figure]) -> Path:
    """The way from a group to the party, or failing that to a door, an exit, or the far end of the group's room."""
    floor, start = floor_of(plan), group[0].at
    doors = [at for door in plan.doors for at in searching.squares_at(floor, door)]
    outside = floor.mask(doors) & ~sum(floor.field(1, floor.bit(start)).layers(floor.mask(doors)))
    furthest = floor.field(1, floor.bit(start)).layers(floor.room(1))[-1]
    ways = (
        route(plan, start, goal, range(len(plan.doors)))
        for goal in (floor.bit(party[0].at), outside, floor.exits, furthest)
    )
    return next(way for way in ways if way)


def _threshold(floor: Floor, way: Path) -> int:
    """The index of the first square on a way out of a room that is no longer in it."""
    in_a_room = any(wide_places(floor, at) for at in way[:2])
    narrow = next((n for n, at in enumerate(way) if n > 1 and not wide_places(floor, at)), len(way))
    last = min(narrow + PORCH if in_a_room else APART, LONGEST_ROOM, len(way) - 1)
    if door := next((n for n in range(1, last + 1) if doors_crossed(floor.map, way[n - 1], way[n])), None):
        return door
    return narrow if in_a_room and narrow <= last else min(APART * (1 + in_a_room), len(way) - 1)


def _at_the_way_in(scene: Scene, group: Sequence[Figure], party: Sequence[Figure]) -> Scene:
    """The scene with the party in marching order at the way into a group's room, and its door open."""
    plan = scene.battle.map
    way = _way_out(plan, group, party)
    end = _threshold(scene.floor, way)
    at: Square = way[end]
    if doors := doors_crossed(plan, way[end - 1], at) if end else []:
        return drawn_up(
            scene.changed(map=with_doors_open(plan, doors)), party, at, facing_door(plan.doors[doors[0]], at)
        )
    return drawn_up(scene, party, at, heading(way[end::-1], bearing(centre(at), group[0].centre)))


def encounter_of(battle: Battle, name: str) -> Battle:
    """The set-up of one group's fight with the party. It is awake, and the others wait whatever they see.

    A fight that is on or over is cleared away first. A party that cannot see the group is drawn up at the way into
    its room.
    """
    name, side = group_named(battle, name).name, odds_side(battle)
    scene = scene_of(replace(with_walks_ended(battle), pending=(), wanderers=(), fighting=False))
    if battle.round:
        scene = _after(scene, Action(going_on.GO_ON, style=side))
    others = {each.id for each in scene.figures if each.side != side and each.group_name != name}
    figures = tuple(replace(each, waiting=True) if each.id in others else each for each in scene.battle.figures)
    noted = tuple(dict.fromkeys((*scene.battle.noted, waking.ALONE)))
    scene = _after(scene.changed(figures=figures, noted=noted), Action(waking.WAKE, style=name))
    party = [each for each in scene.figures if each.side == side and each.standing]
    group = [each for each in scene.figures if each.side != side and each.able]
    if any(each.group_name == name for each in party):
        raise BadInput(f'the group "{name}" is on the party\'s own side')
    if not group or not any(each.able for each in party):
        raise BadInput(f"nobody in {'the party' if group else f'the group “{name}”'} is able to fight")
    if not sees(scene, [each for each in party if each.able], group):
        scene = _at_the_way_in(scene, group, party)
    return replace(scene.battle, wanderers=battle.wanderers)


def room_alone(battle: Battle, name: str) -> Battle:
    """One group's encounter for a sheet of its own, without the other groups or their rooms' keys."""
    battle, name = encounter_of(battle, name), group_named(battle, name).name.casefold()
    labels = (each if room_name(each).casefold() == name else replace(each, note="") for each in battle.map.labels)
    return replace(
        without(battle, *(each.id for each in battle.figures if each.waiting)),
        map=replace(battle.map, labels=tuple(labels)),
        rooms=tuple(each for each in battle.rooms if each.name.casefold() == name),
    )


def take_up_group(game: Game, name: str) -> None:
    """Adds a moment to a game, in which one group's fight with the party is set up."""
    title = titled(group_named(game.battle, name).name)
    battle = encounter_of(game.battle, name)
    while game.request and game.can_undo:  # an open question goes with what it was asked about
        game.go_to(game.cursor - 1)
    game.resolve(f"Set up {title}", battle=battle)
