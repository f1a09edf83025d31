"""Every packet, in the order that its hooks run. A later packet's slot or verb replaces an earlier one's."""

from outflank.core.engine.packet import Packet
from outflank.core.rules.base import actions, grid, orders
from outflank.core.rules.evade import core as evade
from outflank.core.rules.glory import armor, classic, cloven_shield, criticals, oil, options, reach, tactics
from outflank.core.rules.ultrablue import core as ultrablue

PACKETS: list[Packet] = [
    grid.PACKET,
    actions.PACKET,
    orders.BY_SIDES,
    orders.BY_STEPS,
    orders.BY_FIGURES,
    classic.PACKET,
    evade.PACKET,
    ultrablue.PACKET,
    criticals.PACKET,
    armor.PACKET,
    reach.PACKET,
    tactics.PACKET,
    options.PACKET,
    oil.PACKET,
    cloven_shield.PACKET,
]
