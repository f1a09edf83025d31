"""Drawing and importing maps."""
