"""The stand-alone app's first script."""

from outflank.gui.commands import main

main()
