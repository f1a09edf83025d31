"""Spells, slots and bolts."""

from outflank.core.rules.ultrablue.magic import bolts, casting, spell_effects
from outflank.core.rules.ultrablue.magic.packet import PACKET
from outflank.core.rules.ultrablue.magic.spell_effects import dispel

__all__ = ["PACKET", "bolts", "casting", "dispel", "spell_effects"]
