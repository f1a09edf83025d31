"""Reads the columns of a table that no stat block has: gear, and any other key of a figure."""

import json
import re
from typing import Any

from outflank.core.errors import BadInput
from outflank.core.files.creatures.creature import FieldReading
from outflank.core.files.fields import slug
from outflank.core.files.figure_keys import KEYS
from outflank.core.files.key_types import Choices, Flag, ListOf, Text
from outflank.core.model.house import RuleSet

TEXT_KEYS = frozenset(key.name for key in KEYS.values() if isinstance(key.type, Text))
_YES, _NO = ("yes", "y", "true", "x", "1", "✓", "✔"), ("no", "n", "false", "0", "none", "nil")
_USUAL_NAMES = {
    **dict.fromkeys(("longsword", "broadsword", "normalsword"), "sword"),
    **dict.fromkeys(("greatsword", "2hsword", "2handedsword"), "two-handed-sword"),
    **dict.fromkeys(("unarmored", "unarmoured", "noarmor", "noarmour", "robe", "robes", "no", ""), "none"),
    **{"shortbow": "bow", "handaxe": "axe", "warhammer": "hammer", "quarterstaff": "staff", "knife": "dagger"},
}


def _listed(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;/&]| and |\+ ?(?=[^\W\d])", text) if part.strip()]


def _kind_and_plus(text: str, known: list[str]) -> tuple[str, int]:
    """Split gear into its kind and its plus, by the table's name if it has one: "Plate Mail +1" is plate."""
    if slug(text) in known:
        return slug(text), 0
    plus = re.search(r"\+[0-9]\b|(?<= )-[0-9]\b", text)
    name = text.replace(plus[0], "").strip() if plus else text
    letters = re.sub(r"[\W_]", "", name.lower())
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


def _weapons(text: str, rules: RuleSet) -> FieldReading:
    """Read a list of weapons. The first is in hand, and the rest are spare."""
    known = [kind.name for kind in rules.weapons]
    carried = [_kind_and_plus(part, known) for part in ([text] if slug(text) in known else _listed(text))]
    listed = [f"{kind} {plus:+d}" if plus else kind for kind, plus in carried if kind in known]
    strange = [kind for kind, _ in carried if kind not in (*known, "none")]
    keys = dict(zip(("weapon", "spare"), (each for each in (*listed[:1], listed[1:]) if each), strict=False))
    return FieldReading(keys, doubt=f'these rules have no "{strange[0][:40]}"' if strange else "", more=bool(strange))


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
    if key == "size" and text[0].isalpha():  # no book's "Large" says how many squares
        return FieldReading({}, more=True)
    if key == "armor":
        return FieldReading(_armor(text, rules))
    return FieldReading(_shield(text) if key == "shield" else {key: _value(key, text)})
