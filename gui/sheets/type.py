"""The sheets' type. Its fonts come with the program, so that pages break the same on every machine."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter, QTextLayout, QTextOption

from outflank.core.report.prose import Passage
from outflank.gui.paint import lettering
from outflank.gui.sheets.blocks import BAND, BLACK, GREY, Block, beside, joined, kept, packed, rule, shaded
from outflank.resources import FOLDER

SERIF, SANS = "Source Serif Pro", "Source Sans Pro"
_FINER = 10  # Qt sizes fonts in whole pixels, so type is set this much larger and scaled down
_SHORT_ITEM = 24  # letters
_CAPITAL = 0.66  # of the size, in both families


class Style(NamedTuple):
    family: str
    size: float
    leading: float
    colour: str = BLACK
    bold: bool = False
    italic: bool = False

    @property
    def strong(self) -> "Style":
        return self._replace(bold=True, italic=False, colour=BLACK)

    @property
    def faint(self) -> "Style":
        return self._replace(colour=GREY)

    @property
    def aside(self) -> "Style":
        return self._replace(bold=False, italic=True, colour=GREY)


SMALLEST_TYPE = 7.1  # points; a little over 7, so that no rounding in a PDF takes it under
TITLE = Style(SERIF, 21, 24, bold=True)
HEADLINE = Style(SERIF, 15, 19, bold=True)
HEADING = Style(SERIF, 11, 14, bold=True)
SUBHEADING = Style(SERIF, 10, 13, bold=True)
NAME = Style(SANS, 8.8, 10)
BODY = Style(SERIF, 9, 11.6)
SMALL = Style(SERIF, 8, 10.2)
CELL = Style(SANS, 8, 10)
FINE = Style(SANS, 7.5, 9)
LABEL = Style(SANS, SMALLEST_TYPE, 8.6, GREY)
RUN_ON = FINE._replace(leading=12.5)


class Marked(NamedTuple):
    words: str | Passage
    mark: Block = Block(0)
    indent: float = 0


@cache
def load_fonts() -> None:
    for file in sorted((FOLDER / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFontFromData(file.read_bytes())


def _font(style: Style) -> tuple[QFont, QFontMetricsF]:
    load_fonts()
    return lettering.font_of(style.family, round(style.size * _FINER), style.bold, style.italic)


def width_of(words: str, style: Style) -> float:
    return _font(style)[1].horizontalAdvance(words) / _FINER


def shortened(words: str, style: Style, room: float) -> str:
    """Cut text to fit a width. Only for what is given in full elsewhere on the sheet."""
    return _font(style)[1].elidedText(words, Qt.TextElideMode.ElideRight, room * _FINER)


def put(painter: QPainter, x: float, y: float, words: str, style: Style, align: float = 0) -> None:
    """Write one line, with its capitals centred on `y`. `align` is 0 for left, 0.5 for centre and 1 for right."""
    if not words:
        return
    painter.save()
    painter.translate(x - align * width_of(words, style), y + style.size * _CAPITAL / 2)
    painter.scale(1 / _FINER, 1 / _FINER)
    painter.setFont(_font(style)[0])
    painter.setPen(QColor(style.colour))
    painter.drawText(QPointF(), words)
    painter.restore()


def _looks(passage: Passage, style: Style) -> list[tuple[str, Style]]:
    return [(part, look) for part, look in zip(passage, (style.strong, style, style.aside), strict=True) if part]


def _parts(words: str | Passage | list[Passage], style: Style) -> list[tuple[str, Style]]:
    """Each part of some text with its look, and the space before it. A line breaks between a list's short items."""
    if not isinstance(words, list):
        found = _looks(Passage(text=words) if isinstance(words, str) else words, style)
        return [(" " * bool(place) + part, look) for place, (part, look) in enumerate(found)]
    parts = []
    for place, (lead, value, _) in enumerate(words):
        tied = value.replace(" ", "\u00a0") if len(value) < _SHORT_ITEM else value
        parts += [("  " * bool(place) + lead, style.strong), (f"\u00a0{tied}", style)]
    return parts


def _layout(parts: list[tuple[str, Style]], style: Style) -> QTextLayout:
    words, ranges = "", []
    for part, look in parts:
        # U+2028 is the only line break that Qt heeds, and it counts in UTF-16.
        part = "\u2028".join(part.replace("\t", " ").splitlines())
        span = QTextLayout.FormatRange()
        span.start, span.length = (len(each.encode("utf-16-le", "replace")) // 2 for each in (words, part))
        span.format.setFontWeight(QFont.Weight.Bold if look.bold else QFont.Weight.Normal)
        span.format.setFontItalic(look.italic)
        span.format.setForeground(QColor(look.colour))
        ranges.append(span)
        words += part
    layout, option = QTextLayout(words, _font(style)[0]), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    if len(parts) > 1:  # or a name in Hebrew would turn the whole line round
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.setFormats(ranges)
    layout.setCacheEnabled(True)
    return layout


def text(words: str | Passage | list[Passage], style: Style, room: float, align: float = 0) -> list[Block]:
    """Lay out text as a block for each line. Neither the first nor the last is left alone on a page."""
    if not (parts := _parts(words, style)):
        return []
    layout = _layout(parts, style)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(room * _FINER)
    layout.endLayout()

    def block(number: int) -> Block:
        def paint(painter: QPainter) -> None:
            line = layout.lineAt(number)
            painter.save()
            painter.translate(0, (style.leading + style.size * _CAPITAL) / 2)
            painter.scale(1 / _FINER, 1 / _FINER)
            left = align * (room * _FINER - line.naturalTextWidth()) - line.naturalTextRect().left()
            line.draw(painter, QPointF(left, -line.ascent()))
            painter.restore()

        return Block(style.leading, paint, number < last and number in (0, last - 1))

    last = layout.lineCount() - 1
    return [block(number) for number in range(last + 1)]


def paragraphs(passages: Iterable[str | Passage], style: Style, room: float, apart: float = 0) -> list[Block]:
    return [block for passage in passages for block in (Block(apart), *text(passage, style, room))][1:]


def hanging(entry: Marked, style: Style, room: float) -> list[Block]:
    return beside((0, [entry.mark]), (entry.indent, text(entry.words, style, room - entry.indent)))


def run_on(entries: list[Marked], room: float, style: Style = RUN_ON) -> list[Block]:
    """Lay out items one after another, in as many rows as they need."""

    def item(entry: Marked) -> tuple[float, Block]:
        wide = entry.indent + sum(width_of(part, look) for part, look in _parts(entry.words, style))
        return wide, joined((0, hanging(entry, style, room)))._replace(keep_with_next=False)

    return packed(map(item, entries), room, 7)


def heading(words: str, room: float, style: Style = HEADING) -> list[Block]:
    return kept([*text(words, style, room), rule(room, 0.6, above=0.5, below=3)])


def _with_aside(words: str, style: Style, aside: str, faint: Style, room: float) -> list[Block]:
    """Lay out a title with a few words at the right of its line, or under it if they do not fit there."""
    if width_of(words, style) + width_of(aside, faint) + 14 > room:
        return [*text(words, style, room), *text(aside, faint, room)]
    drop = (style.leading - faint.leading + (style.size - faint.size) * _CAPITAL) / 2
    return [joined((0, text(words, style, room)), (0, [Block(drop), *text(aside, faint, room, align=1)]))]


def band(words: str, room: float, aside: str = "", style: Style = SUBHEADING) -> list[Block]:
    """Lay out a heading on a band of grey."""
    lines = joined((3, _with_aside(words, style, aside, FINE._replace(italic=True), room - 6)))
    return kept([*shaded([lines], room, BAND), Block(2.5)])


def masthead(title: str, subtitle: str, room: float) -> list[Block]:
    lines = _with_aside(title, TITLE, subtitle, BODY.aside, room)
    return [*lines, rule(room, 1.5, above=2, below=1), rule(room, 0.4, above=1.2)]
