"""Generated jobs: their maps, foes, treasure and danger."""

import os
import subprocess
import sys
from random import Random

import pytest
from msgspec.structs import replace

from helpers.walking import walkable
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.jobs import make_job, order_of, quick_party, tables
from outflank.core.model.gear import Weapon
from outflank.core.play.jobs import search
from outflank.core.play.jobs.belief import Belief, Record
from outflank.core.play.jobs.briefing import as_encounter, danger_line, missed
from outflank.core.play.jobs.job import DANGERS, KINDS, Order
from outflank.core.play.jobs.search import Outcome, measuring, try_once
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.jobs.staging import SITES, Stage, refitted
from outflank.core.play.jobs.strength import Strength
from outflank.core.play.party.members import Member, Party
from outflank.core.report.left_out import left_out
from outflank.core.rules.rulesets import preset, presets, scene_of

CLASSIC = preset("classic")


def guess(party, kind, danger="even", seed=1, rules=CLASSIC, **more):
    [job] = make_job(party, rules, Order(kind, danger, seed, **more), fights=0)
    return job


def foes_of(job):
    return [each for each in job.battle.figures if each.side != "party"]


def changed(party, **fields):
    return Party().with_members(Member.of(replace(each.figure, **fields)) for each in party.members)


def creature(name):
    everyone = (each for foes in tables().foes for each in (*foes.leaders, *foes.followers))
    return replace(next(each for each in everyone if each.name == name), hp=12, max_hp=12)


def strength_against(party):
    return Strength(scene_of(Stage(tables(), party, CLASSIC, Order("lair", "even", 1)).battle))


@pytest.mark.parametrize("name", SITES)
def test_every_square_of_a_map_can_be_walked_to_and_the_largest_foe_can_reach_the_party(name):
    maps = set()
    for seed in range(20):
        site = SITES[name](SeededRandom(seed))
        plan = site.map
        floor = set(plan.squares((0, 0, plan.width, plan.height))) - {at for a in plan.rock for at in plan.squares(a)}
        assert walkable(plan, site.front) == floor, seed
        assert set(site.zone) <= floor and site.front in site.zone, seed
        assert site.goal is None or set(plan.squares(site.goal)) <= floor, seed
        x, y = site.posts[-1].seat
        start = next(at for at in sorted(site.zone) if len(walkable(plan, at, site.largest)) > 9)
        assert any(max(abs(a - x), abs(b - y)) <= 2 for a, b in walkable(plan, start, site.largest)), seed
        assert plan.cover or plan.heights, seed
        maps.add(plan)
    assert len(maps) >= 12


@pytest.mark.parametrize("number", range(24))
def test_a_job_is_a_sound_encounter_with_its_party_in_the_zone_and_its_foes_out_of_it(number):
    party = quick_party((1, 2, 4, 7, 10)[number % 5], number, size=(5, 8, 2, 4, 1, 6, 5)[number % 7])
    rules = list(presets().values())[number // 6]
    job = guess(party, KINDS[number % 6], DANGERS[number // 2 % 3], number, rules, last=number % 8 == 3)
    battle = as_encounter(job)
    assert read_encounter(encounter_text(battle)) == battle
    ours = [each for each in battle.figures if each.side == "party"]
    assert [each.name for each in ours] == [*(each.figure.name for each in party.members), *job.companions]
    assert all(each.at in job.zone for each in ours) and set(battle.map.squares(job.way_out)) <= set(job.zone)
    assert not any(at in job.zone for each in foes_of(job) for at in each.squares)
    assert [each.leader for each in foes_of(job)].count(True) == 1 and all(each.bot for each in foes_of(job))
    assert "{" not in battle.title + battle.notes + battle.hint + job.objective + job.foes


def test_every_band_has_a_map_and_every_map_has_bands_for_low_and_high_levels():
    assert {each.site for each in tables().settings} == set(SITES)
    assert {each.kind for each in tables().settings} == set(KINDS)
    assert {site for foes in tables().foes for site in foes.sites} == set(SITES)
    for site in SITES:
        for level in (1, 3, 5, 9):
            assert any(site in f.sites and f.levels[0] <= level <= f.levels[1] for f in tables().foes), (site, level)


def test_plain_steel_is_never_set_against_what_only_silver_or_magic_harms():
    steel = changed(quick_party(6, 1), weapon=Weapon("sword"), spare=(), oil=0)
    plain = strength_against(steel)
    assert [plain.can_harm(creature(name)) for name in ("Ghoul", "Wight", "Troll")] == [True, False, False]
    silver = strength_against(changed(steel, spare=(Weapon("dagger", silver=True),), oil=1))
    assert [silver.can_harm(creature(name)) for name in ("Wight", "Spectre", "Troll")] == [True, False, True]
    for seed in range(8):
        assert not any(row.does == "proof" for foe in foes_of(guess(steel, "delve", seed=seed)) for row in foe.powers)


def test_no_wizard_lies_in_wait_for_a_ward():
    jobs = [guess(quick_party(6, 1), "escort", seed=seed) for seed in range(8)]
    assert not any(foe.memorised for job in jobs for foe in foes_of(job))


def test_twice_as_many_foes_are_about_twice_as_strong():
    # By the square law, with the party's spells spent: sqrt(8·9 / (4·5)) is 1.90, whose logarithm is 0.64.
    strength, gnoll = strength_against(quick_party(3, 1, size=2)), creature("Gnoll")
    assert strength.of([[gnoll] * 8]) - strength.of([[gnoll] * 4]) == pytest.approx(0.64, abs=0.12)


def test_a_wounded_party_meets_weaker_foes_and_the_fallen_stay_at_home():
    whole = quick_party(4, 2)
    hurt = changed(whole, hp=3)
    hurt = hurt.with_members([*hurt.members[:-1], Member.of(replace(hurt.members[-1].figure, hp=0))])
    for seed in range(3):
        well, ill = (guess(party, "ambush", seed=seed) for party in (whole, hurt))
        assert sum(each.hp for each in foes_of(ill)) < sum(each.hp for each in foes_of(well))
        assert [each.hp for each in ill.battle.figures if each.side == "party"] == [3] * 4
    with pytest.raises(BadInput, match="nobody in the party can walk"):
        guess(changed(whole, hp=0), "raid")


def test_each_kind_has_its_goal_and_a_last_battle_has_its_villain_and_allies():
    party = quick_party(2, 3)
    firsts = {kind: [goal.kind for goal in guess(party, kind).battle.goals[:1]] for kind in KINDS}
    assert firsts == {
        "ambush": ["rout"], "escort": ["reach"], "gate": ["hold"], "raid": ["kill"], "lair": ["kill"], "delve": [],
    }  # fmt: skip
    last = guess(party, "raid", last=True, villain="Mother Nettle")
    assert last.battle.goals[0].figure == "Mother Nettle" and len(last.companions) == 3


def test_a_leader_gives_way_to_a_member_with_its_name():
    party = quick_party(2, 3)
    job = guess(party, "raid", last=True, villain=party.members[0].figure.name)
    assert job.battle.goals[0].figure == next(each.name for each in foes_of(job) if each.leader)
    assert len({each.name for each in job.battle.figures}) == len(job.battle.figures)


def test_a_delve_has_three_rooms_of_waiting_foes_that_bots_can_fight_through():
    job = guess(quick_party(2, 5), "delve", "easy")
    assert job.rooms == ("Room 2", "Room 3", "Room 4") and {each.group for each in foes_of(job)} == set(job.rooms)
    assert all(each.waiting for each in foes_of(job)) and all(room.key for room in job.battle.rooms)
    assert job.loot[0].room == "Room 4"
    assert any(try_once(job, seed).won for seed in range(3))


@pytest.mark.parametrize(("danger", "worth"), [("easy", 750), ("even", 1500), ("deadly", 3000)])
def test_reward_and_treasure_go_by_the_levels_of_the_party_and_the_danger(danger, worth):
    for seed, kind in enumerate(KINDS):
        job = guess(quick_party(2, 1), kind, danger, seed)
        treasure = sum(each.gold for each in job.loot if not (each.item or each.weapon or each.armor or each.shield))
        assert 0.85 * worth - 1 <= job.reward + treasure <= 1.15 * worth
        assert sum(room.gold for room in as_encounter(job).rooms) == treasure


def test_a_job_can_be_refitted_for_the_party_as_it_is_now():
    party = quick_party(2, 4)
    job = list(measuring(guess(party, "escort"), 1))[-1]
    again = refitted(job, changed(party, hp=2))
    assert (job.fights, again.fights, again.companions) == (1, 0, job.companions)
    assert foes_of(again) == foes_of(job) and again.battle.goals == job.battle.goals
    assert [each.hp for each in again.battle.figures if each.side == "party"][:5] == [2] * 5


def test_many_fights_bring_the_belief_to_their_share():
    belief = Belief(0, [Record(0.6, 100, 200, 70, 30)])
    assert belief.chance(0.6) == pytest.approx(0.75, abs=0.03) and belief.sureness(0.6, "deadly") < 0.001


@pytest.mark.parametrize("scale", [0.5, 2])
@pytest.mark.parametrize(("danger", "least", "most"), [("easy", 0.9, 1), ("even", 0.4, 0.7), ("deadly", 0.05, 0.35)])
def test_the_search_finds_the_danger_when_the_first_guess_is_far_out(monkeypatch, scale, danger, least, most):
    party = quick_party(3, 7)
    matched = scale * sum(each.hp for each in foes_of(guess(party, "ambush", seed=2)))

    def chance(job):
        return 1 / (1 + (sum(each.hp for each in foes_of(job)) / matched) ** 4)

    def fake(job, seed):
        die = Random(seed).random()
        return Outcome(die < chance(job), 0, die < chance(job) ** 2 or 1 - die < (1 - chance(job)) ** 2)

    monkeypatch.setattr(search, "try_once", fake)
    *_, job = make_job(party, CLASSIC, Order("ambush", danger, 2), fights=100)
    assert least <= chance(job) <= most and job.wins and not missed(job)


def test_a_danger_that_cannot_be_had_is_owned_up_to(monkeypatch):
    monkeypatch.setattr(search, "try_once", lambda job, seed: Outcome(False, 5, True))
    *_, job = make_job(quick_party(1, 1), CLASSIC, Order("ambush", "easy", 1), fights=8)
    assert missed(job) and danger_line(job).startswith("Harder than easy") and job.chance < 0.3


def test_no_foe_has_a_power_that_the_lab_leaves_out():
    battle = guess(quick_party(1, 1), "lair").battle
    everyone = {each.name: each for foes in tables().foes for each in (*foes.leaders, *foes.followers)}
    figures = tuple(replace(each, id=number, hp=1) for number, each in enumerate(everyone.values()))
    assert {each.name for each in left_out(replace(battle, figures=figures))} <= {"Vampire"}


def test_a_seed_gives_the_same_measured_job_in_another_process():
    code = (
        "from outflank.core.files.encounter import encounter_text\n"
        "from outflank.core.files.jobs import make_job, order_of, quick_party\n"
        "from outflank.core.rules.rulesets import preset\n"
        "*_, job = make_job(quick_party(1, 1, 3), preset('classic'), order_of('lair', 'even', 5), 8)\n"
        "print(ascii((encounter_text(job.battle), job.loot, job.wins)))"
    )
    told = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "5"}, text=True)
    *_, job = make_job(quick_party(1, 1, 3), CLASSIC, order_of("lair", "even", 5), 8)
    assert told.strip() == ascii((encounter_text(job.battle), job.loot, job.wins))
