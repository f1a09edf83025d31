"""Turns an entry's fields into a figure's keys, with a remark for every guess, doubt and gap."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.creatures import values
from outflank.core.files.creatures.attacks import routine
from outflank.core.files.creatures.creature import NAMELESS, OWN, Book, Creature, Entry, FieldReading, Remark
from outflank.core.files.creatures.gear import TEXT_KEYS, read_cell
from outflank.core.files.creatures.headings import singular
from outflank.core.files.creatures.values import LONGEST_VALUE, plain
from outflank.core.files.fields import LONGEST_NAME, LONGEST_TEXT, BadKey, Fields, whole
from outflank.core.files.figure_keys import MOST_HP, read_figure
from outflank.core.files.unplaced import UnplacedFigure
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import ABILITIES
from outflank.core.model.house import RuleSet
from outflank.core.play.setup.edits import MOST_FIGURES
from outflank.core.play.setup.formation import side_for

_TITLES = {"ac": "AC", "ascending": "AAC", "hd": "HD", "hp": "hp", "thac0": "THAC0", "bonus": "Attack bonus"}
# The fields whose values are shown and corrected under another's name.
_SHOWN_AS = {"ascending": "ac", "bonus": "thac0", "save_as": "save", "damage": "attacks", "level": "class"}
_WITHOUT = {
    "name": f"not given, so it is called {NAMELESS}",
    "hd": "not given, and it cannot fight without hit dice or a class",
    "ac": "not given, so it is unarmored",
    "attacks": "not given, so it fights unarmed",
    "move": "not given, so it moves as a man does",
}
_NEAREST_CLASSES = {
    **dict.fromkeys(("paladin", "ranger", "barbarian", "knight", "cavalier"), "fighter"),
    **dict.fromkeys(("druid", "monk"), "cleric"),
    **dict.fromkeys(("assassin", "acrobat", "bard"), "thief"),
    **dict.fromkeys(("illusionist", "necromancer", "sorcerer", "witch"), "magic-user"),
}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"[0-9]+[-. ]+{_MONTH}(?:-[0-9]+)?$|{_MONTH}[- ][0-9]+$|[0-9]{{4}}-[0-9]+-|[0-9./]{{4,6}}20[0-9]{{2}}$"
)


def title_of(field: str) -> str:
    return _TITLES.get(field) or (field.upper() if field in ABILITIES else field.replace("_", " ").capitalize())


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


def _class(text: str, book: Book) -> FieldReading:
    bare = re.sub(r"\b(?:human|(?:fe)?male|half-(?:elf|orc)|gnome) (?=[a-z])", "", text)
    nearest = re.sub("[a-z]+", lambda word: _NEAREST_CLASSES.get(word[0], word[0]), bare)
    found = values.class_and_level(nearest)
    if found is None:
        raise BadInput("these rules have no such class")
    name, level, rest = found
    guess = f"these rules have no such class, and the nearest is {name}" * (nearest != bare)
    doubt = "only the first class is taken" if rest.strip() else ""
    keys = {"class": name} | ({} if level is None else {"level": level})
    return FieldReading(keys, guess, doubt, more=bool(doubt) or nearest != text)


_READERS: dict[str, Callable[[str, Book], FieldReading]] = {
    "count": _count,
    "class": _class,
    "ascending": values.ascending_armor_class,
    "ac": values.armor_class,
    "hd": values.hit_dice,
    "hp": values.hit_points,
    "move": values.movement,
    "save": values.saves,
    "bonus": values.attack_bonus,
    "thac0": values.thac0,
    "morale": values.morale,
    **{key: partial(values.whole_number, key) for key in ("level", *ABILITIES)},
}


class _Reading:
    """The keys, notes and remarks that have been made of one entry so far."""

    def __init__(self, entry: Entry, rules: RuleSet) -> None:
        self.entry, self.rules = entry, rules
        kept = {field: text for field, text in entry.stats.items() if _SHOWN_AS.get(field, field) not in entry.typed}
        self.stats = {field: text for field, text in (kept | entry.typed).items() if text}
        self.keys: dict[str, Any] = {}
        self.notes: dict[str, str] = {}
        self.of_a_module = False
        self.remarks = [remark for remark in entry.remarks if remark.field not in entry.typed]

    def said(self, field: str) -> str:
        return self.stats.get(field, "")

    def remark(self, field: str, text: str, doubt: bool = False) -> None:
        said = self.said(field)
        quoted = f'"{said[:40]}{"…" * (len(said) > 40)}": ' if said else ""
        self.remarks.append(Remark(_SHOWN_AS.get(field, field), quoted + text, doubt))

    def note(self, *fields: str) -> None:
        for field in fields:
            if self.said(field):
                self.notes[field] = f"{title_of(field)}: {self.said(field)}"

    def drop(self, key: str, why: str, doubt: bool = True) -> None:
        field = _SHOWN_AS.get(key, key)
        del self.keys[key]
        self.remarks = [remark for remark in self.remarks if remark.field != field]
        self.remark(key if self.said(key) else field, why, doubt)
        self.note(*(each for each in self.stats if _SHOWN_AS.get(each, each) == field))

    def take(self, read: Callable[..., FieldReading], *fields: str) -> None:
        """Read some fields into keys. Any remark is made on the last of the fields."""
        texts = [plain(self.said(field)[:LONGEST_VALUE]) for field in fields]
        try:
            if fields[-1] not in TEXT_KEYS and any(map(_DATE.match, texts)):
                raise BadInput("a spreadsheet has made a date of it; format the column as text and type it again")
            found = read(*texts)
        except BadInput as error:
            found = FieldReading({}, doubt=str(error), more=True)
        # What a field of its own says outranks an aside in another, such as the "(4hp)" after hit dice.
        own = _SHOWN_AS.get(fields[-1], fields[-1])
        for key, value in found.keys.items():
            if key == own or (key not in self.keys and key not in self.entry.typed):
                self.keys[key] = value
        if found.doubt or found.guess:
            self.remark(fields[-1], found.doubt or found.guess, bool(found.doubt))
        if found.more or any(len(self.said(field)) > LONGEST_VALUE for field in fields if field not in TEXT_KEYS):
            self.note(*fields)

    def read_fields(self) -> None:
        for field, text in self.stats.items():
            if field in _READERS:
                book = OWN if field in self.entry.typed else self.entry.book
                self.take(lambda text, read=_READERS[field], book=book: read(text, book), field)
            elif field not in ("attacks", "damage", "notes"):
                self.take(lambda _, field=field, text=text: read_cell(field, text[:LONGEST_TEXT], self.rules), field)
        if self.said("damage"):
            self.take(routine, "attacks", "damage")
        elif self.said("attacks"):
            self.take(lambda text: routine("", text) if "attacks" in self.entry.typed else routine(text, ""), "attacks")

    def unlabelled_class(self) -> tuple[str, int] | None:
        """Find a class and a level that have no label, as in "Brother Ulm (C3)" or "AC 4; C3; hp 14"."""
        asides = (part for text in self.stats.values() for part in re.split("[;,(]", text[:LONGEST_VALUE])[1:])
        name = re.sub(
            r"^.*?(\S+) \((\w+ level)\)$", r"\2 \1", self.said("name")[:LONGEST_VALUE]
        )  # "Evil Cleric (4th level)"
        for part in (*asides, name, self.said("save")[:LONGEST_VALUE]):
            found = values.class_and_level(plain(part))
            if found and found[1] is not None:
                return found[0], found[1]
        return None

    def shorten_name(self) -> None:
        """Move what follows a character's name, as in "Odo, Male Human Priest (Clr5)", to the notes."""
        name, *rest = re.split(r" ?[,(] ?", self.said("name")[:LONGEST_VALUE])
        if name and "name" not in self.entry.typed and any(values.class_and_level(plain(each)) for each in rest):
            self.note("name")
            self.stats["name"] = name

    def settle_class(self) -> None:
        keys = self.keys
        if "class" not in keys and "hd" not in keys and "hd" not in self.entry.typed:
            if "level" in keys and 0 < keys["level"] < 100:
                keys["hd"] = str(keys.pop("level"))
                self.remark("hd", "its level is taken for its hit dice")
            elif not self.said("hd") and not self.said("class") and (found := self.unlabelled_class()):
                keys["class"], keys["level"] = found
                self.remark("class", f"taken as {found[0]} {found[1]}, since it has no hit dice")
                self.shorten_name()
                self.of_a_module = True

    def settle_armor(self) -> None:
        keys = self.keys
        # A stated AC is the whole defence, and would switch off every rule about armor and shields.
        worn = keys.get("armor") in [kind.name for kind in self.rules.armors]
        if worn and "class" in keys and "ac" in keys and not (self.entry.exact or "ac" in self.entry.typed):
            self.drop("ac", "it is worked out from the armor instead", doubt=False)
        # Armor comes with a hood, a coif or a helmet, as it does in the editor.
        if worn and keys["armor"] != "none" and not self.entry.exact:
            keys.setdefault("kit", ["helmet"])

    def settle_hit_points(self) -> tuple[int, tuple[int, ...]]:
        listed: tuple[int, ...] = self.keys.pop("hp", ())
        count = self.keys.pop("count", None)
        wounded = (
            ("class" in self.keys or self.said("class")) and count in (None, 1) and "/" in self.said("hp")
        )  # 12/18
        if wounded and len(listed) == 2 and listed[0] <= listed[-1]:
            self.keys["max_hp"] = listed[-1]
            listed = listed[:1]
        if not all(hp <= MOST_HP and (hp or "max_hp" in self.keys) for hp in listed):
            self.remark("hp", f"expected 1 to {MOST_HP}, so they are rolled", doubt=True)
            self.note("hp")
            listed = ()
        if len(listed) == 1:
            self.keys["hp"], listed = listed[0], ()
        elif listed and not count:
            count = min(len(listed), MOST_FIGURES)
            self.remarks.append(Remark("count", f"there are {count}, to go by the hit points"))
        elif listed and len(listed) != count:
            self.remark("hp", f"{len(listed)} are listed for {count}; any others are rolled", doubt=True)
        return count or 1, listed[: count or 1]

    def drop_refused_keys(self) -> None:
        """Drop, with a remark, each key that an encounter file's reader would refuse."""
        if len(name := " ".join(self.said("name").split())) > LONGEST_NAME:
            self.remark("name", f"it is cut to {LONGEST_NAME} letters", doubt=True)
            self.note("name")
        if name:
            self.keys["name"] = name[:LONGEST_NAME].strip()
        while True:
            try:
                read_figure(Fields({"name": "a", "side": "a", "at": [0, 0], "hd": "1"} | self.keys), 0, self.rules, 0)
                return
            except BadKey as error:
                self.drop(error.key, error.cause)

    def remark_on_gaps(self) -> None:
        remarked = {remark.field for remark in self.remarks}
        covered = {"hd": "class" in self.keys, "ac": "armor" in self.keys, "attacks": "weapon" in self.keys}
        for field, text in _WITHOUT.items():
            expected = field in ("name", "hd") or not (self.entry.exact or "class" in self.keys)
            if expected and field not in self.keys and field not in remarked and not covered.get(field):
                self.remarks.append(Remark(field, text, doubt=field != "move"))


def read_creature(entry: Entry, rules: RuleSet) -> Creature:
    """Read an entry. It never fails: what cannot be used is left out, remarked on and kept as a note."""
    reading = _Reading(entry, rules)
    reading.read_fields()
    reading.settle_class()
    reading.settle_armor()
    count, hit_points = reading.settle_hit_points()
    reading.drop_refused_keys()
    reading.remark_on_gaps()
    parts = (reading.said("notes"), "; ".join(reading.notes.values()), *entry.notes)
    notes = entry.typed.get("notes", "\n".join(part for part in parts if part))
    if len(notes) > LONGEST_TEXT:
        reading.remarks.append(Remark("notes", f"they are cut to {LONGEST_TEXT:,} letters", doubt=True))
    keys = reading.keys | ({"notes": notes[:LONGEST_TEXT]} if notes else {})
    return Creature(
        keys=keys, count=count, hit_points=hit_points, remarks=tuple(reading.remarks), of_a_module=reading.of_a_module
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
