"""The help window: contents or search results on the left, and a page on the right."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from outflank.core.work import Work
from outflank.gui.base import theme
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.words import plain_label
from outflank.gui.features.help.hits import GLIMPSE, HitPainter
from outflank.gui.features.help.pages import GUIDE, page_named, page_names, search
from outflank.gui.features.help.reader import HelpBrowser
from outflank.gui.widgets.controls import tool_button
from outflank.gui.widgets.rows import styled

LINK = Qt.ItemDataRole.UserRole
MOST_HITS = 40


def _tree(name: str) -> QTreeWidget:
    tree = QTreeWidget()
    tree.setHeaderHidden(True)
    tree.setFrameShape(QTreeWidget.Shape.NoFrame)
    tree.setAccessibleName(name)
    tree.setIndentation(16)
    return tree


def _entry(parent: QTreeWidget | QTreeWidgetItem, text: str, link: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setData(0, LINK, link)
    item.setToolTip(0, text)
    return item


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._visits: list[tuple[str, int]] = []  # each link, and how far down its page was left
        self._at = -1
        self.reader, self.contents, self.hits = HelpBrowser(), _tree("Contents"), _tree("Search results")
        self.hits.setRootIsDecorated(False)
        self.hits.setItemDelegate(HitPainter(self.hits))
        self.query = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.query.setAccessibleName("Search the help")
        self.count = plain_label("", theme.MUTED, wrap=True)
        self.count.hide()
        self.back = self._stepper("Back", "arrow-left", QKeySequence.StandardKey.Back, -1)
        self.forward = self._stepper("Forward", "arrow-right", QKeySequence.StandardKey.Forward, 1)
        self._entries: dict[str, QTreeWidgetItem] = {}
        self._lists = QStackedWidget()
        self.idle = IdleRunner(self)
        self.idle.start(self._filling_contents())
        self._lay_out()

        for tree in (self.contents, self.hits):
            tree.currentItemChanged.connect(self._pick)
            tree.itemClicked.connect(self._pick)
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._next_hit)
        self.reader.anchorClicked.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Find, self, self.begin_search)

    def _stepper(self, name: str, glyph: str, key: QKeySequence.StandardKey, way: int) -> QToolButton:
        button = tool_button(name, glyph, lambda: self._step(way))
        button.setShortcut(key)
        return button

    def _filling_contents(self) -> Work[None]:
        """List the pages one by one, since reading them all would keep the first from showing."""
        for page in map(page_named, page_names()):
            self._entries[page.name] = chapter = _entry(self.contents, page.title, page.name)
            chapter.setFont(0, styled(self.font(), bold=True))
            for section in page.sections:
                if section.level == 2:
                    self._entries[section.link] = _entry(chapter, section.title, section.link)
            for entry in self._entries.values():
                entry.setSizeHint(0, QSize(0, self.fontMetrics().height() + 8))
            if page is self.reader.page:
                self._show_in_contents(self._visits[self._at][0])
            yield None

    def _lay_out(self) -> None:
        side, top = QWidget(), QHBoxLayout()
        for widget in (self.back, self.forward, self.query):
            top.addWidget(widget)
        self._lists.addWidget(self.contents)
        self._lists.addWidget(self.hits)
        column = QVBoxLayout(side)
        column.addLayout(top)
        column.addWidget(self.count)
        column.addWidget(self._lists, 1)
        across = QSplitter(childrenCollapsible=False, handleWidth=1)
        across.addWidget(side)
        across.addWidget(self.reader)
        across.setStretchFactor(1, 1)
        across.setSizes([290, 790])
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(across)
        room = self.screen().availableGeometry()
        self.resize(min(1080, room.width() - 40), min(780, room.height() - 60))
        # Left to itself, on a small display it opens with its title bar above the top.
        self.move(room.center().x() - self.width() // 2, room.top() + (room.height() - self.height()) // 4)

    def bring_up(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        self.reader.setFocus()

    def begin_search(self) -> None:
        if not self._visits:
            self.go_to(GUIDE)
        self.query.setFocus()
        self.query.selectAll()

    def go_to(self, link: str) -> None:
        self._leave()
        if not self._visits or self._visits[self._at][0] != link:
            self._at += 1
            self._visits[self._at :] = [(link, 0)]
        self._show(link)

    def _step(self, way: int) -> None:
        self._leave()
        self._at += way
        link, place = self._visits[self._at]
        self._show(link)
        self.reader.verticalScrollBar().setValue(place)

    def _leave(self) -> None:
        if self._visits:
            self._visits[self._at] = self._visits[self._at][0], self.reader.verticalScrollBar().value()

    def _show(self, link: str) -> None:
        name, _, anchor = link.partition("#")
        self.reader.turn_to(page_named(name), anchor, self._words())
        self.setWindowTitle(f"{page_named(name).title} – Outflank help")
        self.back.setEnabled(self._at > 0)
        self.forward.setEnabled(self._at < len(self._visits) - 1)
        self._show_in_contents(link)

    def _show_in_contents(self, link: str) -> None:
        chapter = self._entries.get(link.partition("#")[0])
        with QSignalBlocker(self.contents):
            self.contents.collapseAll()
            if chapter:
                chapter.setExpanded(True)
                self.contents.setCurrentItem(self._entries.get(link, chapter))

    def _pick(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.go_to(item.data(0, LINK))

    def _follow(self, url: QUrl) -> None:
        assert self.reader.page is not None
        name = url.path() or self.reader.page.name
        if name in page_names():
            self.go_to(f"{name}#{url.fragment()}" if url.hasFragment() else name)

    def _words(self) -> list[str]:
        words = self.query.text().lower().split()
        return words if len("".join(words)) > 1 else []

    def _search(self) -> None:
        words = self._words()
        found = search(words) if words else []
        self.hits.blockSignals(True)
        self.hits.clear()
        self.hits.blockSignals(False)
        for page, section, glimpse in found[:MOST_HITS]:
            place = page.title if section.level == 1 else f"{section.title} – {page.title}"
            _entry(self.hits, place, section.link).setData(0, GLIMPSE, glimpse)
        best = f"; these are the best {MOST_HITS}" * (len(found) > MOST_HITS)
        self.count.setText(f"Sections found: {len(found)}{best}" if found else "No section has all of those words.")
        self.count.setVisible(bool(words))
        self._lists.setCurrentWidget(self.hits if words else self.contents)
        self.reader.mark(words)

    def _next_hit(self) -> None:
        if count := self.hits.topLevelItemCount():
            self.hits.setCurrentIndex(self.hits.model().index((self.hits.currentIndex().row() + 1) % count, 0))
