"""The context menus of the board and the roster. Features add to them through `Events`, for a referee."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu

from outflank.core.play.game.sides import players_side
from outflank.gui.base.words import caption
from outflank.gui.panels.menus import figure_menu
from outflank.gui.shell import Shell


def on_board(shell: Shell, pixel: QPoint) -> None:
    board, commands = shell.board, shell.commands
    if figure := board.pointer.figure_at(QPointF(pixel)):
        _on_figure(shell, figure.id, board.mapToGlobal(pixel))
        return
    menu, at = QMenu(shell.window), board.camera.square(QPointF(pixel))
    if not shell.controller.refereeing:
        menu.addActions([commands[name] for name in ("fit", "fog", "fog-numbers")])
    else:
        menu.addAction("Add a figure here…", partial(shell.editors.add_figure, at))
        menu.addActions([commands["encounter"], commands["fit"]])
        shell.events.square_menu.emit(menu, at)
    _pop_up(shell, menu, board.mapToGlobal(pixel))


def on_roster(shell: Shell, pixel: QPoint) -> None:
    if (id := shell.roster.id_at(shell.roster.indexAt(pixel))) is not None:
        _on_figure(shell, id, shell.roster.mapToGlobal(pixel))


def _on_figure(shell: Shell, id: int, at: QPoint) -> None:
    controller, actor = shell.controller, shell.controller.figure
    figure = controller.game.scene[id]
    ours = controller.fog.side if controller.fog else players_side(controller.battle)
    if not controller.refereeing and figure.side != ours and (controller.fog or figure.bot):
        return
    controller.select(id)
    menu = figure_menu(shell.window, controller, shell.commands, figure)  # it fills itself as it opens
    if actor and actor.id != id and actor.able:
        # The only way to aim at an ally, which a plain click would select.
        text = caption(f"Make it the target of {actor.name}")
        menu.aboutToShow.connect(lambda: menu.addAction(text, partial(controller.select, actor.id, id)))
    if controller.refereeing:
        menu.aboutToShow.connect(lambda: shell.events.figure_menu.emit(menu, id))
    _pop_up(shell, menu, at)


def _pop_up(shell: Shell, menu: QMenu, at: QPoint) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # The pointer goes to the menu without ever seeming to leave the figure.
    shell.controller.hover(None)
    menu.popup(at)
