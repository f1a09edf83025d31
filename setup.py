"""Adds the compiled engine to what `pyproject.toml` describes. Without a C compiler, Outflank installs without it."""

import os
import sys
from pathlib import Path

from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent / "packaging" / "compiler"))

from building import LIBRARY, BuildEngine

wanted = os.environ.get("OUTFLANK_COMPILE") != "no"
setup(ext_modules=[Extension(LIBRARY, [], optional=True)] if wanted else [], cmdclass={"build_ext": BuildEngine})
