"""The View menu."""

from outflank.gui.window.actions.command import Command, Menu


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
    Command(
        "players",
        "&Players’ screen",
        "F9",
        lambda w: w.players.toggle_screen(),
        "television",
        "A second window that shows only what the party sees",
        False,
    ),
    Command("players-set-up", "&Set up the players’ screen…", "Shift+F9", lambda w: w.players.set_up_screen()),
    Command(
        "fog",
        "Fo&g for solo play",
        "F10",
        lambda w: w.players.toggle_fog(),
        "weather-fog",
        "See only what your side sees, while bots play the rest",
        False,
    ),
    Command("fog-numbers", "Enemies’ &numbers show in the fog", "", lambda w: w.players.toggle_numbers(), ticked=False),
    Command("forget", "Forge&t explored ground", "", lambda w: w.players.forget()),
    None,
    Command("keys", "&Keys…", "?", lambda w: w.show_keys()),
    Command("dark", "&Dark theme", "Ctrl+T", lambda w: w.switch_theme(), ticked=False),
]
