"""Stopping early, tried on made-up fights whose true chances are known."""

import random
from contextlib import closing
from math import comb
from types import SimpleNamespace

import numpy
import pytest

from helpers.duels import brawl, hero, pit, rat
from outflank.core.play.game.game import Moment
from outflank.core.play.lab import trial as trial_module
from outflank.core.play.lab.comparison import Comparison, Stop
from outflank.core.play.lab.estimates import Z, chance, paired_change
from outflank.core.play.lab.looks import Looks
from outflank.core.play.lab.outcome import Outcome, Rank, outcome_of, seed_of
from outflank.core.play.lab.ratings import Rating
from outflank.core.play.lab.trial import Variant
from outflank.core.play.lab.workers import Workers
from outflank.core.report.lab_rooms import gist, worst_first

LOOKS = Looks(1000)
START = Moment(brawl())
OUTCOMES = {
    (won, death): Outcome(None, 3, 0, Rank(1 if won else -1, 1, 0), [], int(death), [], {}, {}, {})
    for won in (False, True)
    for death in (False, True)
}


def test_the_misses_are_shared_among_the_looks():
    assert LOOKS.counts == (20, 30, 45, 70, 100, 150, 200, 300, 450, 700, 1000)
    assert Looks(10).counts == (10,) and Looks(10).z() == pytest.approx(1.96, abs=1e-3)
    # From a table of the normal curve: 1% lies beyond 2.576 either way, and 0.1% beyond 3.291.
    assert (Looks(100).z(), Looks(100).z(10)) == pytest.approx((2.576, 3.291), abs=1e-3)


def ever_missed(truth, z):
    """The exact chance that the interval of a coin's chance misses it at one look or more."""
    unmissed, before = numpy.ones(1), 0
    for fights in LOOKS.counts:
        more, before = fights - before, fights
        unmissed = numpy.convolve(
            unmissed, [comb(more, n) * truth**n * (1 - truth) ** (more - n) for n in range(more + 1)]
        )
        unmissed *= [chance(count, fights, z).holds(truth) for count in range(fights + 1)]
    return 1 - unmissed.sum()


@pytest.mark.parametrize("truth", [0.05, 0.1, 0.25, 0.35, 0.5, 0.7, 0.9])
def test_a_chance_is_in_its_interval_at_every_look_19_times_in_20_and_would_not_be_in_a_plain_one(truth):
    assert ever_missed(truth, LOOKS.z()) < 0.05 < 0.2 < ever_missed(truth, Z)


@pytest.mark.parametrize(("gained", "lost"), [(0.15, 0.15), (0.1, 0), (0.02, 0.01), (0.05, 0.45)])
def test_a_paired_change_is_in_its_interval_at_every_look_19_times_in_20(gained, lost):
    steps = numpy.diff((0, *LOOKS.counts))
    runs = numpy.random.default_rng(1).multinomial(steps, (gained, lost, 1 - gained - lost), (300, len(steps)))
    held = (
        all(paired_change(up, down, up + down + same, LOOKS.z()).holds(gained - lost) for up, down, same in run)
        for run in runs.cumsum(axis=1).tolist()
    )
    assert sum(held) >= 0.95 * 300


class Count:
    """A tally that only counts, for speed."""

    def __init__(self, z):
        self.fights = 0

    def add(self, outcome):
        self.fights += 1


@pytest.fixture
def flipped(monkeypatch):
    """Runs a comparison of coins. Each variant is its chances of a win and of a death, and shares half its luck."""
    monkeypatch.setattr(trial_module, "Tally", Count)
    monkeypatch.setattr(trial_module, "check_start", lambda battle: None)

    def run(chances, fights, seed, trial=None):
        dice = random.Random(seed)
        luck = [(dice.random(), dice.random()) for _ in range(fights)]
        trial = trial or Comparison([Variant("", START)] * len(chances), "party", fights)
        while trial.left:
            for variant, (wins, death) in enumerate(chances):
                until = min(trial.wanted(variant), trial.tally.fights) if variant else trial.wanted(0)
                for shared in luck[trial.tallies[variant].fights : until]:
                    one, two = (dice.random(), dice.random()) if variant and dice.random() < 0.5 else shared
                    trial.add(OUTCOMES[one < wins, two < death], variant)
        return trial

    return run


def test_luck_alone_seldom_makes_any_of_twenty_variants_clear(flipped):
    trials = [flipped([(0.5, 0.5)] * 21, 150, seed) for seed in range(40)]
    assert sum(Stop.CLEAR in each.stops.values() for each in trials) <= 40 * 0.05


def test_each_variant_stops_for_its_true_reason_with_its_true_change_in_its_interval(flipped):
    chances = [(0.6, 0.3), (0.1, 0.3), (0.9, 0.3), (0.6, 0.3), (0.6, 0.7)]
    trials = [flipped(chances, 1000, seed) for seed in range(20)]
    assert all(each.stops == {1: Stop.CLEAR, 2: Stop.CLEAR, 3: Stop.CLOSE, 4: Stop.CLEAR} for each in trials)
    held = [each.contrasts[n].difference("wins").holds(chances[n][0] - 0.6) for each in trials for n in each.stops]
    assert sum(held) >= 0.95 * len(held)
    assert max(each.tallies[1].fights for each in trials) <= 100
    assert sum(each.total for each in trials) < 0.4 * 20 * 5 * 1000
    assert all(each.tally.fights == max(tally.fights for tally in each.tallies) for each in trials)


def test_a_variant_that_stopped_can_be_given_all_its_fights(flipped):
    chances = [(0.9, 0), (0.1, 0), (0.1, 0)]
    trial = flipped(chances, 300, 1)
    early = trial.tallies[2].fights
    trial.give_all_fights([0, 1])
    assert trial.progress < 1
    flipped(chances, 300, 1, trial)
    assert [each.fights for each in trial.tallies] == [300, 300, early] and early < 100
    assert (trial.short, trial.progress) == ([2], 1)


def test_where_variants_stop_does_not_depend_on_the_workers_or_on_being_cancelled():
    battles = (pit(hero(hp=hp), rat(hp=4)) for hp in (1, 99, 2))
    variants = [Variant("", Moment(each)) for each in battles]

    def found(trial):
        return trial.stops, [(each.fights, each.winners, each.lengths) for each in trial.tallies]

    here = Comparison(variants, "party", 70)
    for number in range(70):
        for variant in (0, 1, 2):
            if variant not in here.stops:
                here.add(outcome_of(variants[variant].start, "party", seed_of(1, number)), variant)
    assert here.stops == {1: Stop.CLEAR, 2: Stop.LIMIT} and here.tallies[1].fights < 70
    with closing(Workers(3)) as pool:
        pool.start(trial := Comparison(variants, "party", 70))
        while trial.total < 30:
            pool.work(0.05)
        pool.stop(trial)
        pool.run(trial)
    assert found(trial) == found(here)


@pytest.mark.parametrize(
    ("wins", "deaths", "fights", "final"),
    [(0, 20, 20, True), (20, 0, 20, False), (30, 0, 30, True), (31, 0, 31, False), (70, 50, 100, False)],
)
def test_a_room_stops_at_a_look_once_its_word_is_clear(wins, deaths, fights, final):
    # At 2.69 standard errors, n of n is at least n / (n + 7.24): 73% for 20, and 81% for 30.
    won, death = (chance(count, fights, 2.69) for count in (wins, deaths))
    assert Rating("Room 1", (0, 0), fights, won, death, death).final == final


def test_rooms_that_are_usually_won_are_ranked_and_marked_by_their_deaths():
    counts = {"Rats": (200, 0), "Spiders": (199, 62), "Medusa": (200, 180), "Troll": (100, 120)}
    rated = {
        name: Rating(name, (0, 0), 200, chance(wins, 200), chance(deaths, 200), chance(0, 200))
        for name, (wins, deaths) in counts.items()
    }
    marks = [gist(each) for each in worst_first(SimpleNamespace(ratings=lambda: rated))]
    assert marks == ["Even: wins 50%", "Risky: a death 90%", "Risky: a death 31%", "Easy: wins >98%"]
