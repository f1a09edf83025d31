"""The gallery: pick a scenario or have an encounter made up, then a side."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from outflank.core.files.scenarios import difficulty
from outflank.core.model.battle import Battle, titled
from outflank.core.play.game.game import Game, new_seed
from outflank.core.play.setup.edits import with_bots
from outflank.core.report.goals import aims
from outflank.gui.base import theme, window_state
from outflank.gui.base.words import caption, plain_label
from outflank.gui.dialogs.job_picker import MADE_UP, JobPicker
from outflank.gui.dialogs.thumbnail import thumbnail
from outflank.gui.dialogs.tile import ScenarioTile, strengths
from outflank.gui.panels.goals import GoalList
from outflank.gui.session.controller import Controller
from outflank.gui.session.documents import Documents
from outflank.gui.session.victories import best_victory
from outflank.gui.widgets.backdrop import Backdrop
from outflank.gui.widgets.controls import push_button

MOST_COLUMNS = 4
PREVIEW = QSize(400, 236)


def _scrolling(inside: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(inside)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


class Gallery(QDialog):
    def __init__(
        self, parent: QWidget, controller: Controller, documents: Documents, scenarios: Sequence[Battle], made_up: bool
    ) -> None:
        super().__init__(parent)
        self._controller, self._documents = controller, documents
        self.setWindowTitle("Scenarios")
        self.picker = JobPicker(parent, controller.battle.rules)
        self.picker.changed.connect(self._show_made_up)
        self.tiles = [ScenarioTile(battle.title, battle) for battle in scenarios]
        self._made_up = ScenarioTile(MADE_UP, self.picker.battle)
        self.tiles.append(self._made_up)
        row = QHBoxLayout(self)
        row.setContentsMargins(16, 16, 16, 16)
        row.setSpacing(10)
        row.addWidget(self._shelf())
        row.addLayout(self._briefing(), 1)
        first = next((tile for tile in self.tiles if tile.battle.title == controller.battle.title), self.tiles[0])
        first = self._made_up if made_up else first
        first.setChecked(True)
        first.setFocus()
        QTimer.singleShot(0, self, lambda: self._scroller.ensureWidgetVisible(first))
        self.resize(self.minimumSizeHint().width(), min(680, self.screen().availableGeometry().height() - 60))

    def _shelf(self) -> QWidget:
        sheet = QWidget()
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(10)
        grid.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        room = self.screen().availableGeometry().width() - PREVIEW.width() - 60
        columns = max(1, min(MOST_COLUMNS, room // (self._made_up.width() + grid.spacing())))
        for place, tile in enumerate(self.tiles):
            grid.addWidget(tile, *divmod(place, columns))
            tile.toggled.connect(self._brief)
        area = self._scroller = _scrolling(sheet)
        area.setFixedWidth(sheet.sizeHint().width() + 10)
        holder = QWidget()
        column = QVBoxLayout(holder)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(plain_label("Pick a fight", scale=1.5, bold=True))
        column.addWidget(plain_label("Then take a side, and the bot takes the rest.", theme.MUTED))
        column.addSpacing(6)
        column.addWidget(area, 1)
        return holder

    def _briefing(self) -> QVBoxLayout:
        self.title, self.subtitle = plain_label(scale=1.5, bold=True, wrap=True), plain_label(colour=theme.MUTED)
        self.picture, self.notes, self.goals = QLabel(), plain_label(wrap=True), GoalList()
        self.picture.setFixedSize(PREVIEW)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._sides: list[QPushButton] = []
        self._side_row, others = QHBoxLayout(), QHBoxLayout()
        self._watch = push_button("Watch", partial(self._begin, (), True), tip="Bots play every side")
        others.addWidget(self._watch)
        for text, tip, pressed in (
            ("Referee", "Open it in set-up, with no bots", partial(self._begin, None, False)),
            ("Close", "", self.reject),
        ):
            others.addWidget(push_button(text, pressed, tip=tip))
        column = QVBoxLayout()
        for widget in (self.title, self.subtitle, self.picture, self.picker):
            column.addWidget(widget)
        column.addWidget(_scrolling(self.notes), 1)
        column.addWidget(self.goals)
        column.addSpacing(6)
        column.addLayout(self._ways_to_play())
        column.addLayout(self._side_row)
        column.addLayout(others)
        return column

    def _ways_to_play(self) -> QHBoxLayout:
        self.fog, self.iron, row = QCheckBox("Fog"), QCheckBox("Iron mode"), QHBoxLayout()
        for box, key, about in (
            (self.fog, "fog", "See only what your side sees, until the fight is over"),
            (self.iron, "iron", "Undo stops at the last die, and overrides are off"),
        ):
            box.setChecked(window_state.word(key) == "on")
            box.setToolTip(about)
            box.toggled.connect(lambda on, key=key: window_state.note(key, "on" if on else "off"))
            row.addWidget(box)
        row.addWidget(plain_label("for the side that you play", theme.MUTED), 1)
        return row

    @property
    def battle(self) -> Battle:
        return next(tile.battle for tile in self.tiles if tile.isChecked())

    def _show_made_up(self) -> None:
        self._made_up.show_battle(self.picker.battle)
        self._brief()

    def _brief(self, chosen: bool = True) -> None:
        if not chosen:
            return
        battle = self.battle
        self.title.setText(battle.title)
        self.subtitle.setText(f"{battle.rules.title} · {strengths(battle)}")
        self.picture.setPixmap(thumbnail(battle, PREVIEW, self.devicePixelRatioF()))
        self.notes.setText(battle.notes)
        self.goals.show_lines(aims(battle))
        self.picker.setVisible(self._made_up.isChecked())
        self._watch.setEnabled(not battle.exploring)
        for number in range(len(self._sides), len(battle.sides)):
            self._add_side(number)
        for number, button in enumerate(self._sides):
            # A level is explored by its party, and bots cannot do that.
            button.setVisible(number < (1 if battle.exploring else len(battle.sides)))
        for button, side in zip(self._sides, battle.sides, strict=False):
            button.setText(caption(f"Play as {titled(side)}"))
            hard = difficulty(battle.title, side)
            notes = (
                "Bots play the other side",
                f"It is {hard} for this side" * bool(hard),
                best_victory(battle.title, side),
            )
            button.setToolTip(". ".join(filter(None, notes)))

    def _add_side(self, number: int) -> None:
        button, colour = push_button("", None), theme.side_colour(number)
        button.setObjectName("play-as")
        Backdrop(button, colour, radius=6)
        button.clicked.connect(lambda: self._begin((number,), True))
        self._sides.append(button)
        self._side_row.addWidget(button, 1)

    def _for_one(self, battle: Battle, side: str) -> Battle:
        """The battle as one person plays it. The fog lists that side first, so it is put first to keep its colour."""
        fog = self.fog.isChecked()
        figures = tuple(sorted(battle.figures, key=lambda each: fog and each.side != side))
        return replace(battle, figures=figures, players=side, fog=fog, iron=self.iron.isChecked())

    def _begin(self, played: tuple[int, ...] | None, fighting: bool) -> None:
        """Start the chosen scenario. `played` is the numbers of the sides that people take; None gives them all."""
        if self._made_up.isChecked() and not self.picker.wait():
            return
        battle = self.battle
        bots = [side for number, side in enumerate(battle.sides) if played is not None and number not in played]
        if self._documents.may_discard():
            battle = with_bots(battle, bots)
            game = Game.of(self._for_one(battle, battle.sides[played[0]]) if played else battle, new_seed())
            if fighting and not battle.exploring:
                game.fight()
            self._documents.begin(game)
