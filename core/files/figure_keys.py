"""A figure as the keys of an encounter file, both ways. The figure editor uses the same keys."""

import re
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.squares import FACINGS, Square
from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, one_of, real, row, slug, text, whole
from outflank.core.model.dice import HitDice, read_dice, read_hit_dice
from outflank.core.model.figure import ABILITIES, CLASSES, CONDITIONS, ELEMENTS, QUIVER, TACTICS, WOUNDS, Figure, Habit
from outflank.core.model.gear import KIT, SHIELDS, Armor, Item, Quality, Shield, Weapon
from outflank.core.model.house import RuleSet
from outflank.core.play.setup.edits import rolled_hit_points
from outflank.core.rules.rulesets import all_rules
from outflank.core.rules.ultrablue.maneuvers import MANEUVERS

MOST_HP = 9999
MOST_ATTACKS = 12
MOST_SHOTS = 999
MOST_OF_ONE = 99  # notches, flasks, spare weapons and the like
LONGEST_NAME = 80
EVERY_CONDITION = tuple(
    dict.fromkeys((*CONDITIONS, *(each for rule in all_rules().values() for each in rule.conditions)))
)

KEYS = (
    *("name", "side", "at", "facing", "size", "class", "level", "hd", "hp", "max_hp", *ABILITIES),
    *("ac", "thac0", "save_as", "attacks", "move", "morale", "leader", "humanoid", "infravision"),
    *("armor", "armor_plus", "armor_notches", "armor_damaged", "armor_wear", "kit", "damaged_kit"),
    *("shield", "shield_plus", "weapon", "weapon_plus", "weapon_notches", "weapon_count", "off_hand"),
    *("two_handed", "spare", "ammo", "oil", "lantern", "evade_base", "evade_skill", "load"),
    *("weapon_quality", "weapon_crit", "weapon_unstrung", "armor_quality", "armor_plus_lost", "shield_quality"),
    *("items", "coins", "baggage", "days_untended", "repair_price", "group", "spells", "slots_used"),
    *("immune", "resistant", "vulnerable", "conditions", "reactions", "notes"),
    *("bot", "tactics", "guards", "real_dice", "hidden", "portrait"),
)


def square(value: object) -> Square:
    x, y = (whole(part, -LARGEST_MAP, 10 * LARGEST_MAP) for part in row(value, 2, "[x, y]"))
    return x, y


def name(value: object) -> str:
    tidy = " ".join(text(value).split())
    if not 0 < len(tidy) <= LONGEST_NAME:
        raise BadInput(f"expected 1 to {LONGEST_NAME} letters")
    return tidy


def _save_as(value: object) -> tuple[str, int]:
    found = re.fullmatch(r"\s*(.*?)\s*([0-9]{1,2})?\s*", text(value)[:60], re.DOTALL)
    assert found
    initials = {each[0]: each for each in CLASSES} | {"mu": "magic-user", "nm": "normal-man"}
    return initials.get(found[1].lower()) or one_of(found[1], "class", CLASSES), int(found[2] or 1)


def read_weapon(value: object, rules: RuleSet) -> Weapon:
    """A name with an optional plus, or a table that also gives notches and a count."""
    known = [kind.name for kind in rules.weapons]
    if isinstance(value, dict):
        fields = Fields(value)
        fields.only("weapon", "plus", "notches", "count", "quality", "crit", "unstrung")
        return _with_details(fields.need("weapon", lambda each: read_weapon(each, rules)), fields, "")
    if slug(text(value)) in known:  # the table's own name may end in a plus
        return Weapon(slug(text(value)))
    found = re.fullmatch(r"(.*?)(?:\s*(\+[0-9])|\s+(-[0-9]))?", text(value).strip()[:100], re.DOTALL)
    assert found
    return Weapon(one_of(found[1], "weapon", known), int(found[2] or found[3] or 0))


def _with_details(weapon: Weapon, fields: Fields, prefix: str) -> Weapon:
    return replace(
        weapon,
        plus=fields.whole(f"{prefix}plus", -9, 9, weapon.plus),
        notches=fields.whole(f"{prefix}notches", 0, MOST_OF_ONE, weapon.notches),
        count=fields.whole(f"{prefix}count", 1, MOST_OF_ONE, weapon.count),
        quality=_quality(fields, f"{prefix}quality", weapon.quality),
        crit=fields.word(f"{prefix}crit", "maneuver", MANEUVERS) or weapon.crit,
        unstrung=fields.flag(f"{prefix}unstrung", weapon.unstrung),
    )


def _quality(fields: Fields, key: str, default: Quality = "ordinary") -> Quality:
    found: Any = fields.word(key, "quality", get_args(Quality))
    return found or default


def _item(value: object) -> Item:
    fields = Fields(value if isinstance(value, dict) else {"name": value})
    fields.only("name", "count", "heals", "hurts")
    heals, hurts = (fields.get(key, lambda dice: read_dice(text(dice))) for key in ("heals", "hurts"))
    return Item(fields.need("name", name), fields.whole("count", 1, 999, 1), heals, hurts)


def _held(fields: Fields, key: str, rules: RuleSet) -> Weapon | None:
    return fields.get(key, lambda value: None if str(value).lower() in ("none", "") else read_weapon(value, rules))


def _habits(value: object) -> tuple[tuple[str, Habit], ...]:
    if not isinstance(value, dict):
        raise BadInput('expected a table such as { "reach.fend" = "always" }')
    reactions = [id for id, rule in all_rules().items() if rule.reaction]
    found: dict[str, Any] = {
        one_of(rule, "reaction", reactions): one_of(habit, "answer", get_args(Habit)) for rule, habit in value.items()
    }
    return tuple(sorted((rule, habit) for rule, habit in found.items() if habit != "ask"))


def _words(fields: Fields, key: str, what: str, known: tuple[str, ...]) -> tuple[str, ...]:
    given = fields.each(key, lambda value: one_of(value, what, known), 1000)
    return tuple(word for word in known if word in given)


def read_figure(fields: Fields, id: int, rules: RuleSet, seed: int, others: tuple[str, ...] = ()) -> Figure:
    """`others` are keys that the caller reads."""
    fields.only(*KEYS, *others)
    character_class = fields.word("class", "class", CLASSES)
    hd = fields.get("hd", lambda value: read_hit_dice(text(value)))
    if character_class is None and hd is None:
        raise fields.bad_key("", 'it needs a "class", or "hd" to be a monster')
    shield: Any = fields.word("shield", "shield", (*SHIELDS, "none"))
    weapon = _held(fields, "weapon", rules)
    scores: Any = tuple(fields.whole(ability, 3, 18, 10) for ability in ABILITIES)
    figure = Figure(
        id=id,
        name=fields.need("name", name),
        side=fields.need("side", name),
        at=fields.need("at", square),
        facing=FACINGS.index(fields.word("facing", "facing", FACINGS) or "N"),
        size=fields.whole("size", 1, 3, 1),
        hp=1,
        max_hp=1,
        character_class=character_class,
        level=fields.whole("level", 0, 99, 1),
        hd=hd or HitDice(1),
        scores=scores,
        ac=fields.maybe("ac", -20, 19),
        thac0=fields.maybe("thac0", -20, 40),
        save_as=fields.get("save_as", _save_as),
        attacks=fields.each("attacks", lambda value: read_dice(text(value)), MOST_ATTACKS),
        move=fields.maybe("move", 0, 600),
        morale=fields.maybe("morale", 2, 12),
        leader=fields.flag("leader"),
        humanoid=fields.flag("humanoid", character_class is not None),
        infravision=fields.flag("infravision"),
        evade_base=fields.maybe("evade_base", 0, 40),
        evade_skill=fields.whole("evade_skill", -20, 20),
        load=fields.get("load", lambda value: float(real(value, 0, 999))),
        weapon=weapon and _with_details(weapon, fields, "weapon_"),
        off_hand=_held(fields, "off_hand", rules),
        two_handed=fields.flag("two_handed"),
        spare=fields.each("spare", lambda value: read_weapon(value, rules), MOST_OF_ONE),
        ammo=fields.whole("ammo", 0, MOST_SHOTS, QUIVER),
        armor=Armor(
            fields.word("armor", "armor", [kind.name for kind in rules.armors]) or "none",
            fields.whole("armor_plus", -9, 9),
            fields.whole("armor_notches", 0, MOST_OF_ONE),
            fields.flag("armor_damaged"),
            fields.whole("armor_wear", 0, MOST_OF_ONE),
            fields.whole("armor_plus_lost", 0, 9),
            _quality(fields, "armor_quality"),
        ),
        kit=_words(fields, "kit", "kit piece", KIT),
        damaged_kit=_words(fields, "damaged_kit", "kit piece", KIT),
        shield=Shield(shield, fields.whole("shield_plus", -9, 9), _quality(fields, "shield_quality"))
        if shield in SHIELDS
        else None,
        oil=fields.whole("oil", 0, MOST_OF_ONE),
        lantern=fields.flag("lantern"),
        items=fields.each("items", _item, 99),
        coins=fields.whole("coins", 0, 999_999),
        baggage=fields.whole("baggage", 0, 99_999),
        days_untended=fields.whole("days_untended", 0, 9999),
        repair_price=fields.whole("repair_price", 0, 999_999),
        group=fields.get("group", name) or "",
        spells=_words(fields, "spells", "spell", tuple(spell.name for spell in rules.spells)),
        slots_used=fields.whole("slots_used", 0, MOST_OF_ONE),
        immune=_words(fields, "immune", "kind of damage", (*ELEMENTS, *WOUNDS)),
        resistant=_words(fields, "resistant", "kind of damage", (*ELEMENTS, *WOUNDS)),
        vulnerable=_words(fields, "vulnerable", "kind of damage", (*ELEMENTS, *WOUNDS)),
        conditions=frozenset(_words(fields, "conditions", "condition", EVERY_CONDITION)),
        habits=fields.get("reactions", _habits) or (),
        real_dice=fields.flag("real_dice"),
        hidden=fields.flag("hidden"),
        portrait=fields.get("portrait", text) or "",
        bot=fields.flag("bot"),
        tactics=fields.word("tactics", "tactics", TACTICS) or "skilled",
        guards=fields.get("guards", lambda value: name(value) if isinstance(value, str) else square(value)),
        notes=fields.get("notes", text) or "",
    )
    hp, most = fields.maybe("hp", 0, MOST_HP), fields.maybe("max_hp", 1, MOST_HP)
    most = most or hp or rolled_hit_points(figure, seed)
    if hp is not None and hp > most:
        raise fields.bad_key("hp", f"{hp} is more than its max_hp of {most}")
    return replace(figure, hp=most if hp is None else hp, max_hp=most)


def _within(weapon: Weapon) -> Weapon:
    return replace(weapon, notches=min(weapon.notches, MOST_OF_ONE), count=max(1, min(weapon.count, MOST_OF_ONE)))


def within_counts(figure: Figure) -> Figure:
    """The figure with any count that play has taken past a file's limit set to that limit."""
    armor = figure.armor
    return replace(
        figure,
        weapon=figure.weapon and _within(figure.weapon),
        spare=figure.spare[:MOST_OF_ONE],
        ammo=min(figure.ammo, MOST_SHOTS),
        oil=min(figure.oil, MOST_OF_ONE),
        slots_used=min(figure.slots_used, MOST_OF_ONE),
        armor=replace(armor, notches=min(armor.notches, MOST_OF_ONE), wear=min(armor.wear, MOST_OF_ONE)),
    )


def weapon_value(weapon: Weapon) -> object:
    weapon = _within(weapon)
    if weapon != Weapon(weapon.kind, weapon.plus):
        details = msgspec.to_builtins(weapon)
        return {"weapon": details.pop("kind"), **details}
    return f"{weapon.kind} {weapon.plus:+d}" if weapon.plus else weapon.kind


def _item_keys(item: Item) -> dict[str, object]:
    dice = {key: str(value) for key, value in (("heals", item.heals), ("hurts", item.hurts)) if value}
    return {"name": item.name, "count": item.count, **dice}


def figure_keys(figure: Figure) -> dict[str, Any]:
    """Only the keys that differ from what leaving them out would give."""
    weapon, armor, shield = figure.weapon or Weapon("none"), figure.armor, figure.shield
    given_and_usual: dict[str, tuple[Any, Any]] = {
        "name": (figure.name, None),
        "side": (figure.side, None),
        "at": (list(figure.at), None),
        "facing": (FACINGS[figure.facing], None),
        "size": (figure.size, 1),
        "class": (figure.character_class, None),
        "level": (figure.level, 1 if figure.monster else None),
        "hd": (str(figure.hd), None if figure.monster else "1"),
        "hp": (figure.hp, None),
        "max_hp": (figure.max_hp, figure.hp),
        **{ability: (score, 10) for ability, score in zip(ABILITIES, figure.scores, strict=True)},
        "ac": (figure.ac, None),
        "thac0": (figure.thac0, None),
        "save_as": (figure.save_as and f"{figure.save_as[0]} {figure.save_as[1]}", None),
        "attacks": ([str(dice) for dice in figure.attacks], []),
        "move": (figure.move, None),
        "morale": (figure.morale, None),
        "leader": (figure.leader, False),
        "humanoid": (figure.humanoid, not figure.monster),
        "infravision": (figure.infravision, False),
        "armor": (armor.kind, "none"),
        "armor_plus": (armor.plus, 0),
        "armor_notches": (armor.notches, 0),
        "armor_damaged": (armor.damaged, False),
        "armor_wear": (armor.wear, 0),
        "kit": (list(figure.kit), []),
        "damaged_kit": (list(figure.damaged_kit), []),
        "shield": (shield and shield.kind, None),
        "shield_plus": (shield.plus if shield else 0, 0),
        "weapon": (weapon.kind, "none"),
        "weapon_plus": (weapon.plus, 0),
        "weapon_notches": (weapon.notches, 0),
        "weapon_count": (weapon.count, 1),
        "off_hand": (figure.off_hand and weapon_value(figure.off_hand), None),
        "two_handed": (figure.two_handed, False),
        "spare": ([weapon_value(each) for each in figure.spare], []),
        "ammo": (figure.ammo, QUIVER),
        "oil": (figure.oil, 0),
        "lantern": (figure.lantern, False),
        "evade_base": (figure.evade_base, None),
        "evade_skill": (figure.evade_skill, 0),
        "load": (figure.load, None),
        "weapon_quality": (weapon.quality, "ordinary"),
        "weapon_crit": (weapon.crit, ""),
        "weapon_unstrung": (weapon.unstrung, False),
        "armor_quality": (armor.quality, "ordinary"),
        "armor_plus_lost": (armor.plus_lost, 0),
        "shield_quality": (shield.quality if shield else "ordinary", "ordinary"),
        "items": ([_item_keys(item) for item in figure.items], []),
        "group": (figure.group, ""),
        **{
            key: (getattr(figure, key), 0)
            for key in ("coins", "baggage", "days_untended", "repair_price", "slots_used")
        },
        **{key: (list(getattr(figure, key)), []) for key in ("spells", "immune", "resistant", "vulnerable")},
        "conditions": ([each for each in CONDITIONS if each in figure.conditions], []),
        "reactions": (dict(figure.habits), {}),
        "bot": (figure.bot, False),
        "real_dice": (figure.real_dice, False),
        "hidden": (figure.hidden, False),
        "portrait": (figure.portrait, ""),
        "tactics": (figure.tactics, "skilled"),
        "guards": (list(figure.guards) if isinstance(figure.guards, tuple) else figure.guards, None),
        "notes": (figure.notes, ""),
    }
    return {key: given for key, (given, usual) in given_and_usual.items() if given != usual}


def edited(figure: Figure, keys: dict[str, Any], rules: RuleSet, seed: int) -> Figure:
    """The figure that the keys describe, with what the fight has done to it that no key holds."""
    new = read_figure(Fields(keys), figure.id, rules, seed)
    conditions = new.conditions | figure.conditions.difference(CONDITIONS)
    return replace(
        new,
        conditions=conditions,
        marks=figure.marks,
        last_foe=figure.last_foe,
        spent=figure.spent,
        attacks_owed=figure.attacks_owed,
    )
