"""Limits that are checked before a TOML file is parsed, as the parser could spend minutes on one that is past them."""

import re
from itertools import accumulate, islice

from outflank.core.errors import BadInput, within

LONGEST_TOML = 4_000_000  # letters, apart from embedded pictures
MOST_LINES = 1_000_000
MOST_VALUES = 150_000
DEEPEST = 20

_PICTURE = re.compile(r"'''[A-Za-z0-9+/\n ]{200}[A-Za-z0-9+/\n ]*+=?=?\s*+'''")
# Closing quotes are optional, so that no text is gone through twice.
_WORDS = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_TABLE = re.compile(r"\]\s*+\[|\.[^.=,\n\]]*+(?=[.=])")
_DOTTED_KEY = re.compile(rf"(?:\.[^.=,\n\]]*+){{{DEEPEST}}}")


def check_toml_size(text: str) -> None:
    within(text.count("\n"), MOST_LINES, "lines")
    if len(text) > LONGEST_TOML:
        text = _PICTURE.sub("", text)
        within(len(text), LONGEST_TOML, "letters, apart from pictures between '''")
    skeleton = _WORDS.sub("x", text)
    # Each table counts too, whether a header makes it or a dot in a key.
    tables = sum(1 for _ in islice(_TABLE.finditer(skeleton), MOST_VALUES + 1))
    within(skeleton.count(",") + skeleton.count("=") + tables, MOST_VALUES, "values")
    brackets = islice(re.finditer(r"[][{}]", skeleton), 4 * MOST_VALUES)
    depths = accumulate(1 if found[0] in "[{" else -1 for found in brackets)
    if _DOTTED_KEY.search(skeleton) or any(depth > DEEPEST for depth in depths):
        raise BadInput(f"its lists or tables are nested too deeply, past the limit of {DEEPEST} levels")
