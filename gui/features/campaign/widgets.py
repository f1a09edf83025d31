"""What the campaign's pages are made of: the company's list, a plain table, and the row of jobs done."""

from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from outflank.core.campaign import levels
from outflank.core.campaign.record import Campaign, Result
from outflank.core.campaign.tables import tables
from outflank.core.model.figure import ABILITIES
from outflank.core.play.party import upkeep
from outflank.core.play.party.members import Member, Party
from outflank.core.report import words
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.base.words import Label, plain_label, tooltip_text
from outflank.gui.paint.strokes import pen
from outflank.gui.session.models.roster import Index
from outflank.gui.widgets.rows import RIGHT, put_text, styled

T = TypeVar("T")
RESULT_COLOURS: dict[Result, Colour] = {"won": theme.GREEN, "retreated": theme.AMBER, "lost": theme.RED}
DANGER_COLOURS = {"easy": theme.GREEN, "risky": theme.BLUE, "even": theme.FLAME, "deadly": theme.RED}


def heading(text: str = "") -> Label:
    return plain_label(text, scale=1.15, bold=True, wrap=True)


def note(text: str = "") -> Label:
    return plain_label(text, theme.MUTED, wrap=True)


def column(*parts: QWidget | QLayout | None, stretching: object = None) -> QVBoxLayout:
    """Lays out parts one under another. None is a gap that takes up the slack."""
    layout = QVBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is stretching))
        else:
            layout.addLayout(part, int(part is stretching))
    return layout


def gear_words(member: Member) -> str:
    figure = member.figure
    body = [each for each in words.protection(figure) if each.replace(" ", "-") not in figure.kit]
    return ", ".join([words.armament(figure), *body, *map(str, figure.spare), *(each.name for each in figure.items)])


def _state(member: Member) -> tuple[str, Colour]:
    if member.figure.down:
        return "turned to stone" if "stone" in member.figure.conditions else "dead", theme.RED
    wants = [job.want for job in upkeep.jobs(member) if job.want]
    return (", ".join(wants), theme.EMBER) if wants else (gear_words(member), theme.MUTED)


def _bar(painter: QPainter, rect: QRect, share: float, colour: Colour) -> None:
    painter.fillRect(rect, qcolor(theme.RULED))
    painter.fillRect(
        QRectF(rect.left(), rect.top(), rect.width() * max(0, min(1, share)), rect.height()), qcolor(colour)
    )


class _MemberDelegate(QStyledItemDelegate):
    def __init__(self, listing: "CompanyList") -> None:
        super().__init__(listing)
        self._listing = listing

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * self._listing.fontMetrics().height() + 22)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        member, font = self._listing.members[index.row()], self._listing.font()
        figure, small, line = member.figure, styled(font, 0.88), self._listing.fontMetrics().height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, qcolor(theme.CHOSEN))
        top = QRect(option.rect.left() + 10, option.rect.top() + 6, option.rect.width() - 20, line)
        state, colour = _state(member)
        put_text(painter, top.translated(0, line + 1), state, small, colour)
        bars, share = QRect(top.left(), top.top() + 2 * line + 5, top.width(), 3), figure.hp / figure.max_hp
        _bar(painter, bars, share, theme.health_colour(share))
        top.setRight(
            top.right() - 8 - put_text(painter, top, f"{figure.hp}/{figure.max_hp} hp", font, theme.INK, RIGHT)
        )
        top.setLeft(top.left() + 6 + put_text(painter, top, figure.name, styled(font, 1, True), theme.INK))
        put_text(painter, top, words.calling(figure) + self._listing.progress(member), small, theme.MUTED)
        painter.restore()


class CompanyList(QListWidget):
    """The members in marching order, with their health and their gear or what ails them."""

    def __init__(self) -> None:
        super().__init__()
        self.members: Sequence[Member] = ()
        self._xp: dict[str, int] = {}
        self.setAccessibleName("The company")
        self.setItemDelegate(_MemberDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def chosen(self) -> Member | None:
        return self.members[self.currentRow()] if 0 <= self.currentRow() < len(self.members) else None

    def progress(self, member: Member) -> str:
        xp, least, needed = (
            self._xp.get(member.figure.name),
            levels.least_xp(member.figure),
            levels.next_xp(member.figure),
        )
        return f" · {100 * max(0, xp - least) // (needed - least)}%" if xp and needed else ""

    def _tip(self, member: Member) -> str:
        figure, needed = member.figure, levels.next_xp(member.figure)
        scores = ", ".join(f"{name.upper()} {figure.score(name)}" for name in ABILITIES) * (not figure.monster)
        xp = (
            f"{self._xp[figure.name]:,} XP, and the next level needs {needed:,}"
            if needed and figure.name in self._xp
            else ""
        )
        spells = ", ".join(each.name for each in figure.memorised)
        return tooltip_text(
            "\n".join(dict.fromkeys(filter(None, (scores, xp, gear_words(member), spells, _state(member)[0]))))
        )

    def show_party(self, party: Party, campaign: Campaign | None = None) -> None:
        name = self.chosen.figure.name if self.chosen else ""
        self.clear()
        self.members, self._xp = party.members, {each.name: each.xp for each in campaign.careers} if campaign else {}
        for member in self.members:
            QListWidgetItem(member.figure.name, self).setToolTip(self._tip(member))
        if campaign:
            self.setCurrentRow(next((row for row, each in enumerate(self.members) if each.figure.name == name), 0))


class Row(NamedTuple):
    cells: tuple[str, ...]
    colour: Colour | None = None
    ticked: bool | None = None  # None for no box
    tip: str = ""


class _RoomyDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(14, 7)


class Listing(QTreeWidget, Generic[T]):
    """A table with a value behind each row. The column `wide` takes the slack, and those after it hold numbers."""

    def __init__(self, name: str, columns: Sequence[str], wide: int = 0) -> None:
        super().__init__()
        self.values: list[T] = []
        self._wide = wide
        self.setAccessibleName(name)
        self.setHeaderLabels(list(columns))
        self.setItemDelegate(_RoomyDelegate(self))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        self._align(self.headerItem())

    def _align(self, item: QTreeWidgetItem) -> None:
        for place in range(self._wide + 1, self.columnCount()):
            item.setTextAlignment(place, RIGHT)

    @property
    def chosen(self) -> T | None:
        row = self.currentIndex().row()
        return self.values[row] if 0 <= row < len(self.values) else None

    @property
    def ticked(self) -> list[T]:
        items = map(self.topLevelItem, range(len(self.values)))
        return [value for value, item in zip(self.values, items, strict=True) if item and item.checkState(0).value]

    def fill(self, rows: Iterable[tuple[T, Row]]) -> None:
        """Replaces the rows, with no signal, and keeps the place."""
        place, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self.values, ticking = [], False
        for value, row in rows:
            item = QTreeWidgetItem(self, list(row.cells))
            self._align(item)
            if ticking := row.ticked is not None:
                item.setCheckState(0, Qt.CheckState.Checked if row.ticked else Qt.CheckState.Unchecked)
            for cell, text in enumerate(row.cells):
                item.setToolTip(cell, tooltip_text(row.tip or text))
                if row.colour:
                    item.setForeground(cell, qcolor(row.colour))
            self.values.append(value)
        if not ticking or place >= 0:
            self.setCurrentIndex(self.model().index(max(0, min(place, len(self.values) - 1)), 0))
        self.verticalScrollBar().setValue(scrolled)
        self.blockSignals(False)


class JobTrack(QWidget):
    """A mark for each job of the campaign, coloured by how it went."""

    PITCH = 17

    def __init__(self) -> None:
        super().__init__()
        self._results: list[Result] = []
        self.setFixedSize(self.PITCH * tables().jobs + 4, 20)

    def show_results(self, results: list[Result]) -> None:
        self._results = results
        self.setAccessibleName(f"Jobs done: {', '.join(results) or 'none'}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in range(tables().jobs):
                done, radius = number < len(self._results), 7.5 if number + 1 == tables().jobs else 5
                colour = RESULT_COLOURS[self._results[number]] if done else theme.EDGE
                painter.setPen(pen(theme.INK if number == len(self._results) else colour, 1.5))
                painter.setBrush(qcolor(colour) if done else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(self.PITCH * number + 1 + radius, 10), radius, radius)
