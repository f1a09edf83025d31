"""The main window, which lays out the panels and installs the features."""
