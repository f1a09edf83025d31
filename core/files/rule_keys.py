"""Reads and writes a rule set as the keys of an encounter file."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, name, one_of, slug, text
from outflank.core.files.table_keys import MOST_ROWS, TABLES
from outflank.core.model.house import RuleSet
from outflank.core.rules import rulesets
from outflank.core.rules.registry import PACKETS

KEYS = ("rules", "rules_title", "add", "drop", "settings", "replace", *(table.key for table in TABLES))


def _flattened(table: object, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield settings by their dotted ids. Without quotes, TOML reads `grid.arcs = …` as a table inside a table."""
    if not isinstance(table, dict):
        raise BadInput("expected a table of settings")
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _setting_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(map(text, value)) if isinstance(value, list) else text(value)


def _with_tables(fields: Fields, rules: RuleSet) -> RuleSet:
    """Apply a file's table rows. Each changes the stock row of its name or is added, unless `replace` is given."""
    whole_tables = fields.each("replace", lambda value: one_of(value, "table", [each.key for each in TABLES]), 9)
    for table in TABLES:
        rows = [] if table.key in whole_tables else list(getattr(rules, table.field))
        stock = {slug(row.name): number for number, row in enumerate(rows)}
        given: set[str] = set()
        for row in fields.tables(table.key, MOST_ROWS):
            place = stock.get(slug(row.get("name", name) or ""), len(rows))
            rows[place : place + 1] = [table.read_row(row, rows[place] if place < len(rows) else None)]
            if table.key in ("weapon", "armor", "spell"):
                if rows[place].name.lower() in given:
                    raise row.bad_key("name", f'the {table.key} "{rows[place].name}" is listed twice')
                given.add(rows[place].name.lower())
            with row.at(""):
                rulesets.check_row(rules, rows[place])
        rules = replace(rules, **{table.field: tuple(rows)})
    with fields.at(""):
        rulesets.check_tables(rules)
    return rules


def read_rules(fields: Fields) -> RuleSet:
    rules = rulesets.preset(fields.word("rules", "preset", rulesets.presets()) or "glory")

    def part(value: object) -> str:
        rulesets.part_named(slug(text(value)))
        return slug(text(value))

    add, drop = fields.each("add", part, 200), fields.each("drop", part, 200)
    with fields.at("add" if add else "drop"):
        rules = rulesets.mixed(rules, add, drop)
    rules = _with_tables(fields, replace(rules, title=fields.get("rules_title", name) or rules.title))
    settings = Fields({}, "[settings]", "settings")
    for id, value in fields.get("settings", lambda table: list(_flattened(table))) or ():
        with settings.at(id):
            rules = rulesets.with_setting(rules, slug(id), _setting_text(value))
    return rules


def _shortened(parts: set[str]) -> list[str]:
    """List the parts, with a packet's own name in place of all of its rules."""
    names = []
    for packet in PACKETS:
        own = rulesets.parts_of(packet)
        names += [packet.id] if parts.issuperset(own) else [part for part in own if part in parts]
    return names


def rule_keys(rules: RuleSet) -> dict[str, Any]:
    stock = rulesets.preset(rules.preset)
    mine, usual = set(rules.parts), set(stock.parts)
    replaced, rows = [], {}
    for table in TABLES:
        own, first = getattr(rules, table.field), getattr(stock, table.field)
        # An added row with a stock row's name would be read back as a change to that row.
        taken = {slug(row.name) for row in first}
        if own[: len(first)] != first or any(slug(row.name) in taken for row in own[len(first) :]):
            replaced.append(table.key)
        rows[table.key] = [table.row_keys(row) for row in (own if table.key in replaced else own[len(first) :])]
    keys = {
        "rules": rules.preset,
        "rules_title": "" if rules.title == stock.title else rules.title,
        "add": _shortened(mine - usual),
        "drop": _shortened(usual - mine),
        "replace": replaced,
        "settings": rulesets.own_settings(rules),
        **rows,
    }
    return {key: value for key, value in keys.items() if value}
