"""The launcher, run in a scratch checkout where pip, apt and the app are shell scripts that log their arguments."""

import importlib.util
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from typer.main import get_command

from outflank.gui.cli import app
from outflank.gui.main import COMMANDS

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are shell scripts and apt is Linux's")

# Stands in for core/compiled.py. The source is one file, and a build is an empty file that is named after its text.
ENGINE = """
import os, pathlib, shutil
CORE = pathlib.Path(__file__).parent
folder = lambda: CORE / ("built-" + (CORE / "rule.py").read_text())
wanted = lambda: os.environ.get("OUTFLANK_COMPILE") != "no"
is_built = lambda: folder().exists()
can_be_built = lambda: bool(shutil.which("gcc"))
"""
AS_USER = (
    "import os, runpy, sys; os.geteuid = lambda: {}; del sys.argv[0]; runpy.run_path(sys.argv[0], None, '__main__')"
)


class Checkout:
    def __init__(self, root):
        self.root = root
        copied = ("packaging/run.py", "packaging/constraints.txt", "gui/base/display.py", "pyproject.toml")
        for name in copied:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, root / name)
        (root / "system").mkdir()
        for name in ("env", "nice"):
            (root / "system" / name).symlink_to(shutil.which(name))
        for package in ("core", "resources"):
            (root / package).mkdir()
        (root / "core/compiled.py").write_text(ENGINE)
        (root / "core/rule.py").write_text("first")
        self.build_does(": > core/built-first")
        self.program(".venv/bin/outflank", 'pwd; exit "${STATUS:-0}"')
        self.program("system/apt-get", "echo chatter")
        self.program("system/sudo", 'exec "$@"')

    def build_does(self, script):
        cases = f'*"pip install"*) echo chatter;; *compile_engine.py) {script};;'
        self.program(".venv/bin/python", f'case "$*" in {cases} esac')

    def gets_a_compiler(self):
        self.program("system/gcc")

    def wait_for_build(self):
        """Waits for a build in the background to end, and returns what it printed."""
        import fcntl

        with (self.root / ".venv/outflank-compile.log").open() as output:
            fcntl.flock(output, fcntl.LOCK_EX)
            self.log = (self.root / "log").read_text()
            return output.read()

    def program(self, name, body=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "$LOG"\n{body}\n')
        path.chmod(0o755)

    def lacks(self, offscreen=(), x11=()):
        """Swaps the real lists of libraries for ones that no system has."""
        with (self.root / "gui/base/display.py").open("a") as file:
            for name, packages in (("OFFSCREEN", offscreen), ("X11", x11)):
                file.write(f"{name} = tuple(Need(p + '.so', p, p, p) for p in {packages!r})\n")

    def run(self, *arguments, cwd=None, user=0, typed=None, **environment):
        """Runs the launcher as root, or as another user. With `typed`, it has a terminal where that is typed."""
        log = self.root / "log"
        log.write_text("")
        usual = {"PATH": str(self.root / "system"), "LOG": str(log), "OUTFLANK_COMPILE": ""}
        environment = os.environ | usual | environment
        environment.pop("QT_QPA_PLATFORM", None)
        command = [sys.executable, "-c", AS_USER.format(user), self.root / "packaging/run.py", *arguments]
        keyboard, terminal = os.openpty()
        os.write(keyboard, f"{typed}\n".encode())
        stdin, stderr = (subprocess.DEVNULL, subprocess.PIPE) if typed is None else (terminal, terminal)
        streams = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": stderr}
        result = subprocess.run(command, cwd=cwd, env=environment, text=True, timeout=120, **streams)
        os.close(keyboard)
        os.close(terminal)
        self.log = log.read_text()
        return result

    def load(self):
        spec = importlib.util.spec_from_file_location("launcher", self.root / "packaging/run.py")
        launcher = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(launcher)
        return launcher


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "a checkout")


def test_the_app_keeps_its_arguments_folder_output_and_status(checkout, tmp_path):
    result = checkout.run("odds", "--json", cwd=tmp_path, STATUS="3")
    assert (result.returncode, result.stdout) == (3, f"{tmp_path}\n")
    assert "chatter" in result.stderr
    assert checkout.log.endswith("outflank odds --json\n")


def test_a_second_run_does_no_set_up(checkout):
    checkout.run("rules")
    assert checkout.run("rules").stderr == ""
    assert checkout.log == "outflank rules\n"


@pytest.mark.parametrize("name", ["pyproject.toml", "packaging/constraints.txt"])
def test_changed_requirements_are_installed(checkout, name):
    checkout.run("rules")
    (checkout.root / name).write_text("# changed")
    checkout.run("rules")
    assert "pip install" in checkout.log


@pytest.mark.parametrize("command", ["test", "rules"])
def test_an_edited_rule_is_neither_compiled_nor_installed(checkout, command):
    checkout.gets_a_compiler()
    checkout.run(command)
    assert "compile_engine" not in checkout.log
    (checkout.root / "core/rule.py").write_text("second")
    assert "Compiling" not in checkout.run(command).stderr
    assert "pip" not in checkout.log and "compile_engine" not in checkout.log


def test_no_compiler_is_installed_but_compile_says_how_to_get_one(checkout):
    assert "the lab will be slower" in checkout.run("simulate").stderr
    assert "apt-get" not in checkout.log and checkout.log.endswith("outflank simulate\n")
    assert checkout.run("simulate").stderr == ""
    result = checkout.run("compile")
    assert (result.returncode, checkout.log) == (3, "")
    assert f"apt-get install -y gcc libc6-dev python3.{sys.version_info.minor}-dev" in result.stderr


@pytest.mark.parametrize("arguments", [[], ["fight.toml"], ["simulate"], ["studies"]])
def test_the_app_starts_while_the_engine_compiles_once_at_low_priority(checkout, arguments):
    checkout.gets_a_compiler()
    checkout.lacks()
    os.mkfifo(gate := checkout.root / "gate")
    checkout.build_does("read line < gate; echo priority $(nice); : > core/built-first")
    try:
        assert "in the background" in checkout.run(*arguments).stderr
        assert f"outflank {' '.join(arguments)}\n" in checkout.log
        assert checkout.run(*arguments).stderr == ""  # the build is still held at the gate
    finally:
        # Opened for reading too, so that this never waits.
        with gate.open("r+b", buffering=0) as opened:
            opened.write(b"go\n")
            output = checkout.wait_for_build()
    assert "priority 19" in output
    assert checkout.run(*arguments).stderr == ""


def test_a_failed_build_is_tried_again_only_when_asked_or_when_the_source_changes(checkout):
    checkout.gets_a_compiler()
    checkout.build_does("exit 1")
    checkout.run("simulate")
    assert "could not be compiled" in checkout.wait_for_build()
    assert checkout.run("simulate").stderr == ""
    assert checkout.run("compile").returncode == 1 and "compile_engine.py" in checkout.log
    (checkout.root / "core/rule.py").write_text("second")
    assert "in the background" in checkout.run("simulate").stderr
    checkout.wait_for_build()


def test_a_killed_build_is_tried_again(checkout):
    checkout.gets_a_compiler()
    checkout.build_does("kill -9 $$")
    for _ in range(2):
        assert "in the background" in checkout.run("simulate").stderr
        checkout.wait_for_build()


def test_compiling_installs_its_tools_without_touching_the_running_app(checkout):
    checkout.gets_a_compiler()
    checkout.run("rules")
    assert checkout.run("compile").returncode == 0
    install, build = checkout.log.splitlines()
    assert "mypy" in install and "--editable" not in install and build.endswith("compile_engine.py")
    assert (checkout.run("compile").returncode, checkout.log) == (0, "")


def test_tools_whose_install_was_killed_are_installed_afresh(checkout):
    checkout.gets_a_compiler()
    checkout.program(".venv/bin/python", 'case "$*" in *"pip install"*mypy*) kill -9 $$;; esac')
    assert checkout.run("compile").returncode == 1 and "compile_engine" not in checkout.log
    checkout.build_does(":")
    assert checkout.run("compile").returncode == 0 and "--force-reinstall" in checkout.log


@pytest.mark.parametrize(("command", "module"), [("bench", "speed"), ("strength", "strength")])
def test_a_benchmark_compiles_first(checkout, command, module):
    checkout.gets_a_compiler()
    checkout.run(command)
    assert checkout.log.endswith(f"compile_engine.py\npython -m benchmarks.{module}\n")


@pytest.mark.parametrize("command", ["simulate", "compile", "bench"])
def test_told_not_to_compile_it_does_not(checkout, command):
    checkout.gets_a_compiler()
    result = checkout.run(command, OUTFLANK_COMPILE="no")
    assert result.returncode == 0 and "Compiling" not in result.stderr and "compile_engine" not in checkout.log


def test_the_test_tools_are_installed_only_for_tests_and_serve_the_app_too(checkout):
    checkout.run("rules")
    assert "--editable .\n" in checkout.log
    checkout.run("test", "-k", "flank")
    assert checkout.log.endswith("--editable .[dev]\npython -m pytest -k flank\n")
    checkout.run("rules")
    assert "pip" not in checkout.log


def test_a_failed_install_stops_and_is_tried_again(checkout):
    checkout.program(".venv/bin/python", 'case "$*" in *"pip install"*) exit 1;; esac')
    for _ in range(2):
        assert checkout.run("rules").returncode == 1
        assert "pip install" in checkout.log
        assert "outflank rules" not in checkout.log


@pytest.mark.parametrize("mishap", ["killed", "moved"])
def test_an_environment_that_cannot_be_trusted_is_made_afresh(checkout, tmp_path, mishap):
    if mishap == "killed":
        checkout.program(".venv/bin/python", 'case "$*" in *"pip install"*) kill -9 $$;; esac')
    checkout.run("rules")
    if mishap == "moved":
        checkout.root = checkout.root.rename(tmp_path / "elsewhere")
    launcher = checkout.load()
    steps = []
    launcher.succeeds = lambda command: True
    launcher.run_step = lambda command: steps.append(command) or 0
    launcher.prepare_environment(dev=False)
    assert [command[2:4] for command in steps] == [["venv", "--clear"], ["pip", "install"]]
    assert launcher.is_installed(dev=False)


@pytest.mark.parametrize(
    ("arguments", "packages"),
    [
        (["odds"], None),
        (["rules"], None),
        (["simulate"], None),
        (["import"], None),
        (["threats"], None),
        (["print", "--help"], None),
        (["print"], "libpaper"),
        ([], "libpaper libwindow"),
        (["fight.toml"], "libpaper libwindow"),
        (["test"], "libpaper libwindow xvfb xauth"),
    ],
)
def test_each_command_installs_the_system_packages_it_needs(checkout, arguments, packages):
    checkout.lacks(offscreen=["libpaper"], x11=["libwindow"])
    result = checkout.run(*arguments, WAYLAND_DISPLAY="", XDG_SESSION_TYPE="")
    calls = re.findall(r"^apt-get .*?(update|install) ?(?:-\S+ )*(.*)", checkout.log, re.MULTILINE)
    assert calls == ([("update", ""), ("install", packages)] if packages else [])
    assert result.returncode == 0
    assert "chatter" not in result.stdout


def test_with_no_terminal_it_prints_the_line_to_run_and_uses_no_sudo(checkout):
    checkout.lacks(offscreen=["libpaper"], x11=["libwindow"])
    result = checkout.run("test", user=1000)
    assert result.stderr.endswith("sudo apt-get update && sudo apt-get install -y libpaper\n")
    assert result.returncode == 1 and checkout.log == ""


@pytest.mark.parametrize(("typed", "agreed"), [("y", True), ("Yes", True), ("n", False), ("", False)])
@pytest.mark.parametrize("command", ["print", "test", "fight.toml"])
def test_it_asks_before_it_uses_sudo(checkout, command, typed, agreed):
    checkout.lacks(offscreen=["libpaper"])
    checkout.run(command, user=1000, typed=typed)
    assert ("sudo" in checkout.log, "libpaper" in checkout.log) == (agreed, agreed)


def test_a_python_without_venv_is_told_its_package(checkout, monkeypatch):
    monkeypatch.setenv("PATH", str(checkout.root / "system"))
    launcher = checkout.load()
    launcher.succeeds = launcher.apt_install = lambda _: False
    with pytest.raises(SystemExit, match=rf"apt-get install -y python3\.{sys.version_info.minor}-venv$"):
        launcher.prepare_environment(dev=False)


def test_the_tests_run_even_if_the_window_libraries_cannot_be_installed(checkout):
    checkout.lacks(x11=["libwindow"])
    checkout.program("system/apt-get", "exit 100")
    assert checkout.run("test").returncode == 0
    assert checkout.log.endswith("python -m pytest\n")


def test_one_failing_check_fails_the_run_but_does_not_hide_the_others(checkout):
    for tool in ("ruff", "mypy", "lint-imports"):
        checkout.program(f".venv/bin/{tool}")
    assert checkout.run("check").returncode == 0
    checkout.program(".venv/bin/ruff", "exit 1")
    assert checkout.run("check").returncode == 1
    assert [line.split()[0] for line in checkout.log.splitlines()] == ["ruff", "ruff", "mypy", "mypy", "lint-imports"]


def test_mypy_reads_todays_source_as_it_is_imported_and_needs_no_links(checkout):
    for tool in ("ruff", "lint-imports"):
        checkout.program(f".venv/bin/{tool}")
    checkout.program(".venv/bin/mypy", '[ "$1" = --strict ] || echo core/*.py "$MYPYPATH"/outflank/*/r*.py')
    checkout.run("check")
    (checkout.root / "core/rule.py").rename(checkout.root / "core/renamed.py")
    found = checkout.run("check").stdout
    assert found.startswith("core/compiled.py core/renamed.py /") and found.endswith("/outflank/core/renamed.py\n")


def test_the_launcher_and_the_program_know_the_same_commands(checkout):
    assert {*checkout.load().WITHOUT_QT, "print"} == set(COMMANDS) == set(get_command(app).commands)


def test_an_old_python_is_told_so(checkout, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 or newer"):
        patch.setattr(sys, "version_info", (3, 10, 0))
        checkout.load()


def test_the_oldest_pins_are_the_lower_bounds(tmp_path):
    (tmp_path / "packaging").mkdir()
    oldest_pins = runpy.run_path(shutil.copy(ROOT / "packaging/oldest.py", tmp_path / "packaging"))["oldest_pins"]
    settings = '[build-system]\nrequires = ["a>=1"]\n[project]\ndependencies = ["a>=1", "b-c>=2.1,!=3", "{}"]'
    (tmp_path / "pyproject.toml").write_text(settings.format("d>=4; os_name == 'nt'"))
    assert oldest_pins() == ["a==1", "b-c==2.1", "d==4; os_name == 'nt'"]
    (tmp_path / "pyproject.toml").write_text(settings.format("d"))
    with pytest.raises(SystemExit, match="d has no lower bound"):
        oldest_pins()
    assert len(runpy.run_path(str(ROOT / "packaging/oldest.py"))["oldest_pins"]()) > 10


def test_every_dependency_is_pinned():
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = [line for line in (ROOT / "packaging/constraints.txt").read_text().splitlines() if line[:1] not in "#"]
    (qt,) = (Requirement(pin) for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+(;.+)?", pin))
    releases = ("6.9.2", "6.9.3", "6.10.0", "6.10.3", "6.11.0", "6.11.2", "6.11.3", "6.12.0", "6.12.1", "6.12.2")
    # The last for macOS 12 and glibc 2.28, the last for macOS 13, and the one for newer systems.
    assert (qt.name, list(qt.specifier.filter(releases))) == ("PySide6_Essentials", ["6.9.3", "6.11.3", "6.12.1"])
    wanted = project["dependencies"] + [each for extra in project["optional-dependencies"].values() for each in extra]
    assert set(map(name, wanted)) - set(map(name, pins)) == set()
