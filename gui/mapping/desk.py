"""What the window's commands call for drawing and importing maps."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from outflank.core.errors import BadInput
from outflank.core.files.disk import named, read_bytes
from outflank.gui.words import complain

if TYPE_CHECKING:
    from outflank.gui.window import Window


class MappingDesk(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window

    def import_map(self, path: Path) -> bool:
        """In place of the open encounter's map, as one step to undo."""
        from outflank.core.files.maps.reading import read_map_file
        from outflank.core.play.remapping import moved_to

        try:
            with named(path):
                found = read_map_file(read_bytes(path))
                if found is None:
                    raise BadInput("this is not a map")
        except BadInput as error:
            complain(self._window, "Cannot import the map", error)
            return False
        pictures = [found.picture] if found.picture else []
        return self._window.controller.edit("A map is imported", lambda s: moved_to(s.battle, found.map, *pictures))
