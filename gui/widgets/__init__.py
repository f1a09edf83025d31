"""Small widgets that panels, dialogs and features are built from."""
