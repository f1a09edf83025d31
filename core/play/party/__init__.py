"""The party between encounters: its members, what a fight does to them, and rest and repair."""
