"""Seeded random positions, against a second reading of the rules that shares no code with the engine."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import atan2, degrees, hypot
from random import Random

import icepool
import pytest

from helpers.scripted import battle, odds
from outflank.core.report.answers import oil_answer

WAYS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}
ARMOR = {"none": (9, None), "leather": (8, None), "lamellar": (7, 0), "chain": (6, 1), "plate": (4, 2)}
LONG = {"pike": (3, 0), "halberd": (2, 1), "lance": (2, 1), "long-spear": (2, 0)}
CLAWS = {"1d3": (1, 3, 0), "1d4+1": (1, 4, 1), "2d2": (2, 2, 0), "1d4-1": (1, 4, -1)}
HIT_DICE = {"1-1": 0, "2": 1, "4+1": 4, "8": 7, "13": 9}


def body(figure):
    return {(figure["at"][0] + x, figure["at"][1] + y) for x, y in product(range(figure["size"]), repeat=2)}


def gap(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def apart(a, b):
    return min(gap(*pair) for pair in product(body(a), body(b)))


def angle(figure, other, way=None):
    x, y = (other["at"][n] + other["size"] / 2 - figure["at"][n] - figure["size"] / 2 for n in (0, 1))
    dx, dy = WAYS[way or figure["facing"]]
    return round(abs((degrees(atan2(y, x) - atan2(dy, dx)) + 180) % 360 - 180), 6)


def modifier(figure, ability):
    return sum(figure.get(ability, 10) >= step for step in (4, 6, 9, 13, 16, 18)) - 3


def attack_bonus(figure):
    if "hd" in figure:
        return HIT_DICE[figure["hd"]]
    return (0, 2, 5, 7, 9)[(figure["level"] - 1) // {"fighter": 3, "thief": 4, "magic-user": 5}[figure["class"]]]


def has(figure, condition):
    return condition in figure["conditions"]


def able(figure):
    return not has(figure, "defenseless")


def reaches(a, b, everyone):
    weapon = a.get("weapon")
    if apart(a, b) == 1:
        return weapon not in (*LONG, "bow")
    if apart(a, b) > 2 or not (weapon in LONG or (weapon == "spear" and has(a, "braced"))):
        return False
    blocked = {at for each in everyone if each["side"] != a["side"] and able(each) for at in body(each)}
    return any(
        gap(p, q) == 2 and hypot(x - (p[0] + q[0]) / 2, y - (p[1] + q[1]) / 2) <= 0.5 and (x, y) not in blocked
        for p, q in product(body(a), body(b))
        for x, y in product(range(p[0] - 1, p[0] + 2), range(p[1] - 1, p[1] + 2))
    )


def foe(figure, everyone):
    enemies = (each for each in everyone if each["side"] != figure["side"] and able(each) and able(figure))
    ahead = [each for each in enemies if angle(figure, each) < 67.5 and reaches(figure, each, everyone)]
    return min(ahead, key=lambda each: (angle(figure, each), apart(figure, each)), default=None)


def expected(everyone, settings):
    """The chance of the first hit and of each loss, or None if the attack cannot be made."""
    a, b = everyone[:2]
    weapon, feet = a.get("weapon"), 5 * apart(a, b)
    melee = reaches(a, b, everyone)
    ranges = {"spear": (20, 40, 60), "bow": (50, 100, 150)}.get(weapon, (0, 0, 0))
    engaged = any(foe(each, everyone) is a and apart(each, a) == 1 for each in everyone)
    if not (melee or 5 < feet <= ranges[2]) or (engaged and (weapon in LONG or not melee)):
        return None
    turn = angle(b, a)
    opening = 0 if turn < 67.5 else 1 if turn < (112.5 if settings["grid.arcs"] == "3-2-3" else 157.5) else 2
    openings = [opening, 3 * (melee and has(b, "prone")), 4 * has(b, "defenseless")]
    riding = melee * (has(a, "mounted") - has(b, "mounted"))
    braced = melee and has(a, "braced") and weapon in (*LONG, "spear")
    plus = a.get("weapon_plus", 0)
    bonus = attack_bonus(a) + modifier(a, "str" if melee else "dex") + plus + riding + braced - 4 * has(a, "blind")
    bonus += max(openings) if settings["tactics.stacking"] == "best" else sum(openings)
    if melee:
        bonus += min(3, sum(foe(each, everyone) is b for each in everyone[2:]))
    else:
        bonus += (feet <= ranges[0]) - (feet > ranges[1])
    set_to_meet = braced and has(b, "charging") and angle(a, b) < 67.5
    times, extra = LONG.get(weapon, (2, 0)) if set_to_meet else (1, 0)
    extra += melee * modifier(a, "str") + plus + riding

    ac, absorb = ARMOR[b.get("armor", "none")]
    defence = 19 - b.get("ac", ac) + bool(b.get("kit")) + min(modifier(b, "dex"), 3 * able(b))
    if b.get("shield") and not opening and able(b):
        defence += (1 if melee else 2) + b["shield_plus"]

    def hits(natural, magic, damaged):
        return natural == 20 or (natural > 1 and natural + bonus >= defence + magic - damaged)

    def strike(lost, magic, damaged, dice):
        damage = (dice[0] @ icepool.d(dice[1])).map(lambda rolled: max(1, rolled * times + dice[2] + extra))
        soak = 0 if absorb is None or damaged else absorb + magic
        worn = (magic, damaged) if b.get("armor", "none") == "none" else (magic - 1, 0) if magic else (0, 1)
        armor = icepool.d20.map(lambda save: (magic, damaged) if save + magic >= 16 else worn)
        plain = damage.map(lambda dealt: (lost + dealt, magic, damaged))
        critical = damage + icepool.d6.map(lambda rolled: max(0, rolled - soak))
        critical = icepool.map(lambda dealt, state: (lost + dealt, *state), critical, armor, star=False)
        missed = (lost, magic, damaged)
        return icepool.d20.map(lambda n: critical if n == 20 else plain if hits(n, magic, damaged) else missed)

    magic = b.get("armor_plus", 0)
    state = icepool.Die([(0, magic, 0)])
    for dice in [(1, 6, 0)] if weapon else [CLAWS[each] for each in a["attacks"]]:
        state = state.map(lambda now, dice=dice: strike(*now, dice), star=False)
    loss = state.map(lambda now: min(now[0], b["hp"]), star=False)
    first = Fraction(sum(hits(natural, magic, 0) for natural in range(1, 21)), 20)
    return first, {lost: Fraction(ways, loss.denominator()) for lost, ways in loss.items()}


def someone(random, name, side, at, conditions):
    pick = random.choice
    figure = {"name": name, "side": side, "at": at, "facing": pick(list(WAYS)), "hp": pick((3, 9, 40)), "size": 1}
    figure["conditions"] = [each for each, chance in conditions.items() if random.random() < chance]
    if random.random() < 0.3:
        attacks = random.choices(list(CLAWS), k=pick((1, 2, 2)))
        return figure | {
            "hd": pick(list(HIT_DICE)),
            "ac": random.randint(0, 9),
            "attacks": attacks,
            "size": pick((1, 2, 3)),
        }
    armor = pick(list(ARMOR))
    figure |= {"class": pick(("fighter", "thief", "magic-user")), "level": random.randint(1, 13)}
    figure |= {"str": random.randint(3, 18), "dex": random.randint(3, 18), "weapon_plus": pick((0, 0, 2))}
    figure |= {"weapon": pick(("sword", "mace", "spear", "spear", "bow", *LONG))}
    figure |= {"armor": armor, "armor_plus": 0 if armor == "none" else pick((0, 0, 1, 2))}
    figure |= pick(({}, {"kit": ["helmet", "greaves", "bracers"]}))
    return figure | pick(({}, {"shield": "small", "shield_plus": pick((0, 1))}))


def crowd(random):
    """An attacker, its target and some of their friends, close together."""
    target = someone(
        random, "Bo", "foes", [10, 10], {"prone": 0.2, "defenseless": 0.1, "mounted": 0.2, "charging": 0.5}
    )
    everyone = [target]
    for name, side in (("Al", "party"), ("Cy", "party"), ("Di", "party"), ("Ed", "party"), ("Fay", "foes")):
        conditions = {"braced": 0.5, "mounted": 0.2, "blind": 0.1} if name == "Al" else {"defenseless": 0.1}
        figure = someone(random, name, side, [10, 10], conditions)
        wanted = random.choice((1, 2, 2, 2, 2) if figure.get("weapon") in LONG else (1, 1, 1, 1, 2))
        wanted = random.randint(1, 6) if figure.get("weapon") in ("bow", "spear") and random.random() < 0.5 else wanted
        places = [figure | {"at": list(at)} for at in random.sample(list(product(range(3, 18), repeat=2)), 225)]
        free = (each for each in places if apart(each, target) == wanted and all(apart(each, x) for x in everyone))
        if figure := next(free, None):
            if random.random() < 0.6:
                figure["facing"] = min(WAYS, key=lambda way: angle(figure, target, way))
            everyone.append(figure)
    return [everyone[1], target, *everyone[2:]]


@pytest.mark.parametrize("seed", range(150))
def test_a_random_attack_has_the_oracles_odds(seed):
    random = Random(seed)
    everyone = crowd(random)
    settings = {"grid.arcs": random.choice(("3-2-3", "3-4-1")), "tactics.stacking": random.choice(("best", "all"))}
    found = odds(battle(*everyone, settings=settings), "Al", "Bo")
    assert ((found["hit"], found["damage"]) if found["legal"] else None) == expected(everyone, settings)


def expected_landings(thrower, block):
    feet = 5 * apart(thrower, block)
    if not 10 <= feet <= 50:
        return None
    need = (10 if feet <= 20 else 12 if feet <= 30 else 14) - attack_bonus(thrower) - modifier(thrower, "dex")
    dx, dy = WAYS[min(WAYS, key=lambda way: angle(thrower, block, way))]

    def slid(way):
        x, y = block["at"]
        for _ in range(2):
            if 0 <= x + way[0] <= 14 and 0 <= y + way[1] <= 14:
                x, y = x + way[0], y + way[1]
        return x, y

    astray = icepool.Die([slid(way) for way in ((-dx, -dy), (-dx, -dy), (dy, -dx), (-dy, dx), (dx, dy), (dx, dy))])
    lands = icepool.d20.map(lambda n: tuple(block["at"]) if n == 20 or (n > 1 and n >= need) else astray)
    return {at: Fraction(ways, lands.denominator()) for at, ways in lands.items()}


@pytest.mark.parametrize("seed", range(60))
def test_a_random_flask_lands_as_the_oracle_says(seed):
    random = Random(seed)
    cells = random.sample(list(product(range(0, 16, 4), repeat=2)), 9)
    everyone = [someone(random, f"No {n}", "foes", list(at), {}) | {"oil": 1} for n, at in enumerate(cells)]
    block = {"at": [random.randint(0, 14), random.randint(0, 14)], "size": 2}
    found = oil_answer(battle(*everyone, map={"width": 16, "height": 16}), "No 0", tuple(block["at"]))
    landings = expected_landings(everyone[0], block)
    assert found["legal"] == bool(landings)
    if landings:
        splashed = Counter()
        for (at, chance), figure in product(landings.items(), everyone):
            splashed[figure["name"]] += chance * (apart(figure, {"at": at, "size": 2}) == 0)
        assert {tuple(each["at"]): Fraction(each["chance"]) for each in found["landings"]} == landings
        assert {name: Fraction(chance) for name, chance in found["splashed"].items()} == +splashed
