"""Reads what a referee types to ask for figures: "6 goblins, 2d4 wolves and a level 3 cleric"."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from outflank.core.english import NUMBER_WORDS, singulars
from outflank.core.errors import BadInput
from outflank.core.files.bestiary import Creature
from outflank.core.files.characters import quick_character
from outflank.core.files.classic_tables import classic_named
from outflank.core.files.creatures.attack_tokens import dice_of
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.model.battle import titled
from outflank.core.model.dice import Dice, read_dice, seeded_die
from outflank.core.model.figure import CLASSES, Figure
from outflank.core.model.gear import spoken
from outflank.core.play.party.belongings import stock_rules
from outflank.core.play.setup.formation import Band

LONGEST_REQUEST = 200  # letters
MOST_REQUESTED = 200  # of one kind
HIGHEST_LEVEL = 36
SHORTEST_PART = 3  # letters that find a power by the start of its name
_NUMBERS = NUMBER_WORDS | {"a dozen": 12, "dozen": 12, "a": 1, "an": 1}
_RANGE = r"[0-9]{1,3} ?(?:[-–]|to) ?[0-9]{1,3}"
_COUNT = re.compile(
    rf"([0-9]*d[0-9]+(?:[+-][0-9]+)?|{_RANGE}|[0-9]+|{'|'.join(_NUMBERS)})(?:\s*[x×](?=\s)|×)?(?:\s+|$)"
)
_COUNT_AFTER = re.compile(r"\s(?:[x×]\s*([0-9]+)|\(([0-9]+)\))$")
_LEVEL = re.compile(
    r"\b(?:([0-9]+)(?:st|nd|rd|th)\b[- ]*(?:level|lvl)?|(?:level|lvl|l)\s*([0-9]+))|(?<=[a-z ])([0-9]+)$"
)
_ALSO_CALLED = {"magic-user": ("mu", "wizard", "mage"), "normal-man": ("nm", "hireling"), "cleric": ("priest",)}


class QuickCharacter(NamedTuple):
    """A quick character that is yet to be rolled."""

    character_class: str
    level: int = 1

    @property
    def name(self) -> str:
        return titled(spoken(self.character_class) if self.character_class == "normal-man" else self.character_class)


Entry = Creature | QuickCharacter


class FigureRequest(NamedTuple):
    """One part of what was typed, such as "2d4 wolves"."""

    number: Dice
    matches: list[Entry]  # the likeliest first
    words: str


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold()) or text.split()


def _rank(typed: list[set[str]], name: str) -> int | None:
    """Rank a match: 0 for the very name, 1 for whole words of it, 2 for its start, 3 for the starts of its words."""
    words = _words(name)
    if len(typed) == len(words) and all(word in forms for word, forms in zip(words, typed, strict=True)):
        return 0
    if all(not forms.isdisjoint(words) for forms in typed):
        return 1
    if all(any(word.startswith(tuple(forms)) for word in words) for forms in typed):
        return 2 if words[0].startswith(tuple(typed[0])) else 3
    return None


def _matching_classes(text: str) -> list[tuple[int, Entry]]:
    found = _LEVEL.search(text)
    level = int(next(filter(None, found.groups()))[:9]) if found else 1
    typed = [set(singulars(word)) for word in _words(_LEVEL.sub(" ", text, 1))]
    ranked: list[tuple[int, Entry]] = []
    for each in CLASSES:
        ranks = [rank for name in (each, *_ALSO_CALLED.get(each, ())) if (rank := _rank(typed, name)) is not None]
        if ranks:
            ranked.append((min(ranks), QuickCharacter(each, level)))
    return ranked


@lru_cache(maxsize=2048)
def _abilities(figure: Figure) -> str:
    """The words that find a creature by what it is and does, such as "undead paralysis"."""
    rows = ((row.called, row.does, row.condition, row.element, *row.by) for row in figure.powers)
    return " ".join([*figure.kinds, *(word for row in rows for word in row)])


def search(text: str, creatures: Sequence[Creature]) -> list[Entry]:
    """Find creatures and classes by name, then by kind, powers and notes, and failing that by the nearest spelling."""
    typed = [set(singulars(word)) for word in _words(text)]
    if not typed:
        return [*creatures, *map(QuickCharacter, CLASSES)]
    ranked: list[tuple[int, Entry]] = []
    meant = classic_named(text) or {}
    for creature in creatures:
        if (rank := _rank(typed, creature.name)) is not None:
            ranked.append((rank, creature))
        elif creature.name == meant.get("name"):
            ranked.append((0, creature))
        elif (rank := _rank(typed, f"{creature.name} {_abilities(creature.figure)}")) is not None:
            if rank <= 1 or len(text) >= SHORTEST_PART:
                ranked.append((4, creature))
        elif _rank(typed, f"{creature.name} {creature.figure.notes}") == 1:
            ranked.append((5, creature))
    if found := sorted(ranked + _matching_classes(text.casefold()), key=lambda each: each[0]):
        return [entry for _, entry in found]
    if re.search("[0-9]", text):
        return []  # the nearest spelling would drop a number that was meant
    by_name: dict[str, Entry] = {each.name.casefold(): each for each in search("", creatures)}
    return [by_name[name] for name in get_close_matches(text.casefold(), by_name, 3, 0.7)]


def _read_request(text: str, creatures: Sequence[Creature]) -> FigureRequest:
    count, words = "1", text
    named = any(each.name.casefold() == text for each in creatures)
    if not named and (before := _COUNT.match(text)) and (before.end() < len(text) or not text.isalpha()):
        count, words = str(_NUMBERS.get(before[1], before[1])), text[before.end() :]
    elif not named and (after := _COUNT_AFTER.search(text)):
        count, words = after[1] or after[2], text[: after.start()]
    if re.fullmatch(_RANGE, count):
        number = dice_of(count.replace("–", "-"))
    else:
        number = Dice(0, 1, int(count)) if count.isdigit() else read_dice(count)
    if not 1 <= number.count * number.sides + number.plus <= MOST_REQUESTED:
        raise BadInput(f"call for 1 to {MOST_REQUESTED} of a kind, not {count[:12]}")
    return FigureRequest(number, search(words, creatures), words)


def read_requests(text: str, creatures: Sequence[Creature]) -> list[FigureRequest]:
    """Split what was typed into requests. There is at least one, and the last may be still half typed."""
    if len(text) > LONGEST_REQUEST:
        raise BadInput(f"that is past the limit of {LONGEST_REQUEST} letters")
    tidy = " ".join(text.casefold().split())
    # A name such as "Bear, cave" is not two calls.
    whole = _COUNT.sub("", tidy, 1) if _COUNT.match(tidy) else tidy
    named = any(each.name.casefold() in (tidy, whole) for each in creatures)
    parts = [tidy] if named else re.split(r"[,;]| and\b| with\b| [+&]", tidy)
    return [_read_request(part.strip(), creatures) for part in parts if part.strip()] or [_read_request("", creatures)]


def requested_bands(entry: Entry, number: Dice, seed: int, taken: Sequence[str] = ()) -> list[Band]:
    """Roll the figures asked for: one band of a creature, or one for each character, as no two are alike."""
    count = max(1, sum(seeded_die(seed, -1 - die, number.sides) for die in range(number.count)) + number.plus)
    if isinstance(entry, Creature):
        return [Band(entry.figure, count, [] if entry.rolled else [entry.figure.hp] * count)]
    if not 1 <= entry.level <= HIGHEST_LEVEL:
        raise BadInput(f"a quick character's level is from 1 to {HIGHEST_LEVEL}")
    bands: list[Band] = []
    for each in range(count):
        names = [*taken, *(band.figure.name for band in bands)]
        keys = quick_character(entry.character_class, entry.level, seeded_die(seed, each, 1 << 48), names)
        bands.append(band_of(UnplacedFigure(keys), stock_rules()))
    return bands
