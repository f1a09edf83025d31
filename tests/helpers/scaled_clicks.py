"""Run by test_looks.py at one display scale. It finds squares by their colour in device pixels, and clicks there."""

import sys
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from outflank.core.play.game.game import Game
from outflank.gui.base import theme, user_data
from outflank.gui.base.theme import qcolor
from outflank.gui.window.window import Window

sys.path.append(sys.argv[1])
from helpers.scripted import battle, man

user_data.folder = lambda: Path(sys.argv[2])
app = QApplication([])
theme.install(app)
SQUARES = [(0, 0), (19, 0), (7, 11), (19, 19)]
window = Window(Game.of(battle(*(man(f"A{n}", at) for n, at in enumerate(SQUARES))), 1))
window.resize(1280, 720)
window.show()
app.processEvents()
image, right = window.board.grab().toImage(), 0
ratio, floor = image.devicePixelRatio(), qcolor(theme.FLOOR)
# The painted floor gives the map's edges, whatever the camera believes.
across = [x for x in range(image.width()) if floor in [image.pixelColor(x, image.height() // 4 + n) for n in (0, 5)]]
down = [y for y in range(image.height()) if floor in [image.pixelColor(image.width() // 2 + n, y) for n in (0, 5)]]
for figure in window.controller.battle.figures:
    for corner in ((0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8)):
        spans = zip((across, down), figure.at, corner, strict=True)
        pixel = QPointF(*(span[0] + (span[-1] - span[0]) * (at + part) / 20 for span, at, part in spans)) / ratio
        window.controller.select(None)
        for kind in (QMouseEvent.Type.MouseButtonPress, QMouseEvent.Type.MouseButtonRelease):
            left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
            app.sendEvent(window.board, QMouseEvent(kind, pixel, window.board.mapToGlobal(pixel), left, left, plain))
        right += window.controller.selected == figure.id
print(ratio, right, "of", 4 * len(SQUARES))
