"""Form fields that each stand for one key of an encounter file."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from outflank.core.model.gear import spoken

Changed = Callable[[], object]


class Field(NamedTuple):
    widget: QWidget
    value: Callable[[], Any]  # None leaves the key out


def number(value: int | None, changed: Changed, low: int, high: int, blank: str = "", suffix: str = "") -> Field:
    """Make a spin box. With `blank`, the step under `low` shows that text and stands for no value."""
    box = QSpinBox(minimum=low - bool(blank), maximum=high, suffix=suffix)
    box.setSpecialValueText(blank)
    box.setValue(box.minimum() if value is None else value)
    box.valueChanged.connect(lambda _: changed())
    return Field(box, lambda: None if box.value() < low else box.value())


def line(value: object, changed: Changed, hint: str = "", read: Callable[[str], Any] = str) -> Field:
    edit = QLineEdit("" if value is None else str(value), placeholderText=hint)
    edit.textChanged.connect(lambda _: changed())
    return Field(edit, lambda: read(edit.text().strip()) if edit.text().strip() else None)


def paragraphs(value: str, changed: Changed, hint: str = "", read: Callable[[str], Any] = str) -> Field:
    edit = QPlainTextEdit(value, placeholderText=hint, tabChangesFocus=True)
    edit.setFixedHeight(84)
    edit.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    edit.textChanged.connect(changed)
    return Field(edit, lambda: read(edit.toPlainText()) or None)


def choice(value: str | None, changed: Changed, known: Iterable[str], blank: str = "") -> Field:
    """Make a list to pick from. If `known` is a mapping, its values are the words that are shown."""
    box = QComboBox(maxVisibleItems=30)
    if blank:
        box.addItem(blank, None)
    for name in known:
        box.addItem(known[name] if isinstance(known, Mapping) else spoken(name), name)
    box.setCurrentIndex(max(0, box.findData(value)))
    box.currentIndexChanged.connect(lambda _: changed())
    return Field(box, box.currentData)


def suggestion(value: str, changed: Changed, known: Iterable[str]) -> Field:
    box = QComboBox(editable=True)
    box.addItems(list(known))
    box.setEditText(value)
    box.editTextChanged.connect(lambda _: changed())
    return Field(box, box.currentText)


def flag(value: bool, changed: Changed, text: str) -> Field:
    box = QCheckBox(text)
    box.setChecked(value)
    box.toggled.connect(lambda _: changed())
    return Field(box, box.isChecked)


def tick_name(entry: str | dict[str, Any]) -> str:
    """Return the word that stands for a list's entry. A condition with a length or a source is a table."""
    return entry if isinstance(entry, str) else str(entry["name"])


def ticks(value: Iterable[str | dict[str, Any]], changed: Changed, known: Iterable[str]) -> Field:
    ticked = set(map(tick_name, value))
    holder, boxes = QWidget(), {name: flag(name in ticked, changed, spoken(name)) for name in known}
    grid = QGridLayout(holder)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(2)
    for place, (name, box) in enumerate(boxes.items()):
        box.widget.setObjectName(name)
        grid.addWidget(box.widget, *divmod(place, 4))
    return Field(holder, lambda: [name for name, box in boxes.items() if box.value()])


def show_ticks(holder: QWidget, boxes: Sequence[QCheckBox], hidden: Collection[str]) -> bool:
    """Hide some of the ticks and close up the rest. Returns whether any is left."""
    grid, shown = holder.layout(), [box for box in boxes if box.objectName() not in hidden]
    assert isinstance(grid, QGridLayout)
    if shown != [box for box in boxes if not box.isHidden()] or not shown:
        for box in boxes:
            grid.removeWidget(box)
            box.setVisible(box in shown)
        for place, box in enumerate(shown):
            grid.addWidget(box, *divmod(place, 4))
    return bool(shown)


def tick_list(value: Iterable[str], changed: Changed, known: Iterable[str]) -> Field:
    listing, items = QListWidget(), []
    for name in known:
        items.append(QListWidgetItem(name, listing))
        items[-1].setCheckState(Qt.CheckState.Checked if name in value else Qt.CheckState.Unchecked)
    listing.itemChanged.connect(lambda _: changed())
    return Field(listing, lambda: [item.text() for item in items if item.checkState() == Qt.CheckState.Checked])
