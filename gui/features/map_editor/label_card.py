"""A small card on the board, for typing a label where it will stand."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QLineEdit

from outflank.core.board.map import LONGEST_LABEL, LONGEST_NOTE, Label
from outflank.core.board.squares import Square, square_name
from outflank.core.play.maps.drawing import with_label
from outflank.core.play.setup.remapping import redrawn
from outflank.core.play.setup.rooms import room_name
from outflank.gui.base.keys import ENTER
from outflank.gui.board.view import Board
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.controls import push_button, with_name
from outflank.gui.widgets.own_keys import keep_keys


class LabelCard(QFrame):
    def __init__(self, board: Board, controller: Controller) -> None:
        super().__init__(board, frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self._board, self._controller = board, controller
        self._at: Square = (0, 0)
        self.text = with_name("Label", QLineEdit(placeholderText="Label", maxLength=LONGEST_LABEL))
        self.note = with_name("Note", QLineEdit(placeholderText="Note, for you alone", maxLength=LONGEST_NOTE))
        self.secret = QCheckBox("Hidden from the players")
        grid = QGridLayout(self)
        grid.addWidget(self.text, 0, 0, 1, 2)
        grid.addWidget(self.note, 1, 0, 1, 2)
        grid.addWidget(self.secret, 2, 0)
        grid.addWidget(push_button("OK", self.keep, main=True), 2, 1)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        keep_keys(self, lambda key: True)
        board.pressed.connect(self.keep)
        controller.changed.connect(self.hide)

    def open_at(self, at: Square) -> None:
        label = next((each for each in self._controller.battle.map.labels if each.at == at), None)
        self._at = at
        self.text.setText(label.text if label else "")
        self.note.setText(label.note if label else "")
        self.note.setCursorPosition(0)
        rooms = self._controller.battle.rooms
        keyed = label is not None and any(each.key and each.name == room_name(label) for each in rooms)
        self.note.setEnabled(not keyed)
        self.note.setPlaceholderText("Its key is on the room’s card" if keyed else "Note, for you alone")
        if label:
            self.secret.setChecked(label.secret)
        self.adjustSize()
        corner = self._board.camera.pixel((at[0], at[1] + 1)).toPoint()
        room = self._board.size() - self.size()
        self.move(QPoint(max(0, min(corner.x(), room.width())), max(0, min(corner.y(), room.height()))))
        self.show()
        self.text.selectAll()
        self.text.setFocus()

    def keep(self) -> None:
        if self.isHidden():
            return
        text, note = (" ".join(field.text().split()) for field in (self.text, self.note))
        label = Label(self._at, text or "?" * bool(note), self.secret.isChecked() or not text, note)
        self.hide()
        self._controller.edit(
            f"The label at {square_name(self._at)} is written",
            lambda scene: redrawn(scene.battle, with_label(scene.battle.map, label)),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.keep()
        elif event.key() == Qt.Key.Key_Escape:
            self.hide()
            self._board.setFocus()
