"""Putting a rule set together from a preset, packets and settings, and checking that the mix can work."""

from collections.abc import Iterable
from functools import cache, lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from outflank.core.engine.conditions import Condition
from outflank.core.engine.packet import Packet, Rule, Rulebook, Setting
from outflank.core.engine.scene import Scene, new_scene
from outflank.core.errors import BadInput, unknown
from outflank.core.model.battle import Battle
from outflank.core.model.dice import MOST_SIDES
from outflank.core.model.gear import ArmorKind, WeaponKind
from outflank.core.model.house import HouseModifier, RuleSet, Spell
from outflank.core.rules.house import house_rule
from outflank.core.rules.registry import PACKETS
from outflank.resources import load_toml


class _Preset(Struct):
    title: str
    parts: tuple[str, ...]
    settings: dict[str, str] = {}


@cache
def presets() -> dict[str, RuleSet]:
    weapons = msgspec.convert(load_toml("weapons.toml")["weapon"], tuple[WeaponKind, ...])
    armors = msgspec.convert(load_toml("armor.toml")["armor"], tuple[ArmorKind, ...])
    magic = load_toml("spells.toml")
    spells, mishaps = (msgspec.convert(magic[key], tuple[Spell, ...]) for key in ("spell", "mishap"))
    return {
        name: mixed(
            RuleSet(name, found.title, (), tuple(sorted(found.settings.items())), weapons, armors, spells, mishaps),
            found.parts,
        )
        for name, found in msgspec.convert(load_toml("presets.toml"), dict[str, _Preset]).items()
    }


def preset(name: str) -> RuleSet:
    if name not in presets():
        raise unknown("preset", name, presets())
    return presets()[name]


def all_rules() -> dict[str, Rule]:
    return {rule.id: rule for packet in PACKETS for rule in packet.rules}


def all_conditions() -> dict[str, Condition]:
    """Every condition that any packet declares, by name."""
    return {each.name: each for rule in all_rules().values() for each in rule.declares}


def settable_conditions(rules: RuleSet) -> list[str]:
    """The names of the conditions that a referee can give a figure under these rules.

    They are in alphabetical order, with the ways of leaving a fight together at the end.
    """
    names = (each.name for each in rulebook(rules).conditions.values() if each.settable)
    return sorted(names, key=lambda name: (name in ("escaped", "fled", "surrendered"), name))


def all_settings() -> dict[str, Setting]:
    return {setting.id: setting for packet in PACKETS for setting in packet.settings}


def parts_of(packet: Packet) -> list[str]:
    return [rule.id for rule in packet.rules] if packet.switches else [packet.id]


def packets_in(rules: RuleSet) -> list[Packet]:
    chosen = set(rules.parts)
    return [packet for packet in PACKETS if packet.role == "always" or chosen.intersection(parts_of(packet))]


def part_named(name: str) -> tuple[Packet, list[str]]:
    for packet in PACKETS:
        if name == packet.id:
            return packet, parts_of(packet)
        if name in parts_of(packet):
            return packet, [name]
        if any(name == rule.id for rule in packet.rules):
            raise BadInput(f'"{name}" cannot be switched alone; name its packet, "{packet.id}"')
    raise unknown("packet", name, (name for packet in PACKETS for name in (packet.id, *parts_of(packet))))


def mixed(rules: RuleSet, add: Iterable[str] = (), drop: Iterable[str] = ()) -> RuleSet:
    """The rule set with parts added and dropped. A core or a turn order that is added replaces the old one."""
    parts = set(rules.parts)
    added = [part_named(name) for name in add]
    roles = {packet.role for packet, _ in added} & {"core", "order"}
    parts -= {packet.id for packet in PACKETS if packet.role in roles}
    parts.update(part for packet, named in added if packet.role != "always" for part in named)
    for packet, named in map(part_named, drop):
        if packet.role == "always":
            raise BadInput(f'"{packet.id}" always applies, and cannot be dropped')
        parts.difference_update(named)
    rules = replace(rules, parts=tuple(part for packet in PACKETS for part in parts_of(packet) if part in parts))
    check_mix(rules)
    return rules


def check_mix(rules: RuleSet) -> None:
    known = {part for packet in PACKETS for part in parts_of(packet)}
    for part in rules.parts:
        if part not in known:
            part_named(part)  # which says what is wrong with it
    packets = packets_in(rules)
    for role, name in (("core", "core"), ("order", "turn order")):
        chosen = [packet.id for packet in packets if packet.role == role]
        if len(chosen) != 1:
            raise BadInput(f"a rule set needs exactly one {name}, and this has {' and '.join(chosen) or 'none'}")
    core = next(packet.id for packet in packets if packet.role == "core")
    for packet in packets:
        if packet.needs not in ("", core):
            raise BadInput(f'"{packet.id}" needs the {packet.needs} core, and these rules use the {core} core')


def check_tables(rules: RuleSet) -> None:
    for what, rows in (("weapon", rules.weapons), ("armor", rules.armors), ("spell", rules.spells)):
        names = [row.name.lower() for row in rows]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise BadInput(f'the {what} "{twice}" is listed twice')
    if len(rules.mishaps) > MOST_SIDES:
        raise BadInput(f"a mishap is picked with one die, so there can be at most {MOST_SIDES}")
    if all(kind.name != "none" for kind in rules.armors):
        raise BadInput('the armor table needs its row "none"')
    for row in (*rules.weapons, *rules.modifiers):
        check_row(rules, row)
    for id, value in rules.settings:  # one may name a weapon
        try:
            with_setting(rules, id, value)
        except BadInput as error:
            raise BadInput(f'the setting "{id}": {error}') from error


def check_row(rules: RuleSet, row: object) -> None:
    if isinstance(row, WeaponKind):
        if row.name == "none":
            raise BadInput('"none" means an empty hand, and cannot name a weapon')
        if row.missile and not row.ranges[2]:
            raise BadInput(f'the weapon "{row.name}" is a missile, and needs ranges')
    elif isinstance(row, HouseModifier):
        weapons = {word for kind in rules.weapons for word in (kind.name, kind.family)}
        if row.weapon and row.weapon not in weapons:
            raise BadInput(f'the modifier "{row.name}" names an {unknown("weapon", row.weapon, sorted(weapons))}')
        if 0 < row.to_feet < row.from_feet:
            raise BadInput(f'the modifier "{row.name}" runs from {row.from_feet} ft back to {row.to_feet} ft')


def with_setting(rules: RuleSet, id: str, value: str) -> RuleSet:
    setting = all_settings().get(id)
    if setting is None:
        raise unknown("setting", id, all_settings())
    value = value.strip().lower()
    if setting.read:
        value = setting.read(value, rules)
    elif value not in setting.choices:
        raise BadInput(f'"{value[:40]}" is not one of {", ".join(setting.choices)}')
    settings = dict(rules.settings) | {id: value}
    if value == setting.default:
        del settings[id]
    return replace(rules, settings=tuple(sorted(settings.items())))


def own_settings(rules: RuleSet) -> dict[str, str]:
    """The settings that differ from those of its preset."""
    usual = rulebook(preset(rules.preset)).settings
    return {id: value for id, value in rulebook(rules).settings.items() if value != usual[id]}


def switched(rules: RuleSet, name: str) -> RuleSet:
    """Another preset, with the referee's own settings and tables carried over."""
    base = preset(name)
    new = replace(rules, preset=name, title=base.title, parts=base.parts, settings=base.settings)
    for id, value in own_settings(rules).items():
        new = with_setting(new, id, value)
    return new


def rules_in(rules: RuleSet) -> list[Rule]:
    chosen = set(rules.parts)
    stock = [rule for packet in packets_in(rules) for rule in packet.rules if not packet.switches or rule.id in chosen]
    return stock + [house_rule(house, number) for number, house in enumerate(rules.modifiers, 1)]


@lru_cache(maxsize=64)
def rulebook(rules: RuleSet) -> Rulebook:
    return Rulebook(rules, rules_in(rules), all_settings().values())


def scene_of(battle: Battle, like: Scene | None = None) -> Scene:
    """Makes the scene of a battle, taking over what it can of the caches of `like`."""
    if like is not None and like.battle.rules is battle.rules:
        return like.following(battle)
    return new_scene(battle, rulebook(battle.rules))
