"""The bestiary, formations and the party."""
