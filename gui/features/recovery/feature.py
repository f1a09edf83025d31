"""Starts the autosave and the handling of unexpected errors, and offers any fight that was cut off."""

from PySide6.QtCore import QTimer

from outflank.gui.features.recovery.autosave import Autosave, Recovery
from outflank.gui.features.recovery.error_handler import ErrorHandler
from outflank.gui.shell import Feature, Shell


class RecoveryFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        ErrorHandler(shell).catch_all()
        self._recovery = Recovery(shell, Autosave(shell))
        QTimer.singleShot(0, self, self._recovery.offer_next)
