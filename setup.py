"""Adds the compiled engine to what `pyproject.toml` describes. Without a C compiler, Outflank installs without it."""

import sys
from pathlib import Path

from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent / "packaging" / "compiler"))

from building import COMPILED, LIBRARY, BuildEngine

engine = [Extension(LIBRARY, [], optional=True)] if COMPILED["wanted"]() else []
setup(ext_modules=engine, cmdclass={"build_ext": BuildEngine})
