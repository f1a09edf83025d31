"""Someone at the real window, who has only the mouse and the keys."""

from itertools import count

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QListView, QMenu

from outflank.core.board.squares import centre
from outflank.core.model.dice import seeded_die
from outflank.gui.base.idle import IdleRunner

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


def seed_rolling(*dice):
    """A seed whose first dice, given as (sides, face), fall so."""
    return next(
        seed for seed in count() if all(seeded_die(seed, n, sides) == face for n, (sides, face) in enumerate(dice))
    )


PARTY_FIRST = ((6, 6), (6, 1))
FOES_FIRST = ((6, 1), (6, 6))


def button(within, text):
    found = [each for each in within.findChildren(QAbstractButton) if each.isVisible() and each.text() == text]
    assert found, (
        f"no {text!r} among {[each.text() for each in within.findChildren(QAbstractButton) if each.isVisible()]}"
    )
    return found[0]


def click(widget, at=None):
    QTest.mouseClick(widget, LEFT, PLAIN, at or widget.rect().center())


def retype(widget, text):
    widget.setFocus()
    QTest.keyClick(widget, Qt.Key.Key_A, CTRL)
    QTest.keyClick(widget, Qt.Key.Key_Backspace)
    QTest.keyClicks(widget, text)


def when_asked(answer):
    """Have the next modal dialog answered as soon as it is up."""
    already_up = QApplication.activeModalWidget()

    def look():
        dialog = QApplication.activeModalWidget()
        QTimer.singleShot(5, look) if dialog in (None, already_up) else answer(dialog)

    QTimer.singleShot(0, look)


def will_name(path):
    def name(dialog):
        assert isinstance(dialog, QFileDialog)
        # As typing would. A file that has the suggested name is selected, and would be taken in place of the text.
        dialog.findChild(QListView, "listView").clearSelection()
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        dialog.accept()

    when_asked(name)


class Tally(QObject):
    """Counts the input events that reach any window, as actions.

    A click, a drag, a turn of the wheel or a key is one. So is a number or a word typed into a field, with its Enter.
    """

    def __init__(self, parent):
        super().__init__(parent)
        self.actions = 0
        self._down = set()  # an event is seen again by each widget that it passes through
        self._typing = False
        self._wheel = None
        QApplication.instance().installEventFilter(self)

    def eventFilter(self, watched, event):
        kind = event.type()
        if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            self._press("mouse")
        elif kind == QEvent.Type.MouseButtonRelease:
            self._down.discard("mouse")
        elif kind == QEvent.Type.Wheel and "mouse" not in self._down:
            self.actions += event is not self._wheel
            self._wheel, self._typing = event, False
        elif kind in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            self._key(event)
        elif kind == QEvent.Type.KeyRelease:
            self._down.discard(event.key())
        return False

    def _press(self, what, goes_on=False, typing=False):
        if what not in self._down:
            self._down.add(what)
            self.actions += not goes_on
            self._typing = typing

    def _key(self, event):
        key, text = event.key(), event.text()
        if key not in (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta):
            field = QApplication.focusWidget()
            in_field = field is not None and field.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
            letter = text.isdigit() or (in_field and text != "" and text.isprintable())
            ends = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            self._press(key, self._typing and in_field and (letter or ends), letter)


class Referee:
    def __init__(self, window, qtbot):
        self.window, self.board, self.controller, self._qtbot = window, window.board, window.controller, qtbot
        self._tally = None

    @property
    def actions(self):
        """Since it was set to 0, which starts the count."""
        return self._tally.actions

    @actions.setter
    def actions(self, number):
        self._tally = self._tally or Tally(self.window)
        self._tally.actions = number

    def __getitem__(self, name):
        return next(figure for figure in self.battle.figures if figure.name == name)

    @property
    def battle(self):
        return self.controller.battle

    @property
    def log(self):
        """Up to the moment shown."""
        lines = self.window.log.model()
        return [lines.index(row).data() for row in range(lines.past)]

    @property
    def card(self):
        self.rest()
        return self.window.cards.action

    @property
    def rows(self):
        return {row.label: row.value for row in self.card.rows.rows}

    @property
    def options(self):
        return {option.label: option for option in self.card.options.options}

    @property
    def callouts(self):
        """The words painted on the board."""
        self.rest()
        drawn = self.board.frame.callouts
        return [text for _, text, _ in drawn.pills] + [text for _, lines, _ in drawn.boxes for text, _ in lines]

    @property
    def refusal(self):
        return self.window.hint.refusal

    @property
    def dialog(self):
        return self.window.editors.dialog

    def rest(self):
        QApplication.processEvents()
        runners = (self.board.frame.idle, *self.window.cards.findChildren(IdleRunner))
        self._qtbot.waitUntil(lambda: not any(each.busy for each in runners))
        QApplication.processEvents()

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def pixel(self, where):
        """Of a figure's name, a square, or a point with a fraction in it."""
        point = self[where].centre if isinstance(where, str) else centre(where) if isinstance(where[0], int) else where
        return self.board.camera.pixel(point).toPoint()

    def colour_at(self, point):
        self.rest()
        return self.board.grab().toImage().pixelColor(self.pixel(point))

    def _move(self, pixel):
        QTest.mouseMove(self.window.windowHandle(), self.board.mapTo(self.window, pixel))

    def _mouse(self, deed, pixel, which=LEFT, modifier=PLAIN):
        deed(self.window.windowHandle(), which, modifier, self.board.mapTo(self.window, pixel))

    def point(self, where):
        self._move(self.pixel(where))

    def click(self, where, which=LEFT, modifier=PLAIN):
        self.point(where)
        self._mouse(QTest.mouseClick, self.pixel(where), which, modifier)

    def double_click(self, where):
        self.point(where)
        self._mouse(QTest.mouseDClick, self.pixel(where))

    def hold(self, start, end, modifier=PLAIN):
        self.point(start)
        self._mouse(QTest.mousePress, self.pixel(start), LEFT, modifier)
        self._held_at = self.pixel(end)
        self._move(self._held_at)

    def let_go(self, modifier=PLAIN):
        self._mouse(QTest.mouseRelease, self._held_at, LEFT, modifier)

    def drag(self, start, end, modifier=PLAIN):
        self.hold(start, end, modifier)
        self.let_go(modifier)

    def wheel(self, where, notches):
        at = QPointF(self.pixel(where))
        phase, none = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
        event = QWheelEvent(
            at, self.board.mapToGlobal(at), QPoint(), QPoint(0, 120 * notches), none, PLAIN, phase, False
        )
        QApplication.sendEvent(self.board, event)

    def _come_back(self):
        if not self.window.isActiveWindow():
            with self._qtbot.waitActive(self.window):
                self.window.activateWindow()

    def key(self, key, modifier=PLAIN):
        self._come_back()
        QTest.keyClick(self.window.windowHandle(), getattr(Qt.Key, f"Key_{key}"), modifier)

    def type(self, number):
        for key in (*str(number), "Return"):
            self.key(key)

    def write(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def leave_the_board(self):
        QTest.mouseMove(self.window.windowHandle(), QPoint(self.window.width() - 3, self.window.height() - 3))

    def press(self, text):
        self.leave_the_board()
        self.rest()
        self.pick("More", text) if self._is_under_more(text) else click(button(self.window, text))

    def _is_under_more(self, text):
        """Whether the strip had no room for that button."""
        menus = [each.menu() for each in self.window.strip.flow.widgets if each.isVisible() and each.text() == "More"]
        return any(entry.text().partition("\t")[0] == text for menu in menus for entry in menu.actions())

    def choose(self, label):
        """An option on the attack card."""
        self.leave_the_board()
        listing = self.card.options
        if self.options[label] not in listing.lines:  # it is ruled out, and so folded away
            click(listing, listing.line(len(listing.lines) - 1).center())
        click(listing, listing.line(listing.lines.index(self.options[label])).center())

    def pick(self, text, *path):
        """An entry of the menu under a button."""
        if self._is_under_more(text):
            text, path = "More", (text, *path)
        opener = button(self.window, text)
        menu = opener.menu()
        click(opener)
        self.pick_from(menu, *path)
        QApplication.processEvents()
        if isinstance(QApplication.activeWindow(), QMenu):  # off screen, a closed menu keeps the keys
            self.window.activateWindow()
            self._qtbot.waitUntil(lambda: QApplication.activeWindow() is self.window)

    def pick_from(self, menu, *path):
        for text in path:
            entry = next(each for each in menu.actions() if each.text().replace("&", "").partition("\t")[0] == text)
            click(menu, menu.actionGeometry(entry).center())
            if submenu := QMenu.menuInAction(entry):
                menu = submenu
                self._qtbot.waitUntil(menu.isVisible)

    def skip_to(self, side, kind):
        for _ in range(20):
            if self.battle.turn.side == side and kind in self.battle.turn.allows:
                return
            self.key("Space", SHIFT)
        raise AssertionError(f"{side} never had a turn for {kind}")

    def use_rules(self, title):
        box = self.window.rules_box
        box.showPopup()
        view = box.view()
        view.setCurrentIndex(box.model().index(box.findText(title), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
