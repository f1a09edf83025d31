"""The game in play: everything that a person or a bot can do to it, each of which makes one moment."""

import secrets
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.run import Pending
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Action, Battle, Event, Initiative, Memory
from outflank.core.model.dice import D20
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice, Request, Roll
from outflank.core.play.game import free_dice, table_steps
from outflank.core.play.game.history import History
from outflank.core.play.game.lines import Line
from outflank.core.play.game.moments import (
    ActionRecord,
    Moment,
    Pause,
    fits_in_a_pause,
    run,
    so_far,
    with_walks_ended,
    without_lost_walks,
)
from outflank.core.play.game.override import FREE_MODIFIER, OVERRIDE, beyond_override
from outflank.core.play.game.sides import odds_side, players_side
from outflank.core.play.game.table_source import EVERYONE, Answer, Given, check_answer
from outflank.core.rules.dungeon.going_on import GO_ON
from outflank.core.rules.dungeon.meeting import fight_steps
from outflank.core.rules.dungeon.waking import group_names
from outflank.core.rules.rulesets import scene_of

__all__ = ["LONGEST_NOTE", "Game", "Moment", "Pause", "new_seed", "standing_events"]

LONGEST_NOTE = 2000
_KEEP = Action(table_steps.KEEP)


def _who_is_left(battle: Battle, fight: Scene) -> set[tuple[int, str]]:
    """The ids and sides of those in a fight who are able in a battle. Newcomers belong to the next fight."""
    return {(each.id, each.side) for each in battle.figures if each.able and fight.place_of(each.id) >= 0}


def new_seed() -> int:
    return secrets.randbits(48)


def standing_events(moments: Sequence[Moment]) -> list[Event]:
    """The log without what a changed roll undid: the `amount` of an edit is how many lines before it are void."""
    events: list[Event] = []
    for event in (event for moment in moments for event in moment.events):
        if event.kind == "edit" and event.amount > 0:
            events[-event.amount :] = [each for each in events[-event.amount :] if each.kind in ("edit", "note")]
        events.append(event)
    return events


class Game(History):
    """A battle in play, with its history and its seed."""

    def __init__(
        self, moments: Sequence[Moment], seed: int, cursor: int = 0, line: int = 1, others: Sequence[Line] = ()
    ) -> None:
        super().__init__(moments, cursor, line, others)
        self.seed = seed
        self._scene: Scene | None = None
        self._latest: Scene | None = None  # the last that was made, whose caches the next takes over
        self._action_records: dict[tuple[int, int], ActionRecord | None] = {}

    @classmethod
    def of(cls, battle: Battle, seed: int) -> "Game":
        return cls([Moment(battle)], seed)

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
        now = *[_KEEP] * keep, action, Action(rounds.SETTLE, action.figure)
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

    def fight(self, groups: Sequence[str] = (), surprise: bool = False) -> None:
        """Starts a fight, or goes back to one that set-up interrupted. One that is over is first gone on from.

        It wakes the named groups and any that is in sight. With `surprise`, that is rolled whatever the rules.
        """
        self._check_no_question()
        steps = fight_steps(self.scene, groups, surprise)
        if self.battle.over:
            left = group_names([each for each in self.scene.figures if each.able])
            self.explore()
            steps = fight_steps(self.scene, [*groups, *left], surprise)
        self._begin("Fight", replace(self.battle, fighting=True), *steps)

    def explore(self) -> None:
        """Goes on to walking the map, from set-up or from a fight that is over (`dungeon.fight`)."""
        self._check_no_question()
        if self.fight_on:
            raise Illegal("End the fight first")
        if self.battle.over:
            self._begin("Go on", self.battle, Action(GO_ON, style=odds_side(self.battle)), Action(rounds.SETTLE))
        elif not self.battle.exploring:
            self._begin("Explore", replace(self.battle, exploring=True))

    def set_up(self) -> None:
        self.check_not_iron()
        self._check_no_question()
        if self.battle.fighting or self.battle.between_fights:
            battle = replace(self.battle, fighting=False, exploring=self.battle.exploring and self.battle.fighting)
            self._make(Moment(battle, "Set up", drawn=self.moment.drawn))

    def start_again(self) -> None:
        """Goes back to just before this fight's first round. The dice go on, so it will go differently."""
        self.check_not_iron()
        note = Event("edit", "Everything is put back as it was before the fight.")
        self._make(Moment(self.moments[self._eve()].battle, "Start again", (note,), self.moment.drawn))

    def fight_again(self) -> None:
        """Fights a finished fight again with new dice, on a line of its own. The old one is kept as another."""
        if not self.battle.over:
            raise Illegal("The fight is not over")
        drawn = max(line.moments[-1].drawn for line in self.lines)
        self._begin_line(self._eve())
        start = replace(self.battle, fighting=True, pending=tuple(fight_steps(self.scene, (), False)))
        self._make(*self._run(Moment(start, "Fight", (), drawn), ActionRecord(start)))

    def _eve(self) -> int:
        """The index of the last moment before this fight's first round."""
        past = enumerate(self.moments[: self.cursor + 1])
        before = [index for index, each in past if not (each.battle.round or each.pause)]
        if not before or not (self.battle.round or self.battle.fighting):
            raise Illegal("No fight has begun")
        return before[-1]

    # The referee's edits and overrides

    def check_not_iron(self) -> None:
        if self.iron:
            raise Illegal("Iron mode has no referee: the rules and the dice stand")

    def edit(self, label: str, battle: Battle, as_wounds: bool = True) -> None:
        """Replaces the battle with the referee's changed one, as a moment like any other.

        With `as_wounds`, the rules act on any hit points that it takes in a fight as they would after a blow.
        """
        if self.request and not fits_in_a_pause(self.battle, battle):
            self._check_no_question()
        if battle == self.battle:
            return
        note = self._ruling(label, battle.round) if self.battle.round else ()
        wounds = table_steps.ruled_wounds(self.scene, battle) if as_wounds and self.fight_on else ()
        if self.request:
            battle = replace(battle, pending=(battle.pending[0], *wounds, *battle.pending[1:]))
            self._edit_in_a_pause(label, without_lost_walks(self.battle, battle), note)
        elif battle.over and _who_is_left(battle, self.scene) == _who_is_left(self.battle, self.scene):
            self._make(Moment(battle, label, note, self.moment.drawn))  # the result stands, and is not told again
        else:
            pending = *wounds, *self._keeping(battle), Action(rounds.SETTLE)
            self._begin(label, replace(battle, over=False, winner=None), *pending, events=note)

    def _keeping(self, after: Battle) -> Pending:
        """The step that keeps a person's turn going, if a ruling would leave nothing to do in it."""
        persons = any(not each.bot for each in rounds.ready(self.scene))
        return (_KEEP,) if persons and after.turn and not rounds.ready(scene_of(after)) else ()

    def _edit_in_a_pause(self, label: str, battle: Battle, note: tuple[Event, ...]) -> None:
        """Makes an edit while a question is open.

        The waiting step is run again with the answers that it has had. If its lines change, the old are void.
        """
        assert self.moment.pause is not None
        (logged, given), later = so_far(self.seed, self.moment), self._action_record.kept if self._action_record else ()
        start = ActionRecord(battle, self.moment.pause.by_hand, kept=(*given, *later))
        moment, record = self._run(Moment(battle, label, (), self.moment.drawn), start)
        events, lines = moment.events, self._lines_since(logged)
        if events[: len(logged)] == logged:
            events = *note, *events[len(logged) :]
            record = record._replace(lines=lines + len(events))
        else:
            events = *self._ruling(label, logged[0].round, lines), *events
        self._make(replace(moment, events=events), record)

    def _lines_since(self, logged: tuple[Event, ...]) -> int:
        """Counts the lines from the first of these events to the end of the log, with any notes among them."""
        left, lines = list(logged), 0
        for event in reversed(self.log if logged else ()):
            if not left:
                break
            lines += 1
            if event.text == left[-1].text:
                left.pop()
        return lines

    def hand_over(self, label: str, figures: tuple[Figure, ...]) -> None:
        """Change who plays, rolls for or sees whom. No rule minds that, so it can be done while a question is open."""
        players = players_side(self.battle)
        for was, now in zip(self.battle.figures, figures, strict=False):
            if was.hidden != now.hidden or (was != now and was.bot and was.side != players):
                self.check_not_iron()
        if figures != self.battle.figures:
            note = (Event("edit", f"{label}.", round=self.battle.round),) if self.battle.round else ()
            self._aside(label, replace(self.battle, figures=figures), note)

    def note(self, text: str) -> None:
        text = " ".join(text.split())
        if not 0 < len(text) <= LONGEST_NOTE:
            raise BadInput(f"a note holds from 1 to {LONGEST_NOTE:,} characters")
        self._aside("Note", self.battle, (Event("note", text, round=self.battle.round),))

    def roll_dice(self, text: str) -> str:
        """Roll any dice, for the referee's eyes alone, and return the line that the log gets."""
        self.check_not_iron()
        thrown = free_dice.throw(text, self.seed, self.moment.drawn)
        self._aside("Roll dice", self.battle, (Event("note", thrown.words, round=self.battle.round),), thrown.drawn)
        return thrown.words

    def call_for_saves(self, ids: Sequence[int], against: str, bonus: int = 0, d20: int | None = None) -> None:
        """Have figures save, with nothing hanging on it but the log. With `d20`, that is the first one's roll."""
        self.check_not_iron()
        self._check_no_question()
        saves = tuple(Action(table_steps.SAVE, id, style=against, number=bonus) for id in ids)
        self._take(f"Save against {against}", saves, None if d20 is None else ids[0], d20)

    def allow(self, action: Action, d20: int | None = None, keep: bool = False) -> None:
        """Take an action that the rules refuse."""
        self.check_not_iron()
        self._check_no_question()
        if (reason := refusal(self.scene, action)) is None:
            self.act(action, d20, keep=keep)
            return
        if bar := beyond_override(self.scene, action):
            raise Illegal(bar.text)
        label = self.scene.rules.verbs[action.name].label(self.scene, action)
        note = self._ruling(f"allows {self.scene[action.figure].name} “{label}” ({reason.text})", self.battle.round)
        pending = *[_KEEP] * keep, replace(action, name=OVERRIDE + action.name), Action(rounds.SETTLE, action.figure)
        self._take(self._label(action), pending, None if d20 is None else action.figure, d20, note)

    def declare(self, winner: str | None) -> None:
        """End the fight as it stands. None is a draw. An open question is dropped, with what it held up."""
        self.check_not_iron()
        if not self.fight_on:
            raise Illegal("No fight is under way")
        battle = replace(with_walks_ended(self.battle), fighting=True, round=max(1, self.battle.round))
        note: tuple[Event, ...] = ()
        if self.request:
            logged, _ = so_far(self.seed, self.moment)
            note = self._ruling("drops the open question", battle.round, self._lines_since(logged))
        self._begin("End the fight", battle, Action(table_steps.VERDICT, style=winner or ""), events=note)

    @property
    def rolls(self) -> list[tuple[Roll, int]]:
        """The rolls that led to this moment, with their totals. A saved battle does not keep them."""
        given = self._action_record.given if self._action_record else ()
        return [(request, answer.value) for request, answer in given if answer and isinstance(request, Roll)]

    def change_roll(self, number: int, total: int | None = None) -> None:
        """Play the last action over with one of `rolls` set, or else rolled again. The other answers stand."""
        self.check_not_iron()
        record = self._action_record
        if record is None or not 0 <= number < len(self.rolls):
            raise Illegal("There is no roll to change")
        roll, was = self.rolls[number]
        if total is not None:
            check_answer(roll, total)
        kept = [*record.given, *record.kept]
        place = [n for n, each in enumerate(kept) if isinstance(each.request, Roll)][number]
        kept[place] = Given(roll, None if total is None else Answer(total))
        change = "is rolled again" if total is None else f"is made {total}"
        label = f"“{roll.why}” was {was} on {roll.dice}, and {change}"
        start = replace(
            record.start, figures=_with_present_controls(record.start, self.scene), memories=self.battle.memories
        )
        note = self._ruling(label, start.round, record.lines)
        moment = Moment(start, "Reroll" if total is None else "Set a roll", note, self.moment.drawn)
        self._make(*self._run(moment, ActionRecord(start, record.by_hand, kept=tuple(kept))))

    @staticmethod
    def _ruling(text: str, round: int, voids: int = 0) -> tuple[Event, ...]:
        return (Event("edit", f"Referee: {text}.", round=round, amount=voids),)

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
        moment, record, self._latest = run(self.seed, moment, record, answer, self._latest)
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


def _with_present_controls(battle: Battle, now: Scene) -> tuple[Figure, ...]:
    """A battle's figures, with the bots, tactics, real dice and habits that they have now."""
    return tuple(
        replace(was, bot=each.bot, tactics=each.tactics, real_dice=each.real_dice, habits=each.habits)
        for was in battle.figures
        for each in [now[was.id]]
    )
