"""Exact odds, found by running the rules once for each fall of the dice."""
