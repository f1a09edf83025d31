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
from outflank.core.play.lab.estimates import Estimate
from outflank.core.play.lab.looks import Looks
from outflank.core.play.lab.trial import USUAL_SEED, Trial, check_start, variant_of
from outflank.core.play.setup.edits import without
from outflank.core.play.setup.formation import Band, with_copies

MOST = 60  # of the monster, unless there are more already
NEAR = 0.1  # of a half, for a fight to be called even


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
        if kind not in enemies:
            raise BadInput("no enemy is awake and able to fight, so there is no number to change")
        self.start, self.party, self.kind, self.limit, self.fights = start, party, kind, limit, fights
        self.present = len(enemies[kind])
        self.fewest, self.most = int(len(enemies) == 1), max(MOST, self.present)
        self.trials: dict[int, Trial] = {}
        self.settled = False
        self._looks = Looks(fights)

    @property
    def target(self) -> float:
        return 0.5 if self.limit is None else self.limit

    def measure(self, count: int) -> Estimate:
        """The party's chance to win, or to lose a member."""
        tally = self.trials[count].tally
        return tally.wins(self.party) if self.limit is None else tally.death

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

    def is_even(self, count: int) -> bool:
        """Whether a number is known to make the fight about even."""
        wins = self.measure(count)
        return self.limit is None and wins.low >= 0.5 - NEAR and wins.high <= 0.5 + NEAR

    @property
    def in_doubt(self) -> list[int]:
        """Those of the two numbers nearest to the aim whose intervals leave the answer open."""
        nearest, best = [count for count in self.bracket if count is not None], self.answer
        either_side = [count for count in nearest if self.measure(count).holds(self.target)]
        if self.limit is not None or best is None:
            return either_side
        if self.is_even(best):
            return []
        furthest = max(0.5 - self.measure(best).low, self.measure(best).high - 0.5)
        others = (self.measure(count) for count in nearest if count != best)
        return nearest if any(max(each.low - 0.5, 0.5 - each.high) <= furthest for each in others) else either_side

    def searching(self) -> Iterator[Trial]:
        """Yields the trials to run, a look at a time. Each must be run to its end before the next is asked for.

        A few fights for each number close in on the answer, and only the two nearest get more. That may move the
        bracket, and the search then goes on.
        """
        while True:
            if (count := self._next_count()) is not None:
                try:
                    variant = variant_of(str(count), self.start, with_count(self.start.battle, self.kind, count))
                except BadInput:
                    self.most = count - 1  # no room
                    continue
                trial = self.trials[count] = Trial([variant], self.party, z=self._looks.z())
            elif unsure := [self.trials[each] for each in self.in_doubt if self.trials[each].done < self.fights]:
                trial = min(unsure, key=lambda each: each.done)
            else:
                self.settled = True
                return
            trial.fights = self._looks.after(trial.done)
            yield trial
