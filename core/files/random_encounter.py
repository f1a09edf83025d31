"""A small party, a map and an opposing band, all from a seed and the tables in random-encounter.toml."""

import tomllib
from collections import Counter
from functools import cache
from typing import Any

from msgspec.structs import replace

from outflank.core.board.squares import Square, bearing
from outflank.core.files.fields import Fields
from outflank.core.files.figure_keys import read_figure
from outflank.core.model.battle import Battle, Goal, titled
from outflank.core.play.maps.random_maps import SITES, SeededRandom, walkable
from outflank.core.play.setup.formation import PARTY
from outflank.core.rules.rulesets import preset, scene_of
from outflank.resources import FOLDER

LARGEST_SEED = 999_999
Keys = dict[str, Any]


@cache
def _tables() -> Keys:
    return tomllib.loads((FOLDER / "random-encounter.toml").read_text(encoding="utf-8"))


def _choose_band(band: Keys, rng: SeededRandom) -> list[Keys]:
    """Spend a band's worth on followers. The first kind is the commonest; each other checks morale by itself."""
    kinds, left = band["followers"], band["worth"]
    hired: Counter[int] = Counter()
    while affordable := [number for number in (0, *range(len(kinds))) if kinds[number]["cost"] <= left]:
        number = rng.pick(affordable)
        hired[number] += 1
        left -= kinds[number]["cost"]
    followers = [
        {key: value for key, value in kind.items() if key != "cost"}
        | {"name": f"{kind['name']} {each + 1}"}
        | ({"group": f"{kind['name']}s"} if number else {})
        for number, kind in enumerate(kinds)
        for each in range(hired[number])
    ]
    return [band["leader"] | {"leader": True}, *followers]


def _deployed(battle: Battle, side: str, members: list[Keys], camp: Square, toward: Square, seed: int) -> Battle:
    """Place a side round its camp, with those listed first nearest the enemy."""
    ground = walkable(battle.map, camp)
    ahead = {at: place for place, at in enumerate(walkable(battle.map, toward))}
    places = [camp] * (members[0].get("size", 1) > 1) + sorted(ground[: len(members) + 3], key=ahead.__getitem__)
    for keys in members:
        figure = read_figure(Fields(keys | {"side": side, "at": camp}), len(battle.figures), battle.rules, seed)
        scene = scene_of(battle)
        at = next(at for at in (*places, *ground) if scene.room_for(figure, at))
        battle = replace(battle, figures=(*battle.figures, replace(figure, at=at, facing=bearing(camp, toward))))
    return battle


def random_encounter(seed: int, rules: str = "glory") -> Battle:
    """Make up an encounter from a seed. `rules` names a preset, and changes nothing else."""
    rng, tables = SeededRandom(seed), _tables()
    kind = rng.pick(list(SITES))
    site = SITES[kind](rng)
    band = rng.pick([band for band in tables["band"] if kind in band["sites"]])
    side, place = band["side"], rng.pick(tables["places"][kind])
    aim = Goal(PARTY, "kill", figure=band["leader"]["name"]) if band.get("kill") else Goal(PARTY, "rout")
    battle = Battle(
        title=f"{titled(side)} {'on' if site.map.outdoors else 'in'} {place}",
        notes=f"The party has tracked the {side} to {place}. {band['story']}",
        hint=f"Random encounter {seed}.",
        rules=preset(rules),
        map=site.map,
        goals=(aim,),
    )
    battle = _deployed(battle, PARTY, tables["party"], site.entrance, site.lair, seed)
    return _deployed(battle, side, _choose_band(band, rng), site.lair, site.entrance, seed)
