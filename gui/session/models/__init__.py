"""Qt item models over the game in play."""
