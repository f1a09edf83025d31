"""The roster as a spreadsheet, a row a figure, which the table reader takes back."""

import json
from typing import Any

from outflank.core.files.creatures.tables import EXACT, NOT_CARRIED
from outflank.core.files.figure_keys import KEYS, figure_keys
from outflank.core.files.spreadsheet import csv_bytes
from outflank.core.model.battle import Battle

_ALWAYS = ("name", "side", "hp", *EXACT)
_HEADINGS = EXACT | {"attacks": "damage"}


def _cell(key: str, value: Any) -> str | float | None:
    if key == "hd" and value:
        # A spreadsheet would make dates of 1/2 and 1-1.
        return str(value).replace("1/2", "½").replace("-", "−")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(each, str) and "," not in each for each in value):
        return ", ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def roster_csv(battle: Battle) -> bytes:
    figures = [figure_keys(figure) for figure in battle.figures]
    used = {*_ALWAYS, *(key for keys in figures for key in keys)}.difference(NOT_CARRIED)
    columns = [key for key in KEYS if key in used]
    rows = ([_cell(key, keys.get(key)) for key in columns] for keys in figures)
    return csv_bytes([[_HEADINGS.get(key, key) for key in columns], *rows])
