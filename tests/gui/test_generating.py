"""Having an encounter made up in the gallery, with mouse and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from helpers.window_user import button, click, retype, when_asked
from outflank.core.files.jobs import quick_party
from outflank.core.files.party import party_bytes
from outflank.gui.base import user_data, waiting
from outflank.gui.dialogs import job_picker


def generating(referee):
    referee.press("Scenarios")
    click(button(referee.dialog, "Generate an encounter"))
    referee.until(lambda: referee.dialog.picker.job)
    return referee.dialog


def choose(box, text):
    away = box.findText(text, Qt.MatchFlag.MatchStartsWith) - box.currentIndex()
    for _ in range(abs(away)):
        QTest.keyClick(box, Qt.Key.Key_Down if away > 0 else Qt.Key.Key_Up)
    assert box.currentText().startswith(text)


def test_the_choices_decide_the_encounter_and_it_can_be_taken_before_the_lab_has_finished(sit, monkeypatch):
    referee = sit()
    gallery = generating(referee)
    picker = gallery.picker
    retype(picker.seed, "42")
    choose(picker.rules, "Evade")
    choose(picker.kind, "Held")
    referee.until(lambda: picker.job and picker.job.order.seed == 42 and picker.job.order.kind == "gate")
    before = referee.battle
    monkeypatch.setattr(waiting, "AT_ONCE", 0)
    when_asked(lambda box: click(box.cancel))
    click(button(gallery, "Referee"))
    assert referee.battle is before and picker.measuring
    taken = []
    when_asked(lambda box: (click(box.skip), taken.append(gallery.battle)))
    click(button(gallery, "Referee"))
    assert referee.battle.figures == taken[0].figures and not referee.battle.fighting
    assert (referee.battle.rules.preset, referee.battle.goals[0].kind) == ("evade", "hold")
    assert "The reward is" in referee.battle.notes


def test_the_saved_party_is_used_and_the_lab_says_how_it_fared(sit, qtbot, monkeypatch):
    monkeypatch.setattr(job_picker, "FIGHTS", 2)
    party = quick_party(2, seed=1, size=3)
    user_data.folder().mkdir(parents=True, exist_ok=True)
    (user_data.folder() / "party.toml").write_bytes(party_bytes(party))
    gallery = generating(sit())
    choose(gallery.picker.danger, "Easy")
    qtbot.waitUntil(lambda: not gallery.picker.measuring, timeout=60_000)
    assert "in the lab" in gallery.picker.verdict.text() and gallery.picker.job.wins
    names = [each.name for each in gallery.battle.figures if each.side == "party"]
    assert names == [each.figure.name for each in party.members]


def test_an_encounter_that_is_begun_at_once_waits_for_the_end_of_its_search(sit, monkeypatch):
    monkeypatch.setattr(job_picker, "FIGHTS", 2)
    referee = sit()
    gallery = generating(referee)
    retype(gallery.picker.seed, "7")
    choose(gallery.picker.danger, "Easy")
    assert gallery.picker.wait()
    assert gallery.picker.job.order.seed == 7 and gallery.picker.job.searched >= 2 and not gallery.picker.measuring


def test_a_small_level_is_played_by_exploring_it(sit, monkeypatch):
    monkeypatch.setattr(job_picker, "FIGHTS", 0)
    referee = sit()
    gallery = generating(referee)
    choose(gallery.picker.kind, "Small level")
    referee.until(lambda: gallery.picker.job.rooms)
    assert not button(gallery, "Watch").isEnabled()
    click(button(gallery, "Play as Party"))
    assert referee.battle.between_fights and len(referee.battle.rooms) == 6


def test_the_lab_rests_while_another_scenario_is_on_show(sit):
    gallery = generating(sit())
    click(button(gallery, "Pull him down"))
    assert not gallery.picker.measuring
