"""What monsters, spells and items do besides plain blows, all from rows of data."""

from outflank.core.rules.powers import (
    auras,
    enchantments,
    fleeing,
    holds,
    modifiers,
    own,
    proof,
    regeneration,
    riders,
    traits,
)
from outflank.core.rules.powers.packet import PACKET

__all__ = [
    "PACKET",
    "auras",
    "enchantments",
    "fleeing",
    "holds",
    "modifiers",
    "own",
    "proof",
    "regeneration",
    "riders",
    "traits",
]
