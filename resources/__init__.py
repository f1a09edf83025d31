"""Presets, tables and scenarios, as TOML."""

from pathlib import Path

FOLDER = Path(__file__).parent
