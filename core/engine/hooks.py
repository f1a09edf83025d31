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
    from outflank.core.model.figure import Figure
    from outflank.core.model.gear import WeaponKind

F = TypeVar("F")
EVERY_HOOK: Final[list[object]] = []


class Hook(Generic[F]):
    def __init__(self) -> None:
        self.number = len(EVERY_HOOK)
        EVERY_HOOK.append(self)


class Slot(Hook[F]):
    pass


# What a figure is
ATTACK_BONUS: Final[Slot[Callable[[Figure], int]]] = Slot()
SAVE: Final[Slot[Callable[[Scene, Figure, str], SavingThrow]]] = Slot()
SPEED_ON_FOOT: Final[Slot[Callable[[Traits], int]]] = Slot()
SPEED: Final[Hook[Callable[[Traits, int], int]]] = Hook()
# The nearest and the furthest square that a weapon strikes.
MELEE_RANGE: Final[Hook[Callable[[Traits, WeaponKind, tuple[int, int]], tuple[int, int]]]] = Hook()
UNSEEN: Final[Hook[Callable[[Scene, Figure, Square], bool]]] = Hook()  # for want of light or sight, not for walls
SURPRISED_ON: Final[Hook[Callable[[Figure], int]]] = Hook()
# What to add to so much damage of a type, for a figure that minds it more or less than others.
RESISTANCE: Final[Hook[Callable[[Figure, int, str], Modifier | None]]] = Hook()
# A word or two for the roster and the token.
TAG: Final[Hook[Callable[[Scene, Figure], Reason | None]]] = Hook()
# A derived number for the figure's card.
FACT: Final[Hook[Callable[[Scene, Figure], Reason | None]]] = Hook()
SIDE_NOTE: Final[Hook[Callable[[Scene, str], Reason | None]]] = Hook()
TIE: Final[Hook[Callable[[Scene, Figure], int | None]]] = Hook()  # whom it has hold of, for the board to draw
LOAD: Final[Hook[Callable[[Traits], float]]] = Hook()  # in stone
NOTATION: Final[Slot[Callable[[int], str]]] = Slot()

# What it may do
TIMING: Final[Hook[Callable[[Scene, Figure, Verb, tuple[Timing, ...]], tuple[Timing, ...]]]] = Hook()
FORBID: Final[Hook[Callable[[Scene, Figure, Verb], Reason | None]]] = Hook()
FORBID_ATTACK: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook()
WARN: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook()

# An attack, in the order of its resolution
SHAPE: Final[Hook[Callable[[Scene, Attack], Attack]]] = Hook()
ON_ODD_ROLL: Final[Hook[Callable[[Scene, Attack], Attack | None]]] = Hook()  # the attack that an odd d20 makes instead
SHIELD_BARRED: Final[Hook[Callable[[Scene, Attack], bool]]] = Hook()
SHIELD_SPENT: Final[Hook[Callable[[Figure], bool]]] = Hook()
DEFENCE: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook()
TO_HIT: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook()
NO_ROLL: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook()
GRADE: Final[Slot[Callable[[int, int, int], Grade]]] = Slot()  # natural roll, total, defence
BEFORE_DAMAGE: Final[Hook[Callable[[Step, Blow], None]]] = Hook()
WEAPON_DICE: Final[Slot[Callable[[Scene, Attack], Dice]]] = Slot()
REDUCTION: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook()  # off each die
MULTIPLIER: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook()
DAMAGE_BONUS: Final[Hook[Callable[[Scene, Attack], Modifier | None]]] = Hook()
DAMAGE: Final[Slot[Callable[[Step, Blow], None]]] = Slot()
DAMAGE_NOTE: Final[Hook[Callable[[Scene, Attack], Reason | None]]] = Hook()  # for the card, if dice do not tell it all
DAMAGE_STAGE: Final[Hook[Callable[[Step, Blow], None]]] = Hook()
BEFORE_WOUND: Final[Hook[Callable[[Step, Blow], None]]] = Hook()  # once the amount is final
AFTER_BLOW: Final[Hook[Callable[[Step, Blow], None]]] = Hook()

# A move. Masks are sets of the mover's top-left squares.
MOVE_LIMIT: Final[Hook[Callable[[Scene, Figure, int], int]]] = Hook()
BARRED: Final[Hook[Callable[[Scene, Figure], Mask]]] = Hook()
NO_STOPPING: Final[Hook[Callable[[Scene, Figure], tuple[Mask, Reason] | None]]] = Hook()  # it may still pass through
HAZARDS: Final[Hook[Callable[[Scene, Figure], Mask]]] = Hook()
MOVE_WARNING: Final[Hook[Callable[[Scene, Figure, Path], Reason | None]]] = Hook()
SETS_OFF: Final[Hook[Callable[[Step, Figure, Path], None]]] = Hook()
INTERRUPT: Final[Hook[Callable[[Scene, Figure, Square], Action | None]]] = Hook()
ENTERS: Final[Hook[Callable[[Step, Figure], None]]] = Hook()
TURNS: Final[Hook[Callable[[Step, Figure, Figure], None]]] = Hook()  # just before the first turns to the second
ARRIVES: Final[Hook[Callable[[Step, Figure], None]]] = Hook()

# A round
ROUND_BEGINS: Final[Hook[Callable[[Step], None]]] = Hook()
TURN_ORDER: Final[Slot[Callable[[Step], tuple[Turn, ...]]]] = Slot()
INITIATIVE: Final[Hook[Callable[[Step, Figure], Modifier | None]]] = Hook()
AFTER_INITIATIVE: Final[Hook[Callable[[Step], None]]] = Hook()
TURN_BEGINS: Final[Hook[Callable[[Step, Turn], None]]] = Hook()
# Once an action and all that it set off are resolved, with the id of whoever took it.
AFTER_ACTION: Final[Hook[Callable[[Step, int], None]]] = Hook()
ROUND_ENDS: Final[Hook[Callable[[Step], None]]] = Hook()
TIME_PASSES: Final[Hook[Callable[[Step], None]]] = Hook()
FIGHT_ENDS: Final[Hook[Callable[[Step], None]]] = Hook()
# When the rule is taken out of force in mid-fight, to clear away what it would have ended.
DROPPED: Final[Hook[Callable[[Step], None]]] = Hook()
