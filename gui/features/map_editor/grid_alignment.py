"""Lining the grid up with a map's image: two clicks, on corners of the squares drawn there."""

from PySide6.QtCore import QLineF, QPoint, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter
from PySide6.QtWidgets import QComboBox, QSpinBox

from outflank.core.board.squares import FEET, Point
from outflank.core.files.maps.grid import fitted_to_image, grid_from_clicks, lined_up
from outflank.core.model.battle import Battle
from outflank.core.play.setup.pictures import picture_named
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.board.pointer import SLACK
from outflank.gui.board.tool import Tool
from outflank.gui.features.map_editor.notice import MapNotice
from outflank.gui.paint.ground import paint_image
from outflank.gui.paint.pictures import image_of
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.shell import Shell

STUDIED = 2048  # pixels of the image's longer side that are searched for its lines
BANDS = 8
CLOSE = 6  # squares that are in view at first, so that a corner can be hit
_FIRST = "Drag to pan. The wheel zooms."
_SECOND = "Now click the opposite corner."


def _strips(image: QImage, across: bool) -> list[bytes]:
    size = (image.width(), BANDS) if across else (BANDS, image.height())
    bands = image.scaled(*size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)
    grey = bands.convertToFormat(QImage.Format.Format_Grayscale8)
    data, stride = bytes(grey.constBits()), grey.bytesPerLine()
    return [data[band * stride :][: size[0]] if across else data[band::stride] for band in range(BANDS)]


class GridAlignment(Tool):
    plain_board = True

    def __init__(self, shell: Shell, notice: MapNotice) -> None:
        self._shell, self._notice, self.hint = shell, notice, _FIRST
        self._first: Point | None = None
        self._pointer: Point | None = None
        self._held: QPoint | None = None
        self._panning = self._found = False
        self.span = QSpinBox(minimum=1, maximum=100, prefix="a block ", suffix=" wide")
        self.span.setSpecialValueText("one square")
        self.span.setAccessibleName("Squares between the clicks")
        self.feet = QComboBox()
        self.feet.setAccessibleName("The size of the image’s squares")
        for feet in (FEET, 2 * FEET):
            self.feet.addItem(f"{feet} ft", feet)
        self._notice.open(
            "Click opposite corners of", self.span, plain_label("on the image. A square is"), self.feet, tool=self
        )
        plan = shell.controller.battle.map
        shell.board.camera.fit(
            ((plan.width - CLOSE) // 2, (plan.height - CLOSE) // 2, CLOSE, CLOSE), shell.board.size()
        )

    def press(self, event: QMouseEvent) -> bool:
        if left := event.button() == Qt.MouseButton.LeftButton:
            self._held, self._panning = event.position().toPoint(), False
        return left

    def move(self, event: QMouseEvent) -> bool:
        camera, pixel = self._shell.board.camera, event.position().toPoint()
        if self._held is not None and (self._panning or (pixel - self._held).manhattanLength() > SLACK):
            camera.pan(pixel - self._held)
            self._held, self._panning = pixel, True
        self._pointer = camera.point(event.position())
        return self._held is not None or not event.buttons()

    def release(self, event: QMouseEvent) -> bool:
        if self._held is None:
            return False
        shell, first, self._held = self._shell, self._first, None
        if self._panning:
            return True
        point = shell.board.camera.point(event.position())
        self._first, self.hint = (None, _FIRST) if first else (point, _SECOND)
        shell.board.add_tool(self)
        if first and shell.controller.edit("The grid is lined up", lambda scene: self._fit(scene.battle, first, point)):
            shell.board.fit()
            plan = shell.controller.battle.map
            how = "follows the image’s own lines" if self._found else "is as you clicked; corners far apart are surest"
            self._notice.open(f"The map is {plan.width} × {plan.height} squares. The grid {how}.")
        return True

    def _fit(self, battle: Battle, a: Point, b: Point) -> Battle:
        backdrop = battle.map.backdrop
        if backdrop is None or (picture := picture_named(battle.pictures, backdrop.picture)) is None:
            return battle
        guess, image = grid_from_clicks(backdrop, a, b, self.span.value()), image_of(picture, STUDIED)
        sharp = (
            None
            if image.isNull()
            else fitted_to_image(guess, _strips(image, True), _strips(image, False), self.span.value())
        )
        self._found = sharp is not None
        return lined_up(battle, sharp or guess, self.feet.currentData())

    def step_back(self) -> bool:
        if self._first:
            self._first, self.hint = None, _FIRST
            self._shell.board.add_tool(self)
        else:
            self._notice.dismiss()
        return True

    def paint(self, painter: QPainter) -> None:
        board, battle = self._shell.board, self._shell.controller.battle
        backdrop, dot = battle.map.backdrop, 1 / board.camera.scale
        if backdrop and (picture := picture_named(battle.pictures, backdrop.picture)):
            # The bare image, since the grid that is still wrong would be taken for its own.
            paint_image(painter, backdrop, picture, QRectF(*backdrop.place), dot)
        for x, y in filter(None, (self._first, self._pointer)):
            cross = [QLineF(x - 24 * dot, y, x + 24 * dot, y), QLineF(x, y - 24 * dot, x, y + 24 * dot)]
            stroke(painter, cross, pen(theme.tint(theme.WHITE, 0.7), 3 * dot))
            stroke(painter, cross, pen(theme.RED, dot))
        if self._first and self._pointer:
            (x1, y1), (x2, y2) = self._first, self._pointer
            painter.fillRect(QRectF(x1, y1, x2 - x1, y2 - y1).normalized(), theme.tint(theme.RED, 0.2))
