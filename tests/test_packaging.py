"""The parts of the stand-alone app that can be tried without building it."""

import configparser
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImageReader

from helpers.scripted import DATA
from outflank.gui.base.desktop import ICON

BUNDLE = Path(__file__).parent.parent / "packaging" / "bundle"
INSTALLER = runpy.run_path(BUNDLE / "installer.py")


@pytest.mark.parametrize(
    ("form", "sides"), [("ico", [16, 24, 32, 48, 64, 128, 256]), ("icns", [32, 64, 128, 256, 512, 1024])]
)
def test_qt_reads_every_size_of_the_icon(qapp, tmp_path, form, sides):
    reader = QImageReader(str(runpy.run_path(BUNDLE / "icons.py")[form](ICON, tmp_path)))
    images = [reader.read() for number in range(reader.imageCount()) if reader.jumpToImage(number)]
    assert sorted(image.width() for image in images) == sides
    assert all(image.pixelColor(image.rect().center()).alpha() == 255 for image in images)


def test_the_licences_are_those_of_what_is_bundled(tmp_path):
    import filelock
    import msgspec
    import PySide6

    bundled = [filelock.__file__, msgspec.__file__, PySide6.__file__, "core/_compiled/1/engine__mypyc.so", None]
    runpy.run_path(BUNDLE / "notices.py")["gather"](bundled, tmp_path / "out")
    texts = {
        folder.name.partition("-")[0].lower(): " ".join(text.read_text("utf-8") for text in folder.iterdir())
        for folder in (tmp_path / "out").glob("*/")
    }
    assert set(texts) == {"filelock", "msgspec", "mypy", "pyside6_essentials", "python"}
    assert "Redistribution" in texts["msgspec"] and "LESSER GENERAL PUBLIC" in texts["pyside6_essentials"]


@pytest.mark.skipif(sys.platform != "linux", reason="the desktop entry is Linux's")
def test_registering_points_the_desktop_at_the_folder_and_can_be_undone(tmp_path):
    app, data = tmp_path / "my $5 games" / "outflank", tmp_path / "data"
    shutil.copytree(BUNDLE / "desktop", app / "desktop")
    shutil.copy(ICON, app / "desktop/outflank.svg")
    script = shutil.copy(BUNDLE / "register.sh", app)
    environment = os.environ | {"XDG_DATA_HOME": str(data)}
    subprocess.run([script], env=environment, check=True, capture_output=True, timeout=120)
    entry = configparser.RawConfigParser()
    entry.read(data / "applications/outflank.desktop")
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/my \\$5 games/outflank/outflank" %f'
    kind = entry["Desktop Entry"]["MimeType"].rstrip(";")
    assert f'type="{kind}"' in (data / "mime/packages/outflank.xml").read_text()
    subprocess.run([script, "--remove"], env=environment, check=True, capture_output=True, timeout=120)
    assert list(data.rglob("outflank.*")) == []


def test_the_uninstaller_names_each_file_and_then_its_folder(tmp_path):
    (tmp_path / "lib").mkdir()
    for name in ("outflank.exe", "lib/a$b.dll"):
        (tmp_path / name).touch()
    assert INSTALLER["removal"](tmp_path).splitlines() == [
        r'Delete "$INSTDIR\outflank.exe"',
        r'Delete "$INSTDIR\lib\a$$b.dll"',
        r'RMDir "$INSTDIR\lib"',
    ]


@pytest.mark.parametrize(
    ("version", "numbers"), [("0.1.0", (0, 1, 0, 0)), ("1.12rc3", (1, 12, 0, 0)), ("2.0.1.dev4", (2, 0, 1, 0))]
)
def test_a_version_becomes_four_numbers(version, numbers):
    assert INSTALLER["version_numbers"](version) == numbers


def test_without_nsis_the_build_says_how_to_get_it(monkeypatch, tmp_path):
    for name in ("PATH", "PROGRAMFILES", "PROGRAMFILES(X86)"):
        monkeypatch.setenv(name, str(tmp_path))
    with pytest.raises(SystemExit, match="winget install NSIS"):
        INSTALLER["find_makensis"]()


@pytest.mark.skipif(not shutil.which("makensis"), reason="it needs NSIS")
def test_nsis_makes_an_installer_that_asks_for_no_administrator(qapp, tmp_path, capfd):
    (app := tmp_path / "my dist" / "outflank").mkdir(parents=True)
    (app / "outflank.exe").write_bytes(b"MZ")
    runpy.run_path(BUNDLE / "icons.py")["ico"](ICON, tmp_path)
    made = INSTALLER["make"]("makensis", app, "1.2.3", tmp_path)
    assert made == tmp_path / "my dist" / "outflank-1.2.3-setup.exe" and "warning" not in capfd.readouterr().out
    assert b'level="asInvoker"' in made.read_bytes() and "1.2.3".encode("utf-16-le") in made.read_bytes()


OPEN_FROM_FINDER = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from outflank.gui import app
from outflank.gui.base import user_data
from pathlib import Path

user_data.folder = lambda: Path(sys.argv[2])

def play():
    running = QApplication.instance()
    running.exit(0)
    running.sendEvent(running, QFileOpenEvent(sys.argv[1]))
    (window,) = (each for each in running.topLevelWidgets() if isinstance(each, app.Window))
    print(window.documents.path.name, window.windowIcon().cacheKey() == running.windowIcon().cacheKey())

first_window = app.first_window
app.first_window = lambda path: QTimer.singleShot(0, play) or first_window(path)
app.run(None)
"""


def test_a_file_that_the_desktop_sends_is_opened(tmp_path):
    battle = shutil.copy(DATA / "format-1/paused.outflank", tmp_path)
    command = [sys.executable, "-c", OPEN_FROM_FINDER, battle, tmp_path]
    assert subprocess.check_output(command, text=True, timeout=120) == "paused.outflank True\n"
