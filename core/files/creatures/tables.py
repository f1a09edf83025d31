"""Reads monsters or a party from a table, whose columns are known by their usual names."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import zip_longest

from outflank.core.errors import BadInput
from outflank.core.files.creatures.books import OWN, book_of_table
from outflank.core.files.creatures.columns import field_of
from outflank.core.files.creatures.creature import MOST_CREATURES, Entry, Remark, Table
from outflank.core.files.creatures.gear import TEXT_KEYS
from outflank.core.files.creatures.grids import ALIGNED, SEPARATORS, Grid, first_rows, rows_of

HEADER_WITHIN = 50  # rows that are not empty
MOST_COLUMNS = 200
# The roster's headings for the two columns whose units differ from book to book.
HEADINGS_WITH_UNITS = {"ac": "ac (descending)", "move": "move (feet a round)"}
_JOINED = ("items", "special")  # of which a table may have several columns
_IN_THOUSANDS = ("coins", "xp", "baggage", "repair_price")
_STATS = {"ac", "ascending", "hd", "hp", "class", "level"}
_BLANK = re.compile(r"[-–—:`\s]*|n/?a|null|\?", re.IGNORECASE)


def _header_in(rows: Grid) -> int | None:
    """Find the first row of headings. A line of a stat block is not one, as it has numbers."""
    filled = [number for number, row in enumerate(rows) if any(cell.strip() for cell in row)]
    for number in filled[:HEADER_WITHIN]:
        row = rows[number][:MOST_COLUMNS]
        fields = set(map(field_of, row)) - {None} if len(row) > 1 else set()
        numbers = sum(bool(re.match(r"\s*[-−]?[0-9]", cell)) for cell in row)
        named = "name" in fields and fields & _STATS
        unnamed = {"ac", "hd"} <= fields or (fields & _STATS and _heads_rows_like_it(rows, number))
        if (named or unnamed) and 2 * numbers < len(fields):
            return number
    return None


def _heads_rows_like_it(rows: Grid, number: int) -> bool:
    """Whether a row of three or more short headings has rows as wide under it, as even a table of no creatures has."""
    row, under = rows[number], [each for each in rows[number + 1 : number + 4] if any(each)]
    short = all(len(cell.split()) <= 3 and not re.search("[0-9:]", cell) for cell in row)
    return len(row) > 2 and short and bool(under) and all(len(each) == len(row) for each in under)


def _turned(rows: Grid) -> Grid | None:
    """Turn a table that has a character to a column, and its headings down the side. Return None for any other."""
    filled = [row[:MOST_COLUMNS] for row in rows[:MOST_COLUMNS] if any(cell.strip() for cell in row)]
    while filled and not any(cell.strip() for cell in filled[0][1:]) and not field_of(filled[0][0]):
        del filled[0]  # a title
    columns = [list(column) for column in zip_longest(*filled, fillvalue="")]
    headings = max(columns, key=lambda column: len(set(map(field_of, column))), default=[])
    fields = set(map(field_of, headings)) - {None}
    names = [field_of(heading) for heading in headings].count("name")
    holds_values = any(re.search(r": ?[0-9]", heading) for heading in headings)  # as the lines of a stat block do
    if len(fields) < 3 or not fields & _STATS or names > 1 or holds_values:
        return None
    corner = ("", "stat", "attribute") if len(columns) > 2 else ("",)  # "Stat | Value" heads one stat block
    if not names and headings[0].strip(" #").lower() not in corner:
        return None
    others = [column for column in columns if column is not headings]
    return [headings if names else ["Name", *headings[1:]], *others]


def _number(field: str, cell: str) -> str:
    """Remove the number format that a spreadsheet gave a cell: 7.0, 7E+00, 1,200 or 2-."""
    tidy = unicodedata.normalize("NFKC", cell) if re.search("[\uff01-\uff5e]", cell) else cell
    if re.fullmatch(r"-?[0-9]{1,9}(?:\.0{1,2}|(?:\.[0-9]+)?[eE][-+]?0?[0-9])", tidy):
        return f"{float(tidy):.10g}"
    if re.fullmatch(r"[1-9][0-9]{0,2}[,. \xa0\u202f][0-9]{3}", tidy) and field in _IN_THOUSANDS:
        return re.sub("[^0-9]", "", tidy)
    return re.sub(r"^([0-9]+)-$", r"-\1", tidy)


def _noted(heading: str, cell: str) -> str:
    return f"{heading.upper() if len(heading) <= 3 else heading.capitalize()}: {cell}" if heading else cell


def _is_a_count(cells: Sequence[str]) -> bool:
    """Whether a column counts creatures, rather than giving the number appearing or numbering the rows."""
    dice = any(re.search(r"[0-9] ?[-–] ?[0-9]|d[0-9]", cell, re.IGNORECASE) for cell in cells)
    return not dice and not (len(cells) > 2 and list(cells) == [str(n + 1) for n in range(len(cells))])


def _columns(headings: list[str], body: Collection[list[str]], exact: bool, warnings: list[str]) -> dict[str, int]:
    """Find the column of each field. The columns that are left over become notes."""
    cells = list(zip_longest(headings, *body, fillvalue=""))
    columns: dict[str, int] = {}
    joined: list[tuple[int, int]] = []
    for number, heading in enumerate(headings):
        field = heading if exact and heading == "spells" else field_of(heading)  # ours are the spells that it knows
        vague = field == "count" and not re.match("count|q|how", heading, re.IGNORECASE)
        if vague and not _is_a_count(cells[number][1:]):
            warnings.append(f'the column "{heading}" is not taken for a count, so there is one of each')
        elif field == "name" and heading.lower() == "name":
            columns[field] = number
        elif field in columns and field in _JOINED:
            joined.append((columns[field], number))
        elif field in columns and field not in ("name", "notes") and cells[number][1:] != cells[columns[field]][1:]:
            first = headings[columns[field]]
            raise BadInput(f'the columns "{first}" and "{heading}" mean the same but differ; rename or remove one')
        elif field:
            columns.setdefault(field, number)
    for first_column, other in joined:
        for row in body:
            if row[other:]:
                row[first_column], row[other] = (
                    ", ".join(each for each in (row[first_column], row[other]) if not _BLANK.fullmatch(each)),
                    "",
                )
    if "name" in columns and not exact and all(map(_BLANK.fullmatch, cells[columns["name"]][1:])):
        raise BadInput(f'the column "{headings[columns["name"]]}" is empty; give each creature a name')
    if "name" not in columns:
        columns["name"] = _column_of_names(cells, columns)
        warnings.append(
            f'no column is headed Name, so the one headed "{headings[columns["name"]][:40]}" is taken for it'
        )
    return columns


def _column_of_names(cells: Sequence[Sequence[str]], columns: dict[str, int]) -> int:
    """Choose the column of words that comes before all the numbers, in a table that is plainly one of creatures."""
    worded = (
        n
        for n in range(min(columns.values(), default=0))
        if all(re.search(r"[^\W\d]{2}", cell) for cell in cells[n][1:])
    )
    found = next(worded, None)
    if found is None or not ({"ac", "hd"} <= set(columns) or {"class", "level"} <= set(columns)):
        raise BadInput('the table has no column of names; head one "Name", and give each creature a row of its own')
    return found


def read_table(rows: Grid) -> Table | None:
    """Cut a table's rows into entries, or return None if no row is a header."""
    top = _header_in(rows)
    if (top is None or "name" not in map(field_of, rows[top][:MOST_COLUMNS])) and (turned := _turned(rows)):
        rows, top = turned, 0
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
    exact = set(HEADINGS_WITH_UNITS.values()) <= {
        unicodedata.normalize("NFKC", heading).lower() for heading in headings
    }
    columns = _columns(headings, body.values(), exact, warnings)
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
                prose=fields.get("notes", ""),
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
        if top is None and (turned := _turned(rows)):
            rows, top = turned, 0
        return 0 if top is None else sum(field_of(cell) is not None for cell in rows[top][:MOST_COLUMNS])

    separator = max((*SEPARATORS, ALIGNED), key=known)
    return read_table(list(rows_of(text, separator))) if known(separator) else None
