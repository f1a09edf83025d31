"""The game, and what the referee does to it: starting and ending fights, edits and overrides."""

import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.run import Pending
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Action, Battle, Event
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.play.game import free_dice, table_steps
from outflank.core.play.game.moments import (
    ActionRecord,
    Moment,
    fits_in_a_pause,
    so_far,
    with_walks_ended,
    without_lost_walks,
)
from outflank.core.play.game.override import OVERRIDE, beyond_override
from outflank.core.play.game.sides import odds_side, players_side
from outflank.core.play.game.table import KEEP_TURN, Table
from outflank.core.play.game.table_source import Answer, Given, check_answer
from outflank.core.rules.dungeon.going_on import GO_ON
from outflank.core.rules.dungeon.meeting import fight_steps
from outflank.core.rules.dungeon.waking import group_names
from outflank.core.rules.rulesets import scene_of

__all__ = ["LONGEST_NOTE", "ON_A_JOB", "Game", "Moment", "new_seed"]

LONGEST_NOTE = 2000
ON_A_JOB = "on a job"  # in the `noted` of a campaign's battle


def _who_is_left(battle: Battle, fight: Scene) -> set[tuple[int, str]]:
    """The ids and sides of those in a fight who are able in a battle. Newcomers belong to the next fight."""
    return {(each.id, each.side) for each in battle.figures if each.able and fight.place_of(each.id) >= 0}


def new_seed() -> int:
    return secrets.randbits(48)


class Game(Table):
    """A battle in play, with its history, its seed and its referee."""

    @classmethod
    def of(cls, battle: Battle, seed: int) -> "Game":
        return cls([Moment(battle)], seed)

    # Set-up, fights and exploring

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
        if ON_A_JOB in self.battle.noted:  # going on would wipe out the result
            if self.battle.over and not (self.battle.rooms and self.battle.winner == odds_side(self.battle)):
                raise Illegal("The job is over, and it is time to go home")
            if not self.battle.rooms:
                raise Illegal("This job is one fight, with nothing to explore")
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
        self._make(Moment(self.moments[self._before_the_fight()].battle, "Start again", (note,), self.moment.drawn))

    def fight_again(self) -> None:
        """Fights a finished fight again with new dice, on a line of its own. The old one is kept as another."""
        if not self.battle.over:
            raise Illegal("The fight is not over")
        drawn = max(line.moments[-1].drawn for line in self.lines)
        self._begin_line(self._before_the_fight())
        start = replace(self.battle, fighting=True, pending=tuple(fight_steps(self.scene, (), False)))
        self._make(*self._run(Moment(start, "Fight", (), drawn), ActionRecord(start)))

    def _before_the_fight(self) -> int:
        """The index of the last moment before this fight's first round."""
        past = enumerate(self.moments[: self.cursor + 1])
        before = [index for index, each in past if not (each.battle.round or each.pause)]
        if not before or not (self.battle.round or self.battle.fighting):
            raise Illegal("No fight has begun")
        return before[-1]

    # Edits and overrides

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
        return (KEEP_TURN,) if persons and after.turn and not rounds.ready(scene_of(after)) else ()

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
        allowed = replace(action, name=OVERRIDE + action.name)
        pending = *[KEEP_TURN] * keep, allowed, Action(rounds.SETTLE, action.figure)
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


def _with_present_controls(battle: Battle, now: Scene) -> tuple[Figure, ...]:
    """A battle's figures, with the bots, tactics, real dice and habits that they have now."""
    return tuple(
        replace(was, bot=each.bot, tactics=each.tactics, real_dice=each.real_dice, habits=each.habits)
        for was in battle.figures
        for each in [now[was.id]]
    )
