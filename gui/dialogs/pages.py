"""Tabs of labelled fields, which track what was changed and close up around hidden fields."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QLabel, QSizePolicy, QTabWidget, QWidget

from outflank.core.model.battle import titled
from outflank.gui.base.words import plain_label
from outflank.gui.dialogs.fields import Field, show_ticks, tick_name
from outflank.gui.widgets.rows import RIGHT

NARROWEST = 96  # pixels, for a field


class _Row(NamedTuple):
    form: QFormLayout
    heading: QLabel  # takes the label of the first field that is shown
    cells: list[tuple[str, QLabel]]


class Pages(QTabWidget):
    changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.fields: dict[str, Field] = {}
        self.labels: dict[str, str] = {}
        self._rows: list[_Row] = []
        self._ticks: dict[str, list[QCheckBox]] = {}
        self._first: dict[str, Any] = {}
        self._mixed: set[str] = set()
        self._touched: dict[str, set[str]] = {}  # for a field of ticks, with the words that were touched

    def hidden_keys(self) -> set[str]:
        """Return the keys, and the words among ticks, to hide. Their values are kept."""
        raise NotImplementedError

    def _add_page(self, title: str) -> None:
        page = QWidget()
        self._form = QFormLayout(page)
        self.addTab(page, title)

    def _add_row(self, *cells: tuple[str, str, Field]) -> None:
        """Add a row to the last page. A cell is a key, its label and its field."""
        layout, row = QHBoxLayout(), _Row(self._form, plain_label(), [])
        for key, text, field in cells:
            self.fields[key], self.labels[key] = field, text or key
            if text:
                field.widget.setAccessibleName(text)
            if boxes := field.widget.findChildren(QCheckBox):
                self._ticks[key] = boxes
            elif text:
                # Fields share their row equally, whatever they hold, and so stand in columns.
                field.widget.setSizePolicy(QSizePolicy.Policy.Ignored, field.widget.sizePolicy().verticalPolicy())
                field.widget.setMinimumWidth(field.widget.minimumSizeHint().width() if len(cells) > 3 else NARROWEST)
            row.cells.append((key, plain_label(text)))
            layout.addWidget(row.cells[-1][1])
            layout.addWidget(field.widget, 1)
        self._form.addRow(row.heading, layout)
        self._rows.append(row)

    def track_changes(self, each_keys: Sequence[dict[str, Any]]) -> None:
        """Remember the fields' first values, and put in italics those in which the figures differ."""
        self._first = {key: field.value() for key, field in self.fields.items()}
        self._mixed = {key for key in self.fields if any(each.get(key) != each_keys[0].get(key) for each in each_keys)}
        for key in self._mixed:
            self._set_italic(self.fields[key].widget, True)
        self.arrange()

    @staticmethod
    def _set_italic(widget: QWidget, on: bool) -> None:
        # A font that is set does not reach the text of a box that can be typed in.
        widget.setStyleSheet(f"{type(widget).__name__}, QCheckBox, QLineEdit {{ font-style: italic; }}" * on)

    def _changed(self) -> None:
        for key, first in self._first.items():
            if (value := self.fields[key].value()) != first:
                self._touched.setdefault(key, set()).update(set(value) ^ set(first) if key in self._ticks else ())
                self._set_italic(self.fields[key].widget, False)
        self.arrange()
        self.changed.emit()

    def changes(self, keys: dict[str, Any]) -> dict[str, Any]:
        """Return new values for the edited keys. One that was changed back counts only if the figures differed."""
        found = {}
        for key, words in self._touched.items():
            value = self.fields[key].value()
            if key in self._ticks:
                kept = [each for each in keys.get(key, ()) if tick_name(each) not in words.difference(value)]
                found[key] = [*kept, *sorted(words.intersection(value).difference(map(tick_name, kept)))]
            elif value != self._first[key] or key in self._mixed:
                found[key] = value
        return found

    def arrange(self) -> None:
        """Hide and show the fields, and line up their labels in columns."""
        hidden = self.hidden_keys()
        for key, boxes in self._ticks.items():
            if not show_ticks(self.fields[key].widget, boxes, hidden):
                hidden.add(key)
        columns: dict[tuple[QFormLayout, int, int], list[QLabel]] = {}
        for form, heading, cells in self._rows:
            shown = [(key, label) for key, label in cells if key not in hidden]
            form.setRowVisible(heading, bool(shown))
            heading.setText(titled(shown[0][1].text()) if shown else "")
            for key, label in cells:
                self.fields[key].widget.setVisible(key not in hidden)
                label.setVisible(bool(label.text()) and (key, label) in shown[1:])
            for place, (_, label) in enumerate(shown[1:]):
                columns.setdefault((form, len(shown), place), []).append(label)
        for labels in columns.values():
            widest = max(label.fontMetrics().horizontalAdvance(label.text()) for label in labels)
            for label in labels:
                label.setAlignment(RIGHT)
                label.setFixedWidth(widest + 10)
