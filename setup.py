"""Adds the compiled engine to a wheel. Without a C compiler, or as an editable install, Outflank goes without it."""

import runpy
import shutil
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent
COMPILED = runpy.run_path(str(ROOT / "core" / "compiled.py"))
COMPILING = COMPILED["wanted"]() and COMPILED["can_be_built"]()


class WithEngine(build_py):
    def run(self) -> None:
        super().run()
        if (
            COMPILING
            and not self.editable_mode
            and runpy.run_path(str(ROOT / "packaging/compile_engine.py"))["build"]()
        ):
            built = COMPILED["folder"]()
            shutil.copytree(built, Path(self.build_lib, "outflank", built.relative_to(ROOT)), dirs_exist_ok=True)


class ForThisPlatform(Distribution):
    def has_ext_modules(self) -> bool:
        return bool(COMPILING)


setup(cmdclass={"build_py": WithEngine}, distclass=ForThisPlatform)
