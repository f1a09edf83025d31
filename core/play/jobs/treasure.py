"""What a job pays, and what can be carried off from it."""

from collections.abc import Sequence

from msgspec.structs import replace

from outflank.core.model.gear import Armor, Shield, Weapon
from outflank.core.play.jobs.job import Loot, Order
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.jobs.tables import Treasures
from outflank.core.play.party.belongings import stock_rules

# The percentage of a job's worth that is paid as its reward. The rest is there to be taken.
_PAID = {"ambush": 40, "escort": 75, "gate": 70, "raid": 35, "lair": 25, "delve": 15}
POTION_WEIGHT, SHIELD_WEIGHT = 10, 100  # cn
MOST_SILVER, MOST_COPPER = 3000, 2000  # coins


def _rounded(amount: int) -> int:
    return amount - amount % (5 if amount < 200 else 10 if amount < 1000 else 50)


def _magic_gear(treasures: Treasures, rng: SeededRandom) -> Loot:
    rules, gold, sort = stock_rules(), treasures.gold_a_plus, rng.between(1, 4)
    if sort == 1:
        shield = Shield(rng.pick(("small", "large")), 1)
        return Loot(str(shield), gold, SHIELD_WEIGHT, shield=shield)
    if sort == 2:
        armor = Armor(rng.pick(treasures.armors), 1)
        return Loot(
            str(armor), gold, next(each.weight for each in rules.armors if each.name == armor.kind), armor=armor
        )
    weapon = Weapon(rng.pick(treasures.weapons), 1)
    weight = next(each.weight for each in rules.weapons if each.name == weapon.kind)
    return Loot(str(weapon), gold, weight, weapon=weapon)


def _hoard(treasures: Treasures, gold: int, rng: SeededRandom) -> list[Loot]:
    """Valuables and coins that are worth so much, with some of it too heavy to be worth its place in a pack."""
    found: list[Loot] = []
    for valuable in rng.shuffled(treasures.valuables):
        least, most = valuable.gold[0], min(valuable.gold[1], gold // 2)
        if least <= most and len(found) < 3:
            found.append(Loot(valuable.name, _rounded(rng.between(least, most)), valuable.weight))
            gold -= found[-1].gold
    silver = min(MOST_SILVER, gold * rng.between(2, 5)) // 100 * 100
    copper = min(MOST_COPPER, gold * rng.between(0, 6)) // 500 * 500
    gold -= silver // 10 + copper // 100
    coins = ((gold, "gold", 1), (silver, "silver", 10), (copper, "copper", 100))
    return found + [
        Loot(f"{count:,} {metal} pieces", count // to_a_gp, count) for count, metal, to_a_gp in coins if count
    ]


def treasure_of(
    treasures: Treasures, order: Order, levels: int, rooms: Sequence[str], rng: SeededRandom
) -> tuple[int, tuple[Loot, ...]]:
    """A job's reward in gp and its loot, for a party with so many levels in all. Magic is over and above its worth."""
    worth = treasures.gold_a_level[order.danger] * levels * (2 if order.last else 1) * rng.between(85, 115) // 100
    reward = _rounded(worth * _PAID[order.kind] // 100)
    loot, odds = _hoard(treasures, worth - reward, rng), treasures.magic_in_12[order.danger]
    if rng.between(1, 12) <= odds:
        potion, price = rng.pick(treasures.potions)
        loot.append(Loot(potion.name, price, POTION_WEIGHT, item=potion))
    if rng.between(1, 24) <= odds:
        loot.append(_magic_gear(treasures, rng))
    loot.sort(key=lambda each: -each.gold)
    if rooms:  # the best is furthest in
        loot = [replace(each, room=rooms[-1 - place * len(rooms) // len(loot)]) for place, each in enumerate(loot)]
    return reward, tuple(loot)
