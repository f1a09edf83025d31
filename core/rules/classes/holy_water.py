"""Throwing a vial of holy water."""

from typing import Final

from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Modifier, Timing
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.gear import one_fewer
from outflank.core.model.power import Filter, Power
from outflank.core.rules.base.base import MISSILES, range_term
from outflank.core.rules.classes.packet import HOLY_WATER
from outflank.core.rules.powers.verbs import PowerVerb, Supply

RANGES: Final = (10, 30, 50)
VIAL: Final = Power(
    name="holy water", when="action", range=RANGES[2], to_hit=0, only=Filter(("undead",)), does="damage",
    damage=Dice(1, 8), magic=True,
)  # fmt: skip


def vials(figure: Figure) -> int:
    """How many vials of holy water a figure carries."""
    return sum(item.count for item in figure.items if item.holy_water)


class Vials(Supply):
    name = "holy-water"
    timing: tuple[Timing, ...] = ("missile",)

    def rows(self, scene: Scene, figure: Figure) -> list[Power]:
        return [VIAL] if figure.items and vials(figure) else []

    def note(self, scene: Scene, figure: Figure, power: Power) -> str:
        return f"{vials(figure)} left"

    def rule_for(self, power: Power) -> str:
        return HOLY_WATER.id

    def announce(self, step: Step, action: Action, power: Power, where: str) -> None:
        figure = step[action.figure]
        step.announce(
            "gear",
            f"{figure.name} throws holy water{where.replace(' on ', ' at ', 1)}.",
            HOLY_WATER.id,
            figure.id,
            action.target,
        )

    def pay(self, step: Step, figure: Figure, power: Power) -> None:
        place = next(place for place, item in enumerate(figure.items) if item.holy_water)
        step.change(figure.id, items=one_fewer(figure.items, place))

    def to_hit(self, scene: Scene, figure: Figure, target: Figure) -> tuple[Modifier, ...]:
        band = range_term(scene.range_to(figure, target.at, target.size), RANGES)
        return (band,) if band else ()

    def unfit(self, scene: Scene, figure: Figure, target: Figure) -> Reason | None:
        return MISSILES.says("Too close to throw") if scene.distance(figure, target) <= 1 else None


HOLY_WATER.verbs.append(PowerVerb(HOLY_WATER, Vials(), "figure", ""))
