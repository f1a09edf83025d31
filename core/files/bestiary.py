"""The bestiary: the monsters that ship with the program, and the referee's own."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count, product
from string import ascii_uppercase

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.classic_tables import classic_tables
from outflank.core.files.fields import Fields
from outflank.core.files.figure_list import FigureList, Keys, figure_list_bytes, read_figure_list, unplaced_keys
from outflank.core.model.figure import Figure
from outflank.core.play.party.belongings import Belongings, stock_rules, unplaced
from outflank.core.play.setup.formation import LONGEST_STEM

FORMAT = 1
MOST_CREATURES = 1000


class Creature(Struct, frozen=True):
    """One entry of the bestiary."""

    figure: Figure
    rolled: bool = True  # whether each one has its hit points rolled

    @classmethod
    def like(cls, figure: Figure, rolled: bool) -> "Creature":
        """Make an entry of a figure, unhurt and without its place in a battle."""
        hp = 1 if rolled else figure.max_hp
        return cls(replace(unplaced(figure), hp=hp, max_hp=hp), rolled)

    @property
    def name(self) -> str:
        return self.figure.name

    @property
    def keys(self) -> Keys:
        """Its keys, as the bestiary's file holds them."""
        return {key: value for key, value in unplaced_keys(self.figure).items() if key != "hp" or not self.rolled}

    def called(self, name: str) -> "Creature":
        return replace(self, figure=replace(self.figure, name=name))


def _names_like(name: str) -> Iterator[str]:
    """Yield Goblin, Goblin B, Goblin C and so on. Numbers would be taken for those of figures on the board."""
    yield name
    for length in count(1):
        for letters in product(ascii_uppercase[1:], repeat=length):
            yield f"{name[:LONGEST_STEM].strip()} {''.join(letters)}"


class Bestiary(Struct, frozen=True):
    """The referee's own creatures, with the gear rows and portraits that they need."""

    creatures: tuple[Creature, ...] = ()
    belongings: Belongings = Belongings()

    def with_unique_names(self, new: Sequence[Creature]) -> list[Creature]:
        """Rename new creatures as needed, so that none shares a name with a different one, classics included."""
        taken, named = {each.name.lower(): each for each in (*classics(), *self.creatures)}, []
        for creature in new:
            tried = map(creature.called, _names_like(creature.name))
            named.append(next(each for each in tried if taken.setdefault(each.name.lower(), each) == each))
        return named

    def with_creatures(self, new: Sequence[Creature], belongings: Belongings, without: str = "") -> "Bestiary":
        """Add creatures, each replacing any with its name, and remove the one named `without`."""
        kept = (each for each in self.creatures if each.name != without)
        by_name = {each.name.lower(): each for each in (*kept, *new)}
        if len(by_name) > MOST_CREATURES:
            raise BadInput(f"the bestiary holds at most {MOST_CREATURES} creatures of your own")
        creatures = tuple(by_name[key] for key in sorted(by_name))
        needed = (belongings | self.belongings).needed_by([each.figure for each in creatures], stock_rules())
        return Bestiary(creatures, needed)


def _creature(keys: Keys, figure_of: Callable[[Keys], Figure]) -> Creature:
    return Creature.like(figure_of(keys), rolled="hp" not in keys and "max_hp" not in keys)


def _bestiary(fields: Fields) -> Bestiary:
    listed = FigureList(fields, FORMAT, "creature")
    return Bestiary().with_creatures(listed.each("creature", MOST_CREATURES, _creature), listed.belongings)


def read_bestiary(data: bytes) -> Bestiary:
    return read_figure_list(data, _bestiary)


def bestiary_bytes(bestiary: Bestiary) -> bytes:
    listed = [each.keys for each in bestiary.creatures]
    return figure_list_bytes({"format": FORMAT, "creature": listed}, bestiary.belongings)


@cache
def classics() -> tuple[Creature, ...]:
    """Return the monsters that ship with the program."""
    return _bestiary(Fields({"format": FORMAT, "creature": list(classic_tables().values())})).creatures
