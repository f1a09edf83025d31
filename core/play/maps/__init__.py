"""Drawing maps, by hand or from a seed."""
