"""Files from the release that brought in format 2. They are never written again: later ones must open them whole."""

import pytest

from helpers.scripted import DATA
from helpers.stat_lines import RULES, from_file
from outflank.core.files.bestiary import read_bestiary
from outflank.core.files.creatures.reading import unplaced_figure
from outflank.core.files.opening import open_game
from outflank.core.files.party import read_party
from outflank.core.files.unplaced import band_of
from outflank.core.model.dice import Dice
from outflank.core.model.gear import Weapon
from outflank.core.model.level import Clock, Room
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.chapters import chapters
from outflank.core.report.evening import evening_total

KEPT = DATA / "format-2"
paused = pytest.mark.parametrize("name", ["paused.outflank", "paused.autosave"])


@paused
def test_it_opens_with_its_powers_spells_conditions_and_rooms(name):
    battle = open_game(KEPT / name).battle
    ada, bo, ghoul, troll = battle.figures
    assert (ada.hp, ada.weapon) == (18, Weapon("sword", silver=True))
    assert [(each.name, each.rounds, each.in_turns) for each in ada.applied] == [("cursed", 120, True)]
    assert [each.name for each in bo.memorised] == ["cure light wounds"]
    assert (ghoul.kinds, [each.condition for each in ghoul.powers]) == (("undead",), ["paralysed"])
    assert (troll.waiting, troll.group, troll.powers[0].does) == (True, "Den", "regenerate")
    assert [(each.name, each.key, each.gold) for each in battle.rooms] == [("Den", "It stinks.", 350)]


@paused
def test_it_opens_at_its_question_and_can_be_played_on(name):
    game = open_game(KEPT / name)
    assert (game.seed, game.request.why, game.request.need) == (2026, "Ada saves against paralysis", 14)
    game.answer(13)
    game.answer(5)
    assert [each.rounds for each in game.battle.figures[0].applied if each.name == "paralysed"] == [300]


def assert_are_the_heroes(ada, bo, cy):
    assert (ada.weapon, ada.drained, ada.icon) == (Weapon("sword", 1, silver=True), 1, "skull")
    assert [(each.name, each.source, each.rounds, each.level) for each in ada.applied] == [
        ("cursed", "The idol", 600, 0),
        ("blessed", "bless", 240, 5),
    ]
    assert [(row.during, row.modify.hit) for row in ada.powers] == [("blessed", 1)]
    assert (bo.hp, bo.spells_cast, [each.name for each in bo.spells_left]) == (27, ("bless",), ["cure light wounds"])
    lance, wand = cy.memorised[2], cy.items[0].power
    assert (lance.name, lance.level, lance.powers[0].damage, lance.powers[0].save.half) == (
        *("Frost lance", 2, Dice(2, 6), True),
    )
    assert (wand.condition, wand.area.length, wand.uses, wand.used) == ("fleeing", 30, 5, 2)


def assert_is_a_white_dragon(figure):
    breath, flight = figure.powers
    assert (figure.kinds, figure.immune, flight.amount) == (("dragon",), ("cold",), 80)
    assert (breath.scale, breath.area.width, breath.uses, breath.chance) == ("hp", 30, 3, (1, 2))


@pytest.mark.parametrize("name", ["level.outflank", "level.toml"])
def test_a_level_opens_in_its_second_fight_with_its_clock_its_web_and_what_was_earned(name):
    game = open_game(KEPT / name)
    battle = game.battle
    *heroes, ghoul, ogre, dragon = battle.figures
    assert_are_the_heroes(*heroes)
    assert_is_a_white_dragon(dragon)
    assert (ghoul.down, ogre.able, dragon.waiting) == (True, True, True)
    assert (battle.players, battle.abreast, battle.clock) == ("heroes", 3, Clock(turns=2, fights=1))
    assert battle.rooms == (Room("Room 1", "Biers.", "A ring", 300, taken=True), Room("Room 2", gold=50))
    assert [(row.figure.name, row.number) for row in battle.wanderers] == [("Giant rat", Dice(2, 4))]
    assert [(each.kind, each.area) for each in battle.map.terrain] == [("water", (26, 7, 2, 2))]
    (web,) = battle.zones
    assert (web.power.does, web.squares, web.rounds_left, web.side) == ("web", ((17, 8), (18, 8)), 2880, "heroes")
    # A ghoul of one hit die with one power, its ring, and the referee's bonus.
    assert evening_total(game).total == 13 + 300 + 40
    play_out(game)
    assert game.battle.over


def test_the_saved_level_has_both_of_its_fights():
    assert [each.title for each in chapters(open_game(KEPT / "level.outflank").moments)] == ["Room 1", "Room 2"]


def test_the_party_opens_with_what_it_has_spent_and_suffered():
    party = read_party((KEPT / "party.toml").read_bytes())
    ada, bo, _ = party.members
    assert_are_the_heroes(*(each.figure for each in party.members))
    assert (ada.usual.undrained_hp, bo.usual.holy_water, bo.figure.items[0].count) == (36, 2, 1)
    assert (party.accepted, party.change) == (("2026/14/9c1f0a2e",), "Accepted the result of Under the abbey")


def test_the_bestiary_opens_with_its_powers():
    ghoul, wyrm = read_bestiary((KEPT / "bestiary.toml").read_bytes()).creatures
    assert_is_a_white_dragon(wyrm.figure)
    assert (ghoul.rolled, wyrm.rolled, ghoul.figure.powers[0].spares.kinds) == (False, True, ("elf",))


def test_the_roster_imports_with_its_powers_and_spells():
    creatures = from_file((KEPT / "roster.csv").read_bytes())
    *heroes, _, _, dragon = (band_of(unplaced_figure(each), RULES).figure for each in creatures)
    assert_are_the_heroes(*heroes)
    assert_is_a_white_dragon(dragon)
    assert not any(each.remarks for each in creatures)
