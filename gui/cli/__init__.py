"""The commands that need no display. Each module adds its own to the program."""

from outflank.gui.cli import generate, importing, odds, play, printing, rules, simulate, threats
from outflank.gui.cli.common import app

__all__ = ["app", "generate", "importing", "odds", "play", "printing", "rules", "simulate", "threats"]
