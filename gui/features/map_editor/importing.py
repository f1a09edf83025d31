"""Bringing a map from a file into the open encounter."""

from pathlib import Path

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.errors import BadInput
from outflank.core.files.disk import naming_errors, read_bytes
from outflank.core.files.encounter import UNTITLED
from outflank.core.files.maps import image
from outflank.core.files.maps.found import FoundMap
from outflank.core.files.maps.reading import read_map_file
from outflank.core.model.battle import Battle
from outflank.core.play.fog.memory import forgetting
from outflank.core.play.setup.remapping import moved_to
from outflank.gui.paint.pictures import image_of, picture_from
from outflank.gui.session.documents import MAP_SUFFIXES

MAP_FILES = f"Maps ({' '.join(f'*{suffix}' for suffix in MAP_SUFFIXES)})"


def decoded_map(path: Path) -> FoundMap:
    """Read a map's file. Its image is decoded and its walls are compiled too, as both are slow and are cached."""
    with naming_errors(path):
        found = read_map_file(read_bytes(path))
        if found is None:
            raise BadInput("this is not a Universal VTT, One Page Dungeon or donjon map, nor a PNG, JPEG or WebP image")
        floor_of(found.map)
        if found.picture is None:
            return found
        try:
            shown = image_of(picture_from(found.picture.data))
        except BadInput as error:
            if found.kind == image.KIND:
                raise
            warnings = (*found.warnings, f"Its image is left out: {error}.")
            return found._replace(map=replace(found.map, backdrop=None), picture=None, warnings=warnings)
    # The header of a photograph does not say which way up it is shown.
    return image.image_map(found.picture, shown.width(), shown.height()) if found.kind == image.KIND else found


def with_found(battle: Battle, found: FoundMap) -> Battle:
    title = found.title if found.title and battle.title == UNTITLED else battle.title
    battle = replace(battle, title=title, notes=battle.notes or found.notes, hint="")
    return moved_to(forgetting(battle) if battle.begun else battle, found.map, *filter(None, [found.picture]))
