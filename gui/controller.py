"""The one object between the window and the game: it holds what is selected, and makes every change."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from outflank.core.board.squares import FACINGS, Square, square_name
from outflank.core.engine.rounds import awaited
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, offers, refusal
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Action, Battle, Modifier, titled
from outflank.core.model.figure import Figure
from outflank.core.play import setup
from outflank.core.play.game import Game
from outflank.core.play.survey import best_throw, obvious_action
from outflank.core.report.cards import action_in_question

FREE_MODIFIER = "referee"


class Controller(QObject):
    changed = Signal()  # the game is at another moment
    looked = Signal()  # the selection, the hover or the aim changed; also follows every `changed`
    loaded = Signal()  # it is another game altogether
    taken_back = Signal()  # a person has claimed some figures
    refused = Signal(str)

    def __init__(self, game: Game, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.game = game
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
    def scene(self) -> Scene:
        return self.trial or self.game.scene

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

    def load(self, game: Game) -> None:
        self.game = game
        self._forget()
        self.refresh()
        self.loaded.emit()

    # Looking

    def select(self, id: int | None, target: int | None = None) -> None:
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

    def select_next(self) -> None:
        ids = [each.id for each in self.battle.figures if each.id in self.ready or (not self.ready and each.standing)]
        self.hovered = None
        if ids:
            self.select(ids[(ids.index(self.selected) + 1) % len(ids)] if self.selected in ids else ids[0])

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
            return obvious_action(scene, hovered)
        if figure is None:
            return None
        target = hovered if hovered is not figure and hovered else scene.get(self.target)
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
        self.ready = {figure.id for figure in scene.battle.figures if not figure.bot and awaited(scene, figure)}
        turn, self._turn = self._turn, (scene.battle.round, scene.battle.turn and scene.battle.turn.allows)
        if self.ready and not self.game.request and (self.selected not in self.ready or turn != self._turn):
            self._select_for_the_turn()
        target = scene.get(self.target)
        if scene.get(self.selected) is None:
            self.selected = None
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
        def take() -> None:
            self.game.act(action, d20)
            self.bonus = 0

        return self.attempt(take)

    def roll(self) -> None:
        """Take the action that the card shows."""
        if self.subject and not self.trial:
            self.act(self.subject, self.d20)

    def edit(self, label: str, change: Callable[[Scene], Battle]) -> bool:
        return self.attempt(lambda: self.game.edit(label, change(self.game.scene)))

    def put(self, label: str, figure: Figure) -> bool:
        return self.edit(label, lambda scene: setup.put(scene, figure))

    def move(self, figure: Figure, at: Square, facing: int | None = None) -> None:
        """By the rules in a fight, and freely in set-up."""
        if self.battle.fighting:
            self.act(Action("move", figure.id, self.target, at, facing))
        else:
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
                turned = setup.put(self.game.scene, replace(figure, facing=facing % 8))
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
        names = [each.name for each in figures if each.id in ids]
        who = names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
        self.attempt(lambda: self.game.hand_over(f"{'A bot' if bot else 'A person'} plays {who}", figures))

    def work_door(self, number: int) -> None:
        if not self.battle.fighting:
            deed = "shut" if self.battle.map.doors[number].open else "opened"
            self.edit(f"A door is {deed}", lambda scene: setup.with_door_swung(scene, number))
        elif self.selected is not None:
            self.act(Action("door", self.selected, number=number))
