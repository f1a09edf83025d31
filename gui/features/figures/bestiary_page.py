"""The bestiary: type what is wanted, see its numbers, and place it."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from outflank.core.engine import hooks
from outflank.core.errors import BadInput
from outflank.core.files import fields, figure_requests
from outflank.core.files.bestiary import Creature, classics
from outflank.core.files.figure_requests import Entry, FigureRequest, QuickCharacter
from outflank.core.model.battle import titled
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.play.party.belongings import Belongings, with_belongings
from outflank.core.play.setup.edits import next_id
from outflank.core.play.setup.formation import MONSTERS, PARTY, Band, recruits, side_for
from outflank.core.report.words import calling
from outflank.core.rules.rulesets import scene_of
from outflank.gui.base import glyphs, theme
from outflank.gui.base.words import confirmed, plain_label
from outflank.gui.board.placing import band_names
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, side_by_side, with_name
from outflank.gui.widgets.stat_block import StatBlock

FEWEST_ROWS = 3
_BLANK = Figure(
    id=0, name="New creature", side=MONSTERS, at=(0, 0), hp=1, max_hp=1, ac=7, attacks=(Dice(1, 6),), morale=8
)


def _cells(entry: Entry, notation: Callable[[int], str]) -> list[str]:
    if isinstance(entry, QuickCharacter):
        return [entry.name, f"level {entry.level}", ""]
    figure = entry.figure
    return [entry.name, calling(figure), "" if figure.ac is None else f"  {notation(19 - figure.ac)}"]


class BestiaryPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._controller, self._store = shell, shell.controller, shell.bestiary
        self._requests: list[FigureRequest] = []
        self._fault, self._side_chosen = "", False
        self.search = QLineEdit(placeholderText="6 goblins, 2d4 wolves, a level 3 cleric", clearButtonEnabled=True)
        self.search.setObjectName("die")
        self.search.setAccessibleName("What to add")
        self.summary = plain_label(colour=theme.MUTED, wrap=True)
        self.listing = with_name("Creatures", QTreeWidget(columnCount=3))
        self.listing.setRootIsDecorated(False)
        self.listing.setHeaderHidden(True)
        self.listing.setUniformRowHeights(True)
        self.listing.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = self.listing.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.sheet = StatBlock(self._controller)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setObjectName("cards")
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(self.sheet)
        self.number = with_name("How many", QSpinBox(maximum=figure_requests.MOST_REQUESTED, suffix=" ×"))
        self.level = with_name("Level", QSpinBox(minimum=1, maximum=figure_requests.HIGHEST_LEVEL, prefix="level "))
        self.side = with_name("Side", QComboBox(editable=True), "The side that they join")
        self.side.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.side.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.place = push_button("Place", self._place, main=True)
        self.edit, self.remove = push_button("Edit…", self._edit), push_button("Remove", self._remove)
        new = push_button("New…", lambda: self._open_editor(Creature(_BLANK), ""))
        paste = push_button("Paste stat blocks", shell.commands["paste"].trigger, "content-paste")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.search)
        column.addWidget(self.summary)
        column.addWidget(self.listing, 4)
        column.addLayout(side_by_side(new, self.edit, self.remove, None, paste))
        column.addWidget(scroll, 5)
        column.addLayout(side_by_side(self.number, self.level, self.side, self.place, stretching=self.side))
        self.search.textChanged.connect(self._read)
        self.listing.currentItemChanged.connect(self._picked)
        self.listing.itemDoubleClicked.connect(self.place.click)
        self.number.valueChanged.connect(self._show)
        self.level.valueChanged.connect(self._show)
        self.side.editTextChanged.connect(self._choose_side)
        self._store.changed.connect(self._read)
        self._controller.changed.connect(lambda: self._show() if self.isVisible() else None)

    def begin(self) -> None:
        self._store.file.latest()
        with QSignalBlocker(self.side):
            self.side.clear()
            self.side.addItems(list(dict.fromkeys((*self._controller.battle.sides, PARTY, MONSTERS))))
        self._side_chosen = False
        self.search.clear()
        self._read()
        self.search.setFocus()

    def _choose_side(self) -> None:
        self._side_chosen = True
        self._show()

    def _is_own(self, entry: Entry | None) -> bool:
        return any(each is entry for each in self._store.file.value.creatures)

    def _read(self) -> None:
        """Read the search field and list what matches.

        The referee's own creatures come before classics of the same name.
        """
        self._fault = ""
        try:
            self._requests = figure_requests.read_requests(
                self.search.text(), [*self._store.file.value.creatures, *classics()]
            )
        except BadInput as error:
            self._requests, self._fault = [], str(error)
        last = self._requests[-1] if self._requests else FigureRequest(Dice(0, 1, 1), [], "")
        notation = self._controller.game.scene.rules.one(hooks.NOTATION)
        self.listing.clear()
        row_height = self.fontMetrics().height() + 6
        # A short list leaves its room to the powers below.
        self.listing.setMaximumHeight(max(FEWEST_ROWS, len(last.matches)) * row_height + 6)
        own, star = set(map(id, self._store.file.value.creatures)), glyphs.icon("star", theme.AMBER)
        for entry in last.matches:
            item = QTreeWidgetItem(self.listing, _cells(entry, notation))
            item.setSizeHint(0, QSize(0, row_height))
            if id(entry) in own:
                item.setIcon(0, star)
        self.number.setMinimum(0 if last.number.count else 1)
        self.number.setSpecialValueText(f"{last.number} ×" * bool(last.number.count))
        self.number.setValue(0 if last.number.count else last.number.plus)
        if first := self.listing.topLevelItem(0):
            self.listing.setCurrentItem(first)
        self._show()

    @property
    def _entry(self) -> Entry | None:
        matches, row = self._requests[-1].matches if self._requests else [], self.listing.currentIndex().row()
        return matches[row] if 0 <= row < len(matches) else None

    def _picked(self) -> None:
        if isinstance(entry := self._entry, QuickCharacter):
            self.level.setValue(entry.level)
        self._show()

    def _bands(self) -> list[Band]:
        """The figures to place.

        The last kind is as the list and the boxes now say; the others are their likeliest matches.
        """
        if self._fault:
            raise BadInput(self._fault)
        battle, bands = self._controller.battle, list[Band]()
        for number, request in enumerate(self._requests):
            entry, count = next(iter(request.matches), None), request.number
            if request is self._requests[-1]:
                entry, count = self._entry, Dice(0, 1, self.number.value()) if self.number.value() else count
                if isinstance(entry, QuickCharacter) and 1 <= entry.level <= figure_requests.HIGHEST_LEVEL:
                    entry = entry._replace(level=self.level.value())
            if entry is None:
                raise BadInput(f'nothing is called "{request.words}"')
            taken = [each.name for each in (*battle.figures, *(band.figure for band in bands))]
            bands += figure_requests.requested_bands(
                entry, count, self._controller.game.seed + 97 * next_id(battle) + number, taken
            )
        if not self._side_chosen:
            # Characters that are called for with monsters are on the monsters' side.
            with QSignalBlocker(self.side):
                self.side.setEditText(side_for(battle, any(band.figure.monster for band in bands)))
        try:
            side = fields.name(self.side.currentText())
        except BadInput as error:
            raise BadInput(f"the side: {error}") from error
        return [band._replace(figure=replace(band.figure, side=side)) for band in bands]

    def _show(self) -> None:
        entry, battle = self._entry, self._controller.battle
        self.level.setVisible(isinstance(entry, QuickCharacter))
        self.edit.setEnabled(isinstance(entry, Creature))
        self.remove.setEnabled(self._is_own(entry))
        try:
            bands = self._bands()
            [figure] = recruits(replace(battle, figures=()), [bands[-1]._replace(number=1)], 0)
            battle, [figure] = with_belongings(replace(battle, figures=()), [figure], self._store.file.value.belongings)
        except BadInput as error:
            self._say(f"{titled(str(error))}.", False)
            return
        self._say(f"Enter places {band_names(bands)}.", True)
        self.sheet.show_figure(scene_of(replace(battle, figures=(figure,))), figure, not bands[-1].hit_points)

    def _say(self, text: str, possible: bool) -> None:
        self.summary.setText(text)
        self.summary.set_colour(theme.MUTED if possible else theme.RED)
        self.place.setEnabled(possible)
        self.sheet.setVisible(possible)

    def _place(self) -> None:
        self._controller.succeeds(
            lambda: self._shell.placer.place_bands(self._bands(), self._store.file.value.belongings)
        )

    def _edit(self) -> None:
        if isinstance(entry := self._entry, Creature):
            self._open_editor(entry, entry.name if self._is_own(entry) else "")

    def _open_editor(self, creature: Creature, replaces: str) -> None:
        def save(figure: Figure, rolled: bool, belongings: Belongings) -> None:
            others = (each.name for each in self._store.file.latest().creatures if each.name != replaces)
            if figure.name.lower() in map(str.lower, others):
                raise BadInput(f'your bestiary already has "{figure.name}"')
            self._store.change([Creature.like(figure, rolled)], belongings, replaces)
            self.search.setText(figure.name)

        belongings = self._store.file.value.belongings
        self._shell.editors.edit_away("Your bestiary", creature.figure, creature.rolled, belongings, save)

    def _remove(self) -> None:
        entry = self._entry
        if entry and confirmed(self, "Your bestiary", f"Remove “{entry.name}” from your bestiary?"):
            self._controller.succeeds(lambda: self._store.change([], Belongings(), entry.name))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Pass the arrow keys from the search field to the list."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.listing.keyPressEvent(event)
            event.accept()
        else:
            event.ignore()
