"""The roster beside the board."""

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from outflank.core.model.figure import Figure
from outflank.core.play.odds.survey import defence_text
from outflank.core.report.sighting import outward_gear, stranger_state
from outflank.core.report.words import brief_state
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.session.controller import Controller
from outflank.gui.session.models.roster import NOTES, Heading, Index, RosterModel
from outflank.gui.widgets.rows import RIGHT, put_text, styled

MARGIN, CHEVRON, DOTS, BAR = 14, 14, 22, 46  # pixels


def _wrapped(font: QFont, text: str, width: int) -> QSize:
    """The room that a name takes, on as many lines as it needs."""
    metrics = QFontMetrics(font)
    if (whole := metrics.horizontalAdvance(text)) <= width:
        return QSize(whole, metrics.height() + 1)
    return QSize(width, metrics.boundingRect(0, 0, width, 0, _wrapping(metrics, text, width), text).height())


def _wrapping(metrics: QFontMetrics, text: str, width: int) -> int:
    long_word = any(metrics.horizontalAdvance(word) > width for word in text.split())
    return Qt.TextFlag.TextWrapAnywhere if long_word else Qt.TextFlag.TextWordWrap


def _put_name(painter: QPainter, room: QRect, text: str, font: QFont, colour: Colour) -> None:
    painter.setFont(font)
    painter.setPen(qcolor(colour))
    painter.drawText(room, _wrapping(painter.fontMetrics(), text, room.width()), text)


class _RosterDelegate(QStyledItemDelegate):
    """Paints the rows. A name is never cut short: it takes more lines."""

    def __init__(self, controller: Controller, parent: "Roster") -> None:
        super().__init__(parent)
        self._controller, self._view = controller, parent

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if self._view.heading_at(index):
            name, notes = self._heading_rooms(index)
            return QSize(100, name.united(notes).bottom() + 4)
        return QSize(100, self.name_room(index).height() + self._view.fontMetrics().height() + 11)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(option.rect.topLeft())
        if heading := self._view.heading_at(index):
            self._paint_heading(painter, index, heading)
        else:
            self._paint_figure(painter, index, QRect(QPoint(), option.rect.size()))
        painter.restore()

    def _heading_rooms(self, index: Index) -> tuple[QRect, QRect]:
        """Where a heading's name goes, and its notes: beside the name if they fit, or else under it."""
        view, model = self._view, self._view.figures
        left, line = 6 + CHEVRON, view.fontMetrics().height()
        width = view.viewport().width() - left - DOTS
        follows_its_like = index.row() and model.headings[index.row() - 1].state == "waiting"
        top = 4 if follows_its_like and model.headings[index.row()].state == "waiting" else 11
        size = _wrapped(styled(view.font(), 0.95, True), index.data(), width)
        spare = width - size.width() - 8
        name = QRect(left, top, width, size.height())
        if QFontMetrics(styled(view.font(), 0.88)).horizontalAdvance(index.data(NOTES)) <= max(0, spare):
            return name, QRect(left + width - spare, top, spare, size.height())
        return name, QRect(left, name.bottom() + 1, width + DOTS - 6, line)

    def _paint_heading(self, painter: QPainter, index: Index, heading: Heading) -> None:
        view, font, sides = self._view, self._view.font(), self._controller.known.battle.sides
        name, notes = self._heading_rooms(index)
        middle = name.top() + view.fontMetrics().height() / 2
        fighting = heading.state == "fighting"
        colour = theme.side_colour(sides.index(heading.side)) if fighting else theme.MUTED
        if name.top() > 4 and not fighting:
            painter.fillRect(MARGIN, 4, view.viewport().width() - 2 * MARGIN, 1, qcolor(theme.RULED))
        glyphs.draw(painter, "chevron-down" if view.isExpanded(index) else "chevron-right", 12, middle, 15, theme.FAINT)
        _put_name(painter, name, index.data(), styled(font, 0.95, True), colour)
        put_text(painter, notes, index.data(NOTES), styled(font, 0.88), colour)
        if view.has_menu(heading):
            glyphs.draw(painter, "dots-vertical", view.viewport().width() - DOTS / 2, middle, 16, theme.FAINT)

    def _figure(self, index: Index) -> Figure:
        return self._controller.known[index.data(Qt.ItemDataRole.UserRole)]

    def name_room(self, index: Index) -> QRect:
        """Where a figure's name goes in its row. It is measured in bold, so that selecting it moves nothing."""
        figure, view = self._figure(index), self._view
        health = view.fontMetrics().horizontalAdvance(f"{figure.max_hp}/{figure.max_hp}") + 8
        width = view.viewport().width() - 2 * MARGIN - health * self._controller.measured(figure.id)
        return QRect(MARGIN, 5, width, _wrapped(styled(view.font(), 1, True), self._name(figure), width).height())

    def _paint_figure(self, painter: QPainter, index: Index, rect: QRect) -> None:
        controller, scene = self._controller, self._controller.known
        figure, font = self._figure(index), self._view.font()
        chosen = figure.id == controller.selected or figure.id in controller.selected_ids
        painter.setPen(Qt.PenStyle.NoPen)
        if chosen or figure.id == controller.target:
            painter.setBrush(qcolor(theme.CHOSEN) if chosen else theme.tint(theme.RED, 0.1))
            painter.drawRoundedRect(rect.adjusted(6, 1, -6, -1), 6, 6)
        if figure.id in controller.ready:
            painter.setBrush(qcolor(theme.READY))
            painter.drawRoundedRect(QRectF(6, 8, 3.5, rect.height() - 16), 2, 2)
        name, line = self.name_room(index), self._view.fontMetrics().height()
        top = QRect(MARGIN, name.top(), rect.width() - 2 * MARGIN, line)
        state = top.translated(0, name.height() + 1)
        ink = theme.INK if figure.able or figure.status == "waiting" else theme.FAINT
        small, bold = styled(font, 0.88), styled(font, 1, True)
        # A name that has two lines for the sake of its bold form fills both in its plain form too.
        if name.height() > line + 1 and not chosen and " " in figure.name:
            name.setWidth(min(name.width(), self._view.fontMetrics().horizontalAdvance(self._name(figure)) - 1))
        _put_name(painter, name, self._name(figure), bold if chosen else font, ink)
        _paint_health(painter, QRectF(state.right() + 1 - BAR, state.center().y() - 2, BAR, 5), figure)
        state.setRight(state.right() - BAR - 6)
        if not controller.measured(figure.id):
            put_text(painter, state, stranger_state(figure) or outward_gear(figure), small, theme.MUTED)
            return
        health = put_text(painter, top, f"{figure.hp}/{figure.max_hp}", font, ink, RIGHT)
        top.setRight(top.right() - max(health + 8, BAR + 6))
        guard = defence_text(scene, figure)
        needed = QFontMetrics(bold).horizontalAdvance(self._name(figure)) + QFontMetrics(small).horizontalAdvance(guard)
        if needed + 6 <= top.width():
            put_text(painter, top, guard, small, theme.MUTED, RIGHT)
        else:
            state.setRight(state.right() - 6 - put_text(painter, state, guard, small, theme.MUTED, RIGHT))
        marks = {"robot-outline": figure.bot, "dice-d20-outline": figure.real_dice, "incognito": figure.hidden}
        for glyph in filter(marks.__getitem__, marks):
            glyphs.draw(painter, glyph, state.right() - 7, state.center().y(), 14, theme.MUTED)
            state.setRight(state.right() - 17)
        put_text(painter, state, brief_state(scene, figure), small, theme.MUTED)

    def _name(self, figure: Figure) -> str:
        """A figure's name, after its place among the turns to come when figures go one by one."""
        turns = self._controller.known.battle.turns if self._controller.battle.fighting else ()
        places = (f"{n}. " for n, turn in enumerate(turns, 1) if not turn.step and turn.only and turn.includes(figure))
        return next(places, "") + figure.name


def _paint_health(painter: QPainter, bar: QRectF, figure: Figure) -> None:
    left = figure.hp / figure.max_hp
    painter.setPen(Qt.PenStyle.NoPen)
    for share, colour in ((1, theme.RULED), (left, theme.health_colour(left))):
        painter.setBrush(qcolor(colour))
        painter.drawRoundedRect(QRectF(bar.left(), bar.top(), bar.width() * share, bar.height()), 2.5, 2.5)


class Roster(QTreeView):
    """Only the groups in the fight begin unfolded. Any other opens while it holds the selected figure."""

    picked = Signal(int)
    toggled = Signal(int)  # picked with Shift or Ctrl held
    opened = Signal(int)
    group_picked = Signal(object)  # its `Heading`
    group_menu_wanted = Signal(object, QPoint)  # its `Heading`, and where on the screen

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._marked: object = None
        self._unfolded: dict[Heading, bool] = {}  # as the referee has clicked them
        self._scrolled = 0
        self.figures = RosterModel(controller)
        self.setObjectName("roster")
        self.setAccessibleName("Roster")
        self.setModel(self.figures)
        self.delegate = _RosterDelegate(controller, self)
        self.setItemDelegate(self.delegate)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(QTreeView.SelectionMode.NoSelection)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollMode(QTreeView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumWidth(170)
        self.entered.connect(lambda index: controller.hover(self.id_at(index)))
        self.viewportEntered.connect(lambda: controller.hover(None))
        self.clicked.connect(self._clicked)
        self.doubleClicked.connect(self._double_clicked)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        self.figures.modelAboutToBeReset.connect(self._note_scroll)
        self.figures.modelReset.connect(self._restore)
        controller.view_changed.connect(self._follow)
        controller.selected_ids_changed.connect(self.viewport().update)
        controller.loaded.connect(self._begin_again)
        self._fold()

    def id_at(self, index: Index) -> int | None:
        row = index.data(Qt.ItemDataRole.UserRole)
        return row if isinstance(row, int) else None

    def heading_at(self, index: Index) -> Heading | None:
        return self.figures.headings[index.row()] if index.isValid() and not index.internalId() else None

    def has_menu(self, heading: Heading) -> bool:
        return heading.state != "fallen" and self._controller.refereeing

    def _ask_for_menu(self, pixel: QPoint) -> bool:
        heading = self.heading_at(self.indexAt(pixel))
        if wanted := heading is not None and self.has_menu(heading):
            self.group_menu_wanted.emit(heading, self.viewport().mapToGlobal(pixel))
        return wanted

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pixel = event.position().toPoint()
        on_dots = event.button() == Qt.MouseButton.LeftButton and pixel.x() >= self.viewport().width() - DOTS
        if not (on_dots and self._ask_for_menu(pixel)):
            super().mouseReleaseEvent(event)

    def _clicked(self, index: QModelIndex) -> None:
        held = QApplication.keyboardModifiers() & (
            Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        )
        if heading := self.heading_at(index):
            self._unfolded[heading] = not self.isExpanded(index)
            self.setExpanded(index, self._unfolded[heading])
            self.group_picked.emit(heading)
        elif (id := self.id_at(index)) is not None:
            (self.toggled if held else self.picked).emit(id)

    def _double_clicked(self, index: QModelIndex) -> None:
        if (id := self.id_at(index)) is not None:
            self.opened.emit(id)

    def _fold(self) -> None:
        holder = self.figures.index_of(self._controller.selected).parent().row()
        for row, heading in enumerate(self.figures.headings):
            wanted = self._unfolded.get(heading, heading.state == "fighting" or row == holder)
            self.setExpanded(self.figures.index(row), wanted)

    def _begin_again(self) -> None:
        self._unfolded = {}
        self._fold()

    def _note_scroll(self) -> None:
        self._scrolled = self.verticalScrollBar().value()

    def _restore(self) -> None:
        self._fold()
        if self._scrolled:
            self.doItemsLayout()
            self.verticalScrollBar().setValue(self._scrolled)

    def _follow(self) -> None:
        selected = self._controller.selected
        if self._marked != (selected, self._controller.target):
            self._marked = (selected, self._controller.target)
            self._fold()
            if self.isExpanded((index := self.figures.index_of(selected)).parent()):
                self.scrollTo(index)
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():  # names wrap afresh
            self.scheduleDelayedItemsLayout()

    def leaveEvent(self, event: QEvent) -> None:
        self._controller.hover(None)
