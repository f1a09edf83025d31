"""Turns an entry's fields into a figure's keys, with a remark for every guess, doubt and gap."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.creatures import characters, powers, values
from outflank.core.files.creatures.attacks import is_an_attack, routine
from outflank.core.files.creatures.books import OWN, Book
from outflank.core.files.creatures.creature import NAMELESS, Creature, Entry, FieldReading, Mention, Remark, room_called
from outflank.core.files.creatures.draft import Draft, title_of
from outflank.core.files.creatures.gear import read_cell
from outflank.core.files.creatures.headings import singular
from outflank.core.files.creatures.known import Known, known_creature
from outflank.core.files.creatures.movement import movement
from outflank.core.files.creatures.spelling import plain
from outflank.core.files.fields import LONGEST_NAME, LONGEST_TEXT, BadKey, Fields, whole
from outflank.core.files.figure_keys import MOST_HP, read_figure
from outflank.core.files.unplaced import UnplacedFigure
from outflank.core.model.battle import MOST_FIGURES, Battle, titled
from outflank.core.model.figure import ABILITIES
from outflank.core.model.house import RuleSet
from outflank.core.play.setup.formation import side_for

_WITHOUT = {
    "name": f"not given, so it is called {NAMELESS}",
    "hd": "not given, and it cannot fight without hit dice or a class",
    "ac": "not given, so it is unarmored",
    "attacks": "not given, so it fights unarmed",
    "move": "not given, so it moves as a man does",
}
# What a classic monster supplies to a line that has its name, by the fields that would otherwise give it.
_SUPPLIED = {
    **{"hd": ("hd", "level"), "ac": ("ac", "ascending", "armor"), "attacks": ("attacks", "damage", "weapon")},
    **{"move": ("move",), "morale": ("morale",), "size": ()},
}
_LISTS_OF_POWERS = ("special", "defences")


def remark_text(remark: Remark) -> str:
    """Word a remark for the preview, after its field's title."""
    return title_of(remark.field) + (" " if remark.text.startswith('"') else ": ") + remark.text


def remark_warning(remark: Remark) -> str:
    """Word a remark as a warning of `outflank import`."""
    return f"{'check' if remark.doubt else 'guessed'} {title_of(remark.field)} – {remark.text}"


def _count(text: str, book: Book) -> FieldReading:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise BadInput("that is not one number, so there is 1")
    return FieldReading({"count": whole(text, 1, MOST_FIGURES)})


_READERS: dict[str, Callable[[str, Book], FieldReading]] = {
    "count": _count,
    "class": values.character_class,
    "ascending": values.ascending_armor_class,
    "ac": values.armor_class,
    "hd": values.hit_dice,
    "hp": values.hit_points,
    "move": movement,
    "save": values.saves,
    "bonus": values.attack_bonus,
    "thac0": values.thac0,
    "morale": values.morale,
    "xp": values.experience,
    "challenge": values.challenge,
    **{key: partial(values.whole_number, key) for key in ("level", *ABILITIES)},
}
_READ_APART = ("attacks", "damage", "actions", "notes", "number", "room", "items", "powers", *_LISTS_OF_POWERS)


def _read_fields(draft: Draft) -> None:
    entry, rules = draft.entry, draft.rules
    for field, text in draft.stats.items():
        is_json = field in ("items", "powers") and text.startswith(("[", "{"))
        if field in _READERS:
            book = OWN if field in entry.typed else entry.book
            draft.take(lambda text, read=_READERS[field], book=book: read(text, book), field)
        elif field not in _READ_APART or is_json:
            cell = text if is_json else text[:LONGEST_TEXT]
            draft.take(lambda _, field=field, cell=cell: read_cell(field, cell, rules), field, numeric=False)
    if not {"attacks", "damage", "weapon", "items", "notes", *_LISTS_OF_POWERS} & {*draft.stats, *entry.typed}:
        draft.stats["attacks"] = ", ".join(each.strip() for each in draft.asides() if is_an_attack(plain(each), rules))
        draft.remarks += [Remark("attacks", "taken from words that have no label")] * bool(draft.said("attacks"))
    actions = sum(int(count or 1) for count in re.findall(r"(?<![0-9])([0-9]?)d[0-9]", plain(draft.said("actions"))))
    read = partial(routine, book=entry.book, rules=rules, actions=actions)
    if draft.said("damage"):
        draft.take(read, "attacks", "damage")
    elif draft.said("attacks"):
        draft.take(lambda text: read("", text) if "attacks" in entry.typed else read(text, ""), "attacks")
    if draft.said("items") and not draft.said("items").startswith(("[", "{")):
        characters.take_equipment(draft)
    if room := draft.said("room"):
        draft.keys |= {"group": room_called(room), "waiting": True}


def _settle_count(draft: Draft, listed: tuple[int, ...]) -> int | None:
    """Return the stated count. A number before a name in the singular is one only if the hit points agree."""
    count: int | None = draft.keys.pop("count", None)
    number = draft.said("number")
    if count or not number:
        return count
    if str(len(listed)) == number or (re.search(r"\bea(?:ch)?\b", draft.said("hp")) and len(number) < 4):
        return max(1, int(number))
    draft.remarks.append(Remark("count", f"the {number[:9]} before its name is taken for a room's number", doubt=True))
    return None


def _settle_hit_points(draft: Draft) -> tuple[int, tuple[int, ...]]:
    """Return how many creatures there are, and the hit points that are listed for them one by one."""
    keys = draft.keys
    listed: tuple[int, ...] = keys.pop("hp", ())
    count = _settle_count(draft, listed)
    wounded = ("class" in keys or draft.said("class")) and count in (None, 1) and "/" in draft.said("hp")  # 12/18
    if wounded and len(listed) == 2 and listed[0] <= listed[-1]:
        keys["max_hp"] = listed[-1]
        listed = listed[:1]
    if not all(hp <= MOST_HP and (hp or "max_hp" in keys) for hp in listed):
        draft.remark("hp", f"expected 1 to {MOST_HP}, so they are rolled", doubt=True)
        draft.note("hp")
        listed = ()
    if len(listed) == 1:
        keys["hp"], listed = listed[0], ()
    elif listed and not count:
        count = min(len(listed), MOST_FIGURES)
        draft.remarks.append(Remark("count", f"there are {count}, to go by the hit points"))
    elif listed and len(listed) != count:
        draft.remark("hp", f"{len(listed)} are listed for {count}; any others are rolled", doubt=True)
    return count or 1, listed[: count or 1]


def _supply(draft: Draft, known: Known) -> None:
    """Fill a line's gaps from the classic monster whose name it has."""
    listed = known.keys
    for key, fields in _SUPPLIED.items():
        given = key in draft.keys or key in draft.entry.typed or any(map(draft.said, fields))
        supplied = {
            each: listed[each] for each in ((key, "weapon", "spare") if key == "attacks" else (key,)) if each in listed
        }
        if supplied and not given and not (key == "size" and draft.keys.get("hd") != listed["hd"]):
            draft.keys |= supplied
            draft.remarks.append(Remark(key, f"not given, so it is as for the {known.name}"))
    draft.keys = {key: True for key in ("humanoid", "infravision") if listed.get(key)} | draft.keys


def _settle_powers(draft: Draft, known: Known | None) -> tuple[str, ...]:
    """Work out the powers and traits, and return what each is called."""
    entry, keys = draft.entry, draft.keys
    fly, attacks = keys.pop("fly", 0), keys.get("attacks", [])
    draft.note(*_LISTS_OF_POWERS)
    written = entry.stats.get("powers", "")
    is_stated = entry.exact or written.startswith(("[", "{"))
    if is_stated and "powers" not in entry.typed:
        return ()
    if is_stated:
        rows = read_creature(replace(entry, typed={}), draft.rules).keys.get("powers", ())
        return _keep_powers(draft, powers.stated(rows))
    lists = (*map(draft.said, _LISTS_OF_POWERS), written)
    mentions = [
        *draft.mentions,
        *(Mention(plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", each)), "listed") for each in lists),
    ]
    armor = draft.said("ac").replace("†", "(s)").replace("‡", "(m)") if entry.book.daggers else draft.said("ac")
    mentions += [Mention(each, "name") for each in re.findall(r"\([^()]*\)", plain(armor))]
    for mention in mentions[len(draft.mentions) :]:
        if flight := re.search(r"\bfl(?:ight|ies|y|ying):? \(?([0-9]+['\"]?)", mention.text):
            fly = fly or movement(flight[1], entry.book).keys["move"]
        keys |= {"infravision": True} if re.search("(?:infra|dark) ?vision", mention.text) else {}
    if "class" not in keys:
        mentions += powers.mentions_in(entry.prose)
    return _keep_powers(draft, powers.powers_of(mentions, attacks, known, min(9, draft.said("hd").count("*")), fly))


def _keep_powers(draft: Draft, found: list[powers.Found]) -> tuple[str, ...]:
    """Put powers and traits among the keys, as the referee has corrected them."""
    keys = draft.keys
    if "powers" in draft.entry.typed:
        found = powers.as_typed(found, draft.entry.typed["powers"], keys.get("attacks", []))
    draft.remarks += [Remark("powers", text) for text in powers.remarks_on(found)]
    for key, value in powers.keys_of(found).items():
        keys[key] = [*keys.get(key, ()), *value]
    return tuple(each.label for each in found)


def _drop_refused_keys(draft: Draft) -> None:
    """Drop, with a remark, each key that an encounter file's reader would refuse."""
    if len(name := " ".join(draft.said("name").split())) > LONGEST_NAME:
        draft.remark("name", f"it is cut to {LONGEST_NAME} letters", doubt=True)
        draft.note("name")
    if name:
        draft.keys["name"] = name[:LONGEST_NAME].strip()
    while True:
        try:
            read_figure(Fields({"name": "a", "side": "a", "at": [0, 0], "hd": "1"} | draft.keys), 0, draft.rules, 0)
            return
        except BadKey as error:
            draft.drop(error.key, error.cause)


def _remark_on_gaps(draft: Draft) -> None:
    keys, remarked = draft.keys, {remark.field for remark in draft.remarks}
    covered = {"hd": "class" in keys, "ac": "armor" in keys, "attacks": "weapon" in keys}
    for field, text in _WITHOUT.items():
        expected = field in ("name", "hd") or not (draft.entry.exact or "class" in keys)
        if expected and field not in keys and field not in remarked and not covered.get(field):
            draft.remarks.append(Remark(field, text, doubt=field != "move"))


def read_creature(entry: Entry, rules: RuleSet) -> Creature:
    """Read an entry. It never fails: what cannot be used is left out, remarked on and kept as a note."""
    draft = Draft(entry, rules)
    _read_fields(draft)
    characters.settle_class(draft)
    if "class" in draft.keys and not (draft.of_a_module or entry.exact):
        characters.settle_sheet(draft)
    known = None if entry.exact or "class" in draft.keys or draft.said("class") else known_creature(draft.said("name"))
    if known and known.exactly:
        _supply(draft, known)
    count, hit_points = _settle_hit_points(draft)
    labels = _settle_powers(draft, known)
    _drop_refused_keys(draft)
    characters.settle_armor(draft)
    _remark_on_gaps(draft)
    parts = (draft.said("notes"), "; ".join(draft.notes.values()), *entry.notes)
    notes = entry.typed.get("notes", "\n".join(part for part in parts if part))
    if len(notes) > LONGEST_TEXT:
        draft.remarks.append(Remark("notes", f"they are cut to {LONGEST_TEXT:,} letters", doubt=True))
    return Creature(
        keys=draft.keys | ({"notes": notes[:LONGEST_TEXT]} if notes else {}),
        count=count,
        hit_points=hit_points,
        powers=labels,
        remarks=tuple(draft.remarks),
        of_a_module=draft.of_a_module or bool(draft.said("room")),
    )


def with_side(creature: Creature, battle: Battle) -> Creature:
    """Give a creature the side that it would join, unless it states one."""
    foe = creature.of_a_module or "class" not in creature.keys
    return replace(creature, keys={"side": side_for(battle, foe)} | creature.keys)


def unplaced_figure(creature: Creature) -> UnplacedFigure:
    """Turn a creature into figures to be placed. Each of "4 Marsh Orcs" is a Marsh Orc."""
    name = singular(creature.name) if creature.count > 1 else creature.name
    return UnplacedFigure(
        creature.keys | {"name": titled(name) if name.islower() else name}, creature.count, creature.hit_points
    )
