"""The window's larger abilities. None knows the window or another feature: each is given a `Shell`."""
