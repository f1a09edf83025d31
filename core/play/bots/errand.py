"""Where a figure is trying to get to, given its side's goals and what the side knows."""

from collections.abc import Callable
from typing import NamedTuple

from outflank.core.board.fields import NO_WAY, Field
from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action, Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.view import foes_in_view, search_spots
from outflank.core.play.bots.ways import field_to

PATIENCE = 6  # bloodless rounds after which even a guard goes looking


class Plan(NamedTuple):
    action: Action
    reason: str | Callable[[], str]  # put off if it is costly, as few plans are taken and the lab reads none
    value: float = 0

    @property
    def why(self) -> str:
        return self.reason if isinstance(self.reason, str) else self.reason()

    def plus(self, value: float) -> "Plan":
        return Plan(self.action, self.reason, self.value + value)


class Errand(NamedTuple):
    field: Field
    words: str  # "… to close with the enemy"
    pull: float = 1  # its weight, beside closing with the enemy
    slack: int = 0  # steps from it that are as good as being there

    @property
    def urgent(self) -> bool:
        """Whether it matters more than fighting."""
        return self.pull > 1


def quiet_rounds(view: Scene, memory: Memory) -> int:
    return view.battle.round - memory.quiet_since


def time_is_on_its_side(view: Scene, side: str) -> bool:
    return any(goal.side == side and goal.rounds for goal in view.battle.goals)


def is_protected(view: Scene, figure: Figure) -> bool:
    goals = (goal for goal in view.battle.goals if goal.kind in ("protect", "kill"))
    return any(goal.figure.lower() == figure.name.lower() for goal in goals)


def _post(view: Scene, figure: Figure) -> list[Square]:
    if isinstance(figure.guards, str):
        ward = next((each for each in view.battle.figures if each.name.lower() == figure.guards.lower()), None)
        return list(ward.squares) if ward and ward.standing else []
    return [figure.guards or figure.at]


def errand_of(view: Scene, figure: Figure, memory: Memory, leash: int = 0, doors: bool = True) -> Errand | None:
    """None if there is nowhere better to be."""
    plan, patient = view.battle.map, time_is_on_its_side(view, figure.side)

    def toward(squares: list[Square], words: str, pull: float = 1, slack: int = 0) -> Errand | None:
        field = field_to(view, figure, squares, doors)
        return Errand(field, words, pull, slack) if field.steps(figure.at) < NO_WAY else None

    guarding = None
    if leash and (patient or quiet_rounds(view, memory) < PATIENCE) and (post := _post(view, figure)):
        guarding = toward(post, "to keep its post", pull=12, slack=leash if figure.guards else 1)
    # A post that the referee has named comes before the side's goals.
    for goal in () if guarding and figure.guards else view.battle.goals:
        if goal.side != figure.side:
            continue
        named = goal.figure.lower() == figure.name.lower()
        if goal.kind == "reach" and goal.area and (named or not goal.figure):
            return toward(plan.squares(goal.area), "to reach its goal", pull=9)
        if goal.kind == "hold" and goal.area:
            return toward(plan.squares(goal.area), "to hold its ground", pull=6)
        if goal.kind == "protect" and named and not figure.guards:
            return None
    if guarding:
        return guarding
    foes = foes_in_view(view, figure.side)
    wanted = {goal.figure.lower() for goal in view.battle.goals if goal.side == figure.side and goal.kind == "kill"}
    for hunted in ([foe for foe in foes if foe.name.lower() in wanted], foes):
        if errand := toward(
            [at for foe in hunted for at in foe.squares], "to close with the enemy", 0.3 if patient else 1
        ):
            return errand
    if patient:
        return None
    spots, searched = view.remembered(search_spots), set(memory.searched)
    unseen = [at for at in spots if at not in searched]
    # Once everywhere has been seen it goes round again, a far spot every few rounds.
    again = spots[(view.battle.round // 6 * 7919) % len(spots) :] if spots else []
    return (
        toward(list(memory.leads), "to where the enemy was last seen")
        or toward(unseen, "to look for the enemy")
        or next(filter(None, (toward([at], "to look for the enemy") for at in again[:8])), None)
    )
