"""Finds out whether Qt can start before Qt is asked to, because it aborts the process when it cannot.

packaging/run.py loads this file by path before anything is installed, so it may import only the standard library.
"""

import ctypes
import importlib.util
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Need(NamedTuple):
    """Something Qt takes from a Linux system, and the package that holds it on each family of distributions."""

    name: str
    apt: str
    dnf: str
    pacman: str


FONT = Need("a font", "fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu")
FONTCONFIG = Need("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig")
XCB = Need("libxcb.so.1", "libxcb1", "libxcb", "libxcb")

OFFSCREEN = (
    Need("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    Need("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    Need("libX11.so.6", "libx11-6", "libX11", "libx11"),
    Need("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus"),
    Need("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    Need("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    FONTCONFIG,
    FONT,
)
X11 = (
    XCB,
    Need("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb", "libx11"),
    Need("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    Need("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    Need("libxcb-image.so.0", "libxcb-image0", "xcb-util-image", "xcb-util-image"),
    Need("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    Need("libxcb-randr.so.0", "libxcb-randr0", "libxcb", "libxcb"),
    Need("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    Need("libxcb-render.so.0", "libxcb-render0", "libxcb", "libxcb"),
    Need("libxcb-shape.so.0", "libxcb-shape0", "libxcb", "libxcb"),
    Need("libxcb-shm.so.0", "libxcb-shm0", "libxcb", "libxcb"),
    Need("libxcb-sync.so.1", "libxcb-sync1", "libxcb", "libxcb"),
    Need("libxcb-util.so.1", "libxcb-util1", "xcb-util", "xcb-util"),
    Need("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb", "libxcb"),
    Need("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb", "libxcb"),
    Need("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
)
WAYLAND = (
    Need("libwayland-client.so.0", "libwayland-client0", "libwayland-client", "wayland"),
    Need("libwayland-cursor.so.0", "libwayland-cursor0", "libwayland-cursor", "wayland"),
)

LINUX = sys.platform == "linux"
PATIENCE = 5.0  # seconds for a display or a plug-in to answer
NO_DISPLAY = "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)."
WITHOUT_A_WINDOW = (
    "Every command works without a display: `outflank odds`, `outflank print`, `outflank rules` and so on."
)


def window_problem() -> str | None:
    """Why no window can open, or None if one can."""
    reasons = []
    for platform in _platforms():
        reason = _platform_problem(platform)
        if reason is None:
            return None
        reasons.append(reason)
    why = "\nAlso, ".join(dict.fromkeys(reasons))
    return f"Outflank cannot open a window: {why}\n{WITHOUT_A_WINDOW}"


def paper_problem() -> str | None:
    """Why Qt's offscreen platform cannot draw a PDF, or None if it can."""
    reason = _lack(OFFSCREEN)
    return reason and f"Outflank cannot print: {reason}"


def window_needs() -> tuple[Need, ...]:
    """What a window would take from this system, on any of the platforms Qt will try."""
    platforms = _platforms()
    return OFFSCREEN + (X11 if "xcb" in platforms else ()) + (WAYLAND if "wayland" in platforms else ())


def missing(needs: Iterable[Need]) -> list[Need]:
    """Those of the needs that this system lacks. Elsewhere than on Linux, Qt brings all it needs."""
    if not LINUX:
        return []
    return [need for need in needs if not (_has_font() if need == FONT else _loads(need.name))]


def advice(needs: Iterable[Need]) -> str:
    """Names what is missing, with the line that installs it."""
    needs = list(needs)
    sudo = "" if sys.platform == "win32" or os.geteuid() == 0 else "sudo "
    lack = f"this system lacks {', '.join(need.name for need in needs)}."
    if shutil.which("apt-get"):
        start, packages = f"apt-get update && {sudo}apt-get install -y", [need.apt for need in needs]
    elif shutil.which("dnf"):
        start, packages = "dnf install -y", [need.dnf for need in needs]
    elif shutil.which("pacman"):
        start, packages = "pacman -S --needed", [need.pacman for need in needs]
    else:
        return f"{lack} Install your system's equivalents of Debian's {' '.join(need.apt for need in needs)}."
    return f"{lack} Run this, then try again:\n    {sudo}{start} {' '.join(dict.fromkeys(packages))}"


def _platforms() -> list[str]:
    """The platform plug-ins Qt will try, in its order."""
    if asked := os.environ.get("QT_QPA_PLATFORM"):
        # The form is "name:option;fallback".
        return [entry.partition(":")[0].lower() for entry in asked.split(";") if entry] or [asked]
    if not LINUX:
        return ["native"]
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        return ["wayland", "xcb"]
    return ["xcb"]


def _platform_problem(platform: str) -> str | None:
    if platform in ("offscreen", "minimal") or (platform == "native" and not LINUX):
        return _lack(OFFSCREEN)
    if LINUX and platform == "xcb":
        return _x11_problem()
    if LINUX and platform in ("wayland", "wayland-egl"):
        return _wayland_problem()
    plugins = _plugins()
    if platform not in plugins:
        known = ", ".join(plugins)
        return f'QT_QPA_PLATFORM names "{platform}", and Qt has no such plug-in. Unset it, or use one of: {known}.'
    return _lack(OFFSCREEN) or _trial_problem(platform)


def _x11_problem() -> str | None:
    name = os.environ.get("DISPLAY")
    if not name:
        return "DISPLAY is not set." if os.environ.get("WAYLAND_DISPLAY") else NO_DISPLAY
    if lack := _lack(OFFSCREEN + X11):
        return lack
    if not _x11_answers(name):
        return f'DISPLAY is "{name}", but no X server there accepts a connection.'
    return None


def _x11_answers(name: str) -> bool:
    """Connects as Qt will, so that a refused authorisation counts too."""
    xcb = ctypes.CDLL(XCB.name)
    xcb.xcb_connect.restype = ctypes.c_void_p
    connected = threading.Event()

    def connect() -> None:
        # Left open: an X server resets when its last client leaves, and would turn Qt away meanwhile.
        connection = xcb.xcb_connect(os.fsencode(name), ctypes.byref(ctypes.c_int()))
        if not xcb.xcb_connection_has_error(ctypes.c_void_p(connection)):
            connected.set()

    # xcb_connect has no timeout of its own.
    attempt = threading.Thread(target=connect, daemon=True)
    attempt.start()
    attempt.join(PATIENCE)
    return connected.is_set()


def _wayland_problem() -> str | None:
    name = os.environ.get("WAYLAND_DISPLAY")
    # WAYLAND_SOCKET is a connection that the compositor has already made.
    if sys.platform == "linux" and "WAYLAND_SOCKET" not in os.environ:
        try:
            with socket.socket(socket.AF_UNIX) as probe:
                probe.settimeout(PATIENCE)
                probe.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), name or "wayland-0")))
        except OSError:
            if name:
                return f'WAYLAND_DISPLAY is "{name}", but no compositor there accepts a connection.'
            return "WAYLAND_DISPLAY is not set." if os.environ.get("DISPLAY") else NO_DISPLAY
    return _lack(OFFSCREEN + WAYLAND)


def _plugins() -> list[str]:
    spec = importlib.util.find_spec("PySide6")
    homes = [Path(home) for home in (spec and spec.submodule_search_locations) or ()]
    files = [
        file for home in homes for under in ("Qt/plugins", "plugins") for file in home.glob(f"{under}/platforms/*")
    ]
    return sorted({file.stem.removeprefix("lib").removeprefix("q") for file in files})


def _trial_problem(platform: str) -> str | None:
    """For a plug-in whose needs are not known here, lets Qt abort in a process of its own."""
    if platform in ("windows", "cocoa") or getattr(sys, "frozen", False):
        return None
    # Some plug-ins start without a screen, and abort only at the first window.
    code = "from PySide6.QtGui import QGuiApplication, QWindow; app = QGuiApplication([]); QWindow().create()"
    trial = [sys.executable, "-c", code]
    try:
        subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE, check=True)
    except subprocess.SubprocessError:
        return f'QT_QPA_PLATFORM names "{platform}", which does not start here. Try unsetting it.'
    return None


def _lack(needs: Iterable[Need]) -> str | None:
    lacking = missing(needs)
    return advice(lacking) if lacking else None


def _loads(library: str) -> bool:
    # Costs a launch next to nothing, since Qt is about to load the same libraries.
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    """Asks fontconfig, as Qt does. With no font, Qt silently draws text as boxes."""
    if not _loads(FONTCONFIG.name):
        return False
    get_fonts = ctypes.CDLL(FONTCONFIG.name).FcConfigGetFonts
    get_fonts.restype = ctypes.POINTER(ctypes.c_int)  # an FcFontSet begins with its count
    fonts = get_fonts(None, 0)
    return bool(fonts and fonts[0])
