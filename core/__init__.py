"""The rules engine. It imports no Qt, and exports nothing yet: scripts use the commands."""
