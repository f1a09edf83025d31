"""Telling, before the work is done, that exact odds would take too long."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine.run import Pending
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.dice import D20
from outflank.core.model.requests import Roll
from outflank.core.play.odds.outcomes import Endings, EveryFall, Falls, branches, outcomes
from outflank.core.work import Work

FEW = 200  # falls of the dice, which are sooner counted than estimated


class TooManyFalls(BadInput):
    """The dice of an action can fall in more ways than its caller will wait for."""


class _Extremes(EveryFall):
    """A source that tries only the lowest and highest totals of damage. `ways` is how many falls each stands for."""

    def falls(self, roll: Roll) -> tuple[Falls, int]:
        falls, _ = super().falls(roll)
        if roll.bands or roll.dice == D20 or len(falls) < 2:
            return tuple((total, 1) for total, _ in falls), 1
        return ((falls[0][0], len(falls) // 2), (falls[-1][0], (len(falls) + 1) // 2)), 1


class _Wounds(NamedTuple):
    """States that differ only in the target's hit points. In `scene` it has all that it began with."""

    scene: Scene
    least: int
    most: int


def estimated_falls(scene: Scene, pending: Pending, enough: int) -> Work[int]:
    """About how many falls of the dice `outcomes` would run. It stops counting once they are over `enough`.

    Each step is run for one state of each kind, and counted for every wound that the target could have by then.
    """
    target, falls = scene.get(pending[0].target), 0
    waiting: dict[int, dict[tuple[Pending, object], _Wounds]] = {len(pending): {(pending, None): _Wounds(scene, 0, 0)}}
    while falls <= enough and (longest := max(waiting, default=0)):
        for (steps, _), state in waiting.pop(longest).items():
            tried = [(step.scene, rest, ways) for step, rest, ways, _ in branches(state.scene, steps, _Extremes())]
            worst = max(target.hp - after[target.id].hp for after, _, _ in tried) if target else 0
            for after, rest, ways in tried:
                falls += ways * (state.most - state.least + 1)
                least, most = state.least, state.most
                if target and (lost := target.hp - after[target.id].hp) > 0:
                    after = after.with_figure(replace(after[target.id], hp=target.hp), same_profile=True)
                    least, most = least + lost, min(most + worst, target.hp - 1)
                if least <= most:
                    alike = waiting.setdefault(len(rest), {})
                    known = alike.get((rest, after.battle), _Wounds(after, least, most))
                    alike[rest, after.battle] = _Wounds(known.scene, min(least, known.least), max(most, known.most))
            yield None
    return falls


def outcomes_within(scene: Scene, pending: Pending, most: int | None) -> Work[Endings]:
    """Works out `outcomes`, but raises `TooManyFalls` at the start if that would take over `most` falls of the dice."""
    work = outcomes(scene, pending)
    if most is not None:
        try:
            for _ in range(min(FEW, most)):
                yield next(work)
        except StopIteration as end:
            found: Endings = end.value
            return found
        if (yield from estimated_falls(scene, pending, most)) > most:
            raise TooManyFalls(f"the dice can fall in too many ways to count: the limit is {most:,}")
    return (yield from work)
