"""Autosaves, generations and locks."""
