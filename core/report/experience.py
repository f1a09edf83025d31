"""Experience for the foes overcome, and each survivor's share."""

from collections import Counter
from collections.abc import Sequence

from outflank.core.engine.hostility import opposed
from outflank.core.english import kind_of
from outflank.core.model.dice import HitDice
from outflank.core.model.figure import Figure
from outflank.core.report.aftermath import FightHistory, is_lost
from outflank.core.report.chronicle import Chronicle

RULING = (
    "Each foe that is slain, taken or put to flight is worth its stated XP, or else the classic base for its hit dice "
    "and a bonus for each power. A character counts as a monster with a hit die for each level, and a minus to hit "
    "dice counts as the row below. The characters left alive share it, rounded down, and one with a morale score is a "
    "retainer on a half share."
)

# The base and the bonus for a power. By whole hit dice, without a plus and with one.
_LOW = {
    0: ((5, 1), (5, 1)),
    1: ((10, 3), (15, 4)),
    2: ((20, 5), (25, 10)),
    3: ((35, 15), (50, 25)),
    4: ((75, 50), (125, 75)),
    5: ((175, 125), (225, 175)),
    6: ((275, 225), (350, 300)),
}
# From so many hit dice up, where a plus makes no difference.
_HIGH = {
    21: (2500, 2000),
    17: (2000, 1150),
    13: (1350, 950),
    11: (1100, 800),
    9: (900, 700),
    8: (650, 550),
    7: (450, 400),
}


def award(dice: HitDice, powers: int = 0) -> int:
    """The XP for a monster of these hit dice, with so many powers."""
    count, plus = (max(0, dice.count - 1), True) if dice.plus < 0 else (dice.count, dice.plus > 0)
    base, bonus = _LOW[count][plus] if count in _LOW else next(row for least, row in _HIGH.items() if count >= least)
    more = 250 * max(0, count - 21)
    return base + more + powers * (bonus + more)


def hit_dice(figure: Figure) -> HitDice:
    if figure.monster:
        return figure.hd
    return HitDice(0 if figure.character_class == "normal-man" else figure.level)


def worth(figure: Figure) -> int:
    """The XP for overcoming a figure. Rows of one name are one power, and those that a spell has lent it are none."""
    powers = {row.called.casefold() for row in figure.powers if not row.during}
    return award(hit_dice(figure), len(powers)) if figure.xp is None else figure.xp


def overcome(side: str, fight: FightHistory, history: Chronicle) -> list[Figure]:
    """The foes that a side earns experience for in a fight, each as it came to it.

    Not for one that a third side felled; and one that lay helpless all along counts only for the winner. A foe that the
    side has charmed counts, and one of its own that an enemy has charmed does not.
    """

    def earns(foe: Figure) -> bool:
        if foe.side == side:
            return history.firsts[foe.id].side != side
        if foe.down and (slayer := history.firsts.get(history.slayers.get(foe.id, -1))):
            return slayer.side == side
        return is_lost(foe) and (foe.down or history.firsts[foe.id].fit or fight.end.winner == side)

    return [history.firsts[each.id] for each in fight.fighters if opposed(each.own_side, side) and earns(each)]


def tally(foes: Sequence[Figure]) -> list[tuple[str, HitDice, int, int]]:
    """Each kind of foe, with its hit dice, what one is worth, and how many there were."""
    kinds = Counter((kind_of(foe.name), hit_dice(foe), worth(foe)) for foe in foes)
    return [(*kind, count) for kind, count in kinds.items()]


def shares(points: int, side: Sequence[Figure]) -> list[tuple[Figure, bool, int]]:
    """Each figure that earns experience, whether it is a retainer, and what it gets."""
    earners = [each for each in side if not (each.monster or each.down)]
    # A band of nothing but hirelings has nobody to be retained by.
    led = any(each.morale is None for each in side if not each.monster)
    halves = {each.id: 1 if led and each.morale is not None else 2 for each in earners}
    whole = sum(halves.values())
    return [(each, halves[each.id] == 1, points * halves[each.id] // whole) for each in earners]
