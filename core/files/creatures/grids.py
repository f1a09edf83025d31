"""The rows and cells of a workbook, of delimited text or of a Markdown table."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice

from outflank.core.errors import BadInput
from outflank.core.files.spreadsheet import unguarded

MOST_CELLS = 500_000
LARGEST_WORKBOOK = 16 << 20  # bytes, unpacked
SEPARATORS = ",;\t|"

Grid = list[list[str]]


def rows_of(text: str, separator: str) -> Iterator[list[str]]:
    if separator == "|":
        yield from (re.sub(r"[*`]", "", line).strip().strip("|").split("|") for line in text.split("\n"))
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        yield from ([unguarded(cell) for cell in row] for row in reader)
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num}: a cell is too long; is a closing quote missing?") from error


def opening_rows(text: str, separator: str, count: int) -> Grid:
    try:
        return list(islice(rows_of(text[:100_000], separator), count))
    except BadInput:
        return []


def is_package(data: bytes) -> bool:
    """Whether a zip file is an office program's."""
    return b"[Content_Types].xml" in data or b"META-INF/" in data or is_workbook(data)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\3\4") and b"xl/workbook." in data


def _check_size(data: bytes) -> None:
    """A sheet is unpacked into a full rectangle, so one far cell in a tiny file could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as workbook:
        parts = [part for part in workbook.infolist() if not re.search(r"/media/.*\.(?:png|jpe?g)$", part.filename)]
        if sum(part.file_size for part in parts) > LARGEST_WORKBOOK:
            raise BadInput(f"the workbook is past the limit of {LARGEST_WORKBOOK >> 20} MB, unpacked")
        cells = 0
        for part in parts:
            xml = workbook.read(part)
            # Rows that only carry a format close at once, and are not unpacked.
            places = re.findall(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})([0-9]{1,18})["'][^<>]{0,400}(?<!/)>""", xml)
            letters = max((column.upper() for column, _ in places), key=lambda each: (len(each), each), default=b"")
            width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
            cells += max(width, 1) * max((int(row) for _, row in places), default=0)
    if cells > MOST_CELLS:
        raise BadInput(f"the workbook is past the limit of {MOST_CELLS:,} cells")


def _as_text(cell: object) -> str:
    return f"{cell:.10g}" if isinstance(cell, float) else unguarded(str(cell))


def sheets_of(data: bytes) -> dict[str, Grid]:
    """Formulas are not run: each gives the value that was saved with it."""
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
