"""Counts, lists and names, as a sentence has them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_PLURALS = (("man$", "men"), ("(?<=[lr])f$", "ves"), ("(?<=[^aeiou])y$", "ies"), ("(?<=x)$|(?<=[cs]h)$", "es"))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def plural(kind: str) -> str:
    """Wolves, for Wolf."""
    for ending, many in _PLURALS:
        if re.search(ending, kind, re.IGNORECASE) and not kind.lower().endswith(("human", "shaman")):
            return re.sub(ending, many, kind, flags=re.IGNORECASE)
    return kind if kind.endswith(("s", "folk", "dead")) else f"{kind}s"


def listed(names: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def kind_of(name: str) -> str:
    """Orc, for Orc 3."""
    return re.sub(r"\s+[0-9]+$", "", name)


def kinds_counted(names: Iterable[str]) -> str:
    """Names counted by kind: Orc ×2, Ogre."""
    return ", ".join(kind + f" ×{count}" * (count > 1) for kind, count in Counter(map(kind_of, names)).items())
