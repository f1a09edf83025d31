"""Gathers the licence of everything that goes into the stand-alone app."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

TEXTS = Path(__file__).parent / "licences"
LICENCE = re.compile(r"licen[cs]e|copying|notice|OFL", re.IGNORECASE)

# Qt's wheels come with no licence text.
QT = ("pyside6_essentials", "shiboken6")
INDEX = """Outflank is under the MIT licence. Each folder here holds the licence of one thing that is bundled with it.

Qt and PySide6 are used unchanged, under the LGPL 3 (LGPL-3.txt, which adds to GPL-3.txt). Their libraries are separate
files, which you may replace. Their source is at https://download.qt.io/official_releases/ and the notices of the code
that Qt includes, such as ICU, are at https://doc.qt.io/qt-6/licenses-used-in-qt.html

The Material Design Icons font, by Pictogrammers, is under the Apache License 2.0 (Apache-2.0.txt).

The compiled engine, where there is one, includes the run-time library of mypyc, whose licence is mypy's.

"""


def _python_packages(sources: set[Path]) -> Iterator[tuple[str, list[Path]]]:
    # PyInstaller's own part is the program's first few kilobytes, and mypy's is in the compiled engine.
    inside = ["pyinstaller"] + ["mypy"] * any("_compiled" in source.parts for source in sources)
    for package in distributions():
        home, files = Path(str(package.locate_file(""))).resolve(), package.files or []
        if package.name.lower() in inside or any(home / file in sources for file in files):
            named = (file for file in files if ".dist-info" in file.parts[0])
            texts = [home / file for file in named if LICENCE.search("/".join(file.parts[1:]))]
            if package.name.lower().replace("-", "_") in QT:
                texts = [TEXTS / "LGPL-3.txt", TEXTS / "GPL-3.txt"]
            yield f"{package.name}-{package.version}", texts


def _python() -> tuple[str, list[Path]]:
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return f"Python-{platform.python_version()}", [text for home in homes for text in home.glob("LICENSE*")][:1]


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, list[Path]]]:
    """The system's package and its licence files for each bundled library, on Debian, Fedora or Arch."""
    askers = (["dpkg", "-S"], ["rpm", "-qf", "--queryformat=%{NAME}"], ["pacman", "-Qqo"])
    ask = next((command for command in askers if shutil.which(command[0])), None)
    for library in sources:
        if ask and re.match(r"(/usr)?/lib(64)?/([^/]+/)?lib[^/]+\.so", str(library)):
            # Where /lib is a link to /usr/lib, a package may list its file under either.
            for spelling in (str(library), str(library).removeprefix("/usr")):
                if (found := subprocess.run([*ask, spelling], capture_output=True, text=True)).returncode == 0:
                    break
            name = found.stdout.partition(":")[0].strip() if found.returncode == 0 else library.name
            yield (
                name,
                [*Path("/usr/share/doc").glob(f"{name}/copyright"), *Path("/usr/share/licenses", name).glob("*")],
            )


def gather(sources: Iterable[str | None], folder: Path) -> None:
    """Fills a folder with the licences of `sources`, the files that PyInstaller has taken."""
    taken = {Path(source).resolve() for source in sources if source}
    found = dict([*_python_packages(taken), _python(), *_system_libraries(taken)])
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(TEXTS, folder)
    for name, texts in found.items():
        (folder / name).mkdir()
        for number, text in enumerate(texts):
            place = folder / name / text.name
            shutil.copy(text, place.with_name(f"{number}-{text.name}") if place.exists() else place)
    if lacking := [name for name, texts in found.items() if not texts]:
        print(f"WARNING: no licence was found for {', '.join(lacking)}. Add it before handing the app on.")
    names = "".join(f"{name}\n" for name in sorted(found, key=str.lower))
    (folder / "README.txt").write_text(INDEX + names, encoding="utf-8")
