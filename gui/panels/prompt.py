"""The question that play is waiting on. It takes the strip's place, and is never modal."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFrame, QVBoxLayout, QWidget

from outflank.core.model.requests import Choice, Roll
from outflank.gui.base import theme
from outflank.gui.base.words import caption, plain_label, tooltip
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.backdrop import call_attention
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.die_field import DieField
from outflank.gui.widgets.flow import Flow


def _needed(roll: Roll) -> str:
    if roll.need is not None:
        return f"; it needs {roll.need} or more"
    return "" if roll.most is None else f"; it needs {roll.most} or less"


class Prompt(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        call_attention(self)
        self.question, self.flow = plain_label(bold=True, wrap=True), Flow()
        self.problem = plain_label(colour=theme.RED, wrap=True)
        self.field: DieField | None = None  # of a roll
        self.entry: DieField | None = None  # where digits go, at a roll or a choice
        self._remember: QCheckBox | None = None
        self._answering = False
        # A roll is asked for in one row, which leaves the log a line more. Options go underneath.
        self._row, words = QBoxLayout(QBoxLayout.Direction.TopToBottom, self), QVBoxLayout()
        self._row.setContentsMargins(12, 4, 12, 4)
        self._row.setSpacing(4)
        self._row.addLayout(words, 1)
        self._row.addWidget(self.flow)
        words.setSpacing(0)
        words.addWidget(self.question)
        words.addWidget(self.problem)
        controller.changed.connect(self._refresh)
        controller.refused.connect(self._try_again)

    def _try_again(self, problem: str) -> None:
        if self.entry and self._answering:
            self.entry.selectAll()
            self.problem.setText(problem)
            self.problem.show()

    def answer(self, value: int | None) -> None:
        self._give(partial(self._controller.game.answer, value))

    def _give(self, answer: Callable[[bool], None]) -> None:
        remember = self._remember is not None and self._remember.isChecked()
        if not self.isHidden():
            self._answering = True
            self._controller.attempt(lambda: answer(remember))
            self._answering = False

    def accept(self) -> None:
        """Answer with the number typed. With none, roll the dice or take the advised option."""
        game, number = self._controller.game, self.entry.number if self.entry else None
        if self.field:
            self.answer(number)
        elif number is None:
            self.answer(game.request.advised if isinstance(game.request, Choice) else 0)
        elif game.leads_to_a_d20:
            self._give(partial(game.agree, number))
        else:
            self.answer(number - 1)

    def _pick(self, option: int) -> None:
        """Answer with an option. A click on yes keeps the die that has been typed for it."""
        typed = self.entry is not None and self.entry.number is not None
        self.accept() if option == 0 and typed and self._controller.game.leads_to_a_d20 else self.answer(option)

    def answer_always(self, yes: bool) -> None:
        if self._remember:
            self._remember.setChecked(True)
            self._pick(0) if yes else self.decline()

    def decline(self) -> None:
        if isinstance(request := self._controller.game.request, Choice):
            self.answer(len(request.options) - 1)

    def _refresh(self) -> None:
        game, fog = self._controller.game, self._controller.fog
        request, asked = game.request, game.scene.get(game.request.figure if game.request else None)
        if fog and asked and asked.bot and asked.side != fog.side:
            request = None  # the enemy's own business
        self.field = self.entry = self._remember = None
        self.setVisible(request is not None)
        self.problem.hide()
        if request is None:
            self.flow.fill(())
            return
        self.setToolTip(tooltip(self._controller.game.scene.rules, [request.rule]))
        widgets = self._choice(request) if isinstance(request, Choice) else self._roll(request)
        self._row.setDirection(QBoxLayout.Direction.LeftToRight if self.field else QBoxLayout.Direction.TopToBottom)
        self.flow.fill(widgets, wraps=not self.field)
        if self.field:
            self.field.setFocus()
        elif self.entry:
            self.entry.setVisible(game.leads_to_a_d20)  # or else when a digit is typed

    def _choice(self, choice: Choice) -> list[QWidget]:
        self.question.setText(self._controller.scrubbed(choice.question))
        widgets: list[QWidget] = []
        last = len(choice.options) - 1
        for number, option in enumerate(choice.options):
            main = number == choice.advised
            tip = "Press Enter" if main else "Press N" if number == last else f"Type {number + 1}, then Enter"
            tip = "Or type its d20" if number == 0 and not main and self._controller.game.leads_to_a_d20 else tip
            widgets.append(button(self._controller.scrubbed(option), partial(self._pick, number), tip, main))
        if choice.reaction:
            name = self._controller.game.scene[choice.figure].name
            self._remember = QCheckBox(caption(f"Always answer so for {name}"))
            self._remember.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            widgets.append(self._remember)
        self.entry = DieField("or type the d20" if self._controller.game.leads_to_a_d20 else f"1 to {last + 1}")
        self.entry.returnPressed.connect(self.accept)
        return [*widgets, self.entry]

    def _roll(self, roll: Roll) -> list[QWidget]:
        soak = f", taking {roll.soak} off each die but leaving it at least 1" if roll.soak else ""
        fog = self._controller.fog
        need = "" if fog and not fog.numbers else _needed(roll)
        roller = None if roll.side else self._controller.game.scene.get(roll.figure)
        who = f"{roller.name} rolls" if roller and roller.name not in roll.why else "roll"
        self.question.setText(self._controller.scrubbed(f"{roll.why}: {who} {roll.dice}{soak}{need}."))
        self.field = self.entry = DieField("{} to {}".format(*roll.span))
        self.field.setAccessibleName(self.question.text())
        self.field.returnPressed.connect(self.accept)
        roll_it = button("Roll it for me", partial(self.answer, None), "Or press Enter with nothing typed")
        return [self.field, button("Enter", self.accept, main=True), roll_it]
