"""The saved party in the real window, from one encounter and one evening to the next."""

import errno
import os

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, SHIFT, button, click, retype, when_asked
from outflank.core.files.party import read_party
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.play.game.game import Game
from outflank.gui.base import user_data
from outflank.gui.features.bots.feature import BotsFeature
from outflank.gui.features.figures.feature import FiguresFeature
from outflank.gui.features.lab.feature import LabFeature


def on_disk():
    return {
        each.figure.name: each.figure for each in read_party((user_data.folder() / "party.toml").read_bytes()).members
    }


def answer(name):
    when_asked(lambda box: click(box.button(getattr(QMessageBox.StandardButton, name))))


def harm(at, name, **changes):
    assert at.controller.put("Harm", replace(at[name], **changes))


def leave_for(at, start, seed):
    at.window.documents.begin(Game.of(start, seed))


def offer(at):
    at.rest()
    notice = at.window.feature(FiguresFeature).offer.notice
    return notice.words.text() if notice.isVisible() else ""


def win(at, **harms):
    """Fight to the end, leaving each of those named with so many hit points."""
    at.press("Fight")
    for name, hp in (harms | {"Orc": 0}).items():
        harm(at, name, hp=hp)
    assert at.battle.over


def prepare(at, seed):
    """A saved battle with the party placed in it."""
    leave_for(at, battle(monster("Orc", (15, 5))), seed)
    at.key("B", CTRL)
    at.click((5, 5))
    return saved_bytes(at.controller.game)


def page(at):
    at.window.commands["party"].trigger()
    return at.window.feature(FiguresFeature).panel.party


@pytest.fixture
def at(sit):
    """With Ada, Bo and Cy just saved as the party."""
    heroes = man("Ada", (2, 5), shield="large", oil=2), man("Bo", (2, 6)), man("Cy", (2, 7))
    at = sit(battle(*heroes, monster("Orc", (3, 5))))
    at.press("Party")
    at.press("Save the 3 on the board as the party")
    return at


def test_an_unplanned_fight_with_the_saved_party_takes_five_actions_at_most(at, sit):
    at = sit()
    at.drag("Hob", (8, 9))
    at.actions = 0
    answer("Discard")
    at.key("B", CTRL | SHIFT)
    at.key("Shift")  # no action, but off screen only a key brings the window back after a question
    at.write("6 goblins")
    at.key("Return")
    at.click((16, 7))
    at.press("Start the fight")
    assert at.actions <= 5 and at.battle.round == 1
    assert [each.name for each in at.battle.figures] == ["Ada", "Bo", "Cy", *(f"Goblin {n}" for n in range(1, 7))]


def test_with_no_party_the_commands_lead_to_its_page(sit):
    at = sit()
    at.key("B", CTRL | SHIFT)
    assert at.refusal == "No party is saved yet." and at.window.feature(FiguresFeature).panel.party.save.isVisible()


def test_harm_goes_on_to_the_next_encounter_in_marching_order(at):
    order = page(at)
    click(order.down)
    harm(at, "Ada", hp=5, shield=None, oil=1)
    at.press("Update the party from this battle…")
    at.press("Accept the result")
    leave_for(at, battle(monster("Wolf", (15, 5)), rules="evade"), 2)
    assert on_disk()["Ada"].hp == 5
    at.key("B", CTRL)
    at.click((5, 5))
    assert [(each.name, each.at) for each in at.battle.figures[:3]] == [("Bo", (5, 5)), ("Ada", (5, 6)), ("Cy", (4, 5))]
    assert (at["Ada"].hp, at["Ada"].max_hp, at["Ada"].shield, at["Ada"].oil) == (5, 20, None, 1)


def test_it_is_written_only_when_the_result_is_accepted(at):
    win(at, Ada=5, Bo=0)
    assert on_disk()["Ada"].hp == 20 and offer(at).endswith("Ada 20 → 5 hp, Bo falls.")
    at.press("Accept the result")
    assert (on_disk()["Ada"].hp, offer(at)) == (5, "")
    for _ in range(3):
        at.key("Z", CTRL)
    answer("Discard")
    assert at.window.close() and on_disk()["Ada"].hp == 5


def test_a_trial_that_is_discarded_changes_nobody(at):
    harm(at, "Orc", hp=99, max_hp=99, thac0=2)
    at.window.feature(BotsFeature).runner.play_to_the_end()
    at.until(lambda: at.battle.over)
    assert at["Ada"].hp < 20
    answer("Discard")
    assert at.window.close() and on_disk()["Ada"].hp == 20


def test_a_fight_from_the_lab_changes_nobody_and_leaves_nothing_to_save(at):
    harm(at, "Orc", hp=99, max_hp=99, thac0=2)
    at.window.documents.mark_saved()
    at.press("Lab")
    sample_bar, game = at.window.feature(LabFeature).panel.sample_bar, at.controller.game
    sample_bar.open("The worst fight", game.moments, 3)
    at.until(lambda: at.controller.sample_fight)
    at.window.replay.go_to(len(game.moments) - 1)
    assert at.battle.over and at["Ada"].hp < 20
    assert not (offer(at) or at.window.isWindowModified()) and at.window.documents.may_discard()
    at.press("Keep it")
    assert offer(at) and at.window.isWindowModified() and on_disk()["Ada"].hp == 20


@pytest.mark.parametrize("saved", [False, True])
def test_leaving_a_finished_fight_asks_about_its_result(at, saved):
    def accept(box):
        if not saved:
            answer("Discard")
        click(button(box, "Accept the result"))

    win(at, Ada=5)
    if saved:
        at.window.documents.mark_saved()
    when_asked(accept)
    assert at.window.close() and on_disk()["Ada"].hp == 5


def test_a_result_that_is_not_counted_can_still_be_taken_from_the_page(at):
    win(at, Ada=5)
    at.press("Do not count it")
    at.window.documents.mark_saved()
    assert not offer(at) and at.window.documents.may_discard() and on_disk()["Ada"].hp == 20
    click(page(at).accept)
    at.press("Accept the result")
    assert on_disk()["Ada"].hp == 5


def test_the_last_change_is_taken_back_after_a_restart(at, sit):
    win(at, Ada=0)
    at.press("Accept the result")
    party = page(later := sit(battle()))
    assert party.last_change.text() == f"Last change: the result of “{at.battle.title}”."
    later.press("Undo that change")
    assert on_disk()["Ada"].hp == 20
    later.press("Undo that change")
    assert on_disk()["Ada"].hp == 0


def test_encounters_that_were_prepared_ahead_take_the_party_as_it_now_is(at):
    first, second = prepare(at, 2), prepare(at, 3)
    at.window.documents.begin(read_saved(first))
    assert not offer(at)
    win(at, Ada=12, Cy=0)
    at.press("Accept the result")
    at.window.documents.begin(read_saved(second))
    assert offer(at).endswith("Ada, Cy.")
    at.press("Bring in the party as it now is")
    assert {each.name: each.hp for each in at.battle.figures if each.side == "party"} == {"Ada": 12, "Bo": 20}
    assert not offer(at)
    win(at, Ada=7)
    at.press("Accept the result")
    assert [each.hp for each in on_disk().values()] == [7, 20, 0]


@pytest.mark.parametrize(("choice", "left"), [("Add this fight", [12, 11, 20]), ("Replace the party", [17, 20, 20])])
def test_two_windows_both_hand_over_their_results(at, sit, choice, left):
    prepare(other := sit(battle()), 2)
    win(other, Ada=17)
    win(at, Ada=15, Bo=11)
    at.press("Accept the result")
    other.press("Accept the result")  # which it offered before the party changed
    assert on_disk()["Ada"].hp == 15 and "has changed since" in offer(other)
    other.press(choice)
    assert [each.hp for each in on_disk().values()] == left


def test_a_finished_battle_is_not_counted_twice(at):
    win(at, Ada=5)
    saved = saved_bytes(at.controller.game)
    at.press("Accept the result")
    click(page(at).rest)
    click(at.dialog.ok)
    at.window.documents.begin(read_saved(saved))
    assert "result" not in offer(at) and not page(at).accept.isVisible() and on_disk()["Ada"].hp == 20


def test_a_fight_that_is_fought_again_offers_first_to_replace_its_result(at):
    win(at, Ada=5)
    at.press("Accept the result")
    at.press("Fight it again")
    harm(at, "Orc", hp=0)
    assert offer(at).splitlines()[1] == "Replace the party: Ada 5 → 20 hp."


def test_looking_at_the_past_heals_nobody(at):
    win(at, Ada=5)
    at.window.replay.go_to(0)
    click(page(at).accept)
    at.press("Accept the result")
    assert on_disk()["Ada"].hp == 5


def test_an_enemy_does_not_take_the_place_of_a_member_with_its_name(at):
    leave_for(at, battle(monster("Ada", (9, 9))), 2)
    at.window.feature(FiguresFeature).enlist(at.battle.figures)
    assert "already has a member" in at.refusal and not on_disk()["Ada"].monster


def test_the_bill_is_shown_and_only_what_is_ticked_is_done(at):
    harm(at, "Ada", shield=None, oil=0)
    win(at, Ada=15)
    at.press("Accept the result")
    click(page(at).rest)
    bill = at.dialog
    assert bill.total.text() == "The bill: 14 gp and 3 days"
    (shield,) = bill.lines.findItems("New shield", Qt.MatchFlag.MatchRecursive)
    shield.setCheckState(0, Qt.CheckState.Unchecked)
    assert bill.total.text() == "The bill: 4 gp and 3 days"
    click(bill.ok)
    at.press("Bring in the party as it now is")
    for ada in (at["Ada"], on_disk()["Ada"]):
        assert (ada.hp, ada.shield, ada.oil) == (20, None, 2)
    at.press("Undo that change")
    assert on_disk()["Ada"].hp == 15


def test_members_are_added_edited_and_removed_away_from_any_board(at):
    leave_for(at, battle(), 2)
    party = page(at)
    at.pick("Add", "Elf…")
    retype(at.dialog.form.fields["name"].widget, "bo")
    click(at.dialog.ok)
    assert "already has a member" in at.dialog.problem.text()
    retype(at.dialog.form.fields["name"].widget, "Di")
    click(at.dialog.ok)
    click(party.edit)
    retype(at.dialog.form.fields["level"].widget, "4")
    click(at.dialog.ok)
    party.listing.setCurrentRow(1)
    answer("Yes")
    click(party.remove)
    assert [(name, each.level) for name, each in on_disk().items()] == [("Ada", 4), ("Cy", 1), ("Di", 1)]
    assert at.battle.figures == ()


def test_placing_it_again_moves_it(at):
    harm(at, "Ada", hp=5)
    at.press("Place the party")
    at.click((12, 12))
    assert len(at.battle.figures) == 4 and at["Ada"].hp == 5 and at["Ada"].at[0] >= 11


def test_a_damaged_party_file_gives_way_to_its_earlier_copy(at, sit):
    click(page(at).down)
    (user_data.folder() / "party.toml").write_text("format = 1\n[[member")
    later = sit(battle())
    when_asked(lambda box: click(button(box, "Open the earlier copy")))
    assert [each.figure.name for each in page(later).party.members] == ["Ada", "Bo", "Cy"]
    click(page(later).down)


def test_a_full_disk_is_explained_and_the_result_still_waits(at, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    win(at, Ada=5)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        at.press("Accept the result")
    box = QApplication.activeModalWidget()
    assert "party.toml" in box.text() and on_disk()["Ada"].hp == 20
    box.close()
    at.press("Accept the result")
    assert on_disk()["Ada"].hp == 5


def test_no_button_is_cut_short_in_the_narrowest_panel(at):
    panel = at.window.feature(FiguresFeature).panel
    click(panel.party.down)
    harm(at, "Ada", hp=5)
    panel.setFixedWidth(panel.minimumWidth())
    at.rest()
    worded = [each for each in panel.party.findChildren(QPushButton) if each.isVisible() and each.text()]
    assert len(worded) == 8
    assert [each.text() for each in worded if each.width() < each.sizeHint().width()] == []


def test_several_named_parties_are_kept_apart(sit):
    at = sit()
    figures = at.window.feature(FiguresFeature)
    figures.enlist([at["Aldric"]], afresh=True)
    page = figures.panel.party

    def pick(text):
        page.which.showPopup()
        view = page.which.view()
        view.setCurrentIndex(page.which.model().index(page.which.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)

    def names():
        return [each.figure.name for each in page.party.members]

    when_asked(lambda dialog: (dialog.setTextValue("Tuesday: <b>"), dialog.accept()))
    pick("Begin another party…")
    assert names() == []
    figures.enlist([at["Berta"]], afresh=True)
    pick("The party")
    assert names() == list(on_disk()) == ["Aldric"]
    pick("Tuesday- -b-")
    assert names() == ["Berta"]
    answer("Yes")
    pick("Remove this party…")
    assert (names(), user_data.saved_parties()) == (["Aldric"], [""])
