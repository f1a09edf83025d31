"""The points where packets plug in.

Every function on a Hook is called, in registry order. A Slot has one provider: the last in the registry.
SPEED, SPEED_ON_FOOT, MELEE_RANGE, TIMING and FORBID are asked once for each `Build`, and may read nothing else.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from outflank.core.board.paths import Path
    from outflank.core.board.squares import Mask, Square
    from outflank.core.engine.attack import Attack, Grade
    from outflank.core.engine.blow import Blow
    from outflank.core.engine.packet import Reason
    from outflank.core.engine.scene import Scene
    from outflank.core.engine.step import SavingThrow, Step
    from outflank.core.engine.verbs import Verb
    from outflank.core.model.battle import Action, Modifier, Timing, Turn
    from outflank.core.model.dice import Dice
    from outflank.core.model.figure import Figure
    from outflank.core.model.gear import WeaponKind

F = TypeVar("F")
EVERY_HOOK: list[object] = []


class Hook(Generic[F]):
    def __init__(self) -> None:
        self.number = len(EVERY_HOOK)
        EVERY_HOOK.append(self)


class Slot(Hook[F]):
    pass


# What a figure is
ATTACK_BONUS: Slot[Callable[[Figure], int]] = Slot()
SAVE: Slot[Callable[[Scene, Figure, str], SavingThrow]] = Slot()
SPEED_ON_FOOT: Slot[Callable[[Scene, Figure], int]] = Slot()
SPEED: Hook[Callable[[Scene, Figure, int], int]] = Hook()
# The nearest and the furthest square that a weapon strikes.
MELEE_RANGE: Hook[Callable[[Scene, Figure, WeaponKind, tuple[int, int]], tuple[int, int]]] = Hook()
AS_IF_DEFENSELESS: Hook[Callable[[Figure], bool]] = Hook()
COMES_ROUND: Hook[Callable[[Figure], bool]] = Hook()  # whether it is helpless only for some rounds
UNSEEN: Hook[Callable[[Scene, Figure, Square], bool]] = Hook()  # for want of light or sight, not for walls
SURPRISED_ON: Hook[Callable[[Figure], int]] = Hook()
# What to add to so much damage of a type, for a figure that minds it more or less than others.
RESISTANCE: Hook[Callable[[Figure, int, str], Modifier | None]] = Hook()
# A word or two for the roster and the token.
TAG: Hook[Callable[[Scene, Figure], Reason | None]] = Hook()
# A derived number for the figure's card.
FACT: Hook[Callable[[Scene, Figure], Reason | None]] = Hook()
SIDE_NOTE: Hook[Callable[[Scene, str], Reason | None]] = Hook()
TIE: Hook[Callable[[Scene, Figure], int | None]] = Hook()  # whom it has hold of, for the board to draw
LOAD: Hook[Callable[[Scene, Figure], float]] = Hook()  # in stone
NOTATION: Slot[Callable[[int], str]] = Slot()

# What it may do
TIMING: Hook[Callable[[Scene, Figure, Verb, tuple[Timing, ...]], tuple[Timing, ...]]] = Hook()
FORBID: Hook[Callable[[Scene, Figure, Verb], Reason | None]] = Hook()
FORBID_ATTACK: Hook[Callable[[Scene, Attack], Reason | None]] = Hook()
WARN: Hook[Callable[[Scene, Attack], Reason | None]] = Hook()

# An attack, in the order of its resolution
SHAPE: Hook[Callable[[Scene, Attack], Attack]] = Hook()
ON_ODD_ROLL: Hook[Callable[[Scene, Attack], Attack | None]] = Hook()  # the attack that an odd d20 makes instead
SHIELD_BARRED: Hook[Callable[[Scene, Attack], bool]] = Hook()
SHIELD_SPENT: Hook[Callable[[Figure], bool]] = Hook()
DEFENCE: Hook[Callable[[Scene, Attack], Modifier | None]] = Hook()
TO_HIT: Hook[Callable[[Scene, Attack], Modifier | None]] = Hook()
NO_ROLL: Hook[Callable[[Scene, Attack], Reason | None]] = Hook()
GRADE: Slot[Callable[[int, int, int], Grade]] = Slot()  # natural roll, total, defence
BEFORE_DAMAGE: Hook[Callable[[Step, Blow], None]] = Hook()
WEAPON_DICE: Slot[Callable[[Scene, Attack], Dice]] = Slot()
REDUCTION: Hook[Callable[[Scene, Attack], Modifier | None]] = Hook()  # off each die
MULTIPLIER: Hook[Callable[[Scene, Attack], Modifier | None]] = Hook()
DAMAGE_BONUS: Hook[Callable[[Scene, Attack], Modifier | None]] = Hook()
DAMAGE: Slot[Callable[[Step, Blow], None]] = Slot()
DAMAGE_NOTE: Hook[Callable[[Scene, Attack], Reason | None]] = Hook()  # for the card, if dice do not tell it all
DAMAGE_STAGE: Hook[Callable[[Step, Blow], None]] = Hook()
BEFORE_WOUND: Hook[Callable[[Step, Blow], None]] = Hook()  # once the amount is final
AFTER_BLOW: Hook[Callable[[Step, Blow], None]] = Hook()

# A move. Masks are sets of the mover's top-left squares.
MOVE_LIMIT: Hook[Callable[[Scene, Figure, int], int]] = Hook()
BARRED: Hook[Callable[[Scene, Figure], Mask]] = Hook()
NO_STOPPING: Hook[Callable[[Scene, Figure], tuple[Mask, Reason] | None]] = Hook()  # it may still pass through
HAZARDS: Hook[Callable[[Scene, Figure], Mask]] = Hook()
MOVE_WARNING: Hook[Callable[[Scene, Figure, Path], Reason | None]] = Hook()
SETS_OFF: Hook[Callable[[Step, Figure, Path], None]] = Hook()
INTERRUPT: Hook[Callable[[Scene, Figure, Square], Action | None]] = Hook()
ENTERS: Hook[Callable[[Step, Figure], None]] = Hook()
TURNS: Hook[Callable[[Step, Figure, Figure], None]] = Hook()  # just before the first turns to the second
ARRIVES: Hook[Callable[[Step, Figure], None]] = Hook()

# A round
ROUND_BEGINS: Hook[Callable[[Step], None]] = Hook()
TURN_ORDER: Slot[Callable[[Step], tuple[Turn, ...]]] = Slot()
INITIATIVE: Hook[Callable[[Step, Figure], Modifier | None]] = Hook()
AFTER_INITIATIVE: Hook[Callable[[Step], None]] = Hook()
TURN_BEGINS: Hook[Callable[[Step, Turn], None]] = Hook()
# Once an action and all that it set off are resolved, with the id of whoever took it.
AFTER_ACTION: Hook[Callable[[Step, int], None]] = Hook()
ROUND_ENDS: Hook[Callable[[Step], None]] = Hook()
FIGHT_ENDS: Hook[Callable[[Step], None]] = Hook()
# When the rule is taken out of force in mid-fight, to clear away what it would have ended.
DROPPED: Hook[Callable[[Step], None]] = Hook()
