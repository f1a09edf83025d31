"""A row of one of the house rules' tables, as a sentence."""

from outflank.core.model.battle import titled
from outflank.core.model.gear import ArmorKind, WeaponKind, spoken
from outflank.core.model.house import HouseModifier, Spell
from outflank.core.rules.house import described
from outflank.core.rules.ultrablue.magic.casting import spell_summary


def _weapon(kind: WeaponKind) -> str:
    parts = [f"{kind.dice} damage", "two hands" if kind.hands == 2 else "one hand"]
    parts += [f"{kind.length} ft long"] * bool(kind.length)
    parts += [f"{'shoots' if kind.missile == 'strung' else 'can be thrown'} up to {kind.ranges[2]} ft"] * bool(
        kind.missile
    )
    return ", ".join(parts + [f"of the {spoken(kind.family)} family"] * (kind.family != kind.name))


def _armor(kind: ArmorKind) -> str:
    glory = f"AC {kind.layered_ac}" + f", and it absorbs {kind.absorb}" * bool(kind.absorb)
    return (
        f"AC {kind.ac} and {kind.feet} ft a round in classic play. With What Price Glory’s armor, {glory}. "
        f"Under Evade it takes {kind.reduction} off a blow. Under Ultrablue, AC {kind.ascending_ac} and "
        f"{kind.squares} squares a round"
    )


def row_sentence(row: WeaponKind | ArmorKind | Spell | HouseModifier) -> str:
    if isinstance(row, WeaponKind):
        return f"{titled(spoken(row.name))}: {_weapon(row)}."
    if isinstance(row, ArmorKind):
        return f"{titled(spoken(row.name))}: {_armor(row)}."
    if isinstance(row, Spell):
        return f"{row.name}: {spell_summary(row)}. {row.text}".strip()
    return f"{row.name}: {described(row)}."
