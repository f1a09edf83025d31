"""Counts, lists and names, as a sentence has them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
        "seventeen eighteen nineteen twenty".split(),
        1,
    )
}
_SINGULARS = (("ves", "f"), ("ies", "y"), ("men", "man"), ("ae", "a"), ("i", "us"), ("es", ""), ("es", "s"), ("s", ""))
_PLURALS = (("man$", "men"), ("(?<=[lr])f$", "ves"), ("(?<=[^aeiou])y$", "ies"), ("(?<=x)$|(?<=[cs]h)$", "es"))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def plural(kind: str) -> str:
    """Wolves, for Wolf."""
    for ending, many in _PLURALS:
        if re.search(ending, kind, re.IGNORECASE) and not kind.lower().endswith(("human", "shaman")):
            return re.sub(ending, many, kind, flags=re.IGNORECASE)
    return kind if kind.endswith(("s", "folk", "dead")) else f"{kind}s"


def singulars(word: str) -> list[str]:
    """The word, and whatever it could be the plural of."""
    others = (word.removesuffix(ending) + other for ending, other in _SINGULARS if word.endswith(ending))
    return [word, *(each for each in others if len(each) > 1)]


def listed(names: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def few_listed(names: Sequence[str], most: int, more: str = "more") -> str:
    """A list of at most so many parts, whose last counts those that are not named: Ada, Bo and 4 more."""
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} {more}"])


def with_count(name: str, count: int) -> str:
    """Orc ×2, or just Orc."""
    return f"{name} ×{count}" if count > 1 else name


def kind_of(name: str) -> str:
    """Orc, for Orc 3."""
    return re.sub(r"\s+[0-9]+$", "", name)


def kinds_counted(names: Iterable[str]) -> str:
    """Names counted by kind: Orc ×2, Ogre."""
    return ", ".join(with_count(kind, count) for kind, count in Counter(map(kind_of, names)).items())
