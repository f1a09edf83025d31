"""A seeded random user, who clicks, drags, types and undoes in whatever the program puts on the screen."""

import shutil
from collections import Counter, deque
from random import Random

from PySide6.QtCore import QPoint, QPointF, Qt, QThread, QTimer
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from helpers import long_game
from helpers.scripted import DATA
from helpers.window_user import CTRL, LEFT, PLAIN, RIGHT
from outflank.gui.base.waiting import ProgressDialog

SHIFT = Qt.KeyboardModifier.ShiftModifier
FIELDS = (QLineEdit, QAbstractSpinBox, QPlainTextEdit)
CONTROLS = (*FIELDS, QAbstractButton, QComboBox, QTabBar, QSlider, QAbstractItemView)
WORDS = ("", "0", "1", "3", "12", "20", "-4", "999999", "2d6+1", "orc", "6 goblins", "sword", "<b>x</b> & y", "x" * 90)
KEYS = ("Return", "Return", "Escape", "Tab", "Left", "Right", "Up", "Down", "Delete", "Backspace", *"1590QEWRTVG")
PASTED = (
    "3 Gnolls: AC 5, HD 2, hp 9, #AT 1, D 2-8, MV 90' (30'), Save F2, ML 8",
    "name,ac,hd\nRat <i>,9,1",
    "2. Larder. 2 Ghouls: AC 6, HD 2*, #AT 3, D 1-3/1-3/1-3 + paralysis, ML 9. A sack holds 40 gp.\n\n3. Empty.",
    "a\0b",
    "",
)
FILES = (
    *("skirmish.toml", "menagerie.toml", "crypt.toml", "format-1/house-rules.toml", "format-1/pictured.outflank"),
    *("importing/party.csv", "importing/party.xls", "importing/foundry-actor.json"),
    *("maps/cropped.dd2vtt", "maps/one-page.json", "maps/donjon.json"),
)
_PLAY = "end-turn roll roll no group bot-side bot-round target option actions suggest undo redo"
# For each pursuit, the commands that it uses. One who used them all would never stay long enough to get far.
PURSUITS = {
    "every command": "",
    "powers": f"{_PLAY} fight fight edit saves conditions hit-points danger change-roll",
    "exploring": f"{_PLAY} explore explore listen search pass-turn wanderers wanderers-check evening declare fog",
    "campaign": f"{_PLAY} campaign campaign carry-on fight bot-end explore",
    "files": "paste paste import import import-map open print print export export-roster save generate party roll",
}


class RandomUser:
    """It touches no file outside `folder`."""

    def __init__(self, window, seed, folder, pursuit="every command"):
        self.window, self.random, self.folder = window, Random(seed), folder
        self.lately = deque(maxlen=8)
        self.commands_used = set()
        self.reached = Counter()  # the windows that it has worked in, and the rules of what it has played
        self._commands = PURSUITS[pursuit].split() or sorted(set(window.commands) - {"quit"})
        self._deck = []
        self._moment = None
        # Habits differ by seed. Seed 0 is the one that always runs, and so hurries through the menus.
        self._habits = [self.random.choice((1, 3, 9)) for _ in range(8)] if seed else (9, 7, 4, 4, 3, 1, 1, 1)
        self._fickleness = 0.02 + self._habits[0] / 90  # the chance that it shuts a window that it could work in
        if PURSUITS[pursuit]:
            self._habits, self._fickleness = (6, 4, 3, 5, 1, 1, 1, 1 if pursuit == "files" else 8), 0.03
        folder.mkdir()
        for name in FILES:
            shutil.copy(DATA / name, folder)
        (folder / "picture.png").write_bytes(long_game.png(seed, 120))
        # A message box or a menu can run a loop of its own, inside the click that opened it.
        self._watch = QTimer(interval=2)
        self._watch.timeout.connect(self._when_blocked)
        self._depth = QThread.currentThread().loopLevel()

    def file_dialog(self):
        """Stands in for the system's."""
        user, random = self, self.random

        class Dialog(QFileDialog):
            @staticmethod
            def getOpenFileName(_parent, _title, _folder, kinds):
                files = sorted(path for path in user.folder.iterdir() if path.is_file())
                fitting = [path for path in files if f"*{path.suffix}" in kinds]
                return str(random.choice(fitting if fitting and random.random() < 0.8 else files)), ""

            def exec(self):
                return random.random() < 0.9

            def selectedFiles(self):
                return [str(user.folder / f"made {random.randrange(2)}.{self.defaultSuffix()}")]

        return Dialog

    def __enter__(self):
        self._watch.start()
        return self

    def __exit__(self, *_):
        self._watch.stop()

    def _when_blocked(self):
        if isinstance(progress := QApplication.activeModalWidget(), ProgressDialog):
            if self.random.random() < 0.05:
                self._control(progress)
        elif QThread.currentThread().loopLevel() > self._depth:
            QTimer.singleShot(0, self._clear_the_way)

    def _clear_the_way(self):
        if popup := QApplication.activePopupWidget():
            self._pick(popup)
        elif modal := QApplication.activeModalWidget():
            self._control(modal)
        return popup or QApplication.activeModalWidget()

    def deed(self):
        if not self._clear_the_way():
            others = [each for each in self.windows() if each is not self.window]
            if others and self.random.random() < (0.5 if self._fickleness > 0.03 else 0.8):
                other = self.random.choice(others)
                if self.random.random() < self._fickleness:
                    self._note("close", other)
                    other.close()
                else:
                    self._control(other)
            else:
                deeds = (self._command, self._control, self._click, self._drag, self._key, self._undo, self._linger)
                self.random.choices((*deeds, self._act), self._habits)[0](self.window)
        QApplication.processEvents()
        if self._moment is not (moment := self.window.controller.game.moment):
            self._moment = moment
            self.reached.update({rule for event in moment.events for rule in event.rules})

    def windows(self):
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        kinds = (Qt.WindowType.ToolTip, Qt.WindowType.Popup)
        return sorted((each for each in shown if each.windowType() not in kinds), key=QWidget.windowTitle)

    def _note(self, deed, thing=""):
        if isinstance(thing, QWidget):
            words = thing.text() if isinstance(thing, QAbstractButton) else thing.accessibleName()
            thing = f"{type(thing).__name__} {words}"
        self.lately.append(f"{deed} {thing}"[:80])

    def _command(self, window):
        """Dealt from a deck, so that every one has its turn."""
        if not self._deck:
            self._deck = self.random.sample(self._commands, len(self._commands))
        name = self._deck.pop()
        self._note("command", name)
        self.commands_used.add(name)
        QApplication.clipboard().setText(self.random.choice(PASTED))
        window.commands[name].trigger()

    def _pick(self, popup):
        entries = [each for each in popup.actions() if each.isEnabled() and each.text() not in ("", "&Quit")]
        if isinstance(popup, QMenu) and entries and self.random.random() < 0.9:
            self._note("pick", (entry := self.random.choice(entries)).text())
            popup.setActiveAction(entry)
            QTest.keyClick(popup, Qt.Key.Key_Return)
        else:
            popup.close()

    def _spot(self, widget):
        return QPoint(*(self.random.randrange(max(1, side)) for side in widget.size().toTuple()))

    def _control(self, within):
        random = self.random
        shown = [each for each in within.findChildren(QWidget) if each.isVisible() and each.isEnabled()]
        shown = [each for each in shown if each.window() is within.window() and not each.visibleRegion().isEmpty()]
        controls = [each for each in shown if isinstance(each, CONTROLS)]
        widget = random.choice(controls if controls and random.random() < 0.8 else shown or [within])
        self._note("use", widget)
        self.reached[type(within).__name__] += 1
        if isinstance(widget, FIELDS):
            widget.setFocus()
            widget.selectAll()
            self._note("type", word := random.choice(WORDS))
            QTest.keyClicks(widget, word + random.choice(("", "\r")))
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, random.choice((Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_End)))
        elif isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, LEFT, PLAIN, QPoint(min(8, widget.width() // 2), widget.height() // 2))
        else:
            self._press(widget.viewport() if isinstance(widget, QAbstractItemView) else widget, None)

    def _press(self, widget, at):
        at, luck = at or self._spot(widget), self.random.random()
        window, outside = widget.window(), widget.mapToGlobal(at)
        handle, inside = window.windowHandle(), widget.mapTo(window, at)
        if luck < 0.1:
            QApplication.sendEvent(widget, QHelpEvent(QHelpEvent.Type.ToolTip, at, outside))
        elif luck < 0.2:
            turn, phase = QPoint(0, self.random.choice((-120, 120))), Qt.ScrollPhase.NoScrollPhase
            wheel = QWheelEvent(QPointF(at), outside, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False)
            QApplication.sendEvent(widget, wheel)
        elif luck < 0.25:
            QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, outside))
        else:
            QTest.mouseMove(handle, inside)
            press = QTest.mouseDClick if luck < 0.32 else QTest.mouseClick
            press(handle, RIGHT if luck > 0.85 else LEFT, self._modifier(), inside)

    def _modifier(self):
        return self.random.choice((*[PLAIN] * 8, SHIFT, CTRL))

    def _place(self):
        """On a figure, near one, on a door, or anywhere on the board."""
        board, battle, luck = self.window.board, self.window.controller.battle, self.random.random()
        figures = [each for each in battle.figures if not each.waiting or luck > 0.9]
        if battle.map.doors and luck < 0.1:
            x1, y1, x2, y2 = self.random.choice(battle.map.doors).wall
            pixel = board.camera.pixel(((x1 + x2) / 2, (y1 + y2) / 2)).toPoint()
            return pixel if board.rect().contains(pixel) else self._spot(board)
        if not figures or luck < 0.25:
            return self._spot(board)
        near = (part + self.random.uniform(-2, 2) * (luck < 0.5) for part in self.random.choice(figures).centre)
        pixel = board.camera.pixel(tuple(near)).toPoint()
        return pixel if board.rect().contains(pixel) else self._spot(board)

    def _click(self, window):
        self._note("click the board")
        self._press(window.board, self._place())

    def _drag(self, window):
        self._note("drag")
        handle, modifier = window.windowHandle(), self._modifier()
        start, middle, end = (window.board.mapTo(window, self._place()) for _ in range(3))
        QTest.mouseMove(handle, start)
        QTest.mousePress(handle, LEFT, modifier, start)
        QTest.mouseMove(handle, middle)
        if self.random.random() < 0.2:  # with the button still down
            self.random.choice((self._key, self._undo, self._command))(window)
        QTest.mouseMove(handle, end)
        QTest.mouseRelease(handle, LEFT, modifier, end)

    def _key(self, window, key=None, modifier=PLAIN):
        self._note("key", key := key or self.random.choice(KEYS))
        window.activateWindow()
        QApplication.processEvents()
        QTest.keyClick(window.windowHandle(), getattr(Qt.Key, f"Key_{key}"), modifier)

    def _act(self, window):
        """Picks a figure whose turn it is and one of its actions, aims that at a figure, and rolls."""
        self._key(window, "Tab")
        self._control(self.random.choice((window.strip.flow, window.strip.flow, window.shell.under_board)))
        if not (self._clear_the_way() and self._clear_the_way()):
            self._click(window)
            self._key(window, "Return")

    def _undo(self, window):
        self._key(window, "Z", CTRL)

    def _linger(self, _):
        """Lets the bots, the animations and the slow sums get on."""
        QTest.qWait(40)
