"""Finds in the prose around a stat block how many creatures there are, and their hit points."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from outflank.core.english import NUMBER_WORDS
from outflank.core.files.creatures.creature import Entry, Remark
from outflank.core.files.creatures.headings import HOW_MANY, is_plural, noun_of, singular

_AMOUNTS = {"a pair of": 2, "a couple of": 2, "a trio of": 3, "half a dozen": 6, "a dozen": 12, "a score of": 20}
_COUNTED = re.compile(
    rf"(?<![\w,.–-])(?<!room )(?<!area )(?<!level )({'|'.join(_AMOUNTS)}|{HOW_MANY})"
    r"(?=((?:,?\s[^\W\d][\w'’-]*){1,5}))",
    re.IGNORECASE,
)
# Words that end the thing counted, or show that the number is a measure.
_NO_CREATURE = re.compile(
    r"of|and|or|with|in|on|at|to|the|an?|from|by|for|are|is|feet|foot|ft|[cseg]p|pp|hp|hd|(?:round|turn|day|year)s?",
    re.IGNORECASE,
)
_THERE_ARE = re.compile(
    rf"\bthere (?:are|will be) ({HOW_MANY})(?: of (?:them|these))?(?= (?:here|in|present)\b| ?[.(\[:]|$)",
    re.IGNORECASE | re.MULTILINE,
)
_HIT_POINTS = re.compile(r"(?:^|[(\[]|\bwith )(?:hp|hit points):? ?([0-9][0-9, ]*)", re.IGNORECASE | re.MULTILINE)
_NEARBY = 300  # letters


def counted_things(prose: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each count in some prose, with the words that follow it and may name a creature."""
    for found in _COUNTED.finditer(prose):
        words = found[2].replace(",", " ").split()
        end = next((at for at, word in enumerate(words) if _NO_CREATURE.fullmatch(word)), len(words))
        yield str((_AMOUNTS | NUMBER_WORDS).get(found[1].lower(), found[1])), words[:end]


def noun_in(name: str) -> str:
    """Return the one word, in the singular and in lower case, by which prose would call a creature."""
    return singular("".join(noun_of(name).split()[-1:])).lower()


def with_headcount(entry: Entry, around: str, after: str) -> Entry:
    """Give an entry the count that the prose `around` it states, and what the lines just `after` it add."""
    stats, remarks = dict(entry.stats), list(entry.remarks)
    following = "\n".join(after[:_NEARBY].strip("\n").split("\n\n")[0].split("\n")[:3])
    if "hp" not in stats and (points := _HIT_POINTS.search(following)):
        stats["hp"] = points[1].strip(", ")
    if "count" not in stats and "name" in stats:
        noun = noun_in(stats["name"])
        counts = [
            count
            for count, words in counted_things(around)
            if any(is_plural(word) and singular(word).lower() == noun for word in words)
        ] or [str(NUMBER_WORDS.get(each.lower(), each)) for each in _THERE_ARE.findall(following)]
        if counts:
            stats["count"] = counts[0]
            stats.pop("number", None)
            several = f"the text speaks of {' and of '.join(counts[:3])}; the first is taken"
            remarks.append(Remark("count", several, True) if counts[1:] else Remark("count", "taken from the text"))
    return replace(entry, stats=stats, remarks=tuple(remarks))
