"""Reading and writing files: encounters, saved battles, the party, the bestiary, and other programs' files."""
