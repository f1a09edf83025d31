"""The commands that belong to no feature: files, undo, the two modes, questions and the view."""

from collections.abc import Callable
from functools import partial

from outflank.core.play.game.game import Game
from outflank.gui.base import theme, window_state
from outflank.gui.base.words import tooltip
from outflank.gui.board.layers import DANGER
from outflank.gui.panels.footer import Footer
from outflank.gui.panels.prompt import Prompt
from outflank.gui.session.commands import Command, Menu
from outflank.gui.session.undo import may_undo, redo, undo
from outflank.gui.shell import Shell
from outflank.gui.widgets.gestures import ZOOM_STEP


def add_basic_commands(shell: Shell, prompt: Prompt, footer: Footer) -> None:
    _add_file_commands(shell)
    _add_edit_commands(shell)
    _add_play_commands(shell, prompt)
    _add_view_commands(shell, footer)


def _add_file_commands(shell: Shell) -> None:
    documents, editors, add = shell.documents, shell.editors, partial(shell.commands.add, Menu.FILE, in_fog="allowed")
    add(
        10,
        Command("new", "&New…", "Ctrl+N", editors.new_encounter),
        Command("scenarios", "S&cenarios…", "Ctrl+G", editors.gallery, "view-grid-outline", "Pick a fight and a side"),
        Command(
            "generate",
            "&Generate an encounter…",
            "",
            partial(editors.gallery, True),
            tip="Of a chosen danger, for the saved party",
        ),
    )
    recent = shell.commands.add_submenu(Menu.FILE, 11, "Open &recent")
    recent.aboutToShow.connect(partial(documents.fill_recent, recent))
    add(12, Command("open", "&Open…", "Ctrl+O", documents.open))
    add(
        20,
        Command("save", "&Save", "Ctrl+S", documents.save, "content-save-outline"),
        Command("save-as", "Save &as…", "Ctrl+Shift+S", documents.save_as),
        Command("export", "&Export as an encounter file…", "", documents.export),
    )
    add(40, Command("quit", "&Quit", "Ctrl+Q", shell.window.close))


def _add_edit_commands(shell: Shell) -> None:
    controller, editors, commands = shell.controller, shell.editors, shell.commands

    def go(step: Callable[[Game], None]) -> Callable[[], object]:
        return lambda: controller.attempt(lambda: step(controller.game))

    def back(game: Game) -> None:
        undo(game, controller.fog)

    def name_the_steps() -> None:
        game = controller.game
        for name, possible, moment in (("undo", game.can_undo, game.cursor), ("redo", game.can_redo, game.cursor + 1)):
            what = f": {game.moments[moment].label}" if possible and not controller.fog else ""
            what += "\nIn iron mode it stops at the last die." * (game.iron and name == "undo")
            commands[name].setToolTip(tooltip(game.scene.rules, (), name.title() + what))

    controller.changed.connect(name_the_steps)
    commands.add(
        Menu.PLAY,
        20,
        Command("undo", "&Undo", "Ctrl+Z", go(back), "undo", enabled=lambda: may_undo(controller.game)),
        Command("redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y", go(redo), "redo", enabled=lambda: controller.game.can_redo),
        in_fog="allowed",
    )
    commands.add(Menu.FIGURES, 11, Command("add", "&Add a figure…", "A", editors.add_figure))
    commands.add(
        Menu.PREPARE,
        20,
        Command("encounter", "&Title, notes and map…", "", editors.edit_encounter),
        Command("rules", "&House rules…", "Ctrl+R", editors.house_rules),
    )


def _add_play_commands(shell: Shell, prompt: Prompt) -> None:
    controller, add = shell.controller, partial(shell.commands.add, Menu.PLAY, in_fog="allowed")

    def mode(name: str, text: str, key: str, tip: str, fighting: bool) -> Command:
        def is_on() -> bool:
            return controller.battle.fighting == fighting and not controller.battle.between_fights

        def switch() -> None:
            if not is_on():
                controller.attempt(controller.game.fight if fighting else controller.game.set_up)

        return Command(name, text, key, switch, tip=tip, checked=is_on)

    def always(yes: bool) -> Callable[[], object]:
        return partial(prompt.answer_always, yes)

    def confirm() -> None:
        if not shell.board.confirm():
            prompt.accept() if controller.game.request else controller.roll()

    add(
        10,
        mode("set-up", "&Set up", "F5", "Place and edit anyone", fighting=False),
        mode("fight", "&Fight", "F6", "Play by rounds and turns", fighting=True),
    )
    add(
        21,
        Command("roll", "Roll, or say yes", "Return; Enter", confirm, rare=True),
        Command("no", "Say no", "N", prompt.decline, rare=True),
        Command("always", "Say yes, and always", "Shift+Return; Shift+Enter", always(True), rare=True),
        Command("never", "Say no, and always", "Shift+N", always(False), rare=True),
        Command("back", "Put away the aim or the selection", "Esc", shell.board.step_back, rare=True),
    )
    add(
        50,
        Command("replay", "Re&play from here, or pause", "R", shell.replay.toggle),
        Command(
            "again",
            "Start this fight &again",
            "",
            lambda: controller.attempt(controller.game.start_again),
            tip="Put everything back as it was before the fight",
            enabled=lambda: controller.battle.round > 0 and not controller.game.iron,
        ),
    )


def _add_view_commands(shell: Shell, footer: Footer) -> None:
    board, add = shell.board, partial(shell.commands.add, Menu.VIEW, in_fog="allowed")

    def overlay(name: str, text: str, key: str, tip: str, glyph: str = "") -> Command:
        def shown() -> bool:
            return name in board.frame.shown

        def switch() -> None:
            board.show_overlay(name, not shown())

        return Command(name, text, key, switch, glyph, tip, checked=shown, rare=not glyph)

    tip = "Shade the board by danger to the selected figure, and mark the gaps in its side’s line"
    add(10, overlay(DANGER, "Da&nger", "Z", tip, "alert-outline"))
    advice = (
        overlay("arcs", "Show flanks and rears", "Ctrl+1", "The squares around a target that are worth something"),
        overlay("reach", "Show reach", "Ctrl+2", "Where a long weapon or a bow strikes"),
        overlay("engagement", "Show who fights whom", "Ctrl+3", "A band from each figure to its foe"),
        overlay("moves", "Show moves", "Ctrl+4", "Where the selected figure can go"),
        overlay("chances", "Show chances", "Ctrl+5", "The chance to hit the chosen target from every square"),
        overlay("threats", "Show threats", "Ctrl+6", "Who could reach a dragged figure, and where an enemy can strike"),
    )
    add(11, *advice)
    shell.commands.add_submenu(Menu.VIEW, 12, "&Advice on the board").addActions(
        [shell.commands[each.name] for each in advice]
    )
    add(13, Command("log", "Open the &log", "Ctrl+J", footer.toggle, "chevron-up", checked=lambda: footer.is_open))
    add(
        20,
        Command("zoom-in", "Zoom &in", "+; =", partial(board.zoom, ZOOM_STEP), rare=True),
        Command("zoom-out", "Zoom &out", "-", partial(board.zoom, 1 / ZOOM_STEP), rare=True),
        Command("frame", "F&rame the fight", "Shift+F", board.frame_fight),
        Command("fit", "&Fit the map", "F", board.fit),
    )
    add(41, Command("dark", "&Dark theme", "Ctrl+T", _switch_theme, checked=theme.is_dark))


def _switch_theme() -> None:
    theme.switch(not theme.is_dark())
    window_state.note("theme", "dark" if theme.is_dark() else "light")
