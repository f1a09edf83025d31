"""Dice that the referee rolls outside any rule, such as 2d6+1d4−1 or 3d6×10."""

import re
from typing import NamedTuple

from outflank.core.errors import BadInput
from outflank.core.model.dice import read_dice, seeded_die

MOST_TERMS = 12
MOST_SHOWN = 24  # faces of one term


class Thrown(NamedTuple):
    words: str  # the dice, their faces and the total
    drawn: int  # how many dice it took


def throw(text: str, seed: int, first: int) -> Thrown:
    """Roll a sum of dice and numbers on a seed's dice, from die number `first` on, or raise BadInput."""
    tidy = "".join(text.lower().split()).replace("−", "-").replace("d%", "d100")
    found = re.fullmatch(r"([^x×*]{1,100})(?:[x×*]([0-9]{1,5}))?", tidy)
    terms = re.findall(r"([-+]?)([^-+]*)", found[1])[:-1] if found else []
    if not found or len(terms) > MOST_TERMS or "d" not in tidy or not all(term for _, term in terms):
        raise BadInput(f'"{text[:40]}" is not dice; write them like d20, 2d6+1d4-1 or 3d6x10')
    total, drawn, working = 0, 0, ""
    for sign, term in terms:
        dice = read_dice(term)
        faces = [seeded_die(seed, first + drawn + each, dice.sides) for each in range(dice.count)] or [dice.plus]
        total, drawn = total + sum(faces) * (-1 if sign == "-" else 1), drawn + dice.count
        shown = f"({' + '.join(map(str, faces))})" if 1 < len(faces) <= MOST_SHOWN else str(sum(faces))
        working += f" {'−' if sign == '-' else '+'} {shown}"
    working = working.removeprefix(" + ").strip()
    working = working.strip("()") if len(terms) == 1 else working
    if found[2]:
        total, working = total * int(found[2]), f"({working}) × {found[2]}"
    named = re.sub(r"[x*]", "×", tidy).replace("-", "−")
    result = str(total).replace("-", "−")
    return Thrown(f"{named}: {result}" if working == result else f"{named}: {working} = {result}", drawn)
