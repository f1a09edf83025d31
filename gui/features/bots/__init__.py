"""Bots in the window."""
