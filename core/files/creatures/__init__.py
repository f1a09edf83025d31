"""Reading stat blocks and tables of creatures."""
