"""What the end screen says."""

import pytest

from helpers.games import begun
from helpers.scripted import man, monster
from outflank.core.model.battle import Action
from outflank.core.report.aftermath import aftermath
from outflank.core.report.luck import luck_of


@pytest.mark.parametrize(
    ("faces", "hits", "chance", "verdict"),
    [
        ([10] * 4, 2, 11 / 16, "Ordinary dice"),
        ([10] * 3, 3, 1 / 8, "A little lucky"),
        ([10] * 4, 0, 1 / 16, "Unlucky"),
        ([1, 5], 2, 1 / 80, "Very lucky"),
        ([5, 10, 15], 0, 3 / 32, "Unlucky"),
        ([], 0, 1, "No rolls to hit"),
    ],
)
def test_luck_is_the_exact_chance_of_doing_so_well_or_so_badly(faces, hits, chance, verdict):
    luck = luck_of(faces, hits)
    assert (luck.chance, luck.verdict) == (pytest.approx(chance), verdict)


def test_luck_is_told_in_plain_words():
    assert luck_of([10] * 4, 0).account == (
        "0 hits in 4 rolls, against 2.0 expected. Dice this bad turn up in about 1 fight in 16."
    )
    assert luck_of([1] * 300, 300).account.endswith("Dice this good turn up in under 1 fight in 1,000.")


def strike(game, attacker, target, d20, damage=None):
    game.act(Action("attack", attacker, target), d20)
    if damage:
        game.answer(damage)


def test_the_aftermath_gives_the_result_the_losses_and_the_rolls_of_each_side():
    corpse = monster("Corpse", (9, 9), hp=0, max_hp=4)
    game = begun(man("Ann", (3, 5)), man("Bo", (3, 6)), monster("Orc", (4, 5), hp=3), corpse)
    strike(game, 0, 2, 9)
    assert aftermath(game) is None
    strike(game, 1, 2, 10, 3)
    says = aftermath(game)
    party, foes = says.sides
    assert (says.headline, says.why, says.rounds) == ("Victory: Party", "No other side is left able to fight.", 1)
    assert (party.losses, foes.losses, foes.fates) == ("no losses", "lost 1 of 1", {"down": ["Orc"]})
    # AC 9 is hit on 10 or more, which is 11 faces.
    assert (party.luck[:3], foes.luck.rolls) == ((2, 1, 1.1), 0)


def test_the_escaped_are_named_but_are_no_loss():
    game = begun(
        man("Ann", (3, 5)), monster("Orc", (9, 9)), goal=[{"side": "party", "kind": "reach", "area": [0, 5, 1, 1]}]
    )
    game.act(Action("move", 0, at=(0, 5)))
    says = aftermath(game)
    assert (says.why, says.sides[0].lost, says.sides[0].fates) == (
        "Goal met: Ann has got away.",
        0,
        {"escaped": ["Ann"]},
    )


def test_a_blow_that_needs_no_roll_is_not_luck():
    sleeper = monster("Sleeper", (3, 4), hp=1, conditions=["defenseless"])
    game = begun(man("Ann", (3, 5)), man("Bo", (3, 6)), monster("Orc", (4, 5), hp=3), sleeper)
    game.act(Action("attack", 0, 3))
    strike(game, 1, 2, 10, 3)
    assert aftermath(game).sides[0].luck[:2] == (1, 1)


def test_a_fight_that_is_started_again_counts_only_its_own_rolls():
    game = begun(man("Ann", (3, 5)), monster("Orc", (4, 5), hp=3))
    strike(game, 0, 1, 2)
    game.start_again()
    game.fight()
    while game.battle.turn.side != "party":
        game.end_turn()
    strike(game, 0, 1, 15, 3)
    assert aftermath(game).sides[0].luck[:2] == (1, 1)
