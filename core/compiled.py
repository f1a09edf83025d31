"""The engine as machine code, for the lab's workers. It is built from these very files when Outflank is installed.

The library's name holds a digest of its source, so one that is out of date is never found. This module imports nothing
of Outflank's, since the build reads it too.
"""

import os
import sys
from collections.abc import Sequence
from hashlib import sha256
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from pathlib import Path
from types import ModuleType

CORE = Path(__file__).parent
PREFIX = "_engine_"
_FOLDERS = ("board", "model", "engine", "rules", "play/bots")
_FILES = ("play/lab/fights.py", "play/lab/openings.py", "play/lab/outcome.py")
# No fight spends time in these, and `dice` counts past the 62 bits of a compiled integer.
_LEFT_OUT = ("__init__", "dice", "player", "registry", "rulesets")


def sources() -> list[Path]:
    found = [file for folder in _FOLDERS for file in (CORE / folder).rglob("*.py") if file.stem not in _LEFT_OUT]
    return sorted([*found, *(file for name in _FILES for file in CORE.glob(name))], key=Path.as_posix)


def library_name() -> str:
    digest = sha256(b"".join(file.read_bytes() for file in sources()))
    return f"{PREFIX}{digest.hexdigest()[:12]}__mypyc"


def library() -> Path | None:
    # The stand-alone app has no source that could have changed.
    name = f"{PREFIX}*" if getattr(sys, "frozen", False) else library_name()
    return next(CORE.glob(name + EXTENSION_SUFFIXES[0]), None)


class _Finder:
    """Takes each module that the library holds from there."""

    def __init__(self, held: ModuleType) -> None:
        self._starters = {
            name.removeprefix("init_").replace("___", "."): capsule
            for name, capsule in vars(held).items()
            if name.startswith("init_")
        }

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._starters else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        """mypyc would have a small library for each module do this, and they take long to build."""
        from ctypes import PYFUNCTYPE, c_char_p, c_void_p, py_object, pythonapi

        capsule = self._starters[spec.name]
        label = PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", pythonapi))(capsule)
        address = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))(capsule, label)
        module: ModuleType = PYFUNCTYPE(py_object)(address)()
        return module

    def exec_module(self, module: ModuleType) -> None:
        """It has run already."""


def wanted() -> bool:
    return os.environ.get("OUTFLANK_COMPILE") != "no"


def switch_on() -> bool:
    """Call it before any of the engine is imported. If it cannot, the same source runs as plain Python."""
    file = library()
    if file is None or not wanted():
        return False
    try:
        held = import_module(f"outflank.core.{file.name.partition('.')[0]}")
    except ImportError:
        return False
    sys.meta_path.insert(0, _Finder(held))
    return True
