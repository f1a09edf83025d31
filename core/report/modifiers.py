"""The rules' cribs as rows of a table, and which of them can arise in an encounter."""

import re
from collections.abc import Collection
from typing import NamedTuple

from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.model.house import RuleSet
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.report.prose import typeset
from outflank.core.report.rules import chapters
from outflank.core.rules.glory.tactics import MOB
from outflank.core.rules.rulesets import rulebook
from outflank.core.rules.ultrablue.magic.packet import is_wizard

# Left to the rules card, by packet or by rule: procedures, options that a figure chooses, and whatever is already
# counted in an encounter's stat lines and its numbers to hit.
_ON_THE_CARD = frozenset(
    [
        "grid",
        "dungeon",
        "order.sides",
        "order.steps",
        "order.personal",
        "classic",
        "options",
        "grappling",
        "maneuvers",
        "morale",
        "surprise",
        "encumbrance",
        "base.shield",
        "armor.shield",
        "armor.damage",
        "evade.attack",
        "tactics.flank",
        "tactics.rear",
        "reach.second-rank",
        "traits.mace",
        "traits.spear",
        "off-hand.two-handed",
        "magic.slots",
    ]
)
_EXCEPT = frozenset({"options.charge", "options.disengage"})


class Crib(NamedTuple):
    packet: str
    title: str  # the packet's
    rule: str
    when: str
    effect: str


def cribs(rules: RuleSet) -> list[Crib]:
    """A row for each rule in force that has a crib, with the settings filled in."""
    settings, found = rulebook(rules).settings, []
    for packet, own in chapters(rules):
        for rule in (each for each in own if each.crib):
            when, _, effect = rule.crib.rpartition(": ")
            effect = re.sub(r"{(.*?)}", lambda id: settings.get(id[1], id[0]), effect)
            effect = effect if re.match(r"d\d", effect) else titled(effect)
            found.append(Crib(packet.id, packet.title, rule.id, when or rule.title, typeset(effect)))
    return found


def _possible(scene: Scene) -> dict[str, object]:
    """By packet or by rule, whether these figures and this map give it any occasion. Any other always has one."""
    plan, figures = scene.battle.map, [each for each in scene.battle.figures if each.standing]
    weapons = [scene.rules.weapons[weapon.kind] for each in figures for weapon in carried_weapons(each)]
    families, classes = {each.family for each in weapons}, {each.character_class for each in figures}
    powers = [power for each in figures for power in each.powers]
    powers += [power for each in figures for spell in each.memorised for power in spell.powers]
    conditions = {name for each in figures for name in each.conditions} | {each.condition for each in powers}
    most = max(map(len, scene.able.values()), default=0)
    undead, wizards = any("undead" in each.kinds for each in figures), any(map(is_wizard, figures))
    shields, bows = any(each.shield_in_use for each in figures), any(each.missile == "strung" for each in weapons)
    armored = any(each.ac is None and each.armor.worn for each in figures)
    magic = wizards and "magic.spells" in scene.rules.in_force

    def could_be(*names: str) -> bool:
        return magic or not conditions.isdisjoint(names)

    helpless = could_be("defenseless", "asleep", "held", "paralysed", "senseless") or most >= MOB
    return {
        "base.missiles": any(each.missile for each in weapons),
        "base.helpless": helpless and "tactics.defenseless" not in scene.rules.in_force,
        "tactics.prone": could_be("prone"),
        "tactics.defenseless": helpless,
        "tactics.blind": plan.dark or could_be("blind", "invisible"),
        "tactics.height": plan.heights,
        "tactics.mounted": "mounted" in conditions,
        "tactics.outnumbered": most > 1,
        "tactics.overwhelmed": most >= MOB,
        "reach": any(each.length > 6 for each in weapons),
        "reach.brace": any(each.length for each in weapons),
        "oil": any(each.oil for each in figures) or scene.battle.fires,
        "classes.turning": undead and "cleric" in classes,
        "classes.backstab": "thief" in classes,
        "classes.holy-water": undead and any(item.holy_water for each in figures for item in each.items),
        "spells": any(each.memorised for each in figures),
        "magic": wizards,
        "powers.gaze": any(each.when == "gaze" for each in powers),
        "cloven-shield": shields,
        "armor.absorb": armored,
        "evade.shield": shields,
        "evade.reduction": armored,
        "evade.bare-head": armored,
        "evade.great-helm": any("great-helm" in each.kit for each in figures),
        "wear.notch": weapons,
        "wear.string": bows,
        "wear.armor": armored or shields,
        "notches.weapon": weapons,
        "traits.sword": "sword" in families,
        "traits.bow": "bow" in families,
        "traits.axe": "axe" in families,
        "off-hand.two-weapons": any(each.off_hand and each.off_hand.kind != "torch" for each in figures),
        "off-hand.torch": "torch" in families,
    }


def is_among(crib: Crib, names: Collection[str]) -> bool:
    """Whether a crib's rule or its packet is one of these."""
    return crib.rule in names or crib.packet in names


def arising(scene: Scene) -> list[Crib]:
    """The modifiers that can come up between these figures on this map."""
    possible = _possible(scene)
    wanted = (each for each in cribs(scene.battle.rules) if each.rule in _EXCEPT or not is_among(each, _ON_THE_CARD))
    return [each for each in wanted if possible.get(each.rule, possible.get(each.packet, True))]
