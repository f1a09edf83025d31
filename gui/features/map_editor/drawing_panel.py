"""The drawing tools, in the place of the cards while the map is being drawn."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from outflank.core.board.squares import FEET
from outflank.gui.base import glyphs, theme
from outflank.gui.base.words import plain_label
from outflank.gui.features.map_editor import pens
from outflank.gui.features.map_editor.label_card import LabelCard
from outflank.gui.features.map_editor.notice import MapNotice
from outflank.gui.features.map_editor.pen_tool import PenTool
from outflank.gui.features.map_editor.pens import PENS, Sketch
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, unfocused

COLUMNS = 4
KEYS = "1234567890"  # for the first tools
_COMMANDS = {"import-map": "Import…", "line-up": "Line up the grid", "ten-feet": "10 ft squares", "clear-map": "Clear"}


def _add_choice(group: QButtonGroup, button: QAbstractButton, ticked: bool) -> None:
    """Add a button as the next of some buttons of one width, of which one is always down."""
    button.setCheckable(True)
    button.setChecked(ticked)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    group.addButton(unfocused(button), len(group.buttons()))


class DrawingPanel(QWidget):
    def __init__(self, shell: Shell, notice: MapNotice, stop_drawing: Callable[[], None]) -> None:
        super().__init__()
        self._shell, self._notice, self._stop_drawing = shell, notice, stop_drawing
        self.setObjectName("palette")
        self.setAccessibleName("Drawing tools")
        self.pen_tool = PenTool(shell.board, shell.controller, PENS[0], stop_drawing)
        self.pen_tool.finished, self.pen_tool.keyed = self._finished, self._keyed
        self.label_card = LabelCard(shell.board, shell.controller)
        self._tools, self._options = QButtonGroup(self), QStackedWidget()
        self._choices = [self._choice_row(pen) for pen in PENS]
        self._options.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._about, self._size = plain_label(colour=theme.MUTED, wrap=True), plain_label(bold=True)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._about.setMinimumHeight(2 * self._about.fontMetrics().lineSpacing())
        self._switches = {"outdoors": QCheckBox("Outdoors"), "dark": QCheckBox("Dark")}
        self._switches["outdoors"].setToolTip("Rooms are walled, not dug out of rock, and pikes can be used")
        self._switches["dark"].setToolTip("Only lit squares are seen")
        self._buttons = {name: QPushButton(text) for name, text in _COMMANDS.items()}

        column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        column.addLayout(self._heading())
        column.addLayout(self._tool_grid())
        column.addWidget(self._about)
        column.addWidget(self._options)
        column.addSpacing(14)
        column.addWidget(self._size)
        column.addLayout(self._map_grid())
        column.addStretch(1)
        shell.controller.changed.connect(self._refresh)
        shell.controller.loaded.connect(lambda: self._tools.button(0).setChecked(True))
        self._refresh()

    def _heading(self) -> QHBoxLayout:
        row, done = (
            QHBoxLayout(),
            push_button("Done", self._stop_drawing, main=True, tip="Stop drawing (Esc)"),
        )
        row.addWidget(plain_label("Draw the map", scale=1.25, bold=True), 1)
        row.addWidget(unfocused(done))
        return row

    def _tool_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(2)
        for number, pen in enumerate(PENS):
            button = QToolButton()
            button.setIconSize(QSize(24, 24))
            button.setText(pen.name)
            button.setIcon(glyphs.icon(pen.glyph))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setToolTip(pen.hint + "".join(f" ({key})" for key in KEYS[number : number + 1]))
            _add_choice(self._tools, button, number == 0)
            grid.addWidget(button, *divmod(number, COLUMNS))
        self._tools.idClicked.connect(self.use_ticked_pen)
        return grid

    def _choice_row(self, pen: pens.Pen) -> QButtonGroup:
        page, group = QWidget(), QButtonGroup(self)
        row = QHBoxLayout(page)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for number, (text, _) in enumerate(pen.choices):
            button = QPushButton(text)
            button.setAccessibleName(f"{pen.name}: {text}")
            _add_choice(group, button, number == pen.usual)
            row.addWidget(button)
        group.idClicked.connect(self.use_ticked_pen)
        self._options.addWidget(page)
        return group

    def _map_grid(self) -> QGridLayout:
        grid = QGridLayout()
        for name, box in self._switches.items():
            box.clicked.connect(partial(self._switch, name))
        for name, button in self._buttons.items():
            button.setToolTip(self._shell.commands[name].toolTip())
            button.clicked.connect(self._shell.commands[name].trigger)
        for number, each in enumerate((*self._switches.values(), *self._buttons.values())):
            grid.addWidget(unfocused(each), *divmod(number, 2))
        return grid

    def use_ticked_pen(self) -> None:
        """Start drawing with whichever pen and choice are ticked."""
        self.label_card.keep()
        if self._notice.tool:
            self._notice.dismiss()
        number = self._tools.checkedId()
        pen = PENS[number]
        self._options.setCurrentIndex(number)
        self._about.setText(pen.hint)
        self.pen_tool.use(pen, pen.choices[self._choices[number].checkedId()][1] if pen.choices else None)

    def _keyed(self, key: str) -> bool:
        if known := len(key) == 1 and key in KEYS:
            self._tools.button(KEYS.index(key)).click()
        return known

    def _finished(self, sketch: Sketch) -> None:
        if self.pen_tool.pen.sketch is pens.label and sketch.areas:
            self.label_card.open_at(sketch.areas[0][:2])

    def _switch(self, name: str, _: bool = False) -> None:
        on = self._switches[name].isChecked()
        self._shell.controller.edit(
            f"The map is {'now' if on else 'no longer'} {name}",
            lambda scene: replace(scene.battle, map=replace(scene.battle.map, **{name: on})),
        )
        self._refresh()

    def _refresh(self) -> None:
        plan = self._shell.controller.battle.map
        self._size.setText(f"{plan.width} × {plan.height} squares, {FEET * plan.width} × {FEET * plan.height} ft")
        for name, box in self._switches.items():
            box.setChecked(getattr(plan, name))
        self._buttons["line-up"].setEnabled(plan.backdrop is not None)

    def hideEvent(self, event: QHideEvent) -> None:
        """Stop drawing when another panel takes this one's place."""
        if self.isHidden():
            self._stop_drawing()
