"""Finds the classic monster that a name stands for, to supply what its stat line leaves out."""

import re
from functools import cache
from typing import Any, NamedTuple

from outflank.core.files.classic_tables import classic_like, classic_named
from outflank.core.files.power_keys import power_keys, read_power


class Known(NamedTuple):
    """A classic monster, as the keys of a figure."""

    keys: dict[str, Any]
    exactly: bool  # False if the name only ends in the monster's, as "Barrow Wight" does

    @property
    def name(self) -> str:
        return str(self.keys["name"]).lower()


@cache
def _keys_of(name: str) -> dict[str, Any]:
    """Return a classic's keys, with its powers written out in full so that they can be compared."""
    listed = dict(classic_named(name) or {})
    return listed | {"powers": [power_keys(read_power(row)) for row in listed.get("powers", ())]}


def known_creature(name: str) -> Known | None:
    """Look a name up in the bestiary: "Ghouls", "Rat, Giant", "Dragon, Ice (White Dragon)" or "Barrow Wights"."""
    name = re.sub(r", [0-9].*", "", name[:200])
    if exact := next(filter(None, map(classic_named, (name, *re.findall(r"\(([^()]* [^()]*)\)", name)))), None):
        return Known(_keys_of(exact["name"]), True)
    # A statue of a medusa is no medusa.
    like = classic_like(re.split(r" (?:of|with|on|in|riding) ", name, flags=re.IGNORECASE)[0])
    return Known(_keys_of(like["name"]), False) if like else None
