"""Spells, slots and bolts."""

from outflank.core.rules.ultrablue.magic import bolts, casting, workings
from outflank.core.rules.ultrablue.magic.packet import PACKET

__all__ = ["PACKET", "bolts", "casting", "workings"]
