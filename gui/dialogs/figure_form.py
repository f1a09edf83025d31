"""The pages of the figure editor: a field for each key of an encounter file."""

import re
from collections.abc import Collection, Sequence
from typing import Any, get_args

from PySide6.QtWidgets import QCheckBox, QComboBox

from outflank.core.board.squares import FACINGS, square_name, square_named
from outflank.core.files.figure_keys import MOST_HP
from outflank.core.model.battle import Battle
from outflank.core.model.figure import ABILITIES, CLASSES, CONDITIONS, ELEMENTS, QUIVER, TACTICS, WOUNDS
from outflank.core.model.gear import KIT, SHIELDS, Quality
from outflank.core.report.figure_uses import unsuited, unused
from outflank.core.rules.ultrablue.maneuvers import MANEUVERS
from outflank.gui.dialogs import fields
from outflank.gui.dialogs.pages import Pages


def _listed(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;]|(?<=\d)\s*/", text) if part.strip()]


def _weapon_text(value: Any) -> str:
    return f"{value['weapon']} {value.get('plus', 0):+d}".removesuffix(" +0") if isinstance(value, dict) else str(value)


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


def _stone(text: str) -> float | str:
    return float(text) if re.fullmatch(r"[0-9]{1,3}(\.[0-9]*)?", text) else text


class FigureForm(Pages):
    def __init__(self, battle: Battle, each_keys: Sequence[dict[str, Any]], left_out: Collection[str] = ()) -> None:
        """It shows the first figure's values, and marks those in which the others differ."""
        super().__init__()
        self._battle, self._keys, self._left_out = battle, each_keys[0], left_out
        self._unused, self._everything = unused(battle.rules), False
        for page in (self._who, self._gear, self._baggage, self._state):
            page()
        self._helmet_with_armor()
        self.begin(each_keys)

    def show_everything(self, on: bool) -> None:
        self._everything = on
        self.arrange()

    def idle(self) -> set[str]:
        rules = set() if self._everything else self._unused
        return {*rules, *self._left_out, *unsuited(self.fields["class"].value())}

    def _cell(
        self, key: str, label: str, make: Any, *details: Any, usual: Any = None, **more: Any
    ) -> tuple[str, str, fields.Field]:
        return key, label, make(self._keys.get(key, usual), self._changed, *details, **more)

    def _count(
        self, key: str, label: str, low: int, high: int, usual: int = 0, **more: Any
    ) -> tuple[str, str, fields.Field]:
        return self._cell(key, label, fields.number, low, high, usual=usual, **more)

    def _who(self) -> None:
        cell, count, keys = self._cell, self._count, self._keys
        self._page("Figure")
        sides = self._battle.sides
        self._row(
            cell("name", "Name", fields.line),
            cell(
                "side",
                "Side",
                fields.suggestion,
                sides if len(sides) > 1 else dict.fromkeys((*sides, "party", "monsters")),
            ),
        )
        self._row(
            cell("class", "Class", fields.choice, CLASSES, "monster"),
            count("level", "Level", 0, 99, 1),
            cell("hd", "Hit dice", fields.line, "4+1", usual="1"),
        )
        self._row(
            cell("hp", "Hit points", fields.number, 0, MOST_HP, "roll them"),
            cell("max_hp", "out of", fields.number, 1, MOST_HP, "the same"),
            count("size", "Size", 1, 3, 1),
        )
        self._row(*(count(ability, ability.upper(), 3, 18, 10) for ability in ABILITIES))
        self._row(
            cell("ac", "Descending AC", fields.line, "from armor"),
            cell("thac0", "THAC0", fields.line, "from level or HD"),
        )
        routine = fields.line(
            ", ".join(keys.get("attacks", ())), self._changed, "when it holds no weapon: 1d3, 1d3, 1d6", _listed
        )
        self._row(("attacks", "Attacks", routine))
        self._row(
            cell("move", "Move (ft)", fields.line, "from armor"),
            cell("save_as", "Saves as", fields.line, "itself, or: fighter 2"),
        )
        self._row(
            cell("morale", "Morale", fields.number, 2, 12, "never checks"),
            cell("group", "Group", fields.line, "its whole side"),
        )
        flags = (
            ("leader", "Leader", False),
            ("humanoid", "Humanoid", "class" in keys),
            ("infravision", "Infravision", False),
        )
        self._row(*(cell(key, "", fields.flag, text, usual=usual) for key, text, usual in flags))
        ward = keys.get("guards")
        ward = square_name((ward[0], ward[1])) if isinstance(ward, list) else ward
        self._row(
            cell("tactics", "Tactics", fields.choice, TACTICS, usual="skilled"),
            ("guards", "Guards", fields.line(ward, self._changed, "a name, or C4", self._ward)),
        )
        switches = (("bot", "A bot plays it"), ("real_dice", "Real dice"), ("hidden", "Hidden from the players"))
        self._row(*(cell(key, "", fields.flag, text, usual=False) for key, text in switches))

    def _ward(self, text: str) -> str | list[int]:
        """A figure's name comes first, since one may well be called K9."""
        named = next((each.name for each in self._battle.figures if each.name.lower() == text.lower()), None)
        square = square_named(text)
        return named or (list(square) if square else text)

    def _gear(self) -> None:
        cell, count, rules, keys = self._cell, self._count, self._battle.rules, self._keys
        weapons, qualities = [kind.name for kind in rules.weapons], get_args(Quality)

        def quality(key: str) -> tuple[str, str, fields.Field]:
            return cell(key, "quality", fields.choice, qualities, usual="ordinary")

        self._page("Arms and armor")
        self._row(
            cell("weapon", "Weapon", fields.choice, weapons, "none"),
            count("weapon_plus", "plus", -9, 9),
            quality("weapon_quality"),
        )
        self._row(
            count("weapon_count", "Carried", 1, 99, 1),
            count("weapon_notches", "notches", 0, 99),
            cell("weapon_unstrung", "", fields.flag, "String snapped", usual=False),
            cell("weapon_crit", "on a Crit", fields.choice, MANEUVERS, "nothing"),
        )
        held = _weapon_text(keys["off_hand"]) if "off_hand" in keys else "none"
        self._row(
            ("off_hand", "Off hand", fields.suggestion(held, self._changed, ("none", *weapons))),
            cell("two_handed", "", fields.flag, "Main weapon in both hands", usual=False),
        )
        spare = ", ".join(map(_weapon_text, keys.get("spare", ())))
        self._row(("spare", "Spare weapons", fields.line(spare, self._changed, "dagger, sling, axe +1", _listed)))
        self._row(
            count("ammo", "Ammunition", 0, 999, QUIVER),
            count("oil", "Flasks of oil", 0, 99),
            cell("lantern", "", fields.flag, "Lit lantern", usual=False),
        )
        self._row(
            cell("armor", "Armor", fields.choice, [kind.name for kind in rules.armors], usual="none"),
            count("armor_plus", "plus", -9, 9),
            quality("armor_quality"),
        )
        self._row(
            count("armor_notches", "Armor notches", 0, 99),
            count("armor_wear", "reduction lost", 0, 99),
            count("armor_plus_lost", "pluses lost", 0, 9),
            cell("armor_damaged", "", fields.flag, "Armor damaged", usual=False),
        )
        self._row(cell("kit", "Kit", fields.ticks, KIT, usual=()))
        self._row(cell("damaged_kit", "Damaged kit", fields.ticks, KIT, usual=()))
        self._row(
            cell("shield", "Shield", fields.choice, SHIELDS, "none"),
            count("shield_plus", "plus", -9, 9),
            quality("shield_quality"),
        )

    def _baggage(self) -> None:
        cell, count = self._cell, self._count
        self._page("Other things")
        items = "\n".join(map(_item_text, self._keys.get("items", ())))
        self._row(
            (
                "items",
                "Items",
                fields.paragraphs(items, self._changed, "One to a line: 2 healing potion, heals 1d6+1", _items),
            )
        )
        self._row(
            count("coins", "Coins", 0, 999_999),
            count("baggage", "Baggage", 0, 99_999, suffix=" cn"),
            cell("load", "Total stone", fields.line, "summed", _stone),
        )
        self._row(
            count("days_untended", "Days untended", 0, 9999),
            count("repair_price", "Magic repairs cost", 0, 999_999, suffix=" gp"),
        )
        self._row(
            cell("evade_base", "Evade base", fields.line, "by class"),
            count("evade_skill", "skill", -20, 20),
        )
        self._row(count("slots_used", "Slots used", 0, 99))
        spells = [spell.name for spell in self._battle.rules.spells]
        self._row(cell("spells", "Spells known\n(none ticked: all)", fields.tick_list, spells, usual=()))

    def _state(self) -> None:
        cell = self._cell
        self._page("State and notes")
        self._row(cell("facing", "Facing", fields.choice, FACINGS))
        self._row(cell("conditions", "Conditions", fields.ticks, CONDITIONS, usual=()))
        for key in ("immune", "resistant", "vulnerable"):
            self._row(cell(key, f"{key.title()} to", fields.ticks, (*ELEMENTS, *WOUNDS), usual=()))
        self._row(cell("notes", "Notes", fields.paragraphs, usual=""))

    def _helmet_with_armor(self) -> None:
        """Armor comes with a hood, a coif or a helmet."""
        armor, kit = self.fields["armor"], self.fields["kit"]
        helmet = kit.widget.findChild(QCheckBox, "helmet")
        assert helmet is not None and isinstance(armor.widget, QComboBox)
        armor.widget.currentIndexChanged.connect(
            lambda _: helmet.setChecked(armor.value() != "none" and "great-helm" not in kit.value())
        )
