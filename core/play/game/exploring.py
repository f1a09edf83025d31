"""What the party does between fights. Each of these makes one moment, after going on from a fight that is over."""

from collections.abc import Collection, Sequence
from math import dist

from outflank.core.board.squares import Square, square_name
from outflank.core.engine import rounds
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Action, Event
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import odds_side
from outflank.core.play.setup.groups import group_named
from outflank.core.play.setup.marching import March, facing_door, march_along, march_to, route
from outflank.core.rules.base.hand_actions import chance_to_force, door_blocked, held_shut
from outflank.core.rules.dungeon import clock, lights, meeting, searching, waking
from outflank.core.rules.dungeon.packet import CLOCK

_SETTLE = Action(rounds.SETTLE)
NEAREST_DOOR = 4  # squares, within which the party can listen at a door without being told which


def party_of(scene: Scene, ids: Collection[int] | None = None) -> list[Figure]:
    """Those who march together, in marching order: the party's standing figures, or just those with these ids."""
    side = odds_side(scene.battle)
    chosen = (each for each in scene.figures if (each.side == side if ids is None else each.id in ids))
    party = [each for each in chosen if each.standing and "surrendered" not in each.conditions]
    if not any(each.able for each in party):
        raise Illegal("Nobody in the party is on its feet")
    return party


def met(scene: Scene) -> list[str]:
    """The names of the groups that the party has come face to face with, and is neither fighting nor at peace with."""
    battle, side = scene.battle, odds_side(scene.battle)
    if battle.fighting or battle.round:
        return []
    party = [each for each in scene.figures if each.able and each.side == side]
    awake = [
        each
        for each in scene.figures
        if each.able and each.side != side and any(scene.in_sight(own, each) for own in party) and not each.hidden
    ]
    return list(dict.fromkeys([*waking.group_names(awake), *waking.roused(waking.waiting_in_sight(scene))]))


def _able(game: Game) -> list[Figure]:
    """Begins exploring if need be, and gives the party's able figures."""
    party_of(game.scene)
    game.explore()
    return [each for each in party_of(game.scene) if each.able]


def _ids(figures: Sequence[Figure]) -> tuple[int, ...]:
    return tuple(each.id for each in figures)


def _marchers(scene: Scene, ids: Collection[int] | None = None) -> list[Figure]:
    """Those who march together. The helpless are carried, but nobody is dragged out of a web."""
    party = party_of(scene, ids)
    if stuck := next((each for each in party if "stuck" in each.conditions), None):
        raise Illegal(f"{stuck.name} is stuck fast: wait, burn the web, or send only the others")
    return party


def _check_not_held(scene: Scene, party: Sequence[Figure], number: int) -> None:
    door = scene.battle.map.doors[number]
    if not door.open and held_shut(scene, door, max(each.power_level for each in party)):
        raise Illegal("A spell holds that door")


def _unhindered(scene: Scene, walk: March) -> March:
    """The march, unless its way leads through a door that a spell holds, or into a web that its leader has not torn."""
    for number in walk.doors:
        _check_not_held(scene, walk.figures, number)
    for zone in scene.battle.zones:
        whole = zone.power.does == "web" and walk.figures[0].id not in zone.touched
        if whole and (at := next((at for at in walk.path[1:] if at in zone.squares), None)):
            raise Illegal(f"A web is in the way at {square_name(at)}: burn it, or go round")
    return walk


def plan_march(scene: Scene, to: Square, ids: Collection[int] | None = None) -> March:
    """What `march` would do. Raises `BadInput` if there is no way there."""
    return _unhindered(scene, march_to(scene, _marchers(scene, ids), to))


def _walk(game: Game, label: str, walk: March, *then: Action) -> None:
    leader, who = walk.figures[0], "The party" if len(walk.figures) > 1 else walk.figures[0].name
    doors = {0: "", 1: ", opening a door"}.get(len(walk.doors), f", opening {len(walk.doors)} doors")
    text = f"{who} walks {walk.feet} ft, to {square_name(walk.path[-1])}{doors}."
    line = Event("explore", text, (CLOCK.id,), figure=leader.id, at=walk.path[-1], amount=walk.feet, path=walk.path)
    walked = Action(clock.WALKED, number=walk.feet, others=_ids([each for each in walk.figures if each.able]))
    events = (line,) * bool(walk.feet or walk.doors)
    game.resolve(label, walked, *then, _SETTLE, battle=walk.battle, events=events)


def march(game: Game, to: Square, ids: Collection[int] | None = None) -> None:
    """Walks the party, or some figures, to a square. It stops where a waiting group comes in sight."""
    plan_march(game.scene, to, ids)
    game.explore()
    _walk(game, "March", plan_march(game.scene, to, ids))


def _to_the_door(scene: Scene, number: int) -> March:
    """The march that brings the party up to a door."""
    door, party = scene.battle.map.doors[number], _marchers(scene)
    if door.secret:
        raise Illegal("Nobody has found that door")
    path = route(scene.battle.map, party[0].at, scene.floor.mask(searching.squares_at(scene.floor, door)))
    if path is None:
        raise BadInput("the party has no way to that door")
    return _unhindered(scene, march_along(scene, party, path, facing_door(door, path[-1])))


def open_door(game: Game, number: int) -> None:
    """Walks the party to a door and opens it, or shuts it if it is open. The strongest tries to force a locked one."""
    _check_not_held(game.scene, _to_the_door(game.scene, number).figures, number)
    opener = max(_able(game), key=chance_to_force)
    walk = _to_the_door(game.scene, number)
    if blocker := door_blocked(game.scene.changed(figures=walk.battle.figures), number):
        raise Illegal(f"{blocker.name} is in the doorway")
    label = "Shut the door" if game.battle.map.doors[number].open else "Open the door"
    _walk(game, label, walk, *[Action("door", opener.id, number=number)] * (not walk.meets))


def nearest_door(scene: Scene) -> int | None:
    """The number of the shut door that the party is at, if any."""
    party, doors = party_of(scene), scene.battle.map.doors
    found = [
        (gap, number)
        for number, door in enumerate(doors)
        for each in party
        if not (door.open or door.secret) and (gap := dist(each.centre, searching.middle_of(door))) <= NEAREST_DOOR
        if any(scene.floor.in_sight(each.at, each.size, at, 1) for at in searching.squares_at(scene.floor, door))
    ]
    return min(found)[1] if found else None


def listen(game: Game, door: int | None = None) -> None:
    """Walks the party to a door, or the one that it is at, and rolls in secret for what each member hears."""
    if (number := nearest_door(game.scene) if door is None else door) is None:
        raise Illegal("The party is not at a shut door")
    _to_the_door(game.scene, number)
    if not (fresh := searching.yet_to_listen(_able(game), game.battle.map.doors[number])):
        raise Illegal("Everyone has had its one try at that door")
    listening = Action(searching.LISTEN, number=number, others=_ids(fresh))
    walk = _to_the_door(game.scene, number)
    _walk(game, "Listen", walk, *[listening] * (not walk.meets))


def search(game: Game) -> None:
    """Spends a turn searching within 10 ft of each member, and rolls for it in secret."""
    if not (fresh := searching.yet_to_search(_able(game))):
        raise Illegal("Everyone has had its one try here")
    game.resolve("Search", Action(searching.SEARCH, others=_ids(fresh)), _SETTLE)


def pass_turn(game: Game) -> None:
    """Lets ten minutes go by."""
    game.explore()
    game.resolve("A turn passes", Action(clock.PASS_TURN, style=odds_side(game.battle)), _SETTLE)


def check_for_wanderers(game: Game) -> None:
    """Rolls a wandering check in secret, beside those that the clock rolls."""
    _able(game)
    game.resolve("Wandering check", Action(clock.WANDERING_CHECK), _SETTLE)


def light(game: Game, id: int) -> None:
    """Refills a figure's lantern, or gives it a fresh torch. This can be done in a fight too."""
    if reason := lights.cannot_light(game.scene, game.scene[id]):
        raise Illegal(reason)
    game.resolve(f"{game.scene[id].name}: fresh light", Action(clock.LIGHT, id))


def roll_surprise(game: Game, surprised: Collection[str] | None = None) -> None:
    """Wakes the groups that have been met, and rolls surprise for each side, or else gives it to these sides."""
    game.explore()
    if not (names := met(game.scene)):
        raise Illegal("The party has met nobody")
    there = (each for each in game.battle.figures if each.able or (each.fit and each.group_name in names))
    caught = _ids([each for each in there if each.side in (surprised or ())])
    settle = Action(meeting.SURPRISE, number=int(surprised is not None), others=caught)
    game.resolve("Surprise", *(Action(waking.WAKE, style=name) for name in names), settle)


def roll_reaction(game: Game, group: str, speaker: int | None = None) -> None:
    """Rolls a group's reaction to a speaker, or to the member with the best CHA. This can be done in a fight too."""
    name = group_named(game.battle, group).name
    if speaker is None:
        speaker = max((each for each in party_of(game.scene) if each.able), key=lambda each: each.bonus("cha")).id
    game.resolve("Reaction", Action(meeting.REACT, speaker, style=name))


def engage(game: Game, groups: Collection[str] = (), surprise: bool = False) -> None:
    """Begins a fight with the groups that have been met and with these, rolling for surprise first if asked to."""
    game.fight([group_named(game.battle, name).name for name in groups], surprise)
