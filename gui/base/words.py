"""Putting text on screen so that a referee's own words are never taken for markup."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

from outflank.core.engine.packet import Rulebook
from outflank.core.report.rules import OUR_RULING, rule_named
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor


def tooltip_text(text: str) -> str:
    """A tooltip of plain text, which wraps."""
    return f"<p>{escape(text).replace(chr(10), '<br>')}</p>"


def tooltip(book: Rulebook, rules: Iterable[str] = (), lead: str = "") -> str:
    parts = [tooltip_text(lead)] if lead else []
    for id in dict.fromkeys(rules):
        if rule := rule_named(book, id):
            ruling = f"<br><i style='color:palette(link-visited)'>{OUR_RULING} {escape(rule.ruling)}</i>" * bool(
                rule.ruling
            )
            heading = f"<b>{escape(rule.title)}</b> <span style='color:palette(tooltip-text)'>{id}</span>"
            parts.append(f"<p>{heading}<br>{escape(rule.text)}{ruling}</p>")
    return "".join(parts)


def caption(text: str) -> str:
    """Escape text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


class Label(QLabel):
    """A label of plain text, whose colour follows the theme."""

    def __init__(self, text: str, colour: Colour) -> None:
        self._colour = colour
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.set_colour(colour)

    def set_colour(self, colour: Colour) -> None:
        self._colour, palette, now = colour, self.palette(), qcolor(colour)
        if palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.WindowText) != now:
            palette.setColor(QPalette.ColorRole.WindowText, now)
            self.setPalette(palette)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # which follows a change of theme
            self.set_colour(self._colour)
        super().changeEvent(event)


def plain_label(
    text: str = "", colour: Colour = theme.INK, scale: float = 1, bold: bool = False, wrap: bool = False
) -> Label:
    label = Label(text, colour)
    label.setWordWrap(wrap)
    font = label.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    label.setFont(font)
    return label


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def complain(parent: QWidget, title: str, error: object) -> None:
    message_box(parent, title, str(error)).open()


def confirmed(parent: QWidget, title: str, question: str) -> bool:
    box, button = message_box(parent, title, question), QMessageBox.StandardButton
    box.setStandardButtons(button.Yes | button.Cancel)
    box.setDefaultButton(button.Cancel)
    return box.exec() == button.Yes
