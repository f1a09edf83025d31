"""How each book writes its numbers, and the signs that tell which book a stat block or a table is from."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from outflank.core.files.creatures.spelling import plain, without_slips


class Book(NamedTuple):
    """How a family of books writes its numbers."""

    title: str
    pace: Literal["turn", "round", "inches"]  # what a bare movement rate measures
    ascending: bool = False
    armor_sum: int = 19  # of a descending AC and its ascending twin
    levels: bool = False  # a monster's level is its hit dice
    bonuses: bool = False  # the "+2" after an attack's name is its attack bonus, and not a weapon's magic
    turning: bool = False  # the bracket after a rate is the distance that it needs to turn
    bonus_after_hd: bool = False  # the "(+8)" after hit dice is the attack bonus
    daggers: bool = False  # a † after its AC means that only silver or magic harms it, and a ‡ only magic
    marks_flight: bool = False  # a rate after one slash is for flying, and after two for swimming
    only_inches: bool = False  # so a bare rate is no guess


MODULE = Book("B/X or Labyrinth Lord", "turn")
ESSENTIALS = Book("Old-School Essentials", "turn")
BASIC_FANTASY = Book(
    "Basic Fantasy", "round", ascending=True, armor_sum=20, turning=True, bonus_after_hd=True, daggers=True
)
WIZARDRY = Book("Swords & Wizardry", "inches", only_inches=True)
HOLMES = Book("Holmes", "turn")
ORIGINAL = Book("Original or Advanced", "inches", marks_flight=True)
DOLMENWOOD = Book("Dolmenwood", "round", ascending=True, levels=True, bonuses=True)
SHADOWDARK = Book("Shadowdark", "round", ascending=True, levels=True, bonuses=True)
KNAVE = Book("Knave", "round", ascending=True, levels=True)
CRAWL = Book("Dungeon Crawl Classics", "round", ascending=True, bonuses=True)
LAMENTATIONS = Book("Lamentations", "turn", ascending=True, armor_sum=21)
ASCENDING = Book("Ascending AC from 10", "turn", ascending=True)
OWN = Book("Outflank", "round")
BOOKS = (
    *(MODULE, ESSENTIALS, BASIC_FANTASY, WIZARDRY, HOLMES, ORIGINAL),
    *(DOLMENWOOD, SHADOWDARK, KNAVE, CRAWL, LAMENTATIONS, ASCENDING, OWN),
)

# The first row whose signs are all there, and whose "!" signs are not, names the book. A sign is a field, a label as it
# is spelt (after "="), or a shape from `_signs`.
_TOLD_BY = (
    (SHADOWDARK, "near"),
    (SHADOWDARK, "modifiers level"),
    (DOLMENWOOD, "ray-save"),
    (DOLMENWOOD, "level hp-dice =speed !twins !hd"),
    (CRAWL, "fort-save"),
    (CRAWL, "actions"),
    (CRAWL, "melee-bonus !twins !low"),
    (KNAVE, "=ad"),
    (KNAVE, "=armor_defense"),
    (KNAVE, "high =lvl =mrl"),
    (LAMENTATIONS, "high =armor"),
    (LAMENTATIONS, "high =armour"),
    (BASIC_FANTASY, "=no._of_attacks =save_as !twins !low !paired"),
    (BASIC_FANTASY, "=no._of_attacks =save_as high"),
    (BASIC_FANTASY, "=#at =dam =mv =sv =ml !twins !low !paired"),
    (BASIC_FANTASY, "=#at =dam =mv =sv =ml high"),
    *((ASCENDING, f"high {sign}") for sign in ("challenge", "five-saves", "thac0-twins", "paired", "inches")),
    (BASIC_FANTASY, "high"),
    (WIZARDRY, "challenge"),
    (WIZARDRY, "inches one-save"),
    (WIZARDRY, "inches twins"),
    (ESSENTIALS, "five-saves"),
    (ESSENTIALS, "thac0-twins"),
    (ESSENTIALS, "twins !hoard"),
    (HOLMES, "by-the-turn"),
    (HOLMES, "dex !wis !morale !inches"),
    (ORIGINAL, "inches"),
    (MODULE, ""),
)
_SHAPES = {
    "near": ("move", r"(?:double |triple )?near\b"),
    "by-the-turn": ("move", ".*turn"),
    "ray-save": ("save", r"d:? ?[0-9]+\W+r:? ?[0-9]"),
    "five-saves": ("save", r"d:? ?[0-9]+\W+w"),
    "fort-save": ("save", "fort"),
    "one-save": ("save", "[0-9]+$"),
    "thac0-twins": ("thac0", r".*\["),
    "hp-dice": ("hp", "[0-9]+d[0-9]"),
    "melee-bonus": ("attacks", r".*[-+][0-9]+ (?:melee|missile|ranged)"),
}


def both_armor_classes(text: str) -> tuple[int, int, str] | None:
    """Split "6 [13]", written either way round, into the descending AC, the ascending one and the rest."""
    found = re.match(r"(-?[0-9]{1,2}) ?([\[(/]) ?(?:aac )?(-?[0-9]{1,2})(?![0-9]) ?[\])]?", text)
    if not found:
        return None
    one, other = int(found[1]), int(found[3])
    if found[2] != "[" and (one + other not in (19, 20) or max(one, other) < 10):
        return None
    return (other, one, text[found.end() :]) if one > 10 else (one, other, text[found.end() :])


def turn_and_round(text: str) -> re.Match[str] | None:
    """Match a pair of rates such as "120' (40')", in which the second is a third of the first."""
    found = re.match(
        r"([0-9]{1,4}) ?(?:'|ft\.?|feet)? ?(?:(\()|/) ?([0-9]{1,3})(?![0-9]) ?(?:'|ft\.?|feet)?(?(2)\)?)", text
    )
    return found if found and abs(int(found[1]) - 3 * int(found[3])) <= 5 else None


def in_inches(text: str) -> bool:
    """Whether a rate is marked as inches, or is too small and odd to be feet."""
    found = re.match(r"""([0-9]{1,2})(?![0-9]) ?("|'|f(?:ee)?t)?""", text)
    return found is not None and (found[2] == '"' or (not found[2] and (int(found[1]) % 5 != 0 or found[1] == "15")))


def _first_number(text: str) -> int | None:
    found = re.match(r"-?[0-9]{1,3}", text)
    return int(found[0]) if found else None


def _signs(stats: Mapping[str, str], spellings: Mapping[str, str]) -> set[str]:
    ac, move = (plain(without_slips(stats.get(field, ""))) for field in ("ac", "move"))
    armor, twins = _first_number(ac), both_armor_classes(ac)
    shapes = {
        "twins": twins,
        "high": armor is not None and armor > 10 and not twins,
        "low": armor is not None and armor < 10,
        "paired": turn_and_round(move),
        "inches": in_inches(re.sub("^[^0-9]*", "", move)),
        **{sign: re.match(shape, plain(stats.get(field, ""))) for sign, (field, shape) in _SHAPES.items()},
    }
    labels = ("=" + each.lower().replace(" ", "_") for each in spellings.values())
    return {*stats, *spellings, *labels, *(sign for sign, found in shapes.items() if found)}


def book_of(stats: Mapping[str, str], spellings: Mapping[str, str]) -> Book:
    """Tell which book a stat block is from. `spellings` are its labels as it wrote them, by field."""
    signs = _signs(stats, spellings)
    return next(
        book
        for book, wanted in _TOLD_BY
        if all((sign.lstrip("!") in signs) != sign.startswith("!") for sign in wanted.split())
    )


def book_of_table(rows: Sequence[Mapping[str, str]]) -> Book:
    """Choose one book for all of a table's rows, since a lone AC 10 or Move 30 could be from any."""
    classes = [plain(row.get("ac", "")) for row in rows]
    armors = [armor for ac in classes if not both_armor_classes(ac) and (armor := _first_number(ac)) is not None]
    moves = [plain(row["move"]) for row in rows if "move" in row]
    rates = [rate for move in moves if (rate := _first_number(move))]
    inches = 2 * sum(map(in_inches, moves)) > len(rates)
    whole_turns = sum(rate % 30 == 0 and rate > 30 for rate in rates)
    by_the_turn = any(map(turn_and_round, moves)) or 2 * whole_turns > len(rates)
    if any(re.match(_SHAPES["near"][1], move) for move in moves):
        return SHADOWDARK
    if sum(armor > 10 for armor in armors) > sum(armor < 10 for armor in armors):
        return ASCENDING if inches or by_the_turn else BASIC_FANTASY
    return ORIGINAL if inches else MODULE if by_the_turn or not rates else OWN
