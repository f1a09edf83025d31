"""Conditions: what a rule declares about each, and how a figure gains and loses one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from outflank.core.model.figure import DEFENSELESS, AppliedCondition, Figure

Forbidden = Literal["everything", "attacks", "moves", "spells", "stances", "healing"]


@dataclass(frozen=True)
class Condition:
    """A state that a figure can be in, with what it does. A rule declares one with `Rule.condition`."""

    name: str
    rule: str = "base.conditions"  # the id of the rule that declares it

    implies: tuple[str, ...] = ()  # conditions that come and go with it
    forbids: tuple[Forbidden, ...] = ()
    allows: tuple[str, ...] = ()  # the names of verbs that are open all the same
    exposed: bool = False  # whether the figure is attacked as if defenseless
    no_shield: bool = False
    to_be_hit: int = 0
    speed: float = 1.0  # what it multiplies the figure's speed by

    ends_with_round: bool = False  # unless it is given a length
    ends_with_fight: bool = False  # so does one that is not settable, unless it is given a length
    settable: bool = True  # False if it makes sense only with more that its rule keeps, such as a grapple's hold
    survives_rule: bool = False  # whether it stays when its rule is dropped, as a part of the position

    # Each of these follows the figure's name. None gives "is prone" or "is no longer prone".
    refusal: str | None = None
    begins: str | None = None
    ends: str | None = None  # empty if it ends without a word


Declared = Mapping[str, Condition]  # by name. A condition that is not there is the referee's own, and has no effects.


def _implied_by(declared: Declared, name: str) -> tuple[str, ...]:
    """The names of the conditions that come and go with this one."""
    return declared[name].implies if name in declared else ()


def causes(declared: Declared, figure: Figure, name: str) -> list[AppliedCondition]:
    """Each reason that a figure has a condition: that it was given it, or was given another that implies it."""
    applied = {each.name: each for each in figure.applied}
    names = [other for other in sorted(figure.conditions) if name in _implied_by(declared, other)]
    if name in figure.conditions and (name in applied or not names):
        names.append(name)
    return [applied.get(each) or AppliedCondition(each) for each in names]


def comes_round(declared: Declared, figure: Figure) -> bool:
    """Whether a figure is helpless now, but only for a counted number of rounds."""
    return figure.helpless and all(each.rounds and not each.in_turns for each in causes(declared, figure, DEFENSELESS))


def with_condition(declared: Declared, figure: Figure, new: AppliedCondition) -> Figure:
    """The figure with a condition and those that it implies. Any earlier source and length of it are replaced."""
    implied = _implied_by(declared, new.name)
    applied = [each for each in figure.applied if each.name != new.name]
    # One that is both implied and given needs an entry, or it would end with whatever implies it.
    for name in implied:
        applied += [each for each in causes(declared, figure, name) if each.name == name and each not in applied]
    if new != AppliedCondition(new.name) or any(each.name != new.name for each in causes(declared, figure, new.name)):
        applied.append(new)
    return replace(figure, conditions=figure.conditions.union(implied, (new.name,)), applied=tuple(applied))


def after_ending(declared: Declared, figure: Figure, name: str) -> Figure:
    """The figure once a condition has run its course. It keeps whatever it still has another cause for.

    It loses the powers that came with the condition, and goes back to any side that the condition took it from.
    """
    side = next((each.side for each in figure.applied if each.name == name and each.side), figure.side)
    powers = tuple([each for each in figure.powers if each.during != name])
    applied = tuple([each for each in figure.applied if each.name != name])
    given = figure.conditions.difference(_implied_by(declared, name), (name,)).union([each.name for each in applied])
    implied = [each for other in given for each in _implied_by(declared, other)]
    return replace(figure, conditions=given.union(implied), applied=applied, side=side, powers=powers)


def without_condition(declared: Declared, figure: Figure, name: str) -> Figure:
    """The figure rid of a condition, and so of any that imply it."""
    for cause in causes(declared, figure, name):
        figure = after_ending(declared, figure, cause.name)
    return figure
