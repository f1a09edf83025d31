"""Seeded random positions, against icepool sums written from the rules' own words."""

import random
from fractions import Fraction

import icepool
import pytest

from helpers.scripted import battle, man, monster, odds

MODIFIER = dict(zip(range(3, 19), (-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3), strict=True))
# To hit, damage, fixed damage, and the gear that it takes.
OPTIONS = {
    "feint": (1, -1, None, {}),
    "kick": (2, 0, 1, {}),
    "slam": (3, 0, 1, {"shield": "small"}),
    "head-butt": (-1, 0, 0, {}),
    "disarm": (-2, 0, 0, {}),
    "dual-wield": (-3, 0, None, {"off_hand": "dagger"}),
    "sunder": (1, 1, None, {"weapon": "two-handed-sword"}),
    "sweep": (-3, 0, None, {"weapon": "two-handed-sword"}),
}
SIDES = {"sword": 8, "two-handed-sword": 10, "dagger": 4}
# Defence under each core; then absorb and reduction.
ARMOR = {
    "none": ({"glory": 10, "ultrablue": 10}, None, 0),
    "leather": ({"glory": 11, "ultrablue": 12}, None, 1),
    "chain": ({"glory": 13, "ultrablue": 14}, 1, 2),
    "plate": ({"glory": 15, "ultrablue": 16}, 2, 3),
}
# Where Ada stands, as Bo at (10, 10) faces north.
ARCS = {"front": (10, 9), "flank": (11, 10), "rear": (10, 11)}
LEFT_OUT = {"glory": [], "evade": ["wear", "encumbrance"], "ultrablue": ["notches", "traits", "off-hand", "maneuvers"]}


def chances(die, most):
    capped = die.map(lambda loss: min(loss, most))
    return {loss: Fraction(ways, capped.denominator()) for loss, ways in capped.items() if ways}


def defence_of(core, bo, arc):
    own = 12 if core == "evade" else ARMOR[bo["armor"]][0][core]
    shield = bo["shield"] == "large" and (arc == "front" if core == "glory" else arc != "rear")
    return own + MODIFIER[bo["dex"]] + shield + 3 * (arc == "front" and "evading" in bo["conditions"])


def wound(core, ada, bo, weapon, bonus, natural):
    _, absorb, reduction = ARMOR[bo["armor"]]
    if core == "ultrablue":
        return max(1, (6 if natural == 20 else 3) + bonus)
    bonus += MODIFIER[ada["str"]]
    if core == "evade":
        die = icepool.Die([SIDES[weapon]]) if natural == 20 else icepool.d(SIDES[weapon])
        return die.map(lambda face: max(1, max(1, face - reduction) + bonus))
    damage = icepool.d6.map(lambda face: max(1, face + bonus))
    return damage + icepool.d6.map(lambda face: max(0, face - (absorb or 0))) if natural == 20 else damage


def after_blow(core, ada, bo, arc, option, weapon, plus, lost):
    to_hit, damage, fixed, _ = OPTIONS[option]
    to_hit += (0, 2, 5, 7)[(ada["level"] - 1) // 3] + MODIFIER[ada["dex" if core == "evade" else "str"]]
    to_hit += {"flank": 1, "rear": 2}.get(arc, 0) * (core == "glory")
    to_hit += plus * (option not in ("kick", "slam", "head-butt"))

    def loss(natural):
        if natural == 20 or (natural > 1 and natural + to_hit >= defence_of(core, bo, arc)):
            return wound(core, ada, bo, weapon, damage + plus, natural) if fixed is None else fixed
        glances = core == "ultrablue" and natural > 1 and fixed is None
        return max(0, min(1 + damage + plus, bo["hp"] - lost - 1)) if glances else 0

    return icepool.d20.map(loss) + lost


@pytest.mark.parametrize("core", LEFT_OUT)
@pytest.mark.parametrize("option", [pytest.param(name, marks=pytest.mark.rule(f"options.{name}")) for name in OPTIONS])
def test_an_option_has_the_odds_that_its_words_give(core, option):
    dice = random.Random(f"{core} {option}")
    for _ in range(5):
        arc = dice.choice(list(ARCS))
        ada = {"weapon": "sword", "weapon_plus": dice.randint(0, 2), "level": dice.randint(1, 12), **OPTIONS[option][3]}
        ada |= {"str": dice.randint(3, 18), "dex": dice.randint(3, 18)}
        bo = {"hp": dice.randint(1, 14), "dex": dice.randint(3, 18), "armor": dice.choice(list(ARMOR))}
        if (core, option) == ("glory", "dual-wield"):
            bo["armor"] = "none"  # a critical may damage armor between the two blows
        bo |= {"shield": dice.choice(["large", "none"]), "conditions": dice.choice([[], ["evading"]])}
        figures = man("Ada", ARCS[arc], **ada), man("Bo", (10, 10), "N", "foes", kit=["helmet"], **bo)
        start = battle(*figures, rules=core, add=["options"], drop=LEFT_OUT[core])

        expected = after_blow(core, ada, bo, arc, option, ada["weapon"], ada["weapon_plus"], 0)
        if option == "dual-wield":
            expected = icepool.Die(
                [after_blow(core, ada, bo, arc, option, "dagger", 0, lost) for lost in expected.outcomes()],
                times=expected.quantities(),
            )
        assert odds(start, "Ada", "Bo", option)["damage"] == chances(expected, bo["hp"]), (ada, bo, arc)


def wrestler(dice, name, at, side):
    """A figure, its bonus to the 2d6, and its bonus to damage before a good hold."""
    level, plus = dice.randint(1, 12), dice.choice([None, None, 0, 2])
    keys = {"hp": dice.randint(1, 10), "weapon": "none" if plus is None else f"dagger +{plus}"}
    bonus = (3 if level >= 10 else 2 if level >= 6 else 1 if level >= 3 else 0) + (0 if plus is None else 1 + plus)
    if dice.random() < 0.4:
        return monster(name, at, side=side, hd=f"{level}+1", **keys), bonus + 1, plus is not None
    scores = {ability: dice.randint(12, 17) for ability in ("str", "dex", "con")}
    figure = man(name, at, side=side, level=level, armor=dice.choice(list(ARMOR)), **scores, **keys)
    return figure, bonus + sum(score >= 15 for score in scores.values()), (plus is not None) + (scores["str"] >= 15)


@pytest.mark.rule("grappling.damage")
@pytest.mark.parametrize("seed", range(12))
def test_a_bout_has_the_odds_that_its_words_give(seed):
    dice = random.Random(seed)
    (ada, mine, harder), (bo, theirs, _) = wrestler(dice, "Ada", (5, 5), "party"), wrestler(dice, "Bo", (6, 5), "foes")
    totals = 2 @ icepool.d6 + mine, 2 @ icepool.d6 + theirs
    expected = icepool.map(lambda a, b: icepool.d6 + min(2, harder + (a >= 10)) if a > b else int(a >= 10), *totals)
    answer = odds(battle(ada, bo, rules=list(LEFT_OUT)[seed % 3], add=["grappling"]), "Ada", "Bo", "wrestle")
    assert answer["damage"] == chances(expected, bo["hp"])
    assert answer["hit"] == (totals[0] > totals[1]).probability(True)
