"""The little that a feature may ask of the window."""
