"""Which of a figure's keys the rules in force read, so that an editor can leave the others out."""

from outflank.core.engine.packet import Rulebook
from outflank.core.model.figure import CONDITIONS
from outflank.core.model.house import RuleSet
from outflank.core.rules.rulesets import rulebook
from outflank.core.rules.ultrablue.magic.packet import WIZARDS

_MORALE = ("morale.check",)
_LOAD = ("encumbrance.stone", "encumbrance.bands")
# A key, or a word in a key's list, with the rules that read it. Anything that is not here is always in use.
READ_BY: dict[str, tuple[str, ...]] = {
    "int": (),
    "cha": (),
    "wis": ("evade.wisdom",),
    **dict.fromkeys(("morale", "group", "leader"), _MORALE),
    "humanoid": ("options.head-butt",),
    "two_handed": ("off-hand.two-handed", "options.sunder", "options.sweep"),
    "weapon_notches": ("notches.weapon", "wear.notch"),
    "weapon_unstrung": ("wear.string",),
    "weapon_crit": ("traits.types",),
    **dict.fromkeys(("weapon_quality", "armor_quality", "shield_quality"), ("wear.quality",)),
    "armor_notches": ("notches.armor",),
    "armor_wear": ("evade.reduction",),
    "armor_plus_lost": ("wear.repair",),
    **dict.fromkeys(("armor_damaged", "damaged_kit"), ("armor.damage",)),
    "helmet": ("armor.kit", "evade.bare-head"),
    "great-helm": ("armor.kit", "evade.great-helm"),
    **dict.fromkeys(("greaves", "bracers"), ("armor.kit",)),
    "oil": ("oil.throw",),
    **dict.fromkeys(("coins", "baggage", "load"), _LOAD),
    "days_untended": ("wear.upkeep",),
    "repair_price": ("wear.repair",),
    **dict.fromkeys(("evade_base", "evade_skill"), ("evade.score",)),
    "spells": ("magic.spells",),
    "slots_used": ("magic.slots",),
}
_OF_CHARACTERS = frozenset({"level", "str", "dex", "con", "int", "wis", "cha", "coins", "baggage", "load"})
_OF_WIZARDS = frozenset({"spells", "slots_used"})


def _idle_conditions(rules: RuleSet, book: Rulebook) -> set[str]:
    tested = {name for house in rules.modifiers for name in (house.attacker, house.target)}
    return set(CONDITIONS) - book.conditions.keys() - tested


def unused(rules: RuleSet) -> set[str]:
    """The keys, and the words of lists, that make no difference under these rules."""
    book = rulebook(rules)
    idle = {key for key, readers in READ_BY.items() if book.in_force.keys().isdisjoint(readers)}
    return idle | _idle_conditions(rules, book)


def unsuited(character_class: str | None) -> frozenset[str]:
    """The keys that mean nothing for such a figure under any rules."""
    spells = frozenset() if character_class in WIZARDS else _OF_WIZARDS
    return spells | (_OF_CHARACTERS if character_class is None else {"hd"})
