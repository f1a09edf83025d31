"""Writing the report as Markdown, with its chart and maps as images in a folder beside it."""

from math import ceil
from pathlib import Path

from PySide6.QtGui import QColor, QImage, QPainter

from outflank.core.errors import BadInput
from outflank.core.files.disk import write_bytes
from outflank.core.files.writing import MARKDOWN, check_replaceable, write_file
from outflank.core.report.fight_report import Report
from outflank.core.report.markdown import markdown
from outflank.gui.paint.pictures import encoded
from outflank.gui.sheets.blocks import WHITE, Block, joined
from outflank.gui.sheets.chart import chart
from outflank.gui.sheets.page import inked
from outflank.gui.sheets.plan import RULER
from outflank.gui.sheets.report import report_key, round_plan

_WIDTH, _EDGE = 380, 6  # points
_PIXELS = 2.5  # to a point


def _png(block: Block, width: float) -> bytes:
    size = (ceil((side + 2 * _EDGE) * _PIXELS) for side in (width, block.height))
    image = QImage(next(size), next(size), QImage.Format.Format_RGB32)
    image.fill(QColor(WHITE))
    with QPainter(image) as painter, inked(painter):
        painter.scale(_PIXELS, _PIXELS)
        painter.translate(_EDGE, _EDGE)
        block.paint(painter)
    return encoded(image, "png")


def write_markdown(report: Report, path: Path, pictures: bool = False) -> list[Path]:
    """Write the report as Markdown, and return its images.

    The text is written last, so that it never names one that is missing.
    """
    check_replaceable(path, MARKDOWN)
    folder = path.with_name(f"{path.stem}-images")
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be written: {(error.strerror or str(error)).lower()}") from error
    _, _, across, down = report.area
    scale = max(6, min(_WIDTH / across, _WIDTH / down, 20))
    width = max(RULER + across * scale, _WIDTH / 2)
    maps = [folder / f"round-{number}.png" for number in range(len(report.story.rounds))]
    for image, episode in zip(maps, report.story.rounds, strict=True):
        legend = report_key(report, width) if image == maps[0] else []
        write_bytes(image, _png(joined((0, [round_plan(report, episode, pictures).block(scale), *legend])), width))
    drawn = folder / "hit-points.png"
    if report.rounds:
        write_bytes(drawn, _png(chart(report, _WIDTH, 160), _WIDTH))
    first, *rest = (f"{folder.name}/{image.name}" for image in (drawn, *maps))
    write_file(path, markdown(report, first, rest).encode(), MARKDOWN)
    return [drawn] * bool(report.rounds) + maps
