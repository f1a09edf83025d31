"""The solo campaign: its pages, and its bar over the board."""
