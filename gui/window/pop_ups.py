"""The context menus of the board and the roster. Desks add to them through the window's signals, but not in the fog."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu

from outflank.gui.base.words import caption
from outflank.gui.panels.menus import figure_menu

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


def on_board(window: "Window", pixel: QPoint) -> None:
    board, commands = window.board, window.commands
    if figure := board.pointer.figure_at(QPointF(pixel)):
        _on_figure(window, figure.id, board.mapToGlobal(pixel))
        return
    menu, at = QMenu(window), board.camera.square(QPointF(pixel))
    if window.controller.fog:
        menu.addActions([commands[name] for name in ("fit", "fog", "fog-numbers")])
    else:
        menu.addAction("Add a figure here…", partial(window.editors.add_figure, at))
        menu.addActions([commands["encounter"], commands["fit"]])
        window.square_menu.emit(menu, at)
    _pop_up(window, menu, board.mapToGlobal(pixel))


def on_roster(window: "Window", pixel: QPoint) -> None:
    if (id := window.roster.id_at(window.roster.indexAt(pixel))) is not None:
        _on_figure(window, id, window.roster.mapToGlobal(pixel))


def _on_figure(window: "Window", id: int, at: QPoint) -> None:
    controller, actor = window.controller, window.controller.figure
    figure = controller.game.scene[id]
    if controller.fog and figure.side != controller.fog.side:
        return
    controller.select(id)
    menu = figure_menu(window, controller, window.commands, figure)  # it fills itself as it opens
    if actor and actor.id != id and actor.able:
        # The only way to aim at an ally, which a plain click would select.
        text = caption(f"Make it the target of {actor.name}")
        menu.aboutToShow.connect(lambda: menu.addAction(text, partial(controller.select, actor.id, id)))
    if not controller.fog:
        menu.aboutToShow.connect(lambda: window.figure_menu.emit(menu, id))
    _pop_up(window, menu, at)


def _pop_up(window: "Window", menu: QMenu, at: QPoint) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # The pointer goes to the menu without ever seeming to leave the figure.
    window.controller.hover(None)
    menu.popup(at)
