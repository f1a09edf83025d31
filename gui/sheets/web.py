"""Writing the report as Markdown, with its chart and maps as images in a folder beside it."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

from PySide6.QtGui import QColor, QImage, QPainter

from outflank.core.errors import BadInput
from outflank.core.files.disk import write_bytes
from outflank.core.files.writing import MARKDOWN, check_replaceable, write_file
from outflank.core.play.maps.shapes import around_all
from outflank.core.report.fight_report import Account, Report
from outflank.core.report.markdown import CHART_IMAGE, image_prefixes, map_image, markdown
from outflank.core.work import Work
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


def _images(report: Report, pictures: bool) -> Iterator[tuple[str, bytes]]:
    if report.rounds:
        yield CHART_IMAGE, _png(chart(report, _WIDTH, 160), _WIDTH)
    area = around_all(each.area for each in report.maps)
    scale = max(6, min(_WIDTH / area[2], _WIDTH / area[3], 20))
    width = max(RULER + area[2] * scale, _WIDTH / 2)
    for each in report.maps:
        drawn = round_plan(report, each._replace(area=area), pictures).block(scale)
        yield map_image(each), _png(joined((0, [drawn, *([] if each.number else report_key(report, width))])), width)


def writing_markdown(told: Account, path: Path, pictures: bool = False) -> Work[list[Path]]:
    """Write the report as Markdown, and return its images.

    Nothing reaches the disk until all are drawn. The text is written last, so that it never names one that is missing.
    """
    check_replaceable(path, MARKDOWN)
    folder, images = path.with_name(f"{path.stem}-images"), dict[Path, bytes]()
    for report, prefix in zip(told.fights, image_prefixes(told), strict=True):
        for name, data in _images(report, pictures):
            images[folder / f"{prefix}{name}"] = data
            yield f"image {len(images)}"
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be written: {(error.strerror or str(error)).lower()}") from error
    for image, data in images.items():
        write_bytes(image, data)
    write_file(path, markdown(told, folder.name).encode(), MARKDOWN)
    return list(images)
