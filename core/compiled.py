"""Finding and using the engine as machine code, which `packaging/compile_engine.py` builds from these very files.

A build's folder is named for a digest of its source, so one that is out of date is never found. This module imports
nothing of Outflank's, since the launcher and the build read it too.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from hashlib import sha256
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

CORE = Path(__file__).parent
LIBRARY = "outflank_engine"  # mypyc adds __mypyc
_FOLDERS = ("board", "model", "engine", "rules", "play/bots")
_FILES = ("play/lab/fights.py", "play/lab/openings.py", "play/lab/outcome.py")
# msgspec reads records from files by their annotations, which compiling would lose. No fight spends time in the rest.
_LEFT_AS_PYTHON = (
    "model/*.py",
    "board/map.py",
    "board/shadows.py",
    "__init__.py",
    "rules/registry.py",
    "rules/rulesets.py",
)


def _sources() -> list[Path]:
    found = [file for name in _FOLDERS for file in (CORE / name).rglob("*.py")]
    return sorted([*found, *(file for name in _FILES for file in CORE.glob(name))], key=Path.as_posix)


def modules() -> list[Path]:
    """The files that are compiled."""
    return [file for file in _sources() if not any(map(file.match, _LEFT_AS_PYTHON))]


def folder() -> Path:
    """Where the build of the present source, for this Python, is or would be."""
    builds = CORE / "_compiled"
    if getattr(sys, "frozen", False):  # the stand-alone app has no source that could have changed
        return next(builds.glob("*"), builds)
    digest = sha256(b"".join(file.read_bytes() for file in _sources()))
    return builds / f"{digest.hexdigest()[:12]}-{sys.implementation.cache_tag}"


def wanted() -> bool:
    """Whether the engine is to be compiled and used at all."""
    return os.environ.get("OUTFLANK_COMPILE") != "no"


def is_built() -> bool:
    """Whether there is a build of the present source."""
    return folder().is_dir()


def _has_microsoft_compiler() -> bool:
    """Asks Visual Studio's own finder, as setuptools will."""
    finder = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio", "Installer", "vswhere.exe")
    tools = "ARM64" if sysconfig.get_platform() == "win-arm64" else "x86.x64"
    wanted = ["-prerelease", "-products", "*", "-requires", f"Microsoft.VisualStudio.Component.VC.Tools.{tools}"]
    command = [str(finder), *wanted, "-property", "installationPath"]
    return finder.exists() and bool(subprocess.run(command, capture_output=True).stdout.strip())


def can_be_built() -> bool:
    """Whether there seem to be a C compiler and Python's headers."""
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return False
    if sys.platform == "win32":
        return _has_microsoft_compiler()
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc").split()
    return shutil.which(compiler[0]) is not None


class _Finder:
    """Imports each module that a build holds from there, in place of its source."""

    def __init__(self, build: Path) -> None:
        self._build = build

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        file = self._build / (name.replace(".", "/") + EXTENSION_SUFFIXES[0])
        return spec_from_file_location(name, file) if file.exists() else None


def switch_on() -> bool:
    """Makes this process use the build, if it has imported none of the engine yet. Returns whether there is one."""
    if not wanted():
        return False
    sys.meta_path.insert(0, finder := _Finder(folder()))
    try:
        import_module(f"{LIBRARY}__mypyc")
    except ImportError:
        sys.meta_path.remove(finder)
        return False
    return True
