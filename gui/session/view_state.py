"""What the referee is looking at: the selection, the target, the aim, and the action that the card is about."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from outflank.core.board.squares import Square
from outflank.core.engine.attack import attack_for, refuse_attack
from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason
from outflank.core.engine.rounds import ready
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Offer, Verb, offers, refusal
from outflank.core.model.battle import Action, Battle, Modifier
from outflank.core.model.figure import Figure
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.memory import watched
from outflank.core.play.game import idle_turns
from outflank.core.play.game.game import Game
from outflank.core.play.game.override import FREE_MODIFIER
from outflank.core.play.odds.actions import given_the_turn
from outflank.core.play.odds.survey import best_throw
from outflank.core.report.cards import action_in_question
from outflank.gui.session.fog_reader import FogReader

T = TypeVar("T")


def next_in_ring(row: Sequence[T], now: T | None, by: int) -> T:
    """The next in a ring, or the one before."""
    return row[(row.index(now) + by) % len(row)] if now in row else row[min(0, by)]


class ViewState(QObject):
    view_changed = Signal()  # the selection, the hover or the aim changed; also follows every change of the game
    selected_ids_changed = Signal()

    def __init__(self, game: Game, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.game = game
        self.solo: FogReader | None = None  # while solo play's fog is switched on
        self.fog: Knowledge | None = None  # what its side knows, which is all that is shown until the battle is over
        self.players_watching = False  # whether the players' screen is open, and has a side to show
        self.intercept: Callable[[Action], bool] | None = (
            None  # while a turn is planned, it may take an action as a wish
        )
        self.planned: dict[int, Action] = {}  # meanwhile, what the card shows for a figure
        self.selected_ids: frozenset[int] = frozenset()  # two figures or more, or none; a single one is `selected`
        self._forget()

    def _forget(self) -> None:
        self.selected: int | None = None
        self.target: int | None = None
        self.hovered: int | None = None
        self.aiming: Action | None = None  # waits for a square or a figure, or for its odds to be read
        self.trial: Scene | None = None  # with a dragged figure where it would land
        self.bonus = self.damage_bonus = 0  # the referee's modifiers, for the next action
        self.d20: int | None = None
        self._option: Action | None = None  # the one of the card's that was picked
        self._turn: object = None
        self._turning: tuple[int, object] | None = None
        self.ready: set[int] = set()  # the figures of people that have something to do in this turn
        self.subject: Action | None = None  # what the card and the overlays are about

    @property
    def known(self) -> Scene:
        """What the window may show. Changes are always made to `game.scene`."""
        return self.fog.view().scene if self.fog else self.game.scene

    @property
    def refereeing(self) -> bool:
        """Whether the referee's tools are to hand. Solo play's fog and iron mode both put them away."""
        return not (self.fog or self.game.iron)

    def measured(self, id: int | None) -> bool:
        """Whether that figure's numbers may be shown."""
        return not self.fog or (figure := self.known.get(id)) is None or self.fog.view().measured(figure.side)

    def masked(self, scene: Scene) -> Scene:
        """One of the game's scenes, with its enemies as the fog has them."""
        return self.fog.view().masked(scene) if self.fog else scene

    def offers_to(self, id: int) -> list[Offer]:
        """What a figure can do with no target picked. Nothing that the fog hides has a part in it."""
        return idle_turns.offers_ahead(self.game.scene, id, self.masked)

    @property
    def turn_spent(self) -> bool:
        """Whether a person's turn only waits to be ended, as far as that person can tell."""
        scene = self.game.scene
        unseen_work = self.fog and not self.ready and any(not each.bot for each in ready(scene))
        return bool(unseen_work) or idle_turns.spent(scene)

    def scrubbed(self, text: str) -> str:
        return self.fog.scrubbed(text) if self.fog else text

    def as_watched(self, battle: Battle) -> Battle:
        """A changed battle, marked with whether the players see the change."""
        return battle if battle == self.battle else watched(battle, self.players_watching or self.fog is not None)

    def _selectable(self, id: int | None) -> bool:
        figure = self.known.get(id)
        return figure is not None and (self.fog is None or figure.side == self.fog.side)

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
    def selected_figures(self) -> list[Figure]:
        """The figures that are selected together. There are none while only one is selected."""
        return [each for each in self.battle.figures if each.id in self.selected_ids]

    @property
    def focus(self) -> Figure | None:
        """Whoever the card is about."""
        if (enemy := self.scene.get(self.hovered)) and self.opposes(enemy) and not (self.trial or self.aiming):
            return enemy
        if self.subject:
            return self.scene[self.subject.figure]
        asked = self.game.request.figure if self.game.request else None
        return self.scene.get(self.hovered) or self.scene.get(asked) or self.scene.get(self.selected)

    def verb_of(self, action: Action) -> Verb:
        return self.scene.rules.verbs[action.name]

    def refusal(self, action: Action) -> Reason | None:
        """Why an action cannot be taken. None if it can be taken now, or after only idle turns."""
        scene = given_the_turn(self.known, action.figure, False) if self.intercept else self.known
        return None if idle_turns.turn_for(scene, action) else refusal(scene, action)

    def select(self, id: int | None, target: int | None = None) -> None:
        id = id if self._selectable(id) else None
        if (id, target) != (self.selected, self.target):
            self._option, self.bonus, self.damage_bonus, self.d20 = None, 0, 0, None
        self.selected, self.target, self.aiming = id, target, None
        self._look()

    def click(self, figure: Figure) -> None:
        """Select or target a clicked figure.

        An enemy of the selected figure becomes its target, and is itself selected by a second click.
        """
        if self.opposes(figure) and figure.id != self.target and figure.id not in self.ready:
            self.select(self.selected, figure.id)
        else:
            self.select(figure.id)

    def opposes(self, other: Figure) -> bool:
        figure = self.figure
        return figure is not None and figure.able and other.standing and hostile(figure, other)

    def step_back(self) -> None:
        """Drop the aim, or else the target, or else the selection."""
        keep = self.aiming is not None or self.target is not None
        self.select(self.selected if keep else None, self.target if self.aiming else None)

    def select_next(self, by: int = 1, anyone: bool = False) -> None:
        own = [each for each in self.known.battle.figures if self._selectable(each.id)]
        ids = [each.id for each in own if anyone or each.id in self.ready]
        self.hovered = None
        if ids := ids or [each.id for each in own if each.standing]:
            self.select(next_in_ring(ids, self.selected, by))

    def target_next(self, by: int) -> None:
        """Target the next enemy, from the nearest enemy outward.

        Whatever is being aimed goes to that enemy's square.
        """
        scene, aiming = self.known, self.aiming
        if (figure := self.figure) and (enemies := scene.enemies(figure)):
            enemies.sort(key=lambda each: scene.range_to(figure, each.at, each.size))
            self.hovered = None
            if aiming:
                self.aim_at(next_in_ring([each.at for each in enemies], aiming.at, by))
            else:
                self.select(figure.id, next_in_ring([each.id for each in enemies], self.target, by))

    def option_next(self, by: int) -> None:
        """Switch to another of the card's options that can be taken."""
        self.hovered = None
        self._look()
        if (action := self.subject) and action.target is not None:
            listed = offers(self.scene, self.scene[action.figure], self.scene[action.target])
            if usable := [offer.action for offer in listed if not self.refusal(offer.action)]:
                self.pin(next_in_ring(usable, replace(action, modifiers=()), by))

    def hover(self, id: int | None) -> None:
        if id != self.hovered:
            self.hovered = id
            self._look()

    def pin(self, option: Action | None = None) -> None:
        """Keep the card on its action, or on another against the same target, when the pointer moves off."""
        if (action := self.subject) and self._selectable(action.figure):
            self.selected, self.target, self._option = action.figure, action.target, option or action
            self.aiming = action if action.target is None else None
            self._look()

    def set_bonus(self, to_hit: int, damage: int = 0) -> None:
        self.bonus, self.damage_bonus = (0, 0) if self.game.iron else (to_hit, damage)
        self._look()

    def set_d20(self, number: int | None) -> None:
        """Note a typed d20. A typed die belongs to the action on the card, wherever the pointer strays before Enter."""
        before, self.d20 = self.d20, number
        if before is None and number is not None:
            self.pin()

    def aim(self, action: Action) -> None:
        self.selected, self.target, self.aiming = action.figure, None, action
        self._look()

    def aim_at(self, at: Square) -> None:
        if self.aiming and self.aiming.at != at and self.d20 is None and self.verb_of(self.aiming).aim != "nothing":
            self.aim(replace(self.aiming, at=at))

    def try_out(self, scene: Scene | None) -> None:
        self.trial = scene
        self._look()

    def _look(self) -> None:
        action = self._subject()
        free = Modifier(FREE_MODIFIER, "Referee's modifier", self.bonus, self.damage_bonus)
        if action and (free.value or free.damage) and action.figure == self.selected and not self.game.request:
            action = replace(action, modifiers=(free,))
        self.subject = action
        self.view_changed.emit()

    def _subject(self) -> Action | None:
        if self.aiming and self.aiming.at and self.verb_of(self.aiming).aim == "figure":
            there = (each.id for each in self.known.standing_in([self.aiming.at]) if each.id != self.aiming.figure)
            return replace(self.aiming, at=None, target=next(there, None))
        if self.aiming:
            return self.aiming
        scene = self.scene
        if self.game.request:
            return scene.remembered(action_in_question)
        steady = self.trial or self.d20 is not None
        figure, hovered = scene.get(self.selected), None if steady else scene.get(self.hovered)
        if hovered and hovered is not figure and not (figure and self.opposes(hovered)):
            return self.planned.get(hovered.id) if self.intercept else _blow_at_foe(scene, hovered)
        if figure is None:
            return None
        if hovered and hovered is not figure and hovered.id != self.target:
            # A passing pointer asks about the enemy itself, unless it can be attacked from here.
            plain = Action("attack", figure.id, hovered.id)
            return plain if _is_at_hand(scene, plain) else None
        if target := scene.get(self.target):
            return self._action_on(figure, target)
        return self.planned.get(figure.id) if self.intercept and not self.trial else _blow_at_foe(scene, figure)

    def _action_on(self, figure: Figure, target: Figure) -> Action:
        plain, scene = Action("attack", figure.id, target.id), self.scene
        if self._option and self._option.name in scene.rules.verbs:
            return replace(plain, name=self._option.name, number=self._option.number)
        if self.trial or figure.id not in self.ready or not refusal(scene, plain):
            return plain
        usable = next((offer.action for offer in offers(scene, figure, target) if not offer.refusal), None)
        throw = None if usable else best_throw(scene, figure, target)
        return usable or (throw if throw and not refusal(scene, throw) else plain)


def _blow_at_foe(scene: Scene, figure: Figure) -> Action | None:
    """A figure's blow at the enemy that it is fighting, or at one in its reach. Nothing is shot or thrown unasked."""
    reached = (each for each in scene.near(figure, 2, hostile=True) if not each.waiting and scene.reaches(figure, each))
    foe = (scene.foe(figure) or next(reached, None)) if figure.able else None
    return Action("attack", figure.id, foe.id) if foe else None


def _is_at_hand(scene: Scene, action: Action) -> bool:
    """Whether an attack could be made from where the figure stands, without throwing away its only weapon."""
    attack = attack_for(scene, action)
    last_weapon = attack.mode == "thrown" and attack.weapon is not None and attack.weapon.count == 1
    return not (last_weapon or refuse_attack(scene, attack))
