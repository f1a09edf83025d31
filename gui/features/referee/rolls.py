"""The referee's own rolls: a saving throw from everyone selected, and any dice."""

from functools import partial

from PySide6.QtWidgets import QSpinBox

from outflank.core.english import listed
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.moments import Moment
from outflank.core.rules.base.tables import SAVES
from outflank.gui.features.referee.keyboard import figure_to_rule_on
from outflank.gui.features.referee.ruling_bar import RulingBar, text_field
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import with_name

MOST_NAMED = 4
_USUAL_DICE = ("d4", "d6", "2d6", "d8", "d10", "d12", "d20", "d100")


def _named(figures: list[Figure]) -> str:
    more = len(figures) - MOST_NAMED + 1
    names = [each.name for each in figures]
    return listed(names if len(names) <= MOST_NAMED else [*names[:-more], f"{more} more"])


class Rolls:
    def __init__(self, shell: Shell, bar: RulingBar) -> None:
        self._controller, self._bar = shell.controller, bar
        self._called: tuple[int, Moment] | None = None  # where the saves that are still being rolled began
        shell.controller.changed.connect(self._tell_who_failed)

    def _savers(self) -> list[Figure]:
        """Those selected together who are still standing, or else the one figure that a ruling is about."""
        several = [each for each in self._controller.selected_figures if each.standing]
        return several or list(filter(None, [figure_to_rule_on(self._controller)]))

    def ask_for_save(self) -> None:
        if not (savers := self._savers()):
            return
        bonus = with_name("Modifier", QSpinBox(minimum=-20, maximum=20, prefix="at "), "Added to each roll")
        ids = [each.id for each in savers]
        kinds = [
            button(titled(kind), partial(lambda kind: self.save(kind, ids, bonus.value()), kind)) for kind in SAVES
        ]
        who = f"{savers[0].name} saves" if len(savers) == 1 else f"{len(savers)} save"
        self._bar.open(f"{who} against", [*kinds, bonus], compact=True)

    def save(self, against: str, ids: list[int] | None = None, bonus: int = 0) -> None:
        game, ids = self._controller.game, ids or [each.id for each in self._savers()]
        self._called = (game.cursor, game.moment) if len(ids) > 1 else None
        if not (ids and self._controller.attempt(lambda: game.call_for_saves(ids, against, bonus))):
            self._called = None

    def _tell_who_failed(self) -> None:
        """Sum up several saves once the last is in, and offer to select those who failed, for what follows."""
        game = self._controller.game
        if self._called is None or game.request:
            return
        (start, moment), self._called = self._called, None
        if game.cursor <= start or game.moments[start] is not moment:
            return
        saves = [event for each in game.moments[start + 1 : game.cursor + 1] for event in each.events]
        failed = [game.scene[each.figure] for each in saves if each.passed is False and each.figure is not None]
        if not failed:
            self._bar.open("Everyone saves.", [], close="Close")
            return
        select = button("Select them", partial(self._select, [each.id for each in failed]), "To hurt them, say")
        self._bar.open(f"{_named(failed)} fail{'s' * (len(failed) == 1)}.", [select], close="Close")

    def _select(self, ids: list[int]) -> None:
        self._bar.step_back()
        self._controller.several_wanted.emit(ids)

    def ask_for_dice(self) -> None:
        field, game = text_field("Dice", "2d6+1", 100), self._controller.game

        def roll(dice: str) -> bool:
            self._controller.attempt(lambda: self._bar.notice.words.setText(game.roll_dice(dice)))
            return False  # the bar stays, since one roll is seldom the last

        usual = [button(dice, partial(roll, dice)) for dice in _USUAL_DICE]
        for each in usual:
            each.setStyleSheet("padding: 5px 6px")
        field.setFixedWidth(field.fontMetrics().horizontalAdvance("2d6+1d4+10") + 14)
        self._bar.ask("Roll, for your eyes alone", [field], "", lambda: roll(field.text() or "d20"), usual)
