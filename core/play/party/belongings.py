"""What figures take with them from one battle to another: their portraits, and the table rows of their gear."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.model.battle import Battle, Picture
from outflank.core.model.figure import Figure
from outflank.core.model.gear import ArmorKind, WeaponKind
from outflank.core.model.house import RuleSet
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.play.setup.formation import MONSTERS, PARTY
from outflank.core.rules.rulesets import presets

Named = TypeVar("Named", WeaponKind, ArmorKind, Picture)
_OF_ONE_BATTLE = (
    *("id", "side", "at", "facing", "conditions", "applied", "guards", "hidden", "waiting"),
    *("marks", "last_foe", "spent", "attacks_owed"),
)


def stock_rules() -> RuleSet:
    """A rule set with the stock tables of gear, which every preset shares."""
    return next(iter(presets().values()))


def _picked(names: set[str], offered: Iterable[Named], had: Iterable[Named] = ()) -> tuple[Named, ...]:
    """The first of each name that is wanted and not already had."""
    wanted, found = names - {each.name for each in had}, dict[str, Named]()
    for each in offered:
        if each.name in wanted:
            found.setdefault(each.name, each)
    return tuple(found.values())


class Belongings(Struct, frozen=True):
    """The kinds of gear and the pictures that the party takes along, as another encounter may lack them."""

    weapons: tuple[WeaponKind, ...] = ()
    armors: tuple[ArmorKind, ...] = ()
    pictures: tuple[Picture, ...] = ()

    @classmethod
    def of(cls, battle: Battle) -> "Belongings":
        return cls(battle.rules.weapons, battle.rules.armors, battle.pictures)

    def __or__(self, other: "Belongings") -> "Belongings":
        return Belongings(self.weapons + other.weapons, self.armors + other.armors, self.pictures + other.pictures)

    def needed_by(self, figures: Sequence[Figure], rules: RuleSet, pictures: Iterable[Picture] = ()) -> "Belongings":
        """Just what the figures would lack under those rules and with those pictures."""
        return Belongings(
            _picked({each.kind for figure in figures for each in carried_weapons(figure)}, self.weapons, rules.weapons),
            _picked({figure.armor.kind for figure in figures}, self.armors, rules.armors),
            _picked({figure.portrait for figure in figures}, self.pictures, pictures),
        )

    def added_to(self, rules: RuleSet) -> RuleSet:
        if not (self.weapons or self.armors):
            return rules
        return replace(rules, weapons=rules.weapons + self.weapons, armors=rules.armors + self.armors)


def with_belongings(battle: Battle, figures: Sequence[Figure], belongings: Belongings) -> tuple[Battle, list[Figure]]:
    """The battle with whatever the figures need, and the figures without the spells that its rules do not list."""
    stock = stock_rules()
    needed = (belongings | Belongings(stock.weapons, stock.armors)).needed_by(figures, battle.rules, battle.pictures)
    listed = {spell.name for spell in battle.rules.spells}
    return (
        replace(battle, rules=needed.added_to(battle.rules), pictures=battle.pictures + needed.pictures),
        [replace(each, spells=tuple(name for name in each.spells if name in listed)) for each in figures],
    )


def in_place_of(figure: Figure, there: Figure) -> Figure:
    """The figure, with another's place and part in a battle."""
    return replace(figure, **{field: getattr(there, field) for field in _OF_ONE_BATTLE})


def unplaced(figure: Figure) -> Figure:
    """A figure as it is between battles: nowhere, and with no condition but being mounted."""
    side, mounted = MONSTERS if figure.monster else PARTY, figure.conditions & {"mounted"}
    nowhere = Figure(id=0, name="", side=side, at=(0, 0), hp=1, max_hp=1, conditions=mounted)
    return replace(in_place_of(figure, nowhere), powers=tuple(each for each in figure.powers if not each.during))
