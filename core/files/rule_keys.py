"""A rule set as the keys of an encounter file, both ways."""

from collections.abc import Iterator
from typing import Any

from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, slug, text
from outflank.core.model.battle import RuleSet
from outflank.core.rules import rulesets
from outflank.core.rules.registry import PACKETS

KEYS = ("rules", "add", "drop", "settings")


def _flattened(table: object, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Without quotes, TOML reads `grid.arcs = …` as a table inside a table."""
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


def read_rules(fields: Fields) -> RuleSet:
    rules = rulesets.preset(fields.word("rules", "preset", rulesets.presets()) or "glory")

    def part(value: object) -> str:
        rulesets.part_named(slug(text(value)))
        return slug(text(value))

    add, drop = fields.each("add", part, 200), fields.each("drop", part, 200)
    with fields.at("add" if add else "drop"):
        rules = rulesets.mixed(rules, add, drop)
    settings = Fields({}, "[settings]", "settings")
    for id, value in fields.get("settings", lambda table: list(_flattened(table))) or ():
        with settings.at(id):
            rules = rulesets.with_setting(rules, slug(id), _setting_text(value))
    return rules


def _shortened(parts: set[str]) -> list[str]:
    """Whole packets by their own name."""
    names = []
    for packet in PACKETS:
        own = rulesets.parts_of(packet)
        names += [packet.id] if parts.issuperset(own) else [part for part in own if part in parts]
    return names


def rule_keys(rules: RuleSet) -> dict[str, Any]:
    mine, usual = set(rules.parts), set(rulesets.preset(rules.preset).parts)
    keys = {
        "rules": rules.preset,
        "add": _shortened(mine - usual),
        "drop": _shortened(usual - mine),
        "settings": rulesets.own_settings(rules),
    }
    return {key: value for key, value in keys.items() if value}
