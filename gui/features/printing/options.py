"""The print dialog's list of sheets, each with the switches that apply to it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QRadioButton, QVBoxLayout, QWidget

from outflank.core.engine.scene import Scene
from outflank.core.report.counters import throws_oil
from outflank.core.report.tiling import for_the_table, without_secret_rooms
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.sheets.print_job import PrintJob, needs_its_picture

_SHEETS = {
    "summary": ("This &encounter", "One page to run the fight from."),
    "key": ("&Key", "The whole level, room by room."),
    "report": ("&Report", "A fight, or the whole evening."),
    "party": ("P&arty", "The characters, for the players."),
    "map": ("&Map", "One inch a square, for miniatures."),
    "counters": ("&Counters", "Figures and templates to cut out."),
    "rules": ("R&ules", "A card to play from, then the text."),
}


class _Switch(NamedTuple):
    words: str
    about: str
    applies: Callable[[str, Scene], bool]  # to a sheet of this scene


def _has_pictures(sheet: str, scene: Scene) -> bool:
    if sheet == "counters":
        return any(figure.portrait for figure in scene.battle.figures)
    return sheet not in ("rules", "party") and scene.battle.map.backdrop is not None


def _has_outskirts(scene: Scene) -> bool:
    return for_the_table(scene.battle).theatre != (0, 0, scene.battle.map.width, scene.battle.map.height)


# By the field of a PrintJob that each sets.
_SWITCHES = {
    "modifiers": _Switch("Modifiers", "A table of those that can arise here", lambda sheet, _: sheet == "summary"),
    "players": _Switch(
        "Players’ version", "Only what the party saw, and none of its foes’ numbers", lambda sheet, _: sheet == "report"
    ),
    "theatre": _Switch(
        "Only around the figures",
        "With six squares to spare",
        lambda sheet, scene: sheet == "map" and _has_outskirts(scene),
    ),
    "secret_rooms": _Switch(
        "Rooms behind secret doors",
        "The players will see them on the table",
        lambda sheet, scene: sheet == "map" and without_secret_rooms(scene.battle) is not None,
    ),
    "oil": _Switch(
        "Oil template", "With its scatter diagram", lambda sheet, scene: sheet == "counters" and throws_oil(scene)
    ),
    "flaps": _Switch("Numbers on a flap", "It folds under the counter", lambda sheet, _: sheet == "counters"),
    "rulings": _Switch("Our rulings", "What we decided where a source is silent", lambda sheet, _: sheet == "rules"),
    "pictures": _Switch("Pictures", "The map’s image, or portraits. They take more ink", _has_pictures),
}


class PrintOptions(QWidget):
    changed = Signal()

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.sheets = {sheet: QRadioButton(name) for sheet, (name, _) in _SHEETS.items()}
        self.switches = {field: QCheckBox(switch.words) for field, switch in _SWITCHES.items()}
        column, group = QVBoxLayout(self), QButtonGroup(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for sheet, button in self.sheets.items():
            font = button.font()
            font.setBold(True)
            button.setFont(font)
            button.setAccessibleDescription(_SHEETS[sheet][1])
            about = plain_label(_SHEETS[sheet][1], theme.MUTED, 0.92, wrap=True)
            about.setContentsMargins(20, 0, 0, 5)
            group.addButton(button)
            column.addWidget(button)
            column.addWidget(about)
        column.addSpacing(6)
        usual = PrintJob(pictures=needs_its_picture(scene.battle))
        self.sheets[usual.sheet].setChecked(True)
        for field, box in self.switches.items():
            box.setChecked(getattr(usual, field))
            box.setToolTip(_SWITCHES[field].about)
            box.toggled.connect(self.changed)
            column.addWidget(box)
        group.buttonToggled.connect(lambda _, on: self.changed.emit() if on else None)

    @property
    def sheet(self) -> str:
        return next(sheet for sheet, button in self.sheets.items() if button.isChecked())

    def offer(self, scene: Scene) -> None:
        """Show the switches that would make a difference."""
        for field, box in self.switches.items():
            box.setVisible(_SWITCHES[field].applies(self.sheet, scene))

    def job(self, paper: str) -> PrintJob:
        switches: dict[str, Any] = {field: box.isChecked() for field, box in self.switches.items()}
        return PrintJob(self.sheet, paper, **switches)
