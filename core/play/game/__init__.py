"""The game at the table: its history, its dice and questions, and the referee's overrides."""
