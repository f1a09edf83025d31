"""Measurements of speed and of the bots' strength. They are run by hand."""
