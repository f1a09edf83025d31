"""The packet that the option modules fill."""

from outflank.core.engine.packet import Packet
from outflank.core.rules.sources import GLORY

PACKET = Packet("options", "Combat options", GLORY, switches=True)
