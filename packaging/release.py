"""Builds what users get, and tries it away from the checkout: `python3 packaging/run.py wheel`, or `bundle`."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
BUNDLE = ROOT / "packaging" / "bundle"
SOURCES = (
    "core",
    "gui",
    "resources",
    "docs",
    "packaging/compile_engine.py",
    "MANIFEST.in",
    "pyproject.toml",
    "setup.py",
    "README.md",
    "LICENSE",
)
WINDOWS = sys.platform == "win32"
TIMEOUT = 300  # seconds for one command

# Without these, nothing can be found in the checkout.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}

TRY_WINDOW = """
import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
from outflank.gui.app import first_window
from outflank.gui.base.desktop import Application
from outflank.gui.features.help.feature import HelpFeature

app = Application()
window = first_window(None)
window.show()
window.feature(HelpFeature).open("solo.md")
assert not app.windowIcon().pixmap(32).isNull() and not window.grab().isNull()
assert "Iron mode" in window.feature(HelpFeature).viewer.reader.toPlainText()
import outflank.gui.features.lab.charts
"""
TRY_ENGINE = """
from outflank.core import compiled

assert compiled.switch_on() == compiled.is_built()
import outflank.core.play.lab.worker
"""


def run(*command: str | Path, cwd: Path) -> None:
    subprocess.run(command, cwd=cwd, env=ENVIRONMENT, check=True)


def install(scratch: Path, extras: str = "") -> tuple[Path, Path]:
    """Builds the wheel and installs it in a new environment. Returns the wheel and the folder of programs."""
    print("Building the wheel and installing it.", flush=True)
    # From a copy, as setuptools would put in whatever an earlier build had left behind.
    (source := scratch / "source").joinpath("packaging").mkdir(parents=True)
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("_compiled"))
        else:
            shutil.copy(ROOT / name, source / name)
    run(sys.executable, "-m", "venv", "venv", cwd=scratch)
    programs = scratch / "venv" / ("Scripts" if WINDOWS else "bin")
    pip: list[str | Path] = [programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", source, cwd=scratch)
    shutil.rmtree(source)
    (wheel,) = scratch.glob("*.whl")
    pins = ROOT / "packaging" / "constraints.txt"
    run(*pip, "install", "--no-compile", "--constraint", pins, f"{wheel}{extras}", cwd=scratch)
    return wheel, programs


def trial_run(*command: str | Path, scratch: Path) -> str:
    """Runs a command with a scratch data folder, and returns its output."""
    environment = ENVIRONMENT | {"XDG_DATA_HOME": str(scratch / "data")}
    return subprocess.check_output(command, cwd=scratch, env=environment, encoding="utf-8", timeout=TIMEOUT)


def expect(what: str, holds: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def try_out(program: Path, home: Path, scratch: Path) -> None:
    """Tries each command of an installed program. The `outflank` package's files are somewhere under `home`."""

    def answer(*words: str | Path) -> Any:
        return json.loads(trial_run(program, *words, "--json", scratch=scratch))

    (scenario,) = home.rglob("outflank/resources/scenarios/guard-room.toml")
    package = scenario.parents[2]
    files = [*ROOT.glob("docs/[!.]*.*"), *ROOT.glob("resources/**/[!.]*.*")]  # docs/dev is not installed
    data = [path.relative_to(ROOT) for path in files if path.suffix not in (".py", ".pyc")]
    expect("it has every resource and page of help", all((package / path).is_file() for path in data))
    engine = runpy.run_path(str(ROOT / "core" / "compiled.py"))
    if engine["wanted"]() and engine["can_be_built"]():
        expect("it has the compiled engine", any(package.glob("core/_compiled/*/*__mypyc*")))
    expect("it knows its version", trial_run(program, "--version", scratch=scratch).startswith("outflank "))
    expect("it gives odds", answer("odds", scenario, "Della", "Chief")["legal"])
    expect("it plays and saves", answer("play", scenario, "--seed", "1", "-o", "fight.outflank")["rounds"])
    expect("it simulates", answer("simulate", scenario, "--fights", "4", "--jobs", "2")["fights"] == 4)
    for sheet in ("summary", "report", "map", "counters", "rules"):
        pages = answer("print", "fight.outflank", "--sheet", sheet, "-o", "sheet.pdf")["pages"]
        expect(f"it prints the {sheet}", pages and b"SourceS" in (scratch / "sheet.pdf").read_bytes())
    (scratch / "orcs.txt").write_text("3 Orcs: AC 6, HD 1, #AT 1, D 1d6, MV 120' (40'), ML 8")
    expect("it imports", answer("import", "orcs.txt")["creatures"][0]["count"] == 3)
    expect("it writes tables for people", "grid.arcs" in trial_run(program, "rules", "classic", scratch=scratch))


def make_wheel(scratch: Path) -> Path:
    wheel, programs = install(scratch)
    try_out(programs / "outflank", programs.parent, scratch)
    trial_run(programs / "python", "-c", TRY_WINDOW, scratch=scratch)
    print("ok: it opens the window and the help")
    trial_run(programs / "python", "-c", TRY_ENGINE, scratch=scratch)
    print("ok: the compiled engine loads, if it was built")
    DIST.mkdir(exist_ok=True)
    return Path(shutil.copy(wheel, DIST))


def make_app(scratch: Path) -> Path:
    # PyInstaller cannot follow an editable install: it succeeds, and the program dies.
    _, programs = install(scratch, "[bundle]")
    print("Building the app. This takes a few minutes.", flush=True)
    recipe = BUNDLE / "outflank.spec"
    run(programs / "pyinstaller", "--noconfirm", "--log-level=WARN", "--distpath", DIST, recipe, cwd=scratch)
    shutil.rmtree(programs.parent)
    if sys.platform == "darwin":
        app = DIST / "Outflank.app"
        try_out(app / "Contents/MacOS/outflank", app / "Contents/Resources", scratch)
    else:
        app = DIST / "outflank"
        try_out(app / ("outflank-cli.exe" if WINDOWS else "outflank"), app, scratch)
    expect("it leaves mypy out", not any(app.rglob("mypy")))
    return app


def make_bundle(scratch: Path) -> Path:
    """Builds and tries the stand-alone app. Returns it, or on Windows its installer."""
    if not WINDOWS:
        return make_app(scratch)
    installer = runpy.run_path(str(BUNDLE / "installer.py"))
    makensis = installer["find_makensis"]()  # before the minutes that the app takes
    app = make_app(scratch)
    print("Building the installer.", flush=True)
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    return Path(installer["make"](makensis, app, version, scratch / "build" / "outflank"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="outflank-", ignore_cleanup_errors=True) as folder:
        try:
            make = make_bundle if sys.argv[1] == "bundle" else make_wheel
            print(f"Made {make(Path(folder)).relative_to(ROOT)}")
        except subprocess.SubprocessError as error:
            sys.exit(f"FAILED: {error}")
