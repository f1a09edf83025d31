"""Presets, tables and scenarios, as TOML, and the fonts for paper."""

import tomllib
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def load_toml(name: str) -> dict[str, Any]:
    """Read one of the TOML files in this folder."""
    return tomllib.loads((FOLDER / name).read_text(encoding="utf-8"))
