"""A creature while it is being read: its keys, notes and remarks so far."""

import re
from collections.abc import Callable
from typing import Any

from outflank.core.errors import BadInput
from outflank.core.files.creatures.creature import Entry, FieldReading, Mention, Remark
from outflank.core.files.creatures.gear import TEXT_KEYS
from outflank.core.files.creatures.spelling import LONGEST_VALUE, plain, without_slips
from outflank.core.model.figure import ABILITIES
from outflank.core.model.house import RuleSet

_TITLES = {
    **{"ac": "AC", "ascending": "AAC", "hd": "HD", "hp": "hp", "thac0": "THAC0", "bonus": "Attack bonus"},
    **{"xp": "XP", "challenge": "CL/XP", "memorised": "Spells", "actions": "Action dice"},
}
# The fields and keys whose values are shown and corrected under another's name.
SHOWN_AS = {
    **{"ascending": "ac", "bonus": "thac0", "save_as": "save", "damage": "attacks", "actions": "attacks"},
    **{"level": "class", "number": "count", "challenge": "xp", "oil": "items"},
}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"[0-9]+[-. ]+{_MONTH}(?:-[0-9]+)?$|{_MONTH}[- ][0-9]+$|[0-9]{{4}}-[0-9]+-|[0-9./]{{4,6}}20[0-9]{{2}}$"
)


def title_of(field: str) -> str:
    return _TITLES.get(field) or (field.upper() if field in ABILITIES else field.replace("_", " ").capitalize())


class Draft:
    """What has been made of one entry so far."""

    def __init__(self, entry: Entry, rules: RuleSet) -> None:
        self.entry, self.rules = entry, rules
        kept = {field: text for field, text in entry.stats.items() if SHOWN_AS.get(field, field) not in entry.typed}
        self.stats = {field: text for field, text in (kept | entry.typed).items() if text}
        self.keys: dict[str, Any] = {}
        self.notes: dict[str, str] = {}
        self.mentions: list[Mention] = []
        self.of_a_module = False
        self.remarks = [remark for remark in entry.remarks if remark.field not in entry.typed]

    def said(self, field: str) -> str:
        return self.stats.get(field, "")

    def asides(self) -> list[str]:
        """List what follows each field's own value, which may be a field that has no label."""
        return [part for text in self.stats.values() for part in re.split("[;,(]", text[:LONGEST_VALUE])[1:]]

    def remark(self, field: str, text: str, doubt: bool = False) -> None:
        said = self.said(field)
        quoted = f'"{said[:40]}{"…" * (len(said) > 40)}": ' if said else ""
        self.remarks.append(Remark(SHOWN_AS.get(field, field), quoted + text, doubt))

    def note(self, *fields: str) -> None:
        for field in fields:
            if self.said(field):
                self.notes[field] = f"{title_of(field)}: {self.said(field)}"

    def forget(self, key: str) -> None:
        """Take a key away, with its remarks and its notes."""
        field = SHOWN_AS.get(key, key)
        del self.keys[key]
        self.remarks = [remark for remark in self.remarks if remark.field != field]
        self.notes = {each: note for each, note in self.notes.items() if SHOWN_AS.get(each, each) != field}

    def drop(self, key: str, why: str) -> None:
        """Take away a key that cannot be used, with a doubt. What was written for it becomes a note."""
        field = SHOWN_AS.get(key, key)
        self.forget(key)
        self.remark(key if self.said(key) else field, why, doubt=True)
        self.note(*(each for each in self.stats if SHOWN_AS.get(each, each) == field))

    def take(self, read: Callable[..., FieldReading], *fields: str, numeric: bool = True) -> None:
        """Read some fields into keys. Any remark is made on the last of the fields."""
        written = [self.said(field)[:LONGEST_VALUE] for field in fields]
        mended = [without_slips(text) for text in written] if numeric else written
        texts = [plain(text) for text in mended]
        try:
            if fields[-1] not in TEXT_KEYS and any(map(_DATE.match, texts)):
                raise BadInput("a spreadsheet has made a date of it; format the column as text and type it again")
            found = read(*texts)
        except BadInput as error:
            found = FieldReading({}, doubt=str(error), more=True)
        if slip := next((new for old, new in zip(written, mended, strict=True) if old != new), ""):
            found = found._replace(doubt=found.doubt or f'taken for a misprint of "{slip[:40]}"', more=True)
        # What a field of its own says outranks an aside in another, such as the "(4hp)" after hit dice.
        own = SHOWN_AS.get(fields[-1], fields[-1])
        for key, value in found.keys.items():
            if key == own or (key not in self.keys and key not in self.entry.typed):
                self.keys[key] = value
        self.mentions += found.mentions
        if found.doubt or found.guess:
            self.remark(fields[-1], found.doubt or found.guess, bool(found.doubt))
        if found.more or any(len(self.said(field)) > LONGEST_VALUE for field in fields if numeric):
            self.note(*fields)
