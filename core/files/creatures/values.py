"""Reads the fields of a stat block that hold one value each.

Each function is given `plain` text, and raises BadInput if it finds no value. It takes what it knows from the front,
and `_accounted` judges the rest, so that no number in a field is passed over in silence.
"""

import re
from functools import cache

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.creatures.books import ASCENDING, OWN, Book, both_armor_classes
from outflank.core.files.creatures.creature import FieldReading
from outflank.core.files.key_types import BLANK_FIGURE
from outflank.core.model.dice import read_hit_dice
from outflank.core.rules.base.tables import SAVES, save_number

_HIT_POINTS = r"(?:hps?|h\.p\.|hit ?points?|points?|pts?)\b"
_DICE = r"([0-9]{0,2})d([0-9]{1,2})(?![0-9])(?: ?([-+]) ?([0-9]{1,2}))?"
CLASS_SPELLINGS = {
    "fighter": r"fighters?|fighting[- ]?m[ae]n|warrior|ftr|f",
    "cleric": r"clerics?|priest(?:ess)?|clr|cl|c",
    "thief": r"thief|specialist|rogue|rog|thf|th|t",
    "magic-user": r"magic[- ]?users?|wizard|wiz|mage|m-?u|m",
    "dwarf": r"dwarf|dw|d",
    "elf": r"elf|e",
    "halfling": r"halfling|hobbit|h",
    "normal-man": r"(?:normal|0|zero)[- ](?:level )?(?:man|men|human)|normal|nm|nh",
}
_NEAREST_CLASSES = {
    **dict.fromkeys(("paladin", "ranger", "barbarian", "knight", "cavalier", "hunter", "pal", "rgr", "bbn"), "fighter"),
    **dict.fromkeys(("druid", "monk", "friar", "drd", "mnk"), "cleric"),
    **dict.fromkeys(("assassin", "acrobat", "bard", "asn", "brd"), "thief"),
    **dict.fromkeys(("illusionist", "necromancer", "sorcerer", "witch", "magician", "enchanter", "ill"), "magic-user"),
}
_LEVEL_0 = r"f? ?0|(?:0|0th|zero)[- ]?(?:level|lvl)|l0|(?:level|lvl) 0"
_FIVE_SAVES = re.compile(r"\W*".join([r"(?:[a-z]{1,9}:? ?)?([0-9]{1,2})\b"] * 5) + r"(?: ?\((.*)\))?")


def _says_more(rest: str) -> bool:
    return any(map(str.isalnum, rest))


def _accounted(keys: dict[str, object], rest: str, guess: str = "") -> FieldReading:
    """Return a value that was read, with a doubt if the rest of its field may change it.

    An aside in brackets, or one that starts with words, is only a note.
    """
    if re.match(r" ?(?:[/,-]|or |to |)\s?-?[0-9]", rest):
        return FieldReading(keys, doubt="the first of several is taken", more=True)
    if re.match(r"[a-z?]|\.[0-9]| ?[-+x] ?(?:[0-9]|d[0-9])| (?:or more|plus|per|and up)\b|\+", rest):
        return FieldReading(keys, doubt=f'the "{rest.strip()[:20]}" in it is not understood', more=True)
    return FieldReading(keys, guess, more=_says_more(rest))


def _number(text: str) -> tuple[int, str]:
    found = re.match(r"([-+]?) ?([0-9]{1,5})(?![0-9]|[.d][0-9])", text)
    if not found:
        raise BadInput("it has no whole number, so it is left out")
    return int(found[1] + found[2]), text[found.end() :]


def whole_number(key: str, text: str, book: Book) -> FieldReading:
    """Read a level or an ability's score. A modifier after the score follows from it, and is dropped."""
    number, rest = _number(text)
    if key == "level" and len(rest) > 3 and (named := class_named_in(rest[:20])):  # "Level 1 Thief"
        return FieldReading({key: number, "class": named[0]}, more=len(rest.split()) > 1)
    return _accounted({key: number}, re.sub(r"^(?:st|nd|rd|th)\b|^ ?(?:\([-+]?[0-3]\)|[-+][0-3]\b)", "", rest))


def armor_class(text: str, book: Book) -> FieldReading:
    if twins := both_armor_classes(text):
        down, up, rest = twins
        if down + up not in (19, 20):
            return FieldReading({"ac": down}, doubt=f"{down} descending is not {up} ascending", more=True)
        return _accounted({"ac": down}, rest)
    number, rest = _number(text)
    if book.ascending:
        down, scale = book.armor_sum - number, f"ascending from {book.armor_sum - 9}"
        return _accounted({"ac": down}, rest, f"taken as {scale}, which is {down} descending")
    if number > 10 and book != OWN:
        return FieldReading({"ac": number}, doubt="that looks ascending", more=True)
    return _accounted({"ac": number}, rest)


def ascending_armor_class(text: str, book: Book) -> FieldReading:
    return armor_class(text, book if book.ascending else ASCENDING)


def _few_hit_points(low: int, high: int) -> FieldReading:
    """Choose the nearest hit dice for a creature that has hit points in their place."""
    hd = "1/2" if high <= 5 else "1-1" if high <= 7 else str(max(1, round((low + high) / 9)))
    return FieldReading(
        {"hd": hd} | ({"hp": (low,)} if low == high else {}), f"taken as {hd} hit dice", more=low != high
    )


def _rolled_hit_dice(found: re.Match[str]) -> FieldReading:
    count, sides = int(found[1] or 1), int(found[2])
    if count == 1 and sides < 8 and not found[3]:
        return _few_hit_points(1, sides)
    hd = str(read_hit_dice(f"{count}{found[3] or ''}{found[4] or ''}"))
    return FieldReading({"hd": hd}, "" if sides == 8 else "hit dice are rolled as d8s", more=sides != 8)


def _counted_hit_dice(text: str) -> tuple[FieldReading, str]:
    """Read hit dice from the front of a text, and return the rest of it."""
    if found := re.match(rf"([0-9]{{1,3}})(?: ?(?:-|to) ?([0-9]{{1,3}}))? ?{_HIT_POINTS}(?! ?[0-9])", text):
        return _few_hit_points(int(found[1]), int(found[2] or found[1])), text[found.end() :]
    if found := re.match(rf"{_DICE}(?: ?{_HIT_POINTS}(?! ?[0-9]))?", text):
        return _rolled_hit_dice(found), text[found.end() :]
    if found := re.match(r"(?:1/([2-8])|0?[.,]([0-9]+))(?![0-9])(?:[-+][0-9]{1,2})?", text):
        half = found[1] == "2" or (found[2] or "").rstrip("0") == "5"
        hd = re.sub(r"[.,]50*", ".5", found[0]) if half else "1/2"
        return FieldReading({"hd": str(read_hit_dice(hd))}, "" if half else "taken as half a die"), text[found.end() :]
    found = re.match(r"([0-9]{1,2})(?![0-9]|[.,][0-9])(?: ?([-+]) ?([0-9]{1,2})(?![0-9]|-|d[0-9]))?", text)
    if not found:
        raise BadInput("it has no number of dice")
    if found[2] == "-" and int(found[3]) > int(found[1]):
        return FieldReading(
            {"hd": str(read_hit_dice(found[1]))}, doubt="the least of the range is taken", more=True
        ), ""
    return FieldReading({"hd": str(read_hit_dice(found[0]))}), text[found.end() :]


def hit_dice(text: str, book: Book) -> FieldReading:
    """Read hit dice, with the hit points or the attack bonus in a bracket after them. A class may stand in for them."""
    if re.fullmatch(_LEVEL_0, text):
        return FieldReading({"class": "normal-man"}, doubt="taken for a normal man" * (text == "0"), more=text == "0")
    if (named := class_and_level(text)) and not re.match(_DICE, text) and (named[1] or named[0] == "normal-man"):
        return _accounted({"class": named[0]} | ({"level": named[1]} if named[1] else {}), named[2])
    read, rest = _counted_hit_dice(text)
    keys = dict(read.keys)
    rest = re.sub(rf"^ ?(?:hd|hit di[c]?e)\b|^ ?\(1d4 {_HIT_POINTS}\)", "", rest)
    points = re.match(rf" ?[(\[](?:([0-9, ]+){_HIT_POINTS}|(?:hps?|hit points):? ?([0-9, ]+))(?: ?each)?[)\]]", rest)
    if points := points or (re.match(r" ?\(()([0-9]{1,3})\)", rest) if re.match(_DICE, text) else None):
        keys["hp"], rest = tuple(map(int, re.findall("[0-9]{1,5}", points[1] or points[2]))), rest[points.end() :]
    elif book.bonus_after_hd and (bonus := re.match(r" ?\(\+([0-9]{1,2})\)", rest)):
        keys["thac0"], rest = book.armor_sum - int(bonus[1]), rest[bonus.end() :]
    found = _accounted(keys, rest, read.guess)
    return found._replace(doubt=read.doubt or found.doubt, more=read.more or found.more)


def hit_points(text: str, book: Book) -> FieldReading:
    """Read a list of hit points. Dice, as in "3d8 (14)", also give hit dice to a creature that has none."""
    if dice := re.match(rf"{_DICE}(?: ?\(([0-9]{{1,4}})(?: ?{_HIT_POINTS})?\))?", text):
        rolled = _rolled_hit_dice(dice).keys | ({"hp": (int(dice[5]),)} if dice[5] else {})
        return _accounted(rolled, text[dice.end() :], "" if dice[5] else "they are rolled from its hit dice")
    one = r"[0-9]{1,5}(?![0-9]|d[0-9]|-[0-9]|\.[0-9])(?: ?\(?x ?[0-9]{1,2}(?![0-9])\)?)?"
    found = re.match(rf"{one}(?:(?: ?[,/&] ?(?:and )?| and | ){one}(?! (?!each|ea\b|apiece|hp|hit|and)[a-z]))*", text)
    if not found:
        raise BadInput("it lists no hit points, so they are rolled")
    listed = re.findall(r"([0-9]+)(?: ?\(?x ?([0-9]+))?", found[0])
    points = tuple(int(each) for each, times in listed for _ in range(int(times or 1)))
    rest = re.sub(rf"^ ?(?:{_HIT_POINTS})?(?: ?\(?(?:each|ea|apiece)\b\.?\)?)?", "", text[found.end() :])
    dice = re.fullmatch(rf" ?\({_DICE}\)", rest)
    return _accounted({"hp": points} | (_rolled_hit_dice(dice).keys if dice else {}), rest)


def class_and_level(text: str) -> tuple[str, int | None, str] | None:
    """Split "F3", "Fighter: 3" or "3rd level fighter" into the class, the level and the rest of the text."""
    if found := re.match(rf"(?:{_LEVEL_0})(?<!^0)(?![0-9])(?: (?:fighters?|m[ae]n|humans?)\b)?", text):
        return "normal-man", 0, text[found.end() :]
    for name, spellings in CLASS_SPELLINGS.items():
        after = rf"(?:{spellings})(?![a-z/])[ :,-]{{0,3}}(?:(?:level|lvl) ?)?([0-9]{{1,2}}(?![0-9]))?"
        before = rf"(?:level |lvl )?([0-9]{{1,2}})(?:st|nd|rd|th)?[- ](?:level |lvl )?(?:{spellings})(?![a-z/])"
        if found := re.match(after, text) or re.match(before, text):
            return name, int(found[1]) if found[1] else None, text[found.end() :]
    return None


def with_nearest_classes(text: str) -> str:
    """Put the nearest class of these rules for each that they lack."""
    return re.sub("[a-z]+", lambda word: _NEAREST_CLASSES.get(word[0], word[0]), text)


def character_class(text: str, book: Book) -> FieldReading:
    """Read a class, with its level if that is given. One that these rules lack becomes the nearest."""
    bare = re.sub(r"\b(?:human|(?:fe)?male|half-(?:elf|orc)|gnome) (?=[a-z])", "", text)
    nearest = with_nearest_classes(bare)
    found = class_and_level(nearest)
    if found is None:
        raise BadInput("these rules have no such class")
    name, level, rest = found
    guess = f"these rules have no such class, and the nearest is {name}" * (nearest != bare)
    doubt = "only the first class is taken" if rest.strip() else ""
    keys = {"class": name} | ({} if level is None else {"level": level})
    return FieldReading(keys, guess, doubt, more=bool(doubt) or nearest != text)


def class_named_in(title: str) -> tuple[str, int | None] | None:
    """Find a class that is spelt out in a character sheet's title, such as "Basic Thief" or "Oda, level 2 Cleric"."""
    words = re.findall(r"magic[- ]user|[a-z]{3,}", title)
    named = (class_and_level(with_nearest_classes(word)) for word in reversed(words) if word != "normal")
    if found := next(filter(None, named), None):
        level = re.search(r"(?:level|lvl):? ?([0-9]{1,2})\b|\b([0-9]{1,2})(?:st|nd|rd|th|\)?$)", title)
        return found[0], int(level[1] or level[2]) if level else None
    return None


def saves_of(name: str, level: int) -> tuple[int, ...]:
    """Return the five saves of a class at a level."""
    figure = replace(BLANK_FIGURE, save_as=(name, level))
    return tuple(save_number(figure, against) for against in SAVES)


@cache
def _saves_by_class() -> dict[tuple[int, ...], str]:
    """Map each row of five saves to the first class and level that has it."""
    rows: dict[tuple[int, ...], str] = {}
    for name in CLASS_SPELLINGS:
        for level in range(1, 23):
            rows.setdefault(saves_of(name, level), f"{name} {level}")
    return rows


def _five_saves(found: re.Match[str], rest: str, book: Book) -> FieldReading:
    named = (found[6] or "").strip()
    if named.isdigit() or class_and_level(named):
        return saves(f"f{named}" if named.isdigit() else named, book)
    numbers, rows = tuple(map(int, found.groups()[:5])), _saves_by_class()
    if numbers in rows:
        return FieldReading({"save_as": rows[numbers]}, more=_says_more(rest))
    fighters = (row for row, like in rows.items() if like.startswith(("fighter", "normal-man")))
    nearest = min(fighters, key=lambda row: sum(abs(one - other) for one, other in zip(row, numbers, strict=True)))
    return FieldReading({"save_as": rows[nearest]}, f"the nearest saves are those of {rows[nearest]}", more=True)


def saves(text: str, book: Book) -> FieldReading:
    text = re.sub("^as (?:an? )?", "", text)
    if five := _FIVE_SAVES.match(text):
        return _five_saves(five, text[five.end() :], book)
    if re.fullmatch(_LEVEL_0, text):
        return FieldReading({"save_as": "normal-man 1"})
    if re.match(r"[a-z]+:? ?[0-9]+\W+[a-z]+:? ?[0-9]+\W+[a-z]+:? ?[0-9]", text):
        raise BadInput("it has fewer than five saves, so it saves by its hit dice")
    if found := class_and_level(text):
        name, level, rest = found
        if level is not None or name == "normal-man":
            return _accounted({"save_as": f"{name} {level or 1}"}, rest)
    if re.match(r"\+?[0-9]|by (?:hd|hit)|fort", text):
        return FieldReading({}, "it saves as a fighter of its hit dice instead", more=True)
    raise BadInput("it has no class and level, so it saves by its hit dice")


def thac0(text: str, book: Book) -> FieldReading:
    if re.match(r"by (?:hd|hit)", text):
        return FieldReading({}, more=True)
    number, rest = _number(text)
    return _accounted({"thac0": number}, re.sub(r"^ ?[\[(][-+]?[0-9]+[\])]", "", rest))


def attack_bonus(text: str, book: Book) -> FieldReading:
    number, rest = _number(text)
    return _accounted({"thac0": book.armor_sum - number}, rest)


def morale(text: str, book: Book) -> FieldReading:
    number, rest = _number(re.sub(r"^[a-z ]+\((?=[0-9])", "", text))
    aside = re.split(r";|, (?=[a-z])", rest)[0]
    return _accounted({"morale": number}, rest, "the first is taken" if re.search("[0-9]", aside) else "")


def experience(text: str, book: Book) -> FieldReading:
    """Read what a creature is worth. Of "65 + 2/hp", only the first part can be kept."""
    found = re.match(r"([0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]{1,6})(?![0-9])(?: ?(?:xp|each|ea)\b)*", text)
    if not found:
        return FieldReading({}, "it is worked out from its hit dice instead", more=True)
    keys: dict[str, object] = {"xp": int(re.sub("[,.]", "", found[1]))}
    if re.fullmatch(r" ?\+ ?[0-9]+ ?(?:/|per )hp", text[found.end() :]):
        return FieldReading(keys, "what its hit points add is left out", more=True)
    return _accounted(keys, text[found.end() :])


def challenge(text: str, book: Book) -> FieldReading:
    """Read the experience in a challenge level, such as "4/120" or "III/65"."""
    _, slash, worth = text.partition("/")
    return experience(worth.strip(), book) if slash else FieldReading({}, more=True)
