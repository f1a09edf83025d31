"""What every stance shares: it takes the place of the move, and lasts until the next chance to move."""

from outflank.core.engine import hooks
from outflank.core.engine.hostility import opposed
from outflank.core.engine.packet import Reason, Rule
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Timing, Turn
from outflank.core.model.figure import Figure
from outflank.core.rules.base.actions import move_begun


def threatened_soon(scene: Scene, figure: Figure) -> bool:
    """Whether an enemy is near enough to strike it this round, walls aside."""
    for side, ids in scene.able.items():
        for id in ids if opposed(side, figure.side) else ():
            enemy = scene[id]
            profile = scene.profile(enemy)
            if scene.distance(enemy, figure) <= profile.speed // 5 + profile.span[1]:
                return True
    return False


class Stance(Verb):
    cost = "move"
    timing: tuple[Timing, ...] = ("stance",)
    condition: str
    wording: str  # for the log: "Hob braces"

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        rule.on(hooks.TURN_BEGINS)(self._lapse)

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        turn = scene.turn
        return turn is not None and "stance" in turn.allows and threatened_soon(scene, figure)

    def wording_of(self, step: Step, action: Action) -> str:
        return self.wording

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if "prone" in figure.conditions:
            return self.rule.says(f"{figure.name} is prone")
        if self.condition in figure.conditions:
            return self.rule.says(f"{figure.name} is already {self.condition}")
        return move_begun(scene, figure, self.rule.id)

    def perform(self, step: Step, action: Action) -> None:
        step.condition(action.figure, self.condition)
        step.spend(action.figure, move=True)
        named = None if action.target is None else (action.figure, action.target)
        step.announce(
            "stance",
            f"{step[action.figure].name} {self.wording_of(step, action)}.",
            self.rule.id,
            action.figure,
            named=named,
        )

    def _lapse(self, step: Step, turn: Turn) -> None:
        if "stance" in turn.allows:
            for figure in step.scene.having(self.condition):
                if turn.includes(figure) and not figure.spent.move:
                    step.condition(figure.id, self.condition, on=False)
