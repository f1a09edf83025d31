"""What a fight leaves on the board, as the keys of an encounter file, both ways.

Figures are named, not numbered, and `rounds` counts the first round of the fight that follows.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput, unknown
from outflank.core.files.fields import Fields, name, one_of, square, text
from outflank.core.files.figure_keys import (
    figure_keys,
    read_weapon,
    weapon_value,
    within_counts,
)
from outflank.core.files.power_keys import power_keys, read_power
from outflank.core.files.table_keys import TABLES
from outflank.core.model.battle import MOST_FIGURES, Battle, Dropped, Fire, Zone
from outflank.core.model.figure import Figure, Mark
from outflank.core.model.house import RuleSet, Spell
from outflank.core.model.power import MOST_ATTACKS, Power
from outflank.core.play.setup.edits import misplaced
from outflank.core.rules.powers.zones import LINGERING, lingering_part
from outflank.core.rules.rulesets import all_rules
from outflank.core.rules.ultrablue.magic.packet import SPELLS
from outflank.core.rules.ultrablue.magic.rows import row_of

KEYS = ("under_way", "happened", "fire", "zone", "dropped")
FIGURE_KEYS = ("foe", "attacks_owed", "marks", "overlaps")
MOST_ENTRIES = 20_000
MOST_ROUNDS = 9999
_SPELL_ROWS = next(table for table in TABLES if table.key == "spell")


def _spells(rules: RuleSet) -> dict[str, Spell]:
    return {spell.name: spell for spell in (*rules.mishaps, *rules.spells)}


def _lingering(value: object) -> Power:
    power = read_power(value)
    if power.does not in LINGERING:
        raise BadInput(f'"{power.does}" does not linger on squares')
    return lingering_part(power)


def _happened(value: object) -> str:
    rule, space, rest = text(value).partition(" ")
    return one_of(rule, "rule", all_rules()) + space + rest


class _Reader:
    """Reads the keys that refer to a battle's figures, map and rules."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._ids = {figure.name.lower(): figure.id for figure in battle.figures}

    def _id(self, value: object) -> int:
        if (found := self._ids.get(name(value).lower())) is None:
            raise unknown("figure", name(value), [figure.name for figure in self._battle.figures])
        return found

    def _square(self, value: object) -> Square:
        plan, at = self._battle.map, square(value)
        if not plan.holds(at):
            raise BadInput(f"{list(at)} is off the map, which is {plan.width} by {plan.height}")
        return at

    def _patch(self, fields: Fields) -> tuple[tuple[Square, ...], int, tuple[int, ...]]:
        """The squares of a fire or a zone, its rounds, and whom it has hurt in the first of them."""
        squares = fields.each("squares", self._square, LARGEST_MAP**2)
        rounds = fields.maybe("rounds", 1, MOST_ROUNDS)
        if not squares or rounds is None:
            raise fields.bad_key("", 'it needs "squares" and "rounds"')
        return squares, rounds, fields.each("hurt", self._id, MOST_FIGURES)

    def _spell(self, value: object) -> Spell:
        if isinstance(value, dict):
            own: Spell = _SPELL_ROWS.read_row(Fields(value))
            return own
        spells = _spells(self._battle.rules)
        return spells[one_of(value, "spell", spells)]

    def _mark(self, value: object) -> Mark:
        fields = Fields(value)
        fields.only("name", "figure", "count", "rounds")
        who, number = fields.get("figure", self._id), fields.whole("count", -MOST_ROUNDS, MOST_ROUNDS)
        return Mark(fields.need("name", name), who, number, fields.maybe("rounds", 1, MOST_ROUNDS))

    def figure(self, figure: Figure, fields: Fields) -> Figure:
        marks, foe = fields.each("marks", self._mark, MOST_FIGURES), fields.get("foe", self._id)
        return replace(figure, marks=marks, last_foe=foe, attacks_owed=fields.whole("attacks_owed", 0, MOST_ATTACKS))

    def fire(self, fields: Fields) -> Fire:
        fields.only("at", "squares", "rounds", "splashed", "hurt")
        squares, rounds, hurt = self._patch(fields)
        at = fields.get("at", square) or min(squares)
        return Fire(at, squares, rounds, fields.each("splashed", self._id, MOST_FIGURES), hurt)

    def zone(self, fields: Fields) -> Zone:
        fields.only("spell", "power", "squares", "rounds", "hurt", "level", "rule", "side")
        level = fields.whole("level", 0, 99, int("spell" in fields))
        rule = fields.get("rule", lambda id: one_of(id, "rule", all_rules())) or SPELLS.id
        whose = level, rule, fields.get("side", text) or ""
        if "power" not in fields:
            return Zone(lingering_part(row_of(fields.need("spell", self._spell))), *self._patch(fields), *whose)
        squares = fields.each("squares", self._square, LARGEST_MAP**2)
        hurt = fields.each("hurt", self._id, MOST_FIGURES)
        if not squares or "spell" in fields:
            raise fields.bad_key("", 'it needs "squares", and only one of "spell" and "power"')
        return Zone(fields.need("power", _lingering), squares, fields.maybe("rounds", 1, 999_999), hurt, *whose)

    def dropped(self, fields: Fields) -> Dropped:
        fields.only("at", "weapon")
        weapon = fields.need("weapon", lambda value: read_weapon(value, self._battle.rules))
        return Dropped(fields.need("at", self._square), weapon)


def read_position(battle: Battle, fields: Fields, figures: Sequence[Fields]) -> Battle:
    """Add what a fight has left to a battle that has its map and figures. `figures` are their tables."""
    reader = _Reader(battle)
    return replace(
        battle,
        figures=tuple(map(reader.figure, battle.figures, figures)),
        fires=tuple(map(reader.fire, fields.tables("fire", MOST_ENTRIES))),
        zones=tuple(map(reader.zone, fields.tables("zone", MOST_ENTRIES))),
        dropped=tuple(map(reader.dropped, fields.tables("dropped", MOST_ENTRIES))),
        noted=fields.each("happened", _happened, MOST_ENTRIES),
        under_way=fields.flag("under_way"),
    )


def _given(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def placed_figure_keys(scene: Scene, figure: Figure) -> dict[str, Any]:
    """Write a figure's own keys, and those for what the fight has done to it."""

    def named(id: int | None) -> str:
        return "" if id is None else scene[id].name

    return figure_keys(within_counts(figure)) | _given(
        marks=[
            _given(name=mark.name, figure=named(mark.who), count=mark.count, rounds=mark.until) for mark in figure.marks
        ],
        foe=named(figure.last_foe),
        attacks_owed=figure.attacks_owed,
        overlaps=misplaced(scene, figure) is not None,
    )


def position_keys(battle: Battle) -> dict[str, Any]:
    """Write the top-level keys for what a fight has left, for a battle from `position_of`."""
    names, spells = {figure.id: figure.name for figure in battle.figures}, _spells(battle.rules)

    def patch(each: Fire | Zone, **figures: tuple[int, ...]) -> dict[str, Any]:
        lists = {key: [names[id] for id in ids] for key, ids in figures.items()}
        return _given(rounds=each.rounds_left, squares=each.squares, **lists)

    def what(zone: Zone) -> dict[str, Any]:
        listed = spells.get(zone.power.name)
        by_name = listed and zone.rounds_left and lingering_part(row_of(listed)) == zone.power
        keys = {"spell": zone.power.name} if by_name else {"power": power_keys(zone.power)}
        return keys | _given(level=zone.level, rule=zone.rule != SPELLS.id and zone.rule, side=zone.side)

    return _given(
        under_way=battle.under_way,
        happened=list(battle.noted),
        fire=[{"at": each.at, **patch(each, splashed=each.splashed, hurt=each.scorched)} for each in battle.fires],
        zone=[{**what(each), **patch(each, hurt=each.touched)} for each in battle.zones],
        dropped=[{"at": each.at, "weapon": weapon_value(each.weapon)} for each in battle.dropped],
    )
