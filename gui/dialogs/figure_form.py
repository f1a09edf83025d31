"""The pages of the figure editor, with a field for each row of the table of figure keys."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from outflank.core.board.squares import square_name, square_named
from outflank.core.files.figure_keys import KEYS
from outflank.core.files.figure_uses import unsuited, unused
from outflank.core.files.key_types import Choice, Choices, Flag, Key, ListOf, Whole
from outflank.core.model.battle import Battle
from outflank.gui.dialogs import fields
from outflank.gui.dialogs.pages import Pages
from outflank.gui.dialogs.power_page import PowerPage
from outflank.gui.dialogs.spell_page import SpellPage

# The rows of each page. A key that is not placed here has a row of its own at the foot of `_PAGE_FOR_OTHERS`.
_LAYOUT = {
    "Figure": [
        "name side",
        "class level hd",
        "hp max_hp size",
        "str dex con int wis cha",
        "ac thac0",
        "attacks",
        "move save_as",
        "morale group",
        "leader humanoid infravision",
        "tactics guards",
        "bot real_dice hidden",
    ],
    "Arms and armor": [
        "weapon weapon_plus weapon_silver weapon_quality",
        "weapon_count weapon_notches weapon_unstrung weapon_crit",
        "off_hand two_handed",
        "spare",
        "ammo oil lantern",
        "armor armor_plus armor_quality",
        "armor_notches armor_wear armor_plus_lost armor_damaged",
        "kit",
        "damaged_kit",
        "shield shield_plus shield_quality",
    ],
    "Other things": [
        "items",
        "coins baggage load",
        "days_untended repair_price",
        "evade_base evade_skill",
        "slots_used",
        "spells",
    ],
    "Nature": ["kinds", "immune", "resistant", "vulnerable"],
    "State and notes": ["facing icon", "conditions", "notes"],
}
_PAGE_FOR_OTHERS = "Other things"


def _listed(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;]|(?<=\d)\s*/", text) if part.strip()]


def _entry_text(value: Any) -> str:
    """Write one entry of a list. A weapon's table is cut to its name and plus."""
    if not isinstance(value, dict):
        return str(value)
    return f"{'silver ' * value.get('silver', False)}{value['weapon']} {value.get('plus', 0):+d}".removesuffix(" +0")


def _item_text(item: dict[str, Any]) -> str:
    effects = "".join(f", {key} {item[key]}" for key in ("heals", "hurts") if key in item)
    return f"{item['count']} {item['name']}{effects}"


def _items(text: str) -> list[dict[str, Any]]:
    items = []
    for row in filter(str.strip, text.splitlines()):
        effects = {key.lower(): dice for key, dice in re.findall(r"(?i),\s*(heals|hurts)\s+([^,]+)", row)}
        found = re.fullmatch(r"\s*(?:(\d+)\s+)?(.*)", re.split(r"(?i),\s*(?:heals|hurts)\s", row)[0])
        assert found
        items.append({"name": found[2], "count": found[1] or 1, **effects})
    return items


def _number(text: str) -> float | str:
    return float(text) if re.fullmatch(r"[0-9]{1,3}(\.[0-9]*)?", text) else text


class FigureForm(Pages):
    """Shows the keys of the first of some figures, and marks those in which the others differ."""

    def __init__(
        self,
        battle: Battle,
        each_keys: Sequence[dict[str, Any]],
        left_out: Collection[str] = (),
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)  # given one later, every field would be styled again
        self._battle, self._left_out = battle, left_out
        self._unused, self._everything = unused(battle.rules), False
        values: dict[str, Any] = {name: key.default for name, key in KEYS.items()}
        values |= {"humanoid": "class" in each_keys[0], **each_keys[0]}
        placed = {name for rows in _LAYOUT.values() for row in rows for name in row.split()}
        others = [name for name, key in KEYS.items() if key.label and name not in placed]
        for title, rows in _LAYOUT.items():
            self._add_page(title)
            for row in rows + others if title == _PAGE_FOR_OTHERS else rows:
                self._add_row(*(self._cell(KEYS[name], values[name]) for name in row.split()))
        self.powers = PowerPage(values["powers"], values["items"])
        self.powers.changed.connect(self.changed)
        self.insertTab(2, self.powers, "Powers")
        self.spells = SpellPage(values["memorised"], values["spells_cast"])
        self.spells.changed.connect(self.changed)
        self.insertTab(3, self.spells, "Spells")
        self._helmet_with_armor()
        self.track_changes(each_keys)

    def changes(self, keys: dict[str, Any]) -> dict[str, Any]:
        """Return new values for the edited keys. An item with a power is edited among the powers, and not as text."""
        self.powers.check()
        found, items = super().changes(keys), keys.get("items", [])
        if "items" in found:
            items = [*(found["items"] or ()), *(item for item in items if "power" in item)]
        lists = zip(("powers", "items"), self.powers.applied_to(keys.get("powers", []), items), strict=True)
        found.pop("items", None)
        found |= self.spells.keys() if self.spells.touched else {}
        return found | {key: value for key, value in lists if value != keys.get(key, [])}

    def arrange(self) -> None:
        super().arrange()
        self.spells.suit(self.fields["class"].value(), self.fields["level"].value() or 1)
        self.setTabVisible(self.indexOf(self.spells), "memorised" not in self.hidden_keys())

    def show_everything(self, on: bool) -> None:
        """Show or hide the keys that the rules in force do not use."""
        self._everything = on
        self.arrange()

    def hidden_keys(self) -> set[str]:
        rules = set() if self._everything else self._unused
        return {*rules, *self._left_out, *unsuited(self.fields["class"].value())}

    def _cell(self, key: Key, value: Any) -> tuple[str, str, fields.Field]:
        hint = key.hint or key.if_absent
        field = self._special_field(key, value, hint) or self._field(key, value, hint)
        return key.name, "" if isinstance(key.type, Flag) else key.label, field

    def _field(self, key: Key, value: Any, hint: str) -> fields.Field:
        """Make the usual field for the key's type."""
        changed, rules = self._changed, self._battle.rules
        match key.type:
            case Flag():
                return fields.flag(value, changed, key.label)
            case Whole(low, high, unit) if key.default is not None:
                return fields.number(value, changed, low, high, suffix=unit and f" {unit}")
            case Choices() as words:
                return fields.ticks(value, changed, words.choices(rules))
            case Choice() as words:
                return fields.choice(value, changed, words.choices(rules), "" if key.default else hint or "none")
            case ListOf():
                return fields.line(", ".join(map(_entry_text, value)), changed, hint, _listed)
        return fields.line(value, changed, hint)

    def _special_field(self, key: Key, value: Any, hint: str) -> fields.Field | None:
        """Make the field for one of the few keys that the usual field would not suit."""
        changed, rules, sides = self._changed, self._battle.rules, self._battle.sides
        match key.name, key.type:
            case "hp" | "max_hp" | "morale", Whole(low, high):
                return fields.number(value, changed, low, high, hint)
            case "side", _:
                known = sides if len(sides) > 1 else dict.fromkeys((*sides, "party", "monsters"))
                return fields.suggestion(value, changed, known)
            case "off_hand", _:
                weapons = ("none", *(kind.name for kind in rules.weapons))
                return fields.suggestion(_entry_text(value or "none"), changed, weapons)
            case "guards", _:
                guarded = square_name((value[0], value[1])) if isinstance(value, list) else value
                return fields.line(guarded, changed, hint, self._guarded)
            case "items", _:
                plain = (_item_text(item) for item in value if "power" not in item)
                return fields.paragraphs("\n".join(plain), changed, hint, _items)
            case "load", _:
                return fields.line(value, changed, hint, _number)
            case "spells", Choices() as words:
                return fields.tick_list(value, changed, words.choices(rules))
            case "notes", _:
                return fields.paragraphs(value, changed)
        return None

    def _guarded(self, text: str) -> str | list[int]:
        """Read a figure's name or a square. The name comes first, since a figure may well be called K9."""
        named = next((each.name for each in self._battle.figures if each.name.lower() == text.lower()), None)
        square = square_named(text)
        return named or (list(square) if square else text)

    def _helmet_with_armor(self) -> None:
        """Tick the helmet whenever armor is chosen, since armor comes with a hood, a coif or a helmet."""
        armor, kit = self.fields["armor"], self.fields["kit"]
        helmet = kit.widget.findChild(QCheckBox, "helmet")
        assert helmet is not None and isinstance(armor.widget, QComboBox)
        armor.widget.currentIndexChanged.connect(
            lambda _: helmet.setChecked(armor.value() != "none" and "great-helm" not in kit.value())
        )
