"""Finds the power that some words spell, by `power_spellings.toml`, and the numbers that they give its row."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from outflank.core.files.creatures.attack_tokens import dice_of
from outflank.core.files.power_keys import power_keys
from outflank.core.files.power_templates import templates
from outflank.resources import load_toml

Row = dict[str, Any]  # a power, as a file has it
Details = Callable[[str], Row | None]  # what some words add to a row, or None if the row cannot be made of them

_ROLL = r"[0-9]*d[0-9]+(?:\+[0-9]+)?|[0-9]+-[0-9]+"
_TIME = re.compile(rf"({_ROLL}|[0-9]+|one) (round|turn|day)s?\b")
_DAMAGE = re.compile(
    rf"(?<![0-9d+-])({_ROLL})(?![0-9]| ?(?:rounds?|turns?|days?|hours?|minutes?|times|levels?|'|ft|on)\b|')"
)
_SAVES = {
    "poison": "poison|venom",
    "death": "death",
    "paralysis": "paraly|petri|stone|turn to stone",
    "breath": "(?:dragon )?breath|blast",
    "wands": "(?:magic )?wand|ray",
    "spells": "spell|magic|rod",
}
ELEMENT_WORDS = {
    "fire": r"fire|flames?|fiery|steam|heat",
    "cold": r"cold|frost|ice",
    "electricity": r"lightning|electric\w*|volt|shock",
    "acid": "acid",
    "gas": r"gas(?:es)?|chlorine",
    "poison": r"poisons?|venom",
}


def elements_in(text: str) -> list[str]:
    return [element for element, words in ELEMENT_WORDS.items() if re.search(rf"\b(?:{words})\b", text)]


def _element(text: str) -> Row:
    return {"element": named[0]} if (named := elements_in(text)) else {}


def save_in(text: str, usual: str = "") -> Row:
    """Read the saving throw that some words allow. `usual` is the one that the power has if they name only a bonus."""
    if re.search(r"\bno sav|without a sav", text):
        return {"save": None}
    named = re.search(r"sav(?:e|es|ing throw)s?(?: at [-+][0-9])? (?:vs?|versus|against) (.{1,20})", text)
    against = next((save for save, words in _SAVES.items() if named and re.match(words, named[1])), "")
    bonus = re.search(
        r"sav[^,;.]{0,30}?(?<![0-9])([-+][0-9])\b(?! to hit)|(?<![0-9])([-+][0-9]) (?:\w+ ){0,3}sav", text
    )
    if not (against or (usual and bonus)):
        return {}
    first, *rest = usual.split() or [""]
    words = [against or first, *[word for word in rest if not (bonus and word[-1].isdigit())]]
    return {"save": " ".join([*words, bonus[1] or bonus[2]] if bonus else words)}


def _time(text: str, key: str = "lasts") -> Row:
    found = _TIME.search(text)
    return {key: f"{dice_of(found[1])} {found[2]}s"} if found else {}


def _damage(text: str) -> Row:
    found = _DAMAGE.search(text)
    per_level = found and re.match(r" (?:\w+ )?per (?:hd|hit di|level)", text[found.end() :])
    return {"damage": f"{dice_of(found[1])}{' a level' * bool(per_level)}"} if found else {}


def _number(text: str, pattern: str) -> int | None:
    """Read the number that a pattern marks with "#", or that a table puts in brackets: "Regeneration (3)"."""
    found = re.search(pattern.replace("#", "(?<![0-9d-])([0-9]{1,2}|one|two|three)") + r"|\(([0-9]{1,2})\)$", text)
    return dice_of(next(filter(None, found.groups()))).plus if found else None


def _amount(pattern: str) -> Details:
    return lambda text: {"amount": amount} if (amount := _number(text, pattern)) else {}


def _poison(text: str) -> Row | None:
    if not re.search(r"\bor (?:\w+ )?(?:die|death)\b", text) and (hurts := _damage(text)):
        return hurts | {"does": "damage"}
    if re.search(
        r"\bor (?!(?:\w+ ){0,2}(?:die|death|dead|kill))|non-?(?:lethal|fatal)|\b(?:sick|ill|sleep|slow|weak)\b", text
    ):
        return None
    bonus = re.search(r"\(\+?([1-4])\)$", text)
    return _time(text, "after") | ({"save": f"poison +{bonus[1]}"} if bonus else {})


def _weakening(text: str) -> Row | None:
    return None if re.search(_ROLL, text) else _amount("# (?:points? (?:of )?)?str")(text)


def _regeneration(text: str) -> Row | None:
    if rolled := _DAMAGE.search(text):
        dice = dice_of(rolled[1])
        return {"amount": max(1, dice.count * (dice.sides + 1) // 2 + dice.plus)}
    return (
        None
        if re.search(r"(?:/|per |a |each )(?:turn|hour|day)", text)
        else _amount(r"# ?(?:hp|hit point|point|/r)")(text)
    )


def _swallow(text: str) -> Row:
    natural = re.search(r"\b(?:natural|roll of|on an?) (1[5-9]|20)\b", text)
    return _damage(text) | ({"if": f"natural {natural[1]}"} if natural else {})


def _feet(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"([0-9]{1,3}) ?(?:'|ft\b|feet|-foot|(?=x ?[0-9]+ ?'))", text)]


def _breath(text: str) -> Row:
    row = _damage(text) | _element(text)
    if re.search(r"(?:equal to|same as) (?:\w+'?s? ){0,3}(?:hp|hit points)", text):
        row["damage"] = "hp"
    if (sizes := _feet(text)) and (shape := re.search("cone|line|cloud", text)):
        width = sorted(sizes)[-2] if sizes[1:] else max(5, max(sizes) // 3) if shape[0] == "cone" else 0
        row["area"] = f"{shape[0]} {max(sizes)}" + f"x{width}" * (width > 5)
    if uses := _number(
        text.replace("once", "one times").replace("twice", "two times"), r"# ?(?:x|times)? ?(?:/|per |a )day"
    ):
        row["uses"] = uses
    return row


def _missile(text: str) -> Row:
    times, feet = re.match(r"([2-9]) (?:x )?[a-z]", text), _feet(text)
    return _damage(text) | ({"range": max(feet)} if feet else {}) | ({"times": int(times[1])} if times else {})


def _proof(text: str) -> Row | None:
    by = [*["silver"] * ("silver" in text or "(s)" in text), *elements_in(text)]
    by += ["magic"] * bool(by[:1] == ["silver"] or re.search(r"magic|\+[1-5]|enchanted|\(m\)|normal|mundane", text))
    return {"by": by} if by else None


def _surprise(text: str) -> Row | None:
    chance = re.search(r"1 ?(?:-|to) ?([3-6])\b|([3-6])[- ]in[- ]6|\(([3-6])\)$", text)
    return {"amount": int(next(filter(None, chance.groups())))} if chance else {}


def _extra_damage(text: str) -> Row:
    return _damage(text) | _element(text)


_NUMBERS: dict[str, Details] = {
    **{"": lambda _: {}, "time": _time, "damage": _damage, "extra_damage": _extra_damage, "poison": _poison},
    **{"levels": _amount(r"# (?:\w+ ){0,2}levels?"), "weakening": _weakening, "regeneration": _regeneration},
    **{"swallow": _swallow, "breath": _breath, "missile": _missile, "proof": _proof, "surprise": _surprise},
}


class Spelling(NamedTuple):
    """One power, and the words for it."""

    name: str
    usual: Row  # its row when nothing more is said
    short: re.Pattern[str]
    in_prose: re.Pattern[str]
    unless: re.Pattern[str]
    details: Details


@cache
def spellings() -> list[Spelling]:
    """Load the table of spellings."""
    table = load_toml("power_spellings.toml")
    rows = {power.name: power_keys(power) for powers in templates().values() for power in powers}

    def compiled(*patterns: str) -> re.Pattern[str]:
        joined = "|".join(filter(None, patterns)) or "(?!)"
        return re.compile(re.sub("|".join(table["macros"]), lambda macro: table["macros"][macro[0]], joined))

    def spelling(keys: dict[str, Any]) -> Spelling:
        name, in_prose = keys.get("name", keys["template"]).lower(), keys.get("in_prose", ())
        usual = {key: value for key, value in rows[keys["template"]].items() if key not in keys.get("without", ())}
        return Spelling(
            name=name,
            usual=usual | keys.get("usual", {}) | {"name": name},
            short=compiled(*keys.get("short", ()), *in_prose),
            in_prose=compiled(*in_prose),
            unless=compiled(keys.get("unless", "")),
            details=_NUMBERS[keys.get("numbers", "")],
        )

    return [spelling(keys) for keys in table["spelling"]]


def spelling_of(text: str, in_prose: bool = False) -> Spelling | None:
    """Find the power that some plain words spell, if any."""
    spelt = (each for each in spellings() if (each.in_prose if in_prose else each.short).search(text))
    return next((each for each in spelt if not each.unless.search(text)), None) if text else None
