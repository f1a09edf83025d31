"""Bots. They choose among legal actions, from what their side can see, and are never shown the seed."""
