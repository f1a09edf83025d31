"""What the books call each field of a stat block, and finding those labels in running text."""

import re
from itertools import islice
from typing import NamedTuple

from outflank.core.errors import BadInput

MOST_LABELS = 30_000
_NUMBER_OF = r"(?:no\.?|number|num\.?|#) ?(?:of )?"
_SPELLINGS = {
    # These have no figure key. They are known so that they end the field before them.
    "appearing": rf"{_NUMBER_OF}(?:app(?:earing)?|enc(?:ountered)?)|na",
    "challenge": r"(?:challenge level|cl|hde|level) ?/ ?x\.?p(?:\.? value)?|challenge level|cl",
    "hoard": r"hoard(?: class)?|hc",
    "other": r"special(?: (?:attacks?|defen[cs]es?|abilities|qualities))?|sa|sd|sp|align(?:ment)?|al|x\.?p(?: value)?"
    r"|treasure(?: type)?|tt|magic resistance|mr|size|sz|frequency|(?:% )?in lair|intelligence|equipment|spells",
    "ascending": r"aac|ascending (?:ac|armou?r class)",
    "ac": r"armou?r class|a\.c|d?ac",
    "hd": r"hit ?di[cs]?e|h\.d|hd",
    "hp": r"hit ?points?|h\.p|hps?|htk",
    "thac0": r"thac[0oø]",
    "bonus": r"attack bonus|to[- ]hit(?: bonus)?|bhb|bab|ab",
    "attacks": rf"{_NUMBER_OF}(?:attacks?|att?s?|atks?)|attacks?(?:\(s\))?|atks?|atts?|at",
    "damage": r"(?:damage|dmg|dam|d)(?: ?/ ?(?:attacks?|att?|atk|a)| per attack)|damage|dmg|dam|dm|dg|d",
    "move": r"move(?:ment)?(?: rate)?|mv|mov|speed",
    "save": r"sav(?:ing throws?|es? as|es?)|sav|svs?|st",
    "morale": r"morale|ml|mor|mrl",
    "level": r"level|lvl",
    "class": r"class",
    "str": r"str(?:ength)?",
    "dex": r"dex(?:terity)?|dx",
    "con": r"con(?:stitution)?",
    "int": r"int",
    "wis": r"wis(?:dom)?",
    "cha": r"cha(?:risma)?",
}
NOTED = ("appearing", "challenge", "hoard", "other")
_ANY = "|".join(f"(?P<{field}>{spellings})" for field, spellings in _SPELLINGS.items())
_LABEL = re.compile(rf"(?<![\w#/'’-])(?:{_ANY})(?![^\W\d]|['’]s)\.?(?P<colon> ?[:=|])? ?", re.IGNORECASE)
_WHOLE_LABEL = re.compile(rf"(?:{_ANY})[.:]?", re.IGNORECASE)
_NUMBER_FIRST = re.compile(
    r"(?:(?<=[;,:] )|(?<=\())[0-9½][0-9+/-]{0,5} ?(?:(?P<hd>hd)|(?P<hp>hps?))(?=(?P<listed>[;,] )|[.)]|$)",
    re.IGNORECASE | re.MULTILINE,
)

# Words that prose uses too. They are labels only before a colon, or a value of the right shape.
_EVERYDAY = re.compile(r"[a-z]{4,}.*|at|d|st|ab|con|hit .*|to.*|in .*", re.IGNORECASE)
_NUMBER = r"[-−–—+]? ?[0-9½¼]"
_SHAPES = {
    "attacks": rf"{_NUMBER}|[^\n;.]{{1,30}}\([0-9]|none|nil",
    "damage": rf"{_NUMBER}|d[0-9]|(?:by |as )?weapon|nil|none|special|poison",
    "move": r"\(?[0-9]|fly|swim",
    "save": rf"{_NUMBER}|[a-z]{{1,2}}[ :]{{0,2}}[0-9]|n[mh]\b|normal|fighter|cleric|thief|magic|dwarf|elf|halfling",
    "class": r"fighter|cleric|thief|magic|dwarf|elf|halfling",
    "other": r"[0-9]|[a-z]\b|law|neutral|chao",
}
# A D that is the death save, a dexterity score or a die.
_NOT_DAMAGE = re.compile(r"d:? ?[0-9]+[ ,/]+[wc]|d[0-9]+(?![-–d0-9])", re.IGNORECASE)


class Label(NamedTuple):
    field: str
    start: int
    end: int  # where its value starts


def _field(found: re.Match[str]) -> str:
    return next(field for field, spelt in found.groupdict().items() if spelt)


def field_named(heading: str) -> str | None:
    """Return the field that a whole heading names, if any."""
    found = _WHOLE_LABEL.fullmatch(heading)
    return _field(found) if found else None


def _is_label(text: str, found: re.Match[str]) -> bool:
    field = _field(found)
    word, before = found[field], text[max(0, found.start() - 2) : found.start()].rstrip(" ")
    leads = not before or before[-1] in "\n;,|([:.•·–—-"
    if field == "damage" and _NOT_DAMAGE.match(text, found.start()):
        return False
    if (found["colon"] or "").endswith("|"):
        return leads
    if found["colon"]:
        return leads or not word.islower() or not _EVERYDAY.fullmatch(word)
    value = text[found.end() : found.end() + 40]
    shaped = re.match(_SHAPES.get(field, _NUMBER), value.lstrip(), re.IGNORECASE) is not None
    if field == "attacks" and word.lower() == "at":
        return shaped and word.isupper()
    if not _EVERYDAY.fullmatch(word) or word.lower().startswith("thac"):
        return leads or shaped or (field == "attacks" and not word.islower())
    alone = before[-1:] in ("", "\n") and value.startswith("\n")
    listed = before.endswith((";", ",", "|")) and not word.islower()
    return alone or listed or (shaped and (leads or not word.islower() or word == "d"))


def _is_a_unit(text: str, found: re.Match[str]) -> bool:
    """Whether "hp" or "HD" is the unit of the number before it, as in "HD 1 hp" or "Hydra, 5 HD"."""
    after_a_number = text[max(0, found.start() - 2) : found.start()].strip(" ").isdigit()
    value = text[found.end() : found.end() + 3]
    return _field(found) in ("hp", "hd") and after_a_number and not re.match(_NUMBER, value)


def _is_in_a_name(text: str, found: re.Match[str]) -> bool:
    """Whether a seeming label is part of a name, as in "Al the Red: AC 4" or "Level 3 Fighter (AC 2)"."""
    field = _field(found)
    word, rest = found[field], text[found.end(field) : found.end() + 50]
    if not word.istitle() or word == "Special" or (field != "level" and re.match(r":? ?[A-Z]?[0-9]", rest)):
        return False
    return bool(re.match(r"(?:[^\n;,|:]*?[:(\[]) ?(?:AC|HD|MV|AL)\b", rest))


def _matches(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    found = list(islice(pattern.finditer(text), MOST_LABELS + 1))
    if len(found) > MOST_LABELS:
        raise BadInput(f"the text is past the limit of {MOST_LABELS:,} labelled fields")
    return found


def labels_in(text: str) -> list[Label]:
    """Find the labels of stat block fields in running text, in order."""
    labels = [
        Label(_field(found), found.start(), found.end())
        for found in _matches(_LABEL, text)
        if _is_label(text, found) and not (_is_a_unit(text, found) or _is_in_a_name(text, found))
    ]
    for found in _matches(_NUMBER_FIRST, text):
        # Only in a list of other fields: otherwise it is part of a name.
        if re.search(r"[0-9].{0,20}[;,] $", text[max(0, found.start() - 24) : found.start()]) or found["listed"]:
            labels.append(Label(_field(found), found.start(), found.start()))
    return sorted(labels, key=lambda label: label.start)
