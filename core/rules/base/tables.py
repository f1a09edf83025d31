"""The B/X tables that every rule set assumes: attack bonus, saves and hit dice."""

from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure

SAVES = ("poison", "wands", "paralysis", "breath", "spells")

_CLIMB = (0, 2, 5, 7, 9)
_LEVELS_A_STEP = {"cleric": 4, "thief": 4, "magic-user": 5}

_Row = tuple[int, int, int, int, int]
_STOUT: tuple[_Row, ...] = ((8, 9, 10, 13, 12), (6, 7, 8, 10, 10), (4, 5, 6, 7, 8), (2, 3, 4, 4, 6))
_SAVE_ROWS: dict[str, tuple[_Row, ...]] = {
    "normal-man": ((14, 15, 16, 17, 18),),
    "fighter": (
        (12, 13, 14, 15, 16),
        (10, 11, 12, 13, 14),
        (8, 9, 10, 10, 12),
        (6, 7, 8, 8, 10),
        (4, 5, 6, 5, 8),
        (2, 3, 4, 3, 6),
        (2, 2, 2, 2, 4),
        (2, 2, 2, 2, 2),
    ),
    "cleric": ((11, 12, 14, 16, 15), (9, 10, 12, 14, 12), (6, 7, 9, 11, 9), (3, 5, 7, 8, 7)),
    "thief": ((13, 14, 13, 16, 15), (12, 13, 11, 14, 13), (10, 11, 9, 12, 10), (8, 9, 7, 10, 8)),
    "magic-user": ((13, 14, 13, 16, 15), (11, 12, 11, 14, 12), (8, 9, 8, 11, 8)),
    "dwarf": _STOUT,
    "halfling": _STOUT,
    "elf": ((12, 13, 13, 15, 15), (10, 11, 11, 13, 12), (8, 9, 9, 10, 10), (6, 7, 8, 8, 8)),
}
# Sides of the hit die, and the flat gain for each level past the ninth.
_HIT_DIE = {
    "fighter": (8, 2),
    "dwarf": (8, 3),
    "cleric": (6, 1),
    "elf": (6, 2),
    "halfling": (6, 1),
    "thief": (4, 2),
    "magic-user": (4, 1),
    "normal-man": (4, 0),
}


def _step(character_class: str, level: int, steps: int) -> int:
    return min(max(level - 1, 0) // _LEVELS_A_STEP.get(character_class, 3), steps - 1)


def attack_bonus(figure: Figure) -> int:
    if figure.thac0 is not None:
        return 19 - figure.thac0
    if figure.character_class == "normal-man":
        return -1
    if figure.character_class:
        return _CLIMB[_step(figure.character_class, figure.level, len(_CLIMB))]
    dice = figure.hd.count + (figure.hd.plus > 0)
    return max(0, dice - 1) if dice <= 7 else min(14, 3 + dice // 2)


def save_number(figure: Figure, against: str) -> int:
    if figure.save_as:
        character_class, level = figure.save_as
    elif figure.character_class:
        character_class, level = figure.character_class, figure.level
    else:
        character_class, level = ("fighter" if figure.hd.count else "normal-man"), figure.hd.count
    rows = _SAVE_ROWS[character_class]
    return rows[_step(character_class, level, len(rows))][SAVES.index(against)]


def hit_point_dice(figure: Figure) -> tuple[Dice, int]:
    """The dice for a figure's hit points, and what its CON adds to each."""
    if figure.character_class is None:
        count, sides = (figure.hd.count, 8) if figure.hd.count else (1, 4)
        return Dice(count, sides, figure.hd.plus), 0
    sides, gain = _HIT_DIE[figure.character_class]
    level = max(1, figure.level)
    return Dice(min(level, 9), sides, gain * max(0, level - 9)), figure.bonus("con")
