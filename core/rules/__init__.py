"""One module a packet, and the registry that puts them together."""
