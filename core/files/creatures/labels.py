"""What the books call each field of a stat block, and finding those labels in running text."""

import re
from itertools import islice
from typing import NamedTuple

from outflank.core.errors import BadInput

MOST_LABELS = 400_000
_NUMBER_OF = r"(?:no\.?|number|num\.?|#) ?(?:of )?"
_SPELLINGS = {
    "challenge": r"(?:challenge level|cl|hde|level) ?/ ?x\.?p(?:\.? value)?|challenge level|cl",
    "xp": r"x\.?p(?:\.? value|v)?|exp(?:erience)?(?: points| value)?",
    "special": r"special(?: (?:attacks?|abilities|qualities))?(?! def)|sa|sp|sq",
    "defences": r"special defen[cs]es?|sd",
    "actions": r"act(?=:? [0-9]?d[0-9])|action di[c]?e",
    # These have no figure key. They are known so that they end the field before them.
    "appearing": rf"{_NUMBER_OF}(?:app(?:earing)?|enc(?:ountered)?)|na|enc(?:ounters)?",
    "hoard": r"hoard(?: class)?|hc",
    "modifiers": r"s(?=\s?[-+−–][0-9],?\sd\s?[-+−–])",
    "other": r"align(?:ment)?|al|treasure(?: type)?|tt|magic resistance|mr|size|sz|frequency|(?:% )?in lair"
    r"|intelligence(?!:? ?[0-9]{1,2}\b(?![-–]))|init(?:iative)?|crit|psionic ability|languages",
    "ascending": r"aac|ascending (?:ac|armou?r class)",
    "ac": r"armou?r (?:class|defen[cs]e)|a\.c|d?ac|(?:armou?r|ad)(?=:? ?[0-9]{1,2}\b)",
    "hd": r"hit ?di[cs]?e|h\.d|hd",
    "hp": r"hit ?points?|h\.p|hps?|htk",
    "thac0": r"thac[0oø]",
    "bonus": r"attack bonus|to[- ]hit(?: bonus)?|bhb|bab|ab",
    "attacks": rf"{_NUMBER_OF}(?:attacks?|att?s?|atks?)|attacks?(?:\(s\))?|atks?|atts?|at",
    "damage": r"(?:damage|dmg|dam|d)(?: ?/ ?(?:attacks?|att?|atk|a)| per attack)|damage|dmg|dam|dm|dg|d",
    "move": r"move(?:ment)?(?: rate)?|mv|mov|speed",
    "save": r"sav(?:ing throws?|es? as|es?)|sav|svs?|st",
    "morale": r"morale|ml|mor|mrl",
    "level": r"level|lvl|lv",
    "class": r"class",
    "str": r"str(?:ength)?",
    "dex": r"dex(?:terity)?|dx",
    "con": r"con(?:stitution)?",
    "int": r"int(?:elligence)?",
    "wis": r"wis(?:dom)?",
    "cha": r"cha(?:risma)?",
    # A character's, which are labels only before a colon.
    "name": r"(?:character )?name(?=:)",
    "armor": r"armou?r(?=:)",
    "weapon": r"weapons?(?=:)",
    "items": r"(?:equipment|gear|inventory|items)(?=:)",
    "memorised": r"(?:spells?(?: memori[sz]ed| prepared)?|(?:memori[sz]ed|prepared) spells)(?=:)",
}
NOTED = ("appearing", "hoard", "modifiers", "other")
_ANY = "|".join(f"(?P<{field}>{spellings})" for field, spellings in _SPELLINGS.items())
_LABEL = re.compile(rf"(?<![\w#/'’-])(?:{_ANY})(?![^\W\d]|['’]s)\.?(?P<colon> ?[:=|])? ?", re.IGNORECASE)
_WHOLE_LABEL = re.compile(rf"(?:{_ANY})[.:]?", re.IGNORECASE)
_NUMBER_FIRST = re.compile(
    r"(?:(?<=[;,:]\s)|(?<=\())(?:[0-9½][0-9+/*-]{0,5}\s?(?:(?P<hd>hd|hit\sdi[c]?e)|(?P<hp>hps?|hit\spoints))"
    r"(?=(?P<listed>[;,]\s)|[.)]|$)|(?P<attacks>(?:[a-z0-9]+\s){1,3})attacks?(?:\s(?:for|doing|at))?\s\(?[0-9]*d[0-9])",
    re.IGNORECASE | re.MULTILINE,
)

# Words that prose uses too. They are labels only before a colon, or a value of the right shape.
_EVERYDAY = re.compile(r"[a-z]{4,}.*|at|d|st|ab|con|hit .*|to.*|in .*", re.IGNORECASE)
_NUMBER = r"[-−–—+]? ?[0-9½¼]|(?-i:[lI](?=[-–dO0-9]))"
_SHAPES = {
    "attacks": rf"{_NUMBER}|[^\n;.]{{1,30}}\n?\([-+−–]?[0-9d]|none|nil",
    "damage": rf"{_NUMBER}|d[0-9]|(?:by |as )?weapon|nil|none|special|poison",
    "move": r"\(?(?:[0-9]|fly|swim|near)",
    "save": rf"{_NUMBER}|[a-z]{{1,2}}[ :]{{0,2}}[0-9]|n[mh]\b|normal|fighter|cleric|thief|magic|dwarf|elf|halfling"
    r"|fort",
    "special": r"(?!)",
    "class": r"fighter|cleric|thief|magic|dwarf|elf|halfling",
    "other": rf"{_NUMBER}|[a-z]\b|[ivx]+/|law|neutral|chao",
}
_ENDS_IN_WORDS = re.compile(r"[a-z]{2},? [a-z]+ $")
# A D that is the death save, a dexterity score or a die.
_NOT_DAMAGE = re.compile(
    r"d:?\s?[-+−–]?[0-9]+[\s,/]+(?:[wcr]|con|cha?|wis|wands?):?\s?[-+−–]?[0-9]|d[0-9]+(?![-–d0-9])", re.IGNORECASE
)


class Label(NamedTuple):
    field: str
    start: int
    end: int  # where its value starts


def _field(found: re.Match[str]) -> str:
    return next(field for field, spelt in zip(found.re.groupindex, found.groups(), strict=True) if spelt)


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
    if word == "D" and text[found.start() - 2 : found.start()] in ("; ", ", ") and value[:1].isalpha():
        return True  # "#AT 1; D Spear"
    if not _EVERYDAY.fullmatch(word) or word.lower().startswith("thac"):
        return leads or shaped or (field in ("attacks", "special", "defences") and not word.islower())
    alone = before[-1:] in ("", "\n") and value.startswith("\n")
    listed = before.endswith((";", ",", "|")) and not word.islower()
    return alone or listed or (shaped and (leads or not word.islower() or word == "d"))


def _is_a_unit(text: str, found: re.Match[str]) -> bool:
    """Whether "hp" or "HD" is the unit of the number before it, as in "HD 1 hp" or "Hydra, 5 HD"."""
    after_a_number = text[max(0, found.start() - 2) : found.start()].strip(" ")[-1:].isdigit()
    value = text[found.end() : found.end() + 3]
    return _field(found) in ("hp", "hd") and after_a_number and not re.match(_NUMBER, value)


def _is_in_a_name(text: str, found: re.Match[str]) -> bool:
    """Whether a seeming label is part of a name, as in "Al the Red: AC 4" or "Level 3 Fighter (AC 2)"."""
    field = _field(found)
    word, rest = found[field], text[found.end(field) : found.end() + 50]
    if not word.istitle() or word == "Special" or (field != "level" and re.match(r":? ?[A-Z]?[0-9]", rest)):
        return False
    return bool(re.match(r"(?:[^\n;,|:]*?[:(\[]) ?(?:AC|HD|MV|AL)\b", rest))


def _is_in_prose(text: str, before: Label, label: Label, after: Label) -> bool:
    """Whether a label stands alone in a sentence, as in "when it rears, its soft belly is AC 7"."""
    if not _ENDS_IN_WORDS.search(text, max(before.end, label.start - 40), label.start):
        return False
    since, until = text[max(before.end, label.start - 200) : label.start], text[label.end : after.start][:200]
    follows = before.field and label.start - before.end < 200 and not re.search(r"[.!?]\s|\n\n|\n[A-Z]", since)
    leads = after.field and len(until) < 60 and not re.search(r"[.!?]\s|\n\n|(?:[a-z]+ ){3}", until)
    return not (follows or leads)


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
    inside: set[int] = set()  # the "attack" of "one staff attack 1d6" starts no other field
    for found in _matches(_NUMBER_FIRST, text):
        # Only in a list of other fields: otherwise it is part of a name.
        follows = re.search(r"[0-9].{0,20}[;,]\s\Z", text[max(0, found.start() - 24) : found.start()])
        if (follows or found["listed"]) and not (found["attacks"] and _LABEL.match(text, found.start())):
            labels.append(Label(_field(found), found.start(), found.start()))
            inside.update(range(found.start() + 1, found.end()))
    labels = [label for label in labels if label.start not in inside]
    labels.sort(key=lambda label: label.start)
    edge = Label("", len(text), 0)
    beside = zip([edge, *labels], labels, [*labels[1:], edge], strict=False)
    return [label for before, label, after in beside if not _is_in_prose(text, before, label, after)]
