"""Writing CSV that a spreadsheet opens as it stands: in the right letters, and with no cell run as a formula."""

import csv
import io
import re
from collections.abc import Iterable

# A reader that splits on semicolons or tabs, or breaks rows inside quotes, starts a new cell after each of them.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA_AHEAD = r"""(?=(?:[^\S\t\r\n]|['"])*[-=+@\uff1d\uff0b\uff0d\uff20])"""


def escape_formulas(text: str) -> str:
    """Put an apostrophe before whatever could start a formula."""
    return re.sub(_CELL_START + _FORMULA_AHEAD, "'", text)


def unescape_formulas(cell: str) -> str:
    """Take out the apostrophes that were put before formulas."""
    return re.sub(f"{_CELL_START}'{_FORMULA_AHEAD}", "", cell)


def _written(rows: Iterable[Iterable[str | float | None]], dialect: str, point: str = ".") -> str:
    def written(cell: str | float | None) -> str:
        return escape_formulas(cell) if isinstance(cell, str) else "" if cell is None else str(cell).replace(".", point)

    out = io.StringIO()
    csv.writer(out, dialect).writerows(map(written, row) for row in rows)
    return out.getvalue()


def csv_bytes(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """The rows as a CSV file, with a byte-order mark that tells Excel it is UTF-8. Negative numbers stay numbers."""
    return _written(rows, "excel").encode("utf-8-sig", "replace")


def clipboard_text(rows: Iterable[Iterable[str | float | None]], decimal_point: str) -> str:
    """The rows with tabs between their cells, to paste into a spreadsheet that uses this decimal point."""
    return _written(rows, "excel-tab", decimal_point).replace("\r\n", "\n")
