"""Seeing that nothing is lost: earlier copies, the autosave and unexpected errors."""
