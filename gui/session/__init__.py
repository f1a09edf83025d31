"""The state of one window: the open game, its file, and what is selected."""
