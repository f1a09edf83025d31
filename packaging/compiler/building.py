"""Builds the compiled engine: lowers a copy of the source, has mypyc write C, tunes that, and compiles it."""

import contextlib
import io
import os
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from lowering import MYPY_FLAGS, lower
from mypyc.build import mypycify
from tuning import SHORTCUTS, tuned

ROOT = Path(__file__).resolve().parents[2]
COMPILED = runpy.run_path(str(ROOT / "core" / "compiled.py"))
RECORDS = ("outflank.core.model.", "outflank.core.board.map")  # read from files, so msgspec must see their real types
# Without the last, some processors would round a product and a sum differently from Python, and so play another fight.
FLAGS = {"unix": ["-O2", "-g0", "-w", "-fno-plt", "-ffp-contract=off"], "msvc": ["/fp:precise"]}


def write_c(folder: Path) -> Any:
    """The extension that is left to compile, with paths from `folder`."""
    shutil.rmtree(folder, ignore_errors=True)
    for package in ("core", "resources"):
        shutil.copytree(ROOT / package, folder / "outflank" / package, ignore=shutil.ignore_patterns("_engine_*"))
    paths = ["outflank" / file.relative_to(ROOT) for file in COMPILED["sources"]()]
    files = {".".join(path.with_suffix("").parts): path for path in paths}
    group = "outflank.core." + COMPILED["library_name"]().removesuffix("__mypyc")
    remarks = io.StringIO()
    with contextlib.chdir(folder):
        lowered = lower(files, [module for module in files if module.startswith(RECORDS)])
        try:
            with contextlib.redirect_stdout(remarks):
                arguments = [*MYPY_FLAGS, *map(str, lowered.values())]
                library, *_ = mypycify(arguments, multi_file=True, group_name=group, target_dir="c")
        except SystemExit as error:
            raise SyntaxError(
                "\n".join(line for line in remarks.getvalue().splitlines() if "warning" not in line)
            ) from error
        library.include_dirs.append("c/outflank/core")
        for file in map(Path, library.sources):
            file.write_text(tuned(file.read_text(encoding="utf-8")), encoding="utf-8")
        copied = [shutil.copy(file, "c") for file in SHORTCUTS.parent.glob("*.[ch]")]
        library.sources += [file for file in copied if file.endswith(".c")]
    return library


def compile_all(compiler: Any, library: Any, folder: Path) -> list[str]:
    """On every core, the largest files first. Returns the object files."""
    flags = [*library.extra_compile_args, *FLAGS.get(compiler.compiler_type, [])]

    def compile_one(source: str) -> str:
        made = compiler.compile([source], output_dir="o", include_dirs=library.include_dirs, extra_postargs=flags)
        return str(folder.resolve() / made[0])

    folder = folder.resolve()
    with contextlib.chdir(folder), ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sorted(library.sources, key=os.path.getsize, reverse=True)))
