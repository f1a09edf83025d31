"""The board: its view, its painters and its pointer."""
