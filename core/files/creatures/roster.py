"""The roster as a spreadsheet, a row a figure, which the table reader takes back."""

import json
from typing import Any

from outflank.core.engine.conditions import without_condition
from outflank.core.files.creatures.tables import HEADINGS_WITH_UNITS
from outflank.core.files.figure_keys import KEYS, figure_keys
from outflank.core.files.spreadsheet import csv_bytes
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.rules.rulesets import all_conditions

_ALWAYS = ("name", "side", "hp", *HEADINGS_WITH_UNITS)
_HEADINGS = HEADINGS_WITH_UNITS | {"attacks": "damage"}


def _cell(key: str, value: Any) -> str | float | None:
    if key == "hd" and value:
        # A spreadsheet would make dates of 1/2 and 1-1.
        return str(value).replace("1/2", "½").replace("-", "−")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(each, str) and "," not in each for each in value):
        return ", ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _without_holds(figure: Figure) -> Figure:
    """Remove the conditions, such as a grapple's, that make sense only with marks that no column holds."""
    declared = all_conditions()
    for name in figure.conditions:
        if name in declared and not declared[name].settable:
            figure = without_condition(declared, figure, name)
    return figure


def roster_csv(battle: Battle) -> bytes:
    """Write a battle's figures as a CSV file, with a column for each key that any of them has."""
    figures = [figure_keys(_without_holds(figure)) for figure in battle.figures]
    used = {*_ALWAYS, *(key for keys in figures for key in keys)}
    columns = [key for key in KEYS if key in used and KEYS[key].in_csv]
    rows = ([_cell(key, keys.get(key)) for key in columns] for keys in figures)
    return csv_bytes([[_HEADINGS.get(key, key) for key in columns], *rows])
