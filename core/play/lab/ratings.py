"""Rating every waiting group of a level against the party as it stands."""

from typing import NamedTuple

from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.play.game.game import Moment
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.estimates import Estimate
from outflank.core.play.lab.looks import Looks
from outflank.core.play.lab.rooms import encounter_of
from outflank.core.play.lab.trial import Trial, Variant
from outflank.core.play.setup.groups import groups_of

LOOKS = Looks(200)


def _danger(wins: float, death: float) -> str:
    return "deadly" if wins < 0.35 else "even" if wins < 0.7 else "risky" if death >= 0.25 else "easy"


class Rating(NamedTuple):
    """How the party fares against one group."""

    group: str
    at: Square  # where to mark the map
    fights: int
    wins: Estimate
    death: Estimate  # the chance that anyone in the party dies
    wipe: Estimate

    @property
    def danger(self) -> str:
        """One word for it: easy, risky, even or deadly."""
        return _danger(self.wins.value, self.death.value)

    @property
    def clear(self) -> bool:
        """Whether the word would be the same at the worst and at the best that the intervals allow."""
        return _danger(self.wins.low, self.death.high) == _danger(self.wins.high, self.death.low)

    @property
    def final(self) -> bool:
        """Whether the group is to get no more fights."""
        return self.fights >= LOOKS.most or (self.fights in LOOKS.counts and self.clear)


class RoomSurvey:
    """The trials that rate every waiting group against the party as it stands in one moment."""

    def __init__(self, moment: Moment) -> None:
        self.moment, side = moment, odds_side(moment.battle)
        groups = [each for each in groups_of(moment.battle) if each.waiting and each.side != side]
        self._places = {each.name: next(one.at for one in each.figures if one.fit) for each in groups}
        self.trials: dict[str, Trial] = {}  # by group, each made when its turn first comes
        self.refusals: dict[str, str] = {}  # why a group cannot be rated

    @property
    def progress(self) -> float:
        """How far it has got, from 0 to 1."""
        fights = sum(LOOKS.most if each.final else each.fights for each in self.ratings().values())
        return fights / (LOOKS.most * max(1, len(self._places) - len(self.refusals)))

    @property
    def groups(self) -> list[str]:
        return list(self._places)

    def next_trial(self) -> Trial | None:
        """The least known group's trial, made ready for its next look; None when every rating is final."""
        battle = self.moment.battle
        for name in [each for each in self._places if each not in self.trials and each not in self.refusals]:
            try:
                start = Variant(name, Moment(encounter_of(battle, name)))
                return self.trials.setdefault(name, Trial([start], odds_side(battle), LOOKS.after(0), z=LOOKS.z()))
            except BadInput as error:
                self.refusals[name] = str(error)
        unsure = (self.trials[name] for name, rating in self.ratings().items() if not rating.final)
        if trial := min(unsure, key=lambda each: each.done, default=None):
            trial.fights = LOOKS.after(trial.done)
        return trial

    def ratings(self) -> dict[str, Rating]:
        """The rating of each group that has had its first fights, by name."""
        return {
            name: Rating(
                name, self._places[name], each.done, each.tally.wins(each.party), each.tally.death, each.tally.wipe
            )
            for name, each in self.trials.items()
            if each.done >= LOOKS.after(0)
        }
