"""Putting a sheet on pages, for a printer or a PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QGuiApplication, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter

from outflank.core.errors import BadInput
from outflank.core.files.disk import write_bytes
from outflank.core.model.battle import Battle
from outflank.core.rules.rulesets import scene_of
from outflank.gui import lettering
from outflank.gui.sheets.blocks import GREY, paginate
from outflank.gui.sheets.summary import summary_blocks

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
MARGIN = 34  # points


def without_a_window() -> None:
    """Fonts need an application, but not a display."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["outflank", "-platform", "offscreen"])


def set_paper(device: QPagedPaintDevice, paper: str) -> None:
    layout = QPageLayout(QPageSize(PAPERS[paper]), QPageLayout.Orientation.Portrait, QMarginsF())
    layout.setMode(QPageLayout.Mode.FullPageMode)
    device.setPageLayout(layout)


def print_summary(battle: Battle, device: QPagedPaintDevice) -> int:
    """Returns the number of pages."""
    page = device.pageLayout().fullRectPoints()
    width, height = page.width() - 2 * MARGIN, page.height() - 2 * MARGIN
    pages = paginate(summary_blocks(scene_of(battle), width, height), height)
    painter = QPainter()
    if not painter.begin(device):
        raise BadInput("the printer did not take the job")
    with painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(device.logicalDpiX() / 72, device.logicalDpiY() / 72)
        painter.translate(MARGIN, MARGIN)
        for number, blocks in enumerate(pages, 1):
            if number > 1:
                device.newPage()
            if len(pages) > 1:
                lettering.write(painter, width, height + 9, f"{number} of {len(pages)}", 6.5, GREY, anchor="right")
            painter.save()
            for block in blocks:
                block.paint(painter)
                painter.translate(0, block.height)
            painter.restore()
    return len(pages)


def write_pdf(battle: Battle, path: Path, paper: str) -> int:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(battle.title)
    writer.setCreator("Outflank")
    set_paper(writer, paper)
    pages = print_summary(battle, writer)
    write_bytes(path, bytes(buffer.data().data()))
    return pages
