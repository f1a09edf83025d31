"""Reads and writes a goal as the keys of an encounter file."""

from typing import Any

import msgspec

from outflank.core.engine.rounds import LAST_ROUND
from outflank.core.errors import BadInput, unknown
from outflank.core.files.fields import Fields, name
from outflank.core.files.map_keys import read_area
from outflank.core.model.battle import MOST_FIGURES, Battle, Goal
from outflank.core.play.setup.references import goal_fault

MOST_GOALS = 20
# For each kind, the keys that it needs and those that it may have.
KEYS = {
    "rout": ((), ()),
    "hold": (("rounds",), ("area",)),
    "reach": (("area",), ("figure", "count", "retreat")),
    "protect": (("figure",), ("rounds",)),
    "kill": (("figure",), ()),
}
_DETAILS = ("rounds", "figure", "area", "count", "retreat")


def read_known_name(value: object, what: str, known: list[str]) -> str:
    """Read the name of a side or a figure, and return it as the roster spells it."""
    given = name(value)
    found = next((each for each in known if each.lower() == given.lower()), None)
    if found is None:
        raise unknown(what, given, known) if known else BadInput("there are no figures")
    return found


def read_goal(fields: Fields, battle: Battle) -> Goal:
    fields.only("side", "kind", *_DETAILS)
    kind: Any = fields.word("kind", "kind of goal", KEYS)
    if kind is None:
        raise fields.bad_key("", f'the key "kind" is missing; it is one of {", ".join(KEYS)}')
    needed, optional = KEYS[kind]
    for key in _DETAILS:
        if key in needed and key not in fields:
            raise fields.bad_key("", f'a "{kind}" goal needs the key "{key}"')
        if key in fields and key not in (*needed, *optional):
            raise fields.bad_key(key, f'a "{kind}" goal has no use for it')
    names = [figure.name for figure in battle.figures]
    goal = Goal(
        side=fields.need("side", lambda value: read_known_name(value, "side", list(battle.sides))),
        kind=kind,
        rounds=fields.whole("rounds", 1, LAST_ROUND),
        figure=fields.get("figure", lambda value: read_known_name(value, "figure", names)) or "",
        area=fields.get("area", lambda value: read_area(value, battle.map.width, battle.map.height)),
        count=fields.whole("count", 1, MOST_FIGURES, 1),
        retreat=fields.flag("retreat"),
    )
    if fault := goal_fault(battle, goal):
        raise fields.bad_key(*fault)
    return goal


def goal_keys(goal: Goal) -> dict[str, Any]:
    keys: dict[str, Any] = msgspec.to_builtins(goal)
    return keys
