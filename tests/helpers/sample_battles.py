"""Battles of every kind, for holding two builds of the engine to the same fights."""

from functools import cache
from random import Random

from msgspec.structs import replace

from helpers.scripted import DATA, battle, man
from outflank.core.files.jobs import make_job, order_of, quick_party
from outflank.core.files.opening import open_game
from outflank.core.files.spell_keys import spell_list
from outflank.core.model.dice import Dice
from outflank.core.model.figure import TACTICS
from outflank.core.play.game.game import Moment
from outflank.core.rules import rulesets
from outflank.core.rules.registry import PACKETS
from outflank.core.rules.rulesets import preset
from outflank.resources import FOLDER

CORES = [packet.id for packet in PACKETS if packet.role == "core"]
ORDERS = [packet.id for packet in PACKETS if packet.role == "order"]
EXTRAS = [packet for packet in PACKETS if packet.role == "packet"]
SCENARIOS = sorted(path.stem for path in (FOLDER / "scenarios").glob("*.toml"))
# Sets of squares take other paths when they fit in a word, on a small map, and on one too long for the short cuts.
MAP_SIZES = ((20, 20), (50, 50), (53, 54), (120, 90))

# Between them, these have every trigger and every effect that a classic's power has.
TROUPES = (
    ("ghoul", "wight", "mummy", "zombie", "shadow"),
    ("troll", "stirge", "black pudding", "troglodyte"),
    ("white dragon", "medusa", "giant toad", "rust monster"),
    ("harpy", "wererat", "hydra", "pit viper", "blink dog"),
    ("giant spider", "black bear", "ochre jelly", "manticore", "yellow mould"),
)
_LAIRS = ((8, 5), (8, 1), (8, 9), (12, 7), (12, 2))


@cache
def menagerie():
    return open_game(DATA / "menagerie.toml").battle


def party_against(*creatures, random=None):
    """Five adventurers, with spells, silver, fire and holy water, and up to five classics a few steps off.

    With `random`, the casters have any spells of the table.
    """
    divine, arcane = ["cure light wounds", "hold person", "bless"], ["sleep", "magic missile", "web", "fire ball"]
    if random:
        acting = ([spell.name for spell in spell_list(each) if spell.powers] for each in ("cleric", "magic-user"))
        divine, arcane = (random.sample(names, 8) for names in acting)
    vials = [{"name": "holy water", "count": 2}]
    party = (
        man("Ada", (6, 5), level=5, hp=34, armor="plate", shield="large", weapon="sword +1", oil=1),
        man("Bede", (5, 6), cls="cleric", level=5, armor="chain", weapon="silver mace", memorised=divine, items=vials),
        man("Cass", (3, 5), cls="magic-user", level=5, hp=14, weapon="dagger", memorised=arcane, lantern=True),
        man("Dob", (6, 4), cls="halfling", level=3, hp=12, armor="leather", off_hand="torch", spare=["sling"]),
        man("Eve", (5, 8), cls="thief", level=4, hp=12, armor="leather", oil=2),
    )
    foes = (
        {"creature": creature, "name": f"{creature} {number}", "side": "foes", "at": list(at), "facing": "W"}
        for number, (creature, at) in enumerate(zip(creatures, _LAIRS, strict=False), 1)
    )
    return battle(*party, *foes, map={"width": 16, "height": 13, "walls": [[4, 7, 4, 10]]})


def rule_set(*parts):
    return rulesets.mixed(rulesets.preset("classic"), parts, drop=() if "morale" in parts else ("morale",))


def sampled_mix(random):
    core = random.choice(CORES)
    extras = [packet.id for packet in EXTRAS if packet.needs in ("", core) and random.random() < 0.7]
    rules = rule_set(core, random.choice(ORDERS), *extras)
    rules = rulesets.mixed(rules, drop=[part for part in rules.parts if "options." in part and random.random() < 0.1])
    for id, setting in rulesets.all_settings().items():
        rules = rulesets.with_setting(rules, id, random.choice(setting.choices))
    return rules


def scenario(name):
    return open_game(FOLDER / "scenarios" / f"{name}.toml").moment


def made_up(seed):
    return next(make_job(quick_party(2, seed), preset("glory"), order_of(None, "even", seed), 0)).battle


def oddity(number):
    """The menagerie or a generated encounter, under a random mix of rules and tactics, on a map of any size."""
    random = Random(number)
    start = menagerie() if number % 3 else made_up(number)
    width, height = random.choice(MAP_SIZES)
    plan = replace(start.map, dark=random.random() < 0.3, outdoors=random.random() < 0.5)
    plan = replace(plan, width=max(width, plan.width), height=max(height, plan.height))
    figures = [replace(each, tactics=random.choice(("skilled",) * 6 + TACTICS)) for each in start.figures]
    if number % 5 == 0:  # its dice can fall in more ways than a machine word can count
        figures[-1] = replace(figures[-1], weapon=None, attacks=(Dice(30, 10),))
    rules = replace(sampled_mix(random), modifiers=start.rules.modifiers)
    return Moment(replace(start, map=plan, figures=tuple(figures), rules=rules))
