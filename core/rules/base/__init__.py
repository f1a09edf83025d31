"""What every rule set shares."""
