"""The usual forms of the common powers, for the editor to start from and for the importer's defaults."""

import tomllib
from functools import cache

from outflank.core.files.power_keys import read_power
from outflank.core.model.power import Power
from outflank.resources import FOLDER


@cache
def templates() -> dict[str, list[Power]]:
    """The templates, under their headings."""
    headed = tomllib.loads((FOLDER / "power_templates.toml").read_text(encoding="utf-8"))
    return {heading: [read_power(row) for row in rows] for heading, rows in headed.items()}
