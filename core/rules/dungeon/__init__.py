"""A level of many rooms: groups that wait, one fight after another, and the time between them."""

# These add their hooks and tasks to the packet, which is not whole without them.
from outflank.core.rules.dungeon import clock, going_on, meeting, searching, waking
from outflank.core.rules.dungeon.packet import PACKET

__all__ = ["PACKET", "clock", "going_on", "meeting", "searching", "waking"]
