"""Presets, tables and scenarios, as TOML, and the fonts for paper."""

from pathlib import Path

FOLDER = Path(__file__).parent
