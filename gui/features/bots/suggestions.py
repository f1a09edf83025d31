"""What the bot would do in a person's place: its best three, each one click from being done."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout

from outflank.core.engine.scene import Scene
from outflank.core.play.bots.plans import Plan
from outflank.core.play.game.bot_player import suggestions
from outflank.core.rules.powers.verbs import PowerVerb
from outflank.gui.base.words import caption, plain_label
from outflank.gui.session.controller import Controller


def _words(scene: Scene, plan: Plan) -> str:
    """A bot's reason, with the name of the spell or flask that it would use. In the log, the deed gives that."""
    verb = scene.rules.verbs[plan.action.name]
    unnamed = isinstance(verb, PowerVerb) or verb.aim == "block" or verb.spreads(scene, plan.action)
    means = f"{verb.label(scene, plan.action)}: " if unnamed else ""
    return f"{means}{scene[plan.action.figure].name} {plan.why}"


class Suggestions(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._about: object = None
        self.setObjectName("strip")
        self.heading = plain_label(bold=True)
        self.buttons = [QPushButton() for _ in range(3)]
        self.plans: list[Plan] = []
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 5, 12, 5)
        column.setSpacing(2)
        column.addWidget(self.heading)
        for number, button in enumerate(self.buttons):
            button.setStyleSheet("text-align: left; padding: 2px 8px")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setMinimumWidth(100)
            button.clicked.connect(partial(self._take, number))
            column.addWidget(button)
        self.hide()
        controller.view_changed.connect(self._follow)

    def suggest(self) -> None:
        controller = self._controller
        figure, scene = controller.figure, controller.game.scene
        if figure is None or figure.id not in controller.ready or controller.game.request:
            controller.refused.emit("Pick a figure whose turn it is, and ask again.")
            return
        self._about, self.plans = (scene, figure.id), suggestions(scene, figure)
        self.heading.setText(
            f"If a bot played {figure.name}" + (", best first:" if self.plans else ", it would do nothing now.")
        )
        for number, button in enumerate(self.buttons):
            button.setVisible(number < len(self.plans))
            button.setText(
                caption(f"{number + 1}. {_words(scene, self.plans[number])}") if number < len(self.plans) else ""
            )
        self.show()

    def _take(self, number: int) -> None:
        self._controller.act(self.plans[number].action)

    def _follow(self) -> None:
        if self._about != (self._controller.game.scene, self._controller.selected):
            self.hide()
