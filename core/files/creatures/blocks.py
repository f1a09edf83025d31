"""Cutting pasted text into stat blocks, and each block into its fields."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from outflank.core.files.creatures.books import book_of
from outflank.core.files.creatures.creature import Entry
from outflank.core.files.creatures.headings import Heading, heading_in
from outflank.core.files.creatures.labels import NOTED, Label, labels_in
from outflank.core.model.figure import ABILITIES

_LONGEST_GAP = 400
_STATS = {"ac", "ascending", "hd", "hp", "attacks", "damage", "move", "save", "morale", "thac0"}
# What a character sheet may set apart from its other numbers, in paragraphs of their own.
_SHEET = {*ABILITIES, "name", "class", "level", "armor", "weapon", "items", "memorised", "save", "xp", "other"}
_REPEATABLE = ("other", "appearing", "special", "defences")
_LONGEST_RUN = 200
_END_OF_VALUE = r"\n|[;|]|(?<!\bvs)(?<!\bv)\.(?= |$)(?!(?<=ft\.) ?[,(a-z])|\Z"
_NUMBER_THEN_SENTENCE = re.compile(r"\n?[0-9,]+(?= [A-Z][a-z]*\s[a-z])")
_SEPARATORS = " \n;,|•·—"

Run = list[Label]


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
        if _ends_block(gap) or len(run) > _LONGEST_RUN:
            yield run
            run = []
        elif label.field not in _REPEATABLE and any(each.field == label.field for each in run):
            starts_again = label.field in ("ac", "ascending", "hd") and {"ac", "hd"} <= fields
            if not (starts_again or "\n" in gap):
                continue
            gaps = (text[one.end : other.start] for one, other in pairwise([*run, label]))
            named = [n for n, each in enumerate(gaps, 1) if _may_hold_a_name(each) and (n == 1 or _is_block(run[:n]))]
            cut = named[-1] if named else len(run)
            yield run[:cut]
            run = run[cut:]
        run.append(label)
    yield run


def _end_of_value(text: str, start: int, limit: int) -> int:
    """Find where a block's last field ends: with its sentence or line, unless the line plainly runs on."""
    for found in re.finditer(_END_OF_VALUE, tail := text[start : min(limit, start + _LONGEST_GAP)], re.M):
        value, rest = tail[: found.start()].strip(), tail[found.end() :]
        open_bracket = value.count("(") > value.count(")") and ")" in rest
        # An empty field takes the next line for its value, unless that is the next block's name.
        awaited = not value and (limit == len(text) or not re.fullmatch(r"\s*[^\W\d][^\n]*\s*", rest))
        runs_on = awaited or re.search(r"(?:[,/+]| or| and)$", value) or re.match(r"\([0-9]", rest)
        if not (open_bracket or (found[0] == "\n" and runs_on and not (value and rest.startswith("\n")))):
            return start + found.start()
    return start + len(tail)


def _joins(sheet: Run, part: Run, gap: str) -> bool:
    """Whether some labels that are no block carry on a character sheet."""
    fields, has = _fields(part), _fields(sheet)
    scores = len((fields | has) & set(ABILITIES)) > 1 or "class" in fields | has
    near = len(gap) <= _LONGEST_GAP and len(sheet) <= _LONGEST_RUN
    return scores and near and "hd" not in has and not (fields & has) - set(_REPEATABLE)


def _blocks(text: str) -> list[tuple[Run, int]]:
    """Each block's labels, and where its bracket closes."""
    labels = labels_in(text)
    runs = [(run, close) for close, shared in _by_bracket(text, labels) for run in _runs(text, shared) if run]
    blocks: list[tuple[Run, int]] = []
    early: Run = []  # the top of a character sheet, before its AC and hit points
    for run, close in runs:
        last = blocks[-1][0] if blocks and close == blocks[-1][1] and not early else []
        last = last if len(last) <= _LONGEST_RUN else []
        gap = text[last[-1].end : run[0].start][: _LONGEST_GAP + 1] if last else ""
        carries_on = bool(early) and _joins(early, run, text[early[-1].end : run[0].start])
        if last and "name" not in _fields(run) and _joins(last, run, gap):
            last.extend(run)
        elif _is_block(run) or (carries_on and _is_block(early + run)):
            blocks.append((early * carries_on + run, close))
            early = []
        elif last and "\n" not in gap:
            # A mention of some other AC cut the line short.
            known = _fields(last)
            last.extend(label for label in run if label.field not in known)
        else:
            early = early * carries_on + run if _fields(run) <= _SHEET | {"hp", "ac"} else []
    sheets = [(early, len(text))] if {"hp", *ABILITIES} <= _fields(early) else []
    return blocks + sheets or [(run, close) for run, close in runs if "hd" in _fields(run)][:1]


def _paragraphs(texts: Iterable[str]) -> tuple[str, ...]:
    paragraphs = (each.lstrip(" \n;,|.)]").rstrip(" \n;,|([") for text in texts for each in text.split("\n\n"))
    return tuple(each for each in paragraphs if any(map(str.isalnum, each)))


class Block(NamedTuple):
    """One stat block, and its place in the text."""

    entry: Entry
    start: int
    end: int
    unread: str  # its labelled fields that no key holds
    before: str  # the text since the block above
    after: str  # the text up to the next block's name
    of_a_bestiary: bool  # it gives a number appearing, or has a line for each field, and so is no one encounter


def _fields_of(text: str, run: Run, end: int) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """Cut a block into its values and its labels as they are spelt, both by field, and whatever else it holds."""
    stats: dict[str, str] = {}
    spellings, unread = {}, []
    for label, stop in zip(run, [*(each.start for each in run[1:]), end], strict=True):
        value, *paragraphs = text[label.end : stop].strip(_SEPARATORS).removesuffix("):").split("\n\n")
        value = " ".join((value.replace("\n", ", ") if _is_a_list(label, text) else value).split())
        spellings[label.field] = spelt = text[label.start : label.end].strip(" :=|")
        if label.field in NOTED:
            unread.append(f"{spelt}: {value}")
        else:
            stats[label.field] = "; ".join(filter(None, (stats.get(label.field), value)))
        unread += [each for each in paragraphs if not each.endswith(":")]
    return stats, spellings, unread


def _is_a_list(label: Label, text: str) -> bool:
    """Whether a label stands over a list of things, one to a line."""
    return label.field in ("items", "weapon", "memorised") and text[label.end : label.end + 1] == "\n"


def _end_of_block(text: str, last: Label, limit: int) -> int:
    if not _is_a_list(last, text):
        end = _end_of_value(text, last.end, limit)
        runs_into_prose = last.field in ("morale", "xp") and _NUMBER_THEN_SENTENCE.match(text, last.end, limit)
        return runs_into_prose.end() if runs_into_prose else end
    listed = re.compile(r"\n+(?:[^\n]{1,60}(?:\n|\Z)){1,60}").match(text, last.end, limit)
    return listed.end() - listed[0].endswith("\n") if listed else last.end


def blocks_in(text: str) -> list[Block]:
    """Find every stat block in a tidied text."""
    runs = _blocks(text)
    starts = [run[0].start for run, _ in runs] + [len(text)]
    ends = [
        min(close, after) if close < len(text) else _end_of_block(text, run[-1], after)
        for (run, close), after in zip(runs, starts[1:], strict=True)
    ]
    gaps = [text[end:start] for end, start in zip([0, *ends], starts, strict=True)]
    befores = [_after_its_line(gap) if n else gap for n, gap in enumerate(gaps[:-1])]
    headings = [
        Heading({}, before, ()) if run[0].field == "name" else heading_in(before)
        for before, (run, _) in zip(befores, runs, strict=True)
    ]
    blocks = []
    for n, ((run, _), heading, end) in enumerate(zip(runs, headings, ends, strict=True)):
        stats, spellings, unread = _fields_of(text, run, end)
        stats, after = heading.stats | stats, gaps[n + 1]
        if n + 1 < len(runs):
            after = after.removesuffix(befores[n + 1]) + headings[n + 1].earlier
        above = [heading.earlier * (n == 0), *heading.notes]
        entry = Entry(
            stats=stats,
            book=book_of(stats, spellings),
            source=(befores[n][len(heading.earlier) :] + text[starts[n] : end] + after).strip(),
            notes=_paragraphs([*above, "; ".join(unread), after]),
            prose="\n\n".join(_paragraphs([*heading.notes, after])),
            remarks=heading.remarks,
        )
        of_a_bestiary = "appearing" in spellings or (n > 0 and text.count("\n", starts[n], end) > 4)
        blocks.append(Block(entry, starts[n], end, "; ".join(unread), befores[n], after, of_a_bestiary))
    return blocks


def _after_its_line(between: str) -> str:
    """Drop the rest of a block's last line, which cannot name a block that starts further down."""
    return between[between.find("\n") + 1 :]
