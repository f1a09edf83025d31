"""Reads the columns of a table that no stat block has: gear, and any other key of a figure."""

import json
import re
from functools import lru_cache
from typing import Any

from outflank.core.english import NUMBER_WORDS
from outflank.core.errors import BadInput
from outflank.core.files.creatures.creature import FieldReading
from outflank.core.files.creatures.headings import singular
from outflank.core.files.fields import slug
from outflank.core.files.figure_keys import KEYS
from outflank.core.files.key_types import Choices, Flag, ListOf, Text
from outflank.core.model.gear import WeaponKind
from outflank.core.model.house import RuleSet

TEXT_KEYS = frozenset(key.name for key in KEYS.values() if isinstance(key.type, Text))
_YES, _NO = ("yes", "y", "true", "x", "1", "✓", "✔"), ("no", "n", "false", "0", "none", "nil")
_AMMUNITION = re.compile(r"(?:quiver of |sling )?(?:arrow|bolt|quarrel|stone|bullet)s?", re.IGNORECASE)
_HEALING = "1d6+1"  # a potion's
_MOST_CARRIED = 20
_USUAL_NAMES = {
    **dict.fromkeys(("longsword", "broadsword", "normalsword"), "sword"),
    **dict.fromkeys(("greatsword", "2hsword", "2handedsword"), "two-handed-sword"),
    **dict.fromkeys(("unarmored", "unarmoured", "noarmor", "noarmour", "robe", "robes", "no", ""), "none"),
    **{"shortbow": "bow", "handaxe": "axe", "warhammer": "hammer", "quarterstaff": "staff", "knife": "dagger"},
    **{"cudgel": "club", "hatchet": "axe", "lightcrossbow": "crossbow", "heavycrossbow": "crossbow"},
}
# Weapons that the table lacks, and one with the same damage. They serve only to give dice to a monster's attack.
_LIKE = {
    **dict.fromkeys(("scimitar", "sabre", "saber", "falchion", "bastardsword"), "sword"),
    **dict.fromkeys(("cutlass", "rapier", "cleaver"), "short-sword"),
    **dict.fromkeys(("flail", "morningstar", "pick", "maul"), "mace"),
    **dict.fromkeys(("trident", "pitchfork", "harpoon"), "spear"),
    **dict.fromkeys(("glaive", "scythe", "bardiche", "poleaxe"), "pole-arm"),
}


def _listed(text: str) -> list[str]:
    """Split a list of gear. A comma inside brackets parts nothing."""
    parts = re.split(r"(?:[,;/&\n]| and |\+ ?(?=[^\W\d]))(?![^()]*\))", text)
    return [re.sub(r"^[-•] ", "", part.strip(" .")) for part in parts if part.strip(" .")]


def _thing_and_count(text: str) -> tuple[str, int]:
    """Split "holy water x2", "2 torches" or "oil (3 flasks)" into the thing and how many."""
    for pattern in (
        r"(?P<thing>.+?)(?: ?\(?(?<![a-z])[x×] ?| ?×| \()(?P<count>[0-9]{1,3})(?: [a-z]+)?\)?",
        rf"(?P<count>[0-9]{{1,3}}|{'|'.join(NUMBER_WORDS)})(?: ?[x×])? (?!ft\b|feet|foot|days?\b|handed)(?P<thing>.+)",
    ):
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            count = NUMBER_WORDS.get(found["count"].lower()) or int(found["count"])
            return found["thing"], count
    return text, 1


def weapon_in(text: str, rules: RuleSet) -> WeaponKind | None:
    """Find the first weapon that some plain words name."""
    spellings, words = _weapon_spellings(rules), re.findall("[a-z2]+", text)
    runs = ("".join(words[at : at + length]) for at in range(len(words)) for length in (3, 2, 1))
    return next((kind for run in runs if (kind := spellings.get(run) or spellings.get(run.removesuffix("s")))), None)


@lru_cache(maxsize=8)
def _weapon_spellings(rules: RuleSet) -> dict[str, WeaponKind]:
    kinds = {kind.name: kind for kind in rules.weapons}
    usual = {spelling: kinds[name] for spelling, name in (_USUAL_NAMES | _LIKE).items() if name in kinds}
    return usual | {name.replace("-", ""): kind for name, kind in kinds.items()}


def _kind_and_plus(text: str, known: list[str]) -> tuple[str, int]:
    """Split gear into its kind and its plus, by the table's name if it has one: "Plate Mail +1" is plate."""
    if slug(text) in known:
        return slug(text), 0
    plus = re.search(r"\+[0-9]\b|(?<= )-[0-9]\b", text)
    name = text.replace(plus[0], "").strip() if plus else text
    letters = re.sub(r"\([^()]*\)|[\W_]", "", name.lower())
    by_letters = _USUAL_NAMES | {kind.replace("-", ""): kind for kind in known}
    kind = by_letters.get(letters) or by_letters.get(re.sub("(?:mail|armou?r)$", "", letters), name)
    return kind, int(plus[0]) if plus else 0


def _shield(text: str) -> dict[str, Any]:
    kind, plus = _kind_and_plus(text.lower(), [])
    if text.lower() in _NO:
        return {}
    size = "small" if re.search("small|buckler", kind) else "large"
    return {"shield": size} | ({"shield_plus": plus} if plus else {})


def _armor(text: str, rules: RuleSet) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    known = [kind.name for kind in rules.armors]
    for part in [text] if slug(text) in known else _listed(text):
        if re.search("shield|buckler", part, re.IGNORECASE):
            keys |= _shield(part)
        elif re.fullmatch("helm(?:et)?", part, re.IGNORECASE):
            keys["kit"] = ["helmet"]
        else:
            keys["armor"], plus = _kind_and_plus(part, known)
            keys |= {"armor_plus": plus} if plus else {}
    return keys


def _weapon(text: str, rules: RuleSet) -> list[str]:
    """Spell a weapon as a file does, once for each that is carried. It is empty if these rules have no such thing."""
    known = [kind.name for kind in rules.weapons]
    name, count = (text, 1) if slug(text) in known else _thing_and_count(text)
    steel = name if slug(name) in known else re.sub(r"\bsilver(?:ed)?\b|\(silver\)", "", name, flags=re.IGNORECASE)
    kind, plus = _kind_and_plus((singular(steel) if count > 1 else steel).strip(" ,-"), known)
    spelt = "silver " * (steel != name) + kind + f" {plus:+d}" * bool(plus)
    return [spelt] * min(max(count, 1), _MOST_CARRIED) * (kind in known)


def _weapons(text: str, rules: RuleSet) -> FieldReading:
    """Read a list of weapons. The first is in hand, and the rest are spare."""
    parts = [text] if slug(text) in [kind.name for kind in rules.weapons] else _listed(text)
    carried = [weapon for part in parts for weapon in _weapon(part, rules)]
    others = [part for part in parts if not _weapon(part, rules) and part.lower() not in _NO]
    shots = [count for thing, count in map(_thing_and_count, others) if _AMMUNITION.fullmatch(thing) and count > 1]
    strange = [part for part in others if not _AMMUNITION.fullmatch(_thing_and_count(part)[0])]
    keys = {"weapon": carried[0] if carried else "", "spare": carried[1:], "ammo": sum(shots)}
    doubt = f'these rules have no "{strange[0][:40]}"' if strange else ""
    return FieldReading({key: value for key, value in keys.items() if value}, doubt=doubt, more=bool(strange))


def _item(name: str, count: int) -> object:
    name = "holy water" if re.search("holy water", name, re.IGNORECASE) else name
    heals = re.search(r"potion.* healing|healing potion", name, re.IGNORECASE) and "extra" not in name.lower()
    return {"name": name, "count": count} | ({"heals": _HEALING} if heals else {})


def _equipment(text: str, rules: RuleSet) -> FieldReading:
    """Sort a list of equipment into armor, weapons, oil, a lantern and other items."""
    keys: dict[str, Any] = {}
    weapons, items = [], []
    for part in _listed(text):
        name, count = _thing_and_count(part)
        worn = _armor(part, rules) if len(part.split()) <= 4 else {}
        if worn.get("armor", "") in [kind.name for kind in rules.armors] or (worn and "armor" not in worn):
            keys |= worn
        elif re.fullmatch(r"(?:flasks? of )?(?:lamp |burning )?oil(?: flasks?| \(flask\))?", name, re.IGNORECASE):
            keys["oil"] = keys.get("oil", 0) + count
        elif name.lower() == "lantern" and count == 1:
            keys["lantern"] = True
        elif (_weapon(part, rules) and singular(name).lower() != "torch") or (
            _AMMUNITION.fullmatch(name) and count > 1
        ):
            weapons.append(part)
        elif part.lower() not in _NO:
            items.append(_item(singular(name) if count > 1 else name, count))
    keys |= _weapons(", ".join(weapons), rules).keys | ({"items": items} if items else {})
    return FieldReading(keys, "its lantern is taken to be lit" * ("lantern" in keys))


def _spells(text: str, rules: RuleSet) -> FieldReading:
    """Read the spells that a caster holds, a name for each casting. Ultrablue's are known, and not memorised."""
    text = re.sub(
        r"\b(?:(?:level|lvl) ?[0-9]|[0-9](?:st|nd|rd|th)?(?: level)?) ?[:–-] ", ", ", text, flags=re.IGNORECASE
    )
    if not re.search(r"[^\W\d]{3}", text):
        return FieldReading({}, "it names no spells, so none are memorised", more=True)
    counted = (_thing_and_count(part) for part in _listed(text) if part.lower() not in _NO)
    names = [name.lower() for name, count in counted for _ in range(min(count, _MOST_CARRIED))]
    known = {spell.name.lower() for spell in rules.spells}.issuperset(names)
    return FieldReading({"spells" if known else "memorised": names} if names else {})


def _value(key: str, text: str) -> object:
    """Turn a cell's text into the value that an encounter file would have for that key."""
    key_type = KEYS[key].type if key in KEYS else None
    if isinstance(key_type, Text):
        return text
    if text.startswith(("[", "{")):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise BadInput("its brackets do not hold a list") from error
    if isinstance(key_type, ListOf | Choices):
        return [part.strip() for part in text.split(",") if part.strip()]
    if isinstance(key_type, Flag):
        if text.lower() not in (*_YES, *_NO):
            raise BadInput("expected yes or no")
        return text.lower() in _YES
    if re.fullmatch(r"[-+−]?[0-9]{1,9}(?:[.,][0-9]{1,2})?|[-+]?[0-9]{1,9}\.[0-9]{4,20}", text):
        number = float(text.replace(",", ".").replace("−", "-"))
        return int(number) if number.is_integer() else number
    return text


def read_cell(key: str, text: str, rules: RuleSet) -> FieldReading:
    """Read one cell into the key that heads its column, and any others that it implies."""
    if key == "weapon":
        return _weapons(text, rules)
    if key == "items" and not text.startswith(("[", "{")):
        return _equipment(text, rules)
    if key == "memorised" and not text.startswith("["):
        return _spells(text, rules)
    if key == "size" and text[0].isalpha():  # no book's "Large" says how many squares
        return FieldReading({}, more=True)
    if key == "armor":
        return FieldReading(_armor(text, rules))
    return FieldReading(_shield(text) if key == "shield" else {key: _value(key, text)})
