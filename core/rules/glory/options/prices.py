"""How much of a round this packet charges for changing weapons and using items."""

from outflank.core.rules.base import hand_actions
from outflank.core.rules.glory.options.packet import PACKET

SWAP = PACKET.rule("options.swap", "Change weapons", "A change of weapon or item takes one attack.")
RETRIEVE = PACKET.rule("options.retrieve", "Pick up", "Picking something up takes the whole round.")
USE_ITEM = PACKET.rule(
    "options.use-item",
    "Use an item",
    "Using an item takes the whole round.",
    "An item is a name and a count, and may have dice that heal its user or an adjacent ally, or that hurt an "
    "adjacent enemy.",
)


class Swap(hand_actions.Swap):
    cost = "attack"


SWAP.verb(Swap)


class PutAway(hand_actions.PutAway):
    cost = "attack"


SWAP.verb(PutAway)


class Retrieve(hand_actions.Retrieve):
    cost = "round"


RETRIEVE.verb(Retrieve)


class UseItem(hand_actions.UseItem):
    cost = "round"


USE_ITEM.verb(UseItem)
