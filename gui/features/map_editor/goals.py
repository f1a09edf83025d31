"""The editor for victory conditions."""

import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from outflank.core.board.map import Area
from outflank.core.board.squares import square_named
from outflank.core.engine.goals import area_name
from outflank.core.engine.rounds import LAST_ROUND
from outflank.core.errors import BadInput
from outflank.core.files.fields import BadKey, Fields
from outflank.core.files.goal_keys import KEYS, MOST_GOALS, read_goal
from outflank.core.model.battle import MOST_FIGURES, Battle, Goal, titled
from outflank.core.play.maps.shapes import spanning
from outflank.core.report.goals import aims
from outflank.gui.base import glyphs, theme
from outflank.gui.base.words import plain_label
from outflank.gui.dialogs.form import Editor
from outflank.gui.features.map_editor.pen_tool import PenTool
from outflank.gui.features.map_editor.pens import GOAL_PEN, Sketch
from outflank.gui.shell import Shell

_KINDS = {"rout": "rout the enemy", "kill": "kill", "protect": "protect", "hold": "hold out", "reach": "escape with"}


def _area_named(text: str) -> Area:
    corners = [square_named(name) for name in re.split(r"[-–:\s]+", text.strip())]
    if len(corners) > 2 or corners[0] is None or corners[-1] is None:
        raise BadInput(f'"{text[:20]}" is not an area; name two corners, such as A1–C4')
    return spanning(corners[0], corners[-1])


class GoalRow(QWidget):
    """One goal, which shows only the fields that its kind has a use for."""

    changed = Signal()

    def __init__(self, battle: Battle, goal: Goal) -> None:
        super().__init__()
        self._battle = battle
        self.side, self.kind, self.figure = QComboBox(), QComboBox(), QComboBox(maxVisibleItems=20)
        self.figure.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        for side in battle.sides:
            self.side.addItem(titled(side), side)
        for kind, words in _KINDS.items():
            self.kind.addItem(words, kind)
        self.side.setCurrentIndex(self.side.findData(goal.side))
        self.kind.setCurrentIndex(self.kind.findData(goal.kind))
        self.count = QSpinBox(minimum=1, maximum=MOST_FIGURES, value=goal.count, suffix=" of them")
        self.rounds = QSpinBox(maximum=LAST_ROUND, value=goal.rounds, prefix="through round ")
        self.area = QLineEdit(area_name(goal.area) if goal.area else "", maxLength=20)
        self.area.setMaximumWidth(110)
        self.mark, self.remove = QPushButton("Mark…", autoDefault=False), QToolButton()
        self.mark.setToolTip("Drag the area out on the board")
        self.remove.setIcon(glyphs.icon("close"))
        self.remove.setToolTip("Remove this goal")
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self.side)
        line.addWidget(plain_label("must"))
        for widget in (self.kind, self.figure, self.count, self.rounds, self.area, self.mark):
            line.addWidget(widget)
        line.addStretch(1)
        line.addWidget(self.remove)
        for name in ("side", "kind", "figure", "count", "rounds", "area", "remove"):
            getattr(self, name).setAccessibleName(name.title())

        self._list_figures(goal.figure)
        for box in (self.side, self.kind):
            box.currentIndexChanged.connect(lambda _: self._list_figures(self.figure.currentData()))
        for signal in (
            self.figure.currentIndexChanged,
            self.count.valueChanged,
            self.rounds.valueChanged,
            self.area.textChanged,
        ):
            signal.connect(lambda _: self._show_fields())

    def _list_figures(self, chosen: str) -> None:
        side, kind = self.side.currentData(), self.kind.currentData()
        self.figure.clear()
        if kind == "reach":
            self.figure.addItem("any", "")
        for each in self._battle.figures:
            if kind == "protect" or (each.side == side) == (kind == "reach"):
                self.figure.addItem(each.name, each.name)
        self.figure.setCurrentIndex(max(0, self.figure.findData(chosen)))
        self.rounds.setMinimum(int(kind == "hold"))
        self.rounds.setSpecialValueText("" if kind == "hold" else "throughout")
        self.area.setPlaceholderText("anywhere" if kind == "hold" else "A1–C4")
        self._show_fields()

    @property
    def _used(self) -> set[str]:
        needed, optional = KEYS[self.kind.currentData()]
        return {*needed, *optional} - ({"count"} if self.figure.currentData() else set())

    def _show_fields(self) -> None:
        for name in ("figure", "count", "rounds", "area"):
            getattr(self, name).setVisible(name in self._used)
        self.mark.setVisible("area" in self._used)
        self.changed.emit()

    def goal(self, battle: Battle) -> Goal:
        """The goal that the fields describe, checked as a file's would be."""
        area = self.area.text().strip() if "area" in self._used else ""
        if self.kind.currentData() == "reach" and not area:
            raise BadInput("mark the squares to get to")
        given = {
            "figure": self.figure.currentData(),
            "count": self.count.value(),
            "rounds": self.rounds.value(),
            "area": area and _area_named(area),
        }
        keys: dict[str, Any] = {key: value for key, value in given.items() if value and key in self._used}
        if area and not battle.map.squares(keys["area"]):
            raise BadInput(f"{area} is off the map")
        return read_goal(Fields({"side": self.side.currentData(), "kind": self.kind.currentData(), **keys}), battle)


class GoalsEditor(Editor):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window, shell.controller, "Victory conditions")
        self._board = shell.board
        self.rows: list[GoalRow] = []
        self._pen_tool = PenTool(shell.board, shell.controller, GOAL_PEN, self._come_back)
        sheet, scroller = QWidget(), QScrollArea(widgetResizable=True)
        self._list = QVBoxLayout(sheet)
        self._list.setAlignment(Qt.AlignmentFlag.AlignTop)
        scroller.setWidget(sheet)
        self.add = QPushButton("Add a goal", autoDefault=False)
        self.add.clicked.connect(lambda: self._add(Goal(self.controller.battle.sides[0], "rout")))
        self.summary = plain_label(bold=True, wrap=True)
        about = "The last side with able figures always wins. Any one of a side’s goals wins too."
        self.body.addWidget(plain_label(about, theme.MUTED, wrap=True))
        self.body.addWidget(scroller, 1)
        self.body.addWidget(self.summary)
        self.foot.insertWidget(0, self.add)
        for goal in self.controller.battle.goals:
            self._add(goal)
        self._refresh()
        self.resize(760, 360)
        self.finished.connect(lambda _: self._board.remove_tool(self._pen_tool))

    def _add(self, goal: Goal) -> None:
        row = GoalRow(self.controller.battle, goal)
        self.rows.append(row)
        self._list.addWidget(row)
        row.changed.connect(self._refresh)
        row.remove.clicked.connect(lambda: self._remove(row))
        row.mark.clicked.connect(lambda: self._mark(row.area.setText))
        self._refresh()

    def _remove(self, row: GoalRow) -> None:
        self.rows.remove(row)
        row.hide()
        row.deleteLater()
        self._refresh()

    def _mark(self, write: Callable[[str], None]) -> None:
        """Let the referee drag out an area on the board. The dialog hides meanwhile, since it may cover the place."""

        def marked(sketch: Sketch) -> None:
            if sketch.areas:
                write(area_name(sketch.areas[0]))
                self._come_back()

        self._pen_tool.finished = marked
        self._pen_tool.use(GOAL_PEN)
        self.hide()

    def _come_back(self) -> None:
        self._board.remove_tool(self._pen_tool)
        self.show()

    def _battle(self) -> Battle:
        battle, goals = self.controller.battle, []
        for number, row in enumerate(self.rows, 1):
            try:
                goals.append(row.goal(battle))
            except BadInput as error:
                raise BadInput(f"goal {number}: {error.cause if isinstance(error, BadKey) else error}") from error
        return replace(battle, goals=tuple(dict.fromkeys(goals)))

    def _refresh(self) -> None:
        sides = self.controller.battle.sides
        self.add.setEnabled(bool(sides) and len(self.rows) < MOST_GOALS)
        self.works(lambda: self.summary.setText("\n".join(aims(self._battle())) or "Add some figures first."))

    def apply(self) -> None:
        self.record("The victory conditions are changed", self._battle())
