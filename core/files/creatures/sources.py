"""Finding the creatures in a text or a file, whichever form they take."""

import re

from outflank.core.errors import BadInput, unknown
from outflank.core.files.creatures.creature import MOST_CREATURES, Table
from outflank.core.files.creatures.grids import is_workbook, sheets_of
from outflank.core.files.creatures.keyed import page_of
from outflank.core.files.creatures.records import foundry_actors, is_json, obsidian_statblocks
from outflank.core.files.creatures.spelling import printable
from outflank.core.files.creatures.tables import read_table, table_in
from outflank.core.files.disk import UNICODE, WINDOWS_WESTERN, text_and_encoding

LONGEST_SOURCE = 4_000_000  # letters
_COLUMNS = "a header row with Name and one of AC, HD, hp, Class or Level"
# What spreadsheets save plain CSV in. Nothing in a file tells them apart, so the referee can choose.
CODE_PAGES = {
    WINDOWS_WESTERN: "Windows Western", "mac_roman": "Mac Roman", "cp850": "DOS Western",
    "cp1250": "Central European", "cp1257": "Baltic", "cp1254": "Turkish", "cp1253": "Greek",
    "cp1251": "Cyrillic", "koi8_r": "Cyrillic (KOI8)", "cp866": "Cyrillic (DOS)", "cp1255": "Hebrew",
    "cp1256": "Arabic", "cp932": "Japanese", "gb18030": "Simplified Chinese", "cp950": "Traditional Chinese",
    "cp949": "Korean",
}  # fmt: skip
_UNLESS_CHOSEN = (WINDOWS_WESTERN, "mac_roman")  # the second has a letter for every byte
_OUR_OWN = re.compile(r"^[ \t]*(?:\[map\]|\[\[figure\]\]|format *= *[0-9])", re.MULTILINE | re.IGNORECASE)
_OTHER_KINDS = {
    b"%PDF": "a PDF; copy the stat blocks out of it and paste them",
    b"{\\rtf": "rich text; copy the stat blocks out of it and paste them",
    b"\xd0\xcf\x11\xe0": "an old Word file or a locked Office file; paste its text, or save it without a password",
    b"PK\3\4": "a zip or an office file of another kind; save a table as XLSX or CSV, or paste the text",
}


def creatures_in_text(text: str) -> Table:
    """The creatures in pasted text, which may be a table, stat blocks, a keyed page or another program's records."""
    unfenced = re.sub(r"^```(?:json)?\s", "", text.strip()).removesuffix("```")
    if is_json(unfenced):
        return _within_limit(foundry_actors(unfenced))
    if len(text) > LONGEST_SOURCE:
        raise BadInput(f"the text is past the limit of {LONGEST_SOURCE:,} letters")
    if _OUR_OWN.search(text):
        raise BadInput("this is the text of an encounter or of house rules; open it as a .toml file")
    text = printable(text)
    found = obsidian_statblocks(text) or table_in(text) or page_of(text)
    if not (found.entries or found.rooms[1:]):
        raise BadInput(
            f'no creature was found; a stat block needs labels such as "AC 6, HD 1", and a table needs {_COLUMNS}'
        )
    return _within_limit(found)


def _within_limit(found: Table) -> Table:
    if len(found.entries) > MOST_CREATURES:
        raise BadInput(f"{len(found.entries):,} creatures is past the limit of {MOST_CREATURES:,}")
    return found


def _in_workbook(data: bytes) -> Table:
    found, first_error = Table([], []), None
    for name, rows in sheets_of(data).items():
        try:
            table = read_table(rows)
        except BadInput as error:
            table = Table([], [str(error)])
            first_error = first_error or BadInput(f'sheet "{name}": {error}')
        if table is None:
            table = Table([], ["it is passed over, as it has no header row"] * bool(rows))
        found.entries.extend(table.entries)
        found.warnings.extend(f'sheet "{name}": {warning}' for warning in table.warnings)
        _within_limit(found)
    if not found.entries:
        raise first_error or BadInput(f"no sheet has {_COLUMNS}")
    return found


def creatures_in_file(data: bytes, code_page: str | None = None) -> Table:
    """The creatures in a workbook or a text file. `code_page` is for text that is not Unicode."""
    if code_page is not None and code_page not in CODE_PAGES:
        raise unknown("encoding", code_page, CODE_PAGES)
    if is_workbook(data):
        return _in_workbook(data)
    for mark, kind in _OTHER_KINDS.items():
        if data.startswith(mark):
            raise BadInput(f"this is {kind}")
    text, encoding = text_and_encoding(data, [code_page] if code_page else _UNLESS_CHOSEN)
    found = creatures_in_text(text)
    if encoding in UNICODE:
        return found
    guess = f"its encoding is taken to be {CODE_PAGES[encoding]}; if names are garbled, choose another"
    return found._replace(warnings=[guess] * (not code_page) + found.warnings, code_page=encoding, data=data)
