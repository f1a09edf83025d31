"""The lab's numbers against sums on paper, icepool and the table's own fights."""

import random
from contextlib import closing
from math import sqrt

import icepool
import pytest
from msgspec.structs import replace

from helpers.duels import brawl, hero, pit, rat
from helpers.games import played
from helpers.scripted import battle, man
from outflank.core.errors import BadInput
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.estimates import Sums, chance, paired_change
from outflank.core.play.lab.outcome import outcome_of, seed_of
from outflank.core.play.lab.trial import Trial, Variant
from outflank.core.play.lab.workers import Workers
from outflank.core.report.lab_odds import verdict_of


def sums(values):
    found = Sums()
    for value in values:
        found.add(value)
    return found


def near(count, fights, exact):
    """Within 3.3 standard errors, which an honest sample is 999 times in 1,000."""
    return abs(count / fights - exact) <= 3.3 * sqrt(exact * (1 - exact) / fights)


@pytest.mark.parametrize(
    ("count", "fights", "low", "high"),
    [(50, 100, 0.4038, 0.5962), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1), (1, 29, 0.0061, 0.1718)],
)
def test_a_chance_has_wilsons_interval(count, fights, low, high):
    assert chance(count, fights) == pytest.approx((count / fights, low, high), abs=1e-4)


def test_a_mean_has_students_interval():
    # The variance of 1 to 10 is 55/6, and t for 9 degrees of freedom is 2.262.
    reach = 2.262 * sqrt(55 / 6 / 10)
    assert sums(range(1, 11)).mean == pytest.approx((5.5, 5.5 - reach, 5.5 + reach), abs=0.005)


def test_the_interval_of_a_paired_difference_holds_the_truth_19_times_in_20():
    dice = random.Random(5)
    samples = (dice.choices((1, -1, 0), (0.15, 0.05, 0.8), k=100) for _ in range(2000))
    assert 0.93 < sum(paired_change(each.count(1), each.count(-1), 100).holds(0.1) for each in samples) / 2000 < 0.97


def test_pairs_that_never_differ_leave_as_much_doubt_as_a_coin_that_never_falls_heads():
    assert paired_change(0, 0, 20) == pytest.approx((0, -0.1611, 0.1611), abs=1e-4)
    assert paired_change(20, 0, 20) == pytest.approx((1, 1 - 2 * 0.1611, 1), abs=2e-4)


def test_a_duel_agrees_with_icepool(fought):
    # One hit die has no bonus, so AC 7 takes a 12 and AC 5 a 14. Tied initiative is rolled again: a fair coin.
    heros = (icepool.d20 >= 12).if_else(icepool.d6, 0)
    rats = (icepool.d20 >= 14).if_else(icepool.d4, 0)

    def a_round(state, hero_first, dealt, taken):
        hero_hp, rat_hp = state
        if not (hero_hp and rat_hp):
            return state
        hero_left, rat_left = max(0, hero_hp - taken), max(0, rat_hp - dealt)
        if hero_first:
            return hero_left if rat_left else hero_hp, rat_left
        return hero_left, rat_left if hero_left else rat_hp

    first = icepool.map(a_round, icepool.Die([(3, 5)]), icepool.coin(1, 2), heros, rats, star=False)
    end = icepool.map(a_round, first, icepool.coin(1, 2), heros, rats, star=False, repeat="inf")
    trial = fought(pit(hero(hp=3, ac=5), rat(hp=5, ac=7, attacks=["1d4"])), 1200)
    assert near(trial.tally.winners["party"], 1200, float(end.marginals[1].probability(0)))
    assert near(trial.tally.lengths[1], 1200, float(first.map(lambda state: 0 in state, star=False).probability(True)))


def test_a_mirror_match_comes_out_even(fought):
    def band(side, front, rear, facing):
        kit = {"side": side, "hp": 4, "armor": "leather"}
        return man(f"{side} 1", (front, 3), facing, **kit), man(f"{side} 2", (rear, 3), facing, weapon="spear", **kit)

    mirror = battle(*band("red", 2, 1, "E"), *band("blue", 5, 6, "W"), map={"width": 8, "height": 7})
    winners = fought(mirror, 120).tally.winners
    assert near(winners["red"], winners["red"] + winners["blue"], 0.5)


def test_wins_and_draws_add_up_to_the_fights(fought):
    three = pit(hero(), rat(1), rat(2, side="bats"))
    tally = fought(three, 60).tally
    assert set(tally.winners) == {"party", "foes", "bats"}
    assert sum(tally.winners.values()) == sum(tally.lengths.values()) == 60


def test_sides_that_cannot_meet_draw_every_fight(fought):
    walled = pit(hero(), rat(), map={"width": 10, "height": 10, "walls": [[6, 0, 6, 10]]})
    verdict = verdict_of(fought(walled, 2))
    assert (verdict.wins, verdict.draws, verdict.death, verdict.rounds) == ({"party": 0, "foes": 0}, 1, 0, 100)


@pytest.mark.parametrize(
    ("figures", "why"),
    [
        ((hero(),), 'only "party" has any'),
        ((hero(), rat(hp=0, max_hp=3)), 'the side "foes" has none'),
        ((), "no figures"),
    ],
)
def test_a_side_with_no_figures_is_refused(figures, why):
    with pytest.raises(BadInput, match=why):
        Trial([Variant("", Moment(pit(*figures)))], "party")


def totals(tally):
    return {name: vars(value) if isinstance(value, Sums) else value for name, value in vars(tally).items()}


def test_the_number_of_workers_changes_nothing(fought):
    figures = man("Ada", (2, 3), hp=6, oil=1), rat(1, tactics="random"), rat(2, tactics="skilled")
    start = Moment(pit(*figures, rules="glory"))
    here = Trial([Variant("", start)], "party", 12, seed=7)
    for number in range(12):
        here.add(outcome_of(start, "party", seed_of(7, number)))
    for count in (1, 3):
        with closing(Workers(count)) as pool:
            assert totals(fought(start.battle, 12, 7, pool).tally) == totals(here.tally)


def test_a_trial_that_is_run_on_is_the_same_as_one_run_whole(fought, workers):
    trial = fought(brawl(), 15)
    trial.fights = 40
    workers.run(trial)
    assert totals(trial.tally) == totals(fought(brawl(), 40).tally)


def friend():
    return hero(hp=4) | {"name": "Friend", "at": [5, 6]}


def test_the_tallies_are_those_of_the_same_fights_played_at_the_table(fought):
    start = Moment(pit(hero(hp=4), friend(), rat(1, hp=5), rat(2, hp=5)))
    tally = fought(start.battle, 30).tally
    games = [played(start, seed_of(1, number)) for number in range(30)]
    ends = [game.battle for game in games]
    lost = [sum(each.down for each in end.figures if each.side == "party") for end in ends]
    assert set(lost) == {0, 1, 2}
    assert tally.winners["party"] == sum(end.winner == "party" for end in ends)
    assert (tally.deadly, tally.wipes) == (30 - lost.count(0), lost.count(2))
    assert tally.survival(0).value == sum(end.figures[0].hp > 0 for end in ends) / 30
    assert tally.rounds.total == sum(end.round for end in ends)
    assert tally.attacks.total == sum(event.kind in ("hit", "miss", "crit") for game in games for event in game.log)
    assert tally.damage[0] + tally.damage[1] == sum(5 - each.hp for end in ends for each in end.figures[2:])
    fallen = [(each.side, each.at) for end in ends for each in end.figures if each.down]
    assert sorted(tally.falls.elements()) == sorted(fallen)
    best, worst = (ends[tally.examples[which]] for which in ("best", "worst"))
    assert best.winner == "party" and not any(each.down for each in best.figures[:2])
    assert worst.winner == "foes"
    assert ends[tally.examples["typical"]].winner == sorted(end.winner for end in ends)[14]


def test_those_who_fell_before_the_start_are_not_counted(fought):
    late = pit(hero(hp=99), friend() | {"hp": 0, "max_hp": 4}, rat(hp=1))
    tally = fought(late, 20).tally
    assert tally.deadly == 0 and {side for side, _ in tally.falls} == {"foes"}


def test_fights_can_start_from_any_moment(fought):
    game = Game.of(brawl(), 3)
    game.fight()
    player = BotPlayer(game)
    while game.battle.round < 2:
        player.step(lambda _: True)
    dying = replace(game.battle, figures=tuple(replace(each, hp=min(each.hp, 1)) for each in game.battle.figures))
    tally = fought([Variant("", replace(game.moment, battle=dying))], 30).tally
    assert min(tally.lengths) == 2 and sum(tally.damage.values()) <= 3 * 30
