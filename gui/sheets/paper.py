"""Sending finished pages to a printer or a PDF."""

import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QGuiApplication, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter

from outflank.core.errors import BadInput
from outflank.core.files.writing import PDF, write_file
from outflank.gui.sheets.page import Printout, inked

# Qt labels a glyph with the lowest letter that uses it, and that is what a reader of the PDF copies and searches.
_LOOKALIKES = {"\t": " ", "\u02bb": "‘", "\u02bc": "’", "\u00b5": "\u03bc"}


def without_a_window() -> None:
    """Start Qt for printing from the command line. Fonts need an application, but not a display."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["outflank", "-platform", "offscreen"])


def send(printout: Printout, device: QPagedPaintDevice) -> None:
    way = QPageLayout.Orientation.Landscape if printout.paper.landscape else QPageLayout.Orientation.Portrait
    layout = QPageLayout(QPageSize(printout.paper.size), way, QMarginsF())
    layout.setMode(QPageLayout.Mode.FullPageMode)
    device.setPageLayout(layout)
    painter = QPainter()
    if not painter.begin(device):
        raise BadInput("the printer did not take the job")
    with painter:
        painter.scale(device.logicalDpiX() / 72, device.logicalDpiY() / 72)
        for number, page in enumerate(printout.pages):
            if number and not device.newPage():
                raise BadInput(f"the printer did not take page {number + 1}")
            with inked(painter):
                page(painter)


def _as_typed(pdf: bytes) -> bytes:
    """The PDF with its glyphs' labels mended, which leaves every offset in it as it was."""

    def mended(table: re.Match[bytes]) -> bytes:
        labels = table[0]
        for wrong, right in _LOOKALIKES.items():
            labels = re.sub(rb"(?m)^(<\w{4}> <\w{4}> .*?)<%04X>" % ord(wrong), rb"\1<%04X>" % ord(right), labels)
        return labels

    return re.sub(rb"beginbfrange\n[<>\[\]0-9A-F \n]*endbfrange", mended, pdf)


def write_pdf(printout: Printout, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(printout.title)
    writer.setCreator("Outflank")
    send(printout, writer)
    write_file(path, _as_typed(bytes(buffer.data().data())), PDF)
