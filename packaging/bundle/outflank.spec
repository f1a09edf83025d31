"""PyInstaller's recipe. `python3 packaging/run.py bundle` runs it, on a regular install of the wheel."""

import shutil
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

HERE, WORK = Path(SPECPATH), Path(workpath)
sys.path.insert(0, str(HERE))

import icons
import notices

from outflank.core import compiled
from outflank.resources import FOLDER

WINDOWS, MAC = sys.platform == "win32", sys.platform == "darwin"
if WINDOWS:
    from version_resource import version_resource

# What Python itself needs, and the small X libraries that desktops often lack. The rest must match the user's drivers
# and settings, so it comes from their system.
FROM_THE_SYSTEM = [
    f"lib{name}.so*"
    for name in "python* ffi bz2 lzma crypto expat xcb-cursor xcb-icccm xcb-image xcb-keysyms xcb-render-util xcb-util".split()
]
# Libraries name these, and the app never uses them. mypy would come in through pydantic's plug-in for it.
LEFT_OUT = "mypy mypyc setuptools qtawesome qtpy tkinter readline curses sqlite3 ssl PySide6.QtNetwork".split()

# The app reads one font of qtawesome's without importing it, and finds the folder by its __init__.py.
awesome = Path(find_spec("qtawesome").origin)
data = [(awesome, "qtawesome"), (awesome.parent / "fonts/materialdesignicons6-webfont*", "qtawesome/fonts")]
for folder in (FOLDER, FOLDER.parent / "docs"):
    files = (path for path in folder.rglob("*.*") if path.suffix not in (".py", ".pyc"))
    data += [(path, Path("outflank", path.parent.relative_to(FOLDER.parent))) for path in files]
# The compiled engine is data, which core/compiled.py finds by its folder.
if compiled.is_built():
    data.append((compiled.folder(), Path("outflank", compiled.folder().relative_to(FOLDER.parent))))

analysis = Analysis(
    [str(HERE / "workers.py"), str(HERE / "start.py")],
    datas=[(str(source), str(place)) for source, place in data] + copy_metadata("outflank"),
    hiddenimports=["outflank.gui.features.lab.charts"],
    excludes=LEFT_OUT,
)
if not (WINDOWS or MAC):
    analysis.exclude_system_libraries(list_of_exceptions=FROM_THE_SYSTEM)
analysis.datas = [entry for entry in analysis.datas if "translations" not in Path(entry[0]).parts]

licences = WORK / "licences"
notices.gather([source for _, source, _ in analysis.pure + analysis.binaries + analysis.datas], licences)
drawing = FOLDER / "icon.svg"
icon = str(icons.icns(drawing, WORK) if MAC else icons.ico(drawing, WORK)) if MAC or WINDOWS else None
modules = PYZ(analysis.pure)
# PyInstaller's own hooks would all run first, and those for Qt load it.
LAST = ["workers", "pyi_rth_pyside6", "pyi_rth_pyqtgraph_multiprocess", "start"]
scripts = sorted(analysis.scripts, key=lambda script: LAST.index(script[0]) if script[0] in LAST else -1)


def program(name, console):
    about = version_resource(name, version("outflank")) if WINDOWS else None
    return EXE(modules, scripts, exclude_binaries=True, name=name, console=console, icon=icon, version=about, upx=False)


# A Windows program has either a console or none, so the commands get a second one.
programs = [program("outflank", not (WINDOWS or MAC)), *([program("outflank-cli", True)] if WINDOWS else [])]
extras = Tree(str(licences), "licences") if MAC else []
collected = COLLECT(*programs, analysis.binaries, analysis.datas, extras, name="outflank", upx=False)

if MAC:
    battle = "app.outflank.battle"
    BUNDLE(
        collected,
        name="Outflank.app",
        icon=icon,
        bundle_identifier="app.outflank",
        version=version("outflank"),
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Outflank saved battle",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": Path(icon).name,
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [battle],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": battle,
                    "UTTypeDescription": "Outflank saved battle",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["outflank"]},
                }
            ],
        },
    )
else:
    # Beside the program, where PyInstaller puts nothing.
    top = Path(DISTPATH, "outflank")
    shutil.copytree(licences, top / "licences")
    if not WINDOWS:
        shutil.copy(HERE / "register.sh", top)
        shutil.copytree(HERE / "desktop", top / "desktop")
        shutil.copy(drawing, top / "desktop/outflank.svg")
