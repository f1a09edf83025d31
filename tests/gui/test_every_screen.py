"""A walk through everything that the table of commands can open."""

from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollBar,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from helpers.scripted import battle, man, monster
from helpers.window_user import PARTY_FIRST, RIGHT, seed_rolling
from outflank.gui.board.layers import OVERLAYS

ODD = "Zoë <b>R&D|"
WHOLES = QAbstractSpinBox | QComboBox | QLineEdit | QAbstractItemView  # whose inner parts are Qt's own
CONTROLS = WHOLES | QAbstractButton | QAbstractSlider | QTextEdit | QPlainTextEdit
LAPTOP = 1280, 690  # 720, less a title bar


def walk(at, look):
    """Calls `look(command, window)` with each dialog, panel and menu open in turn."""

    def look_and_close():
        for each in QApplication.topLevelWidgets():
            if each.isVisible() and not isinstance(each, QFileDialog):
                look(name, each)
        for each in QApplication.topLevelWidgets():
            if each.isVisible() and isinstance(each, QDialog | QMenu):
                each.close()

    modal = QTimer(interval=20)
    modal.timeout.connect(
        lambda: (QApplication.activeModalWidget() or QApplication.activePopupWidget()) and look_and_close()
    )
    modal.start()
    try:
        for command in at.window.commands.declared:
            name, action = command.name, at.window.commands[command.name]
            if name not in ("dark", "fog", "fight") and (
                command.text.endswith("…") or (command.checked and name not in (*OVERLAYS, "set-up")) or name == "group"
            ):
                at.controller.select(*(figure.id for figure in at.battle.figures[:2]))
                action.trigger()
                at.rest()
                look_and_close()
                if action.isChecked():
                    action.trigger()
                at.board.step_back()
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for name in (at.battle.figures[0].name, (0, 0)):
            at.click(name, RIGHT)
            look_and_close()
    finally:
        modal.stop()


def parts(window):
    """Those on pages that are not in front too."""
    for tabs in window.findChildren(QTabWidget):
        for page in range(tabs.count()):
            tabs.setCurrentIndex(page)
    return [each for each in window.findChildren(QWidget) if each.window() is window]


def whose(widget):
    owners = [widget]
    while owners[-1].parentWidget():
        owners.append(owners[-1].parentWidget())
    ours = [type(each).__name__ for each in owners if type(each).__module__.startswith("outflank")]
    return f"{type(widget).__name__} in {'/'.join(ours[1::-1])}"


def nameless(window):
    labelled = [label.buddy() for label in window.findChildren(QLabel) if label.text()]
    for each in parts(window):
        if not isinstance(each, CONTROLS) or isinstance(each, QScrollBar | QHeaderView) or each.isHidden():
            continue
        inner = isinstance(each.parentWidget(), WHOLES) or each.objectName().startswith(("qt_", "Scroll"))
        worded = isinstance(each, QAbstractButton) and any(map(str.isalnum, each.text()))
        worded |= isinstance(each, QAbstractButton) and not each.isVisible() and each.icon().isNull()  # not yet
        if not (inner or worded or each.accessibleName() or each in labelled):
            yield whose(each)


def mangled(window):
    """Wherever Qt would take the odd name's tag for markup, or its ampersand for a shortcut."""
    for each in (window, *parts(window)):
        texts = [
            each.toolTip(),
            *(
                action.text() + action.toolTip() * (action.toolTip() != action.iconText())
                for action in each.findChildren(QAction)
            ),
        ]
        if isinstance(each, QAbstractButton) or (
            isinstance(each, QLabel) and (each.textFormat() != Qt.TextFormat.PlainText or each.buddy())
        ):
            texts.append(each.text())
        if isinstance(each, QTabWidget):
            texts += map(each.tabText, range(each.count()))
        if isinstance(each, QAbstractItemView) and (model := each.model()):
            texts += [str(model.index(row, 0).data(Qt.ItemDataRole.ToolTipRole)) for row in range(model.rowCount())]
        yield from (f"{whose(each)}: {text}" for text in texts if "<b>R&D" in text)


@pytest.mark.parametrize("fighting", [False, True])
def test_every_control_is_named_every_name_is_as_typed_and_all_fits_a_laptop(sit, fighting):
    side, foes = f"{ODD} side", f"{ODD} foes"
    made = battle(man(ODD, (2, 2), side=side, notes=ODD), monster(f"{ODD} 2", (3, 2), side=foes), title=ODD, notes=ODD)
    at, faults, seen = sit(made, seed_rolling(*PARTY_FIRST)), set(), set()
    at.window.resize(*LAPTOP)
    QApplication.clipboard().setText(f"{ODD}: AC 6, HD 1, hp 4, #AT 1, D 1-6, MV 120, ML 8")
    if fighting:
        at.key("F6")

    def look(command, window):
        seen.add(type(window))
        faults.update(f"no name: {each}" for each in nameless(window))
        faults.update(f"mangled: {each}" for each in mangled(window))
        least = window.minimumSize().expandedTo(window.minimumSizeHint())
        if least.width() > LAPTOP[0] or least.height() > LAPTOP[1]:
            faults.add(f"too large: {type(window).__name__} after {command}, {least.toTuple()}")

    walk(at, look)
    assert not faults, "\n".join(sorted(faults))
    assert len(seen) >= 8


def test_no_widget_overrides_event():
    """PySide crashes when any of such a widget's handlers raises. The application has no handlers of ours."""
    sources = (Path(__file__).parents[2] / "gui").rglob("*.py")
    assert [path.name for path in sources if "def event(" in path.read_text(encoding="utf-8")] == ["desktop.py"]
