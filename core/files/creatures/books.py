"""Telling which book a stat block or a table is from, by its labels and the shape of its numbers."""

import re
from collections.abc import Mapping, Sequence

from outflank.core.files.creatures.creature import (
    ASCENDING,
    BASIC_FANTASY,
    ESSENTIALS,
    HOLMES,
    MODULE,
    ORIGINAL,
    OWN,
    WIZARDRY,
    Book,
)
from outflank.core.files.creatures.values import LONGEST_VALUE, both_armor_classes, in_inches, plain, turn_and_round

_BASIC_FANTASY_LABELS = ({"no. of attacks", "save as"}, {"#at", "dam", "mv", "sv", "ml"})


def _first_number(text: str) -> int | None:
    found = re.match(r"-?[0-9]{1,3}", plain(text[:LONGEST_VALUE]))
    return int(found[0]) if found else None


def book_of(stats: Mapping[str, str], spellings: Mapping[str, str]) -> Book:
    """Tell which book a stat block is from. `spellings` are its labels as it wrote them."""
    ac, move, save = (plain(stats.get(field, "")[:LONGEST_VALUE]) for field in ("ac", "move", "save"))
    armor, twins = _first_number(ac), both_armor_classes(ac)
    spelt = {each.lower() for each in spellings.values()}
    wizardry = "challenge" in spellings or (save.isdigit() and in_inches(move))
    essentials = re.match(r"d:? ?[0-9]+\W+w", save) or "[" in stats.get("thac0", "")
    its_labels = any(labels <= spelt for labels in _BASIC_FANTASY_LABELS)
    if its_labels and not twins and (armor is None or armor > 10 or (armor == 10 and not turn_and_round(move))):
        return BASIC_FANTASY
    if armor is not None and armor > 10 and not twins:
        return ASCENDING if wizardry or essentials or turn_and_round(move) or in_inches(move) else BASIC_FANTASY
    if wizardry or (twins and in_inches(move)):
        return WIZARDRY
    if essentials or (twins and "hoard" not in spellings):
        return ESSENTIALS
    if "turn" in move or ("dex" in stats and "morale" not in stats and not in_inches(move)):
        return HOLMES
    return ORIGINAL if in_inches(move) else MODULE


def book_of_table(rows: Sequence[Mapping[str, str]]) -> Book:
    """Choose one book for all of a table's rows, since a lone AC 10 or Move 30 could be from any."""
    classes = [plain(row.get("ac", "")[:LONGEST_VALUE]) for row in rows]
    armors = [armor for ac in classes if not both_armor_classes(ac) and (armor := _first_number(ac)) is not None]
    moves = [plain(row["move"][:LONGEST_VALUE]) for row in rows if "move" in row]
    rates = [rate for move in moves if (rate := _first_number(move))]
    inches = 2 * sum(map(in_inches, moves)) > len(rates)
    by_the_turn = any(map(turn_and_round, moves)) or 2 * sum(rate % 30 == 0 and rate > 30 for rate in rates) > len(
        rates
    )
    if sum(armor > 10 for armor in armors) > sum(armor < 10 for armor in armors):
        return ASCENDING if inches or by_the_turn else BASIC_FANTASY
    return ORIGINAL if inches else MODULE if by_the_turn or not rates else OWN
