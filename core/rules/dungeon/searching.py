"""Listening at a door and searching. The referee alone is told the rolls, and a solo player what came of them."""

from math import ceil, floor
from typing import Final

from msgspec.structs import replace

from outflank.core.board.floor import Floor
from outflank.core.board.map import Door
from outflank.core.board.paths import Flood
from outflank.core.board.squares import Point, Square, around, centre, square_name
from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.english import kinds_counted, listed
from outflank.core.model.battle import Action
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.dungeon.clock import PASS_TURN
from outflank.core.rules.dungeon.leaving import LASTING
from outflank.core.rules.dungeon.packet import CLOCK

# Tasks for the figures in `others`.
LISTEN: Final = "listen"  # at door `number`
SEARCH: Final = "search"

EARSHOT: Final = 12  # squares
SEARCHED: Final = 2.5  # squares from a figure's centre


def middle_of(door: Door) -> Point:
    """The point half way along a door."""
    x1, y1, x2, y2 = door.wall
    return (x1 + x2) / 2, (y1 + y2) / 2


def squares_at(ground: Floor, door: Door) -> list[Square]:
    """The open squares on both sides of the middle of a door."""
    x, y = middle_of(door)
    touched = {(floor(x + across), floor(y + down)) for across in (-0.4, 0.4) for down in (-0.4, 0.4)}
    return [at for at in sorted(touched) if ground.open(at)]


def chance_to_hear(figure: Figure) -> int:
    """A figure's chance in 6 of hearing a noise."""
    if figure.character_class == "thief":
        return min(5, 2 + (figure.level + 1) // 4)
    return 2 if figure.character_class in ("dwarf", "elf", "halfling") else 1


def _noisy(scene: Scene, door: Door, listener: Figure) -> list[Figure]:
    """The enemies within earshot of a door that make any sound."""
    near = 0
    for at in squares_at(scene.floor, door):
        near |= Flood(scene.floor, at, 1, EARSHOT).reached
    there = scene.standing_in(scene.floor.squares(near))
    return [each for each in there if each.fit and hostile(each, listener) and "undead" not in each.kinds]


def _rolls_told(party: list[Figure], rolls: list[int]) -> str:
    return ", ".join([f"{each.name} {rolled}" for each, rolled in zip(party, rolls, strict=True)])


def _listened(door: Door) -> str:
    """The name of the mark of a figure that has had its try at a door."""
    x, y = middle_of(door)
    return f"{LASTING}its ears at {x:g} {y:g}"


def _searched(at: Square) -> str:
    """The name of the mark of a figure that has searched from a square."""
    return f"{LASTING}its eyes at {at[0]} {at[1]}"


def yet_to_listen(party: list[Figure], door: Door) -> list[Figure]:
    """Those who have not had their one try at a door."""
    return [each for each in party if not each.mark(_listened(door))]


def yet_to_search(party: list[Figure]) -> list[Figure]:
    """Those who have not searched from where they stand."""
    return [each for each in party if not each.mark(_searched(each.at))]


@CLOCK.task(LISTEN)
def listen(step: Step, action: Action) -> None:
    party, door = [step[id] for id in action.others], step.scene.battle.map.doors[action.number]
    for each in party:
        step.mark(each.id, _listened(door), rounds=None)
    rolls = [step.roll(Roll(D6, f"{each.name} listens", CLOCK.id, most=chance_to_hear(each))) for each in party]
    keen = [each.name for each, rolled in zip(party, rolls, strict=True) if rolled <= chance_to_hear(each)]
    noisy = _noisy(step.scene, door, party[0])
    noticed = "Nobody hears anything."
    heard = noticed if noisy else "There is nothing to hear."
    if keen and noisy:
        hears = f"{listed(keen)} {'hears' if len(keen) == 1 else 'hear'}"
        heard, noticed = f"{hears} {kinds_counted([each.name for each in noisy])}.", f"{hears} something moving."
    step.log("explore", "The party listens at the door.", CLOCK.id, public="", side=party[0].side)
    step.log("explore", f"Listening, on 1d6: {_rolls_told(party, rolls)}. {heard}", CLOCK.id, public="")
    step.amend(own=noticed)


def _within_search(scene: Scene, at: Square, size: int, door: Door) -> bool:
    """Whether a door is within 10 ft of a footprint, with no wall between."""
    (x, y), (to_x, to_y) = centre(at, size), middle_of(door)
    short_of_it = x + 0.98 * (to_x - x), y + 0.98 * (to_y - y)
    return max(abs(to_x - x), abs(to_y - y)) <= SEARCHED and scene.floor.clear((x, y), short_of_it)


def _is_first_try(scene: Scene, figure: Figure, door: Door) -> bool:
    """Whether a figure's search covers a door that none of its earlier searches did."""
    earlier = [at for at in around(figure.at, figure.size, 2 * ceil(SEARCHED)) if figure.mark(_searched(at))]
    missed = any(_within_search(scene, at, figure.size, door) for at in earlier)
    return not missed and _within_search(scene, figure.at, figure.size, door)


@CLOCK.task(SEARCH)
def search(step: Step, action: Action) -> None:
    scene, party = step.scene, [step[id] for id in action.others]
    rolls = [step.roll(Roll(D6, f"{each.name} searches", CLOCK.id, most=1)) for each in party]
    sharp = [each.name for each, n in zip(party, rolls, strict=True) if n <= 1 + (each.character_class == "dwarf")]
    traps = f"{listed(sharp)} would find a trap within 10 ft." if sharp else "Nobody would find a trap."
    step.log("explore", "The party searches.", CLOCK.id, public="", side=party[0].side)
    step.log("explore", f"Searching, on 1d6: {_rolls_told(party, rolls)}. {traps}", CLOCK.id, public="")
    doors = list(scene.battle.map.doors)
    for figure, rolled in zip(party, rolls, strict=True):
        step.mark(figure.id, _searched(figure.at), rounds=None)
        for number, door in enumerate(doors):
            if door.secret and rolled <= 1 + (figure.character_class == "elf") and _is_first_try(scene, figure, door):
                doors[number] = replace(door, secret=False)
                text = f"{figure.name} finds a secret door near {square_name(figure.at)}."
                step.announce("explore", text, CLOCK.id, figure.id)
    if tuple(doors) != scene.battle.map.doors:
        step.set(map=replace(scene.battle.map, doors=tuple(doors)))
    else:
        step.amend(own="Nothing is found.")
    step.then(Action(PASS_TURN, style=party[0].side))
