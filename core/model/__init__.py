"""Figures, gear, dice and the state of a battle, as frozen records."""
