"""The images inside an encounter file. They are always embedded: a file never points at another."""

import base64
import json
from collections.abc import Sequence

from outflank.core.errors import BadInput
from outflank.core.files.images import picture_from_text
from outflank.core.model.battle import Picture

MOST_PICTURES = 1_001  # a portrait for every figure, and the map


def read_pictures(table: object) -> dict[str, Picture]:
    """Read a file's pictures, by the names that it gives them."""
    if not isinstance(table, dict) or not all(isinstance(value, str) for value in table.values()):
        raise BadInput("expected a table of names, each with an image as base64 text")
    if len(table) > MOST_PICTURES:
        raise BadInput(f"{len(table)} pictures is past the limit of {MOST_PICTURES}")
    pictures = {}
    for name, text in table.items():
        try:
            pictures[name] = picture_from_text(text)
        except BadInput as error:
            raise BadInput(f'"{name[:40]}": {error}') from error
    return pictures


def picture_name(name: str, pictures: dict[str, Picture]) -> str:
    """Return the battle's name for the picture that the file calls `name`."""
    if name not in pictures:
        raise BadInput(f'there is no "{name[:60]}" under [pictures]; an image is embedded, never read from a path')
    return pictures[name].name


def picture_text(pictures: Sequence[Picture]) -> str:
    """Write the [pictures] table. It uses literal strings, which TOML readers get through far more quickly."""
    entries = (f"{json.dumps(each.name)} = '''\n{base64.encodebytes(each.data).decode()}'''\n" for each in pictures)
    return "\n[pictures]\n" + "".join(entries) if pictures else ""
