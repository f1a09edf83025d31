"""The referee's rulings: hit points, conditions, allowing a refused action, a changed roll, a note."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton

from outflank.core.errors import BadInput
from outflank.core.model.battle import Action, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import LONGEST_NOTE
from outflank.core.play.game.table_source import forced
from outflank.core.play.setup.rulings import deciding_roll, for_each, says_dead, with_condition, with_hit_points
from outflank.core.rules.rulesets import settable_conditions
from outflank.gui.base.words import caption
from outflank.gui.features.referee.keyboard import figure_to_rule_on, pop_up
from outflank.gui.features.referee.ruling_bar import RulingBar, text_field
from outflank.gui.panels.menus import add_conditions
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import with_name
from outflank.gui.widgets.die_field import DieField
from outflank.gui.widgets.own_keys import is_typing


class Rulings:
    """Asks for rulings in the bar under the board, and makes them."""

    def __init__(self, shell: Shell, bar: RulingBar) -> None:
        self._shell, self._controller, self._board, self._bar = shell, shell.controller, shell.board, bar
        self._allow: QPushButton | None = None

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
        if several := self._controller.selected_figures:
            self.ask_for_condition(several[0].id)
        elif figure := figure_to_rule_on(self._controller):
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
        length, source = text_field("Length", "3, 2 turns, 5 days", 20), text_field("Source", "Source, if any", 40)
        length.setToolTip("A bare number is rounds. With no length, it lasts until it is taken off.")
        length.setFixedWidth(length.fontMetrics().horizontalAdvance(length.placeholderText()) + 24)

        def apply() -> None:
            if not all(controller.game.scene.get(each.id) for each in figures):
                raise BadInput("that figure is no longer on the board")
            rule = partial(with_condition, name=name.currentText(), length=length.text(), source=source.text())
            controller.record(*for_each(controller.game.scene, [each.id for each in figures], rule))

        figures = self._several(controller.game.scene[id])
        words = f"{figures[0].name} is" if len(figures) == 1 else f"{len(figures)} figures are"
        self._bar.ask(words, [name, length, source], "OK", lambda: controller.attempt(apply))

    def hit_points(self) -> None:
        controller, game = self._controller, self._controller.game
        if not (figures := controller.selected_figures or list(filter(None, [figure_to_rule_on(controller)]))):
            return
        field = text_field("Hit points", "-3 hurts, +2 heals, 7 sets, or dead", 6)
        one, ids = figures[0], [each.id for each in figures]

        def apply() -> None:
            label, battle = for_each(game.scene, ids, partial(with_hit_points, text=field.text()))
            game.edit(label, controller.as_watched(battle), as_wounds=not says_dead(field.text()))

        words = (
            f"Hit points of {len(ids)} figures" if ids[1:] else f"{one.name} has {one.hp} of {one.max_hp} hit points"
        )
        self._bar.ask(words, [field], "Set", lambda: controller.attempt(apply))

    # The fight

    def note(self) -> None:
        field, controller = text_field("Note", "For the log. The players never see it.", LONGEST_NOTE), self._controller
        self._bar.ask("Note", [field], "Add", lambda: controller.attempt(lambda: controller.game.note(field.text())))

    def offer_override(self, action: Action, d20: int | None) -> None:
        reason, allow = self._controller.refusal(action), partial(self._controller.allow, action, d20)
        if reason and not (is_typing() and self._bar.notice.isAncestorOf(self._shell.window.focusWidget())):
            self._allow = button("Allow it anyway", allow, "Y")
            self._bar.open(f"{reason.text}.", [self._allow], close="Leave it")

    def allow(self) -> None:
        controller, action = self._controller, self._controller.subject
        if self._allow and self._bar.shows(self._allow):
            self._allow.click()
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
        self._bar.open("End the fight as it stands", [button(*each) for each in zip(verdicts, ends, strict=True)])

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
        self._bar.open("Change", [which, field, succeeds, fails, again], which)
        field.setFocus()
