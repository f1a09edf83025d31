"""The Figures menu."""

from outflank.gui.actions.command import Menu

MENU: Menu = []
