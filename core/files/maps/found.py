"""What the readers of maps share: their result, and checked JSON."""

import re
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from outflank.core.board.map import Map
from outflank.core.errors import BadInput
from outflank.core.model.battle import Picture

T = TypeVar("T")
Number = Annotated[float, Meta(ge=-100_000, le=100_000)]
Whole = Annotated[int, Meta(ge=-100_000, le=100_000)]


class FoundMap(NamedTuple):
    """A map that was read from another program's file."""

    kind: str  # the format's name
    map: Map
    picture: Picture | None = None  # what the map's backdrop names
    warnings: tuple[str, ...] = ()
    title: str = ""
    notes: str = ""


class Spot(Struct, gc=False):
    x: Number
    y: Number


def parsed(text: str, shape: type[T], kind: str) -> T:
    try:
        return msgspec.json.decode(text, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"this {kind} map cannot be read: {str(error).replace('`', '').replace('$.', '')}") from error


def one_line(text: str | None, most: int) -> str:
    words = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", (text or "")[: 2 * most]).split())
    return words if len(words) <= most else words[: most - 1] + "…"
