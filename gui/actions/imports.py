"""The commands that read other people’s files."""

from outflank.gui.actions.command import Menu

MENU: Menu = []
