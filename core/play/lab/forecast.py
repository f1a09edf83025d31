"""Each side's chance of winning, at the moments of a line of play where it may have changed."""

from collections.abc import Sequence

from outflank.core.play.game.game import Moment
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.estimates import Estimate, Z, chance
from outflank.core.play.lab.trial import Trial, Variant

MOST_POINTS = 40
STAGES = (20, 60, 200)  # fights; every point gets a rough answer before any gets a better one
ROUGH_Z = 3  # standard errors either way, until a point has had all its fights


def _open(moment: Moment) -> bool:
    battle = moment.battle
    return not battle.over and len({figure.side for figure in battle.figures if figure.able}) > 1


def turning_points(moments: Sequence[Moment], latest: bool = True) -> list[int]:
    """The indices of the moments to forecast: where rounds begin and, given room, where figures fall or are hurt."""
    last, found = len(moments) - 1, set[int]()
    rounds = [index for index in range(1, last + 1) if moments[index].battle.round > moments[index - 1].battle.round]
    eves = [index - 1 for index in rounds if not moments[index - 1].battle.round]
    stride = 1 << (len(rounds) // MOST_POINTS).bit_length()  # doubling keeps the points that are worked out already
    found.update(eves, rounds[::stride], [last] * latest)
    for kinds in (("down", "morale"), ("damage",)):
        more = {index for index, moment in enumerate(moments) if any(each.kind in kinds for each in moment.events)}
        if len(found | more) <= MOST_POINTS:
            found |= more
    return [index for index in sorted(found) if _open(moments[index])]


class Forecast:
    def __init__(self) -> None:
        self._trials: dict[int, Trial] = {}  # by the id of the moment, which the trial keeps alive

    def follow(self, moments: Sequence[Moment], latest: bool = True) -> None:
        """Sets the line of play to forecast. Without `latest`, its end is left out, as it is about to move on."""
        before, self._trials = self._trials, {}
        for moment in (moments[index] for index in turning_points(moments, latest)):
            known = before.get(id(moment))
            self._trials[id(moment)] = known or Trial([Variant("", moment)], odds_side(moment.battle), 0)

    def next_trial(self) -> Trial | None:
        """The least known point, and of those the latest, made ready for its next stage."""
        unsure = (each for each in reversed(self._trials.values()) if each.done < STAGES[-1] and not each.fault)
        trial = min(unsure, key=lambda each: each.done, default=None)
        if trial:
            trial.fights = next(fights for fights in STAGES if fights > trial.done)
        return trial

    @property
    def fault(self) -> str:
        return next((trial.fault for trial in self._trials.values() if trial.fault), "")

    def needs(self, trial: Trial) -> bool:
        return trial in self._trials.values()

    def points(self, moments: Sequence[Moment]) -> dict[int, dict[str, Estimate]]:
        """Each side's chance of winning, by the index of the moment. A fight that is over needs no guessing."""
        found = {}
        for index, moment in enumerate(moments):
            trial, battle = self._trials.get(id(moment)), moment.battle
            if battle.over:
                found[index] = {side: Estimate(*[float(side == battle.winner)] * 3) for side in battle.sides}
            elif trial and trial.done >= STAGES[0]:
                # Of so many points, some would miss a 95% interval, and after a few fights by a long way.
                z = Z if trial.done >= STAGES[-1] else ROUGH_Z
                found[index] = {side: chance(trial.tally.winners[side], trial.done, z) for side in battle.sides}
        return found
