"""The launcher, run in a scratch checkout where pip, apt and the app are shell scripts that log their arguments."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are shell scripts and apt is Linux's")


class Checkout:
    def __init__(self, root):
        self.root = root
        copied = ("packaging/run.py", "packaging/constraints.txt", "gui/base/display.py", "pyproject.toml")
        for name in (*copied, "core/compiled.py", "core/engine/scene.py"):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, root / name)
        (root / "system").mkdir()
        (root / "system/env").symlink_to(shutil.which("env"))
        self.program(".venv/bin/python", 'case "$*" in *"pip install"*) echo chatter;; esac')
        self.program(".venv/bin/outflank", 'pwd; exit "${STATUS:-0}"')
        self.program("system/apt-get", "echo chatter")
        self.program("system/gcc")
        self.program("system/sudo", 'shift; exec "$@"')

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

    def run(self, *arguments, cwd=None, **environment):
        log = self.root / "log"
        log.write_text("")
        usual = {"PATH": str(self.root / "system"), "LOG": str(log), "OUTFLANK_COMPILE": ""}
        environment = os.environ | usual | environment
        environment.pop("QT_QPA_PLATFORM", None)
        command = [sys.executable, self.root / "packaging/run.py", *arguments]
        result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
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


@pytest.mark.parametrize("name", ["pyproject.toml", "packaging/constraints.txt", "core/engine/scene.py"])
def test_changed_requirements_are_installed(checkout, name):
    checkout.run("rules")
    (checkout.root / name).write_text("# changed")
    checkout.run("rules")
    assert "pip install" in checkout.log


def test_with_no_compiler_to_be_had_it_says_so_and_goes_on(checkout):
    (checkout.root / "system/gcc").unlink()
    checkout.program("system/apt-get", "exit 100")
    result = checkout.run("rules")
    assert "install -y --no-install-recommends gcc" in checkout.log and checkout.log.endswith("outflank rules\n")
    assert "the lab will be slower" in result.stderr


def test_told_not_to_compile_it_does_not_install_again_when_the_engine_changes(checkout):
    assert "slower" not in checkout.run("rules", OUTFLANK_COMPILE="no").stderr
    (checkout.root / "core/engine/scene.py").write_text("# changed")
    checkout.run("rules", OUTFLANK_COMPILE="no")
    assert checkout.log == "outflank rules\n"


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
    launcher.works = lambda command: True
    launcher.step = lambda command: steps.append(command) or 0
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


def test_without_the_rights_it_prints_the_line_to_run(checkout, monkeypatch):
    checkout.lacks(offscreen=["libpaper"], x11=["libwindow"])
    checkout.program("system/sudo", "exit 1")
    monkeypatch.setenv("PATH", str(checkout.root / "system"))
    monkeypatch.setenv("LOG", str(checkout.root / "log"))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match=r"sudo apt-get update && sudo apt-get install -y libpaper$"):
        checkout.load().main(["test"])
    assert "apt-get" not in (checkout.root / "log").read_text()


def test_a_python_without_venv_is_told_its_package(checkout, monkeypatch):
    monkeypatch.setenv("PATH", str(checkout.root / "system"))
    launcher = checkout.load()
    launcher.works = launcher.apt_install = lambda _: False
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


def test_an_old_python_is_told_so(checkout, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 or newer"):
        patch.setattr(sys, "version_info", (3, 10, 0))
        checkout.load()


def test_every_dependency_is_pinned():
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = [line for line in (ROOT / "packaging/constraints.txt").read_text().splitlines() if line[:1] not in "#"]
    assert [pin for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+(;.+)?", pin)] == []
    wanted = project["dependencies"] + [each for extra in project["optional-dependencies"].values() for each in extra]
    assert set(map(name, wanted)) - set(map(name, pins)) == set()
