"""Squares, arcs, walls, paths and sight: geometry that knows no figure and no rule."""
