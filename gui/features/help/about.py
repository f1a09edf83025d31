"""The About box."""

import platform
from collections.abc import Callable
from importlib.metadata import version

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLabel, QWidget

from outflank.gui.base import theme
from outflank.gui.base.desktop import ICON
from outflank.gui.base.words import plain_label

CREDITS = (
    "The rules are other people’s, told here in our own words: What Price Glory, by Sham of Sham’s Grog ’n Blog; "
    "Evade, from The Jovial Priest; and Holmes Ultrablue.\n\n"
    "Sheets are set in Adobe’s Source Sans Pro and Source Serif Pro. "
    "The icons are from Material Design Icons and Font Awesome Free. "
    "Outflank is under the MIT licence, and uses Qt under the LGPL."
)


class About(QDialog):
    def __init__(self, parent: QWidget, show_credits: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Outflank")
        icon = QLabel()
        icon.setPixmap(QIcon(str(ICON)).pixmap(112))
        built_on = plain_label(f"Python {platform.python_version()}, Qt {qVersion()}, {platform.system()}", theme.MUTED)
        built_on.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        more = buttons.addButton("Credits and licences", QDialogButtonBox.ButtonRole.HelpRole)
        more.clicked.connect(self.reject)
        more.clicked.connect(show_credits)
        lines = (
            plain_label(f"Outflank {version('outflank')}", scale=1.7, bold=True),
            plain_label("A battle grid for old-school D&D that knows the house rules."),
            plain_label(CREDITS, theme.MUTED, wrap=True),
            built_on,
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(20, 20, 20, 14)
        grid.setSpacing(14)
        grid.setSizeConstraint(QGridLayout.SizeConstraint.SetFixedSize)
        grid.addWidget(icon, 0, 0, len(lines), 1, Qt.AlignmentFlag.AlignTop)
        for row, line in enumerate(lines):
            grid.addWidget(line, row, 1)
        grid.addWidget(buttons, len(lines), 0, 1, 2)
