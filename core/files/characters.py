"""Quick characters: a class and a level give abilities, gear, spells and a name."""

from collections.abc import Collection
from functools import cache
from typing import Any

from outflank.core.model.dice import seeded_die
from outflank.core.model.figure import ABILITIES
from outflank.core.model.spells import slots_of
from outflank.resources import load_toml

WELL_EQUIPPED = 3  # the level from which a character has its better gear
LEVELS_A_PLUS, BEST_PLUS = 5, 3


@cache
def _tables() -> dict[str, Any]:
    return load_toml("characters.toml")


def _spells(character_class: str, level: int) -> list[str]:
    """A full load of spells, as far as the class's lists go."""
    lists = _tables()["spells"]["cleric" if character_class == "cleric" else "magic-user"]
    slots = zip(lists, slots_of(character_class, level), strict=False)
    return [names[place % len(names)] for names, count in slots for place in range(count)]


def quick_character(character_class: str, level: int, seed: int, taken: Collection[str] = ()) -> dict[str, Any]:
    """Roll the keys of a character, all but its hit points. Its name is none of `taken`, while any is left."""
    table, names = _tables()[character_class], _tables()["names"]
    scores = {
        ability: sum(seeded_die(seed, 3 * number + die, 6) for die in range(3))
        for number, ability in enumerate(ABILITIES)
    }
    prime, best = table["prime"], max(scores, key=scores.__getitem__)
    scores[prime], scores[best] = scores[best], scores[prime]
    gear = table["gear"] | (table.get("later", {}) if level >= WELL_EQUIPPED else {})
    if plus := min(level // LEVELS_A_PLUS, BEST_PLUS):
        gear |= {"weapon_plus": plus}
    if spells := _spells(character_class, level):
        gear |= {"memorised": spells}
    used = {name.lower() for name in taken}
    free = [name for name in names if name.lower() not in used] or names
    name = free[seeded_die(seed, 3 * len(ABILITIES), len(free)) - 1]
    return {"name": name, "class": character_class, "level": level, **scores, **gear}
