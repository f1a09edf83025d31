"""The bestiary, formations, selecting several, and the figure editor's pages, in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QMessageBox

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, RIGHT, SHIFT, button, click, retype, when_asked, will_name
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.files.unplaced import UnplacedFigure
from outflank.gui.features.figures.feature import FiguresFeature

GOBLINS = [f"Goblin {number}" for number in range(1, 7)]


def call(at, text):
    at.key("B")
    at.write(text)
    at.key("Return")


def rank(**keys):
    return battle(man("Ada", (2, 5)), *(monster(f"Orc {y - 3}", (10, y), hp=y) for y in (4, 5, 6)), **keys)


def orcs(at, what="at"):
    return [getattr(at[f"Orc {number}"], what) for number in (1, 2, 3)]


def selected(at):
    return [each.name for each in at.window.feature(FiguresFeature).selection.figures]


def boxed(sit, **keys):
    at = sit(rank(**keys))
    at.drag((9, 3), (11, 7), SHIFT)
    assert selected(at) == ["Orc 1", "Orc 2", "Orc 3"]
    return at


def tick(editor, key, word=None):
    widget = editor.form.fields[key].widget
    (widget.findChild(QCheckBox, word) if word else widget).click()


def shown(editor):
    form, found = editor.form, set()
    for page in range(form.count()):
        form.setCurrentIndex(page)
        found |= {key for key, field in form.fields.items() if field.widget.isVisible()}
    return found


def test_six_goblins_are_typed_placed_moved_and_turned_as_one(sit):
    at = sit(battle(man("Ada", (2, 10))))
    at.actions = 0
    call(at, "6 goblins")
    at.click((10, 10))
    assert at.actions == 3 and selected(at) == GOBLINS and at.window.cards.isVisible()
    assert [at[name].at for name in GOBLINS] == [(10, 11), (10, 10), (10, 9), (11, 11), (11, 10), (11, 9)]
    assert all(1 <= at[name].hp == at[name].max_hp <= 7 and at[name].facing == 6 for name in GOBLINS)
    at.drag("Goblin 2", (14, 5))
    assert (at["Goblin 2"].at, at["Goblin 6"].at) == ((14, 5), (15, 4))
    at.key("E")
    at.key("E")
    assert {at[name].facing for name in GOBLINS} == {0} and len({at[name].at[1] for name in GOBLINS[:3]}) == 1
    for _ in range(3):
        at.key("Z", CTRL)
    assert len(at.battle.figures) == 1 and selected(at) == []


def test_the_formation_is_turned_and_narrowed_in_the_hand_and_set_down_by_the_keys(sit):
    at = sit(battle(man("Ada", (2, 10))))
    call(at, "3 orcs")
    at.point((10, 10))
    at.wheel((10, 10), -1)
    for key in ("E", "BracketLeft", "BracketLeft", "Up", "Return"):
        at.key(key)
    assert orcs(at) == [(10, 9), (10, 10), (10, 11)] and orcs(at, "facing") == [0, 0, 0]


@pytest.mark.parametrize("cancel", [lambda at: at.key("Escape"), lambda at: at.click((5, 5), RIGHT)])
def test_placing_is_cancelled(sit, cancel):
    at = sit(rank())
    call(at, "ogre")
    cancel(at)
    at.click((8, 8))
    assert not at.controller.game.can_undo


def test_a_click_in_rock_places_nobody_and_says_why(sit):
    at = sit(rank(map={"rock": [[5, 0, 2, 2]]}))
    call(at, "2 wolves")
    at.click((5, 1))
    assert "F2 is in rock" in at.window.hint.text and len(at.battle.figures) == 4
    at.click((5, 9))
    assert at["Wolf 2"].side == "foes"


def test_an_unknown_name_is_named(sit):
    at = sit(rank())
    call(at, "2 orcs, 3 xyzzy")
    assert at.window.feature(FiguresFeature).panel.bestiary.summary.text() == 'Nothing is called "xyzzy".'
    assert at.window.shell.placer.tool is None


def test_the_bestiary_works_by_mouse_alone(sit):
    at = sit(rank())
    at.press("Bestiary")
    page = at.window.feature(FiguresFeature).panel.bestiary
    (item,) = page.listing.findItems("Cleric", Qt.MatchFlag.MatchExactly)
    page.listing.scrollToItem(item)
    click(page.listing.viewport(), page.listing.visualItemRect(item).center())
    page.number.stepUp()
    page.level.stepBy(3)
    name = page.sheet.title.text()
    click(page.place)
    at.click((4, 12))
    assert [(each.character_class, each.level, each.side) for each in at.battle.figures[4:]] == [
        ("cleric", 4, "party")
    ] * 2
    assert at.battle.figures[-1].name == name


@pytest.mark.parametrize("rules", ["glory", "evade", "classic"])
def test_reinforcements_on_a_new_side_join_a_fight_and_get_their_turn(sit, rules):
    at = sit(rank(rules=rules, drop=["surprise"] * (rules == "evade")))
    at.key("F6")
    at.key("B")
    at.write("2 ghouls")
    retype(at.window.feature(FiguresFeature).panel.bestiary.side.lineEdit(), "undead")
    at.key("Return")
    at.click((15, 15))
    assert "Referee: Placed 2 × Ghoul." in at.log and at.battle.fighting and selected(at) == []
    at.skip_to("undead", "move")
    assert read_saved(saved_bytes(at.controller.game)).battle == at.battle


def test_a_troop_with_gear_that_the_rules_lack_is_refused_by_name(sit):
    at = sit(rank())
    assert not at.window.shell.placer.place(UnplacedFigure({"name": "Monk", "hd": "1", "weapon": "glaive"}))
    assert 'unknown weapon "glaive"' in at.refusal


def test_a_creature_of_the_referees_own_is_there_next_time(sit):
    at = sit(rank())
    at.key("B")
    at.write("goblin")
    at.press("Edit…")
    retype(at.dialog.form.fields["name"].widget, "<b>Moss</b> goblin")
    retype(at.dialog.form.fields["ac"].widget, "2")
    click(at.dialog.ok)
    at = sit(rank())
    call(at, "2 moss goblins")
    at.click((5, 12))
    assert at["<b>Moss</b> goblin 2"].ac == 2
    at.key("B")
    at.write("moss")
    when_asked(lambda box: click(box.button(QMessageBox.StandardButton.Yes)))
    at.press("Remove")
    assert sit().window.shell.bestiary.file.value.creatures == ()


def test_a_figure_on_the_board_goes_into_the_bestiary_beside_the_classic(sit):
    at = sit(rank())
    at.click("Orc 2", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Add it to your bestiary")
    at.key("Return")
    at.click((5, 12))
    call(at, "orc")
    at.click((9, 12))
    assert (at["Orc B"].ac, at["Orc 4"].ac) == (9, 6)


def test_keeping_a_creature_replaces_none_and_doubles_none(sit):
    store = sit().window.shell.bestiary
    weak, strong = {"name": "Lurker", "hd": "1"}, {"name": "Lurker", "hd": "5"}
    assert store.add_from_keys([weak, strong, {"name": "Goblin", "hd": "9"}]) == ["Lurker", "Lurker B", "Goblin B"]
    assert store.add_from_keys([strong, weak | {"hd": "2"}]) == ["Lurker B", "Lurker C"]
    kept = {each.name: str(each.figure.hd) for each in sit().window.shell.bestiary.file.value.creatures}
    assert kept == {"Goblin B": "9", "Lurker": "1", "Lurker B": "5", "Lurker C": "2"}


def test_an_edited_classic_comes_first_and_the_classic_is_still_listed(sit):
    at = sit(rank())
    at.key("B")
    at.write("ogre")
    at.press("Edit…")
    retype(at.dialog.form.fields["ac"].widget, "2")
    click(at.dialog.ok)
    assert (
        len(at.window.feature(FiguresFeature).panel.bestiary.listing.findItems("Ogre", Qt.MatchFlag.MatchExactly)) == 2
    )
    at.press("Place")
    at.click((5, 12))
    assert at["Ogre"].ac == 2


def test_two_windows_both_add_to_the_bestiary(sit):
    first, second = sit().window.shell.bestiary, sit().window.shell.bestiary
    for store, name in ((first, "A"), (second, "B"), (first, "C")):
        assert store.add_from_keys([{"name": name, "hd": "1"}])
    assert [each.name for each in second.file.latest().creatures] == ["A", "B", "C"]


def test_shift_click_adds_and_drops_and_a_plain_click_picks_one(sit):
    at = sit(rank())
    at.click("Orc 1")
    at.click("Orc 3", modifier=SHIFT)
    roster = at.window.roster
    row = roster.figures.index_of(at["Ada"].id)
    QTest.mouseClick(roster.viewport(), Qt.MouseButton.LeftButton, SHIFT, roster.visualRect(row).center())
    assert selected(at) == ["Ada", "Orc 1", "Orc 3"]
    at.click("Orc 1", modifier=SHIFT)
    assert (
        selected(at) == ["Ada", "Orc 3"]
        and at.window.feature(FiguresFeature).selection_commands.bar.words.text() == "2 selected"
    )
    at.click("Orc 3")
    assert (
        selected(at) == []
        and at.controller.figure.name == "Orc 3"
        and not at.window.feature(FiguresFeature).selection_commands.bar.isVisible()
    )


@pytest.mark.parametrize("deed", [lambda at: at.key("Escape"), lambda at: at.click((5, 12)), lambda at: at.key("F6")])
def test_everyone_is_selected_and_let_go(sit, deed):
    at = sit(rank())
    at.key("A", CTRL)
    assert len(selected(at)) == 4
    deed(at)
    assert selected(at) == []


def test_nobody_is_selected_together_in_the_fog(sit):
    at = boxed(sit)
    at.key("F10")
    assert at.controller.fog and selected(at) == []
    at.drag((1, 3), (11, 7), SHIFT)
    assert selected(at) == []


def test_the_bar_aligns_faces_and_deletes(sit):
    at = boxed(sit)
    at.pick("Face", "S")
    at.pick("Align", "In one rank")
    assert orcs(at) == [(11, 6), (10, 6), (9, 6)] and orcs(at, "facing") == [4, 4, 4]
    at.key("Left")
    assert orcs(at) == [(10, 6), (9, 6), (8, 6)]
    at.press("Delete")
    assert len(at.battle.figures) == 1
    at.key("Z", CTRL)
    assert len(at.battle.figures) == 4


def test_a_full_turn_against_a_wall_leaves_them_as_they_were(sit):
    at = boxed(sit, map={"rock": [[11, 0, 2, 20]]})
    for _ in range(8):
        at.wheel("Orc 2", -1)
    assert at.battle == rank(map={"rock": [[11, 0, 2, 20]]})


def test_several_are_copied(sit):
    at = boxed(sit)
    at.key("D", CTRL)
    at.click((15, 12))
    assert [(each.name, each.hp) for each in at.battle.figures[4:]] == [("Orc 4", 4), ("Orc 5", 5), ("Orc 6", 6)]


def test_editing_several_changes_only_what_was_touched(sit):
    start = battle(monster("Orc 1", (1, 1), hp=4, ac=7), monster("Orc 2", (2, 1), hp=5, conditions=["blind"]))
    at = sit(start)
    at.key("A", CTRL)
    at.click("Orc 1", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Edit these 2 together…")
    editor = at.dialog
    assert "name" not in shown(editor) and editor.form.fields["ac"].widget.font().italic()
    retype(editor.form.fields["ac"].widget, "7")
    tick(editor, "conditions", "prone")
    tick(editor, "hidden")
    tick(editor, "real_dice")
    click(editor.ok)
    assert [(each.hp, each.ac, each.hidden, each.real_dice) for each in at.battle.figures] == [
        (4, 7, True, True),
        (5, 7, True, True),
    ]
    assert [each.conditions for each in at.battle.figures] == [{"prone"}, {"prone", "blind"}]
    at.key("Z", CTRL)
    assert at.battle == start


def test_a_new_maximum_for_several_leaves_the_wounded_wounded(sit):
    at = sit(
        battle(monster("Orc 1", (1, 1), hp=9), monster("Orc 2", (2, 1), hp=3), monster("Orc 3", (3, 1), hp=2, max_hp=8))
    )
    at.key("A", CTRL)
    at.key("F2")
    retype(at.dialog.form.fields["max_hp"].widget, "6")
    click(at.dialog.ok)
    assert orcs(at, "hp") == [6, 6, 2] and orcs(at, "max_hp") == [6, 6, 6]


def test_the_editor_shows_what_the_rules_use_and_keeps_the_rest(sit):
    keys = {"evade_skill": 3, "oil": 2, "kit": ["greaves"], "wis": 17}
    at = sit(battle(man("Ada", (5, 5), **keys), rules="classic", add=["encumbrance"]))
    at.double_click("Ada")
    editor = at.dialog
    assert {"coins", "str", "morale", "immune"} <= shown(editor)
    assert shown(editor).isdisjoint({*keys, "hd", "spells", "weapon_notches"})
    retype(editor.form.fields["coins"].widget, "6000")
    rows = {row.label: row.value for row in editor.sheet.rows.rows}
    assert (rows["Move"], rows["Defence"]) == ("30 ft", "AC 10") and "Load 4.4 stone (−1)" in rows
    editor.everything.click()
    assert set(keys) <= shown(editor)
    click(editor.ok)
    ada = at["Ada"]
    assert (ada.coins, ada.evade_skill, ada.oil, ada.kit) == (6000, 3, 2, ("greaves",))


def test_a_character_is_rolled_up_in_the_editor(sit):
    at = sit(rank())
    at.double_click((5, 12))
    fields = at.dialog.form.fields
    retype(fields["name"].widget, "Brother Odo")
    fields["class"].widget.setCurrentText("cleric")
    retype(fields["level"].widget, "5")
    for _ in range(2):
        click(at.dialog.roll)
    click(at.dialog.ok)
    odo = at["Brother Odo"]
    assert (odo.at, odo.level, str(odo.weapon), odo.armor.kind) == ((5, 12), 5, "mace +1", "plate")
    assert odo.score("wis") == max(odo.scores)


def test_a_portrait_shows_on_the_token_and_goes_into_files(sit, tmp_path):
    image = QImage(900, 1200, QImage.Format.Format_RGB32)
    image.fill(QColor(0, 200, 0))
    image.save(str(tmp_path / "ada.png"))
    (tmp_path / "notes.png").write_text("not a picture")
    at = sit(rank())
    at.double_click("Ada")
    will_name(tmp_path / "notes.png")
    click(at.dialog.choose)
    assert "notes.png: this is not a PNG" in at.dialog.problem.text()
    will_name(tmp_path / "ada.png")
    click(at.dialog.choose)
    click(at.dialog.ok)
    colour = at.colour_at((2.5, 5.4))
    assert colour.green() > 190 and max(colour.red(), colour.blue()) < 10
    assert read_encounter(encounter_text(at.battle)).pictures == at.battle.pictures != ()
    at.double_click("Ada")
    click(button(at.dialog, "Remove it"))
    click(at.dialog.ok)
    assert at.battle.pictures == ()


@pytest.mark.parametrize("field", ["search", "number", "side"])
def test_a_move_on_the_board_leaves_the_keys_with_the_bestiary(sit, field):
    at = sit(rank())
    at.key("B")
    widget = getattr(at.window.feature(FiguresFeature).panel.bestiary, field)
    widget.setFocus()
    at.controller.refresh()  # as after each of a bot's moves
    assert QApplication.focusWidget() is widget


def test_a_side_that_differs_among_those_edited_is_in_italics(sit):
    at = sit(rank())
    at.key("A", CTRL)
    at.key("F2")
    assert at.dialog.form.fields["side"].widget.lineEdit().font().italic()
