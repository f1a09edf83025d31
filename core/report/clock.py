"""What the clock shows between fights: the turn, the party's lights, and what is about to wear off."""

from math import ceil
from typing import NamedTuple

from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.model.power import ROUNDS_A_TURN
from outflank.core.rules.dungeon.lights import turns_of_light


class ClockFace(NamedTuple):
    turn: int  # the one that is under way, from 1
    lights: list[tuple[Figure, str, int]]  # the bearer, "torch" or "lantern", and the turns left
    wearing_off: list[tuple[Figure, str, int]]  # the figure, its condition and the turns left, the soonest first
    next_check: int | None  # turns until the next wandering check; None if the map has no table


def clock_face(scene: Scene) -> ClockFace:
    """The clock, for those who are standing and not waiting."""
    figures, turns = [each for each in scene.figures if each.standing], scene.battle.clock.turns
    lights = [(each, kind, left) for each in figures for kind, left in turns_of_light(scene, each)]
    timed = [
        (each, one.name, ceil(one.rounds / ROUNDS_A_TURN)) for each in figures for one in each.applied if one.rounds
    ]
    check = 2 - turns % 2 if scene.battle.wanderers else None
    return ClockFace(turns + 1, lights, sorted(timed, key=lambda entry: entry[2]), check)
