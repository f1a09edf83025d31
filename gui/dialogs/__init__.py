"""Editors for a figure, an encounter and house rules."""
