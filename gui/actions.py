"""The one table of the window's commands: their menus, words, keys and icons."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from outflank.gui import glyphs

if TYPE_CHECKING:
    from outflank.gui.window import Window


class Command(NamedTuple):
    name: str
    text: str
    keys: str
    run: Callable[["Window"], object]
    glyph: str = ""
    tip: str = ""
    ticked: bool | None = None  # None for one that is not a switch


def _overlay(name: str, text: str, key: str, glyph: str, tip: str) -> Command:
    return Command(
        name, text, key, lambda w: w.board.show_overlay(name, w.commands[name].isChecked()), glyph, tip, True
    )


MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("new", "&New…", "Ctrl+N", lambda w: w.editors.new_encounter()),
        Command(
            "scenarios",
            "S&cenarios…",
            "Ctrl+G",
            lambda w: w.editors.gallery(),
            "view-grid-outline",
            "Pick a fight and a side",
        ),
        Command("open", "&Open…", "Ctrl+O", lambda w: w.documents.open()),
        None,
        Command("save", "&Save", "Ctrl+S", lambda w: w.documents.save(), "content-save-outline"),
        Command("save-as", "Save &as…", "Ctrl+Shift+S", lambda w: w.documents.save_as()),
        Command("export", "&Export as an encounter file…", "", lambda w: w.documents.export()),
        None,
        Command(
            "print", "&Print…", "Ctrl+P", lambda w: w.editors.print_summary(), "printer-outline", "Print the summary"
        ),
        None,
        Command("quit", "&Quit", "Ctrl+Q", lambda w: w.close()),
    ],
    "&Edit": [
        Command("undo", "&Undo", "Ctrl+Z", lambda w: w.solo.undo(), "undo"),
        Command("redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y", lambda w: w.solo.redo(), "redo"),
        None,
        Command("add", "&Add a figure…", "A", lambda w: w.editors.add_figure()),
        Command("edit", "&Edit the figure…", "F2", lambda w: w.editors.edit_figure(w.controller.selected)),
        Command("copy", "&Copy the figure", "Ctrl+D", lambda w: w.controller.copy()),
        Command("delete", "&Delete the figure", "Del", lambda w: w.controller.delete()),
        Command("left", "Turn &left", "Q", lambda w: w.board.pointer.turn(-1)),
        Command("right", "Turn ri&ght", "E", lambda w: w.board.pointer.turn(1)),
        None,
        Command("encounter", "&Title, notes and map…", "", lambda w: w.editors.edit_encounter()),
        Command("rules", "&House rules…", "Ctrl+R", lambda w: w.editors.house_rules()),
    ],
    "&Play": [
        Command("set-up", "&Set up", "F5", lambda w: w.switch_mode(False), tip="Place and edit anyone", ticked=True),
        Command("fight", "&Fight", "F6", lambda w: w.switch_mode(True), tip="Play by rounds and turns", ticked=False),
        None,
        Command("roll", "&Roll, or say yes", "Return; Enter", lambda w: w.go_ahead()),
        Command("no", "Say n&o", "N", lambda w: w.prompt.decline()),
        Command("back", "&Let go of the aim or the selection", "Esc", lambda w: w.board.step_back()),
        Command("next", "&Next figure", "Tab", lambda w: w.select_next()),
        Command("end-turn", "&End turn", "Space", lambda w: w.solo.end_turn()),
        None,
        Command("replay", "Re&play from here, or pause", "R", lambda w: w.replay.toggle()),
        Command(
            "again",
            "Start &again",
            "",
            lambda w: w.controller.attempt(w.controller.game.start_again),
            tip="Put everything back as it was before the fight",
        ),
    ],
    "&Bots": [
        Command("suggest", "&Suggest", "S", lambda w: w.solo.bar.suggest(), tip="The bot's best three for this figure"),
        None,
        Command("bot-step", "Play one s&tep", ".", lambda w: w.solo.step()),
        Command("bot-side", "Play this si&de", "P", lambda w: w.solo.play_side(), tip="A bot plays this side's turn"),
        Command("bot-round", "Play the &round", "Shift+P", lambda w: w.solo.play_round()),
        Command(
            "bot-end",
            "Play to the &end",
            "Ctrl+Shift+P",
            lambda w: w.solo.play_to_the_end(),
            tip="Bots fight it to the end",
        ),
        Command("bot-stop", "Sto&p the bots", "X", lambda w: w.solo.stop()),
    ],
    "&View": [
        _overlay("arcs", "&Arcs", "Ctrl+1", "compass-outline", "Front, flank and rear squares, with their modifiers"),
        _overlay(
            "reach",
            "&Reach",
            "Ctrl+2",
            "spear",
            "Squares that the weapon reaches (dashed) and those too close (hatched)",
        ),
        _overlay("engagement", "&Engagement", "Ctrl+3", "sword-cross", "Who engages whom"),
        _overlay(
            "moves", "&Moves", "Ctrl+4", "shoe-print", "Where the selected figure can go; red squares are threatened"
        ),
        _overlay("chances", "&Chances", "Ctrl+5", "percent", "The chance to hit the chosen target from every square"),
        None,
        Command("zoom-in", "Zoom &in", "+; =", lambda w: w.board.zoom(1)),
        Command("zoom-out", "Zoom &out", "-", lambda w: w.board.zoom(-1)),
        Command("fit", "&Fit the map", "F", lambda w: w.board.fit(), "fit-to-screen-outline"),
    ],
}


def build_menus(window: "Window") -> tuple[dict[str, QAction], dict[str, QMenu]]:
    actions, menus = {}, {}
    for title, commands in MENUS.items():
        menus[title] = menu = window.menuBar().addMenu(title)
        for command in commands:
            if command is None:
                menu.addSeparator()
                continue
            actions[command.name] = action = menu.addAction(command.text, partial(command.run, window))
            action.setShortcuts(QKeySequence.listFromString(command.keys))
            action.setCheckable(command.ticked is not None)
            action.setChecked(bool(command.ticked))
            action.setIconText(action.iconText().rstrip("…"))
            key = command.keys.partition(";")[0]
            action.setToolTip((command.tip or action.iconText()) + f" ({key})" * bool(key))
            if command.glyph:
                action.setIcon(glyphs.icon(command.glyph))
                action.setIconVisibleInMenu(False)
    return actions, menus
