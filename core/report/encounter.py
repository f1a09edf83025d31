"""Picking one encounter out of a battle for its sheet: who is in it, its rooms, and its part of the map."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import Area, Map
from outflank.core.board.squares import distance
from outflank.core.engine.positions import LOST_EARLIER
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.level import Room
from outflank.core.play.game.sides import odds_side, players_side
from outflank.core.play.lab.rooms import encounter_of
from outflank.core.play.maps.shapes import around_all, grown, overlap
from outflank.core.play.setup.edits import without
from outflank.core.play.setup.groups import FigureGroup, group_named, groups_of
from outflank.core.play.setup.rooms import FURTHEST_LABEL, WIDE, in_key_order, room_at, rooms_of, wide_places
from outflank.core.report.words import initials

_SPARE = 2  # squares around the figures
_LEAST = 10  # squares each way, where the map has them


class Encounter(NamedTuple):
    battle: Battle  # with only those who are in it
    name: str  # of its groups, if it is one of a level's
    rooms: list[Room]
    area: Area
    marks: dict[int, str]  # on the tokens, as the whole battle has them
    sides: tuple[str, ...]  # of the whole battle, whose order gives the tokens their shapes
    waiting: int = 0  # how many other groups are
    set_up: str = ""  # the group whose fight had to be set up for it, if any


def party_of(battle: Battle) -> str:
    """The side that meets the monsters. It is empty for a level that is only stocked, with nobody yet to explore it."""
    side = odds_side(battle)
    own = [each for each in battle.figures if each.side == side]
    stock = not players_side(battle) and (len(battle.sides) == 1 or any(each.waiting for each in own))
    return "" if stock and all(each.monster or each.waiting for each in own) else side


def _foes_of(battle: Battle) -> list[FigureGroup]:
    """The groups that are not the party's, in the order of a key."""
    party = party_of(battle)
    return sorted((each for each in groups_of(battle) if each.side != party), key=lambda each: in_key_order(each.name))


def waiting_foes(battle: Battle) -> list[FigureGroup]:
    return [each for each in _foes_of(battle) if each.waiting]


def _takes_part(figure: Figure) -> bool:
    """Whether a figure is in the present fight, and so is neither waiting nor a loss of an earlier one."""
    return not figure.waiting and (figure.able or figure.mark(LOST_EARLIER) is None)


def foes_in_the_fight(battle: Battle) -> list[Figure]:
    """The party's foes in the fight that is on, set up or just over."""
    return [one for each in _foes_of(battle) for one in each.figures if _takes_part(one)]


def _apart(these: Sequence[Figure], those: Sequence[Figure]) -> int:
    return min((distance(a.at, a.size, b.at, b.size) for a in these for b in those), default=0)


def usual_group(battle: Battle) -> str:
    """The group to print when none is chosen: none while there is a fight, and otherwise the nearest that waits."""
    if foes_in_the_fight(battle):
        return ""
    side = party_of(battle)
    party = [each for each in battle.figures if each.side == side and not each.waiting]
    nearest = min(waiting_foes(battle), key=lambda each: _apart(each.figures, party), default=None)
    return nearest.name if nearest else ""


def area_around(plan: Map, areas: Sequence[Area]) -> Area:
    """The part of a map that holds what it has of some areas, made large enough to give one's bearings."""
    whole = (0, 0, plan.width, plan.height)
    left, top, across, down = around_all([part for each in areas if (part := overlap(each, whole))] or [whole])
    wide, high = min(plan.width, max(across, _LEAST)), min(plan.height, max(down, _LEAST))
    left, top = left - (wide - across) // 2, top - (high - down) // 2
    return max(0, min(left, plan.width - wide)), max(0, min(top, plan.height - high)), wide, high


def _ground_of(battle: Battle, foes: Sequence[Figure]) -> Area:
    """The part of the map with the figures, the whole of the room that the foes are in, and a margin."""
    plan, floor = battle.map, floor_of(battle.map)
    areas = [grown((*each.at, each.size, each.size), _SPARE) for each in battle.figures]
    starts = sum({floor.bit(at) for each in foes for at in floor.squares(wide_places(floor, each.at))})
    room = floor.squares(floor.field(WIDE, starts).within(_SPARE * 2 if plan.outdoors else FURTHEST_LABEL))
    areas += [grown((*at, WIDE, WIDE), 1) for at in room]
    return area_around(plan, areas)


def encounter(battle: Battle, group: str = "") -> Encounter:
    """One group's encounter as `encounter_of` sets it up, or the group alone if there is no party to meet it.

    With no group it is the fight that is on, or else the next.
    """
    level, others = bool(group or waiting_foes(battle) or battle.clock.running), len(waiting_foes(battle))
    marks, sides = initials(battle.figures), battle.sides
    if not level:
        return Encounter(battle, "", rooms_of(battle), _ground_of(battle, battle.figures), marks, sides)
    side = party_of(battle)
    if group := group or usual_group(battle):
        chosen = group_named(battle, group)
        group, others = chosen.name, others - chosen.waiting
        if any(each.side == side != chosen.side and each.able for each in battle.figures):
            battle = encounter_of(battle, group)
        elif chosen.side == side:
            raise BadInput(f'the group "{group}" is on the party\'s own side')
        foes = [each for each in battle.figures if (each.side, each.group_name) == (chosen.side, chosen.name)]
    else:
        foes = foes_in_the_fight(battle)
    ids = {each.id for each in foes} | {each.id for each in battle.figures if each.side == side and _takes_part(each)}
    part = without(battle, *(each.id for each in battle.figures if each.id not in ids))
    part = replace(part, figures=tuple(replace(each, waiting=False) for each in part.figures))
    firsts = {each.group_name: each for each in reversed(foes)}
    rooms = {room.name.casefold(): room for room in rooms_of(battle)}
    names = [name if name.casefold() in rooms else room_at(battle, one.at) for name, one in reversed(firsts.items())]
    own = [rooms[name] for name in dict.fromkeys(map(str.casefold, names)) if name in rooms]
    title = ", ".join(dict.fromkeys(each.group for each in foes if each.group))
    return Encounter(part, title, own, _ground_of(part, foes or part.figures), marks, sides, others, group)
