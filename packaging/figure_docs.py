"""Rewrites the table of figure keys in docs/files.md from the one in core/files/figure_keys.py."""

import re
from pathlib import Path

from outflank.core.files.figure_keys import KEYS
from outflank.core.files.key_types import Key

PAGE = Path(__file__).parent.parent / "docs" / "files.md"
HEADING = "| key | value | if left out | read only by |"


def _if_left_out(key: Key) -> str:
    if key.required or key.if_absent:
        return key.if_absent or "required"
    if isinstance(key.default, int):
        return str(key.default).lower()
    return f"`{key.default}`" if key.default else "none"


def _row(key: Key) -> str:
    readers = "" if key.read_by is None else ", ".join(f"`{id}`" for id in key.read_by) or "no rule"
    value = ": ".join(filter(None, (key.meaning, key.type.allowed())))
    return f"| `{key.name}` | {value} | {_if_left_out(key)} | {readers} |"


def table() -> str:
    """Write the table of figure keys in Markdown."""
    return "\n".join([HEADING, "|---|---|---|---|", *map(_row, KEYS.values())]) + "\n"


if __name__ == "__main__":
    before, after = re.split(rf"{re.escape(HEADING)}\n(?:\|.*\n)*", PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(before + table() + after, encoding="utf-8", newline="\n")
