"""What Price Glory, packet 14: combat options. Each rule has its own switch."""

from outflank.core.rules.glory.options import blows, held, moves, prices, stances
from outflank.core.rules.glory.options.packet import PACKET

__all__ = ["PACKET", "blows", "held", "moves", "prices", "stances"]
