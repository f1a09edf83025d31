"""Putting a torch to a web."""

from outflank.core.board.squares import Square, around
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.rules.base.grid import holds_torch
from outflank.core.rules.powers.regeneration import SetAlight
from outflank.core.rules.powers.zones import kindle
from outflank.core.rules.spells.packet import LIST


def _web_at_hand(scene: Scene, figure: Figure) -> list[Square]:
    """The squares of web that a figure stands in or next to."""
    webs = {at for zone in scene.battle.zones if zone.power.does == "web" for at in zone.squares}
    near = sorted(webs.intersection([*figure.squares, *around(figure.at, figure.size, 1)]))
    return [at for at in near if at in figure.squares or scene.floor.adjacent(figure.at, figure.size, at, 1)]


class BurnWeb(SetAlight):
    name = "burn-web"
    gist = "1d6 to those in it"

    def label(self, scene: Scene, action: Action) -> str:
        return "Burn the web"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return bool(scene.battle.zones) and bool(_web_at_hand(scene, figure))

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        return None if self.suits(scene, scene[action.figure]) else LIST.says("There is no web within reach")

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        flame = "a torch" if holds_torch(step.scene, figure) else "a flask of oil"
        step.announce("gear", f"{figure.name} puts {flame} to the web.", LIST.id, figure.id)
        self.pay(step, figure)
        kindle(step, _web_at_hand(step.scene, step[action.figure]))


LIST.verb(BurnWeb)
