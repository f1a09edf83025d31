"""Findings on a page: the sentence, what it rests on, a table and the charts."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from outflank.core.report.findings import Chart, Findings
from outflank.core.work import Work
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.waiting import on_a_thread
from outflank.gui.base.words import plain_label
from outflank.gui.features.lab.table import FindingsTable

if TYPE_CHECKING:
    from outflank.gui.features.lab.charts import Plot

MOST_BARS = 40
PICTURE_WIDTH, SHARPNESS = 640, 2


def loading_charts() -> Work[None]:
    """Import pyqtgraph, which in one go would hold the window for nearly half a second."""
    yield from on_a_thread(lambda: import_module("numpy"))
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):  # PySide makes a class when it is first named, and pyqtgraph names them all
            getattr(module, name)
            yield None
    import_module("outflank.gui.features.lab.charts")


def _cut(chart: Chart) -> Chart:
    if chart.form != "bars" or len(chart.bars) <= MOST_BARS:
        return chart
    return chart._replace(aside=f"the first {MOST_BARS} of {len(chart.bars)}", bars=chart.bars[:MOST_BARS])


class FindingsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = plain_label("", theme.INK, scale=1.15, bold=True, wrap=True)
        self.basis = plain_label("", theme.MUTED, scale=0.92, wrap=True)
        self.table = FindingsTable()
        self.plots: list[tuple[QLabel, Plot]] = []
        self.key = plain_label("Whiskers, brackets and ± give 95% intervals.", theme.MUTED, scale=0.92, wrap=True)
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(14, 8, 10, 10)
        for widget in (self.sentence, self.basis, self.table, self.key):
            column.addWidget(widget)
        column.addStretch(1)
        self.say("")

    @property
    def blank(self) -> bool:
        return not (self.plots or self.table.table.rows)

    def say(self, sentence: str, basis: str = "") -> None:
        self.show_findings(Findings(sentence, basis, ()), ())

    def show_findings(self, findings: Findings, sides: Sequence[str]) -> None:
        self.sentence.setText(findings.sentence)
        self.basis.setText(findings.basis)
        self.table.show_table(findings.table)
        charts = [_cut(chart) for chart in findings.charts if chart.bars and chart.form != "numbers"]
        self.key.setVisible(bool(charts))
        if [chart.form for chart in charts] != [plot.chart.form for _, plot in self.plots]:
            self._build(charts)
        names = max(
            (self.fontMetrics().horizontalAdvance(bar.label) for each in charts for bar in each.bars), default=0
        )
        for chart, (title, plot) in zip(charts, self.plots, strict=True):
            title.setText(": ".join(filter(None, (chart.title, chart.aside))))
            plot.draw(chart, sides, names)

    def _build(self, charts: Sequence[Chart]) -> None:
        for widget in (widget for pair in self.plots for widget in pair):
            widget.hide()
            widget.deleteLater()
        self.plots = []
        for chart in charts:
            from outflank.gui.features.lab.charts import Plot

            self.plots.append((plain_label("", theme.INK, bold=True, wrap=True), Plot(chart)))
            self.plots[-1][0].setContentsMargins(0, 8, 0, 0)
            for widget in self.plots[-1]:
                self._column.insertWidget(self._column.indexOf(self.key), widget)


def picture(title: str, findings: Findings, sides: Sequence[str]) -> Work[bytes]:
    """Draw the findings as a PNG, in the light colours and at one width whatever the window is like."""
    with theme.on_paper():
        sheet = FindingsView()
        sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        sheet.show_findings(findings._replace(basis=f"{title}. {findings.basis}"), sides)
        sheet.setFixedWidth(PICTURE_WIDTH)
        sheet.show()  # the table knows its height only once it has its width
        sheet.setFixedHeight(sheet.heightForWidth(PICTURE_WIDTH))
        image = QImage(sheet.size() * SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        # pyqtgraph lays a chart out as it is first painted.
        for _ in range(2):
            image.fill(qcolor(theme.PAGE))
            with QPainter(image) as painter:
                sheet.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    sheet.hide()
    sheet.deleteLater()
    return (yield from on_a_thread(partial(_png, image)))


def _png(image: QImage) -> bytes:
    """Any thread may do this, since the image and the buffer are its own."""
    file = QBuffer()
    image.save(file, "PNG")  # type: ignore[call-overload]
    return bytes(file.data().data())
