"""A chance that was counted in fights is shown no surer than the count allows.

For n of n, Wilson's lower bound is n / (n + z²), where z² is 3.84, 8.05 for a run with eleven looks, and 9 for a rough
point of the chance line.
"""

import pytest

from helpers.scripted import battle, man, monster
from outflank.core.play.game.game import Game
from outflank.core.play.lab.balance import Balance, Kind
from outflank.core.play.lab.estimates import Estimate, chance
from outflank.core.play.lab.forecast import Forecast
from outflank.core.report.findings import reading, share
from outflank.core.report.lab_balance import balance_findings


@pytest.mark.parametrize(
    ("count", "fights", "words"),
    [
        (16, 16, ">80%"),
        (0, 20, "<17%"),
        (100, 100, ">96%"),
        (10_000, 10_000, ">99%"),
        (0, 10_000, "<1%"),
        (10, 20, "30–70%"),
        (780, 1000, "78% (75–80)"),
        (9999, 10_000, ">99% (99–100)"),
        (1, 10_000, "<1% (0–1)"),
    ],
)
def test_a_sample_is_a_bound_a_range_or_a_figure(count, fights, words):
    assert reading(chance(count, fights), "chance") == words
    assert share(chance(count, fights)) == words.partition(" ")[0]


def test_only_a_certainty_is_0_or_100():
    assert [share(Estimate(value, value, value)) for value in (0, 1)] == ["0%", "100%"]


def test_no_margin_is_rounded_to_nothing():
    assert reading(Estimate(0, -0.003, 0.003), "points") == "0 ± 1"
    assert reading(Estimate(3, 2.98, 3.02), "number") == "3.0 ± 0.1"


def winning(trial, fights):
    trial.tally.fights = trial.tally.winners["party"] = fights


START = Game.of(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))), 1).moment


def test_balance_shows_20_wins_in_20_as_a_bound():
    search = Balance(START, "party", Kind("foes", "Orc"), None, 1000)
    winning(next(search.searching()), 20)
    assert [cell.text for cell in balance_findings(search).table.rows[0].cells] == [
        "1 (now)",
        ">71%",
        "<29%",
        "20",
        "…",
    ]


def test_the_chance_line_shows_20_wins_in_20_as_a_bound():
    forecast = Forecast()
    forecast.follow([START])
    winning(forecast.next_trial(), 20)
    assert [reading(each, "chance") for each in forecast.points([START])[0].values()] == [">68%", "<32%"]
