"""The evening beside the board: each fight with its report, the treasure, and the experience to hand out."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QScrollArea, QSpinBox, QVBoxLayout, QWidget

from outflank.core.engine.scene import Scene
from outflank.core.files.writing import MARKDOWN
from outflank.core.model.battle import Battle, titled
from outflank.core.model.level import MOST_GOLD, Room
from outflank.core.play.setup.rooms import with_room
from outflank.core.report.cards import Row
from outflank.core.report.evening import FightTotal, adding_up
from outflank.core.report.markdown import evening_markdown
from outflank.core.work import Work
from outflank.gui.base import theme, user_data
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.keys import ENTER
from outflank.gui.base.words import caption, plain_label
from outflank.gui.session.file_prompts import export_file
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import close_button, side_by_side, unfocused, with_name
from outflank.gui.widgets.own_keys import keep_keys, protect_typing
from outflank.gui.widgets.rows import CardRows

_OWN_KEYS = (*ENTER, Qt.Key.Key_Escape, Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


class _Section(QWidget):
    """A heading over some widgets that are made afresh. It hides while there are none."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._widgets: list[QWidget] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 6, 0, 0)
        self._column.addWidget(plain_label(title, theme.MUTED, 0.92, bold=True))

    def fill(self, widgets: list[QWidget]) -> None:
        for old in self._widgets:
            old.hide()
            old.deleteLater()
        self._widgets = widgets
        for widget in widgets:
            self._column.addWidget(widget)
            widget.show()
        self.setVisible(bool(widgets))


class EveningPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._controller = shell, shell.controller
        self._fighting = False
        self.idle = IdleRunner(self, pause=0)
        self.setAccessibleName("The evening")
        self.total = plain_label(colour=theme.GREEN, scale=1.6, bold=True)
        self.sums, self.shares = CardRows(self._controller), CardRows(self._controller)
        self.fights, self.treasures = _Section("Fights"), _Section("Treasure that the party has")
        self.gold = with_name("Other treasure", QSpinBox(suffix=" gp"), "Treasure that belongs to no room")
        self.bonus = with_name("Bonus", QSpinBox(suffix=" XP"), "Whatever else you award")
        form = QFormLayout()
        for field in (self.gold, self.bonus):
            field.setMaximum(MOST_GOLD)
            field.setKeyboardTracking(False)
            field.valueChanged.connect(self._reward)
            form.addRow(field.accessibleName(), field)
        sheet = QWidget()
        column = QVBoxLayout(sheet)
        column.setContentsMargins(0, 0, 6, 0)
        for widget in (self.total, self.sums, self.shares):
            column.addWidget(widget)
        column.addSpacing(4)
        column.addLayout(form)
        column.addWidget(self.fights)
        column.addWidget(self.treasures)
        column.addStretch(1)
        self._lay_out(sheet)
        protect_typing(self)
        keep_keys(self, lambda key: key.key() in _OWN_KEYS)
        self._controller.changed.connect(self._follow)

    def _lay_out(self, sheet: QWidget) -> None:
        scroll = unfocused(QScrollArea(widgetResizable=True))
        scroll.setObjectName("cards")
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(sheet)
        title, keep = plain_label("The evening", scale=1.25, bold=True), self._shell.commands["update-party"]
        self.keep = button("Update the saved party…", keep.trigger, keep.toolTip())
        copy = button("Copy", self._copy, "The total, to paste into a message. It names no room or foe")
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 10, 8, 10)
        column.addLayout(side_by_side(title, None, close_button(self.dismiss, "Close (Esc)")))
        column.addWidget(scroll, 1)
        column.addWidget(self.keep)
        column.addLayout(side_by_side(copy, save := button("Save as Markdown…", self._save), stretching=save))

    def toggle(self) -> None:
        if self.isVisible():
            self.dismiss()
        else:
            self._shell.side_panel.open(self)
            self._fighting = self._controller.game.fight_on
            self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():
            self.idle.start(None)

    def dismiss(self) -> None:
        self._shell.side_panel.show_cards()
        self._shell.restore_focus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()

    def _follow(self) -> None:
        """Follow the game. It closes when a fight begins, as that needs the cards, and in the fog."""
        was, self._fighting = self._fighting, self._controller.game.fight_on
        if self.isVisible():
            begun = self._fighting and not was and not self._controller.game.can_redo
            self.dismiss() if begun or self._controller.fog else self._refresh()

    def _refresh(self) -> None:
        rewards = self._controller.battle.rewards
        for field, number in ((self.gold, rewards.gold), (self.bonus, rewards.bonus)):
            with QSignalBlocker(field):
                field.setValue(number)
        self.idle.start(self._showing_the_total())

    def _showing_the_total(self) -> Work[None]:
        game = self._controller.game
        total, rule = (yield from adding_up(game)), ("dungeon.experience",)
        self.total.setText(f"{total.total:,} XP")
        sums = {"Foes overcome": total.xp, "Treasure": total.gold, "Bonus": total.bonus}
        self.sums.show_rows([Row(name, f"{points:,}", rule) for name, points in sums.items()])
        shares = [
            Row(figure.name + ", half share" * half, f"{points:,}", rule) for figure, half, points in total.shares
        ]
        self.shares.show_rows([Row("Each one’s share", heading=True), *shares] if shares else [])
        self.fights.fill([self._fight(each) for each in total.fights])
        hoards = (room for room in game.battle.rooms if room.gold or room.treasure)
        self.treasures.fill([self._treasure(room, room in total.rooms) for room in hoards])
        self.keep.setVisible(user_data.party_path().exists())

    def _fight(self, fight: FightTotal) -> QWidget:
        chapter, row, words = fight.chapter, QFrame(), QVBoxLayout()
        words.setSpacing(0)
        words.addWidget(plain_label(f"{chapter.number}. {chapter.title}", bold=True, wrap=True))
        words.addWidget(plain_label(f"{titled(fight.result)} · {fight.xp:,} XP", theme.MUTED, 0.92, wrap=True))
        report = button("Report…", partial(self._shell.events.report_wanted.emit, chapter.number))
        line = side_by_side(report)
        line.insertLayout(0, words, 1)
        line.setContentsMargins(0, 0, 0, 0)
        row.setLayout(line)
        return row

    def _treasure(self, room: Room, counted: bool) -> QWidget:
        name = self.fontMetrics().elidedText(titled(room.name), Qt.TextElideMode.ElideRight, 150)
        box = unfocused(QCheckBox(caption(f"{name}, {room.gold:,} gp")))
        box.setChecked(counted)
        box.setEnabled(counted == room.taken)  # what a fight has just won is taken as the party goes on
        label = f"The party {'leaves' if room.taken else 'takes'} the treasure of {room.name}"
        changed = replace(room, taken=not room.taken)
        box.clicked.connect(lambda: self._edit(label, lambda scene: with_room(scene.battle, changed)))
        return box

    def _edit(self, label: str, change: Callable[[Scene], Battle]) -> None:
        if not self._controller.edit(label, change):
            self._refresh()

    def _reward(self) -> None:
        rewards = replace(self._controller.battle.rewards, gold=self.gold.value(), bonus=self.bonus.value())
        self._edit("The evening’s rewards are changed", lambda scene: replace(scene.battle, rewards=rewards))

    def _account(self) -> str:
        for field in (self.gold, self.bonus):
            field.interpretText()
        return evening_markdown(self._controller.game)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._account())

    def _save(self) -> None:
        account, name = self._account(), f"{self._controller.battle.title} - the evening"
        export_file(self, "Save the evening’s account", MARKDOWN, name, account.encode)
