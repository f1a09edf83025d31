"""The preview. It paints only the pages in view, so a map of two hundred opens as fast as a sheet of one."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.sheets.blocks import WHITE
from outflank.gui.sheets.page import Printout, inked
from outflank.gui.widgets.gestures import Pinch, asks_for_zoom, zoom_factor

_GAP = 14
_CLOSEST, _FURTHEST = 3, 0.3  # times the width of the view
STEP = 1.25


class PageView(QAbstractScrollArea):
    scrolled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.printout: Printout | None = None
        self.doing = ""
        self._zoom = 1.0
        self._drawn: dict[int, QPixmap] = {}
        Pinch(self.viewport(), lambda factor, _: self.zoom(factor))

    def show_pages(self, printout: Printout | None) -> None:
        if self.printout is None or printout is None or printout.title != self.printout.title:
            self.verticalScrollBar().setValue(0)
        self.printout = printout
        self._lay_out()

    def show_progress(self, doing: str) -> None:
        """Say in a band what is being done, or take the band away."""
        if doing != self.doing:
            self.doing = doing
            self.viewport().update(self._band)

    @property
    def _band(self) -> QRect:
        return QRect(0, 0, self.viewport().width(), 2 * self.fontMetrics().height())

    def zoom(self, factor: float) -> None:
        self._zoom = max(_FURTHEST, min(_CLOSEST, self._zoom * factor))
        self._lay_out(keep_place=True)

    def whole_page(self) -> None:
        """Zoom to the whole page, or back to the page's width if it is all in view already."""
        whole = (self.viewport().height() - 2 * _GAP) / self._page(0).height()
        self.zoom(whole if whole < 0.99 else 1 / self._zoom)

    @property
    def page_in_view(self) -> int:
        last = len(self.printout.pages) if self.printout else 1
        middle = self.verticalScrollBar().value() + min(self.viewport().height(), self._pitch) // 2
        return min(last, middle // self._pitch + 1)

    def _page(self, number: int) -> QRect:
        across, down = self.printout.paper.points if self.printout else (1, 1)
        width = max(1, round((self.viewport().width() - 2 * _GAP) * self._zoom))
        height, left = round(width * down / across), max(_GAP, (self.viewport().width() - width) // 2)
        return QRect(left, _GAP + number * (height + _GAP), width, height)

    @property
    def _pitch(self) -> int:
        return self._page(0).height() + _GAP

    def _lay_out(self, keep_place: bool = False) -> None:
        self._drawn.clear()
        last, view = self._page(len(self.printout.pages) - 1 if self.printout else 0), self.viewport()
        for bar, whole, shown in (
            (self.verticalScrollBar(), last.bottom() + _GAP, view.height()),
            (self.horizontalScrollBar(), last.width() + 2 * _GAP, view.width()),
        ):
            place = bar.value() / max(1, bar.maximum() + bar.pageStep())
            bar.setRange(0, max(0, whole - shown))
            bar.setPageStep(shown)
            bar.setSingleStep(40)
            if keep_place:
                bar.setValue(round(place * whole))
        view.update()
        self.scrolled.emit()

    def _pixmap(self, printout: Printout, number: int) -> QPixmap:
        ratio, size = self.devicePixelRatioF(), self._page(0).size()
        pixmap = QPixmap(size * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(WHITE))
        with QPainter(pixmap) as painter, inked(painter):
            painter.scale(*[size.width() / printout.paper.points[0]] * 2)
            printout.pages[number](painter)
        return pixmap

    def paintEvent(self, event: QPaintEvent) -> None:
        corner = QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        if printout := self.printout:
            first, last = (y // self._pitch for y in (corner.y(), corner.y() + self.viewport().height()))
            shown = range(first, min(last + 1, len(printout.pages)))
            self._drawn = {number: self._drawn.get(number) or self._pixmap(printout, number) for number in shown}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), qcolor(theme.TABLE))
            painter.translate(-corner)
            painter.setPen(qcolor(theme.EDGE))
            for number, pixmap in self._drawn.items():
                painter.drawPixmap(self._page(number).topLeft(), pixmap)
                painter.drawRect(self._page(number).adjusted(-1, -1, 0, 0))
            if self.doing:
                painter.resetTransform()
                painter.fillRect(self._band, qcolor(theme.ASKING))
                painter.setPen(qcolor(theme.INK))
                painter.drawText(self._band, Qt.AlignmentFlag.AlignCenter, self.doing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(keep_place=True)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.scrolled.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if asks_for_zoom(event):
            self.zoom(zoom_factor(event))
        else:
            super().wheelEvent(event)
