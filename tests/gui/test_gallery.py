"""The gallery, the goals on the card and the end screen, with mouse and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMessageBox

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, PARTY_FIRST, button, click, retype, seed_rolling, when_asked


def gallery_at(referee, title):
    referee.press("Scenarios")
    click(button(referee.dialog, title))
    return referee.dialog


def bots(referee):
    return {figure.side for figure in referee.battle.figures if figure.bot}


def words_on(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


def test_a_solo_player_is_fighting_after_three_clicks(sit):
    referee = sit()
    click(button(gallery_at(referee, "Oil in the crypt"), "Play as Robbers"))
    assert (referee.battle.title, referee.battle.fighting, bots(referee)) == ("Oil in the crypt", True, {"undead"})
    assert "Robbers: kill Abbot." in words_on(referee.window.cards)


def test_a_thumbnail_shows_its_briefing_and_goals_and_loads_nothing(sit):
    referee = sit()
    gallery = gallery_at(referee, "Pull him down")
    assert "The ogre has come" in gallery.notes.text()
    assert gallery.goals.lines == ["Villagers: kill Old Gristle.", "Ogre: rout the enemy."]
    assert referee.battle.title == "The guard room" and not gallery.picker.isVisible()


def test_watching_gives_every_side_to_the_bots_and_refereeing_gives_them_none(sit):
    referee = sit()
    click(button(gallery_at(referee, "Pull him down"), "Referee"))
    assert (referee.battle.title, referee.battle.fighting, bots(referee)) == ("Pull him down", False, set())
    click(button(gallery_at(referee, "Pull him down"), "Watch"))
    assert (referee.battle.fighting, bots(referee)) == (True, {"villagers", "ogre"})


def test_unsaved_work_is_kept_if_the_player_thinks_better_of_it(sit):
    referee = sit()
    referee.drag("Hob", (8, 9))
    gallery = gallery_at(referee, "Heavy gold")
    when_asked(lambda box: click(box.button(QMessageBox.StandardButton.Cancel)))
    click(button(gallery, "Watch"))
    assert referee["Hob"].at == (8, 9) and gallery.isVisible()


def escaped(sit):
    way_out = {"side": "<b>us</b>", "kind": "reach", "area": [0, 5, 1, 1]}
    start = battle(man("Ann", (3, 5), side="<b>us</b>"), monster("Orc", (9, 9)), rules="classic", goal=[way_out])
    referee = sit(start, seed_rolling(*PARTY_FIRST))
    referee.press("Fight")
    referee.drag("Ann", (0, 5))
    referee.rest()
    return referee


def test_the_end_screen_comes_with_the_result_and_goes_with_an_undo(sit):
    referee = escaped(sit)
    result = referee.window.cards.result
    assert {"Victory: <b>us</b>", "Goal met: Ann has got away.", "Escaped: Ann", "no losses"} <= set(words_on(result))
    assert {label.textFormat() for label in result.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    referee.key("Z", CTRL)
    assert not result.isVisible() and referee["Ann"].able


def test_the_end_screen_starts_the_same_fight_again(sit):
    referee = escaped(sit)
    referee.press("Fight it again")
    assert (referee["Ann"].at, referee.battle.round, referee.battle.over) == ((3, 5), 1, False)


def test_the_figure_editor_sets_tactics_and_what_is_guarded(sit):
    referee = sit()
    for typed, guarded in (("c4", (2, 3)), ("chief", "Chief")):
        referee.double_click("Ogre")
        editor = referee.dialog
        fields = editor.form.fields
        if referee["Ogre"].tactics != "guard":
            QTest.keyClicks(fields["tactics"].widget, "g")
            QTest.keyClick(fields["bot"].widget, Qt.Key.Key_Space)
        retype(fields["guards"].widget, "Nobody")
        assert not editor.ok.isEnabled() and "no figure named" in editor.problem.text()
        retype(fields["guards"].widget, typed)
        click(editor.ok)
        assert (referee["Ogre"].tactics, referee["Ogre"].guards, referee["Ogre"].bot) == ("guard", guarded, True)
