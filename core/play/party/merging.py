"""Applying what happened to a figure in one fight to another version of that figure."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.model.figure import Figure
from outflank.core.model.spells import ticked_off
from outflank.core.play.party.lasting import lasting, rid_of, with_lasting
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.rules.powers.harm import with_levels_lost

_COUNTED = {"hp", "ammo", "oil", "coins", "slots_used", "count", "notches", "wear"}
_LISTED = {"spare", "items", "kit", "damaged_kit", "spells"}


def _taken(things: list[Any], like: Any) -> Any:
    """Remove and return the first thing that is called the same, if there is one."""
    names = [getattr(each, "name", str(each)) for each in things]
    name = getattr(like, "name", str(like))
    return things.pop(names.index(name)) if name in names else None


def _merged_list(before: Sequence[Any], after: Sequence[Any], other: Sequence[Any]) -> tuple[Any, ...]:
    had, has, kept = list(before), list(after), []
    for each in other:
        if (was := _taken(had, each)) is None:
            kept.append(each)
        elif (now := _taken(has, each)) is not None:
            kept.append(_merged(was, now, each))
        elif isinstance(each, Struct) and "count" in each.__struct_fields__:  # those that it had are used up
            kept.append(_merged(was, replace(was, count=0), each))
    gained = [each for each in has if _taken(had, each) is None and not (isinstance(each, str) and each in kept)]
    return tuple(each for each in (*kept, *gained) if getattr(each, "count", 1))


def _merged(before: Any, after: Any, other: Any, field: str = "") -> Any:
    if after == before or other == before:
        return other if after == before else after
    if field in _COUNTED:
        return max(0, other + after - before)
    if field in _LISTED:
        return _merged_list(before, after, other)
    versions = before, after, other
    if all(isinstance(each, Struct) for each in versions):
        if len({getattr(each, "kind", "") for each in versions}) > 1:  # damage stays with the gear that took it
            return other if after.kind == before.kind else after
        parts = ((name, [getattr(each, name) for each in versions]) for name in after.__struct_fields__)
        return replace(after, **{name: _merged(was, now, own, name) for name, (was, now, own) in parts})
    return after


def _packed(figure: Figure) -> Figure:
    """The figure with its weapons in one list, and without the conditions that last, which are merged apart."""
    bare = rid_of(figure, *(each.name for each in lasting(figure)))
    return replace(bare, weapon=None, off_hand=None, spare=tuple(carried_weapons(figure)))


def _with_conditions(figure: Figure, before: Figure, after: Figure, other: Figure) -> Figure:
    """The figure with the lasting conditions of `other`, but for those that came, went or changed in the fight."""
    had, has = lasting(before), lasting(after)
    changed = {each.name for each in (*had, *has) if each not in had or each not in has}
    figure = with_lasting(figure, (each for each in lasting(other) if each.name not in changed), other)
    return with_lasting(figure, (each for each in has if each.name in changed), after)


def _with_losses(figure: Figure, before: Figure, after: Figure, other: Figure) -> Figure:
    """The figure with the spells that were cast in both versions, and the levels that were drained in both."""
    cast = Counter(other.spells_cast) + Counter(after.spells_cast) - Counter(before.spells_cast)
    figure = replace(figure, spells_cast=ticked_off(figure.memorised, cast.elements()))
    more = min(other.drained - before.drained, figure.level - 1)
    if after.drained <= before.drained or more <= 0:
        return figure
    return replace(with_levels_lost(figure, more), max_hp=max(1, figure.max_hp * (figure.level - more) // figure.level))


def merged(before: Figure, after: Figure, other: Figure) -> Figure:
    """Return `other` with the changes from `before` to `after`. Wounds add up, but never to a death."""
    if after == before or other == before:
        return other if after == before else after
    figure: Figure = _merged(_packed(before), _packed(after), _packed(other))
    figure = _with_losses(_with_conditions(figure, before, after, other), before, after, other)
    holder = after if (other.weapon, other.off_hand) == (before.weapon, before.off_hand) else other
    pack = list(figure.spare)
    weapon, off_hand = _taken(pack, holder.weapon), _taken(pack, holder.off_hand)
    fallen = not before.down and (after.down or other.down)
    return replace(
        figure,
        hp=0 if fallen else min(figure.max_hp, max(figure.hp, int(not before.down))),
        weapon=weapon,
        off_hand=off_hand,
        two_handed=holder.two_handed and weapon is not None,
        spare=tuple(pack),
        damaged_kit=tuple(piece for piece in figure.damaged_kit if piece in figure.kit),
    )
