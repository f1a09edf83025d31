import os
import signal
import socket
import subprocess
import sys

import pytest

from outflank.gui.base import display

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="displays and system libraries are Linux's concern")

ABSENT = display.Need("libabsent.so.1", "absent-deb", "absent-rpm", "absent-arch")


@pytest.fixture(autouse=True)
def no_display(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


def in_a_new_process(code):
    command = [sys.executable, "-c", f"from outflank.gui.base import display\n{code}"]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout.strip()


def test_with_no_display_it_names_the_commands_that_need_none():
    problem = display.window_problem()
    assert "there is no display" in problem
    assert all(f"outflank {command}" in problem for command in ("odds", "print", "rules"))
    assert display.paper_problem() is None


@pytest.mark.parametrize("platform", ["offscreen", "minimal", "Offscreen", "minimal:enable_fonts", "xcb;offscreen"])
def test_some_platforms_need_no_display(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    assert display.window_problem() is None


@pytest.mark.parametrize("platform", ["xcb", "wayland", "wayland;xcb"])
def test_asking_for_a_platform_does_not_make_a_display(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    assert display.window_problem().count("there is no display") == 1


@pytest.mark.parametrize("platform", ["ofscreen", "cocoa", ";"])
def test_an_unknown_platform_is_answered_with_the_known_ones(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    problem = display.window_problem()
    assert f'"{platform}"' in problem
    assert "offscreen" in problem


def test_a_platform_that_finds_no_screen_is_reported(monkeypatch, tmp_path):
    monkeypatch.setenv("QT_QPA_PLATFORM", f"linuxfb:fb={tmp_path}/absent")
    monkeypatch.chdir(tmp_path)  # for the core file, where those are kept
    assert '"linuxfb", which does not start' in display.window_problem()


def test_where_it_finds_no_problem_qt_opens_a_window(x_server):
    code = """
assert display.window_problem() is None
from PySide6.QtWidgets import QApplication, QWidget
app = QApplication([])
QWidget().show()
print(app.platformName())
"""
    assert in_a_new_process(code) == "xcb"


def test_a_display_whose_server_has_gone_is_reported(x_server):
    x_server.terminate()
    x_server.wait()
    assert f'DISPLAY is "{os.environ["DISPLAY"]}", but no X server' in display.window_problem()


def test_a_server_that_hangs_does_not_hang_the_app(x_server):
    x_server.send_signal(signal.SIGSTOP)
    assert "no X server" in in_a_new_process("display.PATIENCE = 0.1; print(display.window_problem())")


def test_a_dead_wayland_display_falls_back_on_x11(x_server, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "gone")
    assert in_a_new_process("print(display.window_problem())") == "None"


def test_a_wayland_display_counts_only_while_it_listens(monkeypatch, tmp_path):
    monkeypatch.setattr(display, "WAYLAND", ())
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(str(tmp_path / "w"))
        compositor.listen()
        assert display.window_problem() is None
    assert 'WAYLAND_DISPLAY is "w", but no compositor' in display.window_problem()


@pytest.mark.parametrize(
    ("manager", "user", "line"),
    [
        ("apt-get", 1000, "sudo apt-get update && sudo apt-get install -y absent-deb"),
        ("apt-get", 0, "apt-get update && apt-get install -y absent-deb"),
        ("dnf", 1000, "sudo dnf install -y absent-rpm"),
        ("pacman", 1000, "sudo pacman -S --needed absent-arch"),
    ],
)
def test_a_missing_library_comes_with_the_line_that_installs_it(monkeypatch, tmp_path, manager, user, line):
    (tmp_path / manager).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(display, "OFFSCREEN", (*display.OFFSCREEN, ABSENT))
    assert display.paper_problem().endswith(f"\n    {line}")


def test_a_missing_window_library_does_not_stop_printing(monkeypatch):
    monkeypatch.setenv("DISPLAY", "not a display")
    monkeypatch.setattr(display, "X11", (ABSENT,))
    assert ABSENT.name in display.window_problem()
    assert display.paper_problem() is None


def test_a_system_without_fonts_cannot_print(monkeypatch, tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    assert "lacks a font" in in_a_new_process("print(display.paper_problem())")


def test_looking_for_problems_loads_no_qt():
    code = "import sys; display.window_problem(); display.paper_problem(); print('PySide6' in sys.modules)"
    assert in_a_new_process(code) == "False"
