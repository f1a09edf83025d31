"""Tells the sentences of a room's key that list its treasure, and adds up what it is worth."""

import re
from fractions import Fraction

from outflank.core.english import NUMBER_WORDS
from outflank.core.model.level import MOST_GOLD

_IN_GOLD = {"p": Fraction(5), "g": Fraction(1), "e": Fraction(1, 2), "s": Fraction(1, 10), "c": Fraction(1, 100)}
_SUM = re.compile(
    r"(?<![\w,])(?P<rolled>[0-9]*d[0-9]+(?:\+[0-9]+)? ?[x×]? ?|[0-9]+[-–])?"
    r"(?P<amount>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{0,7}) ?"
    r"(?P<coin>[pgesc](?:p\b|\.p\.)"
    r"|(?:platinum|gold|electrum|silver|copper)(?: (?:pieces|coins)\b|(?= ?[,.;)]| and |$)))"
    r"(?P<each>\)? (?:each|apiece|ea)\b)?",
    re.IGNORECASE,
)
_HOW_MANY = re.compile(rf"\b([0-9]{{1,3}}|{'|'.join(NUMBER_WORDS)}) ?[x×]? [^\W\d]", re.IGNORECASE)
_A_PRICE = re.compile(
    r"\b(?:demand|toll|pay|paid|cost|bribe|offer|ransom|price|fee|charge|sell|buy|wager)", re.IGNORECASE
)
# "Treasure: 200 gp", to the end of its paragraph. A lone letter after the colon is a treasure type.
_HEADED = re.compile(
    r"(?:^|(?<=[.!?] ))(?i:treasure|loot|hoard)[:.] ?(?![A-V](?![\w'’]| [a-z])|[Nn]one|[Nn]il)((?:.|\n(?![A-Z\n]))+)",
    re.M,
)


def _sums(text: str) -> list[re.Match[str]]:
    return [found for found in _SUM.finditer(text) if found["amount"] or found["rolled"]]


def is_treasure(sentence: str) -> bool:
    """Whether a sentence names coins or a worth, and not as a price."""
    return bool(_sums(sentence)) and not _A_PRICE.search(sentence)


def without_treasure_lines(text: str) -> tuple[str, list[str]]:
    """Take the lines that are headed "Treasure" out of a text."""
    return _HEADED.sub("", text), [" ".join(found.split()) for found in _HEADED.findall(text)]


def gold_in(treasure: str) -> int:
    """Add up a treasure in gold pieces. What must be rolled counts for nothing."""
    total, at = Fraction(0), 0
    for found in _sums(treasure):
        counts = _HOW_MANY.findall(treasure[at : found.start()].rpartition(". ")[2]) if found["each"] else []
        times = NUMBER_WORDS.get(counts[-1].lower()) or int(counts[-1]) if counts else 1
        if not found["rolled"]:
            total += times * int(found["amount"].replace(",", "")) * _IN_GOLD[found["coin"][0].lower()]
        at = found.end()
    return min(int(total), MOST_GOLD)
