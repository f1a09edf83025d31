"""Stat blocks, tables and dropped files."""
