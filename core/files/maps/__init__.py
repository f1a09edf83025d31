"""Reading the maps of other programs."""
