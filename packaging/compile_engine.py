"""Compiles the engine with stock mypyc, into `core/_compiled/`. It needs the extra `compile`, and a C compiler."""

import contextlib
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from mypyc.build import mypycify
from setuptools import Distribution
from setuptools.errors import BaseError, CCompilerError

ROOT = Path(__file__).resolve().parent.parent
COMPILED = runpy.run_path(str(ROOT / "core" / "compiled.py"))
MYPY_FLAGS = ["--explicit-package-bases", "--config-file=", "--follow-imports=silent"]
# Without the first, some processors would round a product and a sum differently from Python, and play another fight.
# The second lets one compiled function call another directly.
GCC_FLAGS = ["-ffp-contract=off", "-fno-semantic-interposition", "-w"]


def _compile(into: Path) -> None:
    """Works on a copy in the current folder, laid out as it is imported."""
    for package in ("core", "resources"):
        shutil.copytree(ROOT / package, Path("outflank", package), ignore=shutil.ignore_patterns("_compiled"))
    Path("outflank/core/__init__.py").write_text("")  # or mypy would follow it into the whole API
    files = [str("outflank" / file.relative_to(ROOT)) for file in COMPILED["modules"]()]
    extensions = mypycify(
        [*MYPY_FLAGS, *files], opt_level="3", debug_level="0", multi_file=True, group_name=COMPILED["LIBRARY"]
    )
    for extension in extensions if os.name != "nt" else ():
        extension.extra_compile_args = [*extension.extra_compile_args, *GCC_FLAGS]
    options = {"build_ext": {"build_lib": str(into), "parallel": os.cpu_count()}}
    Distribution({"ext_modules": extensions, "options": options}).run_command("build_ext")


def build() -> bool:
    """Builds the present source unless that is done, removes older builds, and returns whether there is one."""
    target: Path = COMPILED["folder"]()
    target.parent.mkdir(exist_ok=True)
    with FileLock(target.parent / ".lock"):
        if target.is_dir():
            return True
        for old in target.parent.glob(f"*-{sys.implementation.cache_tag}*"):
            shutil.rmtree(old, ignore_errors=True)
        unfinished = target.with_suffix(".part")
        try:
            with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
                _compile(unfinished)
        except (BaseError, CCompilerError, SystemExit) as error:  # mypyc exits once it has printed its errors
            print(f"The engine could not be compiled: {error}", file=sys.stderr)
            return False
        unfinished.rename(target)
    return True


if __name__ == "__main__":
    sys.exit(0 if build() else 1)
