"""The figure editor. It works on the keys of an encounter file, so it checks just what a file's reader does."""

import re
from typing import Any, get_args

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QTabWidget, QWidget

from outflank.core.board.squares import FACINGS, Square
from outflank.core.errors import BadInput
from outflank.core.files.fields import Misfit
from outflank.core.files.figure_keys import MOST_HP, edited, figure_keys
from outflank.core.model.battle import Battle
from outflank.core.model.figure import ABILITIES, CLASSES, CONDITIONS, ELEMENTS, QUIVER, WOUNDS, Figure
from outflank.core.model.gear import KIT, SHIELDS, Quality, Weapon
from outflank.core.play import setup
from outflank.core.report.stats import stat_rows
from outflank.core.rules.rulesets import scene_of
from outflank.core.rules.ultrablue.maneuvers import MANEUVERS
from outflank.gui import theme
from outflank.gui.controller import Controller
from outflank.gui.dialogs import fields
from outflank.gui.dialogs.form import Editor
from outflank.gui.words import plain_label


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


class FigureEditor(Editor):
    def __init__(
        self, parent: QWidget, controller: Controller, figure: Figure | None, at: Square | None = None
    ) -> None:
        super().__init__(parent, controller, "Edit a figure" if figure else "Add a figure")
        self._new = figure is None
        self._figure = figure or self._recruit(at)
        self._keys = figure_keys(self._figure)
        if self._new:
            del self._keys["hp"]
        self.fields: dict[str, fields.Field] = {}
        self._labels: dict[str, str] = {}
        self._tabs, self.numbers = QTabWidget(), plain_label(colour=theme.MUTED, wrap=True)
        self._who()
        self._gear()
        self._baggage()
        self._state()
        self._first = {key: field.value() for key, field in self.fields.items()}
        self.body.addWidget(self._tabs)
        self.body.addWidget(self.numbers)
        self._helmet_with_armor()
        self._changed()
        if isinstance(name := self.fields["name"].widget, QLineEdit):
            name.selectAll()
            name.setFocus()

    def _recruit(self, at: Square | None) -> Figure:
        battle = self.controller.battle
        like = self.controller.figure or (battle.figures[-1] if battle.figures else None)
        return Figure(
            id=setup.next_id(battle),
            name=setup.next_name(battle, "Fighter"),
            side=like.side if like else "party",
            at=at or (battle.map.width // 2, battle.map.height // 2),
            facing=like.facing if like else 2,
            hp=1,
            max_hp=1,
            character_class="fighter",
            humanoid=True,
            weapon=Weapon("sword") if any(kind.name == "sword" for kind in battle.rules.weapons) else None,
        )

    def _page(self, title: str) -> None:
        page = QWidget()
        self._form = QFormLayout(page)
        self._tabs.addTab(page, title)

    def _row(self, *cells: tuple[str, str, fields.Field]) -> None:
        row = QHBoxLayout()
        for place, (key, label, field) in enumerate(cells):
            self.fields[key], self._labels[key] = field, label or key
            field.widget.setAccessibleName(label or key)
            if place and label:
                row.addWidget(plain_label(label))
            row.addWidget(field.widget, 1)
        self._form.addRow(cells[0][1], row)

    def _cell(
        self, key: str, label: str, make: Any, *details: Any, usual: Any = None, **more: Any
    ) -> tuple[str, str, fields.Field]:
        return key, label, make(self._keys.get(key, usual), self._changed, *details, **more)

    def _count(
        self, key: str, label: str, low: int, high: int, usual: int = 0, **more: Any
    ) -> tuple[str, str, fields.Field]:
        return self._cell(key, label, fields.number, low, high, usual=usual, **more)

    def _who(self) -> None:
        cell, count, keys, figure = self._cell, self._count, self._keys, self._figure
        self._page("Figure")
        sides = self.controller.battle.sides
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
        most = None if self._new else figure.max_hp
        self._row(
            cell("hp", "Hit points", fields.number, 0, MOST_HP, "roll them"),
            cell("max_hp", "out of", fields.number, 1, MOST_HP, "the same", usual=most),
            count("size", "Size", 1, 3, 1),
        )
        self._row(*(count(ability, ability.upper(), 3, 18, 10) for ability in ABILITIES))
        self._row(
            cell("ac", "Stated AC", fields.line, "from armor"), cell("thac0", "THAC0", fields.line, "from level or HD")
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
            ("humanoid", "Humanoid", figure.humanoid),
            ("infravision", "Infravision", False),
        )
        self._row(*(cell(key, "", fields.flag, text, usual=usual) for key, text, usual in flags))

    def _gear(self) -> None:
        cell, count, rules, keys = self._cell, self._count, self.controller.battle.rules, self._keys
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
            cell("armor_damaged", "", fields.flag, "Damaged", usual=False),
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
        self._page("Load and magic")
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
            count("slots_used", "Slots used", 0, 99),
        )
        spells = [spell.name for spell in self.controller.battle.rules.spells]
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

    def _result(self) -> tuple[Figure, Battle]:
        """Only what was changed here is applied, since play may have gone on while this was open."""
        scene, seed = self.controller.game.scene, self.controller.game.seed
        base = replace(self._figure, id=setup.next_id(scene.battle)) if self._new else scene.get(self._figure.id)
        if base is None:
            raise BadInput(f"{self._figure.name} is no longer on the roster")
        values = {key: field.value() for key, field in self.fields.items()}
        changes = {key: value for key, value in values.items() if value != self._first[key]}
        keys = (self._keys if self._new else figure_keys(base) | {"max_hp": base.max_hp}) | changes
        # Before a fight, a new number for an unhurt figure is its full strength and not a wound.
        unhurt = base.hp == base.max_hp and not scene.battle.round
        if "hp" in changes and "max_hp" not in changes and (unhurt or (values["hp"] or MOST_HP) > base.max_hp):
            keys["max_hp"] = None
        if values["class"] is None:
            keys["hd"] = values["hd"]
        keys["humanoid"] = values["humanoid"]
        try:
            figure = edited(
                base, {key: value for key, value in keys.items() if value is not None}, scene.battle.rules, seed
            )
        except Misfit as error:
            raise BadInput(f"{self._labels.get(error.key, 'The figure')}: {error.cause}") from error
        side = next((side for side in scene.battle.sides if side.lower() == figure.side.lower()), figure.side)
        fits = figure.down or scene.room_for(figure, figure.at)
        figure = replace(
            figure,
            side=side,
            at=figure.at
            if fits and scene.floor.fits(figure.at, figure.size)
            else setup.nearest_room(scene, figure, figure.at),
        )
        return figure, setup.put(scene, figure)

    def _changed(self) -> None:
        monster = self.fields["class"].value() is None
        for key in ("level", *ABILITIES):
            self.fields[key].widget.setEnabled(not monster)
        self.fields["hd"].widget.setEnabled(monster)
        self.ok.setEnabled(self.works(self._show_numbers))

    def _show_numbers(self) -> None:
        figure, battle = self._result()
        rows = stat_rows(scene_of(battle), figure)
        self.numbers.setText("  ·  ".join(f"{row.label} {row.value}".strip() for row in rows))

    def apply(self) -> None:
        figure, battle = self._result()
        self.record(f"{figure.name} is {'added' if self._new else 'edited'}", battle)
        self.controller.select(figure.id)
