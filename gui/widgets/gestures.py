"""The mouse's wheel and the trackpad: whole notches, two fingers that slide, and a pinch."""

from collections.abc import Callable
from math import inf
from time import monotonic

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

NOTCH = 120  # the angle of one, in Qt's units
FINEST_WHEEL = NOTCH // 8  # the smallest step of a mouse's wheel that turns smoothly
SLIDE_PAUSE = 0.25  # seconds without an event, after which a slide is over
ZOOM_STEP = 1.2  # how much closer one notch comes


def asks_for_zoom(event: QWheelEvent) -> bool:
    """Whether Ctrl is held. Windows sends a pinch in this form too."""
    return bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)


def zoom_factor(event: QWheelEvent) -> float:
    return float(ZOOM_STEP ** (event.angleDelta().y() / NOTCH))


class Wheel:
    """Reads one widget's wheel events, which a trackpad sends as well as a mouse."""

    def __init__(self) -> None:
        self._angle = 0
        self._slid_at = -inf

    def notches(self, event: QWheelEvent) -> int:
        """The whole notches that this event completes, away from the user. A Mac turns Shift+wheel sideways."""
        self._angle += event.angleDelta().y() or event.angleDelta().x()
        notches = int(self._angle / NOTCH)
        self._angle -= notches * NOTCH
        return notches

    def slide(self, event: QWheelEvent) -> QPoint | None:
        """The pixels by which two fingers have slid, or None for a mouse's wheel and for a zoom.

        `pixelDelta` does not tell them apart, as a Mac gives it for a mouse too. macOS and Wayland give fingers a
        phase. On Windows and X11, their only sign is a step that no wheel makes.
        """
        angle = event.angleDelta()
        if asks_for_zoom(event):
            return None
        if event.phase() != Qt.ScrollPhase.NoScrollPhase or angle.isNull():
            return event.pixelDelta()
        if angle.x() % FINEST_WHEEL or angle.y() % FINEST_WHEEL or monotonic() - self._slid_at < SLIDE_PAUSE:
            self._slid_at = monotonic()
            return angle / 2
        return None


class Pinch(QObject):
    """Calls `zoom` with how much closer a pinch on a widget has come, and the pixel that it is about."""

    def __init__(self, widget: QWidget, zoom: Callable[[float, QPointF], object]) -> None:
        super().__init__(widget)
        self._zoom = zoom
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent) or event.gestureType() != Qt.NativeGestureType.ZoomNativeGesture:
            return False
        self._zoom(1 + event.value(), event.position())
        return True
