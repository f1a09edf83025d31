"""`outflank simulate`."""
