"""The lab's charts, drawn by pyqtgraph."""

from collections.abc import Sequence
from html import escape

import pyqtgraph as pg
from numpy import array
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent

from outflank.core.report.findings import Bar, Chart, reading
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.widgets.rows import styled

WIDEST_NAME, UPRIGHT = 170, 130  # pixels
_ROUND_STEPS = (1, 2, 5, 10, 20, 50, 100, 200)


def _spaced(span: float, most: int) -> int:
    return next((step for step in _ROUND_STEPS if span / step <= most), _ROUND_STEPS[-1])


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """One chart. It is built for one form of chart, and then only given new numbers."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(enableMenu=False)
        self.chart = chart
        self._lying = chart.form in ("bars", "differences")
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.scene().sigMouseMoved.connect(self._point_at)
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._bars, self._whiskers = pg.BarGraphItem(x=[0], height=[0], width=0), pg.ErrorBarItem()
        self._curve, self._dots = pg.PlotCurveItem(antialias=True), pg.ScatterPlotItem(size=8, pen=None)
        self._mark = pg.InfiniteLine(angle=90 if self._lying else 0)
        for item in (self._mark, self._bars, self._curve, self._whiskers, self._dots):
            self.addItem(item)
        self._bars.setVisible(chart.form in ("bars", "columns"))
        self.invertY(self._lying)
        self.showAxis("right", self._lying)
        self.showAxis("bottom", not self._lying)
        self.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("100%") + 8)
        for name in ("left", "right", "bottom"):
            axis = self.getAxis(name)
            axis.setStyle(tickLength=0, tickAlpha=0, tickTextOffset=6, textFillLimits=[(0, 2)], tickFont=self.font())

    def draw(self, chart: Chart, sides: Sequence[str], names: int) -> None:
        """Show a chart's numbers.

        `names` is the width of the longest label on the page, so that the bars of every chart start in line.
        """
        self.chart = chart
        if self._lying:
            self.getAxis("left").setWidth(min(names, WIDEST_NAME) + 12)
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription("; ".join(map(self._words, chart.bars)))
        self.setBackground(qcolor(theme.PAGE))
        for name in ("left", "right", "bottom"):
            self.getAxis(name).setPen(pg.mkPen(None if self._lying else qcolor(theme.EDGE)))
            self.getAxis(name).setTextPen(qcolor(theme.INK) if self._lying else qcolor(theme.MUTED))

        def colour(bar: Bar) -> Colour:
            known = bar.side in sides and not bar.noise
            return theme.side_colour(sides.index(bar.side)) if known else theme.UNPLAYED

        colours = [qcolor(colour(bar)) for bar in chart.bars]
        mark = 0 if chart.form == "differences" else chart.mark
        self._mark.setVisible(mark is not None)
        self._mark.setPen(pg.mkPen(qcolor(theme.MUTED), style=Qt.PenStyle.DashLine))
        self._mark.setValue(mark or 0)
        (self._draw_lying if self._lying else self._draw_upright)(chart, colours)

    def _draw_lying(self, chart: Chart, colours: list[QColor]) -> None:
        values, lows, highs = array([bar.estimate for bar in chart.bars]).T
        places, metrics, apart = array(range(len(values))), self.fontMetrics(), chart.form == "differences"
        self.setFixedHeight(len(values) * (metrics.height() + 5) + 4)
        self.setYRange(-0.5, len(values) - 0.5, padding=0)
        if apart:
            reach = max(-lows.min(), highs.max(), 0.05)
            self.setXRange(-reach, reach, padding=0.04)
            self._dots.setData(values, places, brush=colours)
        else:
            self.setXRange(0, 1 if chart.unit == "chance" else highs.max(), padding=0.01)
            self._bars.setOpts(x=None, x0=0, y=places, width=values, height=0.62, brushes=colours, pen=pg.mkPen(None))
        whisker = pg.mkPen(qcolor(theme.MUTED) if apart else qcolor(theme.INK), width=1.2)
        self._whiskers.setData(x=values, y=places, left=values - lows, right=highs - values, beam=0.3, pen=whisker)
        self._whiskers.setVisible(bool((highs > lows).any()))
        names = (metrics.elidedText(bar.label, Qt.TextElideMode.ElideRight, WIDEST_NAME) for bar in chart.bars)
        self.getAxis("left").setTicks([list(enumerate(names))])
        figures = [reading(bar.estimate, chart.unit, apart) for bar in chart.bars]
        # pyqtgraph leaves out a label that does not fit. The usual longest keeps the charts of a page in line.
        usual = "+10.0 ± 10.0" if apart else ">99% (99–100)"
        self.getAxis("right").setWidth(max(map(metrics.horizontalAdvance, [usual, *figures])) + 8)
        self.getAxis("right").setTicks([list(enumerate(figures))])

    def _draw_upright(self, chart: Chart, colours: list[QColor]) -> None:
        values, lows, highs = array([bar.estimate for bar in chart.bars]).T
        places = array([int(bar.label) for bar in chart.bars])
        first, last, top = int(places[0]), int(places[-1]), 1 if chart.form == "curve" else values.max()
        self.setFixedHeight(UPRIGHT + 30 * (chart.form == "curve"))
        self.setXRange(first - 0.7, last + 0.7, padding=0)
        self.setYRange(-0.04 * (chart.form == "curve"), top * 1.1, padding=0)
        if chart.form == "curve":
            self._curve.setData(places, values, pen=pg.mkPen(colours[0], width=2))
            self._dots.setData(places, values, brush=colours)
            self._whiskers.setData(
                x=places, y=values, bottom=values - lows, top=highs - values, pen=qcolor(theme.MUTED)
            )
        else:
            self._bars.setOpts(x=places, height=values, width=0.8, brushes=colours, pen=pg.mkPen(None))
        across, up = _spaced(last - first, 14), _spaced(100 * top, 4)
        numbers = [(number, str(number)) for number in range(first, last + 1) if not number % across]
        shares = [(points / 100, f"{points}%") for points in range(0, int(100 * top) + 1, up)]
        for name, ticks in (("bottom", numbers), ("left", shares)):
            self.getAxis(name).setTicks([ticks])
            self.getAxis(name).setStyle(tickFont=styled(self.font(), 0.88), hideOverlappingLabels=False)

    def _words(self, bar: Bar) -> str:
        words = f"{bar.label}: {reading(bar.estimate, self.chart.unit, self.chart.form == 'differences')}"
        return f"{words}. {bar.note}." if bar.note else words

    def _point_at(self, pixel: QPointF) -> None:
        at, bars = self.getViewBox().mapSceneToView(pixel), self.chart.bars
        if self._lying:
            bar = bars[max(0, min(round(at.y()), len(bars) - 1))]
        else:
            bar = min(bars, key=lambda each: abs(int(each.label) - at.x()))
        self.getPlotItem().setToolTip(f"<nobr>{escape(self._words(bar))}</nobr>")

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the page
