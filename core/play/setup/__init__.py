"""Edits to a battle that take no dice: placing figures, changing the rules, and replacing the map."""
