"""How the program shows itself to the desktop, and takes files from it."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from outflank.resources import FOLDER

ICON = FOLDER / "icon.svg"


def open_outside(url: QUrl) -> None:
    """Hands a file to another program, which must not load the stand-alone app's libraries in place of its own."""
    ours = os.environ.get("LD_LIBRARY_PATH") if getattr(sys, "frozen", False) else None
    if ours:
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    QDesktopServices.openUrl(url)
    if ours:
        os.environ["LD_LIBRARY_PATH"] = ours


class Application(QApplication):
    # macOS hands over a double-clicked file as an event, where other systems put it on the command line.
    file_wanted = Signal(Path)

    def __init__(self) -> None:
        super().__init__(["outflank"])
        self.setApplicationName("Outflank")
        self.setDesktopFileName("outflank")  # Wayland finds the icon through the desktop entry
        self.setWindowIcon(QIcon(str(ICON)))
        if sys.platform == "win32" and not getattr(sys, "frozen", False):
            from ctypes import windll

            windll.shell32.SetCurrentProcessExplicitAppUserModelID("Outflank")  # or the taskbar shows Python's icon

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_wanted.emit(Path(event.file()))
            return True
        return super().event(event)
