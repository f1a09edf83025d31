"""The one object between the window and the game: it holds what is selected, and makes every change."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from outflank.core.board.squares import FACINGS, Square, square_name
from outflank.core.engine.packet import Reason
from outflank.core.engine.rounds import awaited
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, offers, refusal
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Action, Battle, Modifier, titled
from outflank.core.model.figure import Figure
from outflank.core.play import pace, procedure, setup
from outflank.core.play.bots.player import Player
from outflank.core.play.fog.party import Party
from outflank.core.play.game import Game
from outflank.core.play.leave import beyond_leave
from outflank.core.play.odds import given_the_turn
from outflank.core.play.survey import best_throw, obvious_action
from outflank.core.report.cards import action_in_question

FREE_MODIFIER = "referee"
T = TypeVar("T")


def after(row: Sequence[T], now: T | None, by: int) -> T:
    """The next in a ring, or the one before."""
    return row[(row.index(now) + by) % len(row)] if now in row else row[min(0, by)]


class Controller(QObject):
    changed = Signal()  # the game is at another moment
    looked = Signal()  # the selection, the hover or the aim changed; also follows every `changed`
    loaded = Signal()  # it is another game altogether
    taken_back = Signal()  # a person has claimed some figures
    refused = Signal(str)
    denied = Signal(object, object)  # an action that the referee could still allow, and its typed d20

    def __init__(self, game: Game, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.game = game
        self.fog: Party | None = None  # in solo play, the side whose eyes the window has
        self.divert: Callable[[Action], bool] | None = None  # while a turn is planned, it may take an action as a wish
        self.planned: dict[int, Action] = {}  # meanwhile, what the card shows for a figure
        self._forget()

    def _forget(self) -> None:
        self.selected: int | None = None
        self.target: int | None = None
        self.hovered: int | None = None
        self.aiming: Action | None = None  # waits for a square
        self.trial: Scene | None = None  # with a dragged figure where it would land
        self.bonus = 0
        self.d20: int | None = None
        self._verb: str | None = None
        self._turn: object = None
        self._turning: tuple[int, object] | None = None
        self.ready: set[int] = set()  # the figures of people that have something to do in this turn
        self.subject: Action | None = None  # what the card and the overlays are about

    @property
    def known(self) -> Scene:
        """What the window may show. Changes are always made to `game.scene`."""
        return self.fog.view().scene if self.fog else self.game.scene

    def measured(self, id: int | None) -> bool:
        """Whether that figure's numbers may be shown."""
        return not self.fog or (figure := self.known.get(id)) is None or self.fog.view().measured(figure.side)

    def _selectable(self, id: int | None) -> bool:
        figure = self.known.get(id)
        return figure is not None and (self.fog is None or figure.side == self.fog.side)

    def may_allow(self, action: Action) -> bool:
        """Whether there is a referee, whose leave would be enough for it."""
        return not (self.fog or self.game.request or beyond_leave(self.game.scene, action))

    @property
    def scene(self) -> Scene:
        return self.trial or self.known

    @property
    def battle(self) -> Battle:
        return self.game.battle

    @property
    def figure(self) -> Figure | None:
        return self.game.scene.get(self.selected)

    @property
    def focus(self) -> Figure | None:
        """Whoever the card is about."""
        if self.subject:
            return self.scene[self.subject.figure]
        asked = self.game.request.figure if self.game.request else None
        return self.scene.get(self.hovered) or self.scene.get(asked) or self.scene.get(self.selected)

    def verb_of(self, action: Action) -> Verb:
        return self.scene.rules.verbs[action.name]

    def refusal(self, action: Action) -> Reason | None:
        """None if it can be taken now, or after only idle turns."""
        scene = given_the_turn(self.known, action.figure, False) if self.divert else self.known
        return None if pace.turn_for(scene, action) else refusal(scene, action)

    def load(self, game: Game) -> None:
        self.game, self.fog = game, None
        self._forget()
        self.refresh()
        self.loaded.emit()

    # Looking

    def select(self, id: int | None, target: int | None = None) -> None:
        id = id if self._selectable(id) else None
        if (id, target) != (self.selected, self.target):
            self._verb, self.bonus, self.d20 = None, 0, None
        self.selected, self.target, self.aiming = id, target, None
        self._look()

    def click(self, figure: Figure) -> None:
        """An enemy of the selected figure becomes its target, and is itself selected by a second click."""
        if self.opposes(figure) and figure.id != self.target and figure.id not in self.ready:
            self.select(self.selected, figure.id)
        else:
            self.select(figure.id)

    def opposes(self, other: Figure) -> bool:
        figure = self.figure
        return figure is not None and figure.able and other.standing and other.side != figure.side

    def step_back(self) -> None:
        """Drop the aim, or else the target, or else the selection."""
        keep = self.aiming is not None or self.target is not None
        self.select(self.selected if keep else None, self.target if self.aiming else None)

    def select_next(self, by: int = 1, anyone: bool = False) -> None:
        own = [each for each in self.known.battle.figures if self._selectable(each.id)]
        ids = [each.id for each in own if anyone or each.id in self.ready]
        self.hovered = None
        if ids := ids or [each.id for each in own if each.standing]:
            self.select(after(ids, self.selected, by))

    def target_next(self, by: int) -> None:
        """From the nearest enemy outward. Whatever is being aimed goes to that enemy's square."""
        scene, aiming = self.known, self.aiming
        if (figure := self.figure) and (enemies := scene.enemies(figure)):
            enemies.sort(key=lambda each: scene.range_to(figure, each.at, each.size))
            self.hovered = None
            if aiming:
                self.aim_at(after([each.at for each in enemies], aiming.at, by))
            else:
                self.select(figure.id, after([each.id for each in enemies], self.target, by))

    def option_next(self, by: int) -> None:
        """Another of the card's options that can be taken."""
        self.hovered = None
        self._look()
        if (action := self.subject) and action.target is not None:
            listed = offers(self.scene, self.scene[action.figure], self.scene[action.target])
            if names := [offer.action.name for offer in listed if not self.refusal(offer.action)]:
                self.pin(after(names, action.name, by))

    def hover(self, id: int | None) -> None:
        if id != self.hovered:
            self.hovered = id
            self._look()

    def pin(self, verb: str | None = None) -> None:
        """Keep the card on its action, or on another against the same target, when the pointer moves off."""
        if action := self.subject:
            self.selected, self.target, self._verb = action.figure, action.target, verb or action.name
            self.aiming = action if action.target is None else None
            self._look()

    def set_bonus(self, bonus: int) -> None:
        self.bonus = bonus
        self._look()

    def set_d20(self, number: int | None) -> None:
        """A typed die belongs to the action on the card, wherever the pointer strays before Enter."""
        before, self.d20 = self.d20, number
        if before is None and number is not None:
            self.pin()

    def aim(self, action: Action) -> None:
        self.selected, self.target, self.aiming = action.figure, None, action
        self._look()

    def aim_at(self, at: Square) -> None:
        if self.aiming and self.aiming.at != at and self.d20 is None:
            self.aim(replace(self.aiming, at=at))

    def try_out(self, scene: Scene | None) -> None:
        self.trial = scene
        self._look()

    def _look(self) -> None:
        action = self._subject()
        if action and self.bonus and action.figure == self.selected and not self.game.request:
            action = replace(action, modifiers=(Modifier(FREE_MODIFIER, "Referee's modifier", self.bonus),))
        self.subject = action
        self.looked.emit()

    def _subject(self) -> Action | None:
        if self.aiming:
            return self.aiming
        scene = self.scene
        if self.game.request:
            return scene.remembered(action_in_question)
        steady = self.trial or self.d20 is not None
        figure, hovered = scene.get(self.selected), None if steady else scene.get(self.hovered)
        if hovered and hovered is not figure and not (figure and self.opposes(hovered)):
            return self.planned.get(hovered.id) if self.divert else obvious_action(scene, hovered)
        if figure is None:
            return None
        target = hovered if hovered is not figure and hovered else scene.get(self.target)
        if target is None and self.divert and not self.trial:
            return self.planned.get(figure.id)
        if target is None:
            action = obvious_action(scene, figure, hovered is not None)
            if action is None or action.target is None:
                # A throw covers much of the board, so it shows only under the pointer or in its own step.
                turn = self.battle.turn
                return action if hovered or (turn and turn.step and action and not refusal(scene, action)) else None
            target = scene[action.target]
        return self._action_on(figure, target)

    def _action_on(self, figure: Figure, target: Figure) -> Action:
        plain, scene = Action("attack", figure.id, target.id), self.scene
        if self._verb in scene.rules.verbs and target.id == self.target:
            return replace(plain, name=self._verb)
        if self.trial or figure.id not in self.ready or not refusal(scene, plain):
            return plain
        usable = next((offer.action for offer in offers(scene, figure, target) if not offer.refusal), None)
        throw = None if usable else best_throw(scene, figure, target)
        return usable or (throw if throw and not refusal(scene, throw) else plain)

    # Changing

    def attempt(self, change: Callable[[], object]) -> bool:
        """Make a change, or say why it cannot be made."""
        try:
            change()
        except (BadInput, Illegal) as error:
            self.try_out(None)
            self.refused.emit(f"{titled(str(error))}.")
            return False
        self.refresh()
        return True

    def refresh(self) -> None:
        scene = self.game.scene
        self.trial = self.aiming = self._verb = self.d20 = None
        known = self.known
        people = (each for each in scene.battle.figures if not each.bot and self._selectable(each.id))
        self.ready = {each.id for each in people if awaited(scene, each)}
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
        """Someone with a blow or a shot to make, if there is one; the selected figure, if it will do."""
        scene, turn = self.game.scene, self.battle.turn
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

    def act(self, action: Action, d20: int | None = None) -> bool:
        """One that belongs to a later step ends the idle turns before it, up to any that a bot has a use for."""
        if self.divert and d20 is None and self.divert(action):
            return True
        game = self.game
        turn = None if game.request else pace.turn_for(game.scene, action)
        if turn and (sooner := pace.bots_first(game.scene, turn, game.seed)):
            self.attempt(lambda: self._let_bots_play(sooner))
            self.refused.emit(f"{titled(sooner.battle.turns[0].side)} acted first. Look, and try again.")
            return False
        done = self._spend(lambda: game.act(action, d20, turn))
        if turn is None and self.may_allow(action):
            self.denied.emit(action, d20)
        return done

    def _let_bots_play(self, turn: Scene) -> None:
        game, player = self.game, Player(self.game)
        if turn is not game.scene:
            game.carry_out("End turn", procedure.ordered(len(turn.battle.turns), ()), game.battle.memories)
        while pace.idle(game.scene) and player.step(lambda each: each.bot):
            pass

    def allow(self, action: Action, d20: int | None = None) -> bool:
        return self._spend(lambda: self.game.allow(action, d20))

    def _spend(self, deed: Callable[[], None]) -> bool:
        """The free modifier is good for one action."""

        def take() -> None:
            deed()
            self.bonus = 0

        return self.attempt(take)

    def take(self, action: Action) -> None:
        """One that is aimed at the ground waits for its square."""
        if self.verb_of(action).aim == "block" and action.at is None:
            self.aim(action)
        else:
            self.act(action)

    def roll(self) -> None:
        """Take the action that the card shows."""
        if self.subject and not self.trial:
            self.act(self.subject, self.d20)

    def edit(self, label: str, change: Callable[[Scene], Battle]) -> bool:
        return self.attempt(lambda: self.game.edit(label, change(self.game.scene)))

    def put(self, label: str, figure: Figure) -> bool:
        return self.edit(label, lambda scene: setup.put(scene, figure))

    def move(self, figure: Figure, at: Square, facing: int | None = None, freely: bool = False) -> None:
        """By the rules in a fight, and freely in set-up."""
        if self.battle.fighting and not freely:
            self.act(Action("move", figure.id, self.target, at, facing))
        else:
            figure = self.game.scene[figure.id]
            moved = replace(figure, at=at, facing=figure.facing if facing is None else facing)
            self.put(f"{figure.name} is put at {square_name(at)}", moved)

    def face(self, figure: Figure, facing: int) -> None:
        """Several clicks of the wheel in a row make one step to undo."""

        def turn() -> None:
            if self._turning and self._turning[0] == figure.id and self._turning[1] is self.game.moment:
                self.game.undo()
            before = self.game.moment
            if self.battle.fighting:
                self.game.act(Action("face", figure.id, facing=facing % 8))
            else:
                turned = setup.put(self.game.scene, replace(self.game.scene[figure.id], facing=facing % 8))
                self.game.edit(f"{figure.name} faces {FACINGS[facing % 8]}", turned)
            self._turning = None if self.game.moment is before else (figure.id, self.game.moment)

        self.attempt(turn)

    def turn_by(self, eighths: int) -> None:
        if figure := self.figure:
            self.face(figure, figure.facing + eighths)

    def copy(self) -> None:
        if figure := self.figure:
            id = setup.next_id(self.battle)
            if self.edit(f"{figure.name} is copied", lambda scene: setup.put(scene, setup.copy_of(scene, figure))):
                self.select(id)

    def delete(self) -> None:
        if figure := self.figure:
            self.edit(f"{figure.name} is removed", lambda scene: setup.without(scene.battle, figure.id))

    def hand_over(self, ids: set[int], bot: bool, tactics: str | None = None) -> None:
        figures = tuple(
            replace(each, bot=bot, tactics=tactics or each.tactics) if each.id in ids else each
            for each in self.battle.figures
        )
        if not bot:
            self.taken_back.emit()
        self.attempt(lambda: self.game.hand_over(f"{'A bot' if bot else 'A person'} plays {self._named(ids)}", figures))

    def use_real_dice(self, ids: set[int], on: bool) -> None:
        self._flag(f"{'Real dice' if on else 'The program’s dice'} for {self._named(ids)}", ids, real_dice=on)

    def hide(self, ids: set[int], on: bool) -> None:
        self._flag(f"Referee: {'hides' if on else 'shows'} {self._named(ids)}", ids, hidden=on)

    def _flag(self, label: str, ids: set[int], **flags: bool) -> None:
        figures = tuple(replace(each, **flags) if each.id in ids else each for each in self.battle.figures)
        self.attempt(lambda: self.game.hand_over(label, figures))

    def _named(self, ids: set[int]) -> str:
        first, *more = (each.name for each in self.battle.figures if each.id in ids)
        return f"{first} and {len(more)} more" if more else first

    def work_door(self, number: int) -> None:
        if not self.battle.fighting:
            deed = "shut" if self.battle.map.doors[number].open else "opened"
            self.edit(f"A door is {deed}", lambda scene: setup.with_door_swung(scene, number))
        elif self.selected is not None:
            self.act(Action("door", self.selected, number=number))
