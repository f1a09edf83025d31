"""The lab names every power that it does not run, and counts the poisoned, the charmed and the summoned rightly."""

import json

import pytest
from typer.testing import CliRunner

from helpers.duels import hero, pit, rat
from outflank.core import Encounter, LeftOut
from outflank.core.files.opening import export_encounter
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.outcome import outcome_of
from outflank.core.report.left_out import left_out, with_left_out
from outflank.gui.cli import app

BLINK = {"name": "blink", "does": "reminder", "text": "It vanishes"}
POISON = {"save": "poison", "does": "kill"}
SURE = {"thac0": -20, "hp": 200}  # it hits on all but a 1, and outlasts the fight


def named(**keys):
    return [power for _, power in left_out(pit(hero(), rat(**keys)))]


def test_a_reminder_and_a_row_out_of_force_are_named():
    assert named(powers=[BLINK, POISON]) == ["blink"]
    assert left_out(pit(hero(), rat(powers=[POISON]), drop=["powers"])) == [("Rat 1", "poison")]
    assert named(items=[{"name": "horn", "power": {"when": "action", "does": "reminder", "text": "Loud"}}]) == ["horn"]


def test_a_spell_that_does_nothing_on_the_board_is_named_until_it_is_cast():
    assert named(memorised=["sleep", "knock", "knock"]) == ["knock"]
    assert named(memorised=["knock"], spells_cast=["knock"]) == []
    assert left_out(pit(hero(memorised=["sleep"]), rat(), rules="ultrablue")) == [("Hero", "sleep")]


def test_those_who_are_not_in_the_fight_are_not():
    assert named(powers=[BLINK], hp=0, max_hp=3) == named(powers=[BLINK], waiting=True) == []


@pytest.mark.parametrize(
    ("notes", "powers"),
    [
        ("Whoever it hits saves or is paralyzed for 2d4 turns.", ["paralysis"]),
        ("Its touch drains a level. Only silver and magic harm it.", ["energy drain", "immunity to plain weapons"]),
        ("The bitten saves against paralysis or turns to stone.", ["petrification"]),
        ("SA poison; SD +1 or better weapon to hit", ["poison", "immunity to plain weapons"]),
        ("Regeneration (3), Breath weapon", ["breath", "regeneration"]),
        ("Immune to poison and charm.", ["immunity"]),
        ("It cannot fly. It owes the miller 3 gp, and has a rusty key and a stone jug.", []),
    ],
)
def test_notes_that_speak_of_a_power(notes, powers):
    assert named(notes=notes) == powers


def test_notes_are_not_named_for_a_power_that_has_a_row():
    notes = "Its bite is poisonous, and it regenerates. Immune to fire. It can teleport."
    assert named(notes=notes, powers=[POISON, BLINK], immune=["fire"]) == ["blink", "regeneration"]


def test_the_sentence_names_a_few_and_counts_a_crowd():
    crowd = [rat(number, powers=[BLINK]) for number in range(5)]
    assert with_left_out("Safe.", pit(hero(), rat())) == "Safe."
    assert with_left_out("Safe.", pit(hero(notes="She can fly"), *crowd)) == (
        "Safe. This leaves out flight (Hero); blink (Rat ×5)."
    )


def test_the_command_and_the_api(tmp_path):
    export_encounter(pit(hero(), rat(powers=[BLINK])), path := tmp_path / "e.toml")
    words = ["simulate", str(path), "--jobs", "1", "--fights", "2"]
    assert json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)["left_out"] == [
        {"name": "Rat 1", "power": "blink"}
    ]
    assert "This leaves out blink (Rat 1)." in " ".join(CliRunner().invoke(app, words).stdout.split())
    assert Encounter(path).simulate(fights=1, jobs=1).left_out == [LeftOut(name="Rat 1", power="blink")]


def outcomes(*figures):
    return [outcome_of(Moment(pit(*figures)), "party", seed) for seed in range(5)]


def test_the_slowly_poisoned_win_and_count_among_the_deaths():
    venom = {"does": "kill", "element": "poison", "after": "1 turn"}
    for outcome in outcomes(hero(hp=200, attacks=["1"]), rat(thac0=-20, hp=6, attacks=["1"], powers=[venom])):
        assert (outcome.winner, outcome.deaths, outcome.rank.alive) == ("party", 1, 0)
        assert (0, "down") in outcome.fates


def test_the_charmed_count_for_the_side_that_they_came_from():
    for outcome in outcomes(hero(hp=200), rat(**SURE, powers=[{"does": "charm"}])):
        assert (outcome.winner, outcome.deaths, outcome.rank.alive) == ("foes", 0, 1)
        assert outcome.fates == [(0, "charmed")]


def test_the_summoned_are_no_deaths_and_their_damage_is_counted():
    buds = {"when": "struck", "does": "spawn", "creature": {"hd": "9", "attacks": ["3d6"]}, "uses": 2}
    for outcome in outcomes(hero(hp=60, thac0=-20, attacks=["1"]), rat(hp=50, attacks=["0"], powers=[buds])):
        assert outcome.damage["powers.spawn"] == 60 and outcome.fates == [(0, "down")]
