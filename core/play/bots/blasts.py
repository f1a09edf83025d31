"""The fear of powers that fall on an area: breaths and spells, which a side spreads out for, and auras."""

from typing import Final

from outflank.core.board.squares import FEET, Square, centre, distance
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.play.bots.menace import reach_of
from outflank.core.play.bots.opposition import Ally, Foe
from outflank.core.play.bots.trials import power_loss
from outflank.core.rules.powers.packet import rows_of

WILL_USE_IT: Final = 0.6
MOST_FEARED: Final = 2  # rows for each enemy
# How much of a blast's harm comes of standing with no friend, one, two, or more. Alone, it only draws it off another.
_WITH_FRIENDS: Final = (0.0, 0.5, 0.8, 1.0)


def caught_together(power: Power, source: Square, size: int, one: Square, other: Square) -> bool:
    """Roughly, whether a row that is used from a footprint could catch two squares at once."""
    area = power.area
    if area.shape in ("one", "self", "sight"):
        return area.shape == "sight"
    if area.shape in ("burst", "cube", "wall"):
        return FEET * distance(one, 1, other, 1) <= area.length * (1.5 if area.shape == "burst" else 0.9)
    (x, y), (ax, ay), (bx, by) = centre(source, size), centre(one), centre(other)
    ax, ay, bx, by = ax - x, ay - y, bx - x, by - y
    further = max(ax * ax + ay * ay, bx * bx + by * by, 1.0) ** 0.5
    width = max(1.0, area.width / FEET)
    if area.shape == "cone":
        width = max(1.0, width * further * FEET / max(FEET, area.length))
    return ax * bx + ay * by > 0 and abs(ax * by - ay * bx) / further < width


class Blasts:
    """The area powers of the enemies about one figure."""

    def __init__(self, scene: Scene, figure: Figure, foes: list[Foe], allies: list[Ally]) -> None:
        self._scene, self._figure, self._allies = scene, figure, allies
        self.areas: list[tuple[Foe, Power]] = []
        self._auras: list[tuple[Foe, Power]] = []
        for foe in foes:
            self.areas += [(foe, each) for each in foe.rows if each.area.shape != "one"][:MOST_FEARED]
            for each in rows_of(scene.rules, foe.figure, "aura"):
                if each.area.shape == "burst" and not each.checked_once and each.does != "reminder":
                    self._auras.append((foe, each))

    def _loss(self, foe: Foe, power: Power, profile: Profile) -> float:
        return power_loss(self._scene, foe.profile, foe.hp, power, profile)[self._figure.hp]

    def crowding(self, at: Square, profile: Profile) -> float:
        """The share of its worth that the figure risks on a square by giving a blast more than one victim."""
        worst = 0.0
        for foe, power in self.areas:
            if distance(at, 1, foe.at, foe.size) <= reach_of(power) + foe.profile.speed // FEET:
                # Its owner can move first, so a neighbour counts whichever way it stands, and twice if in line.
                friends = sum(
                    (distance(at, 1, ally.at, 1) <= 1) + caught_together(power, foe.at, foe.size, at, ally.at)
                    for ally in self._allies
                )
                worst = max(worst, WILL_USE_IT * _WITH_FRIENDS[min(3, friends)] * self._loss(foe, power, profile))
        return worst

    def auras(self, at: Square, profile: Profile) -> float:
        """The share of its worth that auras would take in a round on a square."""
        total = 0.0
        for foe, power in self._auras:
            if distance(at, self._figure.size, foe.at, foe.size) <= reach_of(power):
                total += self._loss(foe, power, profile) * (0.5 if foe.busy else 0.2)
        return total
