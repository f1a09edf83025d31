"""`outflank import`."""
