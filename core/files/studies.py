"""The three worked studies: an encounter from the resources, and the variants of it to compare."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.files.encounter import read_encounter
from outflank.core.model.battle import Battle, titled
from outflank.core.model.gear import Armor
from outflank.core.play.game.game import Moment
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.trial import Variant
from outflank.core.play.lab.variants import altered, members, under_preset, with_armor, with_weapon
from outflank.core.play.setup.edits import with_rules, without
from outflank.core.rules.rulesets import mixed, preset, rulebook
from outflank.resources import FOLDER


class Study(NamedTuple):
    title: str
    parts: list[tuple[str, list[Variant]]]  # each is a table, whose first variant is its baseline


def _encounter(name: str) -> Battle:
    return read_encounter((FOLDER / "studies" / f"{name}.toml").read_text(encoding="utf-8"))


def _variants(battles: dict[str, Battle]) -> list[Variant]:
    return [Variant(name, Moment(battle)) for name, battle in battles.items()]


def _second_rank() -> Study:
    battle = _encounter("second-rank")
    weapons, behind = rulebook(battle.rules).weapons, [each.id for each in battle.figures if "Rear" in each.name]
    battles = {
        "Swords": with_weapon(battle, behind, weapons["sword"]),
        "Pole arms": battle,
        "Spears": with_weapon(battle, behind, weapons["spear"]),
        "Pole arms, without the reach packet": with_rules(battle, mixed(battle.rules, drop=["reach"])),
        "No second rank": without(without(battle, behind[0]), behind[1]),
    }
    return Study(battle.title, [("the second rank has", _variants(battles))])


def _plate() -> Study:
    battle = _encounter("plate")
    party = members(battle, odds_side(battle))
    loads = {
        "weight ignored": with_rules(battle, mixed(battle.rules, drop=["encumbrance"])),
        "weight counted": battle,
        "with a 45 lb pack": altered(battle, party, lambda figure: replace(figure, baggage=450)),
    }
    kinds = ("plate", "chain", "leather", "none")
    parts = [
        (load, _variants({titled(str(Armor(kind))): with_armor(laden, party, kind) for kind in kinds}))
        for load, laden in loads.items()
    ]
    return Study(battle.title, parts)


def _length() -> Study:
    battle = _encounter("length")
    battles = {preset(name).title: under_preset(battle, name) for name in ("classic", "ultrablue", "glory", "evade")}
    return Study(battle.title, [("rules", _variants(battles))])


def worked_studies() -> list[Study]:
    return [_second_rank(), _plate(), _length()]
