"""A figure's portrait, in a rounded frame."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from outflank.core.model.battle import Picture
from outflank.gui.paint.tokens import paint_portrait

STORED_SIDE = 256  # pixels


def paint_framed(painter: QPainter, picture: Picture, rect: QRectF) -> None:
    frame = QPainterPath()
    frame.addRoundedRect(rect, 6, 6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_portrait(painter, picture, frame)


class Portrait(QWidget):
    def __init__(self, side: int = 56) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.setAccessibleName("Portrait")
        self.setFixedSize(side, side)
        self.hide()

    def show_picture(self, picture: Picture | None) -> None:
        if picture != self.picture:
            self.picture = picture
            self.setVisible(picture is not None)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture:
            with QPainter(self) as painter:
                paint_framed(painter, self.picture, QRectF(self.rect()))
