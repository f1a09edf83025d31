"""Cutting pasted text into stat blocks, and each block into its fields."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from outflank.core.files.creatures.books import book_of
from outflank.core.files.creatures.creature import Entry
from outflank.core.files.creatures.headings import heading_in
from outflank.core.files.creatures.labels import NOTED, Label, labels_in

_LONGEST_GAP = 400
_STATS = {"ac", "ascending", "hd", "hp", "attacks", "damage", "move", "save", "morale", "thac0"}
_SEPARATORS = " \n;,|•·—"

Run = list[Label]


def _tidy(text: str) -> str:
    """Remove the marks of Markdown, web pages and typesetting, and make spaces single."""
    text = re.sub("[\ufb00-\ufb06\uff01-\uff5e]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub(r"<br ?/?>|</p>|(?<=\n)\n+", "\n", "\n".join(unicodedata.normalize("NFC", text).splitlines()))
    text = re.sub(
        r"</?(?:b|i|p|em|strong)>|\\?\*|(?<![^\W_])_|_(?![^\W_])|[`\xad\u200b\u200e\u200f\u2060\ufeff]", "", text
    )
    # Basic Fantasy's modules give each creature a line of boxes to tick off.
    text = re.sub("[☐□❑]", "", re.sub(r"[☐□❑][ \t]*\n(?=[ \t]*[0-9]+[ \t]*[☐□❑])", ",", text))
    text = re.sub(r"[^\S\n]+", " ", text)
    lines = (re.sub(r"^(?:> ?)*(?:[-+•] (?![0-9]))?", "", line.strip()) for line in text.split("\n"))
    return "\n".join("" if re.fullmatch(r"[-=|: ]{3,}", line) else line for line in lines)


def _fields(run: Iterable[Label]) -> set[str]:
    return {"ac" if label.field == "ascending" else label.field for label in run}


def _is_block(run: Run) -> bool:
    fields = _fields(run)
    return len(fields & _STATS) >= (2 if fields & {"ac", "hd"} else 3)


def _by_bracket(text: str, labels: list[Label]) -> Iterator[tuple[int, Run]]:
    """Group labels by the bracket that they share, with where it closes. "(AC 9 in human form)" is left out."""
    starts = {label.start: label for label in labels}
    marks = [found.start() for found in re.finditer(r"[()\[\]]|\n\n", text)]
    opened: list[Run] = []
    closes: dict[Label, int | None] = {}
    for at in sorted({*starts, *marks}):
        if at in starts and opened:
            opened[-1].append(starts[at])
        elif text[at] in "([":
            opened.append([])
        elif text[at] == "\n":
            opened.clear()
        elif text[at] in ")]" and opened:
            inside = opened.pop()
            whole = _is_block(inside) and (len(inside) > 2 or _fields(inside) in ({"ac", "hd"}, {"ac", "hp"}))
            if not (text[at + 1 : at + 2] == ":" and at + 3 in starts):  # "Orc (HD 1): AC 6" is all one block
                closes |= dict.fromkeys(inside, at if whole else None)
    kept = (label for label in labels if closes.get(label, 0) is not None)
    for close, run in groupby(kept, lambda label: closes.get(label) or len(text)):
        yield close, list(run)


def _ends_block(gap: str) -> bool:
    """Whether the text between two labels is more than the first one's value: a paragraph, or the next name."""
    if len(gap) > _LONGEST_GAP:
        return True
    _, *paragraphs = gap.strip(_SEPARATORS).split("\n\n")
    return bool(paragraphs or re.search(r"\n#+ |(?:\n|\. )[^\n;]*[^\W\d][^\n;]*[:–—] ?$", gap))


def _may_hold_a_name(gap: str) -> bool:
    return bool(re.search(r"\S *\n(?:\n|[0-9 ]*[A-Z][a-z])", gap))


def _runs(text: str, labels: Run) -> Iterator[Run]:
    """Split labels into runs, one for each block. A block ends at a paragraph, or where its fields start again."""
    run: Run = []
    for label in labels:
        gap = text[run[-1].end : label.start] if run else ""
        if run and not gap and label.field in ("damage", run[-1].field):
            continue  # the dwarf of "Save D 3", or a label that is given twice
        fields = _fields(run)
        if _ends_block(gap):
            yield run
            run = []
        elif label.field != "other" and any(each.field == label.field for each in run):
            starts_again = label.field in ("ac", "ascending", "hd") and {"ac", "hd"} <= fields
            if not (starts_again or "\n" in gap):
                continue
            gaps = (text[one.end : other.start] for one, other in pairwise([*run, label]))
            named = [n for n, each in enumerate(gaps, 1) if _may_hold_a_name(each) and _is_block(run[:n])]
            cut = named[-1] if named else len(run)
            yield run[:cut]
            run = run[cut:]
        run.append(label)
    yield run


def _end_of_value(text: str, start: int, limit: int) -> int:
    """Find where a block's last field ends: with its sentence or line, unless the line plainly runs on."""
    for found in re.finditer(r"\n|[;|]|\.(?= |$)|\Z", tail := text[start : min(limit, start + _LONGEST_GAP)], re.M):
        value, rest = tail[: found.start()].strip(), tail[found.end() :]
        open_bracket = value.count("(") > value.count(")") and ")" in rest
        runs_on = not value or re.search(r"(?:[,/+]| or| and)$", value) or re.match(r"\([0-9]", rest)
        if not (open_bracket or (found[0] == "\n" and runs_on and not (value and rest.startswith("\n")))):
            return start + found.start()
    return start + len(tail)


def _blocks(text: str) -> list[tuple[Run, int]]:
    """Each block's labels, and where its bracket closes."""
    labels = labels_in(text)
    runs = [(run, close) for close, shared in _by_bracket(text, labels) for run in _runs(text, shared) if run]
    blocks: list[tuple[Run, int]] = []
    for run, close in runs:
        if _is_block(run):
            blocks.append((run, close))
        elif blocks and close == blocks[-1][1] and "\n" not in text[blocks[-1][0][-1].end : run[0].start]:
            # A mention of some other AC cut the line short.
            known = _fields(blocks[-1][0])
            blocks[-1][0].extend(label for label in run if label.field not in known)
    return blocks or [(run, close) for run, close in runs if "hd" in _fields(run)][:1]


def _paragraphs(texts: Iterable[str]) -> tuple[str, ...]:
    paragraphs = (each.lstrip(" \n;,|.)]").rstrip(" \n;,|([") for text in texts for each in text.split("\n\n"))
    return tuple(each for each in paragraphs if any(map(str.isalnum, each)))


def entries_in(text: str) -> list[Entry]:
    """Find every stat block in a text."""
    text = _tidy(text)
    blocks = _blocks(text)
    starts = [run[0].start for run, _ in blocks] + [len(text)]
    ends = [
        min(close, after) if close < len(text) else _end_of_value(text, run[-1].end, after)
        for (run, close), after in zip(blocks, starts[1:], strict=True)
    ]
    befores = [text[end:start] for end, start in zip([0, *ends], starts, strict=True)]
    headings = [heading_in(_after_its_line(before) if n else before) for n, before in enumerate(befores[:-1])]
    entries = []
    for n, ((run, _), heading, end) in enumerate(zip(blocks, headings, ends, strict=True)):
        stats, noted, spellings = dict(heading.stats), [], {}
        for label, stop in zip(run, [*(each.start for each in run[1:]), end], strict=True):
            value = " ".join(text[label.end : stop].strip(_SEPARATORS).removesuffix("):").split())
            spellings[label.field] = spelt = text[label.start : label.end].strip(" :=|")
            if label.field in NOTED:
                noted.append(f"{spelt}: {value}")
            else:
                stats[label.field] = value
        after = befores[n + 1]
        if n + 1 < len(blocks):
            after = after.removesuffix(_after_its_line(after)) + headings[n + 1].earlier
        opening = befores[n][len(befores[n]) - len(_after_its_line(befores[n])) :] if n else befores[n]
        entries.append(
            Entry(
                stats=stats,
                book=book_of(stats, spellings),
                source=(opening[len(heading.earlier) :] + text[starts[n] : end] + after).strip(),
                notes=_paragraphs([heading.earlier * (n == 0), *heading.notes, "; ".join(noted), after]),
                remarks=heading.remarks,
            )
        )
    return entries


def _after_its_line(between: str) -> str:
    """Drop the rest of a block's last line, which cannot name a block that starts further down."""
    return between[between.find("\n") + 1 :]
