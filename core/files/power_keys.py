"""A power's row as a table of keys, both ways."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, get_args

import msgspec
from msgspec.structs import replace

from outflank.core.errors import BadInput, unknown
from outflank.core.files.classic_tables import classic_tables, read_classic
from outflank.core.files.fields import Fields, dice, entries, flag, hit_dice, name, one_of, slug, text, whole
from outflank.core.files.power_checks import check_power
from outflank.core.model.dice import Dice, read_dice
from outflank.core.model.figure import LONGEST_CONDITION
from outflank.core.model.power import (
    DERIVED_KINDS,
    ELEMENTS,
    KINDS,
    MOST_ATTACKS,
    ROUNDS,
    WOUNDS,
    Against,
    Changes,
    Does,
    Extent,
    Filter,
    Length,
    Power,
    Save,
    Shape,
    Spawn,
    Standing,
    Test,
    TestKind,
    When,
)
from outflank.core.rules.rulesets import all_conditions

MOST_POWERS = 40
FURTHEST = 1000  # feet
_OTHER_SPELLINGS = {"attach": "cling", "helpless": "paralysed", "paralyzed": "paralysed", "charmed": "charm"}
_SAVE_SPELLINGS = {"death": "poison", "stone": "paralysis", "petrify": "paralysis", "spell": "spells", "wand": "wands"}
_SAVE_WORDS = ("half", "negates", "once", "+level")
_NEEDS_AMOUNT = {"drain": 1, "weaken": 1, "heads": 8, "push": 10, "pull": 10}


def _words(value: object) -> list[str]:
    return text(value)[:200].lower().replace("−", "-").replace("×", "x").replace(",", " ").split()


def _chance(value: object) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,3})[- ]in[- ](\d{1,3})", " ".join(_words(value)))
    if not found or not 0 < int(found[1]) <= int(found[2]) <= 100:
        raise BadInput('write a chance like "2-in-6", out of 100 at most')
    return int(found[1]), int(found[2])


def _test(value: object) -> Test:
    first, *rest = _words(value) or [""]
    kind: Any = one_of(first, "test", get_args(TestKind))
    if kind == "chance":
        return Test(kind, *_chance(" ".join(rest)))
    if kind in ("both", "first", "burnt", "halved", "daylight"):
        if rest:
            raise BadInput(f'nothing goes after "{kind}"')
        return Test(kind)
    return Test(kind, whole(" ".join(rest).removesuffix("ft").strip(" +"), 1, FURTHEST if kind == "run" else 20))


def _test_value(test: Test) -> str:
    return f"{test.kind} {test.number or ''}{f'-in-{test.out_of}' * (test.out_of > 0)}".strip()


def _extent(value: object) -> Extent:
    first, *rest = _words(value) or [""]
    shape: Any = one_of(first, "area", get_args(Shape))
    sizes = [whole(each, 1, FURTHEST) for each in "".join(rest).replace("ft", "").split("x") if each]
    most = 0 if shape in ("one", "self", "sight") else 1 if shape in ("burst", "cube", "wall") else 2
    if not min(1, most) <= len(sizes) <= most:
        raise BadInput(f'write it like "{shape}{("", " 20", " 50x30")[most]}"' + ", in feet" * (most > 0))
    return Extent(shape, *sizes)


def _extent_value(area: Extent) -> str:
    return f"{area.shape} {area.length or ''}{f'x{area.width}' * (area.width > 0)}".strip()


def _filter(value: object) -> Filter | None:
    kinds, limits = [], {}
    for words in entries(value, _words, 20):
        if words[:1] in (["size"], ["hd"]):
            number, _, plus = "".join(words[1:]).partition("+") if words[0] == "hd" else (" ".join(words[1:]), "", "")
            limits[words[0]] = whole(number, 1, 3 if words[0] == "size" else 99)
            limits |= {"plus": whole(plus, 1, 99)} if plus else {}
        else:
            kinds.append(one_of(" ".join(words), "kind", (*KINDS, *DERIVED_KINDS)))
    return Filter(tuple(kinds), **limits) if kinds or limits else None


def _filter_value(found: Filter) -> list[str]:
    hd = f"hd {found.hd}" + f"+{found.plus}" * (found.plus > 0)
    return [*found.kinds, *[f"size {found.size}"] * (found.size > 0), *[hd] * (found.hd > 0)]


def _save(value: object) -> Save:
    first, *rest = _words(value) or [""]
    against: Any = one_of(_SAVE_SPELLINGS.get(first, first), "save", get_args(Against))
    bonuses = [whole(word, -20, 20) for word in rest if word[-1].isdigit()]
    ways = [one_of(word, "word in a save", _SAVE_WORDS) for word in rest if not word[-1].isdigit()]
    return Save(against, whole(sum(bonuses), -20, 20), "half" in ways, "once" in ways, int("+level" in ways))


def _save_value(save: Save) -> str:
    against = "death" if save.against == "poison" else save.against  # "poison" would also set the element
    bonuses = [f"{save.bonus:+d}"] * bool(save.bonus) + ["+level"] * save.per_level
    return " ".join([against, *bonuses, *["half"] * save.half, *["once"] * save.once])


def read_length(value: object) -> Length:
    """Read a stretch of time, such as "2d4 turns" or "6 + level turns"."""
    found = re.fullmatch(r"(.*?)(\+?level)?(round|turn|day)s?", "".join(_words(value)))
    if not found or not (found[1] or found[2]):
        raise BadInput('write a length like "3 rounds", "2d4 turns", "1d6 days" or "6 + level turns"')
    unit: Any = f"{found[3]}s"
    length = Length(read_dice(found[1] or "0"), unit, int(bool(found[2])))
    longest = (length.dice.count * length.dice.sides + length.dice.plus + 99 * length.per_level) * ROUNDS[unit]
    if not 0 < longest <= 60 * ROUNDS["days"]:
        raise BadInput("a length is from 1 round to 60 days")
    return length


def _length_value(length: Length) -> str:
    return f"{length.dice}{' + level' * length.per_level} {length.unit}".removeprefix("0 + ")


def _changes(value: object) -> Changes:
    fields, known = Fields(value), Changes.__struct_fields__
    fields.only(*known)
    return Changes(*(fields.whole(key, -20, 20) for key in known))


def _condition(value: object) -> str:
    words = name(value)[:LONGEST_CONDITION].strip()
    return slug(words) if slug(words) in all_conditions() else words


def _kinds(value: object) -> tuple[str, ...]:
    return entries(value, lambda each: one_of(each, "kind", KINDS), len(KINDS))


def _types(value: object) -> tuple[str, ...]:
    return entries(value, lambda each: one_of(each, "type of damage", ("silver", "magic", *ELEMENTS, *WOUNDS)), 20)


def classic_names() -> list[str]:
    """The creatures that a power can bring by name."""
    return sorted(classic_tables())


def _unspawning(row: object) -> Power:
    if isinstance(row, dict) and "creature" in Fields(row):
        raise BadInput("a creature that is brought cannot bring more, or they would come without limit")
    return read_power(row)


def _granted(row: object) -> Power:
    if isinstance(row, dict) and "grants" in Fields(row):
        raise BadInput("a row that is granted cannot grant another")
    return read_power(row)


def _spawn(value: object) -> Spawn:
    if not isinstance(value, dict):
        listed = read_classic(value)
        value = {key: listed[key] for key in Spawn.__struct_fields__ if key in listed}
    fields = Fields(value)
    fields.only(*Spawn.__struct_fields__)
    return Spawn(
        name=fields.get("name", name) or "",
        hd=fields.get("hd", hit_dice),
        ac=fields.maybe("ac", -20, 19),
        attacks=fields.each("attacks", dice, MOST_ATTACKS),
        move=fields.maybe("move", 0, 600),
        morale=fields.maybe("morale", 2, 12),
        size=fields.whole("size", 1, 3, 1),
        kinds=fields.get("kinds", _kinds) or (),
        powers=fields.each("powers", _unspawning, MOST_POWERS),
    )


def _spawn_value(spawn: Spawn) -> dict[str, Any]:
    written = {"hd": str(spawn.hd), "attacks": list(map(str, spawn.attacks)), "kinds": list(spawn.kinds)}
    written["powers"] = [power_keys(each) for each in spawn.powers]  # type: ignore[misc]
    return {key: written.get(key, value) for key, value in msgspec.to_builtins(spawn).items()}


def _same(value: Any) -> Any:
    return value


class _Key(NamedTuple):
    """One key of a row that one field of `Power` holds."""

    read: Callable[[Any], Any]
    write: Callable[[Any], Any] = _same
    field: str = ""  # if not the key's name


def _word(what: str, *known: str) -> _Key:
    return _Key(lambda value: one_of(value, what, known))


def _number(low: int, high: int) -> _Key:
    return _Key(lambda value: whole(value, low, high))


_FLAG, _DICE, _LENGTH, _TYPES = _Key(flag), _Key(dice, str), _Key(read_length, _length_value), _Key(_types, list)
_KEYS = {
    "name": _Key(name),
    "when": _word("trigger", *get_args(When)),
    "attacks": _Key(
        lambda value: tuple(sorted({*entries(value, lambda each: whole(each, 1, MOST_ATTACKS) - 1, MOST_ATTACKS)})),
        lambda places: [each + 1 for each in places],
    ),
    "if": _Key(_test, _test_value, "test"),
    "by": _TYPES,
    "not_by": _TYPES,
    "against": _word("kind of attack", "melee", "missile"),
    "area": _Key(_extent, _extent_value),
    "range": _number(0, FURTHEST),
    "rebounds": _FLAG,
    "to_hit": _number(-20, 20),
    "times": _number(1, MOST_ATTACKS),
    "affects": _word("choice of figures", "enemies", "allies", "all"),
    "only": _Key(_filter, _filter_value),
    "except": _Key(_filter, _filter_value, "spares"),
    "count": _DICE,
    "save": _Key(_save, _save_value),
    "condition": _Key(_condition),
    "element": _word("element", *ELEMENTS, *WOUNDS),
    "magic": _FLAG,
    "modify": _Key(_changes, msgspec.to_builtins),
    "amount": _number(1, 600),
    "stuff": _word("stuff", "metal", "organic"),
    "creature": _Key(_spawn, _spawn_value),
    "grants": _Key(_granted, lambda row: power_keys(row)),
    "after": _LENGTH,
    "at_once": _FLAG,
    "rises": _LENGTH,
    "uses": _number(1, 99),
    "used": _number(0, 99),
    "opens": _FLAG,
    "chance": _Key(_chance, lambda chance: f"{chance[0]}-in-{chance[1]}"),
    "dies": _FLAG,
    "from_level": _number(0, 99),
    "while": _Key(_condition, field="during"),
    "text": _Key(text),
}


def _does(value: object) -> dict[str, Any]:
    """The fields that `does` sets. A condition's name stands for giving that condition."""
    word = _OTHER_SPELLINGS.get(slug(text(value)), slug(text(value)))
    conditions = [each.name for each in all_conditions().values() if each.settable]
    if word in get_args(Does):
        return {"does": word}
    if word not in conditions:
        raise unknown("effect", text(value), (*get_args(Does), *conditions))
    return {"does": "condition", "condition": word}


def _dice_a_level(value: object) -> tuple[Dice, bool]:
    """Read dice, and whether they are for each level."""
    words = " ".join(_words(value))
    each = re.sub(r" (a|per) (level|hd|hit die)$", "", words)
    return read_dice(each), each != words


def _damage(value: object) -> dict[str, Any]:
    words = " ".join(_words(value))
    if words in ("hp", "x2", "half"):
        return {"scale": words}
    damage, a_level = _dice_a_level(value)
    return {"damage": damage, "scale": "level" if a_level else ""}


def _pool(value: object) -> dict[str, Any]:
    return dict(zip(("pool", "pool_a_level"), _dice_a_level(value), strict=True))


def _lasts(value: object) -> dict[str, Any]:
    words = " ".join(_words(value))
    return {"while_near": words == "while"} if words in ("while", "forever") else {"lasts": read_length(value)}


_SEVERAL_FIELDS = {"does": _does, "damage": _damage, "pool": _pool, "lasts": _lasts}


def read_power(value: object) -> Power:
    """Read a row, or raise BadInput if a key is misspelt or the keys make no sense together."""
    fields, found = Fields(value), dict[str, Any]()
    fields.only(*_KEYS, *_SEVERAL_FIELDS)
    for key, given in fields.items():
        with fields.at(key):
            if key in _KEYS:
                found[_KEYS[key].field or key] = _KEYS[key].read(given)
            else:
                found |= _SEVERAL_FIELDS[key](given)
    implied = (key for key in ("condition", "damage", "modify") if key in fields)
    does = found.setdefault("does", "grant" if "grants" in fields else next(implied, None))
    if does is None:
        raise fields.missing("does")
    standing = does in (*get_args(Standing), "reminder") and not {"save", "lasts"} & dict(fields.items()).keys()
    found.setdefault("when", "action" if "area" in fields else "always" if standing else "hit")
    found.setdefault("amount", _NEEDS_AMOUNT.get(does, 0))
    if fields.get("save", lambda each: _words(each)[0]) == "poison":
        found.setdefault("element", "poison")
    return check_power(Power(**found))


def power_keys(power: Power) -> dict[str, Any]:
    """Write a row as a table of keys, without those that are at their defaults."""
    declared = all_conditions().get(power.condition)
    by_name = power.does == "condition" and declared and declared.settable and power.condition not in get_args(Does)
    usual = Power(when=power.when, does=power.does, amount=_NEEDS_AMOUNT.get(power.does, 0))
    if by_name:
        usual = replace(usual, condition=power.condition)
    keys: dict[str, Any] = {"name": power.name} if power.name else {}
    keys |= {"when": power.when, "does": power.condition if by_name else power.does}
    if power.damage or power.scale:
        keys["damage"] = f"{power.damage}{' a level' * (power.scale == 'level')}" if power.damage else power.scale
    if power.pool:
        keys["pool"] = f"{power.pool}{' a level' * power.pool_a_level}"
    if power.lasts or power.while_near:
        keys["lasts"] = _length_value(power.lasts) if power.lasts else "while"
    for key, row in _KEYS.items():
        if (value := getattr(power, row.field or key)) != getattr(usual, row.field or key):
            keys[key] = row.write(value)
    return keys
