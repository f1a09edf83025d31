"""Finds the keys of a figure that make no difference, so that the editor can hide them."""

from outflank.core.files.figure_keys import KEYS
from outflank.core.model.house import RuleSet
from outflank.core.rules.rulesets import all_conditions, rulebook, settable_conditions
from outflank.core.rules.ultrablue.magic.packet import WIZARDS

# A key, or a piece of kit, with the only rules that read it. Anything that is not here is always in use.
READ_BY = {key.name: key.read_by for key in KEYS.values() if key.read_by is not None} | {
    "helmet": ("armor.kit", "evade.bare-head"),
    "great-helm": ("armor.kit", "evade.great-helm"),
    "greaves": ("armor.kit",),
    "bracers": ("armor.kit",),
}


def unused(rules: RuleSet) -> set[str]:
    """Return the keys, pieces of kit and conditions that make no difference under these rules."""
    book = rulebook(rules)
    unread = {key for key, readers in READ_BY.items() if book.in_force.keys().isdisjoint(readers)}
    tested = {name for house in rules.modifiers for name in (house.attacker, house.target)}
    return unread | (all_conditions().keys() - settable_conditions(rules) - tested)


def unsuited(character_class: str | None) -> set[str]:
    """Return the keys that mean nothing for this class, or with None for a monster, under any rules."""
    kinds = {"", "characters" if character_class else "monsters", "wizards" if character_class in WIZARDS else ""}
    return {key.name for key in KEYS.values() if key.only_for not in kinds}
