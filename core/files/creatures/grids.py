"""The rows and cells of a workbook, of delimited text or of a Markdown table."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice

from outflank.core.errors import BadInput
from outflank.core.files.creatures.spelling import printable
from outflank.core.files.spreadsheet import unescape_formulas

MOST_CELLS = 200_000
LARGEST_WORKBOOK = 16 << 20  # bytes, unpacked
SEPARATORS = ",;\t|"
_TOO_MANY_CELLS = f"the workbook is past the limit of {MOST_CELLS:,} cells"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
ALIGNED = " "  # in place of a separator, for columns that spaces line up
_END = "\uffff"

Grid = list[list[str]]


def _column_under(word: re.Match[str], columns: Sequence[tuple[int, int]]) -> int:
    """Find the heading that a word stands under: the first that it overlaps, or else the one to its left."""
    overlapped = [n for n, (start, end) in enumerate(columns) if start < word.end() and word.start() < end]
    return overlapped[0] if overlapped else sum(start <= word.start() for start, _ in columns[1:])


def _aligned_rows(text: str) -> Iterator[list[str]]:
    """The rows of a table whose columns are lined up with spaces. The first row of three cells or more sets them."""
    columns: list[tuple[int, int]] = []
    for line in text.expandtabs().replace("\xa0", " ").split("\n"):
        cells = [] if re.fullmatch(r"[-=_+ ]*", line) else list(re.finditer(r"\S+(?: \S+)*", line))
        if not columns and len(cells) > 2:
            columns = [cell.span() for cell in cells]
        if len(cells) >= len(columns) or len(cells) < 2:
            yield [cell[0] for cell in cells]
            continue
        # A cell is empty, or one has run into the next, so each word goes by where it stands.
        row: list[list[str]] = [[] for _ in columns]
        for word in re.finditer(r"\S+", line):
            row[_column_under(word, columns)].append(word[0])
        yield [" ".join(words) for words in row]


def rows_of(text: str, separator: str) -> Iterator[list[str]]:
    """The rows of delimited text, or of a Markdown table if the separator is a bar."""
    if separator == ALIGNED:
        yield from _aligned_rows(text)
        return
    if separator == "|":
        yield from (re.sub(r"[*`]", "", line).strip().strip("|").split("|") for line in text.split("\n"))
        return
    # A last line of our own is swallowed if a quote is left open.
    reader, line = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True), 1
    with suppress(csv.Error):
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            yield [unescape_formulas(cell) for cell in row]
            line = reader.line_num + 1
    raise BadInput(f"line {line}: a quote is opened and never closed, or a cell is far too long")


def first_rows(text: str, separator: str, count: int) -> Grid:
    """The first few rows of delimited text, stopping quietly at a fault."""
    rows: Grid = []
    with suppress(BadInput):
        rows.extend(islice(rows_of(text[:100_000], separator), count))
    return rows


def is_workbook(data: bytes) -> bool:
    """Whether a file is a workbook: XLSX, ODS or XLS."""
    if data.startswith(_OLD_OFFICE):
        return any(f"{name}\0".encode("utf-16-le") in data for name in ("Workbook", "Book"))
    return data.startswith(b"PK\3\4") and (b"xl/workbook." in data or b"opendocument.spreadsheet" in data[:200])


def _cells_in(xml: bytes) -> int:
    """Count the cells of the rectangle that holds every value of a sheet, stopping once past the limit."""
    x = y = width = height = 0
    for tag in re.finditer(rb"<(?:\w{1,20}:)?(c|row)(?![\w:])([^<>]*+)>", xml):
        place = re.search(rb"""\sr\s?=\s?["']([A-Za-z]{0,9})([0-9]{1,18})""", tag[2])
        y = int(place[2]) if place else y + (tag[1] == b"row")
        if tag[1] == b"row":
            x = 0
            continue
        x = reduce(lambda total, letter: 26 * total + letter - 64, place[1].upper(), 0) if place else x + 1
        if not tag[2].endswith(b"/"):  # otherwise it only carries a format
            width, height = max(width, x), max(height, y)
            if width * height > MOST_CELLS:
                break
    return width * height


def _repeated_cells_in(xml: bytes) -> int:
    """Count the cells of an ODS file's sheets, in which one tag can stand for any number of rows or cells."""
    total = x = y = width = height = 0
    for tag in re.finditer(rb"<table:(table|table-row|(?:covered-)?table-cell)(?![\w-])([^<>]*+)>", xml):
        repeated = re.search(rb"""-repeated\s?=\s?["']([0-9]{1,18})""", tag[2])
        times = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            total, y, width, height = total + width * height, 0, 0, 0
        elif tag[1] == b"table-row":
            x, y = 0, y + times
        else:
            x += times
            if b"value" in tag[2]:
                width, height = max(width, x), y
    return total + width * height


def _check_size(data: bytes) -> None:
    """Refuse a workbook that is too large. A sheet is unpacked whole, so one far cell could take all the memory."""
    if data.startswith(_OLD_OFFICE):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as workbook:
        parts = [
            part
            for part in workbook.infolist()
            if not re.search(r"(?:/media|Pictures)/.*\.(?:png|jpe?g)$", part.filename)
        ]
        if sum(part.file_size for part in parts) > LARGEST_WORKBOOK:
            raise BadInput(f"the workbook is past the limit of {LARGEST_WORKBOOK >> 20} MB, unpacked")
        cells = 0
        for xml in map(workbook.read, parts):
            promised = re.findall(rb"""uniqueCount\s?=\s?["']([0-9]{1,20})""", xml)  # room is set aside for these
            cells += _cells_in(xml) + _repeated_cells_in(xml)
            if max([cells, *map(int, promised)]) > MOST_CELLS:
                raise BadInput(_TOO_MANY_CELLS)


def _as_text(cell: object) -> str:
    return f"{cell:.10g}" if isinstance(cell, float) else unescape_formulas(printable(str(cell)))


def sheets_of(data: bytes) -> dict[str, Grid]:
    """The cells of each visible sheet, by its name. A formula gives the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: workbook.get_sheet_by_name(sheet.name)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
        if sum((each.end[0] + 1) * (each.end[1] + 1) for each in sheets.values() if each.end) > MOST_CELLS:
            raise BadInput(_TOO_MANY_CELLS)
        return {
            name: [[_as_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
            for name, sheet in sheets.items()
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise BadInput("the workbook is damaged or locked with a password") from error
