"""The memorised spells of B/X."""

from outflank.core.rules.spells import casting, sleepers, webs
from outflank.core.rules.spells.packet import PACKET

__all__ = ["PACKET", "casting", "sleepers", "webs"]
