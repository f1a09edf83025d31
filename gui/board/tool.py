"""A tool on the board: it is offered the mouse and keys before the pointer, and paints over the board."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

_KEYS = ("Up", "PageUp", "Right", "PageDown", "Down", "End", "Left", "Home")  # as on the number pad
WAYS: dict[int, int] = {Qt.Key[f"Key_{name}"]: facing for facing, name in enumerate(_KEYS)}


class Tool:
    """Something that takes over the mouse and keys on the board.

    Each handler returns whether it used the event. What no tool uses goes to the pointer.
    """

    hint = ""  # if set, it takes the place of the line of advice over the board
    plain_board = False  # whether the board is painted without its overlays meanwhile
    tooltips = True  # whether the board shows them meanwhile
    own_keys: tuple[Qt.Key, ...] = ()  # the window's shortcuts that go to `key` meanwhile

    def press(self, event: QMouseEvent) -> bool:
        return False

    def move(self, event: QMouseEvent) -> bool:
        return False

    def release(self, event: QMouseEvent) -> bool:
        return False

    def double_click(self, event: QMouseEvent) -> bool:
        return self.press(event)

    def wheel(self, event: QWheelEvent, notches: int) -> bool:
        """Handle the mouse's wheel. One that turns smoothly sends several events for each whole notch."""
        return False

    def key(self, event: QKeyEvent) -> bool:
        return False

    def turn(self, eighths: int) -> bool:
        """Handle Q and E, which turn by eighths of a circle."""
        return False

    def confirm(self) -> bool:
        """Handle Enter."""
        return False

    def step_back(self) -> bool:
        """Handle Esc."""
        return False

    def paint(self, painter: QPainter) -> None:
        """Paint in squares, over everything else."""
