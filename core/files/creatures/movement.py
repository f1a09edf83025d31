"""Reads a creature's rates of movement: on foot, and in the air.

field := rate (separator rate)*
rate  := [way] number [unit] ["/" time] [the same rate by the round, in brackets] [way]
"""

import re
from typing import NamedTuple

from outflank.core.errors import BadInput
from outflank.core.files.creatures.books import OWN, Book, in_inches, turn_and_round
from outflank.core.files.creatures.creature import FieldReading

_WAYS = {
    "fly": r"fl(?:y|ying|ies|ight)?|air|aerial|glid(?:e|ing)|hover(?:ing)?|wings?",
    "swim": r"sw(?:im|ims|imming)?|(?:under)?water|jet",
    "other": r"br|burrow(?:s|ing)?|dig(?:ging)?|cl|climb(?:s|ing)?|webs?|wb|jp|jump(?:ing)?|leap(?:ing)?|trees",
    "walk": r"walk(?:s|ing)?|land|ground|foot|crawl(?:s|ing)?",
}
_WAY = re.compile("|".join(rf"(?<![a-z])(?P<{way}>{words})(?![a-z])" for way, words in _WAYS.items()))
_RATE = re.compile(
    r"""(?P<rate>[0-9]{1,4})(?![0-9]|[.d][0-9]) ?(?P<unit>"|'|ft\b\.?|feet|inches)?"""
    r"(?: ?(?:/|per |an? ) ?(?P<time>turn|round|rd|r)\b)?|(?P<near>(?:double |triple )?near|close)\b"
)
_TURNING = re.compile(r" ?\([0-9]+'?[^()]*\)")
_GLUED = re.compile(r"[0-9]+(?!ft|feet|fl|sw)[a-z]")
_NEAR = {"close": 5, "near": 30, "double near": 60, "triple near": 90}
_LARGEST_INCHES = 48
_SEPARATOR = re.compile(r"[,;/(\[]|\bor\b|\band\b")


class _Rate(NamedTuple):
    feet: int  # a round
    guess: str
    way: str = ""


def _feet_a_round(feet: int) -> int:
    """Turn feet a turn into feet a round, to the nearest square."""
    return max(5, round(feet / 15) * 5) if feet else 0


def _in_feet(found: re.Match[str], book: Book, bracketed: bool, inches: bool) -> _Rate:
    if found["near"]:
        return _Rate(_NEAR[found["near"]], "")
    number = int(found["rate"])
    if found["time"] or not number:
        return _Rate(_feet_a_round(number) if found["time"] == "turn" else number, "")
    unmarked = not found["unit"] and book != OWN and (book.pace == "inches" or inches)
    if (found["unit"] in ('"', "inches") or unmarked) and number <= _LARGEST_INCHES:
        feet = _feet_a_round(10 * number)
        return _Rate(feet, "" if book.only_inches else f"taken as inches, which is {feet} ft a round")
    if book.pace == "round" or bracketed:
        return _Rate(number, "")
    if number % 30 and number < 90:
        return _Rate(number, "taken as feet a round")
    return _Rate(_feet_a_round(number), f"taken as feet a turn, which is {_feet_a_round(number)} ft a round")


def _rates(text: str, book: Book) -> tuple[list[_Rate], list[str]]:
    """Find each rate, and the text before, between and after them."""
    rates: list[_Rate] = []
    gaps, at, inches = [], 0, False
    while found := _RATE.search(text, at):
        gaps.append(text[at : found.start()])
        rest = text[found.start() :]
        inches = inches if rates else in_inches(rest)
        may_be_a_pair = not (book.turning or inches) and (book.pace != "inches" or "'" in rest)
        if may_be_a_pair and (pair := turn_and_round(rest)):
            rates.append(_Rate(int(pair[3]), ""))
            at = found.start() + pair.end()
        else:
            rates.append(_in_feet(found, book, gaps[-1] == "(" and not rates, inches))
            turning = _TURNING.match(text, found.end()) if book.turning else None
            at = turning.end() if turning and not _WAY.search(turning[0]) else found.end()
    return rates, [*gaps, text[at:]]


def _way_in(text: str) -> str:
    found = _WAY.search(text)
    return str(found.lastgroup) if found else ""


def _with_ways(rates: list[_Rate], gaps: list[str], book: Book) -> list[_Rate]:
    """Give each rate the way of moving that is named beside it."""
    ways = [_way_in(gaps[0])]
    for number, gap in enumerate(gaps[1:-1], 1):
        # What comes before a separator or a closing bracket belongs to the rate before: "15 swimming, 6 on land".
        split = re.search(r"\)", gap) or _SEPARATOR.search(gap)
        earlier, later = (gap[: split.start()], gap[split.start() :]) if split else ("", gap)
        if not split and not ways[0] and _way_in(gaps[-1]):  # "30' walking 90' flying"
            earlier, later = gap, ""
        ways[number - 1] = ways[number - 1] or _way_in(earlier)
        ways.append(_way_in(later))
    ways[-1] = ways[-1] or _way_in(gaps[-1])
    if book.marks_flight:
        marks = {"/": "fly", "//": "swim", "(": "other", "@": "other"}
        ways = [way or marks.get(gap.strip(), "") for way, gap in zip(ways, gaps, strict=False)]
    return [rate._replace(way=way) for rate, way in zip(rates, ways, strict=True)]


def _doubt(text: str, rates: list[_Rate], gaps: list[str]) -> str:
    """Say what the field holds that its rates do not account for."""
    if _GLUED.match(text) or re.search(r"[0-9]|\b(?:as|half|twice|varies)\b", gaps[0]):
        return "it has more than a rate in it"
    # A second rate on foot needs words beside it that say when it holds, such as "in armor".
    on_foot = [n for n, rate in enumerate(rates) if not rate.way]
    if on_foot[1:] and not re.search("[a-z]{3}", "".join(gaps[on_foot[1] : on_foot[1] + 2])):
        return "the first of several is taken"
    return ""


def movement(text: str, book: Book) -> FieldReading:
    """Read the rate on land, or else the first. Any rate of flight is returned as "fly"."""
    if re.match(r"(?:none|nil|immobile|stationary)\b", text):
        return FieldReading({"move": 0}, more=" " in text)
    text = re.sub(r"^(?:as )?(?:a )?(?:normal|standard|(?:unencumbered )?(?:hu)?man)$", "40 ft/round", text)
    rates, gaps = _rates(text, book)
    if not rates:
        raise BadInput("it has no rate")
    rates = _with_ways(rates, gaps, book)
    taken = min(rates, key=lambda rate: {"walk": 0, "": 1}.get(rate.way, 2))
    flying = next((rate.feet for rate in rates if rate.way == "fly" and rate.feet), 0)
    doubt = _doubt(text, rates, gaps)
    if not (taken.feet or flying) and any(rate.feet for rate in rates):
        doubt = "it cannot move on land; type its other rate if the fight is in its element"
    other_words = re.search("[a-z]", re.sub(rf"\b(?:{_WAYS['fly']})\b", "", " ".join(gaps)))
    more = len(rates) > 1 + bool(flying) or bool(other_words)
    return FieldReading({"move": taken.feet} | ({"fly": flying} if flying else {}), taken.guess, doubt, more)
