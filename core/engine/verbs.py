"""What a figure can be told to do. Buttons, validation and skipping idle turns all go through here."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from outflank.core.board.paths import Path
from outflank.core.engine.conditions import Condition
from outflank.core.engine.packet import Reason, Rule, refused_for
from outflank.core.engine.positions import Placement, timings_key
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Modifier, Timing, Turn, titled
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power

Aim = Literal["nothing", "figure", "square", "block"]
Cost = Literal["free", "move", "attack", "action", "round"]


class ThrowRoll(NamedTuple):
    """The roll for something thrown at the ground."""

    defence: Modifier
    to_hit: tuple[Modifier, ...]
    need: int


class Verb(ABC):
    """A kind of action that a rule offers, such as attacking or moving: when it is legal, and what it does."""

    name: str
    aim: Aim = "nothing"
    cost: Cost = "action"
    timing: tuple[Timing, ...] = ("melee",)
    block = 1  # squares across, for one that is aimed at the ground
    furthest = 1  # squares that it reaches, if the weapon in hand does not decide that
    menu = ""  # a heading, if its choices are too many to list one by one
    gist = ""  # what it does, in a few words
    chosen_first = False  # aimed at a figure, it is also listed before there is a target, as a spell is
    hostile = False  # an attack of some kind
    travels = False  # takes the figure somewhere
    lone = False  # what it does to a figure depends on just the two of them, and on the roll needed

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def label(self, scene: Scene, action: Action) -> str:
        """The words for an action on a button or in a menu."""
        return titled(self.name.replace("-", " "))

    def suits(self, scene: Scene, figure: Figure) -> bool:
        """Whether the verb is worth listing for this figure at all."""
        return True

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        """The actions with this verb that a figure might try, legal or not; `refuse` sifts them."""
        if self.aim == "figure":
            return [Action(self.name, figure.id, enemy.id) for enemy in scene.enemies(figure)]
        return (Action(self.name, figure.id),)

    def has_use(self, scene: Scene, figure: Figure) -> bool:
        """Whether any of its uses is legal, once the figure is known to be able."""
        return any(aimed_well(scene, figure, self, action) for action in self.uses(scene, figure))

    def choices(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        """The actions to offer in a menu, before anything is aimed at."""
        return self.uses(scene, figure) if self.aim == "nothing" else (Action(self.name, figure.id),)

    def at_target(self, scene: Scene, figure: Figure, target: Figure) -> Iterable[Action]:
        """The actions to offer against a target, for a verb that is aimed at a figure."""
        return (Action(self.name, figure.id, target.id),)

    def about(self, scene: Scene, action: Action) -> str:
        """A description of this choice, beyond what its rule says; empty if there is none."""
        return ""

    def short_note(self, scene: Scene, action: Action) -> str:
        """A word or two that tell this choice from the others in its menu."""
        return ""

    def row(self, scene: Scene, action: Action) -> Power | None:
        """The row that an action carries out, if it uses a power, a spell or an item's."""
        return None

    def spreads(self, scene: Scene, action: Action) -> bool:
        """Whether the action falls on whoever is in an area, so that each one's odds are shown before it is taken."""
        return False

    def when(self, scene: Scene, action: Action) -> tuple[Timing, ...]:
        """The parts of a round in which this action may be taken."""
        return self.timing

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        """Whether being able to do this is reason enough not to skip the figure."""
        return True

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        """Why the figure cannot do this, wherever it aims."""
        return None

    def unavailable(self, scene: Scene, action: Action) -> Reason | None:
        """Why one of the verb's choices cannot be taken wherever it is aimed, though others may."""
        return None

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        """Why this action, as it is aimed, is not allowed, or None if it is."""
        return None

    def impossible(self, scene: Scene, action: Action) -> Reason | None:
        """The part of `refuse` that the referee cannot waive, since `perform` depends on it."""
        return self.refuse(scene, action)

    def route(self, scene: Scene, action: Action) -> Path | None:
        """The path that the action would take the figure along, or None if there is none."""
        return None

    def also_strikes(self, scene: Scene, figure: Figure, target: Figure) -> Iterable[int]:
        """The ids of the other figures that get a blow of their own from a `lone` verb aimed at this target."""
        return ()

    def throw_roll(self, scene: Scene, action: Action) -> ThrowRoll | None:
        """The roll that the action needs if it throws something at the ground, or else None."""
        return None

    @abstractmethod
    def perform(self, step: Step, action: Action) -> None:
        """Carries out an action with this verb."""


class Offer(NamedTuple):
    """An action as a menu lists it, with its label and any reason why it cannot be taken."""

    verb: Verb
    action: Action  # with no square yet, if it is aimed at one
    label: str
    refusal: Reason | None


def _out_of_turn(scene: Scene, figure: Figure, verb: Verb, timing: tuple[Timing, ...]) -> Reason | None:
    """Why a figure may not use a verb at this point of the fight, or None if it may."""
    battle = scene.battle
    if not battle.fighting:
        return None
    turn = battle.turn
    if turn is None:
        return (
            Reason("base.down", "The fight is over") if battle.over else Reason("base.round", "Initiative comes first")
        )
    if not turn.includes(figure):
        return Reason("base.round", f"It is not {figure.name}’s turn")
    return _mistimed(scene, figure, verb, timing, turn)


def _mistimed(scene: Scene, figure: Figure, verb: Verb, timing: tuple[Timing, ...], turn: Turn) -> Reason | None:
    """Why a figure's own turn does not allow a verb with this timing, or None if it does."""
    usual = timing
    for shift in scene.profile(figure).timing_hooks:
        timing = shift(scene, figure, verb, timing)
    for kind in timing:
        if kind in turn.allows:
            return None
    if timing != usual:
        return Reason("base.round", "Put off to a later step")
    if timing == ("wait",):
        return Reason("base.round", "Only straight after winning initiative")
    if turn.allows == ("stance",):
        return Reason("base.round", "Stances only")
    if timing == ("stance",) and "move" in turn.allows:
        return Reason("base.round", "Stances have been declared already")
    if turn.note and turn.allows == ("move",):
        return Reason("base.round", "This turn is only for moving")
    return Reason("base.round", f"Not in the {turn.step} step" if turn.step else "Not in this turn")


def in_time(scene: Scene, figure: Figure, verb: Verb, timing: tuple[Timing, ...]) -> bool:
    """Whether the turn allows a use of the verb that has this timing. It must be the figure's turn."""
    turn = scene.turn
    if turn is None:
        return True
    for shift in scene.profile(figure).timing_hooks:
        timing = shift(scene, figure, verb, timing)
    return bool(timings_key(timing) & scene.now.allows)


def within_reach(scene: Scene, figure: Figure, verb: Verb) -> list[Action]:
    """An action with the verb for each enemy that a weapon in either hand might reach."""
    return [
        Action(verb.name, figure.id, enemy.id)
        for enemy in scene.near(figure, max(2, scene.melee_range(figure)[1]), hostile=True)
    ]


def _spent(figure: Figure, verb: Verb) -> Reason | None:
    """Why a figure has too little of its round left for a verb, or None if it has enough."""
    cost, spent = verb.cost, figure.spent
    if cost == "round" and not spent.fresh:
        return Reason("base.round", "It takes the whole round")
    if figure.attacks_owed and not figure.attacks_left and verb.hostile:
        return Reason("base.round", f"{figure.name} has lost its next attack")
    if cost == "move" and figure.spent.move:
        return Reason("base.round", f"{figure.name} has no move left this round")
    if (cost == "attack" and not figure.attacks_left) or (
        cost == "action" and (figure.spent.action or figure.spent.attacks)
    ):
        return Reason("base.round", f"{figure.name} has acted this round")
    return None


def _unable(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    """Why a figure cannot use a verb, whatever the aim and whoever's turn it is, or None if it can."""
    if not figure.able:
        return Reason("grid.foe", f"{figure.name} is {figure.status}")
    if scene.fighting and (reason := _spent(figure, verb)):
        return reason
    return forbidden(scene, figure, verb) or verb.unable(scene, figure)


def _rules_out(condition: Condition, verb: Verb) -> bool:
    """Whether a condition forbids a verb."""
    forbids = condition.forbids
    return verb.name not in condition.allows and (
        "everything" in forbids
        or ("attacks" in forbids and verb.hostile)
        or ("moves" in forbids and verb.travels)
        or ("spells" in forbids and "magic" in verb.timing)
        or ("stances" in forbids and verb.timing == ("stance",))
    )


def forbidden(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    """Why a condition or a `FORBID` rule keeps a figure from a verb, or None if none does."""
    profile = scene.profile(figure)
    for condition in profile.conditions:
        if _rules_out(condition, verb):
            return refused_for(condition, figure)
    for forbid in profile.forbid_hooks:
        if reason := forbid(scene, figure, verb):
            return reason
    return None


def refusal(scene: Scene, action: Action) -> Reason | None:
    """Why an action cannot be taken now, or None if it can."""
    verb, figure, target = scene.rules.verbs.get(action.name), scene.get(action.figure), scene.get(action.target)
    if verb is None:
        return Reason("base.round", f'The rules in force have no action "{action.name}"')
    if figure is None:
        return Reason("base.round", "No such figure")
    if verb.aim == "figure" and (target is None or target.id == figure.id):
        return Reason("base.round", "It needs another figure as its target")
    if verb.aim in ("square", "block") and action.at is None:
        return Reason("base.round", "It needs a square to aim at")
    if verb in open_verbs(scene, figure) and in_time(scene, figure, verb, verb.when(scene, action)):
        return verb.unable(scene, figure) or verb.refuse(scene, action)
    return (
        _out_of_turn(scene, figure, verb, verb.when(scene, action))
        or _unable(scene, figure, verb)
        or verb.refuse(scene, action)
    )


def offers(scene: Scene, figure: Figure, target: Figure | None = None) -> list[Offer]:
    """What a figure might do to a target or, with none, by itself: each usable, or with the reason why not."""
    found = []
    for verb in scene.rules.verbs.values():
        if (verb.aim == "figure") != (target is not None) or not verb.suits(scene, figure):
            continue
        for action in verb.at_target(scene, figure, target) if target else verb.choices(scene, figure):
            if verb.aim in ("square", "block"):
                reason = _out_of_turn(scene, figure, verb, verb.when(scene, action)) or _unable(scene, figure, verb)
                reason = reason or verb.unavailable(scene, action)
            else:
                reason = refusal(scene, action)
            found.append(Offer(verb, action, verb.label(scene, action), reason))
    return found


def offers_to_aim(scene: Scene, figure: Figure) -> list[Offer]:
    """The powers and spells that a figure might use on one other, before that one is chosen."""
    return [
        Offer(
            verb,
            action,
            verb.label(scene, action),
            _out_of_turn(scene, figure, verb, verb.when(scene, action))
            or _unable(scene, figure, verb)
            or verb.unavailable(scene, action),
        )
        for verb in scene.rules.verbs.values()
        if verb.aim == "figure" and verb.chosen_first and verb.suits(scene, figure)
        for action in verb.choices(scene, figure)
    ]


def open_verbs(scene: Scene, figure: Figure) -> tuple[Verb, ...]:
    """The verbs that the turn, a figure's conditions and what it has spent leave open to it."""
    place = scene.place_of(figure.id)
    if place < 0 or scene.figures[place] is not figure:
        return _open_verbs(scene, figure) if scene.now.waits_for(Placement(figure, place)) else ()
    if not scene.now.waits_for(scene.positions.placements[place]):
        return ()
    spent, profile = figure.spent, scene.profile_at(place)
    if profile.forbid_hooks or profile.timing_hooks:  # those may read anything, so their answers are never kept
        return _open_verbs(scene, figure)
    # All else that the answer depends on, as one number.
    key = spent.attacks << 9 | spent.move << 8 | spent.action << 7 | bool(spent.feet or spent.diagonals) << 6
    key |= figure.attacks_owed << 20 | scene.now.allows
    found = profile.open_verbs.get(key)
    if found is None:
        found = profile.open_verbs[key] = _open_verbs(scene, figure)
    return found


def _open_verbs(scene: Scene, figure: Figure) -> tuple[Verb, ...]:
    """Works out `open_verbs` without the cache, for a figure that may act now."""
    return tuple(
        verb
        for verb in scene.rules.verbs.values()
        if not (scene.turn and (_out_of_turn(scene, figure, verb, verb.timing) or _spent(figure, verb)))
        and not forbidden(scene, figure, verb)
    )


def usable(scene: Scene, figure: Figure, verb: Verb) -> bool:
    """Whether a figure may use a verb now, given something to aim it at."""
    return verb in open_verbs(scene, figure) and verb.suits(scene, figure) and not verb.unable(scene, figure)


def aimed_well(scene: Scene, figure: Figure, verb: Verb, action: Action) -> bool:
    """Whether an action is legal, given that its verb is `usable`."""
    timing = verb.when(scene, action)
    return (timing is verb.timing or in_time(scene, figure, verb, timing)) and not verb.refuse(scene, action)


def _sifted(scene: Scene, figure: Figure, verb: Verb) -> Iterator[Action]:
    """Yields the legal actions with a verb that is `usable`."""
    for action in verb.uses(scene, figure):
        if aimed_well(scene, figure, verb, action):
            yield action


def legal_uses(scene: Scene, figure: Figure, verb: Verb) -> Iterator[Action]:
    """The legal actions that a figure has with a verb."""
    return _sifted(scene, figure, verb) if usable(scene, figure, verb) else iter(())


def has_work(scene: Scene, figure: Figure) -> bool:
    """Whether a figure has a legal action that its turn should wait for."""
    figure = scene[figure.id]
    verbs = open_verbs(scene, figure)
    if not verbs:
        return False
    if scene.work is None:
        scene.work = {}
    found = scene.work.get(figure.id)
    if found is None:
        found = scene.work[figure.id] = _has_work(scene, figure, verbs)
    return found


def _has_work(scene: Scene, figure: Figure, verbs: tuple[Verb, ...]) -> bool:
    """Works out `has_work` without the cache, from the figure's open verbs."""
    for verb in verbs:
        if verb.suits(scene, figure) and verb.holds_turn(scene, figure):
            if not verb.unable(scene, figure) and verb.has_use(scene, figure):
                return True
    return False
