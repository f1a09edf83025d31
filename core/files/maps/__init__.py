"""Maps from other programs."""
