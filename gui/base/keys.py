"""Keys on any system and any layout: which make a shortcut, how they are written, and what a pressed one stands for.

Keys are declared in Qt's portable words, in which Ctrl is a Mac's Command key and Meta is its Control key.
"""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

MAC = sys.platform == "darwin"
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
DELETE = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)

_ON_A_MAC = {
    "Ctrl+Tab": "Meta+Tab; Alt+Tab",  # it would switch programs
    "Ctrl+M": "Ctrl+Shift+M",  # it would minimise the window
    "F11": "Meta+Ctrl+F",  # it would show the desktop
    "Del; Backspace": "Backspace; Del",  # the first is the one that menus show
}

# What each key types on a US keyboard, by its scan code on Windows. X11 and Wayland add 8 to those.
_BY_SCAN_CODE = {
    code: character
    for first, row in ((2, "1234567890-="), (16, "qwertyuiop[]"), (30, "asdfghjkl;'"), (44, "zxcvbnm,./"))
    for code, character in enumerate(row, first)
}
# The same by a Mac's virtual key code. A space stands for a key that is not wanted.
_BY_MAC_CODE = dict(enumerate("asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k; ,/nm."))
_NOT_LATIN = range(0x370, Qt.Key.Key_Escape)  # from Greek to the first key that types nothing


def shortcuts(keys: str) -> list[QKeySequence]:
    """The shortcuts that this system has for some declared keys, which are parted by semicolons."""
    return QKeySequence.listFromString(_ON_A_MAC.get(keys, keys) if MAC else keys) if keys else []


def written(shortcut: QKeySequence) -> str:
    """A shortcut as this system writes it."""
    return shortcut.toString(QKeySequence.SequenceFormat.NativeText)


def key_name(keys: str) -> str:
    """What to call some declared keys, in a hint or a tooltip."""
    return written(shortcuts(keys)[0])


def modifier_name(modifier: str) -> str:
    """What to call a key that is held down, such as Shift."""
    return key_name(f"{modifier}+A").removesuffix("A").removesuffix("+")


def latin_character(event: QKeyEvent) -> str:
    """What the pressed key types on a US keyboard, if this layout's own character is no use for a shortcut.

    That is so for a letter of another alphabet, and for Ctrl with a digit's key where digits need Shift.
    """
    if MAC:
        character = _BY_MAC_CODE.get(event.nativeVirtualKey(), "").strip()
    else:
        character = _BY_SCAN_CODE.get(event.nativeScanCode() - (0 if sys.platform == "win32" else 8), "")
    numbered = character.isdigit() and event.modifiers() == Qt.KeyboardModifier.ControlModifier
    return character if numbered or event.key() in _NOT_LATIN else ""
