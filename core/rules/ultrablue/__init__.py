"""Holmes Ultrablue."""
