"""Encounter text and saved battles."""
