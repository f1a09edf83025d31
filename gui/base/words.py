"""Putting text on screen so that a referee's own words are never taken for markup."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

from outflank.core.engine.packet import Rulebook
from outflank.core.report.rules import OUR_RULING, rule_named
from outflank.gui.base import theme


def tooltip(book: Rulebook, rules: Iterable[str] = (), lead: str = "") -> str:
    parts = [f"<p>{escape(lead).replace(chr(10), '<br>')}</p>"] if lead else []
    for id in dict.fromkeys(rules):
        if rule := rule_named(book, id):
            ruling = f"<br><i style='color:{theme.VIOLET}'>{OUR_RULING} {escape(rule.ruling)}</i>" * bool(rule.ruling)
            heading = f"<b>{escape(rule.title)}</b> <span style='color:{theme.MUTED}'>{id}</span>"
            parts.append(f"<p>{heading}<br>{escape(rule.text)}{ruling}</p>")
    return "".join(parts)


def caption(text: str) -> str:
    """Escape text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def colour_label(label: QLabel, colour: str) -> None:
    palette, colour = label.palette(), theme.now(colour)
    if palette.color(QPalette.ColorRole.WindowText) != QColor(colour):
        palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
        label.setPalette(palette)


def plain_label(
    text: str = "", colour: str = theme.INK, scale: float = 1, bold: bool = False, wrap: bool = False
) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    font = label.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    label.setFont(font)
    colour_label(label, colour)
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
