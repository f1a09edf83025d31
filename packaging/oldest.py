"""Runs the tests with the oldest release of each package that pyproject.toml allows: `python3 packaging/run.py oldest`.

What those packages need in their turn is taken at its newest, as pip would give it to a user.
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / "build" / "oldest"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
TEST_TOOLS = ("hypothesis", "icepool", "pytest", "pytest-qt")


def oldest_pins() -> list[str]:
    """An exact version for each package that Outflank needs in order to be built or run."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    pins = set()
    for requirement in (*settings["build-system"]["requires"], *settings["project"]["dependencies"]):
        if not (bound := re.match(r"([\w.-]+)>=([\d.]+)[^;]*(;.*)?", requirement)):
            sys.exit(f"{requirement} has no lower bound in pyproject.toml.")
        pins.add("{}=={}{}".format(*bound.groups("")))
    return sorted(pins)


def main(arguments: list[str]) -> int:
    constraints = (ROOT / "packaging" / "constraints.txt").read_text(encoding="utf-8").splitlines()
    tools = [line for line in constraints if line.partition("==")[0] in TEST_TOOLS]
    python, pins = str(SCRIPTS / "python"), oldest_pins()
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    print("Testing with", *pins, flush=True)
    environment = os.environ | {"PATH": os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])}
    for step in (
        [sys.executable, "-m", "venv", str(VENV)],
        [*install, *pins, *tools],
        [*install, "--no-deps", "--no-build-isolation", "--editable", "."],
        [python, "-m", "pytest", *arguments],
    ):
        if status := subprocess.call(step, cwd=ROOT, env=environment):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
