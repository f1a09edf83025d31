"""Limits that are checked before a TOML file is parsed, as the parser could spend minutes on one that is past them."""

import re
from itertools import accumulate

from outflank.core.errors import within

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
_DOTTED_KEY = re.compile(rf"(?:\.[^.=,\n\]]*+){{{DEEPEST}}}")


def check_toml_size(text: str) -> None:
    within(text.count("\n"), MOST_LINES, "lines")
    if len(text) > LONGEST_TOML:
        text = _PICTURE.sub("", text)
        within(len(text), LONGEST_TOML, "letters, apart from pictures between '''")
    bones = _WORDS.sub("x", text)
    within(sum(map(bones.count, ",=")) + len(re.findall(r"\]\s*+\[", bones)), MOST_VALUES, "values")
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", bones)[: 4 * MOST_VALUES])
    deepest = DEEPEST + 1 if _DOTTED_KEY.search(bones) else max(depths, default=0)
    within(deepest, DEEPEST, "levels of nesting")
