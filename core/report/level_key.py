"""What the key of a level says: each room with its text, its monsters, its treasure and its danger."""

from collections.abc import Mapping
from typing import NamedTuple

from outflank.core.board.map import Label
from outflank.core.board.squares import square_name
from outflank.core.engine.scene import Scene
from outflank.core.english import counted, kinds_counted
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.model.level import Room
from outflank.core.play.lab.ratings import Rating
from outflank.core.play.setup.groups import groups_of
from outflank.core.play.setup.rooms import in_key_order, room_at, room_name, rooms_of
from outflank.core.report import experience
from outflank.core.report.encounter import party_of
from outflank.core.report.morale_lines import GroupMorale, morale_of
from outflank.core.report.prose import Passage, Table, paragraphs_of
from outflank.core.report.stat_lines import Kind, StatLines
from outflank.core.report.summary import danger_of, goals_of, note_of, own_key, scattered, setting_of, treasure_of
from outflank.core.work import Work

WANDERERS = "Wandering monsters"


class KeyedRoom(NamedTuple):
    name: str
    square: str
    text: list[Passage]
    kinds: list[Kind]
    morale: list[GroupMorale]
    after: list[Passage]  # its treasure and its danger


class LevelKey(NamedTuple):
    title: str
    subtitle: str
    notes: list[Passage]
    labels: list[Label]  # the map's, and one for each group that is in no labelled room
    overview: Table
    rooms: list[KeyedRoom]
    wanderers: Table
    wandering: list[Kind]


def _rooms(battle: Battle) -> dict[str, Room]:
    """By folded name, every room that has a key or a number on the map."""
    numbered = (Room(room_name(each)) for each in battle.map.labels if room_name(each) != each.text)
    return {room.name.casefold(): room for room in (*numbered, *rooms_of(battle))}


def _stocked(battle: Battle, rooms: dict[str, Room]) -> Work[dict[str, list[Figure]]]:
    """The monsters of each room: the group of its name, and any others that stand in it. The rest get a room each."""
    party, within = party_of(battle), dict[str, list[Figure]]()
    for group in (each for each in groups_of(battle) if each.side != party or each.waiting):
        named = group.figures[0].group
        for figures in [group.figures] if named else [(each,) for each in group.figures]:
            name = named if named.casefold() in rooms else room_at(battle, figures[0].at) or group.name
            rooms.setdefault(name.casefold(), Room(name))
            within.setdefault(name.casefold(), []).extend(figures)
            yield "the rooms"
    return within


def _overview(rooms: list[tuple[Room, list[Figure], list[Rating]]]) -> Table:
    """A row for each room that has monsters or treasure."""
    rated, rows = any(ratings for _, _, ratings in rooms), []
    for room, figures, ratings in (each for each in rooms if each[1] or each[0].gold):
        living = [each for each in figures if each.standing]
        within = kinds_counted(each.name for each in living) or "cleared" * bool(figures)
        numbers = (f"{each:,}" if each else "" for each in (sum(map(experience.worth, living)), room.gold))
        rows.append((titled(room.name), within, *numbers, *[", ".join(each.danger for each in ratings)] * rated))
    return Table("At a glance", ("Room", "Monsters", "XP", "gp", *["Danger"] * rated), rows, (2, 3))


def _wanderers(battle: Battle) -> Table:
    rows = [(str(face), each.figure.name, str(each.number)) for face, each in enumerate(battle.wanderers, 1)]
    note = Passage(aside="They come on 1 in 6 every second turn, 2d6 × 10 ft away.")
    return Table(WANDERERS, (f"d{len(rows)}" * (len(rows) > 1), "Monster", "Number"), rows, note=note)


def level_key(scene: Scene, ratings: Mapping[str, Rating]) -> Work[LevelKey]:
    """What the key says. `ratings` holds whatever the lab has found, by group."""
    battle, lines = scene.battle, StatLines(scene)
    rooms, marked = _rooms(battle), {room_name(each).casefold(): each for each in reversed(battle.map.labels)}
    within = yield from _stocked(battle, rooms)
    labels, spots, keyed, rows = list(battle.map.labels), scattered(battle), [], []
    for name in sorted(rooms, key=in_key_order):
        room, figures = rooms[name], within.get(name, [])
        if figures and name not in marked:
            x, y = min((each.at for each in figures), key=lambda at: at[::-1])
            labels.append(marked.setdefault(name, Label((x, max(0, y - 1)), titled(room.name))))
        rated = [ratings[group] for group in dict.fromkeys(each.group_name for each in figures) if group in ratings]
        square = square_name(marked[name].at) if name in marked and name not in spots else ""
        text = [Passage(text=each) for each in paragraphs_of(own_key(battle, room, spots))]
        text += map(note_of, spots.get(name, ()))
        lines.enter(room.name)
        kinds, after = lines.of(figures, worth=True), [*treasure_of(room), *map(danger_of, rated)]
        keyed.append(KeyedRoom(titled(room.name), square, text, kinds, morale_of(scene, figures), after))
        rows.append((room, figures, rated))
        yield titled(room.name)
    lines.enter(WANDERERS)
    wandering = [kind for each in battle.wanderers for kind in lines.of([each.figure], worth=True)]
    return LevelKey(
        battle.title,
        " · ".join([f"The key to {counted(len(keyed), 'room')}", *setting_of(battle)]),
        [*(Passage(text=each) for each in paragraphs_of(battle.notes)), *goals_of(battle)],
        labels,
        _overview(rows),
        keyed,
        _wanderers(battle),
        [kind._replace(members=[]) for kind in wandering],
    )
