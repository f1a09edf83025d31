"""Every packet, in the order that its hooks run. A later packet's slot or verb replaces an earlier one's."""

from outflank.core.engine.packet import Packet
from outflank.core.rules import classes, dungeon, powers, spells
from outflank.core.rules.base import base, grid, orders
from outflank.core.rules.evade import core as evade
from outflank.core.rules.evade import encumbrance, surprise, wear
from outflank.core.rules.glory import armor, classic, cloven_shield, criticals, grappling, oil, options, reach, tactics
from outflank.core.rules.ultrablue import core as ultrablue
from outflank.core.rules.ultrablue import magic, maneuvers, morale, notches, off_hand, traits

PACKETS: list[Packet] = [
    grid.PACKET,
    base.PACKET,
    dungeon.PACKET,
    orders.BY_SIDES,
    orders.BY_STEPS,
    orders.BY_FIGURES,
    classic.PACKET,
    evade.PACKET,
    ultrablue.PACKET,
    classes.PACKET,  # before criticals, whose dice a backstab does not double
    criticals.PACKET,
    armor.PACKET,
    notches.PACKET,
    traits.PACKET,  # before reach, which overrules it for long weapons
    reach.PACKET,
    tactics.PACKET,
    options.PACKET,
    oil.PACKET,
    grappling.PACKET,
    surprise.PACKET,
    wear.PACKET,
    encumbrance.PACKET,
    off_hand.PACKET,
    maneuvers.PACKET,
    magic.PACKET,
    spells.PACKET,
    cloven_shield.PACKET,
    powers.PACKET,  # after those that stop a blow or notch a weapon, and before morale counts the losses
    morale.PACKET,
]
