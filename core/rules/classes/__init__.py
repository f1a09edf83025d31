"""What clerics and thieves can do in a fight, and holy water."""

from outflank.core.rules.classes import backstab, holy_water, turning
from outflank.core.rules.classes.packet import PACKET

__all__ = ["PACKET", "backstab", "holy_water", "turning"]
