"""Evade."""
