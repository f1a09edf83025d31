"""Makes the Windows installer with NSIS, from the folder that PyInstaller has made."""

import os
import re
import shutil
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).with_name("outflank.nsi")
NO_NSIS = (
    "The installer is made with NSIS 3, and its makensis was not found. Run this, then try again:\n"
    "    winget install NSIS.NSIS"
)


def find_makensis() -> str:
    """Return the path of NSIS's compiler, or stop with the line that installs it."""
    # NSIS does not put itself on the PATH.
    homes = [
        str(Path(os.environ[name], "NSIS")) for name in ("PROGRAMFILES(X86)", "PROGRAMFILES") if name in os.environ
    ]
    if found := shutil.which("makensis", path=os.pathsep.join([*os.get_exec_path(), *homes])):
        return found
    raise SystemExit(NO_NSIS)


def version_numbers(version: str) -> tuple[int, ...]:
    """A version as the four numbers that Windows wants: 1.2rc1 is 1, 2, 0, 0."""
    release = re.split(r"[^0-9.]", version)[0].strip(".")
    return (*map(int, release.split(".")), 0, 0, 0)[:4]


def removal(app: Path) -> str:
    """The NSIS lines that delete each of the app's files, and each of its folders once that is empty."""
    lines = []
    for path in sorted(app.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(app).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def make(makensis: str, app: Path, version: str, work: Path) -> Path:
    """Write the installer beside the app's folder, and return it. `work` is PyInstaller's folder, with the icon."""
    out = app.with_name(f"outflank-{version}-setup.exe")
    (work / "removal.nsh").write_text(removal(app), encoding="utf-8")
    names = {
        "APP": app,
        "REMOVAL": work / "removal.nsh",
        "ICON": work / "outflank.ico",
        "VERSION": version,
        "NUMBERS": ".".join(map(str, version_numbers(version))),
        "OUT": out,
    }
    subprocess.run([makensis, "-V2", *(f"-D{name}={value}" for name, value in names.items()), SCRIPT], check=True)
    return out
