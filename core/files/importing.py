"""Telling what a file holds from its content, and making one encounter of several files."""

from collections.abc import Sequence
from math import isqrt
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from outflank.core.board.map import LARGEST_MAP, Map
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.files import writing
from outflank.core.files.creatures.creature import Creature, Table
from outflank.core.files.creatures.reading import read_creature, remark_warning, unplaced_figure, with_side
from outflank.core.files.creatures.sources import creatures_in_file
from outflank.core.files.disk import naming_errors, read_bytes
from outflank.core.files.fields import LONGEST_TEXT
from outflank.core.files.figure_keys import figure_keys
from outflank.core.files.map_keys import map_keys
from outflank.core.files.maps.found import FoundMap
from outflank.core.files.maps.reading import read_map_file
from outflank.core.files.opening import open_game
from outflank.core.files.unplaced import band_of
from outflank.core.model.battle import MOST_FIGURES, Battle
from outflank.core.model.figure import Figure
from outflank.core.model.level import MOST_GOLD, Room
from outflank.core.play.setup.edits import nearest_room, put
from outflank.core.play.setup.formation import PARTY, joined, recruits, with_copies
from outflank.core.play.setup.groups import grouped
from outflank.core.play.setup.position import position_of
from outflank.core.play.setup.remapping import moved_to
from outflank.core.play.setup.rooms import label_of, room_named, with_room
from outflank.core.rules.rulesets import preset, scene_of

_USUAL_RULES = "glory"


class OwnFile(NamedTuple):
    """A saved battle, an autosave or an encounter, which is opened rather than imported."""

    path: Path


def read_import(path: Path, code_page: str | None = None) -> OwnFile | FoundMap | Table:
    """Read a file of any kind that can be imported, going by its content."""
    with naming_errors(path):
        data = read_bytes(path)
        if found := read_map_file(data):
            return found
        kind = writing.kind_by_content(data)
        if kind in (writing.BATTLE, writing.AUTOSAVE, writing.ENCOUNTER):
            return OwnFile(path)
        if kind is not None and kind in (writing.CAMPAIGN, writing.PARTY, writing.BESTIARY):
            raise BadInput(f"this is {kind.name} of Outflank’s own, which cannot be imported")
        return creatures_in_file(data, code_page)


class Imported(NamedTuple):
    """All that one file holds, read without a referee to ask."""

    path: Path
    warnings: Sequence[str] = ()
    creatures: Sequence[Creature] = ()
    found_map: FoundMap | None = None
    battle: Battle | None = None
    rooms: Sequence[Room] = ()

    def answer(self) -> dict[str, Any]:
        """Describe the file for `outflank import --json`."""
        creatures, holder = self.creatures, self.battle or self.found_map
        if self.battle:
            creatures = [Creature(keys=figure_keys(figure)) for figure in self.battle.figures]
        return {
            "file": str(self.path),
            "warnings": list(self.warnings),
            **({"creatures": [_creature_answer(each) for each in creatures]} if creatures else {}),
            **({"rooms": [_room_answer(each) for each in self.rooms]} if self.rooms else {}),
            **({"map": map_keys(holder.map)} if holder else {}),
        }


def _room_answer(room: Room) -> dict[str, Any]:
    return {"name": room.name, "key": room.key, "treasure": room.treasure, "gold": room.gold}


def _creature_answer(creature: Creature) -> dict[str, Any]:
    listed = creature.hit_points or ([creature.keys["hp"]] * creature.count if "hp" in creature.keys else [])
    always = {"name": None, "count": creature.count, "ac": None, "hd": None, "morale": None}
    return always | {"hit_points": list(listed)} | creature.keys


def imported_from(path: Path, code_page: str | None = None) -> Imported:
    """Read everything in a file, under the usual rules."""
    found = read_import(path, code_page)
    if isinstance(found, OwnFile):
        return Imported(path, battle=open_game(path).battle)
    if isinstance(found, FoundMap):
        return Imported(path, found.warnings, found_map=found)
    creatures = [read_creature(entry, preset(_USUAL_RULES)) for entry in found.entries]
    remarks = [f"{creature.name}: {remark_warning(remark)}" for creature in creatures for remark in creature.remarks]
    return Imported(path, [*found.warnings, *remarks], creatures, rooms=found.rooms)


def encounter_of(files: Sequence[Imported], title: str, seed: int) -> Battle:
    """Make one encounter of several files. `seed` rolls hit points.

    An encounter among the files is added to, and a map takes the place of its own.
    """
    battles = [file.battle for file in files if file.battle]
    maps = [file.found_map for file in files if file.found_map]
    if len(battles) > 1 or len(maps) > 1:
        raise BadInput(f"only one {'map' if len(maps) > 1 else 'encounter'} can go into it")
    creatures = [creature for file in files for creature in file.creatures if creature.complete]
    rooms = [room for file in files for room in file.rooms]
    if not (battles or maps or creatures or rooms):
        raise BadInput("there is nothing to write, as no creature has hit dice or a class")
    side = min(LARGEST_MAP, 3 * isqrt(sum(each.count * each.keys.get("size", 1) ** 2 for each in creatures)))
    field = Map(width=max(20, side), height=max(15, side))
    battle = position_of(battles[0]) if battles else Battle(title=title, rules=preset(_USUAL_RULES), map=field)
    for found in maps:
        battle = moved_to(battle, found.map, *filter(None, [found.picture]))
        if not battles:
            battle = replace(battle, title=found.title or title, notes=found.notes)
    return with_creatures(with_rooms(battle, rooms), creatures, seed=seed)


def _added(old: str, new: str) -> str:
    """Join two texts, unless one already holds the other."""
    return old if new in old else new if old in new else f"{old}\n\n{new}"[:LONGEST_TEXT]


def with_rooms(battle: Battle, rooms: Sequence[Room]) -> Battle:
    """Write rooms into a battle's key. Whatever a room says already is kept, and nothing is said twice."""
    for room in rooms:
        old = room_named(battle, room.name)
        gold = (
            max(old.gold, room.gold)
            if old.treasure in room.treasure or room.treasure in old.treasure
            else old.gold + room.gold
        )
        key, treasure = _added(old.key, room.key), _added(old.treasure, room.treasure)
        battle = with_room(battle, replace(old, key=key, treasure=treasure, gold=min(gold, MOST_GOLD)))
    return battle


def square_of_room(battle: Battle, creature: Creature) -> Square | None:
    """Find the label of a creature's room, if it has a room and the map has that label."""
    label = label_of(battle, creature.room) if creature.room else None
    return label.at if label else None


def with_creatures(battle: Battle, creatures: Sequence[Creature], at: Square | None = None, seed: int = 0) -> Battle:
    """Place creatures in their rooms, at a square, or else the party in the west and the others in the east."""
    if (count := len(battle.figures) + sum(each.count for each in creatures)) > MOST_FIGURES:
        raise BadInput(f"{count:,} figures is past the limit of {MOST_FIGURES:,} for a battle")
    bands = [(band_of(unplaced_figure(with_side(each, battle)), battle.rules), each) for each in creatures]
    pasted: list[Figure] = []
    for band, creature in sorted(bands, key=lambda each: each[0].figure.side.lower() != PARTY):
        west = band.figure.side.lower() == PARTY
        usual = battle.map.width * (1 if west else 3) // 4, battle.map.height // 2
        near = square_of_room(battle, creature) or at or usual
        before = {figure.id for figure in battle.figures}
        try:
            battle = with_copies(battle, band, near, seed)
        except BadInput:  # the room is too small for them all, so they spill into the next
            for figure in recruits(battle, [band], seed):
                scene = scene_of(battle)
                battle = put(scene, replace(figure, at=nearest_room(scene, figure, near)))
        if at and not creature.room:
            pasted += [figure for figure in battle.figures if figure.id not in before]
    for side in dict.fromkeys(figure.side for figure in pasted):  # as when the pointer places them
        battle = joined(battle, grouped(battle, [figure for figure in pasted if figure.side == side]))
    return battle
