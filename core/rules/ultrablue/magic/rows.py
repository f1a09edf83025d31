"""A spell or a mishap of the referee's table as the row that carries it out."""

from functools import lru_cache
from typing import Any, Final

from msgspec.structs import replace

from outflank.core.board.squares import FEET
from outflank.core.model.dice import D6, Dice
from outflank.core.model.house import Spell
from outflank.core.model.power import Extent, Length, Power, Save

THROWN_FEET: Final = 10
_CONDITIONS: Final = {
    "sleep": "asleep", "hold": "held", "blind": "blind", "frighten": "frightened", "haste": "hasted", "slow": "slowed",
    "trip": "prone",
}  # fmt: skip
_AT_ONCE: Final = ("trip", "disarm", "push", "pull", "swap", "hurt", "heal")


@lru_cache(maxsize=256)
def row_of(spell: Spell) -> Power:
    effect = spell.effect
    does: Any = "condition" if effect in _CONDITIONS else "damage" if effect == "hurt" else effect
    shape: Any = "one" if spell.shape == "figure" else spell.shape
    row = Power(
        name=spell.name,
        when="action",
        area=Extent(shape, 0 if shape == "one" else spell.size),
        # A burst that must be aimed at its caster is still aimed, and so catches the caster too.
        range=0 if shape in ("line", "cone") else max(FEET, spell.range),
        affects="all",
        save=Save("spells") if spell.save else None,
        does=does,
        condition=_CONDITIONS.get(effect, ""),
        magic=True,
        amount=THROWN_FEET if effect in ("push", "pull") else 0,
        text=spell.text,
        lasts=None if effect in _AT_ONCE else Length(Dice(0, 1, spell.rounds)),
    )
    if effect in ("hurt", "heal", "fire"):
        return replace(row, damage=spell.dice or D6, element="" if effect == "heal" else spell.element)
    return row
