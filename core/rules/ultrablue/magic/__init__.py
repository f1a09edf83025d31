"""Spells, slots and bolts."""

from outflank.core.rules.ultrablue.magic import bolts, casting, workings
from outflank.core.rules.ultrablue.magic.packet import PACKET
from outflank.core.rules.ultrablue.magic.workings import dispel

__all__ = ["PACKET", "bolts", "casting", "dispel", "workings"]
