"""What an action is likely to bring: the real rules run over a few typical rolls of the dice."""

from typing import Final

from outflank.core.engine import rounds
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.requests import Choice, Request, Roll, fits
from outflank.core.play.odds.outcomes import UNLIKELY, typical_falls

_GOLDEN: Final = 0.618034


class Branch:
    """One way that things may go. It has ended when nothing is pending."""

    def __init__(self, chance: float, scene: Scene, pending: Pending, answers: list[int], hit: bool) -> None:
        self.chance = chance
        self.scene = scene
        self.pending = pending
        self.answers = answers  # for the first pending step
        self.hit = hit  # whether any roll on the way hit


class _BranchRunner:
    """Follows one line of play through one step, and leaves the other falls of each die for later."""

    def __init__(self, first: Branch, wary_of: str | None, rough: bool) -> None:
        self._line, self._later, self._wary_of, self._rough = first, [first], wary_of, rough
        self._turn, self._asked, self.typed = 0, 0, False

    def endings(self) -> list[Branch]:
        found = []
        while self._later:
            self._line = line = self._later.pop()
            while line.pending and line.pending[0].name != rounds.SETTLE:
                self._turn, self._asked = self._turn + 1, 0
                step = Step(line.scene, self, narrating=False)
                line.pending = run_step(step, line.pending)
                line.scene, line.answers, line.hit = step.scene, [], line.hit or step.hit is True
            found.append(line)
        return found

    def _next(self) -> int:
        self._asked += 1
        return self._line.answers[self._asked - 1]

    def _unanswered(self, request: Request) -> bool:
        answers = self._line.answers
        if self._turn == 1 and self._asked < len(answers) and not fits(request, answers[self._asked]):
            del answers[self._asked :]  # from a battle saved under a rule that has since been corrected
        return self._asked == len(answers)

    def roll(self, roll: Roll) -> int:
        if self._unanswered(roll):
            line, falls = self._line, typical_falls(roll.dice, roll.soak, roll.bands, self._rough)
            if line.chance < UNLIKELY:
                left = ((self._turn + self._asked) * _GOLDEN) % 1
                line.answers.append(next((total for total, share in falls if (left := left - share) < 0), falls[-1][0]))
            else:
                for total, share in falls[1:]:
                    self._later.append(
                        Branch(line.chance * share, line.scene, line.pending, [*line.answers, total], line.hit)
                    )
                line.chance *= falls[0][1]
                line.answers.append(falls[0][0])
        return self._next()

    def choose(self, choice: Choice) -> int:
        if self._unanswered(choice):
            hostile = choice.reaction and self._wary_of not in (None, self._line.scene[choice.figure].side)
            self._line.answers.append(0 if hostile else len(choice.options) - 1)
        return self._next()


def foresee(
    scene: Scene, pending: Pending, answers: tuple[int, ...] = (), wary: str | None = None, rough: bool = False
) -> list[Branch]:
    """Likely endings with their chances. Reactions are declined, except by the enemies of the `wary` side."""
    return _BranchRunner(Branch(1.0, scene, pending, list(answers), False), wary, rough).endings()
