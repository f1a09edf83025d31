"""A level's rooms: which one a square is in, and the key and treasure of each.

A room is found on the map by the label of its name. The label's note is its key until the referee writes another.
"""

import re

from msgspec.structs import replace

from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.map import Label
from outflank.core.board.squares import Mask, Square, distance
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.model.level import MOST_GOLD, MOST_ROOMS, Room

WIDE = 3  # squares across: a room is at least this wide, and a passage or a doorway is not
FURTHEST_LABEL = 14  # squares of walking within one room
NEAR_LABEL = 3  # squares, in a room that is too narrow to tell from a passage


def room_name(label: Label) -> str:
    """The name of the room that a label marks: Room 3 for "3" or Room B for "B", and otherwise its own words."""
    return f"Room {label.text}" if re.fullmatch(r"[0-9]{1,4}[A-Za-z]?|[A-Za-z][0-9]{0,3}", label.text) else label.text


def label_of(battle: Battle, name: str) -> Label | None:
    """The label that marks a room on the map, if any does."""
    return next((each for each in battle.map.labels if room_name(each).casefold() == name.casefold()), None)


def in_key_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts Room 2 before "3 The well", and that before Room 10."""
    spelt = re.sub(r"^(?=[0-9])", "room ", name.casefold())
    return [(int(number or 0), words) for number, words in re.findall(r"([0-9]{1,9})|([^0-9]+)", spelt)]


def rooms_of(battle: Battle) -> list[Room]:
    """Every room that is stored or has a label with a note, in the order of a key."""
    rooms = {room.name.casefold(): room for room in battle.rooms}
    for label in battle.map.labels:
        if label.note:
            room = rooms.get(room_name(label).casefold()) or Room(room_name(label))
            key = room.key if label.note in room.key else f"{room.key}\n\n{label.note}".strip()
            rooms[room.name.casefold()] = replace(room, key=key)
    return sorted(rooms.values(), key=lambda room: in_key_order(room.name))


def room_named(battle: Battle, name: str) -> Room:
    """The room of that name, which is blank if nothing has been written for it."""
    return next((room for room in rooms_of(battle) if room.name.casefold() == name.casefold()), Room(name))


def with_room(battle: Battle, room: Room) -> Battle:
    """The battle with a room in place of any of its name. A new key replaces the notes of its labels."""
    name = room.name.casefold()
    if not 0 <= room.gold <= MOST_GOLD:
        raise BadInput(f"a treasure is worth from 0 to {MOST_GOLD:,} gp")
    stored = next((each for each in battle.rooms if each.name.casefold() == name), Room(room.name))
    plan = battle.map
    if room.key == room_named(battle, name).key:
        room = replace(room, key=stored.key)
    else:
        labels = (replace(each, note="") if room_name(each).casefold() == name else each for each in plan.labels)
        plan = replace(plan, labels=tuple(labels))
    rooms = [room if each is stored else each for each in battle.rooms] + [room] * (stored not in battle.rooms)
    rooms = [each for each in rooms if each != Room(each.name)]
    if len(rooms) > MOST_ROOMS:
        raise BadInput(f"a battle holds at most {MOST_ROOMS:,} rooms")
    return replace(battle, rooms=tuple(rooms), map=battle.map if plan == battle.map else plan)


def wide_places(floor: Floor, at: Square) -> Mask:
    """The top-left squares of the open `WIDE` by `WIDE` blocks that hold a square. A passage has none."""
    return floor.overlapping(floor.bit(at), WIDE) & floor.room(WIDE)


def room_at(battle: Battle, at: Square) -> str:
    """The name of the labelled room that a square is in; empty if it is in none."""
    floor = floor_of(battle.map)
    near = [each for each in battle.map.labels if distance(each.at, 1, at, 1) <= FURTHEST_LABEL + WIDE]
    here = floor.field(WIDE, wide_places(floor, at))
    for label in sorted(near, key=lambda each: distance(each.at, 1, at, 1)):
        if any(here.steps(there) <= FURTHEST_LABEL for there in floor.squares(wide_places(floor, label.at))):
            return room_name(label)
        if (
            distance(label.at, 1, at, 1) <= NEAR_LABEL
            and not wide_places(floor, at)
            and floor.in_sight(at, 1, label.at, 1)
        ):
            return room_name(label)
    return ""
