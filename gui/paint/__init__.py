"""Painting maps and figures, for the screen or for paper."""
