"""The Lab menu."""

from outflank.gui.actions.command import Command, Menu

MENU: Menu = [
    Command("lab", "&Lab", "Ctrl+L", lambda w: w.lab.toggle(), "flask-outline", "How deadly is this encounter?", False),
]
