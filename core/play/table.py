"""Rolls and choices at the table: seeded dice, typed dice and a person's answers."""

from msgspec import Struct

from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.dice import seeded_die
from outflank.core.model.requests import Choice, Request, Roll


class Answer(Struct, frozen=True, array_like=True):
    value: int
    typed: bool = False


class Waiting(Exception):
    """Drops the step. It is run again from its start once the request has an answer."""

    def __init__(self, request: Request) -> None:
        self.request = request


def span(roll: Roll) -> tuple[int, int]:
    dice = roll.dice
    return dice.count + dice.plus, dice.count * max(1, dice.sides - roll.soak) + dice.plus


def _fits(request: Request, value: int) -> bool:
    lowest, highest = span(request) if isinstance(request, Roll) else (0, len(request.options) - 1)
    return lowest <= value <= highest


def check_answer(request: Request, value: int) -> None:
    if _fits(request, value):
        return
    if isinstance(request, Choice):
        raise BadInput(f"there is no option {value}")
    lowest, highest = span(request)
    less = f" less {request.soak} a die" if request.soak else ""
    raise BadInput(f"{request.dice}{less} cannot come to {value}: it runs from {lowest} to {highest}")


class Table:
    """The source for one run of one step. It repeats the answers so far, then rolls or waits."""

    def __init__(self, scene: Scene, seed: int, drawn: int, answers: tuple[Answer, ...], by_hand: int | None) -> None:
        self._scene, self._seed, self._by_hand = scene, seed, by_hand
        self._asked = 0
        self.drawn = drawn
        self.answers = list(answers)
        self.typed = False

    def throw(self, roll: Roll) -> int:
        first, dice = self.drawn, roll.dice
        self.drawn += dice.count
        faces = (seeded_die(self._seed, number, dice.sides) for number in range(first, self.drawn))
        return sum(max(1, face - roll.soak) for face in faces) + dice.plus

    def _answered(self, request: Request) -> bool:
        # A battle saved at a prompt may hold answers to questions that a corrected rule no longer asks.
        if self._asked < len(self.answers) and not _fits(request, self.answers[self._asked].value):
            del self.answers[self._asked :]
        return self._asked < len(self.answers)

    def _next(self) -> int:
        answer = self.answers[self._asked]
        self._asked += 1
        self.typed |= answer.typed
        return answer.value

    def roll(self, roll: Roll) -> int:
        if not self._answered(roll):
            if roll.figure is not None and roll.figure == self._by_hand:
                raise Waiting(roll)
            self.answers.append(Answer(self.throw(roll)))
        return self._next()

    def choose(self, choice: Choice) -> int:
        if not self._answered(choice):
            habit = self._scene[choice.figure].habit(choice.rule) if choice.reaction else "ask"
            if habit == "ask":
                raise Waiting(choice)
            self.answers.append(Answer(0 if habit == "always" else len(choice.options) - 1))
        return self._next()
