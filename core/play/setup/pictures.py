"""A battle keeps each of its images once, and only while its map or a figure shows it."""

from collections.abc import Iterable

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, Picture

ALL_PICTURES = 44 << 20  # bytes; as text they must still fit in a file that can be opened


def picture_named(pictures: Iterable[Picture], name: str | None) -> Picture | None:
    return next((picture for picture in pictures if picture.name == name), None)


def with_pictures(battle: Battle, *new: Picture) -> Battle:
    """Add any new ones, and drop those that nothing names. Call it after setting a portrait or a backdrop."""
    named = {figure.portrait for figure in battle.figures}
    if battle.map.backdrop:
        named.add(battle.map.backdrop.picture)
    kept = tuple({each.name: each for each in (*battle.pictures, *new) if each.name in named}.values())
    if sum(len(picture.data) for picture in kept) > ALL_PICTURES:
        raise BadInput(f"the images are past the limit of {ALL_PICTURES >> 20} MB for one battle")
    return replace(battle, pictures=kept)
