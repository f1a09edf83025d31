"""What the bestiary and the party share: a TOML list of figures that stand nowhere, with their belongings."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from outflank.core.files.disk import decode_text
from outflank.core.files.fields import Fields, check_format, name, read_toml
from outflank.core.files.figure_keys import figure_keys, read_figure
from outflank.core.files.picture_keys import picture_name, picture_text, read_pictures
from outflank.core.files.rule_keys import read_rules, rule_keys
from outflank.core.files.toml_limits import check_toml_size
from outflank.core.files.toml_text import toml_text
from outflank.core.files.unplaced import with_side_and_square
from outflank.core.model.figure import Figure
from outflank.core.model.house import Spell
from outflank.core.play.party.belongings import Belongings, stock_rules

T = TypeVar("T")
Keys = dict[str, Any]
MOST_SPELLS = 1000


class FigureList:
    """Reads the figures of one file."""

    def __init__(self, fields: Fields, format: int, *keys: str) -> None:
        fields.need("format", lambda value: check_format(value, format))
        fields.only("format", "weapon", "armor", "pictures", *keys)
        self._fields, self._rules = fields, read_rules(fields)
        self._pictures = fields.get("pictures", read_pictures) or {}
        self.belongings = Belongings(self._rules.weapons, self._rules.armors, tuple(self._pictures.values()))

    def each(self, header: str, most: int, read: Callable[[Keys, Callable[[Keys], Figure]], T]) -> tuple[T, ...]:
        """Read each table under a header. `read` gets its keys, and a figure reader whose errors name that table."""
        names: set[str] = set()

        def entry(fields: Fields) -> T:
            called, named = fields.need("name", name), fields.named()
            if called.lower() in names:
                raise fields.bad_key("name", f'"{called}" is listed twice')
            names.add(called.lower())
            with named.at(""):
                return read(dict(fields.items()), lambda keys: self._figure(named.holding(with_side_and_square(keys))))

        return tuple(map(entry, self._fields.tables(header, most)))

    def _figure(self, fields: Fields) -> Figure:
        # Its spells may come from any list, so they are checked only against the rules that it later joins.
        spells = tuple(map(Spell, dict.fromkeys(fields.each("spells", name, MOST_SPELLS))))
        figure = read_figure(fields, 0, replace(self._rules, spells=spells), 0)
        with fields.at("portrait"):
            return replace(figure, portrait=figure.portrait and picture_name(figure.portrait, self._pictures))


def read_figure_list(data: bytes, build: Callable[[Fields], T]) -> T:
    """Parse the file of a party or a bestiary, and build something of it."""
    return read_toml(decode_text(data), build)


def unplaced_keys(figure: Figure) -> Keys:
    """Write a figure's keys, without its place and side."""
    return {key: value for key, value in figure_keys(figure).items() if key not in ("at", "facing", "side")}


def figure_list_bytes(keys: Keys, belongings: Belongings) -> bytes:
    """Write the file of a party or a bestiary, with the gear rows and pictures that its figures need."""
    rules = rule_keys(belongings.added_to(stock_rules()))
    gear = {key: rules[key] for key in ("weapon", "armor") if key in rules}
    text = toml_text(keys | gear) + picture_text(belongings.pictures)
    check_toml_size(text)  # what could not be read back is not written
    return text.encode()
