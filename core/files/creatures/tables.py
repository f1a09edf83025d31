"""Reads monsters or a party from a table, whose columns are known by their usual names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from outflank.core.errors import BadInput
from outflank.core.files.creatures.books import book_of_table
from outflank.core.files.creatures.creature import MOST_CREATURES, OWN, Entry, Remark
from outflank.core.files.creatures.gear import TEXT_KEYS
from outflank.core.files.creatures.grids import SEPARATORS, Grid, first_rows, rows_of
from outflank.core.files.creatures.labels import field_named
from outflank.core.files.figure_keys import KEYS

HEADER_WITHIN = 50  # rows that are not empty
MOST_COLUMNS = 200
# The roster's headings for the two columns whose units differ from book to book.
HEADINGS_WITH_UNITS = {"ac": "ac (descending)", "move": "move (feet a round)"}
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
    "notes": r"note|comments?|description|remarks",
}
_LABELLED_ONLY = ("ascending", "bonus", "damage", "save")  # fields that are no figure's keys
_BLANK = re.compile(r"[-–—:`\s]*|n/?a|null|\?", re.IGNORECASE)


class Table(NamedTuple):
    entries: list[Entry]
    warnings: list[str]


def _field(heading: str) -> str | None:
    """Return the field or the figure key that a column's heading stands for, if any."""
    heading = unicodedata.normalize("NFKC", heading[:80])
    words = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[_\ufeff]", " ", heading).lower().split()).rstrip(".:*")
    for spelling in (re.sub("[()]", "", words), re.sub(r" ?\(.*\)", "", words), words.replace("-", " ")):
        other = next((field for field, names in _OTHER_NAMES.items() if re.fullmatch(names, spelling)), None)
        for field in (other, field_named(spelling), spelling.replace(" ", "_")):
            if field and (field in (other, *_LABELLED_ONLY) or (field in KEYS and KEYS[field].in_csv)):
                return field
    return None


def _header_in(rows: Grid) -> int | None:
    """Find the first row of headings. A line of a stat block is not one, as it has numbers."""
    filled = [number for number, row in enumerate(rows) if any(cell.strip() for cell in row)]
    for number in filled[:HEADER_WITHIN]:
        row = rows[number][:MOST_COLUMNS]
        fields = set(map(_field, row)) - {None} if len(row) > 1 else set()
        numbers = sum(bool(re.match(r"\s*[-−]?[0-9]", cell)) for cell in row)
        named = "name" in fields and fields & {"ac", "ascending", "hd", "hp", "class", "level"}
        if (named or {"ac", "hd"} <= fields) and 2 * numbers < len(fields):
            return number
    return None


def _number(field: str, cell: str) -> str:
    """Remove the number format that a spreadsheet gave a cell: 7.0, 7E+00, 1,200 or 2-."""
    tidy = unicodedata.normalize("NFKC", cell) if re.search("[\uff10-\uff19]", cell) else cell
    if re.fullmatch(r"-?[0-9]{1,9}(?:\.0{1,2}|(?:\.[0-9]+)?[eE][-+]?0?[0-9])", tidy):
        return f"{float(tidy):.10g}"
    if re.fullmatch(r"[1-9][0-9]{0,2}[,. \xa0\u202f][0-9]{3}", tidy) and field == "coins":
        return re.sub("[^0-9]", "", tidy)
    return re.sub(r"^([0-9]+)-$", r"-\1", tidy)


def _noted(heading: str, cell: str) -> str:
    return f"{heading.upper() if len(heading) <= 3 else heading.capitalize()}: {cell}" if heading else cell


def _is_a_count(cells: Sequence[str]) -> bool:
    """Whether a column counts creatures, rather than giving the number appearing or numbering the rows."""
    dice = any(re.search(r"[0-9] ?[-–] ?[0-9]|d[0-9]", cell, re.IGNORECASE) for cell in cells)
    return not dice and not (len(cells) > 2 and list(cells) == [str(n + 1) for n in range(len(cells))])


def _columns(headings: list[str], body: Iterable[list[str]], warnings: list[str]) -> dict[str, int]:
    """Find the column of each field. The columns that are left over become notes."""
    cells = list(zip_longest(headings, *body, fillvalue=""))
    columns: dict[str, int] = {}
    for number, heading in enumerate(headings):
        field = _field(heading)
        vague = field == "count" and not re.match("count|q|how", heading, re.IGNORECASE)
        if vague and not _is_a_count(cells[number][1:]):
            warnings.append(f'the column "{heading}" is not taken for a count, so there is one of each')
        elif field == "name" and heading.lower() == "name":
            columns[field] = number
        elif field in columns and field not in ("name", "notes") and cells[number][1:] != cells[columns[field]][1:]:
            first = headings[columns[field]]
            raise BadInput(f'the columns "{first}" and "{heading}" mean the same but differ; rename or remove one')
        elif field:
            columns.setdefault(field, number)
    if "name" not in columns and 0 not in columns.values():
        columns["name"] = 0
        warnings.append("no column is headed Name, so the first is taken for it")
    return columns


def read_table(rows: Grid) -> Table | None:
    """Cut a table's rows into entries, or return None if no row is a header."""
    top = _header_in(rows)
    if top is None:
        return None
    if any(cell.strip() for row in rows[top:] for cell in row[MOST_COLUMNS:]):
        raise BadInput(f"the table is past the limit of {MOST_COLUMNS} columns")
    headings = [cell.strip() for cell in rows[top][:MOST_COLUMNS]]
    body: dict[int, list[str]] = {}
    warnings: list[str] = []
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells = [cell.strip() for cell in row[:MOST_COLUMNS]]
        filled = [cell for cell in cells if not _BLANK.fullmatch(cell)]
        if filled and re.fullmatch(r"(?:grand |sub)?totals?:?|sum", filled[0], re.IGNORECASE):
            warnings.append(f"row {number} is passed over, as it is a total")
        elif len(filled) == 1:
            warnings.append(f'row {number} is passed over, as it holds only "{filled[0][:40]}"')
        elif filled and cells != headings:
            body[number] = cells
        if len(body) + len(warnings) > MOST_CREATURES:
            raise BadInput(f"the table is past the limit of {MOST_CREATURES:,} rows")
    if not body:
        raise BadInput(f"the table has its headings in row {top + 1}, and no creatures under them")
    columns = _columns(headings, body.values(), warnings)
    exact = set(HEADINGS_WITH_UNITS.values()) <= {
        unicodedata.normalize("NFKC", heading).lower() for heading in headings
    }
    stats = [
        {
            field: cells[n] if field in TEXT_KEYS else _number(field, cells[n])
            for field, n in columns.items()
            if cells[n:] and (exact or not _BLANK.fullmatch(cells[n]))
        }
        for cells in body.values()
    ]
    book = OWN if exact else book_of_table(stats)
    entries = []
    for (number, cells), fields in zip(body.items(), stats, strict=True):
        pairs = [
            (n, _noted(heading, cell))
            for n, (heading, cell) in enumerate(zip_longest(headings, cells, fillvalue=""))
            if not _BLANK.fullmatch(cell)
        ]
        shifted = f"row {number} has more cells than the header, so its columns may be out of step"
        entries.append(
            Entry(
                stats=fields,
                book=book,
                source="\n".join(pair for _, pair in pairs),
                notes=("; ".join(pair for n, pair in pairs if n not in columns.values()),),
                remarks=(Remark("name", shifted, doubt=True),) * any(cells[len(headings) :]),
                exact=exact,
            )
        )
    return Table(entries, warnings)


def table_in(text: str) -> Table | None:
    """Read a text as a table, split at whichever separator gives the most known headings."""

    def known(separator: str) -> int:
        rows = first_rows(text, separator, 10 * HEADER_WITHIN)
        top = _header_in(rows)
        return 0 if top is None else sum(_field(cell) is not None for cell in rows[top][:MOST_COLUMNS])

    headings, separator = max((known(each), each) for each in SEPARATORS)
    return read_table(list(rows_of(text, separator))) if headings else None
