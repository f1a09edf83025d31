"""The saved party: who is in it, in what order and what state."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from outflank.core.english import kinds_counted
from outflank.core.files.figure_requests import HIGHEST_LEVEL, QuickCharacter, requested_bands
from outflank.core.model.battle import titled
from outflank.core.model.dice import Dice
from outflank.core.model.figure import CLASSES, Figure
from outflank.core.play.game.game import new_seed
from outflank.core.play.party import upkeep
from outflank.core.play.party.belongings import Belongings
from outflank.core.play.party.lasting import is_ailment
from outflank.core.play.party.members import WIDEST_MARCH, Member, Party
from outflank.core.play.party.merging import merged
from outflank.core.play.party.outing import party_side
from outflank.core.play.setup.pictures import picture_named
from outflank.core.report import words
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.base.words import caption, confirmed, plain_label, tooltip_text
from outflank.gui.features.figures.party_box import PartyBox
from outflank.gui.session.models.roster import Index
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, side_by_side, with_name
from outflank.gui.widgets.portrait import paint_framed
from outflank.gui.widgets.rows import RIGHT, put_text, styled

if TYPE_CHECKING:
    from outflank.gui.features.figures.feature import FiguresFeature

_NUMBER = Qt.ItemDataRole.UserRole
_EMPTY = "No party is saved yet. Save the one on the board, or add its members one by one."
_AWAY = "Drag the members into their marching order."


def _state(member: Member) -> tuple[str, Colour]:
    """The line under a member's name, and its colour."""
    figure = member.figure
    if member.left_behind:
        fate = "turned to stone" if "stone" in figure.conditions else "fallen" if figure.down else "charmed"
        return f"{fate}, and left behind", theme.RED
    wants = [job.want for job in upkeep.jobs(member) if job.want]
    if wants:
        return ", ".join(wants), theme.RED if figure.doomed else theme.EMBER
    spells = [_spells(figure)] if figure.spells_left else []
    return ", ".join([*spells, words.armament(figure), *words.protection(figure)]), theme.MUTED


def _spells(figure: Figure) -> str:
    return kinds_counted(each.name for each in figure.spells_left)


def _tip(member: Member) -> list[str]:
    """All that the line under a member's name may have no room for."""
    figure = member.figure
    boons = [words.condition_words(figure, each.name) for each in figure.applied if not is_ailment(figure, each.name)]
    spells = [f"Spells left: {_spells(figure) or 'none'}"] * bool(figure.memorised)
    return [titled(each) for each in (_state(member)[0], *boons, *spells)]


class _MemberDelegate(QStyledItemDelegate):
    def __init__(self, page: "PartyPage") -> None:
        super().__init__(page)
        self._page = page

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * self._page.fontMetrics().height() + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        party, font, rect = self._page.party, self._page.font(), option.rect
        member, small = party.members[index.data(_NUMBER)], styled(font, 0.88)
        figure, place = member.figure, sum(not each.left_behind for each in party.members[: index.data(_NUMBER)])
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, qcolor(theme.CHOSEN))
        if not member.left_behind and place % party.abreast == 0:
            painter.fillRect(rect.left(), rect.top(), rect.width(), int(place > 0), qcolor(theme.EDGE))
            rank = QRect(rect.left() + 7, rect.top(), 18, rect.height())
            put_text(painter, rank, str(place // party.abreast + 1), styled(font, 1, True), theme.FAINT)
        inner = rect.adjusted(26, 6, -8, -6)
        if picture := picture_named(party.belongings.pictures, figure.portrait):
            paint_framed(painter, picture, QRectF(inner.left(), inner.top(), inner.height(), inner.height()))
            inner.setLeft(inner.left() + inner.height() + 7)
        top = inner.adjusted(0, 0, 0, -inner.height() // 2)
        health = theme.INK if figure.hp == figure.max_hp else theme.health_colour(figure.hp / figure.max_hp / 2)
        top.setRight(top.right() - 8 - put_text(painter, top, f"{figure.hp}/{figure.max_hp}", font, health, RIGHT))
        top.setLeft(top.left() + 6 + put_text(painter, top, figure.name, styled(font, 1, True), theme.INK))
        put_text(painter, top, words.calling(figure), small, theme.MUTED)
        state, colour = _state(member)
        put_text(painter, inner.adjusted(0, inner.height() // 2 + 1, 0, 0), state, small, colour)
        painter.restore()


class PartyPage(QWidget):
    def __init__(self, shell: Shell, feature: "FiguresFeature") -> None:
        super().__init__()
        self._shell, self._controller, self._feature = shell, shell.controller, feature
        self.party = Party()
        self.which = PartyBox(feature.party_store)
        self.summary = plain_label(colour=theme.MUTED, wrap=True)
        self.listing = with_name("Marching order", QListWidget())
        self.listing.setItemDelegate(_MemberDelegate(self))
        self.listing.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.abreast = with_name("Abreast", QSpinBox(minimum=1, maximum=WIDEST_MARCH, suffix=" abreast"))
        self.abreast.setKeyboardTracking(False)
        self.save = push_button("Save the party on the board", self._save_from_board)
        self.accept = push_button("Update the party from this battle…", self._feature.offer.ask)
        self.last_change = plain_label(colour=theme.MUTED, wrap=True)
        self.take_back = push_button(
            "Undo that change", lambda: self._controller.succeeds(self._feature.party_store.take_back)
        )
        self.add, self._more = push_button("Add", None), QMenu(self)
        self.add.setMenu(self._more)
        self.up = push_button("Nearer the front", partial(self._shift, -1), "arrow-up")
        self.down = push_button("Nearer the rear", partial(self._shift, 1), "arrow-down")
        self.edit, self.remove = push_button("Edit…", self._edit), push_button("Remove", self._remove)
        self.rest = push_button("Rest and repair…", feature.rest_and_repair)
        self.unplanned = push_button("Unplanned fight", self._feature.unplanned_fight)
        self.place = push_button("Place the party", self._feature.place_party, main=True)
        for button, command in ((self.unplanned, "unplanned"), (self.place, "place-party")):
            button.setToolTip(shell.commands[command].toolTip())
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.which)
        column.addWidget(self.summary)
        column.addWidget(self.save)
        column.addWidget(self.accept)
        column.addWidget(self.listing, 1)
        # It grows and shrinks with each change, so it goes above the buttons, which then keep still.
        column.addLayout(side_by_side(self.last_change, self.take_back, stretching=self.last_change))
        column.addLayout(side_by_side(self.add, self.edit, self.remove, None, self.up, self.down))
        column.addLayout(side_by_side(self.abreast, self.rest, stretching=self.rest))
        column.addLayout(side_by_side(self.unplanned, self.place, stretching=self.place))
        self._more.aboutToShow.connect(self._fill_more)
        self.abreast.valueChanged.connect(self._set_abreast)
        self.listing.currentRowChanged.connect(self._enable)
        self.listing.itemDoubleClicked.connect(self._edit)
        # The list must finish its own move before it is filled again.
        self.listing.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._dragged))
        for signal in (self._feature.party_changed, self._controller.changed):
            signal.connect(lambda: self._refresh() if self.isVisible() else None)

    def begin(self) -> None:
        self._feature.party_store.latest()
        self.which.refill()
        self._refresh()
        self.listing.setFocus()

    @property
    def _on_board(self) -> list[Figure]:
        battle = self._controller.battle
        side = party_side(battle)
        return self._feature.selection.figures or [each for each in battle.figures if each.side == side]

    def _refresh(self) -> None:
        party_store, row = self._feature.party_store, self.listing.currentRow()
        self.party = party = party_store.party
        self.listing.clear()
        for number, member in enumerate(party.members):
            item = QListWidgetItem(member.figure.name, self.listing)
            item.setData(_NUMBER, number)
            item.setToolTip(tooltip_text("\n".join(_tip(member))))
        self.listing.setCurrentRow(min(max(row, 0), len(party.members) - 1))
        here = party.members and any(map(party_store.outing(self._controller.game).on_board, party.members))
        self.summary.setText(_AWAY if party.members else _EMPTY)
        self.last_change.setText(f"Last change: {party.change}.")
        for widget in (self.last_change, self.take_back):
            widget.setVisible(bool(party.change))
        where = "selected" if self._feature.selection.ids else "on the board"
        self.accept.setVisible(self._feature.offer.possible)
        self.save.setVisible(not here and bool(self._on_board))
        self.save.setText(f"Save the {len(self._on_board)} {where} as the party")
        self.abreast.setValue(party.abreast)
        for button in (self.abreast, self.rest, self.unplanned, self.place):
            button.setEnabled(bool(party.members))
        self._enable()

    def _enable(self) -> None:
        row = self.listing.currentRow()
        for button in (self.edit, self.remove):
            button.setEnabled(row >= 0)
        self.up.setEnabled(row > 0)
        self.down.setEnabled(0 <= row < self.listing.count() - 1)

    def _change(self, words: str, change: Callable[[Party], Party]) -> None:
        party_store = self._feature.party_store
        if not self._controller.succeeds(lambda: party_store.store(change(party_store.latest()), words)):
            self._refresh()

    def _set_abreast(self, number: int) -> None:
        if number != self.party.abreast:
            self._change(f"marching {number} abreast", lambda party: replace(party, abreast=number))

    def _reorder(self, names: list[str]) -> None:
        place = {name: number for number, name in enumerate(names)}
        self._change(
            "the marching order",
            lambda party: party.with_members(
                sorted(party.members, key=lambda each: place.get(each.figure.name, len(place)))
            ),
        )

    def _dragged(self) -> None:
        self._reorder([self.listing.item(row).text() for row in range(self.listing.count())])

    def _shift(self, by: int) -> None:
        row, names = self.listing.currentRow(), [each.figure.name for each in self.party.members]
        names.insert(row + by, names.pop(row))
        self._reorder(names)
        self.listing.setCurrentRow(row + by)

    def _save_from_board(self) -> None:
        question = "Replace the saved party with the figures on the board?"
        if not self.party.members or confirmed(self, "The party", question):
            self._feature.enlist(self._on_board, afresh=True)

    def _fill_more(self) -> None:
        self._more.clear()
        for each in CLASSES:
            self._more.addAction(f"{QuickCharacter(each).name}…", partial(self._recruit, each))
        names = {each.figure.name for each in self.party.members}
        if others := [each for each in self._on_board if each.name not in names][:20]:
            self._more.addSection("From the board")
        for figure in others:
            self._more.addAction(caption(figure.name), partial(self._feature.enlist, [figure]))

    def _recruit(self, character_class: str) -> None:
        """Open the editor on a quick character of the party's level, to be looked over before it joins."""
        figures, seed = [each.figure for each in self.party.members], new_seed()
        level = max(1, min((each.level for each in figures if not each.monster), default=1))
        bands = requested_bands(
            QuickCharacter(character_class, min(level, HIGHEST_LEVEL)),
            Dice(0, 1, 1),
            seed,
            [each.name for each in figures],
        )
        self._open_editor(bands[0].figure, "")

    def _edit(self) -> None:
        figure = self.party.members[self.listing.currentRow()].figure
        self._open_editor(figure, figure.name)

    def _open_editor(self, figure: Figure, replaces: str) -> None:
        def save(edited: Figure, rolled: bool, belongings: Belongings) -> None:
            party = self._feature.party_store.latest()
            # The member may have taken a result while its editor was open.
            members = [
                each.become(merged(figure, Member.of(edited).figure, each.figure))
                if each.figure.name == replaces
                else each
                for each in party.members
            ]
            new = [Member.of(edited)] * all(each.figure.name != replaces for each in party.members)
            change = f"{'adding' if new else 'editing'} {edited.name}"
            self._feature.party_store.store(
                party.with_members(members + new, belongings), change if party.members else ""
            )

        self._shell.editors.edit_away("The party", figure, not replaces, self.party.belongings, save)

    def _remove(self) -> None:
        name = self.party.members[self.listing.currentRow()].figure.name
        if confirmed(self, "The party", f"Remove {name} from the saved party?"):
            self._change(
                f"removing {name}",
                lambda party: party.with_members(each for each in party.members if each.figure.name != name),
            )
