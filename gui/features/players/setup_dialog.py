"""The referee's controls for the players' screen. They stay on the referee's own display."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QWidget,
)

from outflank.gui.base import theme, window_state
from outflank.gui.base.words import plain_label
from outflank.gui.features.players import inches
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, tool_button
from outflank.gui.widgets.side_box import PlayersSideBox

if TYPE_CHECKING:
    from outflank.gui.features.players.screen_updater import ScreenUpdater

_WAYS = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}
_ADVICE = (
    "Type the size of the picture, corner to corner. Then show the ruler, hold a real one or a bank card "
    "against it, and nudge the size until they match."
)


class ScreenSetupDialog(QDialog):
    def __init__(self, shell: Shell, updater: "ScreenUpdater") -> None:
        super().__init__(shell.window)
        self._updater, self._screen = updater, updater.screen
        self.setWindowTitle("Set up the players’ screen")
        self.side, self.display, self.full = PlayersSideBox(shell.controller), QComboBox(), QCheckBox("Full screen")
        self.sidebar, self.true_size = (
            QCheckBox("Turn order and log"),
            QCheckBox("One inch to a square, for miniatures"),
        )
        self.diagonal, self.ruler = QDoubleSpinBox(suffix=" inches", singleStep=0.1), QCheckBox("Show the ruler")
        self.diagonal.setKeyboardTracking(False)
        self._inch_rows = QWidget()
        self._lay_out()
        self.display.activated.connect(self._send)
        self.full.clicked.connect(self._send)
        self.sidebar.clicked.connect(lambda: self._switch("sidebar", self.sidebar))
        self.true_size.clicked.connect(lambda: self._switch("true-size", self.true_size))
        self.diagonal.valueChanged.connect(self._calibrate)
        self.ruler.toggled.connect(self._check)
        self._screen.moved.connect(self.refresh)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.screenAdded.connect(self.refresh)
            app.screenRemoved.connect(self.refresh)

    def _lay_out(self) -> None:
        moves = QHBoxLayout()
        for way, by in _WAYS.items():
            button = tool_button(f"Look one square {way}", f"arrow-{way}", partial(self._screen.board.slide, *by))
            button.setAutoRepeat(True)
            moves.addWidget(button)
        moves.addWidget(push_button("To the party", self._updater.centre_on_party))
        inch = QFormLayout(self._inch_rows)
        inch.setContentsMargins(22, 0, 0, 0)
        inch.addRow(plain_label(_ADVICE, theme.MUTED, wrap=True))
        inch.addRow("Picture &size", self.diagonal)
        inch.addRow("", self.ruler)
        inch.addRow("Move the view", moves)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("The &players are", self.side)
        form.addRow("&Display", self.display)
        for row in (self.full, self.sidebar, self.true_size, self._inch_rows, buttons):
            form.addRow(row)
        self.display.setAccessibleName("Display")
        self.diagonal.setAccessibleName("Picture size")
        self.setMinimumWidth(440)

    def refresh(self) -> None:
        display = self._screen.screen()
        self.display.clear()
        for number, each in enumerate(QGuiApplication.screens(), 1):
            size, own = each.size() * each.devicePixelRatio(), " (this one)" * (each is self.screen())
            self.display.addItem(f"{number}. {each.model() or each.name()} {size.width()} × {size.height()}{own}")
            if each is display:
                self.display.setCurrentIndex(number - 1)
        self.full.setChecked(self._screen.isFullScreen())
        self.sidebar.setChecked(not self._screen.sidebar.isHidden())
        self.true_size.setChecked(self._screen.board.inch is not None)
        self._inch_rows.setEnabled(self.true_size.isChecked())
        self.diagonal.blockSignals(True)
        self.diagonal.setRange(*inches.diagonals_possible(display))
        self.diagonal.setValue(inches.diagonal_of(display))
        self.diagonal.blockSignals(False)

    def _send(self) -> None:
        self._screen.send_to(QGuiApplication.screens()[self.display.currentIndex()], self.full.isChecked())

    def _switch(self, name: str, box: QCheckBox) -> None:
        window_state.note(f"players/{name}", "on" if box.isChecked() else "off")
        self._updater.apply_choices()
        self.refresh()

    def _calibrate(self, diagonal: float) -> None:
        inches.calibrate(self._screen.screen(), diagonal)
        self._updater.apply_choices()

    def _check(self, on: bool) -> None:
        self._screen.board.checking = on
        self._screen.board.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.ruler.setChecked(False)
