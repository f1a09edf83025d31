"""Playing from the keyboard: picking figures and targets, carrying a figure, and a list of all that it can do."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from outflank.core.board.squares import shifted
from outflank.core.engine.verbs import offers
from outflank.core.model.figure import Figure
from outflank.core.play.odds.survey import best_throw
from outflank.gui.base.words import caption
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.board.view import Board
from outflank.gui.panels.menus import figure_menu
from outflank.gui.session.controller import Controller
from outflank.gui.shell import Shell


def _picked(controller: Controller, figure: Figure | None) -> Figure | None:
    if figure is None:
        controller.refused.emit("Pick a figure first.")
    return figure


def figure_to_rule_on(controller: Controller) -> Figure | None:
    """The figure that a ruling is about: the one under the pointer, or else the target, or else the selected one."""
    ids = (controller.hovered, controller.target, controller.selected)
    return _picked(controller, next(filter(None, map(controller.game.scene.get, ids)), None))


def pop_up(board: Board, menu: QMenu, figure: Figure) -> None:
    """Open a menu beside the figure, with its first entry ready for Enter."""
    board.reveal(figure)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    corner = board.camera.pixel((figure.at[0] + figure.size, figure.at[1]))
    menu.popup(board.mapToGlobal(corner.toPoint()))
    # After `first.menu()`, PySide 6.9 would take the submenu for deleted.
    if (first := next(filter(QAction.isEnabled, menu.actions()), None)) and not QMenu.menuInAction(first):
        menu.setActiveAction(first)


class KeyboardMove(Tool):
    """Moves a figure with the arrow keys, like a drag with no button held."""

    hint = "Arrows move it, Q and E turn it, Enter or a click sets it down."

    def __init__(self, board: Board, controller: Controller) -> None:
        self._board, self._pointer = board, board.pointer
        controller.view_changed.connect(self._follow)

    def lift(self, figure: Figure, freely: bool) -> None:
        self._pointer.pick_up(figure, figure.at, freely)
        self._board.setFocus()
        self._board.add_tool(self)

    def _follow(self) -> None:
        if self._pointer.drag is None and self in self._board.tools:
            self._board.remove_tool(self)

    def key(self, event: QKeyEvent) -> bool:
        if (drag := self._pointer.drag) and event.key() in WAYS:
            self._pointer.drag_to(shifted(drag.at, WAYS[event.key()]))
        return event.key() in WAYS

    def move(self, event: QMouseEvent) -> bool:
        self._pointer.drag_to(self._board.camera.square(event.position()))
        return True

    def press(self, event: QMouseEvent) -> bool:
        return True

    def release(self, event: QMouseEvent) -> bool:
        return self.move(event) and self.confirm() if event.button() == Qt.MouseButton.LeftButton else self.step_back()

    def confirm(self) -> bool:
        self._board.remove_tool(self)
        self._pointer.drop()
        return True

    def step_back(self) -> bool:
        self._pointer.cancel()
        return True


class KeyboardPlay:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._controller, self._board = shell, shell.controller, shell.board
        self._move = KeyboardMove(self._board, self._controller)

    def _reveal(self, id: int | None) -> None:
        if figure := self._controller.known.get(id):
            self._board.reveal(figure)

    def select(self, by: int, anyone: bool = False) -> None:
        self._controller.select_next(by, anyone)
        self._reveal(self._controller.selected)

    def target(self, by: int) -> None:
        self._controller.target_next(by)
        self._reveal(self._controller.target)

    def _selected(self) -> Figure | None:
        return _picked(self._controller, self._controller.known.get(self._controller.selected))

    def move_figure(self, freely: bool) -> None:
        if figure := figure_to_rule_on(self._controller) if freely else self._selected():
            self._board.reveal(figure)
            self._move.lift(figure, freely)

    def throw(self) -> None:
        """Aim the selected figure's throw where it would do most good."""
        if figure := self._selected():
            scene = self._controller.known
            lobs = (
                each for each in offers(scene, figure) if each.verb.aim == "block" and "missile" in each.verb.timing
            )
            if offer := next(lobs, None):
                self._controller.aim(best_throw(scene, figure, scene.get(self._controller.target)) or offer.action)
            else:
                self._controller.refused.emit(f"{figure.name} has nothing to throw.")

    def list_actions(self) -> None:
        if (figure := self._selected()) is None:
            return
        controller, scene, subject = self._controller, self._controller.known, self._controller.subject
        target = scene.get(subject.target) if subject and subject.figure == figure.id else None
        menu = QMenu(self._shell.window)
        refused, headed = QMenu("Ruled out", menu), dict[str, QMenu]()
        for offer in (
            *(offers(scene, figure, target) if target else ()),
            *controller.offers_to(figure.id),
        ):
            aimed, heading = offer.action.target is not None, offer.verb.menu
            reason = controller.refusal(offer.action) if aimed else offer.refusal
            if offer.verb.aim == "square":
                menu.addActions([] if reason else [self._shell.commands["walk"]])
                continue
            if heading and heading not in headed:
                headed[heading] = (refused if reason else menu).addMenu(heading)
            aside = (
                reason.text
                if reason
                else target.name
                if target and aimed
                else offer.verb.short_note(scene, offer.action)
            )
            within = headed[heading] if heading else refused if reason else menu
            within.addAction(caption(f"{offer.label}\t{aside}".rstrip()), partial(controller.take, offer.action))
        if not refused.isEmpty():
            menu.addMenu(refused)
        menu.addSeparator()
        menu.addMenu(figure_menu(menu, controller, self._shell.commands, figure)).setText(caption(figure.name))
        pop_up(self._board, menu, figure)
