"""The table of a figure's keys, and the reader and the writer that go by it.

The figure editor, the roster's CSV and the table in docs/files.md go by it too. So an ordinary new key is one field
of `Figure` and one row of `KEYS`.
"""

import re
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from outflank.core.board.squares import FACINGS
from outflank.core.errors import BadInput
from outflank.core.files.condition_keys import condition_values, read_condition, read_conditions
from outflank.core.files.creature_key import with_creature
from outflank.core.files.fields import Fields, dice, entries, hit_dice, name, one_of, real, slug, square, text
from outflank.core.files.key_types import (
    BLANK_FIGURE,
    MOST_WORDS,
    Choice,
    Choices,
    Count,
    Custom,
    Flag,
    Key,
    ListOf,
    Text,
    Whole,
)
from outflank.core.files.power_keys import MOST_POWERS, power_keys, read_power
from outflank.core.files.spell_keys import MOST_MEMORISED, read_spell, spell_named, spell_value
from outflank.core.files.token_icons import icons
from outflank.core.model.figure import CLASSES, TACTICS, Figure, Habit
from outflank.core.model.gear import KIT, SHIELDS, Item, Quality, Shield, Weapon
from outflank.core.model.house import RuleSet
from outflank.core.model.power import AFFLICTIONS, ELEMENTS, KINDS, MOST_ATTACKS, WOUNDS
from outflank.core.model.spells import ticked_off
from outflank.core.play.setup.edits import rolled_hit_points
from outflank.core.rules.rulesets import all_conditions, all_rules
from outflank.core.rules.ultrablue.maneuvers import MANEUVERS

MOST_HP = 9999
MOST_OF_ONE = 99  # notches, flasks, spare weapons and the like


def read_weapon(value: object, rules: RuleSet) -> Weapon:
    """Read a weapon's name with an optional plus, or a table that also gives its notches, count and so on."""
    known = [kind.name for kind in rules.weapons]
    if isinstance(value, dict):
        fields = Fields(value)
        details = {key.path[1]: key.type for key in KEYS.values() if key.field.startswith("weapon.")}
        fields.only("weapon", *details)
        weapon = fields.need("weapon", lambda each: read_weapon(each, rules))
        for detail, given in fields.items():
            if detail != "weapon":
                with fields.at(detail):
                    weapon = replace(weapon, **{detail: details[detail].read(given, rules)})
        return weapon
    if slug(text(value)) in known:  # the table's own name may end in a plus
        return Weapon(slug(text(value)))
    found = re.fullmatch(r"(.*?)(?:\s*(\+[0-9])|\s+(-[0-9]))?", text(value).strip()[:100], re.DOTALL)
    assert found
    plain = found[1] if slug(found[1]) in known else re.sub(r"(?i)^silver(ed)?[ -]+", "", found[1])
    return Weapon(one_of(plain, "weapon", known), int(found[2] or found[3] or 0), silver=plain != found[1])


def weapon_value(weapon: Weapon) -> object:
    """Write a weapon as its name and plus, or as a table if it has other details."""
    weapon = replace(weapon, notches=min(weapon.notches, MOST_OF_ONE), count=max(1, min(weapon.count, MOST_OF_ONE)))
    if weapon != Weapon(weapon.kind, weapon.plus, silver=weapon.silver):
        details = msgspec.to_builtins(weapon)
        return {"weapon": details.pop("kind"), **details}
    return "silver " * weapon.silver + (f"{weapon.kind} {weapon.plus:+d}" if weapon.plus else weapon.kind)


def _read_held(value: object, rules: RuleSet) -> Weapon | None:
    return None if str(value).lower() in ("none", "") else read_weapon(value, rules)


def _read_save_as(value: object, rules: RuleSet) -> tuple[str, int]:
    found = re.fullmatch(r"\s*(.*?)\s*([0-9]{1,2})?\s*", text(value)[:60], re.DOTALL)
    assert found
    initials = {each[0]: each for each in CLASSES} | {"mu": "magic-user", "nm": "normal-man"}
    return initials.get(found[1].lower()) or one_of(found[1], "class", CLASSES), int(found[2] or 1)


def _read_item(value: object, rules: RuleSet) -> Item:
    fields = Fields(value if isinstance(value, dict) else {"name": value})
    fields.only("name", "count", "heals", "hurts", "power")
    heals, hurts = (fields.get(key, dice) for key in ("heals", "hurts"))
    power = fields.get("power", read_power)
    if power and power.when != "action":
        raise fields.bad_key("power", 'the power of an item needs when = "action"')
    return Item(fields.need("name", name), fields.whole("count", 1, 999, 1), heals, hurts, power)


def _item_value(item: Item) -> dict[str, object]:
    rolls = {key: str(value) for key, value in (("heals", item.heals), ("hurts", item.hurts)) if value}
    return {
        "name": item.name,
        "count": item.count,
        **rolls,
        **({"power": power_keys(item.power)} if item.power else {}),
    }


def _read_reactions(value: object, rules: RuleSet) -> tuple[tuple[str, Habit], ...]:
    if not isinstance(value, dict):
        raise BadInput('expected a table such as { "reach.fend" = "always" }')
    reactions = [id for id, rule in all_rules().items() if rule.reaction]
    found: dict[str, Any] = {
        one_of(rule, "reaction", reactions): one_of(habit, "answer", get_args(Habit)) for rule, habit in value.items()
    }
    return tuple(sorted((rule, habit) for rule, habit in found.items() if habit != "ask"))


class _Facing(Choice):
    """A compass point, which a figure holds as its number."""

    def read(self, value: Any, rules: RuleSet) -> int:
        return FACINGS.index(super().read(value, rules))

    def write(self, value: Any) -> str:
        return FACINGS[int(value)]


class _MainWeapon(Choice):
    """The weapon in hand. It is written as its kind alone, since its details have keys of their own."""

    def read(self, value: Any, rules: RuleSet) -> Weapon | None:
        return _read_held(value, rules)

    def write(self, value: Any) -> Any:
        return value.kind


class _Shield(Choice):
    """The shield. It is written as its kind alone, since its details have keys of their own."""

    def read(self, value: Any, rules: RuleSet) -> Shield | None:
        kind: Any = one_of(value, self.what, (*SHIELDS, "none"))
        return None if kind == "none" else Shield(kind)

    def write(self, value: Any) -> Any:
        return value.kind


class _Conditions(Choices):
    """A list of conditions, each a name or a table. Its choices are the editor's ticks."""

    def read(self, value: Any, rules: RuleSet) -> Any:
        entries(value, read_condition, MOST_WORDS)  # so that an error says which entry
        return read_conditions(value if isinstance(value, list | tuple) else [value])


class _ConditionsKey(Key):
    """The one key that two fields hold: the conditions' names, and their sources and lengths."""

    def value_in(self, figure: Figure) -> list[object]:
        return condition_values(figure)

    def set_in(self, figure: Figure, value: Any) -> Figure:
        return replace(figure, conditions=value[0], applied=value[1])


class _MemorisedKey(Key):
    """The memorised spells. What a name stands for depends on the figure's class."""

    def value_in(self, figure: Figure) -> list[object]:
        return [spell_value(each, figure.character_class) for each in figure.memorised]

    def read_into(self, figure: Figure, value: Any, rules: RuleSet) -> Figure:
        spells = entries(value, lambda each: read_spell(each, figure.character_class), MOST_MEMORISED)
        return replace(figure, memorised=spells)


class _SpellsCastKey(Key):
    """The memorised spells that are spent."""

    def read_into(self, figure: Figure, value: Any, rules: RuleSet) -> Figure:
        held = {each.name.lower(): each.name for each in figure.memorised}
        names = [held.get(each.lower(), spell_named(each).name) for each in self.type.read(value, rules)]
        if strange := next((each for each in names if each.lower() not in held), None):
            raise BadInput(f'"{strange}" is not among its memorised spells')
        return replace(figure, spells_cast=ticked_off(figure.memorised, names))


def _ever_settable(rules: RuleSet) -> list[str]:
    """List the conditions that a referee can set under any rules. The editor hides those that are not in force."""
    return [each.name for each in all_conditions().values() if each.settable]


_FLAG, _NAME, _SCORE, _PLUS, _COUNT = Flag(), Text(name), Whole(3, 18), Whole(-9, 9), Count(0, MOST_OF_ONE)
_HIT_DICE = Custom(lambda value, _: hit_dice(value))
_DICE = Custom(lambda value, _: dice(value))
_QUALITY = Choice("quality", get_args(Quality))
_KIT = Choices("kit piece", KIT)
_DAMAGE = Choices("kind of damage", (*ELEMENTS, *WOUNDS, "silver"))
_IMMUNITY = Choices("immunity", (*ELEMENTS, *WOUNDS, "silver", *dict.fromkeys(AFFLICTIONS.values())))
_GUARDED = Custom(
    lambda value, _: name(value) if isinstance(value, str) else square(value),
    lambda guarded: guarded if isinstance(guarded, str) else list(guarded),
)
_MORALE, _LOAD = ("morale.check",), ("encumbrance.stone", "encumbrance.bands")

# This is the order of the CSV's columns, and the order of reading, so a weapon or a shield comes before its details.
# fmt: off
_ROWS = (
    Key("name", _NAME, "Name", "its name, which no other figure may have", required=True),
    Key("side", _NAME, "Side", "the name of its side", required=True),
    Key("at", Custom(lambda value, _: square(value), list), "", "`[x, y]`, the top-left square of a large figure",
        required=True, in_csv=False),
    Key("facing", _Facing("facing", FACINGS), "Facing", "the way it faces", in_csv=False),
    Key("size", Whole(1, 3), "Size", "squares across"),
    Key("class", Choice("class", CLASSES), "Class", "a character's class", field="character_class",
        if_absent="monster"),
    Key("level", Whole(0, 99), "Level", "its level", only_for="characters"),
    Key("hd", _HIT_DICE, "Hit dice", 'hit dice, up to 99: `"2"`, `"4+1"`, `"1-1"` or `"1/2"`', only_for="monsters",
        if_absent="it needs a `class`", hint="4+1"),
    Key("hp", Whole(0, MOST_HP), "Hit points", "hit points now", if_absent="`max_hp`, or rolled", hint="roll them"),
    Key("max_hp", Whole(1, MOST_HP), "out of", "hit points when unhurt", if_absent="`hp`, or rolled", hint="the same"),
    Key("str", _SCORE, "STR", "strength", field="scores.0", only_for="characters"),
    Key("dex", _SCORE, "DEX", "dexterity", field="scores.1", only_for="characters"),
    Key("con", _SCORE, "CON", "constitution", field="scores.2", only_for="characters"),
    Key("int", _SCORE, "INT", "intelligence", field="scores.3", only_for="characters", read_by=()),
    Key("wis", _SCORE, "WIS", "wisdom", field="scores.4", only_for="characters", read_by=("evade.wisdom",)),
    Key("cha", _SCORE, "CHA", "charisma", field="scores.5", only_for="characters", read_by=("dungeon.reaction",)),
    Key("ac", Whole(-20, 19), "Descending AC", "descending AC, which is then the whole defence",
        if_absent="from armor"),
    Key("thac0", Whole(-20, 40), "THAC0", "the roll that hits AC 0", if_absent="from level or HD"),
    Key("save_as", Custom(_read_save_as, lambda saves: f"{saves[0]} {saves[1]}"), "Saves as",
        'the class and level that it saves as: `"fighter 4"` or `"F4"`', if_absent="its own",
        hint="itself, or: fighter 2"),
    Key("attacks", ListOf(_DICE, MOST_ATTACKS), "Attacks", "the dice of each attack, when it holds no weapon",
        if_absent="bare hands", hint="when it holds no weapon: 1d3, 1d3, 1d6"),
    Key("move", Whole(0, 600), "Move (ft)", "feet a round", if_absent="from armor or load", hint="from armor"),
    Key("morale", Whole(2, 12), "Morale", "its morale score", if_absent="never checks", read_by=_MORALE),
    Key("leader", _FLAG, "Leader", "it leads its `group`", read_by=_MORALE),
    Key("humanoid", _FLAG, "Humanoid", "it has a human shape", if_absent="true with a `class`",
        read_by=("options.head-butt",)),
    Key("infravision", _FLAG, "Infravision", "it sees in the dark"),
    Key("armor", Choice("armor", lambda rules: [kind.name for kind in rules.armors]), "Armor",
        "a row of the armor table", field="armor.kind"),
    Key("armor_plus", _PLUS, "plus", "the armor's magic bonus", field="armor.plus"),
    Key("armor_notches", _COUNT, "Armor notches", "notches in the armor", field="armor.notches",
        read_by=("notches.armor",)),
    Key("armor_damaged", _FLAG, "Armor damaged", "the armor is damaged", field="armor.damaged",
        read_by=("armor.damage",)),
    Key("armor_wear", _COUNT, "reduction lost", "points of reduction that the armor has lost", field="armor.wear",
        read_by=("evade.reduction",)),
    Key("kit", _KIT, "Kit", "what it wears besides its armor"),
    Key("damaged_kit", _KIT, "Damaged kit", "the pieces of `kit` that are damaged", read_by=("armor.damage",)),
    Key("shield", _Shield("shield", SHIELDS), "Shield", "its shield", if_absent="none"),
    Key("shield_plus", _PLUS, "plus", "the shield's magic bonus", field="shield.plus"),
    Key("weapon", _MainWeapon("weapon", lambda rules: [kind.name for kind in rules.weapons]), "Weapon",
        "the weapon in its main hand (see below)", if_absent="none"),
    Key("weapon_plus", _PLUS, "plus", "the weapon's magic bonus", field="weapon.plus"),
    Key("weapon_silver", _FLAG, "Silver", "the weapon is silver", field="weapon.silver"),
    Key("weapon_notches", _COUNT, "notches", "notches in the weapon", field="weapon.notches",
        read_by=("notches.weapon", "wear.notch")),
    Key("weapon_count", Count(1, MOST_OF_ONE), "Carried", "how many it has, as of javelins", field="weapon.count"),
    Key("off_hand", Custom(_read_held, weapon_value), "Off hand", "the weapon in its other hand; `torch` is one"),
    Key("two_handed", _FLAG, "Main weapon in both hands", "it grips the weapon in both hands",
        read_by=("off-hand.two-handed", "options.sunder", "options.sweep")),
    Key("spare", ListOf(Custom(read_weapon, weapon_value), MOST_OF_ONE), "Spare weapons", "weapons that are put away",
        hint="dagger, sling, axe +1"),
    Key("ammo", Count(0, 999), "Ammunition", "shots"),
    Key("oil", _COUNT, "Flasks of oil", "flasks of oil", read_by=("oil.throw",)),
    Key("lantern", _FLAG, "Lit lantern", "it carries a lit lantern"),
    Key("evade_base", Whole(0, 40), "Evade base", "the base of its Evade score", if_absent="by class",
        read_by=("evade.score",)),
    Key("evade_skill", Whole(-20, 20), "skill", "a bonus to its Evade score", read_by=("evade.score",)),
    Key("load", Custom(lambda value, _: float(real(value, 0, 999)), float), "Total stone",
        "stone carried in all, up to 999", if_absent="summed", only_for="characters", read_by=_LOAD),
    Key("weapon_quality", _QUALITY, "quality", "the weapon's quality", field="weapon.quality",
        read_by=("wear.quality",)),
    Key("weapon_crit", Choice("maneuver", MANEUVERS), "on a Crit", "a maneuver that comes free with a Crit",
        field="weapon.crit", if_absent="nothing", read_by=("traits.types",)),
    Key("weapon_unstrung", _FLAG, "String snapped", "the weapon's string has snapped", field="weapon.unstrung",
        read_by=("wear.string",)),
    Key("armor_quality", _QUALITY, "quality", "the armor's quality", field="armor.quality", read_by=("wear.quality",)),
    Key("armor_plus_lost", Whole(0, 9), "pluses lost", "pluses that the armor has lost", field="armor.plus_lost",
        read_by=("wear.repair",)),
    Key("shield_quality", _QUALITY, "quality", "the shield's quality", field="shield.quality",
        read_by=("wear.quality",)),
    Key("items", ListOf(Custom(_read_item, _item_value), 99), "Items",
        "names, or tables of `name`, `count`, and `heals` or `hurts` (dice) or a [`power`](powers.md)",
        hint="One to a line: 2 healing potion, heals 1d6+1"),
    Key("coins", Whole(0, 999_999), "Coins", "coins, which count toward `load`", only_for="characters", read_by=_LOAD),
    Key("baggage", Whole(0, 99_999, "cn"), "Baggage", "the weight of other gear, which counts toward `load`",
        only_for="characters", read_by=_LOAD),
    Key("days_untended", Whole(0, 9999), "Days untended", "days since its gear was tended", read_by=("wear.upkeep",)),
    Key("repair_price", Whole(0, 999_999, "gp"), "Magic repairs cost", "the price of mending its magic armor",
        read_by=("wear.repair",)),
    Key("group", _NAME, "Group", "the name of those that it wakes and checks morale with", if_absent="its whole side",
        read_by=_MORALE),
    Key("spells", Choices("spell", lambda rules: [spell.name for spell in rules.spells]),
        "Spells known\n(none ticked: all)", "the names of the spells that it knows", if_absent="every spell",
        only_for="wizards", read_by=("magic.spells",)),
    Key("slots_used", _COUNT, "Slots used", "spell slots spent", only_for="wizards", read_by=("magic.slots",)),
    _MemorisedKey("memorised", ListOf(_NAME, MOST_MEMORISED), "",
        'its B/X [spells](spells.md), a name for each casting: `["sleep", "sleep", "web"]`',
        read_by=("spells.memorised",)),
    _SpellsCastKey("spells_cast", ListOf(_NAME, MOST_MEMORISED), "", "the names of those that it has cast",
        read_by=("spells.memorised",)),
    Key("kinds", Choices("kind", KINDS), "Kind", "what it is, for the powers that ask"),
    Key("powers", ListOf(Custom(lambda value, _: read_power(value), power_keys), MOST_POWERS), "",
        "its [powers](powers.md), each a table"),
    Key("xp", Whole(0, 999_999), "XP", "the experience that it is worth", if_absent="from hit dice and powers"),
    Key("drained", _COUNT, "Levels drained", "levels that it has lost, and that `level` no longer counts",
        only_for="characters"),
    Key("immune", _IMMUNITY, "Immune to", "damage and afflictions that it is immune to"),
    Key("resistant", _DAMAGE, "Resistant to", "damage that it resists"),
    Key("vulnerable", _DAMAGE, "Vulnerable to", "damage that it is vulnerable to"),
    _ConditionsKey("conditions", _Conditions("condition", _ever_settable), "Conditions",
        "a list of [conditions](#conditions)"),
    Key("reactions", Custom(_read_reactions, dict), "",
        'a table of rule id to `always`, `never` or `ask`: `{ "options.parry" = "always" }`', field="habits",
        if_absent="`ask`"),
    Key("notes", Text(text), "Notes", "any text"),
    Key("bot", _FLAG, "A bot plays it", "a bot plays it in the window"),
    Key("tactics", Choice("tactics", TACTICS), "Tactics", "how a bot plays it"),
    Key("guards", _GUARDED, "Guards", "what a `guard` stays by: a square `[x, y]`, or another figure's name",
        hint="a name, or C4", in_csv=False),
    Key("real_dice", _FLAG, "Real dice", "its rolls are typed in"),
    Key("hidden", _FLAG, "Hidden from the players", "the players cannot see it yet"),
    Key("waiting", _FLAG, "Waits in its room", "it is in no fight until its `group` wakes", in_csv=False),
    Key("icon", Choice("icon", lambda _: list(icons())), "Token",
        "the picture on its token, such as `skull`, `wolf` or `dragon`; the editor lists them",
        if_absent="by its name or weapon"),
    Key("portrait", Text(text), "", "the name of one of the `pictures`", in_csv=False),
)
# fmt: on
KEYS = {key.name: key for key in _ROWS}


def read_figure(fields: Fields, id: int, rules: RuleSet, seed: int, others: tuple[str, ...] = ()) -> Figure:
    """Make a figure of a table of keys. `seed` rolls missing hit points; `others` are keys that the caller reads."""
    fields.only(*KEYS, "creature", *others)
    fields = with_creature(fields)
    if "class" not in fields and "hd" not in fields:
        raise fields.bad_key("", 'it needs a "class", or "hd" or "creature" to be a monster')
    figure, given = replace(BLANK_FIGURE, id=id, humanoid="class" in fields), dict(fields.items())
    for key in KEYS.values():
        if key.name in given:
            with fields.at(key.name):
                figure = key.read_into(figure, given[key.name], rules)
        elif key.required:
            raise fields.missing(key.name)
    hp = figure.hp if "hp" in fields else None
    most = figure.max_hp if "max_hp" in fields else hp or rolled_hit_points(figure, seed)
    if hp is not None and hp > most:
        raise fields.bad_key("hp", f"{hp} is more than its max_hp of {most}")
    return replace(figure, hp=most if hp is None else hp, max_hp=most)


def figure_keys(figure: Figure) -> dict[str, Any]:
    """Write a figure as a table of keys, without those that are at their defaults."""
    # Two defaults depend on other keys. None makes a key always written.
    defaults = {"max_hp": figure.hp, "humanoid": not figure.monster, "facing": None}
    defaults["hd" if figure.monster else "level"] = None
    values = ((key, key.value_in(figure)) for key in KEYS.values())
    return {key.name: value for key, value in values if value != defaults.get(key.name, key.default)}


def counts_of(figure: Figure) -> list[int]:
    """List the figure's numbers that play can take past their ranges, such as its notches and its shots."""
    return [key.value_in(figure) for key in KEYS.values() if isinstance(key.type, Count)]


def within_counts(figure: Figure) -> Figure:
    """Return the figure with any count that play has taken past a file's limit set to that limit."""
    for key in KEYS.values():
        if isinstance(key.type, Count):
            count = max(key.type.low, min(key.value_in(figure), key.type.high))
            figure = key.set_in(figure, count)
    return replace(figure, spare=figure.spare[:MOST_OF_ONE])


def edited(figure: Figure, keys: dict[str, Any], rules: RuleSet, seed: int) -> Figure:
    """Make a figure of the keys, and give it whatever else the old figure has that no key holds."""
    new = read_figure(Fields(keys), figure.id, rules, seed)
    return replace(figure, applied=new.applied, **{key.path[0]: getattr(new, key.path[0]) for key in KEYS.values()})
