"""The B/X spells that a figure holds in memory, and how many a class can hold."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from outflank.core.model.power import Power

# For each level of a class, how many spells it holds of each spell level. Higher levels keep to the last row.
# fmt: off
_ARCANE = (
    (1,), (2,), (2, 1), (2, 2), (2, 2, 1), (2, 2, 2), (3, 2, 2, 1), (3, 3, 2, 2), (3, 3, 3, 2, 1), (3, 3, 3, 3, 2),
    (4, 3, 3, 3, 2, 1), (4, 4, 3, 3, 3, 2), (4, 4, 4, 3, 3, 3), (4, 4, 4, 4, 3, 3),
)
_DIVINE = (
    (), (1,), (2,), (2, 1), (2, 2), (2, 2, 1, 1), (2, 2, 2, 1, 1), (3, 3, 2, 2, 1), (3, 3, 3, 2, 2), (4, 4, 3, 3, 2),
    (4, 4, 4, 3, 3), (5, 5, 4, 4, 3), (5, 5, 5, 4, 4), (6, 5, 5, 5, 4),
)
# fmt: on
_SLOTS = {"magic-user": _ARCANE, "elf": _ARCANE[:10], "cleric": _DIVINE}


class MemorisedSpell(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """One casting of a spell. It holds its own rows, so that a saved battle never depends on the app's table."""

    name: str
    level: int = 0  # 0 if it is not known
    powers: tuple[Power, ...] = ()  # each is one way to cast it; with none, it is only logged
    text: str = ""

    def ways(self, caster_level: int) -> tuple[Power, ...]:
        """The rows that a caster of this level can choose from. A later row replaces an earlier one of its name."""
        return tuple({each.name: each for each in self.powers if each.from_level <= caster_level}.values())


def slots_of(character_class: str | None, level: int) -> tuple[int, ...]:
    """How many spells of each level a character holds, from the first. It is empty for one that casts none."""
    table = _SLOTS.get(character_class or "")
    return table[min(level, len(table)) - 1] if table and level > 0 else ()


def within_slots(
    memorised: Iterable[MemorisedSpell], character_class: str | None, level: int
) -> tuple[MemorisedSpell, ...]:
    """The first castings of each spell level that a character has room for. One of no known level counts as first."""
    room, held = Counter(dict(enumerate(slots_of(character_class, level), 1))), []
    for spell in memorised:
        room[max(1, spell.level)] -= 1
        if room[max(1, spell.level)] >= 0:
            held.append(spell)
    return tuple(held)


def uncast(memorised: Iterable[MemorisedSpell], cast: Iterable[str]) -> tuple[MemorisedSpell, ...]:
    """The castings that are left once those named in `cast` are ticked off, the earliest first."""
    spent, left = Counter(cast), []
    for spell in memorised:
        spent[spell.name] -= 1
        if spent[spell.name] < 0:
            left.append(spell)
    return tuple(left)


def ticked_off(memorised: Iterable[MemorisedSpell], cast: Iterable[str]) -> tuple[str, ...]:
    """The names in `cast`, without any that no casting answers to."""
    room, kept = Counter(each.name for each in memorised), []
    for name in cast:
        room[name] -= 1
        if room[name] >= 0:
            kept.append(name)
    return tuple(kept)
