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


def csv_bytes(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """The rows as a CSV file, with a byte-order mark that tells Excel it is UTF-8. Negative numbers stay numbers."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [escape_formulas(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8-sig", "replace")
