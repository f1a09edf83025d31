"""The bar that reminds the referee of a power that the engine cannot run, with its save ready to roll."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Event, titled
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.model.power_words import sentence
from outflank.core.play.game.moments import Moment
from outflank.core.play.odds.victims import saving_throw
from outflank.core.report.cards import save_words
from outflank.core.rules.powers.targets import area_of, caught_by, save_bonus
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.die_field import DieField
from outflank.gui.widgets.notice_bar import NoticeBar


class _Due(NamedTuple):
    cursor: int
    moment: Moment  # that it came with, so that undoing that takes it away
    event: Event


def _savers(scene: Scene, owner: Figure, power: Power, event: Event) -> list[Figure]:
    """Those on whom a reminder's power falls."""
    if target := scene.get(event.target):
        return [target] if target.standing else []
    spreads = power.area.shape not in ("one", "self")
    return caught_by(scene, owner, power, event.squares or area_of(scene, owner, power)) if spreads else []


class Reminders:
    """Shows reminders one at a time. Play goes on meanwhile, and each waits until the referee is done with it."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._controller = shell, shell.controller
        self.bar = NoticeBar(shell.under_board, "A reminder")
        self._due: list[_Due] = []
        self._shown: object = None
        self._result = ""  # of the saves that have been rolled for the first
        self._rolling_from: int | None = None
        self._controller.changed.connect(self._refresh)

    def add(self, cursor: int) -> None:
        """Take in the reminders of the moment at this place in the history."""
        moment = self._controller.game.moments[cursor]
        for event in moment.events:
            same = (due for due in self._due if due.event.text == event.text)
            if event.kind == "reminder" and not any(same):
                self._due.append(_Due(cursor, moment, event))
        self._refresh()

    def _refresh(self) -> None:
        game, first = self._controller.game, self._due[:1]
        self._due = [
            due
            for due in self._due
            if due.cursor <= game.cursor and game.moments[due.cursor] is due.moment and game.scene.get(due.event.figure)
        ]
        if self._due[:1] != first or (self._rolling_from or 0) > game.cursor:
            self._result, self._rolling_from = "", None
        if self._rolling_from is not None and not game.request:
            saves = (event for each in game.moments[self._rolling_from : game.cursor + 1] for event in each.events)
            told = [(game.scene.get(each.figure), each.passed) for each in saves if each.passed is not None]
            self._result = " ".join(f"{it.name} {'saves' if passed else 'fails'}." for it, passed in told if it)
            self._rolling_from = None
        if not (self._controller.refereeing and self._due):
            self._shown = None
            self.bar.hide()
        elif (shown := (self._due[0].event, len(self._due), self._result, bool(game.request))) != self._shown:
            self._shown = shown
            self._show(self._due[0].event)

    def _show(self, event: Event) -> None:
        scene, power = self._controller.game.scene, event.power
        assert power is not None and event.figure is not None
        owner, target = scene[event.figure], scene.get(event.target)
        words = titled(power.text.rstrip(".")) + "." if power.text else sentence(power)
        text = f"{owner.name}’s {power.called.lower()}{f', on {target.name}' if target else ''}: {words} {self._result}"
        more = len(self._due) - 1
        controls = [] if self._result else self._save_controls(owner, power, _savers(scene, owner, power, event))
        for control in controls:
            control.setEnabled(self._controller.game.request is None)  # the open question comes first
        self.bar.say(text.strip(), *controls, button(f"Next ({more} more)" if more else "Done", self._done))

    def _save_controls(self, owner: Figure, power: Power, savers: list[Figure]) -> list[QWidget]:
        if power.save is None or not savers:
            return []
        controller, against, ids = self._controller, power.save.against, [each.id for each in savers]
        bonus = save_bonus(controller.game.scene, owner, power, savers[0]) if len(ids) == 1 else power.save.bonus

        def roll(d20: int | None = None) -> None:
            game = controller.game
            self._rolling_from = game.cursor + 1
            if not controller.attempt(partial(game.call_for_saves, ids, against, bonus, d20)):
                self._rolling_from = None

        if ids[1:]:
            return [button(f"Roll {len(ids)} saves", roll, f"Against {against}", main=True)]
        need, die = saving_throw(controller.game.scene, owner, power, savers[0]), DieField("or type it")
        die.returnPressed.connect(lambda: roll(die.number))
        return [button(f"Roll: {save_words(need)}", roll, f"Against {against}", main=True), die]

    def _done(self) -> None:
        del self._due[0]
        self._result, self._rolling_from = "", None
        self._shell.restore_focus()
        self._refresh()
