"""A campaign in the window, with only the mouse and the keys."""

import shutil

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QMessageBox

from helpers import steward
from helpers.pdf import ODD, words
from helpers.window_user import button, click, retype, when_asked, will_name
from outflank.core.campaign import offers
from outflank.core.campaign.storage import campaign_bytes, read_campaign
from outflank.core.files.opening import FIRST_ENCOUNTER
from outflank.core.files.party import party_bytes, read_party
from outflank.core.play.jobs.job import Loot, Order
from outflank.gui.base import user_data, waiting
from outflank.gui.features.campaign import job_board, start_page
from outflank.gui.features.campaign.feature import CampaignFeature
from outflank.gui.features.exploring.feature import ExploringFeature
from outflank.gui.window.welcome import Welcome


@pytest.fixture(autouse=True)
def _no_lab(monkeypatch):
    monkeypatch.setattr(job_board, "FIGHTS", 0)
    monkeypatch.setattr(start_page, "new_seed", lambda: 8)


def launched(sit):
    at = sit()
    Welcome(at.window.shell)
    return at


def pages(at):
    return at.window.feature(CampaignFeature).dialog


def campaign_of(at):
    return pages(at).store.campaign


def with_offers(at):
    board = pages(at).board
    at.until(lambda: len(board.offers) == board.expected)
    return at


def carried_on(sit, campaign):
    path = user_data.free_campaign_path(campaign.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(campaign_bytes(campaign))
    at = launched(sit)
    at.press("Carry on your campaign")
    return with_offers(at)


def on_a_job(kind="ambush", **more):
    campaign = steward.founded(**more)
    job = steward.on_offer(campaign, Order(kind, "easy", 3))
    return replace(campaign, job=replace(job, battle=replace(job.battle, iron=campaign.iron)))


def yes(box):
    box.button(QMessageBox.StandardButton.Yes).click()


def choose(listing, text):
    row = next(row for row in range(listing.model().rowCount()) if listing.model().index(row, 0).data() == text)
    listing.scrollTo(index := listing.model().index(row, 0))
    click(listing.viewport(), listing.visualRect(index).center())


def begin(at):
    at.press("Start the fight") if not campaign_of(at).job.rooms else None
    assert at.battle.round == 1 or at.battle.between_fights


def test_the_first_move_is_4_clicks_from_launch_and_5_from_the_end_of_a_fight(sit):
    at = launched(sit)
    at.actions = 0
    for text in ("Begin a campaign", "Begin the campaign"):
        at.press(text)
    with_offers(at).press("Take this job")
    begin(at)
    assert at.actions <= 4 and not pages(at).isVisible()

    at.press("Leave it to the bots")
    at.actions = 0
    at.press("Go home")
    at.press(f"On to {campaign_of(at).town}")
    click(pages(at).rest.go_on)
    with_offers(at).press("Take this job")
    begin(at)
    assert at.actions <= 5 and len(campaign_of(at).chapters) == 1
    assert all(each.hp == each.max_hp for each in at.battle.figures if each.side == "party")


@pytest.mark.parametrize("iron", [False, True])
def test_only_the_company_is_dragged_and_only_about_its_own_ground(sit, iron):
    at = carried_on(sit, on_a_job(iron=iron))
    zone, foe, was = campaign_of(at).job.zone, at.battle.figures[-1], at["Aldith"]
    free = next(each for each in zone if not at.controller.scene.standing_in([each]) and each[0] > 2)
    at.drag("Aldith", free)
    at.key("E")
    at.drag(foe.name, was.at)
    assert (at["Aldith"].at, at["Aldith"].facing, at[foe.name]) == (free, was.facing + 1, foe)
    at.drag("Aldith", foe.at)
    assert at["Aldith"].at == free and "outside" in at.refusal
    at.key("Return")
    assert at.battle.round == 1


def test_a_retreat_is_sounded_and_ends_the_job_with_no_reward(sit):
    at = carried_on(sit, on_a_job("lair"))
    for text in ("Start the fight", "Sound the retreat", "Leave it to the bots", "Go home"):
        at.press(text)
    assert pages(at).afterwards.headline.text().startswith("Retreat") and campaign_of(at).haul.reward == 0


def test_cancelling_the_bots_leaves_the_job_as_it_was(sit, monkeypatch):
    at = carried_on(sit, on_a_job("delve"))
    monkeypatch.setattr(waiting, "AT_ONCE", 0)
    before = list(at.controller.game.moments)
    when_asked(lambda box: click(box.cancel))
    at.press("Leave it to the bots")
    assert at.controller.game.moments == before


def test_a_job_that_is_taken_at_once_waits_for_the_end_of_its_search(sit, monkeypatch):
    monkeypatch.setattr(job_board, "FIGHTS", 2)
    monkeypatch.setattr(offers, "orders", lambda _: [Order("lair", "easy", 3)])
    at = carried_on(sit, steward.founded())
    at.press("Take this job")
    assert campaign_of(at).job.searched >= 2


def test_in_a_level_loot_is_picked_up_and_taken_home_before_the_last_room(sit):
    campaign = on_a_job("delve")
    room = campaign.job.rooms[0]
    at = carried_on(sit, replace(campaign, job=replace(campaign.job, loot=(Loot("a gem", 500, 1, room),))))
    game = at.controller.game
    game.fight([room])
    fallen = tuple(replace(each, hp=0) if each.group == room else each for each in game.battle.figures)
    at.controller.attempt(lambda: game.edit("They fall", replace(game.battle, figures=fallen)))
    at.press("Pick it up")
    at.press("Go on exploring")
    assert at.battle.between_fights and sum(each.baggage for each in at.battle.figures) == 1
    when_asked(yes)
    at.press("Give up the job")
    click(pages(at).afterwards.go_on)
    assert (campaign_of(at).gold, campaign_of(at).chapters[0].result) == (480 + 500, "retreated")


def test_in_a_level_the_player_reads_the_key_of_the_room_and_has_none_of_the_referees_buttons(sit):
    at = carried_on(sit, on_a_job("delve"))
    at.key("F10")
    card = at.window.feature(ExploringFeature).room_card
    assert at.controller.fog and card.isVisible() and "stair" in card.key.text()
    shown = {each.text() for each in at.window.findChildren(QAbstractButton) if each.isVisible()}
    assert "Listen" in shown and not shown & {"Edit", "The party has it", "Wandering check"}


def test_a_retreat_brings_the_way_out_into_view(sit):
    at = carried_on(sit, on_a_job("lair"))
    at.press("Start the fight")
    at.board.frame_area((20, 5, 4, 4))
    at.press("Sound the retreat")
    assert at.board.rect().contains(at.board.camera.pixel(campaign_of(at).job.way_out[:2]).toPoint())


def test_gear_is_bought_and_sold_and_a_recruit_hired(sit):
    at = carried_on(sit, steward.founded())
    at.press("Market")
    choose(pages(at).company, "Borin")
    choose(pages(at).market.wares, "Plate")
    at.press("Buy for Borin")
    at.press("Sell")
    at.press("Hire")
    click(pages(at).hire.hire)
    campaign = campaign_of(at)
    assert (campaign.member("Borin").figure.armor.kind, len(campaign.walking)) == ("plate", 7)
    assert pages(at).header.purse.text() == f"{480 - 60 + 20 - 240} gp"
    click(pages(at).hire.recruits.viewport(), QPoint(20, pages(at).hire.recruits.sizeHintForRow(0) * 3 // 2))
    click(pages(at).hire.hire)
    assert "the purse holds 200" in pages(at).problem.text() and campaign_of(at) == campaign


def test_what_is_on_disk_at_any_screen_opens_at_that_very_screen(sit, tmp_path, monkeypatch):
    """The folder is copied with the window still open, which is all that a killed program leaves."""
    at, home = carried_on(sit, steward.founded("glory", iron=True)), user_data.folder()

    def state(at):
        dialog = pages(at)
        return dialog.isVisible(), dialog.store.campaign, dialog.store.game and dialog.store.game.moments

    def check(name):
        pages(at).store.wait()
        with monkeypatch.context() as patch:
            copy = shutil.copytree(home, tmp_path / name, ignore=shutil.ignore_patterns("*.lock"))
            patch.setattr(user_data, "folder", lambda: copy)
            again = launched(sit)
            again.press("Carry on your campaign")
            assert state(again) == state(at)
            again.window.shell.events.closed.emit()

    check("jobs")
    at.press("Take this job")
    check("deploying")
    begin(at)
    at.until(lambda: not at.controller.bots_playing)
    check("fighting")
    at.press("Leave it to the bots")
    check("over")
    at.press("Go home")
    haul = pages(at).afterwards.haul
    click(haul.viewport(), QPoint(10, haul.sizeHintForRow(0) // 2))
    at.until(lambda: not campaign_of(at).haul.burdens[0].carried)
    check("afterwards")
    click(pages(at).afterwards.go_on)
    check("town")
    assert not list(home.glob("**/*.autosave"))


def test_a_job_is_left_and_found_again_with_no_question_and_never_touches_the_saved_party(sit):
    campaign = on_a_job()
    user_data.folder().mkdir(exist_ok=True)
    user_data.party_path().write_bytes(saved := party_bytes(campaign.party))
    at = carried_on(sit, campaign)
    at.press("Leave it to the bots")
    end = at.battle
    assert not at.window.isWindowModified() and at.window.documents.unsaved_results() == ("", {})
    at.window.documents.open(FIRST_ENCOUNTER)
    assert campaign_of(at) is None and not pages(at).bar.notice.isVisible()
    at.window.commands["campaign"].trigger()
    at.press("Carry on")
    assert at.battle == end and user_data.party_path().read_bytes() == saved


def test_a_campaign_is_open_in_one_window_at_a_time_and_a_damaged_one_opens_its_earlier_copy(sit):
    at = carried_on(sit, steward.founded())
    at.press("Hire")
    click(pages(at).hire.hire)
    other = launched(sit)
    other.press("Carry on your campaign")
    assert "another window" in pages(other).problem.text()
    at.press("Close")
    user_data.saved_campaigns()[0].write_bytes(b"PK")
    when_asked(lambda box: button(box, "Open the earlier copy").click())
    other.press("Carry on")
    assert campaign_of(other) == steward.founded()


def test_two_campaigns_of_one_name_are_both_kept_and_one_can_be_removed(sit):
    at = carried_on(sit, steward.founded())
    at.press("Other campaigns")
    retype(pages(at).start.name, "the test")
    at.press("Begin the campaign")
    at.press("Other campaigns")
    assert [each.stem for each in user_data.saved_campaigns()] == ["the test 2", "The Test"]
    when_asked(yes)
    at.press("Remove…")
    assert [each.stem for each in user_data.saved_campaigns()] == ["The Test"]


def test_the_chronicle_prints_and_the_company_is_kept_as_a_party_for_another_campaign(sit, tmp_path):
    at = carried_on(sit, replace(steward.founded(), name=ODD[:60]))
    at.press("Leave it to the bots")
    click(pages(at).afterwards.go_on)
    at.press("Chronicle")
    will_name(tmp_path / "told.pdf")
    at.press("Save as PDF…")
    campaign, printed = campaign_of(at), words(tmp_path / "told.pdf")
    assert all(
        each in printed for each in ("The roll of the company", "Aldith", f"{campaign.gold:,}", campaign.villain)
    )
    at.press("Keep as a saved party")
    (name,) = user_data.saved_parties()
    assert read_party(user_data.party_path(name).read_bytes()).members == campaign.party.members
    at.press("Other campaigns")
    kind = pages(at).start.kind
    kind.setCurrentIndex(kind.count() - 1)
    kind.activated.emit(kind.currentIndex())
    at.press("Begin the campaign")
    assert read_campaign(user_data.saved_campaigns()[0].read_bytes()).walking == campaign.walking


def test_the_lab_measures_each_offer_against_the_company_as_it_is(sit, monkeypatch):
    monkeypatch.setattr(job_board, "FIGHTS", 2)
    monkeypatch.setattr(offers, "orders", lambda _: [Order("lair", "easy", 3)])
    campaign = steward.founded()
    member = campaign.member("Aldith")
    at = carried_on(sit, campaign.with_member(replace(member, figure=replace(member.figure, hp=1))))
    at.press("Jobs")
    (offer,) = pages(at).board.offers
    at.until(lambda: not offer.running)
    assert offer.job.fights == 2 and [each.hp for each in offer.job.battle.figures if each.name == "Aldith"] == [1]
