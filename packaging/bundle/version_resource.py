"""The name and version that Windows shows for a program, in its properties and in the Task Manager."""

from installer import version_numbers
from PyInstaller.utils.win32 import versioninfo as info

ENGLISH, UNICODE = 0x0409, 1200


def version_resource(program: str, version: str) -> info.VSVersionInfo:
    words = {
        "ProductName": "Outflank",
        "ProductVersion": version,
        "FileDescription": "Outflank",
        "FileVersion": version,
        "OriginalFilename": f"{program}.exe",
        "LegalCopyright": "MIT licence",
    }
    table = info.StringTable(f"{ENGLISH:04X}{UNICODE:04X}", [info.StringStruct(*each) for each in words.items()])
    numbers = version_numbers(version)
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [ENGLISH, UNICODE])])],
    )
