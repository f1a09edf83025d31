"""Variants on paired seeds, what each packet is worth, and the search for a balance."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from helpers.duels import brawl, hero, pit, rat
from helpers.scripted import DATA, man
from outflank.core.errors import BadInput
from outflank.core.files.opening import open_game
from outflank.core.files.studies import worked_studies
from outflank.core.model.house import HouseModifier
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab import variants
from outflank.core.play.lab.balance import Balance, Kind, with_count
from outflank.core.play.lab.comparison import Comparison
from outflank.core.play.lab.forecast import MOST_POINTS, turning_points
from outflank.core.play.lab.trial import Variant, variant_of
from outflank.core.play.lab.variants import members, varied
from outflank.core.play.setup.edits import misplaced
from outflank.core.report.findings import spreadsheet
from outflank.core.report.lab_balance import balance_findings
from outflank.core.report.lab_compare import compare_findings
from outflank.core.report.lab_matters import matters_findings
from outflank.core.rules.rulesets import scene_of

SKIRMISH = open_game(DATA / "skirmish.toml").moment
PARTY = members(SKIRMISH.battle, "party")
RATS = Kind("foes", "Rat")


def named(changes, start=SKIRMISH):
    return {each.name: each.start.battle for each in varied(start, changes)}


def cells(findings):
    return {row.name: tuple(cell.text for cell in row.cells[1:]) for row in findings.table.rows}


def compared(workers, variants, fights):
    workers.run(trial := Comparison(variants, "party", fights))
    assert not (trial.fault or trial.left)
    return trial


def test_every_other_rule_set_is_a_variant():
    assert list(named(variants.rule_sets())) == ["As it stands", "Evade", "Holmes Ultrablue", "Classic B/X"]


def test_each_packet_that_can_go_is_left_out_in_turn():
    had = set(SKIRMISH.battle.rules.parts)
    found = {name: set(each.rules.parts) for name, each in named(variants.packets_off(SKIRMISH.battle.rules)).items()}
    assert len(found) == 1 + 13  # the preset's fourteen parts, less its core
    assert had - found["Without flaming oil"] == {"oil"}
    assert had ^ found["Without four-step round"] == {"order.steps", "order.sides"}


def test_tactics_and_gear_change_only_those_who_are_named():
    start = SKIRMISH.battle
    for changes in (variants.tactics, variants.armors, variants.weapons, variants.formations):
        found = named(changes(start, PARTY))
        assert len(found) > 3 and all(each.figures[4:] == start.figures[4:] for each in found.values())
    assert {each.tactics for each in named(variants.tactics(start, PARTY))["Berserk"].figures[:4]} == {"berserk"}
    assert {each.armor.kind for each in named(variants.armors(start, PARTY))["Plate"].figures[:4]} == {"plate"}


def test_two_hands_on_a_weapon_leave_none_for_a_shield():
    assert not any(each.shield for each in named(variants.weapons(SKIRMISH.battle, PARTY))["Halberd"].figures)
    shielded = named(variants.armors(SKIRMISH.battle, PARTY))["Large shield"]
    assert [each.name for each in shielded.figures if each.shield] == ["Aldric", "Berta"]


def test_a_stated_ac_has_no_armor_to_vary():
    assert list(named(variants.armors(SKIRMISH.battle, members(SKIRMISH.battle, "orcs")))) == ["As it stands"]


def test_formations_put_close_fighters_before_long_weapons_and_bows():
    found = named(variants.formations(SKIRMISH.battle, PARTY))
    columns = {name: [each.at[0] for each in battle.figures[:4]] for name, battle in found.items()}
    assert columns["One rank"] == [4, 4, 4, 4] and columns["Single file"] == [4, 3, 2, 1]
    assert columns["Two ranks"] == [4, 4, 3, 3] and columns["Two ranks, reversed"] == [3, 3, 4, 4]
    assert not any(misplaced(scene_of(battle), each) for battle in found.values() for each in battle.figures)


def test_paired_seeds_make_a_change_that_does_nothing_come_to_exactly_nothing(workers):
    same, strong = brawl(title="Renamed"), pit(hero(hp=99), rat(1), rat(2))
    weak = pit(hero(hp=2), rat(1), rat(2))
    battles = {"A": brawl(), "B": same, "C": weak}
    trial = compared(workers, [Variant(name, Moment(each)) for name, each in battles.items()], 1000)
    assert trial.contrasts[1].difference("wins").value == 0 and trial.contrasts[1].difference("rounds") == (0, 0, 0)
    found = compare_findings(trial)
    # With no pair that differs, the change is within 8.05 / (n + 8.05): 10.3 points at 70 fights, and 7.5 at 100.
    assert (cells(found)["B"][-2:], cells(found)["C"][-1]) == (("100", "Much the same"), "Fewer wins")
    stops = {row[1]: (row[2], row[5]) for row in spreadsheet(found) if row[0] == "Fights"}
    assert stops["B"] == (100, "Stopped, since neither wins nor deaths change by more than 10 points.")
    assert "“C”" in found.sentence and "“B”" not in found.sentence
    assert "Tactics: Party plain; Foes plain." in found.basis
    few = compared(workers, [Variant("A", Moment(weak)), Variant("B", Moment(strong))], 5)
    assert compare_findings(few).sentence == "Too early to say."


def test_what_matters_tells_a_packet_that_decides_from_one_that_never_fires(workers):
    plain = pit(man("Ada", (5, 5), hp=5, tactics="plain"), rat(hp=8), add=["oil"])
    start = Moment(
        replace(plain, rules=replace(plain.rules, modifiers=(HouseModifier("Blessed", 12, weapon="sword"),)))
    )
    trial = compared(workers, varied(start, variants.packets_off(start.battle.rules)), 120)
    found = matters_findings(trial)
    assert cells(found)["Flaming oil"] == ("0.0", "0.0", "0", "70", "Never comes up")
    assert cells(found)["Own modifiers"][-1] == "Changes the odds" and cells(found)["Classic core"][-1] == "Needed"
    assert found.sentence.startswith("Own modifiers matters most: it adds ")
    numbers = {row[:2]: row[2] for row in spreadsheet(found)}
    # It is cited once a round. Two d6 tie one time in six, so a round takes 2 × 6/5 of them.
    assert numbers["Fires a fight", "Side initiative"] == pytest.approx(trial.tally.rounds.mean.value, abs=1e-4)
    assert numbers["Its own dice a round", "Side initiative"] == pytest.approx(2.4, abs=0.2)


def test_a_number_of_monsters_is_made_by_copying_or_by_dropping_the_last():
    start = pit(hero(), rat(1), rat(2, hp=5), rat(3, leader=True))
    assert [each.name for each in with_count(start, RATS, 2).figures] == ["Hero", "Rat 1", "Rat 3"]
    more = with_count(start, RATS, 6)
    assert [(each.name, each.hp) for each in more.figures[4:]] == [("Rat 4", 3), ("Rat 5", 5), ("Rat 6", 3)]
    assert more.figures[:4] == start.figures and not any(misplaced(scene_of(more), each) for each in more.figures)


def test_a_fight_goes_on_when_a_variant_takes_away_the_figure_whose_turn_it_is(fought):
    games = (Game.of(brawl(add=["order.personal"]), seed) for seed in range(99))
    game = next(game for game in games if game.fight() is None and game.battle.turn.only == (2,))
    trial = fought([variant_of("", game.moment, with_count(game.battle, RATS, 1))], 5)
    assert trial.tally.winners[None] == 0


def balanced(workers, battle, limit):
    search = Balance(Moment(battle), "party", RATS, limit, 100)
    for trial in search.searching():
        workers.run(trial)
        assert not trial.fault
    return search, balance_findings(search).sentence


def test_three_are_an_even_match_for_three_like_them(workers):
    party = (hero(hp=3) | {"name": f"Hero {row}", "at": [5, row]} for row in (4, 5, 6))
    search, sentence = balanced(workers, pit(*party, rat()), None)
    assert search.answer == 3 and sentence.startswith("3 × Rat makes it about even")
    assert search.trials[3].done == 100 and search.trials[1].done == 20


def test_balance_finds_the_most_that_keep_the_risk_under_a_limit(workers):
    search, sentence = balanced(workers, pit(hero(hp=14), *(rat(number) for number in range(1, 6))), 0.25)
    risks = [search.trials[count].tally.death.value for count in (search.answer, search.answer + 1)]
    assert risks[0] <= 0.25 < risks[1] and sentence.startswith(f"{search.answer} × Rat is the most")


def test_balance_says_so_when_one_is_too_many_or_the_room_is_full(workers):
    search, sentence = balanced(workers, pit(hero(hp=1), rat(hp=9)), 0.05)
    assert search.answer is None and sentence.startswith("No number holds")
    cell = {"width": 10, "height": 10, "rock": [[0, 0, 10, 5], [0, 6, 10, 4], [0, 5, 5, 1], [8, 5, 2, 1]]}
    search, sentence = balanced(workers, pit(hero(hp=99), rat(hp=1), map=cell), None)
    assert search.tried == [1, 2] and sentence.startswith("No number makes it even")


def test_balance_refuses_a_fight_whose_only_enemies_are_still_waiting():
    with pytest.raises(BadInput, match="no number to change"):
        Balance(Moment(pit(hero(), rat(waiting=True))), "party", None, None, 100)


def test_a_long_fight_has_only_so_many_points_on_its_chance_line():
    game = Game.of(pit(hero(hp=9999), rat(hp=9999)), 1)
    play_out(game)
    points = turning_points(game.moments)
    assert MOST_POINTS // 2 < len(points) <= MOST_POINTS + 2 and points[0] == 0
    assert game.moments[points[-1]].battle.round > 90


def test_the_docs_hold_every_row_of_every_study():
    page = (Path(__file__).parents[2] / "docs/studies.md").read_text("utf-8")
    for study in worked_studies():
        assert f"## {study.title}" in page
        for heading, rows in study.parts:
            assert all(f"| {name} |" in page for name in (heading, *(each.name for each in rows)))
            assert len({each.start for each in rows}) == len(rows)
