"""The game in play: a row of moments, a cursor, and the lines of play that were left for this one."""

import secrets
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.run import run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import refusal
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, Battle, Event, Memory
from outflank.core.model.dice import D20
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice, Request, Roll
from outflank.core.play.lines import Line, shared
from outflank.core.play.table import Answer, Table, Waiting, check_answer
from outflank.core.rules.rulesets import scene_of


class Pause(Struct, frozen=True, omit_defaults=True):
    """A step that is waiting for an answer."""

    request: Request
    answers: tuple[Answer, ...] = ()
    told: int = 0  # how many of the step's events are in the log already
    by_hand: int | None = None  # the figure whose dice are being typed


class Moment(Struct, frozen=True):
    battle: Battle
    label: str = ""
    events: tuple[Event, ...] = ()
    # Dice come from the seed in a fixed row, so undoing and trying again finds the same ones.
    drawn: int = 0
    pause: Pause | None = None
    by_bot: bool = False


def _who_is_left(battle: Battle) -> list[tuple[int, str]]:
    return [(figure.id, figure.side) for figure in battle.figures if figure.able]


def new_seed() -> int:
    return secrets.randbits(48)


class Game:
    def __init__(
        self, moments: Sequence[Moment], seed: int, cursor: int = 0, line: int = 1, others: Sequence[Line] = ()
    ) -> None:
        self.moments = list(moments)  # of the current line
        self.line = line
        self.others = list(others)
        self.seed = seed
        self.cursor = cursor
        self._scene: Scene | None = None
        self._visiting = self.can_redo  # in the past, and not by undoing

    @classmethod
    def of(cls, battle: Battle, seed: int) -> "Game":
        return cls([Moment(battle)], seed)

    @property
    def moment(self) -> Moment:
        return self.moments[self.cursor]

    @property
    def battle(self) -> Battle:
        return self.moment.battle

    @property
    def scene(self) -> Scene:
        if self._scene is None or self._scene.battle is not self.battle:
            self._scene = scene_of(self.battle)
        return self._scene

    @property
    def request(self) -> Request | None:
        return self.moment.pause.request if self.moment.pause else None

    @property
    def log(self) -> list[Event]:
        return [event for moment in self.moments[: self.cursor + 1] for event in moment.events]

    @property
    def can_undo(self) -> bool:
        return self.cursor > 0

    @property
    def can_redo(self) -> bool:
        return self.cursor < len(self.moments) - 1

    def undo(self) -> None:
        self.cursor -= self.can_undo

    def redo(self) -> None:
        self.cursor += self.can_redo

    def go_to(self, index: int) -> None:
        """Visit a moment of the current line. Whatever is done there, the line is kept."""
        self.cursor = max(0, min(index, len(self.moments) - 1))
        self._visiting = self.can_redo

    @property
    def lines(self) -> list[Line]:
        """The current line among the others, oldest first."""
        return sorted([Line(self.line, self.moments), *self.others], key=lambda line: line.number)

    def switch_line(self, number: int) -> None:
        """Go to the end of a line."""
        if number != self.line:
            wanted = self._other(number)
            self._keep_line()
            self.forget_line(number)
            self.line, self.moments = number, list(wanted.moments)
        self.go_to(len(self.moments))

    def forget_line(self, number: int) -> None:
        gone = self._other(number)
        self.others = [line for line in self.others if line is not gone]

    def _other(self, number: int) -> Line:
        for line in self.others:
            if line.number == number:
                return line
        raise Illegal(f"There is no other line {number}")

    def act(self, action: Action, d20: int | None = None) -> None:
        """Take an action. With `d20`, that is its first roll, and the figure's other dice are asked for."""
        self._must_be_free()
        if reason := refusal(self.scene, action):
            raise Illegal(reason.text)
        if d20 is not None:
            check_answer(Roll(D20, "", ""), d20)
        label = f"{self.scene[action.figure].name}: {self.scene.rules.verbs[action.name].label(self.scene, action)}"
        begun = replace(self.battle, pending=(action, Action(rounds.SETTLE, action.figure)))
        moment = self._run(Moment(begun, label, drawn=self.moment.drawn), None if d20 is None else action.figure)
        asked = moment.pause.request if moment.pause else None
        if d20 is not None and isinstance(asked, Roll) and asked.dice == D20:
            moment = self._resume(moment, Answer(d20, typed=True))
        self._record(moment)

    def answer(self, value: int | None, remember: bool = False) -> None:
        """Answer the request with an option's index or a typed total. None rolls the dice, or declines.

        With `remember`, the answer to a reaction becomes the figure's habit.
        """
        moment, request = replace(self.moment, events=()), self.request
        if request is None:
            raise Illegal("Nothing is waiting for an answer")
        if value is not None:
            check_answer(request, value)
            answer = Answer(value, typed=isinstance(request, Roll))
        elif isinstance(request, Roll):
            table = Table(self.scene, self.seed, moment.drawn, (), None)
            answer = Answer(table.throw(request))
            moment = replace(moment, drawn=table.drawn)
        else:
            answer = Answer(len(request.options) - 1)
        if remember and isinstance(request, Choice) and request.reaction:
            habit = self.scene[request.figure].with_habit(request.rule, "never" if answer.value else "always")
            moment = replace(moment, battle=self.scene.with_figure(habit).battle)
        label = request.why if isinstance(request, Roll) else request.options[answer.value]
        self._record(self._resume(replace(moment, label=label), answer))

    def as_bot(self, deed: Callable[[], None], why: Event | None, memories: tuple[Memory, ...]) -> None:
        """Make one moment by `deed`, and keep in it the bot's reason and what it remembers."""
        deed()
        made = self.moment
        events = (why, *made.events) if why else made.events
        battle = replace(made.battle, memories=memories)
        self.moments[self.cursor] = replace(made, battle=battle, events=events, by_bot=True)
        self._rejoin()

    def hand_over(self, label: str, figures: tuple[Figure, ...]) -> None:
        """Change who plays whom. No rule minds that, so it can be done while a question is open."""
        if figures != self.battle.figures:
            note = (Event("edit", f"{label}.", round=self.battle.round),) if self.battle.round else ()
            self._record(
                Moment(replace(self.battle, figures=figures), label, note, self.moment.drawn, self.moment.pause)
            )

    def edit(self, label: str, battle: Battle) -> None:
        """The referee's own change, which is a moment like any other."""
        self._must_be_free()
        if battle == self.battle:
            return
        note = (Event("edit", f"Referee: {label}.", round=battle.round),) if self.battle.round else ()
        if battle.over and _who_is_left(battle) == _who_is_left(self.battle):
            self._record(Moment(battle, label, note, self.moment.drawn))  # the result stands, and is not told again
        else:
            self._begin(label, replace(battle, over=False, winner=None), rounds.SETTLE, note)

    def fight(self) -> None:
        """Start the fight, or go back to one that set-up interrupted."""
        self._must_be_free()
        if len(rounds.able_sides(self.scene)) < 2:
            raise Illegal("A fight needs able figures on two sides")
        battle = replace(self.battle, fighting=True, over=False, winner=None)
        self._begin("Fight", battle, rounds.SETTLE if battle.round else rounds.NEW_ROUND)

    def set_up(self) -> None:
        self._must_be_free()
        if self.battle.fighting:
            self._record(Moment(replace(self.battle, fighting=False), "Set up", drawn=self.moment.drawn))

    def start_again(self) -> None:
        """Back to the set-up from before the first round. The dice go on, so the next fight differs."""
        before = [each.battle for each in self.moments[: self.cursor + 1] if not (each.battle.round or each.pause)]
        if not before or not (self.battle.round or self.battle.fighting):
            raise Illegal("No fight has begun")
        note = Event("edit", "Everything is put back as it was before the fight.")
        self._record(Moment(before[-1], "Start again", (note,), self.moment.drawn))

    def end_turn(self) -> None:
        self._must_be_free()
        if self.battle.turn is None:
            raise Illegal("No turn is under way")
        self._begin("End turn", self.battle, rounds.NEXT_TURN)

    def _must_be_free(self) -> None:
        if self.request:
            raise Illegal("Answer the question first, or undo")

    def _begin(self, label: str, battle: Battle, task: str, events: tuple[Event, ...] = ()) -> None:
        self._record(self._run(Moment(replace(battle, pending=(Action(task),)), label, events, self.moment.drawn)))

    def _record(self, moment: Moment) -> None:
        left = self.moments[self.cursor + 1 :]
        # One action undone, with any questions that it asked, is a slip and not worth a line.
        if left and (self._visiting or not all(each.pause for each in left[:-1])):
            self._keep_line()
            self.line = 1 + max(line.number for line in self.others)
        self.moments[self.cursor + 1 :] = [moment]
        self.go_to(self.cursor + 1)
        self._rejoin()

    def _keep_line(self) -> None:
        """Put the current line with the others, unless one of them holds the whole of it."""
        if all(shared(self.moments, line.moments) < len(self.moments) for line in self.others):
            self.others.append(Line(self.line, tuple(self.moments)))

    def _rejoin(self) -> None:
        """The same deed meets the same dice, so a line that is played over again is shared, not doubled."""
        now = self.cursor
        for line in self.others:
            if shared(self.moments, line.moments) >= now < len(line.moments) and line.moments[now] == self.moment:
                self.moments[now] = line.moments[now]
                if len(line.moments) == len(self.moments):
                    self.forget_line(line.number)
                    self.line = min(self.line, line.number)
                    return

    def _resume(self, moment: Moment, answer: Answer) -> Moment:
        assert moment.pause is not None
        pause = moment.pause
        return self._run(moment, pause.by_hand, (*pause.answers, answer), pause.told)

    def _run(
        self, moment: Moment, by_hand: int | None = None, answers: tuple[Answer, ...] = (), told: int = 0
    ) -> Moment:
        """Resolve pending steps until none is left or one has to wait."""
        pending, drawn, events = moment.battle.pending, moment.drawn, list(moment.events)
        scene, pause = scene_of(replace(moment.battle, pending=())), None
        while pending and not pause:
            if pending[0].name == rounds.SETTLE:
                by_hand = None
            table = Table(scene, self.seed, drawn, answers, by_hand)
            step = Step(scene, table)
            try:
                pending, scene = run_step(step, pending), step.scene
            except Waiting as waiting:
                pause = Pause(waiting.request, tuple(table.answers), len(step.events), by_hand)
            events += step.events[told:]
            drawn, answers, told = table.drawn, (), 0
        return Moment(replace(scene.battle, pending=pending), moment.label, tuple(events), drawn, pause)
