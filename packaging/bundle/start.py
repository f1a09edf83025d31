"""The stand-alone app's main script."""

from outflank.gui.main import main

main()
