"""One page of the help, set in the present theme with its pictures fitted to the width."""

import re

from PySide6.QtCore import QEvent, Qt, QTimer, QUrl
from PySide6.QtGui import QFontDatabase, QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.features.help.pages import DOCS, HelpPage

MARGIN = 24
MOST_MARKS = 400


def _style() -> str:
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return f"""
p, li {{ line-height: 125%; }}
li {{ margin-bottom: 4px; }}
h1 {{ font-size: xx-large; }}
h2 {{ font-size: x-large; margin-top: 26px; }}
h3 {{ font-size: large; margin-top: 18px; }}
a {{ color: {qcolor(theme.BLUE).name()}; }}
code, pre {{ font-family: "{fixed}"; }}
pre {{ white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin-top: 8px; margin-bottom: 8px; }}
th, td {{ padding: 5px 10px; border-bottom: 1px solid {qcolor(theme.RULED).name()}; }}
th {{ background-color: {qcolor(theme.SUNK).name()}; text-align: left; }}
td.listing {{ background-color: {qcolor(theme.SUNK).name()}; padding: 10px; border-bottom: none; }}
p.picture {{ line-height: 100%; }}
"""


def _for_qt(html: str) -> str:
    """Adjust a page's HTML for Qt.

    Qt pads nothing but a table's cell, and spaces a picture as it would a line of text.
    """
    html = re.sub(r"<pre><code[^>]*>", "<table><tr><td class='listing'><pre>", html)
    html = html.replace("\n</code></pre>", "</pre></td></tr></table>").replace("<p><img", "<p class='picture'><img")
    return html.replace("<table>", "<table width='99%'>")  # at 100%, rounding can bring up a scroll bar


class HelpBrowser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.page: HelpPage | None = None
        self._words: list[str] = []
        self._dark = theme.is_dark()
        self._refit = QTimer(self, singleShot=True, interval=80)
        self._refit.timeout.connect(self._fit_pictures)
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setAccessibleName("Help page")
        self.document().setDocumentMargin(MARGIN)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.1)
        self.setFont(font)

    def turn_to(self, page: HelpPage, anchor: str, words: list[str]) -> None:
        """Show a page at an anchor. `words` are marked, and the first of them after the anchor is brought into view."""
        if page is not self.page:
            self.page = page
            self._set_page()
        self.verticalScrollBar().setValue(0)
        if anchor and f"{page.name}#{anchor}" != page.sections[0].link:
            self.scrollToAnchor(anchor)
        self.mark(words)
        top = self.verticalScrollBar().value()
        tops = (self.cursorRect(mark.cursor).top() for mark in self.extraSelections())
        first = min((each for each in tops if each >= 0), default=0)
        if first > self.viewport().height() - 3 * MARGIN:
            self.verticalScrollBar().setValue(top + first - self.viewport().height() // 3)

    def mark(self, words: list[str]) -> None:
        self._words = words
        marks: list[QTextEdit.ExtraSelection] = []
        for word in words:
            cursor = self.document().find(word)
            while not cursor.isNull() and len(marks) < MOST_MARKS:
                mark = QTextEdit.ExtraSelection()
                mark.cursor = cursor
                mark.format.setBackground(theme.tint(theme.READY, 0.45))
                marks.append(mark)
                cursor = self.document().find(word, cursor)
        self.setExtraSelections(marks)

    def _set_page(self) -> None:
        assert self.page is not None
        self._dark = theme.is_dark()
        self.document().setDefaultStyleSheet(_style())
        self.setHtml(_for_qt(self.page.html))
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._fit_pictures()

    def _fit_pictures(self) -> None:
        """Scale the page's pictures to fit. Qt's own scaling would leave their lettering ragged."""
        document, ratio = self.document(), self.devicePixelRatioF()
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * MARGIN - 4
        for name in self.page.pictures if self.page else ():
            image = QImage(str(DOCS / name))
            width = round(max(1, min(room, image.width())) * ratio)
            image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        document.markContentsDirty(0, document.characterCount())
        document.size()  # finishes the layout, so that the scroll bar has its whole range

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.page and self.page.pictures:
            self._refit.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.page and self._dark != theme.is_dark():
            place = self.verticalScrollBar().value()
            self._set_page()
            self.mark(self._words)
            self.verticalScrollBar().setValue(place)
