"""The game in play, and exact odds."""
