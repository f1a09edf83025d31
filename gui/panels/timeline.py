"""The bar under the log: replay, the track, the lines of play and the speed of animation."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QToolButton, QWidget

from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import Colour
from outflank.gui.base.words import caption
from outflank.gui.board.animation import SPEEDS, Animation
from outflank.gui.board.replay import Replay
from outflank.gui.panels.track import Track, line_words
from outflank.gui.session.controller import Controller
from outflank.gui.session.level import is_level

LONGEST_ENTRY = 640  # pixels


def _tool(name: str, glyph: str, widest: str = "", colour: Colour = theme.INK) -> QToolButton:
    """Make a button for the timeline.

    With `widest` it has words and a menu, and keeps one width so that the track does not shift.
    """
    button = QToolButton()
    button.setAccessibleName(name)
    button.setToolTip(name)
    button.setIcon(glyphs.icon(glyph, colour))
    button.setIconSize(QSize(18, 18))
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if widest:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(QMenu(button))
        button.setFixedWidth(button.fontMetrics().horizontalAdvance(widest) + 42)
    return button


class Timeline(QFrame):
    def __init__(self, controller: Controller, replay: Replay, animation: Animation) -> None:
        super().__init__()
        self._controller, self._replay, self._animation = controller, replay, animation
        self.setObjectName("timeline")
        self.track = Track(controller)
        self.play, self.latest = _tool("Replay", "play"), _tool("Go to the latest moment", "skip-next")
        self.lines = _tool("Lines of play", "source-branch", "Line 00", theme.VIOLET)
        self.speed = _tool("Speed of animation", "speedometer", "Normal")
        self.chances = _tool("Chance of winning", "chart-line")
        self.evening = _tool("The evening", "book-open-page-variant-outline")
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(8, 0, 8, 0)
        grid.setHorizontalSpacing(2)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        row = self.play, self.track, self.latest, self.evening, self.chances, self.lines, self.speed
        for column, widget in enumerate(row):
            grid.addWidget(widget, 1, column)

        speeds = QActionGroup(self)
        for name in SPEEDS:
            entry = speeds.addAction(self.speed.menu().addAction(name, partial(self._set_speed, name)))
            entry.setCheckable(True)
            entry.setChecked(name == animation.speed)
        self.speed.setText(animation.speed)
        self.play.clicked.connect(replay.toggle)
        self.latest.clicked.connect(lambda: replay.go_to(len(controller.game.moments) - 1))
        self.lines.menu().aboutToShow.connect(self._list_lines)
        self.track.moment_wanted.connect(replay.go_to)
        self.track.line_wanted.connect(replay.switch_line)
        replay.toggled.connect(self._show_playing)
        controller.changed.connect(self._refresh)

    def put_over_track(self, chart: QWidget) -> None:
        """Add a chart above the track. It starts where the track does, and runs on over the buttons."""
        self._grid.addWidget(chart, 0, 1, 1, -1)

    def _refresh(self) -> None:
        game = self._controller.game
        self.play.setEnabled(len(game.moments) > 1)
        self.latest.setEnabled(game.can_redo)
        self.evening.setVisible(is_level(game.battle))
        self.lines.setText(f"Line {game.line}")

    def _show_playing(self, playing: bool) -> None:
        self.play.setIcon(glyphs.icon("pause" if playing else "play"))
        self.play.setToolTip("Pause" if playing else "Replay")
        self.play.setAccessibleName(self.play.toolTip())

    def _set_speed(self, name: str) -> None:
        self._animation.set_speed(name)
        self.speed.setText(name)

    def _list_lines(self) -> None:
        game, menu = self._controller.game, self.lines.menu()
        for child in menu.findChildren(QMenu):
            child.deleteLater()
        menu.clear()
        forget = QMenu("Forget for good", menu)
        for line in game.lines:
            words = line_words(self._controller, line)
            text = menu.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, LONGEST_ENTRY)
            entry = menu.addAction(caption(text), partial(self._replay.switch_line, line.number))
            entry.setCheckable(True)
            entry.setChecked(line.number == game.line)
            if line.number != game.line:
                forget.addAction(caption(text), partial(self._forget, line.number))
        menu.addSeparator()
        if game.others:
            menu.addMenu(forget)
        else:
            menu.addAction("Go back and act to start another line. This one is kept.").setEnabled(False)

    def _forget(self, number: int) -> None:
        self._controller.attempt(partial(self._controller.game.forget_line, number))
