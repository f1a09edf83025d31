"""Keeping files safe: earlier copies, and the autosave."""
