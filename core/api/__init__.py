"""What scripts are offered through `outflank.core`, and the work that it shares with the commands."""
