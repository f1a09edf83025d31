"""Reading one field of a stat block. Each function is given `plain` text, and raises BadInput if it finds no value."""

import re

from outflank.core.errors import BadInput
from outflank.core.files.creatures.creature import ASCENDING, BASIC_FANTASY, OWN, WIZARDRY, Book, FieldReading
from outflank.core.model.dice import read_hit_dice
from outflank.core.model.figure import Figure
from outflank.core.rules.base.tables import SAVES, save_number

LONGEST_VALUE = 400
_PLAIN = str.maketrans(
    dict.fromkeys("−–—\u2010\u2011\u2012", "-")
    | dict.fromkeys("\u2018\u2019\u2032\u00b4", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("*†‡")
    | {"½": "1/2", "¼": "1/4", "⅓": "1/3", "\u2044": "/", "×": "x"}
)
_HIT_POINTS = r"(?:hps?|h\.p\.|hit ?points?|points?|pts?)\b"
_CLASSES = {
    "fighter": r"fighters?|fighting[- ]?m[ae]n|warrior|ftr|f",
    "cleric": r"clerics?|priest(?:ess)?|clr|cl|c",
    "thief": r"thief|specialist|rogue|thf|th|t",
    "magic-user": r"magic[- ]?users?|wizard|mage|m-?u|m",
    "dwarf": r"dwarf|dw|d",
    "elf": r"elf|e",
    "halfling": r"halfling|hobbit|h",
    "normal-man": r"(?:normal|0|zero)[- ](?:level )?(?:man|men|human)|normal|nm|nh",
}


def plain(text: str) -> str:
    """Reduce a text to lower case, single spaces, and ASCII dashes, quotes and fractions."""
    return " ".join(text.translate(_PLAIN).lower().replace("''", '"').split()).rstrip(".")


def _says_more(rest: str) -> bool:
    return any(map(str.isalnum, rest))


def _first(keys: dict[str, object], rest: str, guess: str = "") -> FieldReading:
    """Return a value that was read, with a doubt if the words after it offer others."""
    if re.match(r" ?(?:[/,-]|or |to |)\s?-?[0-9]", rest):
        return FieldReading(keys, doubt="the first of several is taken", more=True)
    return FieldReading(keys, guess, more=_says_more(rest))


def _number(text: str) -> tuple[int, str]:
    found = re.match(r"([-+]?) ?([0-9]{1,5})(?![0-9]|[.d][0-9])", text)
    if not found:
        raise BadInput("it has no whole number, so it is left out")
    return int(found[1] + found[2]), text[found.end() :]


def whole_number(key: str, text: str, book: Book) -> FieldReading:
    number, rest = _number(text)
    return _first({key: number}, rest)


def both_armor_classes(text: str) -> tuple[int, int, str] | None:
    """Split "6 [13]", written either way round, into the descending AC, the ascending one and the rest."""
    found = re.match(r"(-?[0-9]{1,2}) ?([\[(/]) ?(?:aac )?(-?[0-9]{1,2})(?![0-9]) ?[\])]?", text)
    if not found:
        return None
    one, other = int(found[1]), int(found[3])
    if found[2] != "[" and (one + other not in (19, 20) or max(one, other) < 10):
        return None
    return (other, one, text[found.end() :]) if one > 10 else (one, other, text[found.end() :])


def armor_class(text: str, book: Book) -> FieldReading:
    if twins := both_armor_classes(text):
        down, up, rest = twins
        if down + up not in (19, 20):
            return FieldReading({"ac": down}, doubt=f"{down} descending is not {up} ascending", more=True)
        return _first({"ac": down}, rest)
    number, rest = _number(text)
    if not book.ascending:
        odd = number > 10 and book != OWN
        return (
            FieldReading({"ac": number}, doubt="that looks ascending", more=True)
            if odd
            else _first({"ac": number}, rest)
        )
    down, scale = book.armor_sum - number, f"ascending from {book.armor_sum - 9}"
    return _first({"ac": down}, rest, f"taken as {scale}, which is {down} descending")


def ascending_armor_class(text: str, book: Book) -> FieldReading:
    return armor_class(text, book if book.ascending else ASCENDING)


def _few_hit_points(low: int, high: int) -> FieldReading:
    """Choose the nearest hit dice for a creature that has hit points in their place."""
    hd = "1/2" if high <= 5 else "1-1" if high <= 7 else str(max(1, round((low + high) / 9)))
    return FieldReading(
        {"hd": hd} | ({"hp": (low,)} if low == high else {}), f"taken as {hd} hit dice", more=low != high
    )


def hit_dice(text: str, book: Book) -> FieldReading:
    if found := re.match(rf"([0-9]{{1,3}})(?: ?(?:-|to) ?([0-9]{{1,3}}))? ?{_HIT_POINTS}(?! ?[0-9])", text):
        return _few_hit_points(int(found[1]), int(found[2] or found[1]))
    if found := re.match(r"([0-9]{0,2})d([0-9]{1,2})(?: ?([-+]) ?([0-9]{1,2}))?", text):
        count, sides = int(found[1] or 1), int(found[2])
        if count == 1 and sides < 8 and not found[3]:
            return _few_hit_points(1, sides)
        hd = str(read_hit_dice(f"{count}{found[3] or ''}{found[4] or ''}"))
        return FieldReading({"hd": hd}, "" if sides == 8 else "hit dice are rolled as d8s", more=sides != 8)
    if found := re.match(r"(?:1/([2-8])|0?[.,]([0-9]+))(?![0-9])(?:[-+][0-9]{1,2})?", text):
        half = found[1] == "2" or (found[2] or "").rstrip("0") == "5"
        hd, guess = (found[0].replace(",", ".").replace(".50", ".5"), "") if half else ("1/2", "taken as half a die")
    elif found := re.match(r"([0-9]{1,2})(?![0-9]|[.,][0-9])(?: ?([-+]) ?([0-9]{1,2})(?![0-9]|-|d[0-9]))?", text):
        if found[2] == "-" and int(found[3]) > int(found[1]):
            return FieldReading(
                {"hd": str(read_hit_dice(found[1]))}, doubt="the least of the range is taken", more=True
            )
        hd, guess = found[0], ""
    else:
        raise BadInput("it has no number of dice")
    keys: dict[str, object] = {"hd": str(read_hit_dice(hd))}
    rest = re.sub(r"^ ?(?:hd|hit di[c]?e)\b", "", text[found.end() :])
    if points := re.match(rf" ?\((?:([0-9, ]+){_HIT_POINTS}(?: each)?|hp:? ?([0-9, ]+)(?:each)?)\)", rest):
        keys["hp"], rest = tuple(map(int, re.findall("[0-9]{1,5}", points[1] or points[2]))), rest[points.end() :]
    elif book == BASIC_FANTASY and (bonus := re.match(r" ?\(\+([0-9]{1,2})\)", rest)):
        keys["thac0"], rest = book.armor_sum - int(bonus[1]), rest[bonus.end() :]
    return _first(keys, re.sub(rf"^ ?\(1d4 {_HIT_POINTS}\)", "", rest), guess)


def hit_points(text: str, book: Book) -> FieldReading:
    one = r"[0-9]{1,5}(?![0-9]|d[0-9]|-[0-9]|\.[0-9])(?: ?\(?x ?[0-9]{1,2}(?![0-9])\)?)?"
    found = re.match(rf"{one}(?:(?: ?[,/&] ?(?:and )?| and | ){one})*", text)
    if not found:
        raise BadInput("it lists no hit points, so they are rolled")
    listed = re.findall(r"([0-9]+)(?: ?\(?x ?([0-9]+))?", found[0])
    points = tuple(int(each) for each, times in listed for _ in range(int(times or 1)))
    rest = re.sub(rf"^ ?(?:{_HIT_POINTS})? ?\(?(?:each|ea|apiece)?", "", text[found.end() :])
    return FieldReading({"hp": points}, more=_says_more(rest))


def turn_and_round(text: str) -> re.Match[str] | None:
    """Match a pair of rates such as "120' (40')", in which the second is a third of the first."""
    found = re.match(r"([0-9]{1,4}) ?(?:'|ft\.?|feet)? ?[(/] ?([0-9]{1,3}) ?(?:'|ft\.?|feet)?\)?", text)
    return found if found and abs(int(found[1]) - 3 * int(found[2])) <= 5 else None


def in_inches(text: str) -> bool:
    found = re.match(r"""([0-9]{1,2})(?![0-9]) ?("|'|f)?""", text)
    return found is not None and (found[2] == '"' or (not found[2] and int(found[1]) % 5 != 0) or found[0] == "15")


def _feet_a_round(feet: int) -> int:
    """Turn feet a turn into feet a round, to the nearest square."""
    return max(5, round(feet / 15) * 5) if feet else 0


def movement(text: str, book: Book) -> FieldReading:
    """Read the first rate of movement. That is a guess for a creature that also flies."""
    found = _first_rate(text, book)
    if re.search(r"[0-9].*\bfl(?:y|ying|ight)\b.*[0-9]|[0-9].*[/,].*[0-9].*\bfl(?:y|ying)\b", text):
        return found._replace(guess="; ".join(filter(None, (found.guess, "this is on foot, and it also flies"))))
    return found


def _first_rate(text: str, book: Book) -> FieldReading:
    if re.match(r"(?:none|nil|immobile)\b", text):
        return FieldReading({"move": 0})
    way = re.match(r"(?:(?:fl|sw|bur|cl|walk)[a-z]*:? ?|/+)?", text)
    assert way
    rate = text[way.end() :]
    if book != BASIC_FANTASY and (found := turn_and_round(rate)):
        return FieldReading({"move": int(found[2])}, more=bool(way[0]) or _says_more(rate[found.end() :]))
    units = r"""(?P<unit>"|'|ft\b\.?|feet)? ?(?:(?:/|per |an? ) ?(?P<time>turn|round|rd|r)\b)?"""
    found = re.match(rf"(?P<bracket>\()?(?P<rate>[0-9]{{1,4}})(?![0-9]|\.[0-9]) ?{units}\)?", rate)
    if not found:
        raise BadInput("it has no rate")
    number, more = int(found["rate"]), bool(way[0]) or _says_more(rate[found.end() :])
    if found["time"] or found["bracket"] or not number:
        return FieldReading({"move": _feet_a_round(number) if found["time"] == "turn" else number}, more=more)
    unmarked_inches = not found["unit"] and book != OWN and (book.pace == "inches" or in_inches(rate))
    if (found["unit"] == '"' or unmarked_inches) and number <= 48:
        feet = _feet_a_round(10 * number)
        return FieldReading(
            {"move": feet}, f"taken as inches, which is {feet} ft a round" * (book != WIZARDRY), more=more
        )
    if book.pace == "round":
        return FieldReading({"move": number}, more=more)
    if number % 30 and number < 90:
        return FieldReading({"move": number}, "taken as feet a round", more=more)
    return FieldReading(
        {"move": _feet_a_round(number)}, f"taken as feet a turn, which is {_feet_a_round(number)} ft a round", more=more
    )


def class_and_level(text: str) -> tuple[str, int | None, str] | None:
    """Split "F3", "Fighter: 3" or "3rd level fighter" into the class, the level and the rest of the text."""
    for name, spellings in _CLASSES.items():
        after = rf"(?:{spellings})(?![a-z/])[ :,-]{{0,3}}(?:(?:level|lvl) ?)?([0-9]{{1,2}}(?![0-9]))?"
        before = rf"(?:level |lvl )?([0-9]{{1,2}})(?:st|nd|rd|th)?[- ](?:level |lvl )?(?:{spellings})(?![a-z/])"
        if found := re.match(after, text) or re.match(before, text):
            return name, int(found[1]) if found[1] else None, text[found.end() :]
    return None


def _saves_like(numbers: list[int]) -> str | None:
    for name in _CLASSES:
        for level in range(1, 23):
            figure = Figure(id=0, name="", side="", at=(0, 0), hp=1, max_hp=1, save_as=(name, level))
            if all(save_number(figure, against) == number for against, number in zip(SAVES, numbers, strict=True)):
                return f"{name} {level}"
    return None


def saves(text: str, book: Book) -> FieldReading:
    text = text.removeprefix("as ")
    if five := re.match(
        r"\W*".join(rf"{letter}?:? ?([0-9]{{1,2}})\b" for letter in "dwpbs") + r"(?: ?\((.*)\))?", text
    ):
        named = (five[6] or "").strip()
        if named.isdigit() or class_and_level(named):
            return saves(f"f{named}" if named.isdigit() else named, book)
        if like := _saves_like([int(number) for number in five.groups()[:5]]):
            return FieldReading({"save_as": like}, more=_says_more(text[five.end() :]))
        raise BadInput("no class has those saves, so it saves by its hit dice")
    if re.fullmatch(r"f? ?0|0[- ]level|l0", text):
        return FieldReading({"save_as": "normal-man 1"})
    if found := class_and_level(text):
        name, level, rest = found
        if level is not None or name == "normal-man":
            return _first({"save_as": f"{name} {1 if level is None else level}"}, rest)
    if re.match(r"[0-9]|by (?:hd|hit)", text):
        return FieldReading({}, "it saves as a fighter of its hit dice instead", more=True)
    raise BadInput("it has no class and level, so it saves by its hit dice")


def thac0(text: str, book: Book) -> FieldReading:
    number, rest = _number(text)
    return _first({"thac0": number}, re.sub(r"^ ?[\[(][-+]?[0-9]+[\])]", "", rest))


def attack_bonus(text: str, book: Book) -> FieldReading:
    number, rest = _number(text)
    return _first({"thac0": book.armor_sum - number}, rest)


def morale(text: str, book: Book) -> FieldReading:
    number, rest = _number(re.sub(r"^[a-z ]+\((?=[0-9])", "", text))
    return _first({"morale": number}, rest, "the first is taken" if re.search("[0-9]", rest) else "")
