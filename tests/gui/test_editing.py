"""The editors for figures, the encounter and the house rules."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QMessageBox

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, RIGHT, button, click, retype, when_asked, will_name
from outflank.core.files.house_rules import rules_file


def fill(editor, **values):
    for key, value in values.items():
        widget = editor.form.fields[key.rstrip("_")].widget
        widget.setCurrentText(value) if hasattr(widget, "setCurrentText") else retype(widget, value)


def test_a_double_click_adds_a_monster_there(sit):
    at = sit()
    at.double_click((8, 5))
    fill(at.dialog, name="Wolf", side="Beasts", class_="monster", hd="2+2", ac="7", attacks="1d4/1d6", weapon="none")
    assert {"AC 7", "+2, 1d4/1d6", "2d8+2"} <= {row.value for row in at.dialog.sheet.rows.rows}
    click(at.dialog.ok)
    wolf = at["Wolf"]
    assert (wolf.at, wolf.side, wolf.routine) == ((8, 5), "Beasts", 2)
    assert 4 <= wolf.hp == wolf.max_hp <= 18
    at.key("Z", CTRL)
    assert len(at.battle.figures) == 10


def test_a_bad_value_is_named_and_nothing_typed_is_lost(sit):
    at = sit()
    at.double_click("Ogre")
    fill(at.dialog, name="Grug", attacks="two clubs")
    assert at.dialog.problem.text().startswith('Attacks: "two clubs" is not dice') and not at.dialog.ok.isEnabled()
    fill(at.dialog, attacks="2d6", hp="30")
    click(at.dialog.ok)
    assert (str(at["Grug"].attacks[0]), at["Grug"].hp, at["Grug"].max_hp) == ("2d6", 30, 30)


def test_armor_comes_with_a_helmet_and_the_odds_follow(sit):
    at = sit(battle(man("Ada", (5, 5)), man("Bo", (6, 5), "W", "foes")))
    at.double_click("Bo")
    fill(at.dialog, armor="plate")
    click(at.dialog.ok)
    assert at["Bo"].kit == ("helmet",)
    at.click("Ada")
    at.click("Ada")
    assert at.card.headline.text() == "30%"


def test_opening_and_closing_the_editor_changes_nobody(sit):
    at = sit()
    for figure in at.battle.figures:
        at.double_click(figure.name)
        click(at.dialog.ok)
    assert not at.controller.game.can_undo


def test_the_editor_keeps_conditions_that_are_timed_or_have_no_tick(sit):
    asleep, cursed = {"name": "asleep", "source": "Sleep", "rounds": 3}, {"name": "cursed", "turns": 2}
    at = sit(battle(man("Ada", (5, 5), conditions=[asleep, cursed, "ablaze"])))
    timed = at["Ada"].applied

    def edit(*ticks, **values):
        at.double_click("Ada")
        fill(at.dialog, **values)
        for name in ticks:
            at.dialog.form.fields["conditions"].widget.findChild(QCheckBox, name).click()
        click(at.dialog.ok)
        return at["Ada"].conditions, at["Ada"].applied

    assert edit(level="2") == ({"asleep", "defenseless", "cursed", "ablaze"}, timed)
    assert edit("prone", "asleep", "asleep") == ({"asleep", "defenseless", "cursed", "ablaze", "prone"}, timed)
    assert edit("asleep") == ({"cursed", "ablaze", "prone"}, timed[1:])


def test_copy_delete_and_conditions_from_the_right_click_menu(sit):
    at = sit()
    at.click("Orc 1", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Copy the figure")
    assert max(abs(a - b) for a, b in zip(at["Orc 4"].at, at["Orc 1"].at, strict=True)) == 1
    at.click("Orc 4", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Conditions", "Prone")
    assert at["Orc 4"].conditions == {"prone"}
    at.key("Delete")
    assert len(at.battle.figures) == 10 == sum(map(len, at.window.roster.figures.members))


def test_the_map_cannot_shrink_from_under_a_figure(sit):
    at = sit(battle(man("Ada", (15, 5))))
    at.window.commands["encounter"].trigger()
    retype(at.dialog.across, "10")
    click(at.dialog.ok)
    assert "Ada is off the map" in at.dialog.problem.text() and at.battle.map.width == 20


def house_rules(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5), "E")))
    at.click("Ada")
    assert at.card.headline.text() == "65%"
    at.use_rules("House rules…")
    return at, at.dialog


def tick(editor, part):
    box = editor.packets.items[part]
    editor.packets.area.ensureWidgetVisible(box)
    box.setFocus()
    QTest.keyClick(box, Qt.Key.Key_Space)


def enter(editor, table, row, **cells):
    page = editor.tables[table]
    editor.tabs.setCurrentWidget(page)
    if row is None:
        click(page.add)
    for key, text in cells.items():
        place = [column.key for column in page.table.columns].index(key)
        page.grid.setCurrentCell(page.grid.rowCount() - 1 if row is None else row, place)
        field = page.grid.indexWidget(page.grid.currentIndex())
        field.setCurrentText(text) if hasattr(field, "setCurrentText") else retype(field, text)
        page.grid.setCurrentCell(-1, -1)


def test_packets_and_single_options_are_ticked(sit):
    at, editor = house_rules(sit)
    tick(editor, "tactics")
    tick(editor, "options.kick")
    assert "Our ruling:" in editor.packets.words.toPlainText()
    click(editor.ok)
    assert at.card.headline.text() == "55%"
    assert "Feint" in at.options and "Kick" not in at.options
    assert at.window.rules_box.currentText() == "What Price Glory, changed"


def test_the_rules_read_as_choices_with_their_meaning_and_come_back_unchanged(sit):
    at, editor = house_rules(sit)
    assert editor.rules() == at.battle.rules
    assert (
        editor.packets.settings["tactics.stacking"].isVisible()
        and not editor.packets.settings["wear.climate"].isVisible()
    )
    tick(editor, "order.personal")
    assert "order.personal" in editor.rules().parts and "order.steps" not in editor.rules().parts
    assert not editor.packets.settings["order.ties"].isVisible()
    enter(editor, "modifier", None, name="Backstab", amount="3", arc="rear")
    assert editor.tables["modifier"].sentence.text() == "Backstab: +3 to hit from the rear."
    weapons = editor.tables["weapon"].grid
    assert not any("-" in weapons.item(row, 0).text() for row in range(weapons.rowCount()))


def test_a_mix_that_cannot_work_says_why(sit):
    _, editor = house_rules(sit)
    tick(editor, "notches")
    assert "Notches needs the ultrablue core" in editor.problem.text() and not editor.ok.isEnabled()
    tick(editor, "notches")
    assert not editor.problem.text() and editor.ok.isEnabled()


def test_a_setting_and_a_weapon_are_changed(sit):
    at, editor = house_rules(sit)
    button(editor, "Yes: each deals the dice in the weapon table").click()
    enter(editor, "weapon", 8, dice="2x4")
    assert editor.problem.text().startswith("Weapons, row 9, Dice:")
    enter(editor, "weapon", 8, dice="2d4")
    click(editor.ok)
    assert at.rows["Damage"] == "2d4"


def test_a_weapon_in_use_cannot_be_removed(sit):
    at, editor = house_rules(sit)
    page = editor.tables["weapon"]
    editor.tabs.setCurrentWidget(page)
    page.grid.setCurrentCell(8, 1)
    click(page.remove)
    click(editor.ok)
    assert 'Ada has "sword"' in editor.problem.text() and not at.controller.game.can_undo


def test_an_own_modifier_is_added_saved_under_a_name_and_exported(sit, tmp_path):
    at, editor = house_rules(sit)
    enter(editor, "modifier", None, name="Backstab", amount="3", arc="rear", weapon="sword")
    click(editor.keep)
    assert "a name of their own" in editor.problem.text()
    retype(editor.name, "Tuesday night")
    click(editor.keep)
    will_name(tmp_path / "share.toml")
    click(editor.share)
    click(button(editor, "Cancel"))
    at.use_rules("Tuesday night")
    assert (at.card.headline.text(), at.rows["Backstab"]) == ("80%", "+3")
    assert rules_file(tmp_path / "share.toml").open() == at.battle.rules


def test_rules_and_spell_lists_are_imported(sit, tmp_path):
    (tmp_path / "theirs.toml").write_text('rules = "ultrablue"\nrules_title = "Theirs"\nadd = ["oil"]\n')
    (tmp_path / "spells.txt").write_text("1. Fizz: A small noise.\n2. Buzz: A larger one.\n")
    at, editor = house_rules(sit)
    will_name(tmp_path / "theirs.toml")
    click(editor.load)
    editor.tabs.setCurrentWidget(editor.tables["spell"])
    will_name(tmp_path / "spells.txt")
    click(button(editor, "Load another list…"))
    click(editor.ok)
    rules = at.battle.rules
    assert (rules.title, [spell.name for spell in rules.spells]) == ("Theirs", ["Fizz", "Buzz"])
    assert {"ultrablue", "oil"} <= set(rules.parts)


def test_a_new_encounter_asks_before_dropping_the_old(sit):
    at = sit()
    at.drag("Hob", (8, 9))
    at.key("N", CTRL)
    retype(at.dialog.name, "The ford")
    when_asked(lambda box: click(box.button(QMessageBox.StandardButton.Cancel)))
    click(at.dialog.ok)
    assert at["Hob"].at == (8, 9)
    when_asked(lambda box: click(box.button(QMessageBox.StandardButton.Discard)))
    click(at.dialog.ok)
    assert (at.battle.title, at.battle.figures, at.controller.game.can_undo) == ("The ford", (), False)


def test_the_editor_keeps_tables_on_a_new_preset_and_asks_before_dropping_them(sit):
    _, editor = house_rules(sit)
    enter(editor, "weapon", 8, dice="2d4")
    QTest.keyClick(editor.preset, Qt.Key.Key_Down)
    assert (editor.rules().title, str(editor.rules().weapons[8].dice)) == ("Evade", "2d4")
    when_asked(lambda box: click(box.button(QMessageBox.StandardButton.Cancel)))
    click(button(editor, "Cancel"))
    assert editor.isVisible()


def test_picking_the_same_preset_again_drops_the_changes(sit):
    at = sit(battle(man("Ada", (5, 5)), settings={"grid.arcs": "3-4-1"}))
    at.use_rules("Evade")
    assert dict(at.battle.rules.settings)["grid.arcs"] == "3-4-1"
    at.use_rules("Evade")
    assert "grid.arcs" not in dict(at.battle.rules.settings)


def test_a_figures_menu_can_be_opened_again_and_again(sit):
    at = sit()
    at.click("Hob")
    for _ in range(3):
        menu = button(at.window.centralWidget(), "Hob").menu()
        menu.popup(at.window.pos())
        menu.close()
    at.pick("Hob", "Copy the figure")
    assert at["Hob 2"].side == "party"


def test_a_new_encounters_title_can_be_typed_at_once(sit):
    at = sit()
    at.key("N", CTRL)
    assert (at.dialog.focusWidget(), at.dialog.name.selectedText()) == (at.dialog.name, "Untitled encounter")


def test_the_editors_fields_stand_in_columns(sit):
    at = sit()
    at.double_click("Aldric")
    at.rest()
    lefts = [at.dialog.form.fields[key].widget.x() for key in ("side", "level", "thac0", "save_as", "group")]
    assert max(lefts) - min(lefts) <= 1
