"""The usual headings of a table's columns, and the field that each stands for."""

import re
import unicodedata
from functools import lru_cache

from outflank.core.files.creatures.labels import field_named
from outflank.core.files.figure_keys import KEYS

_OTHER_NAMES = {
    "name": r"(?:(?:monster|creature|character|pc|npc|figure|unit)s?(?: name)?)",
    "count": r"count|qty|quantity|number|num|no|#|how many",
    "side": r"team|faction",
    "class": r"(?:character )?class ?/ ?(?:level|lvl)|character class|race ?/ ?class",
    "level": r"lv|lev",
    "hp": r"(?:current|cur) (?:hp|hit points)|hp (?:current|now)|hits",
    "max_hp": r"max(?:imum)? (?:hp|hit points)|(?:hp|hit points) max",
    "ascending": r"ac asc(?:ending)?|asc ac",
    "ac": r"ac desc(?:ending)?|desc(?:ending)? ac",
    "int": r"intelligence",
    "armor": r"armour|armou?r worn",
    "weapon": r"weapons|main weapon|arms",
    "items": r"equipment|gear|inventory|possessions|magic items",
    "memorised": r"memorized|spells?(?: memori[sz]ed| prepared)?|(?:memori[sz]ed|prepared) spells",
    "oil": r"flasks(?: of oil)?|oil flasks",
    "room": r"room(?: (?:no|number|#))?|area",
    "notes": r"note|comments?|description|remarks",
}
_LABELLED_ONLY = (
    "ascending",
    "bonus",
    "damage",
    "save",
    "special",
    "defences",
    "challenge",
)  # fields that are no figure's keys


@lru_cache(maxsize=1024)
def field_of(heading: str) -> str | None:
    """Return the field or the figure key that a column's heading stands for, if any."""
    heading = unicodedata.normalize("NFKC", heading[:80])
    words = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[_\ufeff]", " ", heading).lower().split()).rstrip(".:*")
    for spelling in (re.sub("[()]", "", words), re.sub(r" ?\(.*\)", "", words), words.replace("-", " ")):
        other = next((field for field, names in _OTHER_NAMES.items() if re.fullmatch(names, spelling)), None)
        for field in (other, field_named(spelling), spelling.replace(" ", "_")):
            if field and (field in (other, *_LABELLED_ONLY) or (field in KEYS and KEYS[field].in_csv)):
                return field
    return None
