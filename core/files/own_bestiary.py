"""Where the referee's own bestiary is. The program says so as it starts, since `core` knows no user's folders."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from outflank.core.files.creature_key import OwnCreature

_path: Callable[[], Path] | None = None


def use_bestiary(path: Callable[[], Path]) -> None:
    """Say how to find the file. Until this is called, an encounter's `creature` can name only a classic."""
    global _path
    _path = path


def own_creatures() -> "list[OwnCreature]":
    """Read the referee's creatures, of which there are none if the file does not exist."""
    # Imported here, since every launch loads this module.
    from outflank.core.files.bestiary import read_bestiary
    from outflank.core.files.creature_key import OwnCreature
    from outflank.core.files.storage.store import StoredFile

    if _path is None or not _path().exists():
        return []
    bestiary = StoredFile(_path(), read_bestiary).open()
    return [OwnCreature(each.keys, each.figure, bestiary.belongings) for each in bestiary.creatures]
