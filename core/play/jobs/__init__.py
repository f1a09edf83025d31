"""Jobs: encounters that are made up for one party, at a measured danger."""
