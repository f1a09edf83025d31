"""What all of the window stands on: the theme, icons, safe text and the user's folder."""
