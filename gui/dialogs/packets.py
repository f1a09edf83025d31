"""The house rules as choices, each with what it means, and the full words of whichever was last touched."""

from collections.abc import Iterator
from html import escape

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QFrame,
    QGridLayout,
    QLineEdit,
    QRadioButton,
    QScrollArea,
    QSplitter,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from outflank.core.engine.packet import Packet, Rule, Setting
from outflank.core.model.battle import titled
from outflank.core.model.house import RuleSet
from outflank.core.report.rules import OUR_RULING
from outflank.core.rules import rulesets
from outflank.core.rules.registry import PACKETS
from outflank.gui.base import theme
from outflank.gui.base.words import caption, plain_label
from outflank.gui.widgets.rows import styled

_QUESTIONS = {
    "core": "How are attacks rolled?",
    "order": "Who goes first?",
    "packet": "What else is in play?",
    "always": "How does the board work?",
}
INDENT = 22  # pixels
COLUMNS = 3  # of the rules that are ticked one by one


def _meaning(packet: Packet) -> str:
    return packet.gist or packet.rules[0].text.partition(". ")[0].removesuffix(".") + "."


def _html(title: str, source: str, rules: list[Rule]) -> str:
    parts = [f"<h3>{escape(title)}</h3><p style='color:palette(tooltip-text)'>{escape(source)}</p>"]
    for rule in rules:
        ruling = f"<br><i style='color:palette(link-visited)'>{OUR_RULING} {escape(rule.ruling)}</i>"
        parts.append(f"<p><b>{escape(rule.title)}</b><br>{escape(rule.text)}{ruling * bool(rule.ruling)}</p>")
    return "".join(parts)


def _indented() -> tuple[QWidget, QVBoxLayout]:
    holder = QWidget()
    column = QVBoxLayout(holder)
    column.setContentsMargins(INDENT, 0, 0, 4)
    column.setSpacing(2)
    return holder, column


class SettingChoice(QWidget):
    """One setting: a button for each of its choices, or a field if it takes any text."""

    changed = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.buttons: dict[str, QRadioButton] = {}
        self.field = QLineEdit() if setting.read else None
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 2)
        column.setSpacing(1)
        column.addWidget(plain_label(setting.label))
        if self.field:
            self.field.setMaximumWidth(260)
            self.field.setAccessibleName(setting.label)
            self.field.textEdited.connect(self.changed)
            column.addWidget(self.field)
            return
        for choice, meaning in zip(setting.choices, setting.means or setting.choices, strict=True):
            self.buttons[choice] = QRadioButton(caption(titled(meaning)))
            self.buttons[choice].clicked.connect(self.changed)
            column.addWidget(self.buttons[choice])

    @property
    def value(self) -> str:
        return (
            self.field.text() if self.field else next(name for name, each in self.buttons.items() if each.isChecked())
        )

    def show_value(self, value: str) -> None:
        self.field.setText(value) if self.field else self.buttons[value].setChecked(True)


class PacketPage(QSplitter):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.words, self.area = QTextBrowser(), QScrollArea(widgetResizable=True)
        self.words.setAccessibleName("What the rule says")
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items: dict[str, QAbstractButton] = {}  # by the id of a packet, or of a rule that is switched alone
        self.settings: dict[str, SettingChoice] = {}
        self._wholes: dict[QCheckBox, list[QCheckBox]] = {}  # for a packet whose rules are switched alone
        self._explained: dict[QObject, str] = {}
        sheet = QWidget()
        column = QVBoxLayout(sheet)
        column.setSpacing(2)
        # These are nested while still empty, since a new parent has all the children styled again.
        self.area.setWidget(sheet)
        self.addWidget(self.area)
        self.addWidget(self.words)
        for role, question in _QUESTIONS.items():
            column.addWidget(plain_label(question, theme.BLUE, scale=1.2, bold=True))
            self._add_section(column, [each for each in PACKETS if each.role == role], role)
            column.addSpacing(14)
        column.addStretch(1)
        self.setSizes([620, 440])

    def _add_section(self, column: QVBoxLayout, packets: list[Packet], role: str) -> None:
        if role == "packet":
            for packet in sorted(packets, key=lambda each: each.title):
                self._add_settings(self._add_packet(column, packet, QCheckBox()), [packet])
            return
        group = QButtonGroup(self)
        for packet in packets if role != "always" else ():
            group.addButton(button := QRadioButton())
            self._add_packet(column, packet, button)
        self._add_settings(column, packets)

    def _add_packet(self, column: QVBoxLayout, packet: Packet, button: QAbstractButton) -> QVBoxLayout:
        """Add a packet's button and its meaning, and return the place under them."""
        button.setText(caption(packet.title))
        button.setFont(styled(button.font(), bold=True))
        self._explain(button, _html(packet.title, packet.source, packet.rules))
        holder, under = _indented()
        column.addWidget(button)
        column.addWidget(holder)
        if packet.switches and isinstance(button, QCheckBox):
            under.addLayout(self._single_rules(packet, button))
            return under
        needs = "".join(f" Only with {each.title}." for each in PACKETS if each.id == packet.needs)
        under.addWidget(plain_label(_meaning(packet) + needs, theme.MUTED, wrap=True))
        self._keep(packet.id, button)
        return under

    def _single_rules(self, packet: Packet, whole: QCheckBox) -> QGridLayout:
        grid = QGridLayout()
        self._wholes[whole] = boxes = [QCheckBox(caption(rule.title)) for rule in packet.rules]
        for number, (rule, box) in enumerate(zip(packet.rules, boxes, strict=True)):
            grid.addWidget(box, *divmod(number, COLUMNS))
            self._explain(box, _html(packet.title, packet.source, [rule]))
            self._keep(rule.id, box)
        whole.clicked.connect(lambda: self._tick_all(boxes))
        return grid

    def _add_settings(self, column: QVBoxLayout, packets: list[Packet]) -> None:
        for packet in packets:
            for setting in (each for each in packet.settings if each.id not in self.settings):
                self.settings[setting.id] = choice = SettingChoice(setting)
                choice.changed.connect(self.changed)
                self._explain(choice, _html(packet.title, packet.source, packet.rules))
                column.addWidget(choice)

    def _keep(self, part: str, button: QAbstractButton) -> None:
        self.items[part] = button
        button.clicked.connect(self._ticked)
        button.clicked.connect(lambda: self.words.setHtml(self._explained[button]))

    def _explain(self, widget: QWidget, html: str) -> None:
        self._explained[widget] = html
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn) and watched in self._explained:
            self.words.setHtml(self._explained[watched])
        return False

    def _tick_all(self, boxes: list[QCheckBox]) -> None:
        on = not all(each.isChecked() for each in boxes)
        for box in boxes:
            box.setChecked(on)
        self._ticked()

    def _ticked(self) -> None:
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        """Show how much of each packet is ticked, and only the settings that something in play reads."""
        for whole, boxes in self._wholes.items():
            state = any(each.isChecked() for each in boxes) + all(each.isChecked() for each in boxes)
            whole.setCheckState(Qt.CheckState(state))
        parts = set(self.parts())
        used = [each for each in PACKETS if each.role == "always" or parts.intersection(rulesets.parts_of(each))]
        for id, choice in self.settings.items():
            choice.setVisible(any(setting.id == id for packet in used for setting in packet.settings))

    def show_rules(self, rules: RuleSet) -> None:
        for part, item in self.items.items():
            item.setChecked(part in rules.parts)
        for id, value in rulesets.rulebook(rules).settings.items():
            self.settings[id].show_value(value)
        self._follow()
        self.words.setHtml(self._explained[next(item for item in self.items.values() if item.isChecked())])

    def parts(self) -> Iterator[str]:
        """The ids of what is ticked.

        They are in the registry's order, so that the same ticks make the same rule set.
        """
        every = (part for packet in PACKETS for part in rulesets.parts_of(packet))
        return (part for part in every if part in self.items and self.items[part].isChecked())
