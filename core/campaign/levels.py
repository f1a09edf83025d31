"""Experience and going up a level."""

from collections import Counter

from msgspec.structs import replace

from outflank.core.campaign.tables import tables
from outflank.core.files.characters import quick_character
from outflank.core.files.spell_keys import spell_named
from outflank.core.model.dice import seeded_die
from outflank.core.model.figure import Figure
from outflank.core.model.spells import MemorisedSpell, slots_of
from outflank.core.rules.base.tables import hit_point_dice


def _thresholds(figure: Figure) -> list[int]:
    return [0, *tables().levels.get(figure.character_class or "", ())]


def least_xp(figure: Figure) -> int:
    """The experience that a figure's level stands for. Drained levels count."""
    thresholds = _thresholds(figure)
    return thresholds[max(0, min(figure.level + figure.drained, len(thresholds)) - 1)]


def next_xp(figure: Figure) -> int | None:
    """The experience that its next level needs, or None if it can go no higher."""
    thresholds, level = _thresholds(figure), max(1, figure.level + figure.drained)
    return thresholds[level] if level < len(thresholds) else None


def _new_spells(figure: Figure) -> list[MemorisedSpell]:
    """The usual spells for the slots that a caster has not filled."""
    if figure.character_class is None:
        return []
    room = Counter(dict(enumerate(slots_of(figure.character_class, figure.level), 1)))
    room.subtract(max(1, each.level) for each in figure.memorised)
    names = quick_character(figure.character_class, figure.level, 0).get("memorised", ())
    usual = [spell_named(name, figure.character_class) for name in names]
    return [
        spell
        for level, free in room.items()
        if free > 0
        for spell in [each for each in usual if each.level == level][-free:]
    ]


def _gained_hp(figure: Figure, higher: Figure, seed: int) -> int:
    """The hit points for one more level. The better of two dice is taken."""
    (before, _), (after, con) = hit_point_dice(figure), hit_point_dice(higher)
    if after.count == before.count:
        return after.plus - before.plus
    return max(1, max(seeded_die(seed, die, after.sides) for die in range(2)) + con)


def level_up(figure: Figure, seed: int) -> Figure:
    """The figure one level higher, with more hit points and its new spells."""
    higher = replace(figure, level=figure.level + 1)
    gained = _gained_hp(figure, higher, seed)
    memorised = (*figure.memorised, *_new_spells(higher))
    return replace(higher, hp=figure.hp + gained, max_hp=figure.max_hp + gained, memorised=memorised)


def hardy_hp(figure: Figure, seed: int) -> int:
    """Hit points for a new character: the most that its first die gives, and the rest as if it had gone up."""
    dice, con = hit_point_dice(figure)
    steps = ((replace(figure, level=level), replace(figure, level=level + 1)) for level in range(1, figure.level))
    return max(1, dice.sides + con) + sum(_gained_hp(low, high, seed + low.level) for low, high in steps)
