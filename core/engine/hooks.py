"""The points where packets plug in.

Every function on a Hook is called, in registry order. A Slot has one provider: the last in the registry.
A hook whose answer is cached is given `Traits`, which hold nothing that the cache ignores. A hook that is given a
`Scene` or a `Step` may read anything.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, Generic, TypeVar

if TYPE_CHECKING:
    from outflank.core.board.paths import Path
    from outflank.core.board.squares import Mask, Square
    from outflank.core.engine.attack import Attack, Grade
    from outflank.core.engine.blow import Blow
    from outflank.core.engine.packet import Reason
    from outflank.core.engine.profile import Traits
    from outflank.core.engine.scene import Scene
    from outflank.core.engine.step import SavingThrow, Step
    from outflank.core.engine.verbs import Verb
    from outflank.core.model.battle import Action, Modifier, Timing, Turn
    from outflank.core.model.dice import Dice
    from outflank.core.model.figure import AppliedCondition, Figure
    from outflank.core.model.gear import WeaponKind

F = TypeVar("F")
EVERY_HOOK: Final[list[object]] = []


class Hook(Generic[F]):
    """A point where any number of rules can plug in a function of the type `F`."""

    def __init__(self, about: str) -> None:
        self.about = about  # its line in docs/dev/hooks.md
        self.number = len(EVERY_HOOK)
        EVERY_HOOK.append(self)


class Slot(Hook[F]):
    """A hook with one provider: of several, the last in the registry."""


# What a figure is
SAVE: Final[Slot[Callable[[Scene, Figure, str], SavingThrow]]] = Slot(
    "Gives the number that a figure needs for a kind of saving throw."
)
SAVE_BONUS: Final[Hook[Callable[[Scene, Figure, str], int]]] = Hook("Gives a bonus to a kind of saving throw.")
MORALE_BONUS: Final[Hook[Callable[[Scene, Figure], int]]] = Hook("Gives a bonus to a figure's morale score.")
FLIES: Final[Hook[Callable[[Traits], bool]]] = Hook("Says that a figure moves over figures, rough ground and fire.")
SPEED_ON_FOOT: Final[Slot[Callable[[Traits], int]]] = Slot(
    "Gives the feet a round of a figure that has no stated move."
)
SPEED: Final[Hook[Callable[[Traits, int], int]]] = Hook("Adjusts a figure's feet a round.")
MELEE_RANGE: Final[Hook[Callable[[Traits, WeaponKind, tuple[int, int]], tuple[int, int]]]] = Hook(
    "Adjusts the nearest and the furthest square that a weapon strikes."
)
UNSEEN: Final[Hook[Callable[[Scene, Figure, Square], bool]]] = Hook(
    "Says that a figure cannot see a square for want of light or sight, walls aside."
)
SURPRISED_ON: Final[Hook[Callable[[Scene, Figure], int]]] = Hook(
    "Gives the highest face of the d6 that surprises a figure."
)
RESISTANCE: Final[Hook[Callable[[Figure, int, str], Modifier | None]]] = Hook(
    "Gives what to add to so much damage of a type, for a figure that minds it more or less."
)
PROOF: Final[Hook[Callable[[Scene, Figure, int, tuple[str, ...]], Modifier | None]]] = Hook(
    "Gives what to add to so much damage, for a figure that is harmed only by some types, given all that it has."
)
TAG: Final[Hook[Callable[[Scene, Figure], Reason | None]]] = Hook(
    "Gives a word or two about a figure, for the roster and its token."
)
FACT: Final[Hook[Callable[[Scene, Figure], Reason | None]]] = Hook("Gives a derived number for a figure's card.")
SIDE_NOTE: Final[Hook[Callable[[Scene, str], Reason | None]]] = Hook(
    "Gives a word or two about a side, for the roster."
)
TIE: Final[Hook[Callable[[Scene, Figure], int | None]]] = Hook(
    "Names the figure that this one has hold of, for the board and the bots."
)
LOAD: Final[Hook[Callable[[Traits], float]]] = Hook("Gives weight that a figure carries, in stone.")
NOTATION: Final[Slot[Callable[[int], str]]] = Slot("Writes a defence as this core does, such as AC 5.")

# What it may do
TIMING: Final[Hook[Callable[[Scene, Figure, Verb, tuple[Timing, ...]], tuple[Timing, ...]]]] = Hook(
    "Adjusts the parts of a round in which a figure may use a verb."
)
FORBID: Final[Hook[Callable[[Scene, Figure, Verb], Reason | None]]] = Hook(
    "Gives a reason why a figure may not use a verb."
)
FORBID_ATTACK: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook(
    "Gives a reason why an attack may not be made, be it a free one."
)
WARN: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook("Gives a warning about an attack, for its card.")

# An attack, in the order of its resolution
REPLACES_BLOW: Final[Hook[Callable[[Scene, Action], Action | None]]] = Hook(
    "Gives an action that takes the place of one attack of a routine."
)
SHAPE: Final[Hook[Callable[[Scene, Attack], Attack]]] = Hook("Changes an attack before anything is worked out for it.")
ON_ODD_ROLL: Final[Hook[Callable[[Scene, Attack], Attack | None]]] = Hook(
    "Gives the attack that an odd d20 makes instead."
)
SHIELD_BARRED: Final[Hook[Callable[[Scene, Attack], bool]]] = Hook(
    "Says that the target cannot put its shield in the way."
)
SHIELD_SPENT: Final[Hook[Callable[[Figure], bool]]] = Hook(
    "Says that a figure's shield adds no more to its defence this round."
)
DEFENCE: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook("Gives one term of the target's defence.")
TO_HIT: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook("Gives one modifier to the d20.")
NO_ROLL: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook(
    "Gives a reason why the attack hits with no roll."
)
GRADE: Final[Slot[Callable[[int, int, int], Grade]]] = Slot("Grades a natural roll and its total against the defence.")
BEFORE_DAMAGE: Final[Hook[Callable[[Step, Blow], None]]] = Hook(
    "Runs after a hit and before its damage, and may stop the blow."
)
WEAPON_DICE: Final[Slot[Callable[[Scene, Attack], Dice]]] = Slot("Gives an attack's damage dice.")
REDUCTION: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook(
    "Gives an amount to take off each damage die."
)
MULTIPLIER: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook(
    "Gives a multiplier of the dice. Only the largest applies."
)
DAMAGE_BONUS: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook("Gives one modifier to the damage.")
DAMAGE: Final[Slot[Callable[[Step, Blow], None]]] = Slot("Sets the blow's amount from its dice.")
DAMAGE_NOTE: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook(
    "Gives a line for the card, if the dice do not tell it all."
)
DAMAGE_STAGE: Final[Hook[Callable[[Step, Blow], None]]] = Hook("Changes the blow's amount, before resistances.")
BEFORE_WOUND: Final[Hook[Callable[[Step, Blow], None]]] = Hook(
    "Runs once the amount is known, and may hold it down or negate the blow."
)
SAVE_FAILED: Final[Hook[Callable[[Step, Figure], None]]] = Hook("Runs when a figure has failed a saving throw.")
WOUNDED: Final[Hook[Callable[[Step, Figure, int, tuple[str, ...]], None]]] = Hook(
    "Runs when a figure has lost so many hit points, to a blow or anything else, with the types of the damage."
)
AFTER_BLOW: Final[Hook[Callable[[Step, Blow], None]]] = Hook("Runs after every blow, hit or miss.")

# A move. Masks are sets of the mover's top-left squares.
MOVE_LIMIT: Final[Hook[Callable[[Scene, Figure, int], int]]] = Hook(
    "Adjusts the feet that a figure may move this round."
)
BARRED: Final[Hook[Callable[[Scene, Figure], Mask]]] = Hook("Gives the squares that a figure may not enter.")
NO_STOPPING: Final[Hook[Callable[[Scene, Figure], tuple[Mask, Reason] | None]]] = Hook(
    "Gives the squares where a figure may pass but not end its move, and why."
)
HAZARDS: Final[Hook[Callable[[Scene, Figure], Mask]]] = Hook(
    "Gives the squares that would hurt a figure, which its path avoids if it can."
)
MOVE_WARNING: Final[Hook[Callable[[Scene, Figure, Path], Reason | None]]] = Hook(
    "Gives a warning about a path, before it is taken."
)
SETS_OFF: Final[Hook[Callable[[Step, Figure, Path], None]]] = Hook("Runs as a move begins.")
INTERRUPT: Final[Hook[Callable[[Scene, Figure, Square], Action | None]]] = Hook(
    "Gives an action that cuts in before the mover steps on a square."
)
ENTERS: Final[Hook[Callable[[Step, Figure], None]]] = Hook("Runs as a figure walks or is forced onto a square.")
TURNS: Final[Hook[Callable[[Step, Figure, Figure], None]]] = Hook(
    "Runs just before the first figure turns to the second."
)
ARRIVES: Final[Hook[Callable[[Step, Figure], None]]] = Hook("Runs when a move has ended.")

# A round
ROUND_BEGINS: Final[Hook[Callable[[Step], None]]] = Hook("Runs as a round begins, before initiative.")
TURN_ORDER: Final[Slot[Callable[[Step], tuple[Turn, ...]]]] = Slot("Rolls initiative, and gives the round's turns.")
INITIATIVE: Final[Hook[Callable[[Step, Figure], Modifier | None]]] = Hook(
    "Gives one modifier to a figure's personal initiative."
)
AFTER_INITIATIVE: Final[Hook[Callable[[Step], None]]] = Hook(
    "Runs once the round's turns are known, and may change them."
)
TURN_BEGINS: Final[Hook[Callable[[Step, Turn], None]]] = Hook("Runs as a turn begins.")
AFTER_ACTION: Final[Hook[Callable[[Step, int], None]]] = Hook(
    "Runs once an action and all that it set off are resolved, with the actor's id."
)
ROUND_ENDS: Final[Hook[Callable[[Step], None]]] = Hook("Runs as a round ends, while its conditions still hold.")
TIME_PASSES: Final[Hook[Callable[[Step], None]]] = Hook("Runs last in a round, to count lengths down.")
RUNS_OUT: Final[Hook[Callable[[Step, Figure, AppliedCondition], None]]] = Hook(
    "Runs when a condition's time is up, with the figure as it was just before."
)
FIGHT_ENDS: Final[Hook[Callable[[Step], None]]] = Hook("Runs once the fight has its result.")
DROPPED: Final[Hook[Callable[[Step], None]]] = Hook(
    "Runs when the rule is taken out of force, to clear away what it would have ended."
)
