"""Play at the table: actions, dice and answers, each of which makes one moment."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.run import Pending
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, Battle, Event, Initiative, Memory
from outflank.core.model.dice import D20
from outflank.core.model.requests import Choice, Request, Roll
from outflank.core.play.game import table_steps
from outflank.core.play.game.history import History
from outflank.core.play.game.lines import Line
from outflank.core.play.game.moments import (
    ActionRecord,
    Moment,
    TurnTest,
    run,
)
from outflank.core.play.game.override import FREE_MODIFIER
from outflank.core.play.game.sides import players_side
from outflank.core.play.game.table_source import EVERYONE, Answer, check_answer
from outflank.core.rules.rulesets import scene_of

KEEP_TURN = Action(table_steps.KEEP)


def standing_events(moments: Sequence[Moment]) -> list[Event]:
    """The log without what a changed roll undid: the `amount` of an edit is how many lines before it are void."""
    events: list[Event] = []
    for event in (event for moment in moments for event in moment.events):
        if event.kind == "edit" and event.amount > 0:
            events[-event.amount :] = [each for each in events[-event.amount :] if each.kind in ("edit", "note")]
        events.append(event)
    return events


class Table(History):
    """A history that is played on by the rules, with the seed of its dice. `Game` adds the referee."""

    def __init__(
        self, moments: Sequence[Moment], seed: int, cursor: int = 0, line: int = 1, others: Sequence[Line] = ()
    ) -> None:
        super().__init__(moments, cursor, line, others)
        self.seed = seed
        self.passes_over: TurnTest | None = None  # picks turns to end at once, though the rules would wait in them
        self._scene: Scene | None = None
        self._latest: Scene | None = None  # the last that was made, whose caches the next takes over
        self._action_records: dict[tuple[int, int], ActionRecord | None] = {}

    @property
    def battle(self) -> Battle:
        return self.moment.battle

    @property
    def scene(self) -> Scene:
        if self._scene is None or self._scene.battle is not self.battle:
            self._scene = self._latest = scene_of(self.battle, self._latest)
        return self._scene

    @property
    def request(self) -> Request | None:
        return self.moment.pause.request if self.moment.pause else None

    @property
    def fight_on(self) -> bool:
        """Whether a fight has begun and not ended, even if a question or set-up interrupts it."""
        return (self.battle.fighting or self.battle.round > 0) and not self.battle.over

    @property
    def log(self) -> list[Event]:
        return standing_events(self.moments[: self.cursor + 1])

    @property
    def initiative(self) -> Initiative:
        """This round's dice. They are in the log and not in the battle, as only their order is for a rule to read."""
        past = (self.moments[index] for index in range(self.cursor, -1, -1) if self.battle.round)
        rolled = (event.initiative for moment in past for event in reversed(moment.events))
        return next((each for each in rolled if each is not None), ())

    def check_not_iron(self) -> None:
        if self.iron:
            raise Illegal("Iron mode has no referee: the rules and the dice stand")

    # Playing

    def act(
        self,
        action: Action,
        d20: int | None = None,
        turn: Scene | None = None,
        keep: bool = False,
        by_hand: bool = False,
    ) -> None:
        """Take an action. With `d20`, that is its first roll, and the figure's other dice are asked for.

        With `by_hand`, everyone's dice for it are asked for.
        With `turn`, one of `pace.turns_ahead`, the turns before that one are ended first. With `keep`, as for a
        person at the window, the turn lasts until it is ended, even if nobody has anything left to do in it.
        """
        self._check_no_question()
        if any(each.rule == FREE_MODIFIER for each in action.modifiers):
            self.check_not_iron()
        turn = turn or self.scene
        if reason := refusal(turn, action):
            raise Illegal(reason.text)
        now = *[KEEP_TURN] * keep, action, Action(rounds.SETTLE, action.figure)
        pending = now if turn is self.scene else table_steps.ordered(len(turn.battle.turns), [action], keep)
        self._take(self._label(action), pending, EVERYONE if by_hand else None if d20 is None else action.figure, d20)

    def _take(
        self, label: str, pending: Pending, by_hand: int | None, d20: int | None, events: tuple[Event, ...] = ()
    ) -> None:
        """Resolve steps, asking for the dice of the figure `by_hand`. `d20` is its first roll, if known."""
        if d20 is not None:
            check_answer(Roll(D20, "", ""), d20)
        record = ActionRecord(replace(self.battle, pending=pending), by_hand)
        moment, record = self._run(Moment(record.start, label, events, self.moment.drawn), record)
        asked = moment.pause.request if moment.pause else None
        if d20 is not None and isinstance(asked, Roll) and (asked.dice, asked.figure) == (D20, by_hand):
            moment, record = self._run(moment, record, Answer(d20, typed=True))
        self._make(moment, record)

    def _label(self, action: Action) -> str:
        return f"{self.scene[action.figure].name}: {self.scene.rules.verbs[action.name].label(self.scene, action)}"

    def answer(self, value: int | None, remember: bool = False) -> None:
        """Answer the request with an option's index or a typed total. None rolls the dice, or declines.

        With `remember`, the answer to a reaction becomes the figure's habit.
        """
        self._make(*self._answered(self.moment, self._action_record, value, remember))

    def _answered(
        self, moment: Moment, record: ActionRecord | None, value: int | None, remember: bool
    ) -> tuple[Moment, ActionRecord | None]:
        if moment.pause is None:
            raise Illegal("Nothing is waiting for an answer")
        request = moment.pause.request
        moment = replace(moment, events=())
        if value is not None:
            check_answer(request, value)
            answer = Answer(value, typed=isinstance(request, Roll))
        elif isinstance(request, Roll):
            answer = Answer(request.thrown(self.seed, moment.drawn))
            moment = replace(moment, drawn=moment.drawn + request.dice.count)
        else:
            answer = Answer(len(request.options) - 1)
        if remember and isinstance(request, Choice) and request.reaction:
            habit = self.scene[request.figure].with_habit(request.rule, "never" if answer.value else "always")
            moment = replace(moment, battle=self.scene.with_figure(habit).battle)
        label = request.why if isinstance(request, Roll) else request.options[answer.value]
        moment, done = self._run(replace(moment, label=label), record or ActionRecord(moment.battle), answer)
        return moment, record and done

    def _agreed(self, remember: bool) -> tuple[Moment, ActionRecord | None] | None:
        """The moment after a yes to the open reaction, if its figure's d20 is then the next die to be rolled."""
        pause = self.moment.pause
        if not (pause and isinstance(choice := pause.request, Choice) and choice.reaction):
            return None
        by_hand = replace(self.moment, pause=replace(pause, by_hand=choice.figure))
        moment, record = self._answered(by_hand, self._action_record, 0, remember)
        asked = moment.pause.request if moment.pause and moment.drawn == by_hand.drawn else None
        return (
            (moment, record) if isinstance(asked, Roll) and (asked.dice, asked.figure) == (D20, choice.figure) else None
        )

    @property
    def leads_to_a_d20(self) -> bool:
        """Whether the open question is a reaction, such as a fend, that begins with its figure's d20."""
        return self._agreed(False) is not None

    def agree(self, d20: int, remember: bool = False) -> None:
        """Say yes to such a reaction and give its d20, in one moment. The figure's other dice are asked for."""
        if (agreed := self._agreed(remember)) is None:
            raise Illegal("That question takes no d20")
        check_answer(Roll(D20, "", ""), d20)
        (moment, record), before = agreed, self.moment.pause
        if before and moment.pause and before.by_hand is not None:  # the action that it interrupts keeps its real dice
            moment = replace(moment, pause=replace(moment.pause, by_hand=before.by_hand))
        moment, done = self._run(moment, record or ActionRecord(moment.battle), Answer(d20, typed=True))
        self._make(moment, record and done)

    def end_turn(self, and_idle: bool = False) -> None:
        """With `and_idle`, a turn that no person has used takes with it the idle turns of people that follow it.

        Ending another side's turn never passes over one of the players'.
        """
        self._check_no_question()
        if (turn := self.battle.turn) is None:
            raise Illegal("No turn is under way")
        players = players_side(self.battle)
        passing = [Action(table_steps.PASS_IDLE, style=players * (players != turn.side))] * (and_idle and not turn.kept)
        self._begin("End turn", self.battle, Action(rounds.NEXT_TURN), *passing)

    def carry_out(self, label: str, orders: Pending, memories: tuple[Memory, ...]) -> None:
        """Resolves steps made by `table_steps.ordered`, such as a group's whole turn."""
        self._check_no_question()
        self._begin(label, replace(self.battle, memories=memories), *orders)

    def as_bot(self, play: Callable[[], None], why: Event | None, memories: tuple[Memory, ...]) -> None:
        """Make one moment by calling `play`, and keep in it the bot's reason and what it remembers."""
        play()
        made, record = self.moment, self._action_records.pop(self._place, None)
        events = (why, *made.events) if why else made.events
        battle = replace(made.battle, memories=memories)
        self.moments[self.cursor] = replace(made, battle=battle, events=events, by_bot=True)
        self._rejoin()
        self._action_records[self._place] = record and record._replace(lines=record.lines + bool(why))

    def resolve(self, label: str, *steps: Action, battle: Battle | None = None, events: tuple[Event, ...] = ()) -> None:
        """Makes a moment by resolving some steps, in the present battle or in a changed one."""
        self._check_no_question()
        self._begin(label, battle or self.battle, *steps, events=events)

    # Making moments

    def _check_no_question(self) -> None:
        if self.request:
            raise Illegal("Answer the question first, or undo")

    @property
    def _place(self) -> tuple[int, int]:
        return self.cursor, id(self.moment)

    @property
    def _action_record(self) -> ActionRecord | None:
        return self._action_records.get(self._place)

    def _run(self, moment: Moment, record: ActionRecord, answer: Answer | None = None) -> tuple[Moment, ActionRecord]:
        moment, record, self._latest = run(self.seed, moment, record, answer, self._latest, self.passes_over)
        return moment, record

    def _make(self, moment: Moment, record: ActionRecord | None = None) -> None:
        self._record(moment)
        self._action_records[self._place] = record

    def _aside(self, label: str, battle: Battle, events: tuple[Event, ...], dice: int = 0) -> None:
        moment, record = self.moment, self._action_record
        counted = record and record._replace(lines=record.lines + len(events))
        self._make(Moment(battle, label, events, moment.drawn + dice, moment.pause), counted)

    def _begin(self, label: str, battle: Battle, *pending: Action, events: tuple[Event, ...] = ()) -> None:
        start = replace(battle, pending=pending)
        self._make(*self._run(Moment(start, label, events, self.moment.drawn), ActionRecord(start)))
