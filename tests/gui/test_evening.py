"""A whole evening on one map, in the real window."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QApplication, QCheckBox, QMessageBox, QPushButton

from helpers.levels import FIRST_DOOR, PLAN, SECOND_DOOR, level, ogre, party, rats
from helpers.look_alike_battles import show, words_in
from helpers.scripted import DATA, battle, man, monster
from helpers.window_user import (
    CTRL,
    FOES_FIRST,
    PARTY_FIRST,
    button,
    click,
    retype,
    seed_rolling,
    when_asked,
    will_name,
)
from outflank.core.board.floor import floor_of
from outflank.core.files.scenarios import scenarios
from outflank.core.model.level import Room
from outflank.core.play.game.game import Game
from outflank.core.play.setup.groups import shut_away
from outflank.gui.features.exploring.feature import ExploringFeature
from outflank.gui.features.figures.feature import FiguresFeature
from outflank.gui.paint.symbols import label_middle
from outflank.gui.paint.tokens import looks


def feature(at):
    return at.window.feature(ExploringFeature)


def offer(at):
    at.rest()
    bar = feature(at).meeting.bar
    return bar.words.text() if bar.isVisible() else ""


def headings(at):
    return [(heading.name, heading.state) for heading in at.window.roster.figures.headings]


def rule_on(at, group, *path):
    """Picks from the menu behind the dots of a group's heading."""
    at.rest()
    roster = at.window.roster
    row = roster.visualRect(roster.figures.index([name for name, _ in headings(at)].index(group)))
    click(roster.viewport(), QPoint(row.right() - 8, row.center().y()))
    at.pick_from(QApplication.activePopupWidget(), *path)


def stock(at, what, where):
    at.key("B")
    at.write(what)
    at.key("Return")
    at.click(where)
    at.key("Escape")


def slay(at, *names):
    """All at one stroke, so that none has time to run."""
    figures = tuple(replace(each, hp=0) if each.name in names else each for each in at.battle.figures)
    assert at.controller.edit("Slain", lambda scene: replace(scene.battle, figures=figures))


def bots_finish(at):
    at.window.commands["bot-end"].trigger()
    at.until(lambda: at.battle.over)


@pytest.fixture
def exploring(sit):
    def begin(made=None, seed=1):
        at = sit(made or level(), seed)
        at.press("Start exploring")
        return at

    return begin


@pytest.fixture
def fighting(exploring):
    """In round 1 against the rats of room 1, with the party to act."""

    def begin(*dice, made=None):
        at = exploring(made, seed_rolling(*PARTY_FIRST, *dice))
        at.click(FIRST_DOOR)
        at.key("Return")
        assert at.battle.round == 1
        return at

    return begin


def the_evening(at):
    panel = feature(at).evening
    at.until(lambda: not panel.idle.busy)
    return panel


def test_two_fights_on_a_stocked_watabou_level_with_a_save_between(sit, tmp_path):
    heroes = [man(name, (2, 2 + n), armor="plate", level=7, hp=60) for n, name in enumerate(("Ada", "Bo", "Cy"))]
    at = sit(battle(*heroes, rules="classic"))
    at.press("Party")
    at.press("Save the 3 on the board as the party")
    at.window.documents.begin(Game.of(battle(rules="classic"), 1))
    will_name(DATA / "maps" / "three-rooms.json")
    at.window.commands["import-map"].trigger()

    at.actions = 0
    for what, where in (("2 goblins", (19, 5)), ("2 orcs", (28, 5)), ("troll", (16, 15))):
        stock(at, what, where)
    at.key("B", CTRL)
    at.click((7, 4))
    assert at.actions <= 3 * 5 + 2
    assert headings(at) == [("Party", "fighting"), *((f"Room {n}", "waiting") for n in (1, 2, 3))]

    at.actions = 0
    at.press("Start exploring")
    at.drag("Ada", (19, 4))
    assert offer(at) == "The party meets Room 1: Goblin ×2." and "game of dice" in feature(at).room_card.key.text()
    at.key("Return")
    assert (at.actions, at.battle.round) == (3, 1)
    assert [name for name, state in headings(at) if state == "waiting"] == ["Room 2", "Room 3"]
    bots_finish(at)
    assert at.window.cards.result.headline.text() == "Victory: Party"

    will_name(tmp_path / "evening.outflank")
    at.key("S", CTRL)
    left = at.battle
    assert not at.window.isWindowModified()
    at.window.documents.release_file()
    at = sit()
    will_name(tmp_path / "evening.outflank")
    at.key("O", CTRL)
    assert not [each.text() for each in at.window.findChildren(QMessageBox)]
    assert at.battle == left

    at.actions = 0
    at.press("Go on exploring")
    at.click((23.0, 5.0))
    at.press("Roll surprise")
    at.key("Return")
    assert at.actions == 4 and at.battle.round == 1 and at.controller.game.initiative
    assert {each.name for each in at.battle.figures if each.able and each.monster} == {"Orc 1", "Orc 2"}
    bots_finish(at)
    assert at["Troll"].waiting and at["Troll"].hp == at["Troll"].max_hp
    assert [each.title for each in at.window.timeline.track.chapters] == ["Room 1", "Room 2"]
    at.press("The evening…")
    assert the_evening(at).total.text() == "30 XP"  # goblins are worth 5, and orcs 10


def test_one_encounter_shows_nothing_of_exploring(sit):
    at = sit(battle(rules="classic"))
    stock(at, "2 orcs", (12, 5))
    stock(at, "fighter", (4, 5))
    assert [state for _, state in headings(at)] == ["fighting"] * 2 and ("Orcs", "fighting") in headings(at)
    at.press("Start the fight")
    said = words_in(at.window).splitlines()
    assert at.battle.round == 1 and not {"Explore", "Listen", "The room", "Leave them waiting"}.intersection(said)


def test_monsters_placed_before_the_party_stop_waiting_if_it_is_put_in_their_sight(sit):
    at = sit(battle(map=PLAN))
    stock(at, "2 orcs", (13, 3))
    stock(at, "ogre", (20, 3))
    assert at["Orc 1"].waiting
    stock(at, "fighter", (10, 3))
    assert (at["Orc 1"].waiting, at["Ogre"].waiting) == (False, True)


def test_an_older_file_offers_to_leave_those_who_are_shut_away_waiting(sit):
    at = sit(battle(*party(), monster("Orc", (6, 3)), *rats(), ogre(), map=PLAN, rules="classic"))
    at.press("Start the fight")
    assert feature(at).shut_away.bar.words.text() == "3 enemies are shut away from the party: Rat ×2, Ogre."
    at.press("Leave them waiting")
    assert at.battle.round == 1 and not at.controller.game.others and not feature(at).shut_away.bar.isVisible()
    assert headings(at)[1:] == [("Foes", "fighting"), ("Room 1", "waiting"), ("Room 2", "waiting")]


@pytest.mark.parametrize(("answer", "waiting"), [("Leave them waiting", 3), ("They all fight", 0)])
def test_the_offer_comes_before_any_die_is_rolled_and_only_once(sit, answer, waiting):
    at = sit()
    at.window.documents.begin(Game.of(battle(*party(), monster("Orc", (6, 3)), *rats(), ogre(), map=PLAN), 1))
    at.press(answer)
    assert at.battle.round == 0 and sum(each.waiting for each in at.battle.figures) == waiting
    at.key("F6")
    assert at.battle.round == 1 and not feature(at).shut_away.bar.isVisible()


def test_a_group_that_is_named_for_its_kind_is_named_once_on_meeting(sit):
    ghouls = [monster(f"Ghoul {n}", (6, 2 + n), group="ghouls", waiting=True) for n in (1, 2)]
    at = sit(battle(*party(), *ghouls, map=PLAN))
    at.key("F7")
    assert offer(at) == "The party meets Ghoul ×2."


def test_an_older_file_can_still_be_one_fight(sit):
    at = sit(battle(*party(), *rats(), ogre(), map=PLAN, rules="classic"))
    at.press("Start the fight")
    at.press("They all fight")
    at.key("Space")
    assert not feature(at).shut_away.bar.isVisible() and not any(each.waiting for each in at.battle.figures)


def test_a_rooms_key_and_treasure_are_typed_on_its_card_and_kept_when_the_focus_leaves(sit):
    at = sit(level())
    at.click((10, 5))
    card = feature(at).room_card
    assert (card.title.text(), card.within.text(), card.key.text()) == ("Room 1", "Rat ×2, waiting", "Old straw.")
    at.press("Edit")
    at.write(" A <b>chest</b>, and a bell.")
    retype(card.treasure_field, "A ring")
    retype(card.gold_field, "150")
    at.click((20, 5))
    assert at.battle.rooms == (Room("Room 1", "Old straw. A <b>chest</b>, and a bell.", "A ring", 150),)
    assert card.title.text() == "Room 2" and not any(each.notes for each in at.battle.figures)
    at.click("Rat 1")
    assert card.treasure.text() == "Treasure: A ring (150 gp)"
    assert "and a bell" in at.board.explanation(QPointF(at.pixel((12, 1))))
    at.key("Z", CTRL)
    assert at.battle.rooms == () and card.key.text() == "Old straw."


def test_the_party_is_dragged_as_one_and_stops_at_the_door_that_shows_a_group(exploring):
    at = exploring()
    at.hold("Bo", (20, 3))
    at.board.grab()
    said = [text for _, lines, _ in feature(at).march_tool.callouts.boxes for text, _ in lines]
    assert said == ["H4: 20 ft", "Opens 1 door", "Stops on seeing Room 1"] and at["Ada"].at == (3, 3)
    at.let_go()
    assert [at[name].at[0] for name in ("Ada", "Bo", "Cy")] == [7, 7, 6] and offer(
        at
    ) == "The party meets Room 1: Rat ×2."
    at.key("Z", CTRL)
    assert at["Ada"].at == (3, 3) and not offer(at) and not at.battle.map.doors[0].open


def test_ctrl_drags_one_alone_and_the_marching_order_can_be_changed(exploring):
    at = exploring()
    at.drag("Cy", (1, 1), CTRL)
    assert (at["Cy"].at, at["Ada"].at) == ((1, 1), (3, 3))
    rule_on(at, "Party", "March", "In single file")
    at.drag("Ada", (6, 3))
    assert [at[name].at for name in ("Ada", "Bo", "Cy")] == [(6, 3), (5, 3), (4, 3)]


def test_a_meeting_offers_a_reaction_surprise_or_leaving_them_be(exploring):
    at = exploring(seed=seed_rolling((6, 4), (6, 6)))
    at.click(FIRST_DOOR)
    at.press("Roll reaction")
    assert "will bargain (10 on 2d6)" in offer(at)
    at.pick("More", "Leave them be")
    assert not offer(at) and at["Rat 1"].waiting
    at.click(FIRST_DOOR)
    at.click(FIRST_DOOR)
    at.pick("More", "They are surprised")
    click(button(feature(at).meeting.bar, "Fight"))
    assert [each.name for each in at.battle.figures if "surprised" in each.conditions] == ["Rat 1", "Rat 2"]
    assert at.battle.turn.side == "party" and not offer(at)


def test_the_clock_counts_a_torch_down_and_offers_another(exploring):
    at = exploring()
    clock = feature(at).clock_card
    assert (clock.turn.text(), clock.rows.rows[0][:2]) == ("Turn 1", ("Ada’s torch", "6 turns left"))
    for _ in range(5):
        at.press("Wait a turn")
    assert (clock.turn.text(), clock.elapsed.text()) == ("Turn 6", "50 min")
    assert clock.rows.rows[0].value == "1 turn left"
    at.press("Light a torch: Ada")
    assert clock.rows.rows[0].value == "6 turns left"


def test_listening_and_searching_are_one_action_each_and_their_rolls_are_secret(exploring):
    at = exploring(seed=seed_rolling((6, 1)))
    at.drag("Ada", (7, 3))
    screen, clock = show(at), feature(at).clock_card
    at.actions = 0
    at.press("Listen")
    assert "Rat ×2" in clock.news.text() and clock.turn.text() == "Turn 1"
    at.press("Search")
    assert at.actions == 2 and "1d6" in clock.news.text() and clock.turn.text() == "Turn 2"
    seen = words_in(screen)
    assert "listens" in seen and "Turn 2" in seen and not [word for word in ("Rat", "1d6", "Room") if word in seen]


def test_a_wandering_check_asks_for_a_table_and_then_rolls_on_it(exploring):
    at = exploring(seed=seed_rolling((6, 1)))
    at.press("Wandering check")
    dialog = at.dialog
    dialog.rows.setPlainText("3 xyzzies")
    click(dialog.ok)
    assert dialog.isVisible() and "xyzzies" in dialog.problem.text()
    dialog.rows.setPlainText("3 kobolds")
    assert dialog.reading.text() == "Read as: 3 Kobold."
    click(dialog.ok)
    at.press("Wandering check")
    assert sum(each.name.startswith("Kobold") and each.waiting for each in at.battle.figures) == 3


def test_the_players_screen_is_the_same_whatever_waits_behind_the_doors(exploring):
    stocked = replace(level(), rooms=(Room("Room 1", "A trap.", "A crown", 900),))
    frames = []
    for made in (stocked, battle(*party(), ogre(group="Lair", waiting=True), map=PLAN, rules="classic")):
        at = exploring(made)
        screen = show(at)
        at.hold("Ada", (12, 3))
        held = screen.grab().toImage()
        at.key("Escape")
        at.let_go()
        at.drag("Ada", (7, 3))
        at.press("Listen")
        frames.append((held, screen.grab().toImage(), words_in(screen)))
    assert frames[0] == frames[1]


def test_in_the_fog_the_party_explores_and_learns_only_what_it_sees(exploring):
    at = exploring(replace(level(), rooms=(Room("Room 1", "A trap.", "A crown", 900),)))
    at.key("F10")
    at.drag("Ada", (20, 3))
    assert at.refusal == "The party has not seen that far." and at["Ada"].at == (3, 3)
    at.drag("Ada", (7, 3))
    at.press("Search")
    at.click(FIRST_DOOR)
    assert offer(at) == "The party meets Rat ×2."
    assert not [word for word in ("Room", "trap", "straw", "crown", "Ogre", "1d6") if word in words_in(at.window)]


def test_the_end_of_a_fight_gives_its_spoils_and_has_no_button_that_resets_the_evening(fighting):
    at = fighting(made=replace(level(), rooms=(Room("Room 1", "", "a ring", 150),)))
    slay(at, "Rat 1", "Rat 2")
    at.rest()
    result = at.window.cards.result
    assert [row[:2] for row in result.spoils.rows] == [("Experience", "20 XP"), ("Treasure", "150 gp")]
    assert (result.length.text(), result.treasure.text()) == ("Room 1 · 1 round", "A ring")
    shown = [each for each in at.window.findChildren(QPushButton) if each.isVisible()]
    assert [each.text() for each in shown if each.property("main")] == ["Go on exploring"]
    assert not [each for each in shown if "again" in each.text()]
    at.actions = 0
    at.click(SECOND_DOOR)
    at.key("Return")
    assert (at.actions, at.battle.round, at["Ogre"].able, at.battle.rooms[0].taken) == (2, 1, True, True)


def test_the_clock_still_fits_its_panel_after_hours_and_a_fight(fighting):
    at = fighting()
    at.window.resize(1280, 720)
    slay(at, "Rat 1", "Rat 2")
    at.press("Go on exploring")
    at.controller.edit("Hours pass", lambda scene: replace(scene.battle, clock=replace(scene.battle.clock, turns=77)))
    at.rest()
    clock, viewport = feature(at).clock_card, at.window.cards.viewport()
    assert clock.elapsed.text() == "12 h 50 min"
    assert clock.evening.mapTo(viewport, clock.evening.rect().topRight()).x() < viewport.width()


def test_a_group_turn_is_not_proposed_unasked_in_the_next_fight(exploring):
    at = exploring(seed=seed_rolling(*FOES_FIRST))
    at.click(FIRST_DOOR)
    at.key("Return")
    at.key("G")
    assert at.controller.intercept
    slay(at, "Rat 1", "Rat 2")
    at.press("Go on exploring")
    at.click(SECOND_DOOR)
    at.key("Return")
    while at.battle.turn.side == "party":
        at.key("Space")
    assert at.battle.round == 1 and not at.controller.intercept


def test_the_table_of_wanderers_can_be_typed_as_soon_as_it_opens(sit):
    at = sit(level())
    at.window.commands["wanderers"].trigger()
    assert at.dialog.focusWidget() is at.dialog.rows


def test_rooms_are_listed_by_number_whether_or_not_they_have_a_name(sit):
    names = ("Room 10", "3 The well", "Room 2")
    groups = (monster(f"Rat {n}", (13, 1 + n), group=name, waiting=True) for n, name in enumerate(names))
    at = sit(battle(*groups, map=PLAN))
    assert [name for name, _ in headings(at)] == ["Room 2", "3 The well", "Room 10"]
    assert {look.side for look in looks(at.controller.scene).values()} == {1}, "blue is left for the party"


@pytest.mark.parametrize(("at", "middle"), [((8, 1), 10.1), ((12, 1), 12.5), ((15, 1), 13.9)])
def test_a_long_label_keeps_inside_its_room(at, middle):
    # The room runs from 8 to 16, the label is 4 squares across, and a wall is 0.1 thick.
    assert label_middle(floor_of(level().map), at, 4) == pytest.approx(middle)


def test_a_loss_reads_as_a_loss(fighting):
    at = fighting()
    slay(at, "Ada", "Bo", "Cy")
    result = at.window.cards.result
    assert result.headline.text() == "Defeat for Party" and not result.go_on.isVisible()


def test_the_referee_calls_for_a_morale_check(fighting):
    at = fighting((6, 4), (6, 4))  # 8 is over their 7
    rule_on(at, "Room 1", "Check morale")
    assert {"broken", "surrendered"} & at["Rat 1"].conditions


@pytest.mark.parametrize(("order", "why"), [("Parley", "parley"), ("Go back to waiting", "broken off")])
def test_a_group_parleys_or_goes_back_to_waiting(fighting, order, why):
    at = fighting()
    rule_on(at, "Room 1", order)
    assert why in at.window.cards.result.why.text() and ("Room 1", "waiting") in headings(at)
    at.press("Go on exploring")
    assert not offer(at)
    rule_on(at, "Room 1", "Start a fight with them")
    assert at.battle.round == 1 and at["Rat 1"].able


def test_a_group_joins_the_fight_and_another_changes_sides(fighting):
    at = fighting()
    rule_on(at, "Room 2", "Join the fight")
    rule_on(at, "Room 1", "Change sides", "Join Party")
    assert at["Rat 1"].side == "party" and at["Ogre"].able and not at.battle.over


def test_the_evening_has_a_report_for_each_fight_and_a_total_to_hand_out(fighting, tmp_path):
    at = fighting(made=replace(level(), rooms=(Room("Room 1", "", "a ring", 150), Room("Room 2", gold=500))))
    slay(at, "Rat 1", "Rat 2")
    at.click(SECOND_DOOR)
    at.key("Return")
    slay(at, "Ogre")
    at.press("Go on exploring")
    track = at.window.timeline.track
    assert "Room 2 · Round 1" in track.explanation(QPointF(track.x_of(track.chapters[1].first), 15))
    at.press("The evening…")
    panel = the_evening(at)
    assert panel.total.text() == "1,570 XP"  # 10 for a rat, 900 for nine hit dice, and 650 gp
    click([box for box in panel.findChildren(QCheckBox) if box.isVisible()][1], QPoint(8, 8))
    retype(panel.bonus, "130")
    at.key("Return")
    assert [row[:2] for row in the_evening(at).shares.rows[1:]] == [(name, "400") for name in ("Ada", "Bo", "Cy")]
    will_name(tmp_path / "evening.md")
    at.press("Save as Markdown…")
    assert "1,200" in (handed_out := (tmp_path / "evening.md").read_text()) and "Ogre" not in handed_out
    at.press("Report…")
    assert (at.dialog.job.sheet, at.dialog.job.fight, at.dialog.fight.count()) == ("report", 1, 3)


def test_the_saved_party_is_not_asked_about_until_the_referee_says(sit):
    at = sit(level())
    at.press("Party")
    at.press("Save the 3 on the board as the party")
    at.press("Start exploring")
    at.click(FIRST_DOOR)
    at.key("Return")
    at.controller.put("Bitten", replace(at["Ada"], hp=5))
    slay(at, "Rat 1", "Rat 2")
    figures = at.window.feature(FiguresFeature)
    assert not figures.offer.notice.isVisible()
    at.press("Go on exploring")
    assert "Ada 20 → 5 hp" in at.window.documents.unsaved_results()[0]  # so closing the window asks
    at.press("The evening…")
    at.press("Update the saved party…")
    at.press("Accept the result")
    assert figures.party_store.party.members[0].figure.hp == 5


def test_in_a_fight_the_rooms_card_gives_way_to_the_odds(fighting):
    at = fighting()
    at.click((10, 5))
    card = feature(at).room_card
    assert card.isVisible() and card.key.text() == "Old straw."
    at.controller.select(at["Ada"].id, at["Rat 1"].id)
    assert not card.isVisible()


def test_no_bundled_scenario_begins_with_the_offer_to_leave_anyone_waiting():
    assert [each.title for each in scenarios() if shut_away(each)] == []


def test_a_party_left_in_the_dark_is_offered_a_torch(exploring):
    at = exploring(level(map=PLAN | {"dark": True}))
    for _ in range(6):
        at.press("Wait a turn")
    assert not feature(at).clock_card.rows.rows
    at.press("Light a torch: Ada")
    assert feature(at).clock_card.rows.rows[0].value == "6 turns left"


def test_an_arrow_key_marches_the_party_and_a_march_is_animated_for_all(exploring):
    at = exploring()
    at.key("Right")
    assert at["Ada"].at == (4, 3)
    at.board.animation.speed = "Slow"
    at.drag("Ada", (7, 3))
    assert set(at.board.animation.script.motions) == {at[name].id for name in ("Ada", "Bo", "Cy")}


def test_a_key_that_is_being_typed_is_not_lost_by_closing_the_window(sit):
    at = sit(level())
    at.click((20, 5))
    at.press("Edit")
    at.write("A well")
    when_asked(lambda box: click(box.button(QMessageBox.StandardButton.Cancel)))
    assert not at.window.close()
    assert at.battle.rooms == (Room("Room 2", "A well"),)
