"""Rolls and choices at the table: seeded dice, typed dice and a person's answers."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice, Request, Roll, fits

EVERYONE = -1  # in place of the id of the figure whose dice are typed for one action


class Answer(Struct, frozen=True, array_like=True):
    value: int
    typed: bool = False


class Given(NamedTuple):
    request: Request
    answer: Answer | None  # None if it is to be rolled again


class NeedsAnswer(Exception):
    """Raised to drop a step that needs a person's answer. It is run again from its start once it has one."""

    def __init__(self, request: Request) -> None:
        self.request = request


def forced(roll: Roll, passes: bool) -> int | None:
    """The total that only just passes, or only just fails, if the roll can do that."""
    lowest, highest = roll.span
    if roll.need is not None:
        total = max(lowest, roll.need) if passes else min(highest, roll.need - 1)
    elif roll.most is not None:
        total = min(highest, roll.most) if passes else max(lowest, roll.most + 1)
    else:
        return None
    return total if lowest <= total <= highest else None


def check_answer(request: Request, value: int) -> None:
    if fits(request, value):
        return
    if isinstance(request, Choice):
        raise BadInput(f"there is no option of that number: this question has {len(request.options)}")
    lowest, highest = request.span
    less = f" less {request.soak} a die" if request.soak else ""
    raise BadInput(f"{request.dice}{less} cannot come to {value}: it runs from {lowest} to {highest}")


def _question(request: Request) -> object:
    """What makes two requests the same one, though the number needed may have changed."""
    return (request.why, request.dice, request.soak) if isinstance(request, Roll) else request


def typist(scene: Scene, roll: Roll) -> Figure | None:
    """The figure on real dice whose roll it is. A side's roll is typed if any of it is on real dice."""
    own = scene.get(roll.figure)
    rollers = [own] if own else (each for each in scene.figures if each.side == roll.side and each.able)
    return next((each for each in rollers if each.real_dice and not each.bot), None)


class TableSource:
    """The source for one run of one step. It repeats the answers so far, then rolls or waits.

    When an action is played over, it first uses up `kept`, the answers from the time before.
    """

    def __init__(
        self, scene: Scene, seed: int, drawn: int, answers: tuple[Answer, ...], by_hand: int | None, kept: list[Given]
    ) -> None:
        self._scene, self._seed, self._by_hand, self._kept = scene, seed, by_hand, kept
        self.drawn = drawn
        self.answers = list(answers)
        self.given: list[Given] = []
        self.typed = False

    def _answered(self, request: Request) -> bool:
        asked = len(self.given)
        # A battle saved at a prompt may hold answers to questions that a corrected rule no longer asks.
        if asked < len(self.answers) and not fits(request, self.answers[asked].value):
            del self.answers[asked:]
        if asked == len(self.answers):
            same = next((n for n, old in enumerate(self._kept) if _question(old.request) == _question(request)), None)
            if same is not None and (answer := self._kept.pop(same).answer):
                self.answers.append(answer)
        return asked < len(self.answers)

    def _next(self, request: Request) -> int:
        answer = self.answers[len(self.given)]
        self.given.append(Given(request, answer))
        self.typed |= answer.typed
        return answer.value

    def roll(self, roll: Roll) -> int:
        if not self._answered(roll):
            if roll.figure is not None and self._by_hand in (roll.figure, EVERYONE):
                raise NeedsAnswer(roll)
            if figure := typist(self._scene, roll):
                raise NeedsAnswer(replace(roll, figure=figure.id))
            self.answers.append(Answer(roll.thrown(self._seed, self.drawn)))
            self.drawn += roll.dice.count
        return self._next(roll)

    def choose(self, choice: Choice) -> int:
        if not self._answered(choice):
            option = choice.by_habit(self._scene[choice.figure])
            if option is None:
                raise NeedsAnswer(choice)
            self.answers.append(Answer(option))
        return self._next(choice)
