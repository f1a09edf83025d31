"""How many of one monster make a fight even, or keep the risk of a death under a limit."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine.hostility import opposed
from outflank.core.english import kind_of
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.model.figure import FRESH, Figure
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.estimates import Estimate, Z, chance
from outflank.core.play.lab.trial import USUAL_SEED, Trial, check_start, variant_of
from outflank.core.play.setup.edits import without
from outflank.core.play.setup.formation import Band, with_copies

MOST = 60  # of the monster, unless there are more already
FIRST_LOOK = 16  # fights
SURE = 3  # standard errors; more than usual, since the search looks again and again


class Kind(NamedTuple):
    """Figures of one side whose names differ only by a number."""

    side: str
    name: str


def _kind_of(figure: Figure) -> Kind:
    return Kind(figure.side, kind_of(figure.name))


def kinds(battle: Battle, party: str) -> dict[Kind, list[Figure]]:
    """The party's able enemies, the most numerous first."""
    found: dict[Kind, list[Figure]] = {}
    for figure in battle.figures:
        if figure.able and opposed(figure.side, party):
            found.setdefault(_kind_of(figure), []).append(figure)
    return dict(sorted(found.items(), key=lambda entry: -len(entry[1])))


def with_count(battle: Battle, kind: Kind, count: int) -> Battle:
    """The battle with so many of a kind.

    The last are removed first, and a leader last. Newcomers copy the others in turn, and form up beside them.
    """
    there = [each for each in battle.figures if each.able and _kind_of(each) == kind]
    for figure in sorted(there, key=lambda each: not each.leader)[count:]:
        battle = without(battle, figure.id)
    models = [each for each in there if not each.leader] or there
    for number in range(count - len(there)):
        model = models[number % len(models)]
        fresh = replace(model, hp=model.max_hp, leader=False, marks=(), spent=FRESH, conditions=frozenset(), applied=())
        battle = with_copies(battle, Band(fresh, 1, (fresh.hp,)), model.at, USUAL_SEED, model.facing)
    return battle


class Balance:
    """A search over the number. `limit` is the greatest risk of a death to allow; None asks for an even fight."""

    def __init__(self, start: Moment, party: str, kind: Kind, limit: float | None, fights: int) -> None:
        check_start(start.battle)
        enemies = kinds(start.battle, party)
        self.start, self.party, self.kind, self.limit, self.fights = start, party, kind, limit, fights
        self.present = len(enemies[kind])
        self.fewest, self.most = int(len(enemies) == 1), max(MOST, self.present)
        self.trials: dict[int, Trial] = {}
        self.settled = False

    @property
    def target(self) -> float:
        return 0.5 if self.limit is None else self.limit

    def measure(self, count: int, z: float = Z) -> Estimate:
        """The party's chance to win, or to lose a member."""
        tally = self.trials[count].tally
        return chance(tally.winners[self.party] if self.limit is None else tally.deadly, tally.fights, z)

    def wins_and_death(self, count: int) -> tuple[Estimate, Estimate]:
        """The chances of a win and of a death, to show. A run that may stop once it looks clear has wider intervals."""
        tally = self.trials[count].tally
        z = Z if tally.fights >= self.fights else SURE
        return chance(tally.winners[self.party], tally.fights, z), chance(tally.deadly, tally.fights, z)

    @property
    def tried(self) -> list[int]:
        return sorted(count for count, trial in self.trials.items() if trial.done)

    @property
    def bracket(self) -> tuple[int | None, int | None]:
        """The most that are known to be few enough, and the fewest that are known to be too many."""
        way = -1 if self.limit is None else 1
        many = next((count for count in self.tried if way * (self.measure(count).value - self.target) > 0), None)
        return max((count for count in self.tried if many is None or count < many), default=None), many

    @property
    def answer(self) -> int | None:
        few, many = self.bracket
        if self.limit is not None:
            return few
        found = (count for count in (few, many) if count is not None)
        return min(found, key=lambda count: abs(self.measure(count).value - 0.5), default=None)

    def _next_count(self) -> int | None:
        few, many = self.bracket
        if many is None:
            return self.present if few is None else min(self.most, few + 1 + few // 2) if few < self.most else None
        if few is None:
            return max(self.fewest, many // 2) if many > self.fewest else None
        return (few + many) // 2 if many - few > 1 else None

    def searching(self) -> Iterator[Trial]:
        """Yields the trials to run. Each must be run to its end before the next is asked for."""
        while True:
            if (count := self._next_count()) is not None:
                yield from self._probing(count)
                continue
            closest = [self.trials[each] for each in self.bracket if each is not None]
            unsure = [trial for trial in closest if trial.done < self.fights]
            if not unsure:
                self.settled = True
                return
            # The full count of fights may move the bracket, and the search then goes on.
            for trial in unsure:
                trial.fights = self.fights
                yield trial

    def _probing(self, count: int) -> Iterator[Trial]:
        """Yields a trial of one number, with only as many fights as it takes to tell it from the target."""
        try:
            battle = with_count(self.start.battle, self.kind, count)
        except BadInput:
            self.most = count - 1  # no room
            return
        self.trials[count] = trial = Trial([variant_of(str(count), self.start, battle)], self.party, 0)
        while not trial.done or (trial.done < self.fights and self.measure(count, SURE).holds(self.target)):
            trial.fights = min(self.fights, max(FIRST_LOOK, 2 * trial.done))
            yield trial
