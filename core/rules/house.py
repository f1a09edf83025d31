"""The referee's own modifiers, each made into a rule like any other."""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.packet import Rule
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Modifier
from outflank.core.model.dice import signed
from outflank.core.model.gear import spoken
from outflank.core.model.house import HouseModifier

_HOOKS = {"hit": hooks.TO_HIT, "damage": hooks.DAMAGE_BONUS, "defence": hooks.DEFENCE}
_ROLLS = "It applies to attack rolls against a figure, and so not to oil or wrestling. A bolt counts as a missile."
_RULINGS = {"hit": _ROLLS, "defence": _ROLLS, "damage": "It applies to a weapon's or a monster's own dice only."}


def described(house: HouseModifier) -> str:
    limit = f"at {house.from_feet} to {house.to_feet} ft" if house.to_feet else f"at {house.from_feet} ft or more"
    limit = limit if house.from_feet else f"within {house.to_feet} ft" if house.to_feet else ""
    tests = (
        house.attack and f"for {house.attack} attacks",
        house.arc and f"from the {house.arc}",
        house.weapon and f"with {'an' if house.weapon[0] in 'aeiou' else 'a'} {spoken(house.weapon)}",
        house.attacker and f"when the attacker is {house.attacker}",
        house.target and f"when the target is {house.target}",
        limit,
    )
    return f"{signed(house.amount)} to {house.to} " + (", ".join(test for test in tests if test) or "on every attack")


def house_rule(house: HouseModifier, number: int) -> Rule:
    words = described(house)
    rule = Rule(
        f"house.{number}", house.name, f"A house rule: {words}.", _RULINGS[house.to], crib=f"{house.name}: {words}"
    )

    @rule.on(_HOOKS[house.to])
    def applies(scene: Scene, attack: Attack) -> Modifier | None:
        attacker, target = attack.attacker, attack.target
        feet = scene.range_to(attacker, target.at, target.size)
        # A figure's card asks for its defence against itself, which stands for an ordinary attacker.
        conditions = () if attacker.id == target.id else attacker.conditions
        holds = (
            house.arc in ("", attack.arc)
            and house.attack in ("", "melee" if attack.melee else "missile")
            and (not house.attacker or house.attacker in conditions)
            and (not house.target or house.target in target.conditions)
            and house.weapon in ("", attack.family, attack.weapon and attack.weapon.kind)
            and house.from_feet <= feet <= (house.to_feet or feet)
        )
        return rule.modifier(house.amount) if holds else None

    return rule
