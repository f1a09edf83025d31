"""The help window, the About box, and the pages that they show."""

from importlib.metadata import version

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from outflank.gui.base import theme
from outflank.gui.features.help.about import About
from outflank.gui.features.help.feature import HelpFeature
from outflank.gui.features.help.pages import DOCS, GUIDE, page_named, page_names, search


def pages():
    return {name: page_named(name) for name in page_names()}


@pytest.fixture
def viewer(sit, qtbot):
    window = sit().window
    QTest.keyClick(window.board, Qt.Key.Key_F1)
    viewer = window.feature(HelpFeature).viewer
    qtbot.waitUntil(lambda: not viewer.idle.busy, timeout=20_000)
    return viewer


def in_view(reader, words):
    found = reader.document().find(words, 0, QTextDocument.FindFlag.FindCaseSensitively)
    return not found.isNull() and reader.viewport().rect().contains(reader.cursorRect(found).center())


def click_link(reader, words):
    cursor = reader.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 2)
    reader.setTextCursor(cursor)
    QTest.mouseClick(reader.viewport(), Qt.MouseButton.LeftButton, pos=reader.cursorRect(cursor).center())


@pytest.mark.parametrize("name", pages())
def test_every_link_and_picture_works_without_a_network(name):
    page = pages()[name]
    places = {*pages(), *(section.link for each in pages().values() for section in each.sections)}
    assert [link for link in page.links if (name + link if link[0] == "#" else link) not in places] == []
    assert [picture for picture in page.pictures if not (DOCS / picture).is_file()] == []


def test_the_guide_and_the_readme_lead_to_every_page():
    assert {GUIDE, *pages()[GUIDE].links} >= set(pages())
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    assert [name for name in pages() if f"(docs/{name})" not in readme] == []
    assert list(pages())[:2] == [GUIDE, "table.md"]


def test_f1_opens_the_guide_with_its_picture_fitted(viewer):
    reader = viewer.reader
    assert viewer.isVisible() and not viewer.isModal() and in_view(reader, "Referee's guide")
    picture = reader.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("window.png"))
    assert reader.viewport().width() - 80 < picture.width() < reader.viewport().width()
    assert reader.horizontalScrollBar().maximum() == 0


def test_a_link_leads_to_its_heading_and_back_returns_to_the_place(viewer):
    reader = viewer.reader
    assert not viewer.back.isEnabled()
    reader.find("end it")
    place = reader.verticalScrollBar().value()
    click_link(reader, "end it")
    assert reader.page.name == "table.md" and in_view(reader, "Ending turns") and not in_view(reader, "At the table")
    assert viewer.contents.currentItem().text(0) == "Ending turns"
    QTest.mouseClick(viewer.back, Qt.MouseButton.LeftButton)
    assert (reader.page.name, reader.verticalScrollBar().value()) == (GUIDE, place) and place > 0
    QTest.mouseClick(viewer.forward, Qt.MouseButton.LeftButton)
    assert in_view(reader, "Ending turns") and not viewer.forward.isEnabled()


def test_a_search_brings_its_words_into_view(viewer):
    QTest.keyClicks(viewer.query, "OPTIONS.SUNDER\r")
    assert viewer.hits.isVisible() and viewer.reader.page.name == "rules.md"
    assert {mark.cursor.selectedText() for mark in viewer.reader.extraSelections()} == {"options.sunder"}
    assert in_view(viewer.reader, "options.sunder")
    QTest.keyClicks(viewer.query, " <b>[(\r")
    assert viewer.count.text() == "No section has all of those words."
    viewer.query.clear()
    assert viewer.contents.isVisible() and not viewer.reader.extraSelections()


def test_a_heading_counts_for_more_than_a_mention():
    assert search(["real", "dice"])[0].section.link == "table.md#real-dice"


def test_the_page_follows_the_theme_and_keeps_its_place(viewer):
    reader, light = viewer.reader, theme.BLUE.light
    reader.verticalScrollBar().setValue(300)
    try:
        theme.switch(True)
        QTest.qWait(1)
        assert theme.BLUE.dark in reader.toHtml() and light not in reader.toHtml()
        assert reader.verticalScrollBar().value() == 300
    finally:
        theme.switch(False)


def test_about_gives_the_version_and_leads_to_the_credits(sit):
    window = sit().window
    window.commands["about"].trigger()
    about = window.findChild(About)
    words = " ".join(label.text() for label in about.findChildren(QLabel))
    assert f"Outflank {version('outflank')}" in words and "What Price Glory" in words
    next(button for button in about.findChildren(QPushButton) if "Credits" in button.text()).click()
    assert in_view(window.feature(HelpFeature).viewer.reader, "Fonts and icons")


def test_the_help_opens_with_room_for_its_title_bar(viewer):
    room = viewer.screen().availableGeometry()
    assert room.contains(viewer.frameGeometry()) and viewer.frameGeometry().top() > room.top()
