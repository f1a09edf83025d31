"""The magic packet's rules, in words."""

from outflank.core.engine.packet import Packet
from outflank.core.model.figure import Figure
from outflank.core.rules.sources import ULTRABLUE

WIZARDS = ("magic-user", "elf")

PACKET = Packet(
    "magic",
    "Magic",
    ULTRABLUE,
    gist="Wizards cast spells that have no levels, once for each of their own, and risk a mishap after that.",
)

SPELLS = PACKET.rule(
    "magic.spells",
    "Spells",
    "Spells have no levels, and most of them alter the fight instead of doing damage.",
    "The spells are our own. Each has a range and an area, which walls cut short. Many act on the board; the "
    "others mark their area and leave their words in the log. The referee can edit the list or load another. "
    "Bursts and cones are round, and catch friend and foe alike. A wall stands square to the line of casting, and "
    "on a diagonal it is thick enough to leave no gaps. A spell on one figure needs that figure seen or adjacent. "
    "The round of casting counts as a spell's first, and a wound does not end sleep.",
)
SLOTS = PACKET.rule(
    "magic.slots",
    "Spell slots",
    "A wizard can cast safely once for each of its levels.",
    "Wizards are magic-users and elves. A slot serves for any spell that the wizard knows, and a rest gives them "
    "all back.",
    crib="Spell slots: one safe spell for each level",
)
OVERCAST = PACKET.rule(
    "magic.overcast",
    "Overcasting",
    "A wizard with no slots can still cast by making a save. If it fails, there is a mishap.",
    "The save is against spells, and a mishap replaces the spell. The twelve mishaps are our own, and can be "
    "edited. One that seeks the nearest ally or enemy finds nobody behind a wall.",
    crib="No slots: save against spells or roll a mishap",
)
BOLT = PACKET.rule(
    "magic.bolt",
    "Bolt",
    "For one slot, a wizard hurls a bolt with an attack roll. A Glance deals 1d6, a Hit 2d4 and a Crit 10.",
    "It flies 60 ft with no range bands, adds the attack bonus and DEX, and cannot be overcast. A Glance does "
    "not kill. Under another core, a hit deals 2d4 and a natural 20 deals 10.",
    crib="Bolt: 1 slot, 60 ft; Glance 1d6, Hit 2d4, Crit 10",
)
ELEMENT = PACKET.rule(
    "magic.element",
    "Elements",
    "A second slot turns a bolt into fire, cold, electricity or force.",
    "The element matters only against a figure that is immune, resistant or vulnerable to it.",
)


def is_wizard(figure: Figure) -> bool:
    return figure.character_class in WIZARDS


def slots_left(figure: Figure) -> int:
    return max(0, figure.level - figure.slots_used) if is_wizard(figure) else 0
