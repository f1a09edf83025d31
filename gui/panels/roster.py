"""The roster beside the board."""

from PySide6.QtCore import QEvent, QModelIndex, QRect, QRectF, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QApplication, QListView, QStyledItemDelegate, QStyleOptionViewItem

from outflank.core.model.figure import Figure
from outflank.core.play.odds.survey import defence_text
from outflank.core.report.sighting import outward_gear, outward_state
from outflank.core.report.words import armament, tags
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import qcolor
from outflank.gui.session.controller import Controller
from outflank.gui.session.models.roster import Index, RosterModel
from outflank.gui.widgets.rows import LEFT, RIGHT, put_text, styled


class _RosterDelegate(QStyledItemDelegate):
    def __init__(self, controller: Controller, parent: "Roster") -> None:
        super().__init__(parent)
        self._controller, self._view = controller, parent

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._view.fontMetrics().height()
        return QSize(100, 2 * line + (2 if isinstance(index.data(Qt.ItemDataRole.UserRole), str) else 12))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, font, battle = index.data(Qt.ItemDataRole.UserRole), self._view.font(), self._controller.known.battle
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(row, str):
            colour = theme.side_colour(battle.sides.index(row))
            put_text(painter, option.rect.adjusted(14, 10, -6, 0), index.data(), styled(font, 0.95, True), colour)
        else:
            self._paint_figure(painter, option.rect, self._controller.known[row], font)
        painter.restore()

    def _paint_figure(self, painter: QPainter, rect: QRect, figure: Figure, font: QFont) -> None:
        controller, scene = self._controller, self._controller.known
        chosen = figure.id == controller.selected or figure.id in controller.selected_ids
        painter.setPen(Qt.PenStyle.NoPen)
        if chosen or figure.id == controller.target:
            painter.setBrush(qcolor(theme.CHOSEN) if chosen else theme.tint(theme.RED, 0.1))
            painter.drawRoundedRect(rect.adjusted(6, 1, -6, -1), 6, 6)
        if figure.id in controller.ready:
            painter.setBrush(qcolor(theme.READY))
            painter.drawRoundedRect(QRectF(rect.left() + 6, rect.top() + 8, 3.5, rect.height() - 16), 2, 2)
        inner = rect.adjusted(14, 5, -14, -5)
        top = inner.adjusted(0, 0, 0, -inner.height() // 2)
        bottom = top.translated(0, top.height() + 1)
        ink, small = theme.INK if figure.able else theme.FAINT, styled(font, 0.88)
        if not controller.measured(figure.id):
            put_text(painter, top, self._place(figure) + figure.name, font, ink)
            put_text(painter, bottom, outward_state(figure) or outward_gear(figure), small, theme.MUTED)
            return
        bar = QRectF(inner.right() - 45, bottom.center().y() - 2, 46, 5)
        for share, colour in (
            (1, theme.RULED),
            (figure.hp / figure.max_hp, theme.health_colour(figure.hp / figure.max_hp)),
        ):
            painter.setBrush(qcolor(colour))
            painter.drawRoundedRect(QRectF(bar.left(), bar.top(), bar.width() * share, bar.height()), 2.5, 2.5)
        health = put_text(painter, top, f"{figure.hp}/{figure.max_hp}", font, ink, RIGHT)
        top.setRight(top.right() - max(health + 8, 52))
        guard = put_text(painter, top, defence_text(scene, figure), small, theme.MUTED, RIGHT)
        state = bottom.adjusted(0, 0, -52, 0)
        marks = {"robot-outline": figure.bot, "dice-d20-outline": figure.real_dice, "incognito": figure.hidden}
        for glyph in filter(marks.__getitem__, marks):
            glyphs.draw(painter, glyph, state.right() - 7, state.center().y(), 14, theme.MUTED)
            state.setRight(state.right() - 17)
        put_text(
            painter,
            top.adjusted(0, 0, -guard - 6, 0),
            self._place(figure) + figure.name,
            styled(font, 1, chosen),
            ink,
            LEFT,
        )
        words = ", ".join(tag.text for tag in tags(scene, figure)) or armament(figure)
        put_text(painter, state, words, small, theme.MUTED)

    def _place(self, figure: Figure) -> str:
        """A figure's place among the turns to come, when figures go one by one."""
        turns = self._controller.known.battle.turns if self._controller.battle.fighting else ()
        return next(
            (f"{n}. " for n, turn in enumerate(turns, 1) if not turn.step and turn.only and turn.includes(figure)), ""
        )


class Roster(QListView):
    picked = Signal(int)
    toggled = Signal(int)  # picked with Shift or Ctrl held
    opened = Signal(int)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._marked: object = None
        self.figures = RosterModel(controller)
        self.setObjectName("roster")
        self.setAccessibleName("Roster")
        self.setModel(self.figures)
        self.setItemDelegate(_RosterDelegate(controller, self))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumWidth(170)
        self.entered.connect(lambda index: controller.hover(self.id_at(index)))
        self.viewportEntered.connect(lambda: controller.hover(None))
        self.clicked.connect(self._clicked)
        self.doubleClicked.connect(lambda index: self._tell(self.opened, index))
        controller.view_changed.connect(self._follow)
        controller.selected_ids_changed.connect(self.viewport().update)

    def id_at(self, index: QModelIndex) -> int | None:
        row = index.data(Qt.ItemDataRole.UserRole)
        return row if isinstance(row, int) else None

    def _clicked(self, index: QModelIndex) -> None:
        held = QApplication.keyboardModifiers() & (
            Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        )
        self._tell(self.toggled if held else self.picked, index)

    def _tell(self, signal: SignalInstance, index: QModelIndex) -> None:
        if (id := self.id_at(index)) is not None:
            signal.emit(id)

    def _follow(self) -> None:
        selected = self._controller.selected
        if self._marked != (selected, self._controller.target):
            self._marked = (selected, self._controller.target)
            if selected in self.figures.rows:
                self.scrollTo(self.figures.index(self.figures.rows.index(selected)))
            self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._controller.hover(None)
