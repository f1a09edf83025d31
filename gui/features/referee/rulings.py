"""The referee's rulings: hit points, conditions, allowing a refused action, a changed roll, a note."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QWidget

from outflank.core.errors import BadInput
from outflank.core.model.battle import Action, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import LONGEST_NOTE
from outflank.core.play.game.table_source import forced
from outflank.core.play.setup.rulings import deciding_roll, with_condition, with_hit_points
from outflank.core.rules.rulesets import settable_conditions
from outflank.gui.base.words import caption
from outflank.gui.board.tool import Tool
from outflank.gui.features.referee.keyboard import figure_to_rule_on, pop_up
from outflank.gui.panels.menus import add_conditions
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import with_name
from outflank.gui.widgets.die_field import ENTER, DieField
from outflank.gui.widgets.notice_bar import NoticeBar
from outflank.gui.widgets.own_keys import is_typing, keep_keys, protect_typing


def _field(name: str, hint: str, longest: int) -> QLineEdit:
    field = QLineEdit(placeholderText=hint, maxLength=longest)
    field.setObjectName("die")
    field.setAccessibleName(name)
    return field


class Rulings(Tool):
    """Asks for a ruling in a bar under the board. It is a tool of the board meanwhile, so that Esc shuts the bar."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._controller, self._board = shell, shell.controller, shell.board
        self._allow: Callable[[], object] | None = None
        self._lasting = False  # whether the bar stays open while play goes on
        self.bar = NoticeBar(shell.under_board, "The referee’s ruling", bold=True)
        protect_typing(self.bar)
        self._controller.changed.connect(self._changed)
        self._controller.loaded.connect(self.step_back)

    def _open(self, words: str, widgets: Sequence[QWidget], wide: QWidget | None = None, lasting: bool = False) -> None:
        self._allow, self._lasting = None, lasting
        self.bar.say(words, *widgets, button("Cancel", self.step_back, "Esc"), wide=wide)
        self._board.add_tool(self)

    def step_back(self) -> bool:
        if self in self._board.tools:
            self._allow = None
            self._shell.restore_focus()
            self.bar.hide()
            self._board.remove_tool(self)
        return True

    def _changed(self) -> None:
        if not self._lasting:
            self.step_back()

    def _ask(self, words: str, fields: Sequence[QLineEdit | QComboBox], verb: str, done: Callable[[], bool]) -> None:
        """Open the bar on some fields. Enter calls `done`, which returns whether the bar may close."""
        lines = [line for each in fields if (line := each.lineEdit() if isinstance(each, QComboBox) else each)]

        def enter() -> None:
            if done():
                self.step_back()
            else:
                next((line for line in lines if line.hasFocus()), lines[0]).selectAll()

        own_keys = (*ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Backtab) if len(fields) > 1 else ENTER
        for field, line in zip(fields, lines, strict=True):
            keep_keys(field, lambda key: key.key() in own_keys)
            line.returnPressed.connect(enter)
        self._open(words, [*fields, button(verb, enter, "Enter", main=True)], fields[-1], lasting=True)
        fields[0].setFocus()

    # A figure

    def real_dice(self, whole_side: bool) -> None:
        if figure := self._controller.figure or figure_to_rule_on(self._controller):
            own = [each for each in self._controller.battle.figures if each.side == figure.side]
            own = own if whole_side else self._several(figure)
            self._controller.use_real_dice({each.id for each in own}, not all(each.real_dice for each in own))

    def hide(self) -> None:
        if figure := figure_to_rule_on(self._controller):
            self._controller.hide({each.id for each in self._several(figure)}, not figure.hidden)

    def _several(self, figure: Figure) -> list[Figure]:
        """The figures that a ruling on this one applies to: all that are selected, if it is among them."""
        return self._controller.selected_figures if figure.id in self._controller.selected_ids else [figure]

    def conditions(self) -> None:
        if figure := figure_to_rule_on(self._controller):
            menu = QMenu(self._shell.window)
            menu.addAction(caption(f"{figure.name} is")).setEnabled(False)
            add_conditions(menu, self._controller, figure)
            pop_up(self._board, menu, figure)

    def ask_for_condition(self, id: int) -> None:
        """Ask for a condition by name, known or new, with a length and a source."""
        controller, name = self._controller, with_name("Condition", QComboBox(editable=True))
        name.addItems(settable_conditions(controller.battle.rules))
        name.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        name.setMinimumWidth(160)
        name.setCurrentIndex(-1)
        if line := name.lineEdit():
            line.setPlaceholderText("Pick or type one")
        length, source = _field("Length", "3, or 2 turns", 20), _field("Source", "Source, if any", 40)
        length.setToolTip("A bare number is rounds. With no length, it lasts until it is taken off.")
        length.setFixedWidth(length.fontMetrics().horizontalAdvance(length.placeholderText()) + 24)

        def apply() -> None:
            if controller.game.scene.get(id) is None:
                raise BadInput("that figure is no longer on the board")
            label, battle = with_condition(controller.game.scene, id, name.currentText(), length.text(), source.text())
            controller.game.edit(label, controller.as_watched(battle))

        words = f"{controller.game.scene[id].name} is"
        self._ask(words, [name, length, source], "OK", lambda: controller.attempt(apply))

    def hit_points(self) -> None:
        if figure := figure_to_rule_on(self._controller):
            field = _field("Hit points", "-3 hurts, +2 heals, 7 sets", 6)
            words = f"{figure.name} has {figure.hp} of {figure.max_hp} hit points"
            self._ask(words, [field], "Set", lambda: self._set_hit_points(figure, field.text()))

    def _set_hit_points(self, figure: Figure, text: str) -> bool:
        game = self._controller.game
        return self._controller.attempt(lambda: game.edit(*with_hit_points(game.scene, figure.id, text)))

    # The fight

    def note(self) -> None:
        field, controller = _field("Note", "For the log. The players never see it.", LONGEST_NOTE), self._controller
        self._ask("Note", [field], "Add", lambda: controller.attempt(lambda: controller.game.note(field.text())))

    def offer_override(self, action: Action, d20: int | None) -> None:
        reason, allow = self._controller.refusal(action), partial(self._controller.allow, action, d20)
        if reason and not (is_typing() and self.bar.isAncestorOf(self._shell.window.focusWidget())):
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
