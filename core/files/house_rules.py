"""A rule set as one file to keep or share, and spell lists from elsewhere."""

import re
from pathlib import Path

from outflank.core.errors import BadInput, within
from outflank.core.files import rule_keys
from outflank.core.files.disk import decode_text, naming_errors, read_bytes
from outflank.core.files.fields import LONGEST_NAME, LONGEST_TEXT, Fields, check_format, read_toml
from outflank.core.files.storage.store import StoredFile
from outflank.core.files.table_keys import MOST_ROWS
from outflank.core.files.toml_limits import LONGEST_TOML
from outflank.core.files.toml_text import toml_text
from outflank.core.files.writing import HOUSE_RULES, write_file
from outflank.core.model.house import RuleSet, Spell

FORMAT = 1


def _rules(fields: Fields) -> RuleSet:
    fields.get("format", lambda value: check_format(value, FORMAT))
    if "map" in fields:
        raise fields.bad_key("", "this is an encounter, not a set of house rules")
    fields.only("format", *rule_keys.KEYS)
    return rule_keys.read_rules(fields)


def _read(data: bytes) -> RuleSet:
    return read_toml(decode_text(data), _rules)


def rules_file(path: Path) -> StoredFile[RuleSet]:
    """Return the house-rules file at a path, ready to be opened."""
    return StoredFile(path, _read)


def save_rules(rules: RuleSet, path: Path) -> None:
    write_file(path, toml_text({"format": FORMAT, **rule_keys.rule_keys(rules)}).encode(), HOUSE_RULES, _read)


def open_spells(path: Path) -> tuple[Spell, ...]:
    """Read the spells of a house-rules file, or of plain text with one to a line: "Name: what it does"."""
    with naming_errors(path):
        source = decode_text(read_bytes(path))
        within(len(source), LONGEST_TOML, "letters")
        if re.search(r"^[ \t]*(\[\[ *spell *\]\]|(format|rules|replace|spell) *=)", source, re.MULTILINE | re.I):
            return read_toml(source, _rules).spells
        spells: dict[str, Spell] = {}
        for number, line in enumerate(source.split("\n"), 1):
            if not line:
                continue
            bare = re.sub(r"^\s*(\d+[.)]?\s|[-*•]\s)", "", line).replace("**", "").strip()
            if not bare or bare.startswith("#"):
                continue
            name, *text = re.split(r":|\t| [-–—] ", bare, maxsplit=1)
            if not text or not 0 < len(name.strip()) <= LONGEST_NAME:
                raise BadInput(f'line {number}: expected a spell as "Name: what it does"')
            spell = Spell(" ".join(name.split()), " ".join(text[0].split()), shape="burst")
            if len(spell.text) > LONGEST_TEXT:
                raise BadInput(f"line {number}: the text is past the limit of {LONGEST_TEXT} letters")
            if spells.setdefault(spell.name.lower(), spell) is not spell:
                raise BadInput(f'line {number}: the spell "{spell.name}" is listed twice')
            within(len(spells), MOST_ROWS, "spells")
        if not spells:
            raise BadInput("it lists no spells")
        return tuple(spells.values())
