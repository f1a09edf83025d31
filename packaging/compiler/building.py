"""Builds the compiled engine: lowers a copy of the source, has mypyc write C, tunes that, and compiles it."""

import contextlib
import io
import os
import runpy
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lowering import lower
from methods import MYPY_FLAGS
from mypyc.build import mypycify
from setuptools import Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError, LinkError
from tuning import SHORTCUTS, tuned

ROOT = Path(__file__).resolve().parents[2]
COMPILED = runpy.run_path(str(ROOT / "core" / "compiled.py"))
LIBRARY = f"outflank.core.{COMPILED['library_name']()}"
RECORDS = ("outflank.core.model.", "outflank.core.board.map")  # read from files, so msgspec must see their real types
# Without the last, some processors would round a product and a sum differently from Python, and so play another fight.
FLAGS = {"unix": ["-O3", "-g0", "-w", "-fno-plt", "-ffp-contract=off"], "msvc": ["/fp:precise"]}
ACROSS_FILES = ["-flto=auto"]  # used if the compiler and the linker can


def write_c() -> Extension:
    """In the current folder. Returns what is left to compile."""
    for package in ("core", "resources"):
        shutil.copytree(ROOT / package, Path("outflank", package), ignore=shutil.ignore_patterns("_engine_*"))
    Path("outflank/core/__init__.py").write_text("")  # or mypy would follow it into the whole app
    shutil.copy(SHORTCUTS.with_name("masks.pyi"), ".")
    paths = ["outflank" / file.relative_to(ROOT) for file in COMPILED["sources"]()]
    files = {".".join(path.with_suffix("").parts): path for path in paths}
    remarks = io.StringIO()
    try:
        with contextlib.redirect_stdout(remarks):
            lowered = lower(files, [module for module in files if module.startswith(RECORDS)])
            arguments, group = [*MYPY_FLAGS, *map(str, lowered.values())], LIBRARY.removesuffix("__mypyc")
            library = mypycify(arguments, multi_file=True, group_name=group, target_dir="c")[0]
            assert isinstance(library, Extension)
    except SystemExit as error:
        raise CompileError("\n".join(each for each in remarks.getvalue().splitlines() if "error" in each)) from error
    for file in map(Path, library.sources):
        file.write_text(tuned(file.read_text(encoding="utf-8")), encoding="utf-8")
    copied = [str(shutil.copy(file, "c")) for file in SHORTCUTS.parent.glob("*.[ch]")]
    library.sources = [*map(str, library.sources), *(file for file in copied if file.endswith(".c"))]
    library.include_dirs.append("c/outflank/core")
    return library


class BuildEngine(build_ext):
    def run(self) -> None:
        for stale in (ROOT / "core").glob("_engine_*") if self.inplace else ():
            stale.unlink()
        super().run()

    def build_extension(self, ext: Extension) -> None:
        target = Path(self.get_ext_fullpath(ext.name)).resolve()
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            flags = self._flags()
            library = write_c()

            def compile_one(source: str) -> str:
                every = [*library.extra_compile_args, *flags]
                return str(self.compiler.compile([source], "o", None, library.include_dirs, extra_postargs=every)[0])

            try:
                compile_one("c/lookups.c")
            except CompileError:  # it reads Python's private headers, which may change in any release
                flags = [*flags, "-DNO_SPARES"]
            # setuptools would use one core. The largest files go first.
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = list(pool.map(compile_one, sorted(library.sources, key=os.path.getsize, reverse=True)))
            self._link(objects, target, ext, flags)

    def _link(self, objects: list[str], target: Path, ext: Extension, flags: list[str]) -> None:
        unix = self.compiler.compiler_type == "unix"
        self.compiler.link_shared_object(
            objects,
            str(target),
            libraries=self.get_libraries(ext),
            export_symbols=None if unix else [f"PyInit_{ext.name.rpartition('.')[2]}"],
            extra_postargs=flags if unix else [],
            build_temp=".",
        )

    def _flags(self) -> list[str]:
        """It raises at once if there is no compiler, or Python's headers are missing."""
        flags = FLAGS.get(self.compiler.compiler_type, [])
        Path("probe.c").write_text("#include <Python.h>\nint probe(void) { return 0; }\n")
        self.compiler.compile(["probe.c"], extra_postargs=flags)
        if self.compiler.compiler_type == "unix":
            with contextlib.suppress(CompileError, LinkError):
                objects = self.compiler.compile(["probe.c"], extra_postargs=flags + ACROSS_FILES)
                self.compiler.link_shared_object(objects, "probe.so", extra_postargs=flags + ACROSS_FILES)
                return flags + ACROSS_FILES
        return flags
