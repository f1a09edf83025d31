"""The saved party in the real window, from one encounter and one evening to the next."""

import errno
import os

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from outflank.core.files.party import read_party
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.play.game import Game
from outflank.gui import shelf
from referee import CTRL, SHIFT, button, click, retype, when_asked
from support import battle, man, monster


def on_disk():
    return {each.figure.name: each.figure for each in read_party((shelf.folder() / "party.toml").read_bytes()).members}


def answer(name):
    when_asked(lambda box: click(box.button(getattr(QMessageBox.StandardButton, name))))


def harm(at, name, **changes):
    assert at.controller.put("Harm", replace(at[name], **changes))


def leave_for(at, start, seed):
    at.window.documents.begin(Game.of(start, seed))


def page(at):
    at.window.commands["party"].trigger()
    return at.window.muster.panel.party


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
    assert at.refusal == "No party is saved yet." and at.window.muster.panel.party.save.isVisible()


def test_harm_goes_on_to_the_next_encounter_in_marching_order(at):
    order = page(at)
    click(order.down)
    harm(at, "Ada", hp=5, shield=None, oil=1)
    leave_for(at, battle(monster("Wolf", (15, 5)), rules="evade"), 2)
    assert on_disk()["Ada"].hp == 5
    at.key("B", CTRL)
    at.click((5, 5))
    assert [(each.name, each.at) for each in at.battle.figures[:3]] == [("Bo", (5, 5)), ("Ada", (5, 6)), ("Cy", (4, 5))]
    assert (at["Ada"].hp, at["Ada"].max_hp, at["Ada"].shield, at["Ada"].oil) == (5, 20, None, 1)


def test_it_is_written_when_the_fight_ends_and_undo_takes_that_back(at):
    at.key("F6")
    harm(at, "Ada", hp=5)
    harm(at, "Orc", hp=0)
    assert at.battle.over and on_disk()["Ada"].hp == 5
    at.key("Z", CTRL)
    at.key("Z", CTRL)
    answer("Discard")
    at.window.close()
    assert on_disk()["Ada"].hp == 20


def test_looking_at_the_past_heals_nobody(at):
    harm(at, "Ada", hp=5)
    at.window.replay.go_to(0)
    leave_for(at, battle(), 2)
    assert on_disk()["Ada"].hp == 5


def test_a_saved_battle_takes_the_party_up_again_until_it_has_moved_on(at, sit):
    saved = saved_bytes(at.controller.game)
    at = sit(seed=5)
    at.window.documents.begin(read_saved(saved))
    harm(at, "Ada", hp=5)
    saved = saved_bytes(at.controller.game)
    leave_for(at, battle(), 2)
    assert on_disk()["Ada"].hp == 5
    click(page(at).rest)
    click(at.dialog.ok)
    at.window.documents.begin(read_saved(saved))
    leave_for(at, battle(), 3)
    assert on_disk()["Ada"].hp == 20


def test_an_encounter_can_be_left_uncounted(at):
    harm(at, "Ada", hp=0)
    at.press("Do not count this encounter")
    leave_for(at, battle(), 2)
    assert on_disk()["Ada"].hp == 20


def test_the_bill_is_shown_and_only_what_is_ticked_is_done(at):
    harm(at, "Ada", hp=15, shield=None, oil=0)
    at.press("Rest and repair…")
    bill = at.dialog
    assert bill.total.text() == "The bill: 14 gp and 3 days"
    (shield,) = bill.lines.findItems("New shield", Qt.MatchFlag.MatchRecursive)
    shield.setCheckState(0, Qt.CheckState.Unchecked)
    assert bill.total.text() == "The bill: 4 gp and 3 days"
    click(bill.ok)
    for ada in (at["Ada"], on_disk()["Ada"]):
        assert (ada.hp, ada.shield, ada.oil) == (20, None, 2)
    at.rest()
    at.key("Z", CTRL)
    assert at.window.muster.camp.party.members[0].figure.hp == 15


def test_there_is_no_rest_in_a_fight(at):
    at.key("F6")
    harm(at, "Ada", hp=15)
    click(page(at).rest)
    click(at.dialog.ok)
    assert "no rest in a fight" in at.dialog.problem.text() and at["Ada"].hp == 15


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
    (shelf.folder() / "party.toml").write_text("format = 1\n[[member")
    later = sit(battle())
    when_asked(lambda box: click(button(box, "Open the earlier copy")))
    assert [each.figure.name for each in page(later).party.members] == ["Ada", "Bo", "Cy"]
    click(page(later).down)


def test_a_full_disk_is_explained_and_the_evening_goes_on(at, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    harm(at, "Ada", hp=5)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        leave_for(at, battle(), 2)
    box = QApplication.activeModalWidget()
    assert "party.toml" in box.text() and on_disk()["Ada"].hp == 20
    box.close()
    at.rest()
    at.key("B", CTRL)
    at.click((5, 5))
    assert at["Ada"].hp == on_disk()["Ada"].hp == 5


def test_no_button_is_cut_short_in_the_narrowest_panel(at):
    panel = at.window.muster.panel
    panel.setFixedWidth(panel.minimumWidth())
    at.rest()
    worded = [each for each in panel.party.findChildren(QPushButton) if each.isVisible() and each.text()]
    assert len(worded) == 7
    assert [each.text() for each in worded if each.width() < each.sizeHint().width()] == []
