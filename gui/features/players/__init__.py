"""The players’ screen and fog."""
