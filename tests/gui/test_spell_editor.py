"""Memorising spells in the figure editor."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from helpers.scripted import battle, man, monster
from helpers.window_user import click, retype

RIME = {"name": "Rime", "level": 2, "powers": [{"range": 60, "damage": "2d6", "element": "cold"}]}


def spells_page(at, name):
    at.double_click(name)
    at.dialog.form.setCurrentWidget(at.dialog.form.spells)
    return at.dialog.form.spells


def place(listing, text):
    item = listing.findItems(text, Qt.MatchFlag.MatchExactly)[0]
    listing.scrollToItem(item)
    return listing.visualItemRect(item)


def names(listing):
    return [listing.item(row).text() for row in range(listing.count())]


def test_spells_are_memorised_from_the_list_or_by_name_and_counted_against_the_level(sit):
    at = sit(battle(man("Ada", (5, 5), cls="elf", level=3)))
    page = spells_page(at, "Ada")
    click(page.known.viewport(), place(page.known, "Sleep").center())
    assert page.about.text().startswith("Sleep. On a burst of 15 ft radius within 240 ft")
    click(page.add)
    click(page.add)
    for typed in ("fireball", "<b>Tea"):
        click(page.typed)
        retype(page.typed, typed)
        QTest.keyClick(page.typed, Qt.Key.Key_Return)
    assert " ".join(page.counts.text().split()) == "1st: 2 of 2 · 2nd: 0 of 1 · 3rd: 1 of 0"
    click(at.dialog.ok)
    assert [each.name for each in at["Ada"].spells_left] == ["sleep", "sleep", "fire ball", "<b>Tea"]


def test_a_casting_is_ticked_off_or_forgotten_and_a_spell_of_ones_own_is_kept(sit):
    at = sit(battle(man("Ada", (5, 5), cls="magic-user", memorised=["sleep", "web", RIME], spells_cast=["web"])))
    rime, page = at["Ada"].memorised[2], spells_page(at, "Ada")
    sleep = place(page.held, "Sleep")
    click(page.held.viewport(), QPoint(sleep.left() + 10, sleep.center().y()))
    click(page.held.viewport(), place(page.held, "Web").center())
    click(page.forget)
    click(at.dialog.ok)
    assert (len(at["Ada"].memorised), at["Ada"].spells_cast, at["Ada"].spells_left) == (2, ("sleep",), (rime,))


def test_the_list_follows_the_class_and_a_monster_has_both(sit):
    at = sit(battle(man("Ada", (5, 5), cls="cleric"), monster("Orc", (8, 5))))
    page = spells_page(at, "Ada")
    assert "Bless" in names(page.known) and "Sleep" not in names(page.known)
    at.dialog.form.fields["class"].widget.setCurrentIndex(0)
    assert {"Bless", "Sleep"} <= set(names(page.known))


def test_the_page_is_hidden_under_ultrablue_and_the_spells_are_kept(sit):
    at = sit(battle(man("Ada", (5, 5), cls="elf", memorised=["sleep"]), rules="ultrablue"))
    at.double_click("Ada")
    form = at.dialog.form
    assert not form.isTabVisible(form.indexOf(form.spells))
    retype(form.fields["name"].widget, "Ida")
    click(at.dialog.ok)
    assert len(at["Ida"].memorised) == 1
