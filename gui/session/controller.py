"""The one object between the window and the game: it holds what is selected, and makes every change."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from outflank.core.board.squares import FACINGS, Square, square_name
from outflank.core.engine.rounds import awaited
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Action, Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game import idle_turns, table_steps
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game
from outflank.core.play.game.override import beyond_override
from outflank.core.play.game.sides import players_side
from outflank.core.play.odds.survey import obvious_action
from outflank.core.play.setup import edits
from outflank.gui.session.fog_reader import FogReader
from outflank.gui.session.level import is_finished
from outflank.gui.session.view_state import ViewState

if TYPE_CHECKING:
    from outflank.core.play.lab.ratings import Rating
    from outflank.core.play.lab.sample_fight import SampleFight
    from outflank.core.report.lab_odds import LabVerdict


class Controller(ViewState):
    changed = Signal()  # the game is at another moment
    loaded = Signal()  # it is another game altogether
    taken_back = Signal()  # a person has claimed some figures
    refused = Signal(str)
    override_offered = Signal(object, object)  # an action that the referee could still allow, and its typed d20
    condition_wanted = Signal(int)  # the referee wants to type a condition for the figure with this id
    several_wanted = Signal(object)  # the figures with these ids are to be selected together
    odds_found = Signal()  # the card has finished a sum that the board shows too
    bots_changed = Signal()  # they may have started or stopped playing
    halted = Signal()  # after an unexpected error: whatever plays by itself must stop

    def __init__(self, game: Game, parent: QObject | None = None) -> None:
        super().__init__(game, parent)
        # What one feature sets and others read.
        self.bots_playing = False
        self.sample_fight: SampleFight | None = None  # one of the lab's, while it is on the timeline
        self.campaign_game: Game | None = None  # of a campaign's job, which the campaign itself keeps on disk
        self.lab_verdict: Callable[[], LabVerdict | None] = lambda: None  # on the battle as it now stands
        self.lab_ratings: Callable[[], dict[str, Rating]] = dict  # of its waiting groups, by name
        self.room_shown = ""  # the name of the room or group whose card is on show

    @property
    def own_game(self) -> Game:
        """The referee's own game, even while one of the lab's fights is on the timeline."""
        return self.sample_fight.home if self.sample_fight else self.game

    @property
    def on_a_job(self) -> bool:
        """Whether the game is one of a campaign's."""
        return self.own_game is self.campaign_game

    def check_no_fog(self) -> bool:
        """Whether the whole battle may be shown. If not, it says why."""
        if self.fog:
            self.refused.emit("That would show what the fog hides." + " F10 lifts it." * (not self.fog_is_fixed))
        return self.fog is None

    def check_referee(self) -> bool:
        """Whether the referee's own tools may be used. If not, it says why."""
        return self.succeeds(self.game.check_not_iron) and self.check_no_fog()

    @property
    def fog_is_fixed(self) -> bool:
        """Whether the fog must stay until the battle is over, as it does in an iron game that began in it."""
        return self.fog is not None and self.game.iron and self.battle.fog

    def lay_fog(self, knowledge: Knowledge | None) -> None:
        """Switch solo play's fog on, or with None off. It shows at the next `refresh`."""
        if self.solo:
            self.solo.dismiss()
        self.solo = FogReader(self, knowledge) if knowledge else None
        if self.solo:
            self.solo.grown.connect(self.refresh)

    def check_own_game(self) -> bool:
        """Whether the timeline holds the referee's own game. If not, it says how to get back."""
        if self.sample_fight:
            self.refused.emit("Go back from the lab’s fight to your own first.")
        return self.sample_fight is None

    def succeeds(self, job: Callable[[], object]) -> bool:
        """Do something that is not a step of the game, or say why it cannot be done."""
        try:
            job()
        except (BadInput, Illegal) as error:
            self.refused.emit(f"{titled(str(error))}.")
            return False
        return True

    def load(self, game: Game) -> None:
        self.game = game
        self.lay_fog(None)
        self._forget()
        self.refresh()
        self.loaded.emit()

    def may_allow(self, action: Action) -> bool:
        """Whether there is a referee, who may allow the action although the rules refuse it."""
        return self.refereeing and not (self.game.request or beyond_override(self.game.scene, action))

    def attempt(self, change: Callable[[], object]) -> bool:
        """Make a change, or say why it cannot be made."""
        try:
            change()
        except (BadInput, Illegal) as error:
            self.try_out(None)
            self.refused.emit(f"{titled(self.scrubbed(str(error)))}.")
            return False
        self.refresh()
        return True

    def refresh(self) -> None:
        solo, end = self.solo, self.game.moments[-1].battle
        self.fog = solo.knowledge() if solo and not is_finished(end, solo.side) else None
        self.game.passes_over = self.fog.waits_on_the_unseen if self.fog else None
        self.trial = self.aiming = self._option = self.d20 = None
        scene, known = self.game.scene, self.known
        people = (each for each in scene.battle.figures if not each.bot and self._selectable(each.id))
        self.ready = {each.id for each in people if awaited(scene, each)}
        if self.fog and self.ready:  # less any whose only work is with someone unseen
            ahead = list(idle_turns.turns_ahead(self.masked(scene)))
            self.ready = {id for id in self.ready if any(awaited(each, each[id]) for each in ahead)}
        turn, self._turn = self._turn, (scene.battle.round, scene.battle.turn and scene.battle.turn.allows)
        if self.ready and not self.game.request and (self.selected not in self.ready or turn != self._turn):
            self._select_for_the_turn()
        target = known.get(self.target)
        if not self._selectable(self.selected):
            self.selected = None
        if known.get(self.hovered) is None:
            self.hovered = None
        if self.selected is None or target is None or not target.standing:
            self.target = None
        self.subject = None
        self.changed.emit()
        self._look()

    def _select_for_the_turn(self) -> None:
        """Select someone with a blow or a shot to make, if there is one; the selected figure, if it will do."""
        scene, turn = self.masked(self.game.scene), self.battle.turn
        ready = sorted(
            (each for each in scene.battle.figures if each.id in self.ready), key=lambda each: each.id != self.selected
        )
        striking = ready if turn and {"melee", "missile"}.intersection(turn.allows) else []
        armed = (
            each for each in striking if (action := obvious_action(scene, each, False)) and not refusal(scene, action)
        )
        chosen = next(armed, ready[0])
        if chosen.id != self.selected:
            self.selected, self.target = chosen.id, None

    def act(self, action: Action, d20: int | None = None, by_hand: bool = False) -> bool:
        """Take an action, and return whether it was done. With `by_hand`, everyone's dice for it are asked for.

        One that belongs to a later step ends the idle turns before it, up to any that a bot has a use for.
        """
        if self.intercept and d20 is None and self.intercept(action):
            return True
        game = self.game
        if reason := self._out_of_bounds(action):
            self.try_out(None)
            self.refused.emit(f"{reason}.")
            return False
        turn = None if game.request else idle_turns.turn_for(game.scene, action)
        if turn and (sooner := idle_turns.bots_first(game.scene, turn, game.seed)):
            self.attempt(lambda: self._let_bots_play(sooner))
            self.refused.emit(f"{titled(sooner.battle.turns[0].side)} acted first. Look, and try again.")
            return False
        done = self._spend(lambda: game.act(action, d20, turn, keep=True, by_hand=by_hand))
        if turn is None and self.may_allow(action):
            self.override_offered.emit(action, d20)
        return done

    def _out_of_bounds(self, action: Action) -> str:
        """Why a solo player may not try an action that the rules might allow, or nothing if there is no such reason."""
        figure = self.game.scene[action.figure]
        if self.game.iron and figure.bot and figure.side != players_side(self.battle):
            return f"In iron mode only a bot plays {figure.name}"
        # Its refusal, or its success, would tell of someone unseen.
        listed = self.offers_to(figure.id) if self.fog and not self.game.request else ()
        return next((each.refusal.text for each in listed if each.action == action and each.refusal), "")

    def _let_bots_play(self, turn: Scene) -> None:
        game, player = self.game, BotPlayer(self.game)
        if turn is not game.scene:
            game.carry_out("End turn", table_steps.ordered(len(turn.battle.turns), ()), game.battle.memories)
        while idle_turns.idle(game.scene) and player.step(lambda each: each.bot):
            pass

    def allow(self, action: Action, d20: int | None = None) -> bool:
        return self._spend(lambda: self.game.allow(action, d20, keep=True))

    def _spend(self, job: Callable[[], None]) -> bool:
        """Attempt an action, and use up the referee's modifier, which is good for one."""

        def take() -> None:
            job()
            self.bonus = self.damage_bonus = 0

        return self.attempt(take)

    @property
    def asked_about(self) -> dict[int, int]:
        """If the open question is which figure to pick: the number of each one's option, by its id."""
        request = self.game.request
        options = request.options if isinstance(request, Choice) and not request.reaction else ()
        return {each.id: options.index(each.name) for each in self.known.figures if each.name in options}

    def click(self, figure: Figure) -> None:
        if figure.id in (options := self.asked_about):
            self.attempt(lambda: self.game.answer(options[figure.id]))
        else:
            super().click(figure)

    def take(self, action: Action) -> None:
        """Take an action from a button or a menu. One that must be aimed, or that covers an area, waits on the card."""
        verb = self.verb_of(action)
        unaimed = action.at is None and action.target is None and verb.aim in ("block", "figure")
        if unaimed or (action.at is None and verb.spreads(self.known, action) and not self.refusal(action)):
            self.aim(action)
        else:
            self.act(action)

    def roll(self, by_hand: bool = False) -> None:
        """Take the action that the card shows."""
        if self.subject and not self.trial:
            self.act(self.subject, self.d20, by_hand)

    def edit(self, label: str, change: Callable[[Scene], Battle]) -> bool:
        return self.attempt(lambda: self.record(label, change(self.game.scene)))

    def record(self, label: str, battle: Battle) -> None:
        """Make a referee's edit, or raise the reason against it. It shows at the next `refresh`."""
        self.game.check_not_iron()
        self.game.edit(label, self.as_watched(battle))

    def put(self, label: str, figure: Figure) -> bool:
        return self.edit(label, lambda scene: edits.put(scene, figure))

    def move(self, figure: Figure, at: Square, facing: int | None = None, freely: bool = False) -> None:
        """Move a figure, by the rules in a fight, and freely in set-up."""
        if self.battle.fighting and not freely:
            self.act(Action("move", figure.id, self.target, at, facing))
        else:
            figure = self.game.scene[figure.id]
            moved = replace(figure, at=at, facing=figure.facing if facing is None else facing)
            self.put(f"{figure.name} is put at {square_name(at)}", moved)

    def face(self, figure: Figure, facing: int) -> None:
        """Turn a figure to a facing. Several clicks of the wheel in a row make one step to undo."""

        def turn() -> None:
            if self._turning and self._turning[0] == figure.id and self._turning[1] is self.game.moment:
                self.game.undo()
            before = self.game.moment
            if self.battle.fighting:
                self.game.act(Action("face", figure.id, facing=facing % 8), keep=True)
            else:
                turned = edits.put(self.game.scene, replace(self.game.scene[figure.id], facing=facing % 8))
                self.record(f"{figure.name} faces {FACINGS[facing % 8]}", turned)
            self._turning = None if self.game.moment is before else (figure.id, self.game.moment)

        self.attempt(turn)

    def turn_by(self, eighths: int) -> None:
        if figure := self.figure:
            self.face(figure, figure.facing + eighths)

    def copy(self) -> None:
        if figure := self.figure:
            id = edits.next_id(self.battle)
            if self.edit(f"{figure.name} is copied", lambda scene: edits.put(scene, edits.copy_of(scene, figure))):
                self.select(id)

    def delete(self) -> None:
        if figure := self.figure:
            self.edit(f"{figure.name} is removed", lambda scene: edits.without(scene.battle, figure.id))

    def hand_over(self, ids: set[int], bot: bool, tactics: str | None = None) -> None:
        if not bot:
            self.taken_back.emit()
        label = f"{'A bot' if bot else 'A person'} plays {self._named(ids)}"
        self._set(label, ids, bot=bot, **({"tactics": tactics} if tactics else {}))

    def set_habits(self, label: str, ids: set[int], like: Figure) -> None:
        """Give figures another's standing answers to reactions. That is a player's choice, so iron mode allows it."""
        battle = replace(self.battle, figures=self._figures_with(ids, habits=like.habits))
        self.attempt(lambda: self.game.edit(label, self.as_watched(battle)))

    def use_real_dice(self, ids: set[int], on: bool) -> None:
        self._set(f"{'Real dice' if on else 'The program’s dice'} for {self._named(ids)}", ids, real_dice=on)

    def hide(self, ids: set[int], on: bool) -> None:
        self._set(f"Referee: {'hides' if on else 'shows'} {self._named(ids)}", ids, hidden=on)

    def _figures_with(self, ids: set[int], **fields: object) -> tuple[Figure, ...]:
        return tuple(replace(each, **fields) if each.id in ids else each for each in self.battle.figures)

    def _set(self, label: str, ids: set[int], **fields: object) -> None:
        self.attempt(lambda: self.game.hand_over(label, self._figures_with(ids, **fields)))

    def _named(self, ids: set[int]) -> str:
        figures = self.battle.figures
        first, *more = (each for each in figures if each.id in ids)
        if more and ids == {each.id for each in figures if each.side == first.side}:
            return titled(first.side)
        return f"{first.name} and {len(more)} more" if more else first.name

    def work_door(self, number: int) -> None:
        if not self.battle.fighting:
            job = "shut" if self.battle.map.doors[number].open else "opened"
            self.edit(f"A door is {job}", lambda scene: edits.with_door_swung(scene, number))
        elif self.selected is not None:
            self.act(Action("door", self.selected, number=number))
