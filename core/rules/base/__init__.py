"""What every rule set shares."""

# These add their verbs and hooks to the base packet, which is not whole without them.
from outflank.core.rules.base import actions, countdown, hand_actions, retreat

__all__ = ["actions", "countdown", "hand_actions", "retreat"]
