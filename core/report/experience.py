"""Experience for the foes overcome, and each survivor's share."""

from collections import Counter
from collections.abc import Sequence

from outflank.core.english import kind_of
from outflank.core.model.dice import HitDice
from outflank.core.model.figure import Figure

RULING = (
    "Experience follows the classic table by hit dice, for each foe slain, taken or put to flight. A character "
    "counts as a monster with a hit die for each level, and a minus to hit dice counts as the row below. The "
    "characters left alive share it, rounded down, and one with a morale score is a retainer on a half share. "
    "Special abilities and treasure are for the referee to add."
)

# By whole hit dice: the award, and the award with a plus.
_LOW = {0: (5, 5), 1: (10, 15), 2: (20, 25), 3: (35, 50), 4: (75, 125), 5: (175, 225), 6: (275, 350)}
# From so many hit dice up, where a plus makes no difference.
_HIGH = ((17, 2000), (13, 1350), (11, 1100), (9, 900), (8, 650), (7, 450))


def award(dice: HitDice) -> int:
    count, plus = (max(0, dice.count - 1), True) if dice.plus < 0 else (dice.count, dice.plus > 0)
    if count in _LOW:
        return _LOW[count][plus]
    return 2500 + 250 * (count - 21) if count >= 21 else next(points for least, points in _HIGH if count >= least)


def hit_dice(figure: Figure) -> HitDice:
    if figure.monster:
        return figure.hd
    return HitDice(0 if figure.character_class == "normal-man" else figure.level)


def tally(foes: Sequence[Figure]) -> list[tuple[str, HitDice, int]]:
    """Each kind of foe, with its hit dice and how many there were."""
    return [(*kind, count) for kind, count in Counter((kind_of(foe.name), hit_dice(foe)) for foe in foes).items()]


def shares(points: int, side: Sequence[Figure]) -> list[tuple[Figure, bool, int]]:
    """Each figure that earns experience, whether it is a retainer, and what it gets."""
    earners = [each for each in side if not (each.monster or each.down)]
    # A band of nothing but hirelings has nobody to be retained by.
    led = any(each.morale is None for each in side if not each.monster)
    halves = {each.id: 1 if led and each.morale is not None else 2 for each in earners}
    whole = sum(halves.values())
    return [(each, halves[each.id] == 1, points * halves[each.id] // whole) for each in earners]
