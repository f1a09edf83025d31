"""Cuts an Attacks or a Damage field into tokens: dice, counts, names, separators and brackets."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from outflank.core.english import NUMBER_WORDS
from outflank.core.errors import BadInput
from outflank.core.model.dice import Dice, read_dice

# What a creature strikes with.
LIMBS = (
    r"(?:claw|bite|talon|beak|horn|tusk|tail|sting|stinger|tentacle|fist|slam|kick|butt|gore|pincer|fang|arm|wing|paw"
    r"|touch|hand|punch|mandible|pseudopod|tendril|vine|peck|rake|blow|strike|head|jaw|tongue|fin|spike|lash|smash"
    r"|branch|limb|antler|maw|attack|hit)(?:e?s)?|hoof|hooves|teeth|foot|feet"
)
_SCORE = r"(?:str|strength|con|constitution|dex|dexterity|int|intelligence|wis|wisdom|cha|charisma|stamina|agility)\b"
_AMOUNT = r"(?:[0-9]{0,3}d[0-9]{1,3}|[0-9]{1,3}(?:-[0-9]{1,3})?)"
_LOST = rf" ?(?:(?:points?|pts?) (?:of )?)?(?:{_SCORE}|(?:life |energy )?levels?\b)"
_PLUS = rf"(?: ?[-+] ?[0-9]{{1,3}}(?![0-9%]|d[0-9]|-[0-9]|{_LOST}| ?(?:x|/r|per r)| (?:{LIMBS}) ?\())?"
_LEXICON = {
    "distance": r"(?:range:? ?)?[0-9][0-9/'-]{0,20} ?(?:'|\"|ft\b|feet\b|yards?\b)|range:? ?[0-9/]+",
    # A number that is no blow: what a hit goes on to do, how long that lasts, or its chance.
    "effect": rf"{_AMOUNT}{_LOST}|[0-9]{{1,3}} ?%|dc ?[0-9]+|[0-9][- ]in[- ][0-9]+|(?:on a|natural) [0-9]+\+?"
    rf"|{_AMOUNT}(?:\+[0-9])? ?(?:(?:hp|points?|damage|dmg) ?)?"
    r"(?:(?:/ ?|per |a |each |every )(?:round|rd|r|turn|day)\b|(?:rounds?|rds?|turns?|minutes?|hours?|days?)\b)",
    "most": rf"up to (?:[0-9]{{1,3}}|{'|'.join(NUMBER_WORDS)})(?![0-9a-z-])",
    "dice": rf"[0-9]{{0,3}}d[0-9]{{1,3}}(?![0-9]){_PLUS}",
    "range": rf"[0-9]{{1,3}} ?(?:-|to) ?[0-9]{{1,3}}(?![0-9]|d[0-9]){_PLUS}",
    "bonus": rf"[-+][0-9]{{1,2}}(?![0-9d%-]|{_LOST}| (?:{LIMBS})\b(?<!hit)(?<!attack))",
    "grip": r"(?:[12]|one|two)[- ]?h(?:and(?:ed)?)?\b",
    "number": rf"[0-9]+|(?:{'|'.join(NUMBER_WORDS)})(?= )",
    "points": r"(?:hit points?|hps?|points?|pts?|damage|dmg|dam)\b",
    "times": r"x(?![a-z])|@|(?<=[0-9])x",
    "or": r"or\b",
    "and": r"[,;&]|and\b",
    "slash": "/",
    "plus": r"\+|plus\b|with\b(?= (?:poison|paraly|venom))",
    "open": r"[(\[]",
    "close": r"[)\]]",
    "word": r"[^\W\d_]+(?:['-][^\W\d_]+)*",
}
_TOKEN = re.compile(
    "(?:" + "|".join(f"(?P<{kind}>{shape})" for kind, shape in _LEXICON.items()) + r")[ .:-]*?(?![ .:])"
)
_DEEPEST = 3


class Token(NamedTuple):
    """One piece of a field. A "bracket" holds the tokens inside it."""

    kind: str
    text: str  # with the space after it
    inside: tuple["Token", ...] = ()

    @property
    def word(self) -> str:
        return self.text.strip(" .:")

    @property
    def number(self) -> int:
        """The token's first number, in digits or in a word."""
        digits = re.search("[0-9]{1,6}", self.text)
        return int(digits[0]) if digits else NUMBER_WORDS[self.word.split()[-1]]

    @property
    def rolls(self) -> bool:
        """Whether it is dice or a range, or a bracket that holds one."""
        return self.kind in ("dice", "range") or any(each.rolls for each in self.inside)


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip(" ,;+")


def tokens_of(text: str) -> list[Token]:
    """Cut plain text into tokens. A bracket that is never closed ends with the text."""
    levels: list[list[Token]] = [[]]

    def close() -> None:
        inside = levels.pop()
        levels[-1].append(Token("bracket", f"({''.join(each.text for each in inside).strip()}) ", tuple(inside)))

    for found in _TOKEN.finditer(text):
        kind = str(found.lastgroup)
        if kind == "open" and len(levels) <= _DEEPEST:
            levels.append([])
        elif kind == "close" and len(levels) > 1:
            close()
        elif kind not in ("open", "close"):
            levels[-1].append(Token("word" if kind == "grip" else kind, found[0]))
    while len(levels) > 1:
        close()
    return levels[0]


@lru_cache(maxsize=256)
def _of_range(low: int, high: int) -> Dice:
    """Turn a range of damage into dice: 2-8 is 2d4, and 2-7 is 1d6+1."""
    ways = [
        Dice(count, sides, low - count)
        for count in range(1, 21)
        for sides in (6, 4, 8, 10, 12, 20, 3, 2)
        if count * (sides - 1) == high - low
    ]
    if high < low:
        raise BadInput(f"{low}-{high} is not a range")
    if not ways:
        return Dice(1, high - low + 1, low - 1) if high > low else Dice(0, 1, low)
    return min(ways, key=lambda dice: (dice.sides == 2, dice.plus < 0, dice.plus != 0, dice.count))


def dice_of(text: str) -> Dice:
    """Read dice, a range or a number, with any plus."""
    found = re.match(r"(?:([0-9]*d[0-9]+)|([0-9]+)(?:(?:-|to)([0-9]+))?)([-+][0-9]+)?", text.replace(" ", ""))
    if not found:
        return Dice(0, 1, NUMBER_WORDS[text.strip(" .:")])
    dice = read_dice(found[1]) if found[1] else _of_range(int(found[2]), int(found[3] or found[2]))
    return Dice(dice.count, dice.sides, dice.plus + int(found[4] or 0))
