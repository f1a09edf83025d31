"""Sending finished pages to a printer or a PDF."""

import re
import sys
from functools import partial
from io import BytesIO
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QGuiApplication, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter

from outflank.core.errors import BadInput
from outflank.core.files.writing import PDF, write_file
from outflank.core.work import Work, finish
from outflank.gui.base.waiting import on_a_thread
from outflank.gui.sheets.page import Printout, inked

# Qt labels a glyph with the lowest letter that uses it, and that is what a reader of the PDF copies and searches.
_LOOKALIKES = {"\t": " ", "\u02bb": "‘", "\u02bc": "’", "\u00b5": "\u03bc"}


def without_a_window() -> None:
    """Start Qt for printing from the command line. Fonts need an application, but not a display."""
    if QGuiApplication.instance() is None:
        # Qt's offscreen platform finds the system's fonts only where there is Fontconfig.
        QGuiApplication(["outflank", *["-platform", "offscreen"] * (sys.platform not in ("win32", "darwin"))])


def sending(printout: Printout, device: QPagedPaintDevice) -> Work[None]:
    """Paint the pages on a printer or a PDF, one at a time."""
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
            yield None  # packing the last page can take as long as painting the next
            with inked(painter):
                page(painter)
            yield f"page {number + 1} of {len(printout.pages)}"


def _as_typed(pdf: bytes) -> bytes:
    """The PDF with its glyphs' labels mended, which leaves every offset in it as it was."""

    def mended(table: re.Match[bytes]) -> bytes:
        labels = table[0]
        for wrong, right in _LOOKALIKES.items():
            labels = re.sub(rb"(?m)^(<\w{4}> <\w{4}> .*?)<%04X>" % ord(wrong), rb"\1<%04X>" % ord(right), labels)
        return labels

    return re.sub(rb"beginbfrange\n[<>\[\]0-9A-F \n]*endbfrange", mended, pdf)


def _with_bookmarks(pdf: bytes, printout: Printout) -> bytes:
    from pypdf import PdfWriter
    from pypdf.generic import Fit

    writer, marked = PdfWriter(clone_from=BytesIO(pdf)), BytesIO()
    for title, page, down in printout.bookmarks:
        writer.add_outline_item(title=title, page_number=page, fit=Fit.xyz(0, printout.paper.points[1] - down))
    writer.page_mode = "/UseOutlines"
    writer.write(marked)
    return marked.getvalue()


def writing_pdf(printout: Printout, path: Path) -> Work[None]:
    """Write a PDF. Nothing reaches the disk until the last page is done."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(printout.title)
    writer.setCreator("Outflank")
    yield from sending(printout, writer)
    pdf = _as_typed(bytes(buffer.data().data()))
    if printout.bookmarks:
        pdf = yield from on_a_thread(partial(_with_bookmarks, pdf, printout))
    write_file(path, pdf, PDF)


def write_pdf(printout: Printout, path: Path) -> None:
    finish(writing_pdf(printout, path))
