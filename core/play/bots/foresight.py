"""What an action is likely to bring: the real rules run over a few typical falls of the dice."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from outflank.core.engine import rounds
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.dice import Dice, totals
from outflank.core.model.requests import Choice, Request, Roll, fits
from outflank.core.play.outcomes import falls_of

UNLIKELY = 0.06  # a line of play less likely than this is followed one way only
_GOLDEN = 0.618034
_Line = tuple[float, Scene, Pending, tuple[int, ...], bool]


class Ending(NamedTuple):
    chance: float
    scene: Scene
    hit: bool  # whether any roll on the way hit


@lru_cache(maxsize=1024)
def _typical(dice: Dice, soak: int, bands: tuple[int, ...], rough: bool) -> tuple[tuple[int, float], ...]:
    """A total for each band that the rule tells apart, or else a low, a middling and a high one.

    If `rough`, a lone face such as a natural 20 counts with the band beside it, and there is no middling total.
    """
    out_of = dice.sides**dice.count
    if bands:
        falls = [[total, ways] for total, ways in falls_of(dice, soak, bands)]
        for end, beside in ((0, 1), (-1, -2)) if rough else ():
            if len(falls) > 2 and falls[end][1] < UNLIKELY * out_of:
                falls[beside][1] += falls[end][1]
                del falls[end]
        return tuple((total, ways / out_of) for total, ways in falls)
    parts = 5 if dice.sides >= 20 else 2 if rough else 3
    found: dict[int, float] = {}
    for part in range(parts):
        passed = 0
        total = next(
            total for total, ways in totals(dice, soak) if (passed := passed + ways) > out_of * (part + 0.5) / parts
        )
        found[total] = found.get(total, 0) + 1 / parts
    return tuple(found.items())


class _Guess:
    """Follows one line of play through one step, and leaves the other falls of each die for later."""

    typed = False

    def __init__(self, line: _Line, later: list[_Line], wary_of: str | None, turn: int, rough: bool) -> None:
        self.chance, self._scene, self._pending, script, self._hit = line
        self._answers, self._asked = list(script), 0
        self._later, self._wary_of, self._turn, self._rough = later, wary_of, turn, rough

    def _next(self) -> int:
        self._asked += 1
        return self._answers[self._asked - 1]

    def _unanswered(self, request: Request) -> bool:
        if self._asked < len(self._answers) and not fits(request, self._answers[self._asked]):
            del self._answers[self._asked :]  # from a battle saved under a rule that has since been corrected
        return self._asked == len(self._answers)

    def roll(self, roll: Roll) -> int:
        if self._unanswered(roll):
            falls = _typical(roll.dice, roll.soak, roll.bands, self._rough)
            if self.chance < UNLIKELY:
                left = ((self._turn + self._asked) * _GOLDEN) % 1
                self._answers.append(
                    next((total for total, share in falls if (left := left - share) < 0), falls[-1][0])
                )
            else:
                for total, share in falls[1:]:
                    self._later.append(
                        (self.chance * share, self._scene, self._pending, (*self._answers, total), self._hit)
                    )
                self.chance *= falls[0][1]
                self._answers.append(falls[0][0])
        return self._next()

    def choose(self, choice: Choice) -> int:
        if self._unanswered(choice):
            hostile = choice.reaction and self._wary_of not in (None, self._scene[choice.figure].side)
            self._answers.append(0 if hostile else len(choice.options) - 1)
        return self._next()


def foresee(
    scene: Scene, pending: Pending, answers: Sequence[int] = (), wary: str | None = None, rough: bool = False
) -> list[Ending]:
    """Likely endings with their chances. Reactions are declined, except by the enemies of the `wary` side."""
    endings = []
    lines: list[_Line] = [(1.0, scene, pending, tuple(answers), False)]
    turn = 0
    while lines:
        chance, now, steps, _, hit = line = lines.pop()
        if not steps or steps[0].name == rounds.SETTLE:
            endings.append(Ending(chance, now, hit))
            continue
        turn += 1
        guess = _Guess(line, lines, wary, turn, rough)
        step = Step(now, guess, narrating=False)
        rest = run_step(step, steps)
        lines.append((guess.chance, step.scene, rest, (), hit or bool(step.hit)))
    return endings
