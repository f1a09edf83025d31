"""The stand-alone app's main script."""

from outflank.gui.commands import main

main()
