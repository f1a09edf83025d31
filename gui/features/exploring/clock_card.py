"""The card that shows between fights: the turn, the lights, what is wearing off, and what the party can do."""

from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from outflank.core.english import counted
from outflank.core.play.game import exploring
from outflank.core.play.game.sides import odds_side
from outflank.core.report.cards import Row
from outflank.core.report.clock import clock_face
from outflank.core.rules.dungeon.lights import cannot_light
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import plain_label
from outflank.gui.features.exploring.group_menu import light_words
from outflank.gui.features.exploring.offers import MEETING_ROLLS
from outflank.gui.paint.strokes import pen
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.flow import Flow
from outflank.gui.widgets.rows import CardRows

TURNS_AN_HOUR, MINUTES_A_TURN = 6, 10
MOST_ROWS = 5  # of conditions, the soonest to end first
SOON = 1  # turns
_COMMANDS = ("listen", "search", "pass-turn", "wanderers-check")


class _Dial(QWidget):
    """An hour in six wedges, filled up to the present turn."""

    def __init__(self) -> None:
        super().__init__()
        self.turn = 1
        self.setFixedSize(44, 44)

    def paintEvent(self, event: QPaintEvent) -> None:
        now, wedge = (self.turn - 1) % TURNS_AN_HOUR, 360 * 16 // TURNS_AN_HOUR
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.PAGE, 2))
            for number in range(TURNS_AN_HOUR):
                painter.setBrush(qcolor(theme.FAINT if number < now else theme.BLUE if number == now else theme.RULED))
                painter.drawPie(QRectF(self.rect()), 90 * 16 - number * wedge, -wedge)


def _elapsed(turns: int) -> str:
    hours, minutes = divmod(turns * MINUTES_A_TURN, 60)
    words = [f"{hours} h"] * bool(hours) + [f"{minutes} min"] * bool(minutes)
    return " ".join(words) or "A turn is ten minutes"


def _left(turns: int) -> str:
    return f"{counted(turns, 'turn')} left" if turns else "gone out"


class ClockCard(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._controller = shell.controller
        self.setAccessibleName("The clock")
        self.dial, self.turn = _Dial(), plain_label(scale=1.25, bold=True)
        self.elapsed, self.news = plain_label(colour=theme.MUTED, wrap=True), plain_label(wrap=True)
        self.rows, self.lighting = CardRows(self._controller), Flow()
        head, words, grid = QHBoxLayout(), QVBoxLayout(), QGridLayout()
        words.setSpacing(0)
        words.addWidget(self.turn)
        words.addWidget(self.elapsed)
        head.addLayout(words, 1)
        self.evening = button("The evening…", shell.commands["evening"].trigger, shell.commands["evening"].toolTip())
        head.insertWidget(0, self.dial)
        head.addWidget(self.evening)
        self.buttons: dict[str, QWidget] = {}
        for number, name in enumerate(_COMMANDS):
            action = shell.commands[name]
            self.buttons[name] = each = button(action.iconText(), action.trigger, action.toolTip())
            each.setIcon(action.icon())
            each.setIconSize(QSize(16, 16))
            grid.addWidget(each, *divmod(number, 2))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(head)
        column.addLayout(grid)  # above what comes and goes, so that the buttons keep still
        for widget in (self.news, self.rows, self.lighting):
            column.addWidget(widget)
        shell.cards.add_card(self)
        self._controller.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        controller, game, fog = self._controller, self._controller.game, self._controller.fog
        self.setVisible(game.battle.between_fights)
        if not game.battle.between_fights:
            return
        face = clock_face(game.scene)
        self.dial.turn = face.turn
        self.dial.update()
        self.turn.setText(f"Turn {face.turn}")
        self.elapsed.setText(_elapsed(face.turn - 1))
        events = fog.events(game.cursor) if fog else game.moment.events
        told = (each for each in events if each.kind != "edit" and not each.path)
        self.news.setText("" if game.moment.label in MEETING_ROLLS else "\n".join(each.text for each in told))
        self.news.setVisible(bool(self.news.text()))
        lights = [(f"{figure.name}’s {kind}", turns) for figure, kind, turns in face.lights]
        ending = [
            (f"{figure.name}: {name}", turns)
            for figure, name, turns in face.wearing_off
            if not fog or figure.side == fog.side
        ]
        timed = (*lights, *ending[:MOST_ROWS])
        rows = [Row(label, _left(turns), ("dungeon.clock",), -(turns <= SOON)) for label, turns in timed]
        if face.next_check and not fog:
            rows.append(Row("Next wandering check", f"in {counted(face.next_check, 'turn')}", ("dungeon.wanderers",)))
        self.rows.show_rows(rows)
        self.buttons["wanderers-check"].setVisible(not fog)
        self.evening.setVisible(game.battle.clock.fights > 0 and not fog)
        failing = [figure for figure, _, turns in face.lights if turns <= SOON]
        if game.battle.map.dark and not face.lights:
            party = (each for each in game.scene.figures if each.able and each.side == odds_side(game.battle))
            failing = [each for each in party if not cannot_light(game.scene, each)][:1]
        self.lighting.fill(
            button(
                f"{light_words(figure)}: {figure.name}",
                partial(controller.attempt, partial(exploring.light, game, figure.id)),
            )
            for figure in failing
        )
        self.lighting.setVisible(bool(failing))
