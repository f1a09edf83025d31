"""The referee's last word: hit points, conditions, leave for a refused action, a changed roll, a note."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from outflank.core.model.battle import Action, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import LONGEST_NOTE
from outflank.core.play.game.table_source import forced
from outflank.core.play.setup.rulings import deciding_roll, with_hit_points
from outflank.gui.base.words import caption
from outflank.gui.board.tool import Tool
from outflank.gui.features.referee.bar import Bar, Field
from outflank.gui.features.referee.hands import pop_up, whom
from outflank.gui.panels.menus import add_conditions
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.die_field import DieField

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


class Rulings(Tool):
    """It is a tool in hand while its bar is open, so that Esc shuts that."""

    def __init__(self, window: "Window") -> None:
        self._window, self._controller, self._board = window, window.controller, window.board
        self._allow: Callable[[], object] | None = None
        self._lasting = False  # whether the bar stays open while play goes on
        self.bar = Bar("The referee’s word")
        window.put_under_board(self.bar)
        self._controller.changed.connect(self._changed)
        self._controller.loaded.connect(self.step_back)

    def _open(self, words: str, widgets: Sequence[QWidget], wide: QWidget | None = None, lasting: bool = False) -> None:
        self._allow, self._lasting = None, lasting
        self.bar.fill(words, [*widgets, button("Cancel", self.step_back, "Esc")], wide)
        self._board.take_up(self)

    def step_back(self) -> bool:
        if self in self._board.tools:
            self._allow = None
            (self._window.prompt.field or self._board).setFocus()
            self.bar.hide()
            self._board.put_down(self)
        return True

    def _changed(self) -> None:
        if not self._lasting:
            self.step_back()

    def _ask(self, words: str, field: Field, deed: str, done: Callable[[], bool]) -> None:
        def enter() -> None:
            self.step_back() if done() else field.selectAll()

        field.returnPressed.connect(enter)
        self._open(words, [field, button(deed, enter, "Enter", main=True)], field, lasting=True)
        field.setFocus()

    # A figure

    def real_dice(self, whole_side: bool) -> None:
        if figure := self._controller.figure or whom(self._controller):
            own = [each for each in self._controller.battle.figures if each.side == figure.side]
            own = own if whole_side else self._several(figure)
            self._controller.use_real_dice({each.id for each in own}, not all(each.real_dice for each in own))

    def hide(self) -> None:
        if figure := whom(self._controller):
            self._controller.hide({each.id for each in self._several(figure)}, not figure.hidden)

    def _several(self, figure: Figure) -> list[Figure]:
        """All that are selected, if it is among them."""
        selection = self._window.muster.selection
        return selection.figures if figure.id in selection.ids else [figure]

    def conditions(self) -> None:
        if figure := whom(self._controller):
            menu = QMenu(self._window)
            menu.addAction(caption(f"{figure.name} is")).setEnabled(False)
            add_conditions(menu, self._controller, figure)
            pop_up(self._window, menu, figure)

    def hit_points(self) -> None:
        if figure := whom(self._controller):
            field = Field("Hit points", "-3 hurts, +2 heals, 7 sets", 6)
            words = f"{figure.name} has {figure.hp} of {figure.max_hp} hit points"
            self._ask(words, field, "Set", lambda: self._set_hit_points(figure, field.text()))

    def _set_hit_points(self, figure: Figure, text: str) -> bool:
        game = self._controller.game
        return self._controller.attempt(lambda: game.edit(*with_hit_points(game.scene, figure.id, text)))

    # The fight

    def note(self) -> None:
        field, controller = Field("Note", "For the log. The players never see it.", LONGEST_NOTE), self._controller
        self._ask("Note", field, "Add", lambda: controller.attempt(lambda: controller.game.note(field.text())))

    def offer_leave(self, action: Action, d20: int | None) -> None:
        reason, allow = self._controller.refusal(action), partial(self._controller.allow, action, d20)
        if reason and not self._window.referee.typing:
            self._open(f"{reason.text}.", [button("Allow it anyway", allow, "Y", main=True)])
            self._allow = allow

    def allow(self) -> None:
        controller, action = self._controller, self._controller.subject
        if self._allow:
            self._allow()
        elif action and controller.refusal(action):
            controller.allow(action, controller.d20)
        else:
            controller.refused.emit("Nothing has been refused.")

    def declare(self) -> None:
        controller = self._controller
        if not controller.game.fight_on:
            controller.refused.emit("No fight is under way.")
            return
        verdicts = {f"{titled(side)} win": side for side in controller.battle.sides} | {"A draw": None}
        ends = (partial(controller.attempt, partial(controller.game.declare, side)) for side in verdicts.values())
        self._open("End the fight as it stands", [button(*each) for each in zip(verdicts, ends, strict=True)])

    # A roll

    def _rolled(self) -> bool:
        if not self._controller.game.rolls:
            self._controller.refused.emit("Nothing was just rolled. For an earlier roll, click its line in the log.")
        return bool(self._controller.game.rolls)

    def _change(self, number: int, total: int | None) -> None:
        self._controller.attempt(lambda: self._controller.game.change_roll(number, total))

    def reroll(self) -> None:
        if self._rolled():
            self._change(deciding_roll(self._controller.game.rolls), None)

    def change_roll(self) -> None:
        if not self._rolled():
            return
        rolls, which, field = self._controller.game.rolls, QComboBox(), DieField("Total")
        which.setAccessibleName("Which roll")
        which.setMinimumWidth(120)
        which.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        which.addItems([f"{total}: {roll.why}" for roll, total in rolls])
        field.setFixedWidth(76)
        field.setToolTip("Type the total that it should be, and press Enter. Up and Down pick another roll.")
        field.stepped.connect(lambda by: which.setCurrentIndex((which.currentIndex() + by) % len(rolls)))
        field.returnPressed.connect(lambda: self._change(which.currentIndex(), field.number))

        def force(passes: bool) -> None:
            self._change(which.currentIndex(), forced(rolls[which.currentIndex()][0], passes))

        def follow() -> None:
            roll = rolls[which.currentIndex()][0]
            field.setPlaceholderText("{} to {}".format(*roll.span))
            succeeds.setEnabled(forced(roll, True) is not None)
            fails.setEnabled(forced(roll, False) is not None)

        succeeds, fails = button("Succeeds", partial(force, True)), button("Fails", partial(force, False))
        again = button("Reroll", lambda: self._change(which.currentIndex(), None), "Enter, with nothing typed")
        which.currentIndexChanged.connect(follow)
        which.setCurrentIndex(deciding_roll(rolls))
        follow()
        self._open("Change", [which, field, succeeds, fails, again], which)
        field.setFocus()
