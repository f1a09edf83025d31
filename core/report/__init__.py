"""What a card or a sheet says, as plain data."""
