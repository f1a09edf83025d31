"""The commands that read other people’s files."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("paste", "Paste &stat blocks…", "Ctrl+V", lambda w: w.imports.paste()),
    Command("import", "&Import monsters or a party…", "Ctrl+I", lambda w: w.imports.ask_for_file()),
    Command("export-roster", "E&xport the roster as CSV…", "", lambda w: w.imports.export_roster()),
]
