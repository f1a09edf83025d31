"""The Help menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("guide", "Referee’s &guide", "F1", lambda w: w.help.open("guide.md")),
    Command("all-rules", "The &rules", "Shift+F1", lambda w: w.help.open("rules.md")),
    Command("search-help", "&Search the help…", "Ctrl+F", lambda w: w.help.search()),
    Command("help-keys", "&Keys…", "", lambda w: w.show_keys()),
    None,
    Command("about", "&About Outflank", "", lambda w: w.help.about()),
]
