"""The rows and cells of a workbook, of delimited text or of a Markdown table."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice

from outflank.core.errors import BadInput
from outflank.core.files.spreadsheet import unescape_formulas

MOST_CELLS = 200_000
LARGEST_WORKBOOK = 16 << 20  # bytes, unpacked
SEPARATORS = ",;\t|"
_END = "\uffff"

Grid = list[list[str]]


def rows_of(text: str, separator: str) -> Iterator[list[str]]:
    """The rows of delimited text, or of a Markdown table if the separator is a bar."""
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


def is_office_file(data: bytes) -> bool:
    """Whether a zip file is an office program's."""
    return b"[Content_Types].xml" in data or b"META-INF/" in data or is_workbook(data)


def is_workbook(data: bytes) -> bool:
    """Whether a file is an Excel workbook."""
    return data.startswith(b"PK\3\4") and b"xl/workbook." in data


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


def _check_size(data: bytes) -> None:
    """Refuse a workbook that is too large. A sheet is unpacked whole, so one far cell could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as workbook:
        parts = [part for part in workbook.infolist() if not re.search(r"/media/.*\.(?:png|jpe?g)$", part.filename)]
        if sum(part.file_size for part in parts) > LARGEST_WORKBOOK:
            raise BadInput(f"the workbook is past the limit of {LARGEST_WORKBOOK >> 20} MB, unpacked")
        cells = 0
        for xml in map(workbook.read, parts):
            promised = re.findall(rb"""uniqueCount\s?=\s?["']([0-9]{1,20})""", xml)  # room is set aside for these
            cells += _cells_in(xml)
            if max([cells, *map(int, promised)]) > MOST_CELLS:
                raise BadInput(f"the workbook is past the limit of {MOST_CELLS:,} cells")


def _as_text(cell: object) -> str:
    return f"{cell:.10g}" if isinstance(cell, float) else unescape_formulas(str(cell))


def sheets_of(data: bytes) -> dict[str, Grid]:
    """The cells of each visible sheet, by its name. A formula gives the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: [
                [_as_text(cell) for cell in row]
                for row in workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            ]
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise BadInput("the workbook is damaged or locked with a password") from error
