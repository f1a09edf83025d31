"""Spells, slots and bolts."""

from outflank.core.rules.ultrablue.magic import bolts, casting
from outflank.core.rules.ultrablue.magic.packet import PACKET

__all__ = ["PACKET", "bolts", "casting"]
