"""The Edit menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("undo", "&Undo", "Ctrl+Z", lambda w: w.solo.undo(), "undo"),
    Command("redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y", lambda w: w.solo.redo(), "redo"),
    None,
    Command("add", "&Add a figure…", "A", lambda w: w.editors.add_figure()),
    Command("edit", "&Edit the figure…", "F2", lambda w: w.muster.chosen.edit()),
    Command("copy", "&Copy the figure", "Ctrl+D", lambda w: w.muster.chosen.copy()),
    Command("delete", "&Delete the figure", "Del", lambda w: w.muster.chosen.delete()),
    Command("left", "Turn &left", "Q", lambda w: w.board.turn(-1)),
    Command("right", "Turn ri&ght", "E", lambda w: w.board.turn(1)),
    None,
    Command("encounter", "&Title, notes and map…", "", lambda w: w.editors.edit_encounter()),
    Command("rules", "&House rules…", "Ctrl+R", lambda w: w.editors.house_rules()),
]
