"""Temperaments: how much the skilled bot minds each thing."""

from typing import Final, NamedTuple
from zlib import crc32

from outflank.core.model.figure import Figure


class Temperament(NamedTuple):
    name: str
    caution: float = 1.0  # the weight of blows that it may take, beside blows that it may give
    haste: float = 0.07  # the worth of each square nearer to where it is going
    kinship: float = 1.0  # the weight of harm to its own side
    missiles: float = 1.0  # the weight of shots, beside blows
    leash: int = 0  # how far it strays from what it guards; 0 if it guards nothing
    wits: bool = True  # whether it uses anything but its plain attack


TEMPERAMENTS: Final = {
    temperament.name: temperament
    for temperament in (
        Temperament("skilled"),
        Temperament("berserk", caution=0, haste=0.4, kinship=0.25, missiles=0.4),
        Temperament("cautious", caution=1.8, haste=0.02, kinship=1.6),
        Temperament("skirmisher", caution=1.4, haste=0.04, missiles=2),
        Temperament("guard", leash=2),
        Temperament("mindless", caution=0, haste=1, kinship=0, wits=False),
    )
}
_SECRET: Final = ("skilled", "berserk", "cautious", "skirmisher", "guard")


def temperament_of(figure: Figure, secret: int) -> Temperament:
    """A figure's temperament. For "random" tactics it is a secret one, the same all through one game."""
    if figure.tactics != "random":
        return TEMPERAMENTS.get(figure.tactics) or TEMPERAMENTS["skilled"]
    return TEMPERAMENTS[_SECRET[crc32(f"{secret} {figure.id}".encode()) % len(_SECRET)]]
