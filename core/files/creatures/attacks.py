"""Reads a creature's routine of attacks from its Attacks field, its Damage field, or both."""

import re
from functools import lru_cache
from typing import NamedTuple

from outflank.core.english import counted
from outflank.core.errors import BadInput
from outflank.core.files.counting import NUMBER_WORDS
from outflank.core.files.creatures.creature import FieldReading
from outflank.core.files.power_keys import MOST_ATTACKS
from outflank.core.model.dice import D6, Dice, read_dice

_DICE = re.compile(
    r"(?<![0-9])(?:(?P<dice>[0-9]{0,3}d[0-9]{1,3})|(?P<low>[0-9]{1,3}) ?- ?(?P<high>[0-9]{1,3}))(?![0-9])"
    r"(?P<plus> ?[-+] ?[0-9]{1,3}(?![0-9]|d[0-9]|-[0-9]|%| (?:point|level|str)))?"
)
_POINTS = re.compile(r"([0-9]{1,3})(?![0-9%]| ?(?:level|x))")
_WEAPON = re.compile(r"weapon(?: type)?(?: ?([-+]) ?([0-9])(?![0-9d]))?")
_EACH_ROUND = re.compile(r"[0-9d+-]+ ?(?:/|per )(?:round|r|turn)\b")  # what a hit goes on to do, and no attack
_HARMLESS = re.compile(r"(?:none|nil|no|0|-+|n/a)$")
_BOWS = {"cross ?bow": "crossbow", "long ?bow": "long-bow", r"(?:short|\b)bow": "bow", r"\bsling": "sling"}
_NO_HARM = Dice(0, 1)


class _Blow(NamedTuple):
    times: int
    words: frozenset[str]
    dice: Dice | None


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
        raise BadInput(f"{low}-{high} is not a range of damage")
    if not ways:
        return Dice(1, high - low + 1, low - 1) if high > low else Dice(0, 1, low)
    return min(ways, key=lambda dice: (dice.sides == 2, dice.plus < 0, dice.plus != 0, dice.count))


def _dice_in(text: str) -> Dice | None:
    if found := _DICE.search(text):
        dice = read_dice(found["dice"]) if found["dice"] else _of_range(int(found["low"]), int(found["high"]))
        return Dice(dice.count, dice.sides, dice.plus + int((found["plus"] or "0").replace(" ", "")))
    return None


def _damage(text: str) -> Dice | None:
    points, dice = _POINTS.match(text), _DICE.match(text)
    return Dice(0, 1, int(points[1])) if points and not dice else _dice_in(text)


def _split(text: str, separators: str) -> list[str]:
    """Split a text at the separators that are outside brackets."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"[()\[\]]|{separators}", text):
        if found[0] in ("(", "[", ")", "]"):
            depth = max(0, depth + (1 if found[0] in "([" else -1))
        elif not depth:
            parts.append(text[start : found.start()])
            start = found.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def _words(text: str) -> frozenset[str]:
    """Return the first three letters of each word, so that "hooves" matches "hoof"."""
    return frozenset(word[:3] for word in re.findall("[a-z]{3,}", re.sub(r"\bsee \w+|special", "", text)))


def _attack(text: str) -> _Blow:
    text = re.sub(r"^(?:[a-z]+: |att |and )", "", text)
    found = re.match(
        rf"([0-9]{{1,3}})(?![0-9]|d[0-9]|-[0-9]+(?! ?[a-z]))(?:-[0-9]+)?|({'|'.join(NUMBER_WORDS)}) ", text
    )
    times = NUMBER_WORDS.get(found[2]) or int(found[1]) if found else 1
    rest = text[found.end() :] if found else text
    if after := re.search(r"\bx ?([0-9]{1,2})\b(?!-)", rest):
        times, rest = int(after[1]), rest.replace(after[0], "")
    inside = re.search(r"\((?![0-9]+ ?(?:'|f))(.*)", rest)
    return _Blow(times, _words(text), (_damage(inside[1]) if inside else None) or _dice_in(rest))


def _attacks(text: str, with_damage: bool) -> list[_Blow]:
    """Read the first routine that an Attacks field offers."""
    if grouped := re.match(r"\[(.*?)\] or ", text):
        text = grouped[1]
    blows: list[_Blow] = []
    # "1 tusk/bite" is one attack, and "2 claws/bite" is three.
    slash = "/(?= ?[0-9])" if text.startswith("1 ") else "/"
    for part in _split(text, rf"[,;&]|{slash}| and |\+ (?=[0-9] [a-z])"):
        if blows and part.startswith("or "):
            break
        choices = _split(part, r"\bor ") or [part]
        read = [_attack(choice) for choice in choices]
        melee = (blow for blow, choice in zip(read, choices, strict=True) if blow.dice and not _bows(choice))
        blows.append(next(melee, read[0]) if with_damage else read[0])
        if any(choice[0].isdigit() for choice in choices[1:]):
            break
    return blows


def _damages(text: str) -> list[_Blow]:
    blows: list[_Blow] = []
    for part in _split(text, r"[,;&]|/(?! ?(?:round|r|turn|touch|hit|attack)\b)| and "):
        if blows and _EACH_ROUND.match(part):
            continue
        choices = _split(part, r"\bor ") or [part]
        times = re.match(r"([0-9]{1,2}) ?x ?(?=[0-9d])", part) or re.search(r"x ?([0-9]{1,2})\)?$", choices[0])
        read = (_damage(choice.replace(times[0], "") if times else choice) for choice in choices)
        blows.append(_Blow(int(times[1]) if times else 1, _words(part), next(filter(None, read), None)))
    return blows


def _with_damage(attacks: list[_Blow], damages: list[_Blow]) -> list[_Blow]:
    """Give each attack the dice of the damage in the same position."""
    return [attack._replace(dice=damage.dice) for attack, damage in zip(attacks, damages, strict=True)]


def _paired(attacks: list[_Blow], damages: list[_Blow]) -> tuple[list[_Blow], str]:
    """Match each attack with its damage, and return any doubt about the match."""
    total, harmful = sum(blow.times for blow in attacks), [blow for blow in damages if blow.dice]
    if not total:
        return damages, "it has damage but no attacks; it is given one"
    best = [max(damages, key=lambda damage: len(damage.words & attack.words)) for attack in attacks]
    if all(attack.words & damage.words for attack, damage in zip(attacks, best, strict=True)):
        rivals = any(
            other.dice != damage.dice and other.words & attack.words == damage.words & attack.words
            for attack, damage in zip(attacks, best, strict=True)
            for other in harmful
        )
        return _with_damage(attacks, best), "more than one damage fits an attack; the first is taken" * rivals
    if total in (sum(blow.times for blow in damages), sum(blow.times for blow in harmful)):
        return damages, ""
    if len(attacks) == len(damages):
        return _with_damage(attacks, damages), ""
    if len(harmful) == 1:
        return [attacks[0]._replace(dice=harmful[0].dice)], ""
    doubt = f"{counted(total, 'attack')} but {len(harmful)} kinds of damage; they are taken in order"
    return harmful[:total], doubt * bool(harmful)


def _bows(text: str) -> dict[str, object]:
    """Return the keys for a bow or a sling in the text. A routine only strikes in melee, so these are weapons."""
    for spelling, kind in _BOWS.items():
        if found := re.search(spelling, text):
            return {"spare": [kind]} if re.search(r"\bor |,", text[: found.start()]) else {"weapon": kind}
    return {}


def routine(attacks: str, damage: str) -> FieldReading:
    """Read the Attacks and Damage fields into a figure's keys. Either may be empty."""
    if _HARMLESS.match(damage or attacks):
        return FieldReading({"attacks": [str(_NO_HARM)]})
    blows, damages, doubt = _attacks(attacks, not damage), _damages(damage), ""
    if damages:
        blows, doubt = _paired(blows, damages) if blows else (damages, "")
    said = f"{attacks} {damage}"
    dice = [blow.dice for blow in blows if blow.dice for _ in range(blow.times)]
    guess = "the first choice is taken" if re.search(r"\bor (?!(?:by |as )?weapon)", said) else ""
    if re.match(r"[0-9]+(?: to [0-9]|-[0-9]+ ?[a-z])", attacks) and (damage or "(" in attacks):
        guess = "the least number of attacks is taken"
    if not dice and (weapon := _WEAPON.search(said) or _bows(said)):
        plus = int(weapon[1] + weapon[2]) if isinstance(weapon, re.Match) and weapon[1] else 0
        dice = [Dice(1, D6.sides, plus)] * (blows[0].times if blows else 1)
        guess = "a weapon is taken to deal 1d6"
    elif not dice and not damage and "(" not in attacks:
        raise BadInput("it gives no damage, so it fights unarmed")
    elif not dice:
        dice, doubt = [_NO_HARM], "it gives no dice, so the attack deals no damage"
    elif not all(blow.dice for blow in blows):
        guess = "what deals no damage is left to the referee"
    if "weapon" in _bows(said):
        guess = "it holds the weapon from the rules' table, and has these attacks when it puts that away"
    if len(dice) > MOST_ATTACKS:
        doubt = f"a routine holds at most {MOST_ATTACKS} attacks"
    more = bool(re.search("[a-z]{2}", re.sub(r"points?|each", "", said)) or guess or doubt)
    return FieldReading({"attacks": [str(each) for each in dice[:MOST_ATTACKS]], **_bows(said)}, guess, doubt, more)
