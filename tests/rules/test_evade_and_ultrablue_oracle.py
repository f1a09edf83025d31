"""Seeded random positions, worked out again with icepool from the rulebook's words alone."""

import random
from fractions import Fraction
from math import floor

import icepool
import pytest

from helpers.scripted import battle, odds

# die, hands, family
WEAPONS = {
    "dagger": (4, 1, ""), "sword": (8, 1, "sword"), "axe": (6, 1, "axe"), "mace": (6, 1, "mace"),
    "hammer": (6, 1, "mace"), "battle-axe": (8, 2, "axe"), "two-handed-sword": (10, 2, "sword"),
}  # fmt: skip
MISSILES = {"bow": (6, 50, 100), "crossbow": (6, 80, 160), "sling": (4, 40, 80), "javelin": (4, 30, 60)}
# reduction, ascending AC
ARMORS = {"none": (0, 10), "leather": (1, 12), "chain": (2, 14), "bronze-plate": (2, 15), "plate": (3, 16)}
# levels a step, evade base, save against poison at levels 1 to 3
CLASSES = {"fighter": (3, 12, 12), "elf": (3, 11, 12), "cleric": (4, 11, 11), "magic-user": (5, 10, 13)}
ARCS = {"W": "front", "N": "flank", "E": "rear"}
MOD = dict(zip(range(3, 19), [-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3], strict=True))


def position(seed, core):
    rng = random.Random(f"{core} {seed}")
    pick, kind = rng.choice, ("melee", "routine", "missile", "pair", "routine", "bolt")[seed % 6]
    scores = lambda: {name: rng.randint(3, 18) for name in ("str", "dex", "wis")}  # noqa: E731
    ada = {"name": "Ada", "side": "party", "at": [0, 1], "facing": "E", "hp": 9}
    if kind == "routine":
        ada |= {"hd": str(rng.randint(1, 7)), "ac": 5, "attacks": rng.choices(["1d3", "1d6", "2d4"], k=pick([2, 3]))}
    else:
        ada |= {"class": "elf" if kind == "bolt" else pick(list(CLASSES)), "level": rng.randint(2, 12), **scores()}
        ada |= {"weapon": pick(list(MISSILES if kind == "missile" else WEAPONS))}
        ada |= {"weapon_plus": pick([0, 0, 2]), "weapon_notches": pick([0, 0, 1, 3])}
    if kind == "pair":
        ada |= {"weapon": pick(["sword", "axe", "mace"]), "off_hand": pick(["dagger +1", "axe", "hammer"])}
    x = rng.randint(2, 12 if kind == "bolt" else 18) if kind in ("missile", "bolt") else 1
    bo = {"name": "Bo", "side": "foes", "at": [x, 1], "facing": pick("WWNE"), "hp": pick([1, 3, 7, 40]), **scores()}
    bo |= {"class": pick(list(CLASSES)), "armor": pick(list(ARMORS)), "load": rng.randint(0, 30) / 2}
    bo |= {"kit": pick([[], [], ["helmet"], ["great-helm"]]), "armor_notches": pick([0, 1, 3])}
    bo |= {"armor_plus": pick([0, 0, 1]) if bo["armor"] != "none" else 0, "conditions": pick([[], [], ["prone"]])}
    bo |= pick([{}, {"shield": pick(["small", "large"]), "shield_plus": pick([0, 1])}])
    bo |= pick([{}, {"resistant": ["cold"]}, {"vulnerable": ["cold"]}])
    add = ["magic", *(["tactics"] if rng.random() < 0.4 else []), *(["encumbrance"] if rng.random() < 0.4 else [])]
    return kind, ada, bo, add, pick(["second", "second-and-later"])


def load_penalty(bo):
    return sum(bo["load"] > floor(bo["str"] * quarters / 2 + 0.5) / 2 for quarters in (1, 2, 3, 4))


def shared_bonus(kind, ada, bo, add):
    """The attack bonus, range and position."""
    bonus = int(ada["hd"]) - 1 if "hd" in ada else (0, 2, 5, 7, 9)[(ada["level"] - 1) // CLASSES[ada["class"]][0]]
    if kind == "missile":
        _, short, medium = MISSILES[ada["weapon"]]
        bonus += (5 * bo["at"][0] <= short) - (5 * bo["at"][0] > medium)
    prone = bool(bo["conditions"]) and kind not in ("missile", "bolt")
    return bonus + (max(list(ARCS).index(bo["facing"]), 3 * prone) if "tactics" in add else 2 * prone)


def cold(bo, amount):
    return amount // 2 if "resistant" in bo else amount * 2 if "vulnerable" in bo else amount


def dice_of(text):
    return tuple(map(int, text.split("d")))


def evade(kind, ada, bo, add, bare_head):
    own = (ada.get("weapon_plus", 0) - ada.get("weapon_notches", 0)) * (kind != "bolt")
    bonus = shared_bonus(kind, ada, bo, add) + MOD[ada.get("dex", 10)] + own
    extra = own + MOD[ada.get("str", 10)] * (ada.get("weapon") != "crossbow")
    score = CLASSES[bo["class"]][1] + MOD[bo["dex"]] - load_penalty(bo)
    uses = {"small": 1, "large": 2}.get(bo.get("shield"), 0) * (bo["facing"] != "E")

    def blow(state, natural, number, count, sides):
        hp, hits, shield, plus, body, helm = state
        need = score + (1 + shield if shield >= 0 and number < uses else 0)
        if not hp or natural == 1 or (natural < 20 and natural + bonus < need):
            return state
        bare = not helm and "helmet" not in bo["kit"] and (hits == 1 or (hits > 1 and bare_head != "second"))
        die = (icepool.d(sides) - (0 if bare else plus + body + helm)).clip(1, None)
        rolled = count @ (icepool.Die([die.max_outcome()]) if natural == 20 else die)
        damage = (rolled + extra).clip(count, None)
        if kind == "bolt":
            damage = (icepool.Die([10]) if natural == 20 else 2 @ icepool.d4).map(lambda amount: cold(bo, amount))
        kept = lost = shield, plus, body, helm
        helps = 0
        if natural == 20 and kind == "routine":
            if shield >= 0:
                lost, helps = (shield - 1, plus, body, helm), 4 * shield
            elif plus:
                lost, helps = (shield, plus - 1, body, helm), 4 * plus
            elif body:
                lost, helps = (shield, plus, body - 1, helm), body - ARMORS[bo["armor"]][0]
            else:
                lost = shield, plus, body, 0
        save = min(20, max(2, CLASSES[bo["class"]][2] - MOD[bo["wis"]] - helps))
        after = lambda amount, saved: (max(0, hp - amount), hits + 1, *(kept if saved else lost))  # noqa: E731
        return icepool.map(after, damage, icepool.d20 >= save)

    armor = bo["armor_plus"], ARMORS[bo["armor"]][0], int("great-helm" in bo["kit"])
    states = icepool.Die([(bo["hp"], 0, bo.get("shield_plus", -1), *armor)])
    routine = ada.get("attacks") or [f"1d{(WEAPONS | MISSILES)[ada['weapon']][0]}"]
    for number, dice in enumerate(routine):
        states = icepool.map(blow, states, icepool.d20, number, *dice_of(dice), star=False)
    return states.marginals[0]


def ultrablue(kind, ada, bo, add, _):
    melee = kind not in ("missile", "bolt")
    bonus = shared_bonus(kind, ada, bo, add) + MOD[ada.get("str" if melee else "dex", 10)] + (kind == "pair")
    beside = MOD[bo["dex"]] + bo["armor_plus"] - load_penalty(bo) * ("encumbrance" in add)
    beside += 1 + bo["shield_plus"] if "shield" in bo and bo["facing"] != "E" else 0

    def blow(state, natural, count, sides):
        hp, notches = state
        ac = max(10, ARMORS[bo["armor"]][1] - notches) + beside
        weapon, plus, blunt = ada.get("weapon"), ada.get("weapon_plus", 0), ada.get("weapon_notches", 0)
        if kind == "pair" and natural % 2:
            weapon, plus, blunt = ada["off_hand"].split()[0], int("+" in ada["off_hand"]), 0
        if kind == "bolt":
            weapon, plus = None, 0
        _, hands, family = WEAPONS.get(weapon, (0, 0, ""))
        if natural == 1 or not hp:
            return state
        hit = natural == 20 or natural + bonus + plus + (family == "mace" and ac > 15) >= ac
        if kind == "bolt":
            dice = icepool.Die([10]) if natural == 20 else 2 @ icepool.d4 if hit else icepool.d6
            damage = dice.map(lambda amount: cold(bo, amount))
        else:
            base = count * sides if natural == 20 else count * (sides + 1) // 2 if hit else count
            damage = icepool.Die([max(int(hit), base + plus - blunt + (hands == 2) + (family == "axe" and ac < 15))])
        return damage.map(lambda amount: (max(0 if hit else 1, hp - amount), notches + (natural == 20)))

    states = icepool.Die([(bo["hp"], bo["armor_notches"])])
    for dice in ada.get("attacks", ["1d6"]):
        states = icepool.map(blow, states, icepool.d20, *dice_of(dice), star=False)
    return states.marginals[0]


@pytest.mark.parametrize("oracle", [evade, ultrablue])
@pytest.mark.parametrize("seed", range(48))
def test_the_exact_damage_agrees_with_icepool(oracle, seed):
    kind, ada, bo, add, bare_head = found = position(seed, oracle.__name__)
    keys = {"rules": oracle.__name__, "add": add, "settings": {"evade.bare-head": bare_head}}
    left = oracle(*found)
    expected = {bo["hp"] - hp: Fraction(ways, left.denominator()) for hp, ways in left.items() if ways}
    assert odds(battle(ada, bo, **keys), "Ada", "Bo", "cold-bolt" if kind == "bolt" else "attack")["damage"] == expected
