"""The fields of one power. Only those that suit its trigger and its effect are shown."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, get_args

from PySide6.QtWidgets import QComboBox

from outflank.core.files.power_keys import FURTHEST
from outflank.core.model.power import ELEMENTS, MOST_ATTACKS, WOUNDS, Changes, Shape
from outflank.core.rules.rulesets import all_conditions
from outflank.gui.dialogs import fields
from outflank.gui.dialogs.pages import Pages

Keys = dict[str, Any]

_WHEN = {
    "hit": "on a hit", "action": "as its action", "aura": "each round, around it", "gaze": "by its gaze",
    "struck": "when it is hit", "always": "all the time", "ends": "when a condition ends",
}  # fmt: skip
_DOES = {
    "damage": "deals damage", "kill": "kills", "stone": "turns to stone", "condition": "gives a condition",
    "modify": "changes numbers", "charm": "charms", "drain": "drains levels", "weaken": "drains strength",
    "cling": "clings", "swallow": "swallows", "ruin": "ruins gear", "spawn": "brings others", "heal": "heals",
    "cure": "ends a condition", "regenerate": "regenerates", "proof": "little can harm it", "fly": "flies",
    "surprise": "surprises often", "first": "always acts first", "last": "always acts last", "heads": "has many heads",
    "resist": "resists an element", "images": "has false images", "push": "pushes", "pull": "pulls",
    "swap": "swaps places", "disarm": "disarms", "dispel": "dispels magic", "grant": "grants a power",
    "mark": "marks the ground", "fog": "leaves fog", "darkness": "leaves darkness", "light": "leaves light",
    "wall": "raises a wall", "fire": "leaves fire", "web": "leaves a web", "silence": "leaves silence",
    "lock": "holds a door", "reminder": "reminds the referee",
}  # fmt: skip
_SHAPES = {"one": "one figure", "self": "itself", "sight": "all who see it"}
_SAVES = ("poison", "death", "wands", "paralysis", "breath", "spells")
_TESTS = (
    "",
    "both",
    "natural 19",
    "margin 4",
    "run 60",
    "first",
    "chance 1-in-6",
    "burnt",
    "halved",
    "daylight",
    "together 10",
)
_NUMBERS = {
    "hit": "To hit", "damage": "damage", "defence": "AC", "be_hit": "be hit", "saves": "saves", "morale": "morale",
    "initiative": "initiative", "attacks": "attacks",
}  # fmt: skip
_MODIFY = " ".join(f"modify_{name}" for name in Changes.__struct_fields__)
_COPY = "a lesser copy"

# The fields that are shown for a trigger and for an effect, even while they are empty.
_FOR_WHEN = {
    "hit": "attacks if save except", "action": "shape range save uses item", "aura": "shape save", "gaze": "range save",
    "struck": "by not_by save", "always": "", "ends": "while",
}  # fmt: skip
_FOR_DOES = {
    "damage": "damage element", "kill": "after", "condition": "condition lasts", "modify": _MODIFY, "charm": "lasts",
    "drain": "amount", "weaken": "amount lasts", "cling": "damage at_once", "swallow": "damage", "ruin": "stuff",
    "spawn": "creature count after uses", "heal": "damage", "cure": "condition", "proof": "by", "fly": "amount",
    "regenerate": "amount after not_by rises", "surprise": "amount", "heads": "amount", "reminder": "text",
    "resist": "element", "images": "count", "push": "amount", "pull": "amount", "fire": "damage lasts",
    **dict.fromkeys(("mark", "fog", "darkness", "light", "wall", "web", "silence", "lock", "grant"), "lasts"),
}  # fmt: skip
_SIZES = dict.fromkeys(("cone", "cloud", "line"), "length width") | dict.fromkeys(("burst", "cube", "wall"), "length")
# These fields stand for parts of a key, or for the item that has the power.
_PARTS = {"shape", "length", "width", "bonus", "half", "once", "item", "carried", *_MODIFY.split()}


def _words(text: str) -> list[str]:
    return [part.strip() for part in text.replace(";", ",").split(",") if part.strip()]


def _spread(keys: Keys) -> Keys:
    """A row's keys as the values of the form's fields."""
    values = keys | {f"modify_{name}": value for name, value in keys.get("modify", {}).items()}
    values["shape"], _, sizes = keys.get("area", "one").partition(" ")
    values |= zip(("length", "width"), map(int, sizes.split("x") if sizes else ()), strict=False)
    values["save"], *more = keys.get("save", "").split() or [None]
    values["bonus"] = sum(int(word) for word in more if word.lstrip("+-").isdigit())
    values |= {"half": "half" in more, "once": "once" in more}
    if (values["save"], values.get("element")) == ("death", "poison"):
        values |= {"save": "poison", "element": None}
    if keys["does"] not in _DOES:  # a condition's name stands for giving it
        values |= {"does": "condition", "condition": keys["does"]}
    return values


class PowerForm(Pages):
    """Edits a row's keys. `item` is the item that has the power, if it is not the figure's own."""

    def __init__(self, keys: Keys, item: Keys | None, creatures: Iterable[str]) -> None:
        super().__init__()
        self.setTabBarAutoHide(True)
        self.setDocumentMode(True)
        self._keys, self._everything, self._filled = keys, False, set[str]()
        self._creature = keys["creature"].get("name", _COPY) if "creature" in keys else ""
        self._values: Keys = _spread(keys) | {"creature": self._creature}
        self._values |= {"item": item["name"], "carried": item["count"]} if item else {}
        self._add_page("")
        self._add_rows([_COPY, *creatures])
        self.track_changes([keys])

    def _add_rows(self, creatures: list[str]) -> None:
        row, line, number, flag, pick = self._add_row, self._line, self._number, self._flag, self._pick
        conditions = ["", *sorted(each.name for each in all_conditions().values() if each.settable)]
        types, kinds = "silver, magic, fire, slash", "elf, undead, size 3, hd 5"
        shapes = {shape: _SHAPES.get(shape, f"a {shape}") for shape in get_args(Shape)}
        row(line("name", "Name", "named after what it does"))
        row(pick("when", "It acts", _WHEN), pick("does", "and", _DOES))
        row(line("attacks", "With attacks", "all, or: 1, 2", _words), self._suggest("if", "only if", _TESTS))
        row(line("by", "By", types, _words), line("not_by", "not by", "fire, acid", _words))
        row(
            pick("shape", "Area", shapes),
            number("length", "size", 1, FURTHEST, "?", " ft"),
            number("width", "width", 1, FURTHEST, "usual", " ft"),
        )
        row(
            number("range", "Range", 1, FURTHEST, "none", " ft"),
            number("to_hit", "to hit", -20, 20, "no roll"),
            number("times", "times", 2, MOST_ATTACKS, "once"),
        )
        row(
            line("damage", "Dice", "2d8, or hp, or 1d6 a level"), pick("element", "of", (*ELEMENTS, *WOUNDS), "no kind")
        )
        row(self._suggest("condition", "Condition", conditions), number("amount", "amount", 1, 600, "usual"))
        numbers = [number(f"modify_{name}", label, -20, 20) for name, label in _NUMBERS.items()]
        row(*numbers[:3])
        row(*numbers[3:6])
        row(*numbers[6:], pick("against", "in", ("melee", "missile"), "any attack"))
        row(
            self._suggest("creature", "Creature", creatures), pick("stuff", "Made of", ("metal", "organic"), "anything")
        )
        row(
            pick("save", "Save against", _SAVES, "no save"),
            number("bonus", "at", -20, 20),
            flag("half", "for half"),
            flag("once", "once"),
        )
        row(line("after", "After", "at once, or: 1d6 turns"), line("lasts", "lasts", "for good, or: 2d4 turns"))
        row(line("rises", "Rises after", "never, or: 2d6 rounds"), self._suggest("while", "while", conditions))
        row(line("only", "Affects only", kinds, _words), line("except", "spares", kinds, _words))
        row(
            pick("affects", "Side", ("enemies", "allies", "all"), "the usual"),
            line("pool", "hit dice", "2d8"),
            line("count", "count", "1d4"),
        )
        row(
            number("uses", "Uses", 1, 99, "no limit"),
            number("used", "used", 0, 99),
            line("chance", "chance", "1-in-2"),
        )
        row(flag("opens", "Bots open with it"), flag("magic", "Magic"), flag("at_once", "Starts at once"))
        row(flag("dies", "Using it kills its owner"))
        row(line("item", "From an item", "its own, or: wand"), number("carried", "carried", 1, 999))
        row(line("text", "In words", "anything more to say"))

    def _line(self, key: str, label: str, hint: str, read: Callable[[str], Any] = str) -> tuple[str, str, fields.Field]:
        value = self._values.get(key)
        shown = ", ".join(map(str, value)) if isinstance(value, list) else value
        return key, label, fields.line(shown, self._changed, hint, read)

    def _number(
        self, key: str, label: str, low: int, high: int, blank: str = "", suffix: str = ""
    ) -> tuple[str, str, fields.Field]:
        value = self._values.get(key, None if blank else max(0, low))
        return key, label, fields.number(value, self._changed, low, high, blank, suffix)

    def _flag(self, key: str, text: str) -> tuple[str, str, fields.Field]:
        return key, "", fields.flag(self._values.get(key, False), self._changed, text)

    def _pick(self, key: str, label: str, known: Collection[str], blank: str = "") -> tuple[str, str, fields.Field]:
        return key, label, fields.choice(self._values.get(key), self._changed, known, blank)

    def _suggest(self, key: str, label: str, known: Iterable[str]) -> tuple[str, str, fields.Field]:
        field = fields.suggestion(self._values.get(key) or "", self._changed, known)
        assert isinstance(field.widget, QComboBox)
        field.widget.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        return key, label, field

    def show_everything(self, on: bool) -> None:
        """Show or hide the empty fields that few powers of this kind need."""
        self._everything = on
        self.arrange()

    def hidden_keys(self) -> set[str]:
        values = {key: field.value() for key, field in self.fields.items()}
        # A field that has held something stays, so that nothing counts unseen and none vanishes as it is cleared.
        self._filled |= {key for key, value in values.items() if value and (key, value) != ("shape", "one")}
        self._filled |= {"to_hit"} if values["to_hit"] is not None else set()
        wanted = f"name when does {_FOR_WHEN[values['when']]} {_FOR_DOES.get(values['does'], '')}".split()
        # These mean nothing without another field, and are then left out of the row.
        details = {"length", "width", "bonus", "half", "once", "carried"}
        needed = f"{_SIZES.get(values['shape'], '')}{' bonus half once' * bool(values['save'])}".split()
        shown = set(self.fields) if self._everything else self._filled.union(wanted)
        return set(self.fields) - (shown - details).union(needed, ["carried"] * bool(values["item"]))

    def power(self) -> Keys:
        """The row as it now stands. It keeps any key that has no field here."""
        values, hidden = {key: field.value() for key, field in self.fields.items()}, self.hidden_keys()
        sizes = "x".join(str(values[key]) for key in ("length", "width") if values[key] and key not in hidden)
        save = [values["save"], f"{values['bonus']:+d}", *(word for word in ("half", "once") if values[word])]
        keys = self._keys | {key: value for key, value in values.items() if key not in _PARTS}
        keys["area"] = f"{values['shape']} {sizes}".strip()
        same = all(values[key] == self._values[key] for key in ("save", "bonus", "half", "once"))
        keys["save"] = values["save"] and " ".join(save)
        if same and values["save"] not in (None, "poison"):  # it may say more than these fields can
            keys["save"] = self._keys["save"]
        keys["modify"] = {name: value for name in _NUMBERS if (value := values[f"modify_{name}"])}
        if values["creature"] == self._creature:
            keys["creature"] = self._keys.get("creature")
        elif values["creature"] == _COPY:
            keys["creature"] = {"hd": "1"}
        return {key: value for key, value in keys.items() if value or (key, value) == ("to_hit", 0)}

    def item(self) -> Keys | None:
        """The name and the count of the item that has the power, or None if it is the figure's own."""
        name = self.fields["item"].value()
        return {"name": name, "count": self.fields["carried"].value()} if name else None
