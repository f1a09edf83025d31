"""Fumbles, and gear that wears out."""

# These add their verbs and hooks to the packet, which is not whole without them.
from outflank.core.rules.evade import battering, fumbles
from outflank.core.rules.evade.gear import PACKET

__all__ = ["PACKET", "battering", "fumbles"]
