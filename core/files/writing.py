"""Writing a file that a referee has named: it replaces only one of its own kind, and that one is kept."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from outflank.core.errors import BadInput
from outflank.core.files.disk import Unwritable
from outflank.core.files.storage.changes import LARGEST_SAVED
from outflank.core.files.storage.journal import MAGIC
from outflank.core.files.storage.store import StoredFile

_BYTES_TO_EXAMINE = 8 << 20  # bytes at the start of a file, which hold all the keys that a TOML file can have


class Kind(NamedTuple):
    """A kind of file, and how to recognise one."""

    name: str
    suffix: str
    pattern: bytes = b""  # a pattern that its content matches; plain text has none


def _toml(name: str, keys: str) -> Kind:
    """Make a kind that is known by its top-level keys, so that a file with a typing slip is still recognised."""
    key = rf"""["']?(?:{keys})["']?[ \t]*"""
    return Kind(
        name, ".toml", rf"(?im)(?:^|\r)[ \t]*(?:\[+[ \t]*{key}\]+[ \t]*(?:[#\r]|$)|{key}(?:\.\w+[ \t]*)?=)".encode()
    )


BATTLE = Kind("a saved battle", ".outflank", rb"(?s)\APK.*battle\.json")
AUTOSAVE = Kind("an autosave", ".autosave", rb"\A" + re.escape(MAGIC))
CAMPAIGN = Kind("a campaign", ".campaign", rb"(?s)\APK.*campaign\.json")
PDF = Kind("a PDF", ".pdf", rb"\A%PDF")
PNG = Kind("a PNG image", ".png", rb"\A\x89PNG")
ENCOUNTER = _toml("an encounter", "map|figure")
PARTY = _toml("a party", "member|abreast")
BESTIARY = _toml("a bestiary", "creature")
HOUSE_RULES = _toml("a set of house rules", "rules|rules_title|add|drop|settings|weapon|armor|spell|mishap|modifier")
MARKDOWN = Kind("a Markdown file", ".md")
CSV = Kind("a CSV file", ".csv")
# The first that matches is the answer. A campaign holds a saved battle, and the TOML files can all hold house rules.
_KNOWN_BY_CONTENT = (CAMPAIGN, BATTLE, AUTOSAVE, PDF, PNG, ENCOUNTER, PARTY, BESTIARY, HOUSE_RULES)

# What the end of a name promises. Outflank writes the first few; the rest are what a sheet might be mistaken for.
_ENDINGS = {
    **{kind.suffix: kind.name for kind in (BATTLE, AUTOSAVE, CAMPAIGN, PDF, PNG, MARKDOWN, CSV)},
    **{".toml": "a TOML file", ".txt": "a text file"},
    **dict.fromkeys((".jpg", ".jpeg", ".webp", ".gif", ".svg"), "an image"),
    **dict.fromkeys((".html", ".htm", ".doc", ".docx", ".odt", ".rtf"), "a document"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".tsv"), "a spreadsheet"),
    **dict.fromkeys((".dd2vtt", ".df2vtt", ".uvtt"), "a map"),
    ".json": "a JSON file",
}
_PLAIN_TEXT = (ENCOUNTER, HOUSE_RULES, MARKDOWN, CSV)


def kind_by_content(data: bytes) -> Kind | None:
    """Tell which of our own kinds of file some bytes are, even if they are damaged."""
    # Without its mark and its zero bytes, UTF-16 is near enough to ASCII for this.
    plain = data[:_BYTES_TO_EXAMINE].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")
    return next((kind for kind in _KNOWN_BY_CONTENT if re.search(kind.pattern, plain)), None)


def holds_other_than(path: Path, kind: Kind) -> str | None:
    """Say what is at a path, if it is a file of another kind. Its content tells, and failing that its name."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            data = file.read(_BYTES_TO_EXAMINE)
    except OSError as error:
        raise Unwritable(path, error) from error
    if found := kind_by_content(data):
        return None if found == kind else found.name
    return "a file of another kind" if data.strip() and path.suffix.lower() != kind.suffix else None


def check_replaceable(path: Path, kind: Kind) -> None:
    """Refuse a path that holds, or is named as, a file of another kind.

    Call it before slow work; `write_file` checks again.
    """
    if other := holds_other_than(path, kind):
        raise BadInput(f"{path}: that is {other}, and is not replaced by {kind.name}; choose another name")
    ending = path.suffix.lower()
    if ending in _ENDINGS and ending != kind.suffix and not (ending == ".txt" and kind in _PLAIN_TEXT):
        raise BadInput(f"{path}: that is the name of {_ENDINGS[ending]}; for {kind.name}, end it in {kind.suffix}")


def write_file(path: Path, data: bytes, kind: Kind, read: Callable[[bytes], object] | None = None) -> None:
    """Write a file whole, and keep what it replaces among the earlier copies.

    What `read` refuses, or with no `read` what is of this kind in name only, is kept for good.
    """

    def recognise(old: bytes) -> None:
        if kind.pattern and kind_by_content(old) != kind:
            raise BadInput(f"it is not {kind.name}")

    check_replaceable(path, kind)
    StoredFile(path, read or recognise, largest=LARGEST_SAVED).save(data, anyway=True)
