"""A night's rest, which gives back spent spell slots and memorised spells."""

from typing import Final

from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure

NO_REST: Final = "no rest"  # in the `noted` of a battle that leaves no time for one


class Rest(Verb):
    name = "rest"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return figure.slots_used > 0 or bool(figure.spells_cast)

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if NO_REST in scene.battle.noted:
            return self.rule.says("There is no rest until the company is back in town")
        return self.rule.says("There is no rest in a fight: go to set-up first") if scene.fighting else None

    def perform(self, step: Step, action: Action) -> None:
        regained = "slot" if step[action.figure].slots_used else "spell"
        figure = step.change(action.figure, slots_used=0, spells_cast=())
        text = f"{figure.name} rests, and has every {regained} back."
        step.log("spell", text, self.rule.id, figure.id, public=f"{figure.name} rests.")
