"""The card of one room: its key, its treasure and who is in it. It is also where the first two are typed."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from outflank.core.board.map import LONGEST_NOTE
from outflank.core.english import kinds_counted
from outflank.core.model.battle import Battle, titled
from outflank.core.model.level import MOST_GOLD, Room
from outflank.core.play.game.exploring import met
from outflank.core.play.game.sides import odds_side
from outflank.core.play.setup.rooms import room_at, room_named, with_room
from outflank.gui.base import theme
from outflank.gui.base.keys import ENTER
from outflank.gui.base.words import plain_label
from outflank.gui.board.tool import Tool
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import side_by_side, unfocused, with_name
from outflank.gui.widgets.own_keys import keep_keys, protect_typing

_TO_A_MENU = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.MenuBarFocusReason)


def _party_room(battle: Battle) -> str:
    players = odds_side(battle)
    leader = next((each for each in battle.figures if each.side == players and each.standing), None)
    return room_at(battle, leader.at) if leader else ""


def _treasure_words(room: Room) -> str:
    worth = f"{room.gold:,} gp" * bool(room.gold)
    words = f"{room.treasure} ({worth})" if room.treasure and worth else room.treasure or worth
    return words and f"Treasure: {words}"


class _RoomPicker(Tool):
    """Shows the card of the room whose floor is pressed. It leaves the press for whatever else wants it."""

    def __init__(self, shell: Shell, card: "RoomCard") -> None:
        self._shell, self._card = shell, card

    def press(self, event: QMouseEvent) -> bool:
        board, battle, pixel = self._shell.board, self._shell.controller.battle, event.position()
        bare = board.pointer.figure_at(pixel) is None and board.pointer.door_at(pixel) is None
        self._card.pick(room_at(battle, board.camera.square(pixel)) if bare else "")
        return False

    def double_click(self, event: QMouseEvent) -> bool:
        return False


class RoomCard(QWidget):
    """Shows the room that was clicked, or else the one that the party has met, fights in or stands in."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._controller = shell, shell.controller
        self.room = Room("")
        self._picked = self._present = ""
        self._editing = False
        self.setAccessibleName("The room")
        self.title = plain_label(scale=1.25, bold=True, wrap=True)
        self.within = plain_label(colour=theme.MUTED, wrap=True)
        self.key, self.treasure = plain_label(wrap=True), plain_label(colour=theme.EMBER, wrap=True)
        self.taken = unfocused(QCheckBox("The party has it"))
        self.taken.clicked.connect(self._take)
        self.change = button("Edit", lambda: self.keep() if self._editing else self.edit(self.room.name))
        self.key_field = with_name(
            "Key", QPlainTextEdit(placeholderText="The key, for you alone", tabChangesFocus=True)
        )
        self.key_field.setFixedHeight(8 * self.fontMetrics().height())
        self.treasure_field = with_name("Treasure", QLineEdit(placeholderText="Treasure", maxLength=LONGEST_NOTE))
        self.gold_field = with_name("Its worth", QSpinBox(maximum=MOST_GOLD, suffix=" gp"), "What it is all worth")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(side_by_side(self.title, self.change, stretching=self.title))
        for widget in (self.within, self.key, self.treasure, self.taken, self.key_field):
            column.addWidget(widget)
        column.addLayout(side_by_side(self.treasure_field, self.gold_field, stretching=self.treasure_field))
        protect_typing(self)
        keep_keys(self, self._keeps)
        for watched in (self.key_field, self.treasure_field, self.gold_field, shell.window):
            watched.installEventFilter(self)
        shell.cards.add_card(self)
        shell.board.add_tool(_RoomPicker(shell, self))
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._focus_moved)
        self._controller.loaded.connect(self._begin_again)
        self._controller.changed.connect(self._follow_game)
        self._controller.view_changed.connect(self._refresh)
        self._follow_game()
        self._refresh()

    def pick(self, name: str) -> None:
        self.keep()
        self._picked = name
        self._refresh()

    def edit(self, name: str) -> None:
        """Open the fields on a room. What is typed is kept as soon as the focus leaves them."""
        self.pick(name)
        if self._editing:  # what was typed for another room has been refused
            return
        self.room, self._editing = self._stored(name), True
        self.key_field.setPlainText(self.room.key)
        self.treasure_field.setText(self.room.treasure)
        self.gold_field.setValue(self.room.gold)
        self._shell.side_panel.show_cards()
        self._refresh()
        self.key_field.setFocus()
        self.key_field.moveCursor(self.key_field.textCursor().MoveOperation.End)

    def keep(self) -> None:
        """Store what was typed, and close the fields. If it is refused, they stay open."""
        if self._editing and self._store_typed():
            self._editing = False
            self._shell.restore_focus()
            self._refresh()

    def _store_typed(self) -> bool:
        self.gold_field.interpretText()
        key, treasure = self.key_field.toPlainText().strip(), self.treasure_field.text().strip()
        room = replace(self._stored(self.room.name), key=key, treasure=treasure, gold=self.gold_field.value())
        return self._store(f"The key of {room.name} is written", room)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Store what was typed before a menu opens or the window closes, either of which may save or drop the game."""
        to_a_menu = isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() in _TO_A_MENU
        if self._editing and (to_a_menu or event.type() == QEvent.Type.Close):
            self._store_typed()
        return False

    def _stored(self, name: str) -> Room:
        return room_named(self._controller.battle, name)

    def _store(self, label: str, room: Room) -> bool:
        unchanged = room == self._stored(room.name)
        return unchanged or self._controller.edit(label, lambda scene: with_room(scene.battle, room))

    def _take(self, taken: bool) -> None:
        deed = "takes" if taken else "leaves"
        self._store(f"The party {deed} the treasure of {self.room.name}", replace(self.room, taken=taken))
        self._refresh()

    def _keeps(self, key: QKeyEvent) -> bool:
        """Keep every key for the fields but Save and Quit, which first store what was typed."""
        if key.matches(QKeySequence.StandardKey.Save) or key.matches(QKeySequence.StandardKey.Quit):
            self.keep()
        return self._editing

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Escape):
            self.keep()

    def _focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        if self._editing and old and self.isAncestorOf(old) and new and not self.isAncestorOf(new):
            self.keep()

    def _begin_again(self) -> None:
        self._picked, self._editing = "", False
        self._refresh()

    def _follow_game(self) -> None:
        """Find the room that play is in. When that changes, it takes the place of one that was clicked."""
        game, before = self._controller.game, self._present
        battle, players = game.battle, odds_side(game.battle)
        if battle.between_fights:
            self._present = next(iter(met(game.scene)), "") or _party_room(battle)
        else:
            foes = (each.group_name for each in game.scene.figures if each.side != players and battle.round)
            self._present = next(foes, "")
        if self._present != before and not self._editing:
            self._picked = ""

    def _name(self) -> str:
        controller, figure = self._controller, self._controller.figure
        if controller.fog:  # a job's keys are written for the player, and give nothing away
            return _party_room(controller.battle) * (controller.on_a_job and controller.battle.between_fights)
        if controller.game.fight_on and controller.subject:  # in a fight, the odds come first
            return ""
        if self._picked:
            return self._picked
        if figure and figure.waiting:
            return figure.group_name
        return "" if controller.battle.over else self._present

    def _refresh(self) -> None:
        battle, name, editing = self._controller.battle, self._name(), self._editing
        self._controller.room_shown = name
        self.room = room = self.room if editing or not name else self._stored(name)
        blank = not (room.key or room.treasure or room.gold)
        self.setVisible((editing and not self._controller.fog) or (bool(name) and not (blank and battle.fighting)))
        if self.isHidden():
            return
        told = not self._controller.fog  # of more than the key
        members = [each for each in battle.figures if told and each.group_name == room.name and each.standing]
        waiting = ", waiting" * any(each.waiting for each in members)
        self.title.setText(titled(room.name) if told else "This room")
        self.change.setVisible(told)
        self.change.setText("Done" if editing else "Edit")
        self.within.setText(kinds_counted(each.name for each in members) + waiting)
        self.key.setText(room.key or "No key or treasure yet." * blank)
        self.key.set_colour(theme.INK if room.key else theme.MUTED)
        self.treasure.setText(_treasure_words(room) * told)
        self.taken.setChecked(room.taken)
        self.within.setVisible(bool(members))
        self.key.setVisible(bool(self.key.text()) and not editing)
        for widget in (self.treasure, self.taken):
            widget.setVisible(bool(self.treasure.text()) and not editing)
        for field in (self.key_field, self.treasure_field, self.gold_field):
            field.setVisible(editing)
