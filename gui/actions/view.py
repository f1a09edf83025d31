"""The View menu."""

from outflank.gui.actions.command import Command, Menu


def _overlay(name: str, text: str, key: str, glyph: str, tip: str) -> Command:
    return Command(
        name, text, key, lambda w: w.board.show_overlay(name, w.commands[name].isChecked()), glyph, tip, True
    )


MENU: Menu = [
    _overlay("arcs", "&Arcs", "Ctrl+1", "compass-outline", "Front, flank and rear squares, with their modifiers"),
    _overlay(
        "reach",
        "&Reach",
        "Ctrl+2",
        "spear",
        "Squares that the weapon reaches (dashed) and those too close (hatched)",
    ),
    _overlay("engagement", "&Engagement", "Ctrl+3", "sword-cross", "Who engages whom"),
    _overlay("moves", "&Moves", "Ctrl+4", "shoe-print", "Where the selected figure can go; red squares are threatened"),
    _overlay("chances", "&Chances", "Ctrl+5", "percent", "The chance to hit the chosen target from every square"),
    None,
    Command("zoom-in", "Zoom &in", "+; =", lambda w: w.board.zoom(1)),
    Command("zoom-out", "Zoom &out", "-", lambda w: w.board.zoom(-1)),
    Command("fit", "&Fit the map", "F", lambda w: w.board.fit(), "fit-to-screen-outline"),
    None,
    Command("dark", "&Dark theme", "Ctrl+T", lambda w: w.switch_theme(), ticked=False),
]
