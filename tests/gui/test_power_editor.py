"""Adding and editing powers in the figure editor, and reading them on a figure's card."""

from typing import get_args

import pytest
from PySide6.QtWidgets import QAbstractSpinBox

from helpers.scripted import battle, man, monster
from helpers.window_user import click, retype
from outflank.core.files.power_keys import power_keys, read_power
from outflank.core.files.power_templates import templates
from outflank.core.model.power import Does
from outflank.gui.dialogs.power_form import PowerForm

TOUCH = {
    "when": "hit",
    "save": "paralysis",
    "condition": "paralysed",
    "lasts": "2d4 turns",
    "except": ["elf", "size 3"],
}
BREATH = {"when": "action", "area": "cone 80x30", "damage": "hp", "element": "cold", "save": "breath half", "uses": 3}
WAND = {"name": "wand", "count": 5, "power": {"when": "action", "range": 60, "damage": "1d6+1", "magic": True}}


def powers_page(at, name):
    at.double_click(name)
    at.dialog.form.setCurrentWidget(at.dialog.form.powers)
    return at.dialog.form.powers


def add(at, page, *path):
    click(page.add)
    at.pick_from(page.add.menu(), *path)


def fill(form, **values):
    for key, value in values.items():
        widget = form.fields[key].widget
        assert widget.isVisible(), key
        if isinstance(widget, QAbstractSpinBox):
            widget.setValue(value)
        else:
            widget.setCurrentText(value) if hasattr(widget, "setCurrentText") else retype(widget, value)


def test_a_power_is_added_from_a_template_changed_and_read_back(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Spider", (6, 5))))
    page = powers_page(at, "Spider")
    add(at, page, "On a hit", "Slow poison")
    fill(page.form, bonus=2, after="1d4 turns")
    assert page.sentence.text() == "On a hit: the victim saves against poison at +2 or dies after 1d4 turns."
    click(at.dialog.ok)
    wanted = {"name": "Slow poison", "when": "hit", "save": "poison +2", "does": "kill", "after": "1d4 turns"}
    assert at["Spider"].powers == (read_power(wanted),)


def test_the_form_gives_every_template_back_as_it_was(qtbot):
    for power in (each for listed in templates().values() for each in listed):
        form = PowerForm(power_keys(power), None, ["Wolf"])
        qtbot.addWidget(form)
        assert read_power(form.power()) == power


def test_the_form_offers_every_effect(qtbot):
    form = PowerForm(power_keys(read_power(TOUCH)), None, [])
    qtbot.addWidget(form)
    box = form.fields["does"].widget
    assert {box.itemData(number) for number in range(box.count())} == set(get_args(Does))


def test_a_bad_power_is_named_and_kept(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Ghoul", (6, 5), powers=[TOUCH, BREATH])))
    page = powers_page(at, "Ghoul")
    fill(page.form, lasts="ages")
    assert page.sentence.text().startswith("Lasts: write a length like") and not at.dialog.ok.isEnabled()
    page.list.setCurrentRow(1)
    page.list.setCurrentRow(0)
    assert page.form.fields["lasts"].value() == "ages"
    fill(page.form, lasts="3 rounds")
    click(at.dialog.ok)
    assert at["Ghoul"].powers == (read_power(TOUCH | {"lasts": "3 rounds"}), read_power(BREATH))


@pytest.mark.parametrize("items", ["2 rope", ""])
def test_editing_the_other_items_keeps_one_that_has_a_power(sit, items):
    at = sit(battle(man("Ada", (5, 5), items=["rope", WAND], powers=[TOUCH]), monster("Orc", (9, 5))))
    before = at["Ada"]
    at.double_click("Ada")
    at.dialog.form.fields["items"].widget.setPlainText(items)
    click(at.dialog.ok)
    assert at["Ada"].items[-1] == before.items[1] and at["Ada"].powers == before.powers
    assert [item.count for item in at["Ada"].items] == ([2, 5] if items else [5])


def test_a_power_is_given_to_an_item(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (9, 5))))
    page = powers_page(at, "Ada")
    add(at, page, "As its action", "Blast")
    fill(page.form, item="wand of fire", carried=4, uses=0)
    click(at.dialog.ok)
    (wand,) = at["Ada"].items
    assert (wand.name, wand.count, str(wand.power.damage), at["Ada"].powers) == ("wand of fire", 4, "6d6", ())


def test_figures_edited_together_keep_the_powers_that_they_do_not_share(sit):
    at = sit(battle(monster("A", (5, 5), powers=[TOUCH]), monster("B", (6, 5), powers=[BREATH, TOUCH])))
    at.window.editors.edit_figures(at.battle.figures)
    page = at.dialog.form.powers
    at.dialog.form.setCurrentWidget(page)
    click(page.remove)
    add(at, page, "All the time", "Flight")
    click(at.dialog.ok)
    assert [[power.called for power in at[name].powers] for name in "AB"] == [["Flight"], ["breath", "Flight"]]


def test_a_card_lists_powers_and_a_click_ticks_off_a_use(sit):
    at = sit(battle(monster("Dragon", (6, 5), powers=[BREATH], kinds=["dragon"], immune=["cold"])))
    at.click("Dragon")
    at.leave_the_board()
    listing = at.window.cards.about.rows
    assert "Dragon. Immune to cold." in [row.note for row in listing.rows]
    number = [row.label for row in listing.rows].index("Breath")
    assert "a cone 80 ft long and 30 ft wide" in listing.rows[number].note
    click(listing, listing.parts(number)[2].center())
    assert at["Dragon"].powers[0].used == 1 and listing.rows[number].boxes == (True, False, False)
    click(listing, listing.parts(number)[0].center())
    assert at["Dragon"].powers[0].used == 0


def test_a_spell_is_ticked_off_on_the_card(sit):
    at = sit(battle(man("Mage", (5, 5), cls="magic-user", level=3, memorised=["sleep", "sleep", "web"])))
    at.click("Mage")
    at.leave_the_board()
    listing = at.window.cards.about.rows
    number = [row.label for row in listing.rows].index("Sleep")
    click(listing, listing.parts(number)[1].center())
    assert at["Mage"].spells_cast == ("sleep",) and listing.rows[number - 1].value == "2 of 3 left"
    click(listing, listing.parts(number)[0].center())
    assert at["Mage"].spells_cast == ()
