"""Refusing a power whose keys make no sense together, so that no row is quietly ignored in play."""

from collections.abc import Iterator
from typing import get_args

from outflank.core.errors import BadInput
from outflank.core.model.power import Lingering, Power, Standing

MOST_SPAWNED = 100
_STANDING, _LINGERING = get_args(Standing), get_args(Lingering)
_AT_ONCE = ("cling", "swallow", "push", "pull", "swap", "dispel")
_AIMED = "an action that is aimed at one figure"
_TRIGGERS_FOR_TEST = {
    "both": ("hit",),
    "natural": ("hit",),
    "margin": ("hit",),
    "run": ("hit", "always"),
    "first": ("hit", "always"),
    "burnt": ("always",),
    "halved": ("hit",),
    "daylight": ("always",),
    "together": ("action",),
    "chance": ("hit", "struck", "aura", "gaze"),
}
_NEEDS = {
    "condition": "condition", "cure": "condition", "modify": "modify", "cling": "damage", "swallow": "damage",
    "heal": "damage", "regenerate": "amount", "fly": "amount", "surprise": "amount", "spawn": "creature",
    "fire": "damage", "resist": "element",
}  # fmt: skip


def _faults(power: Power) -> Iterator[str]:
    when, does, shape = power.when, power.does, power.area.shape
    if does in _NEEDS and not getattr(power, _NEEDS[does]):
        yield f'"{does}" needs the key "{_NEEDS[does]}"'
    if does == "damage" and not (power.damage or power.scale in ("hp", "x2")):
        yield '"damage" needs the key "damage"'
    if does == "proof" and not (power.by or power.not_by):
        yield '"proof" needs the key "by", for what does harm it'
    if does == "reminder" and not (power.name or power.text):
        yield 'a reminder needs a "name" or a "text"'
    if when == "always" and does not in (*_STANDING, "reminder") and not (does == "weaken" and power.during):
        yield f'"{does}" needs a trigger, such as when = "hit"'
    if when == "ends" and not power.during:
        yield 'when = "ends" needs the key "while", for the condition that it waits on'
    if does == "reminder":
        return
    if power.test and when not in _TRIGGERS_FOR_TEST[power.test.kind]:
        yield f'if = "{power.test.kind}" does not go with when = "{when}"'
    if power.scale == "x2" and (when != "hit" or (power.test and power.test.kind not in ("run", "first"))):
        yield 'damage = "x2" goes only with when = "hit", and at most if = "run" or "first"'
    if power.test and power.test.kind == "daylight" and does != "modify":
        yield 'if = "daylight" goes only with "modify"'
    if power.scale == "half" and does != "proof":
        yield 'damage = "half" goes only with does = "proof"'
    if shape != "one" and when in ("hit", "gaze", "always"):
        yield f'an area does not go with when = "{when}"'
    if when == "aura" and shape not in ("burst", "sight"):
        yield 'an aura needs an area, such as "burst 20" or "sight"'
    if when == "struck" and shape not in ("one", "self", "burst"):
        yield 'when = "struck" takes no area but "self" or a burst'
    if power.to_hit is not None and (when != "action" or shape != "one" or power.scale):
        yield '"to_hit" is for an action that is aimed at one figure, with plain dice of damage or none'
    if power.save and power.save.half and not (power.damage or power.scale):
        yield "a save for half needs damage to halve"
    if does == "cling" and when != "hit":
        yield '"cling" goes only with when = "hit"'
    if does == "surprise" and power.amount > 6:
        yield "surprise is rolled on a d6, so its amount is at most 6"
    if does == "spawn":
        yield from _spawn_faults(power)
    yield from _spell_faults(power)
    for key, given, fits, where in _narrow_keys(power):
        if given and not fits:
            yield f'"{key}" would do nothing here; it is for {where}'


def _narrow_keys(power: Power) -> list[tuple[str, object, object, str]]:
    """The keys that only some rows heed: each with its value, whether this row heeds it, and which rows do."""
    when, does = power.when, power.does
    acts, lingers, once = when != "always", does in _LINGERING, when == "aura" and power.checked_once
    picks = power.area.shape not in ("one", "self") and not (once or lingers)
    leaves = power.modify or does in ("condition", "grant", *_STANDING)
    delayed = acts and not lingers and does not in _AT_ONCE and (does != "damage" or power.modify)
    timed = acts and (leaves or does in ("charm", "weaken") or (lingers and power.lasts))
    dice = power.damage or power.scale == "hp"
    more = does != "damage" or power.save or power.modify
    return [
        ("lasts", power.lasts or power.while_near, timed, "a condition, a charm, a modifier or an area that lingers"),
        ("after", power.after, delayed or does == "regenerate", "what can wait, as a poison can and damage cannot"),
        ("condition", power.condition, leaves or does in ("heal", "cure"), "a row that gives or ends one"),
        ("save", power.save, acts and not lingers, "a row that has a victim"),
        ("damage", dice, acts and (not lingers or (does == "fire" and not power.scale)), "a row that has a victim"),
        ("modify", power.modify, not lingers, "a row that has a victim"),
        ("x2", power.scale == "x2", not more, "a row that does nothing else"),
        ("times", power.times > 1, (when, power.area.shape) == ("action", "one") and does != "spawn", _AIMED),
        ("pool", power.pool, picks, "an area that acts at one time"),
        ("count", power.count, picks or does in ("spawn", "images"), "an area that acts at one time"),
        ("uses", power.uses, acts and not once, "a row that acts again and again"),
        ("dies", power.dies, when in ("hit", "action", "struck"), 'when = "hit", "action" or "struck"'),
        ("if", power.test, not once and (acts or does in ("modify", "first", "last")), "a hit, or a modifier"),
    ]


def _spell_faults(power: Power) -> Iterator[str]:
    when, does = power.when, power.does
    if does in (*_LINGERING, "dispel") and (when != "action" or power.to_hit is not None):
        yield f'"{does}" goes only with when = "action", and needs no roll to hit'
    if does in ("push", "pull", "swap") and (when == "ends" or power.area.shape == "self"):
        yield f'"{does}" needs another figure to act on'
    if (does == "grant") != (power.grants is not None):
        yield 'does = "grant" and the key "grants" go together'
    if power.grants and (power.grants.grants or power.grants.creature or power.grants.when == "ends"):
        yield "a row that is granted cannot grant or spawn, or wait for a condition to end"
    if does == "images" and not (power.amount or (power.count and when != "always")):
        yield '"images" needs the key "count", or "amount" if the figure always has them'
    if power.rebounds and power.area.shape != "line":
        yield "only a line rebounds"


def _spawn_faults(power: Power) -> Iterator[str]:
    at_once = power.count.count * power.count.sides + power.count.plus if power.count else 1
    if power.when not in ("struck", "action", "ends"):
        yield '"spawn" goes only with when = "struck" or "action"'
    if power.uses is None and not power.dies and power.when != "ends":
        yield 'it would spawn without limit; give it "uses"'
    if at_once * (power.uses or 1) > MOST_SPAWNED:
        yield f"it could spawn {at_once * (power.uses or 1)} figures, and the limit is {MOST_SPAWNED}"


def check_power(power: Power) -> Power:
    """Return the power, or raise BadInput with its first fault."""
    if fault := next(_faults(power), None):
        raise BadInput(fault)
    return power
