"""The usual forms of the common powers, for the editor to start from and for the importer's defaults."""

from functools import cache

from outflank.core.files.power_keys import read_power
from outflank.core.model.power import Power
from outflank.resources import load_toml


@cache
def templates() -> dict[str, list[Power]]:
    """The templates, under their headings."""
    headed = load_toml("power_templates.toml")
    return {heading: [read_power(row) for row in rows] for heading, rows in headed.items()}
