"""Where a figure is trying to get to, given its side's goals and what the side knows."""

from typing import Final

from outflank.core.board.distances import NO_WAY, DistanceField
from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.view import foes_in_view, search_spots, sleepers_in_view
from outflank.core.play.bots.ways import field_to, field_to_foes

STAND_OFF: Final = 2  # quiet rounds after which a side stops waiting for the enemy to come to it
KEEPS_ITS_POST: Final = 12.0  # the pull of a post, beside that of the enemy
HEADLONG: Final = 60.0  # the pull of the way out, which no blow outweighs
PATIENCE: Final = 6  # bloodless rounds after which even a guard goes looking


class Destination:
    def __init__(
        self, field: DistanceField, words: str, pull: float = 1.0, slack: int = 0, closing: bool = False
    ) -> None:
        self.field = field
        self.words = words  # "… to close with the enemy"
        self.pull = pull  # its weight, beside closing with the enemy
        self.slack = slack  # steps from it that are as good as being there
        self.closing = closing  # whether it leads to enemies in sight

    @property
    def urgent(self) -> bool:
        """Whether it matters more than fighting."""
        return self.pull > 1


def quiet_rounds(view: Scene, memory: Memory) -> int:
    return view.battle.round - memory.quiet_since


def time_is_on_its_side(view: Scene, side: str) -> bool:
    return any(goal.side == side and goal.rounds for goal in view.battle.goals)


def hunts_at_leisure(view: Scene, side: str) -> bool:
    """Whether a side must kill some figure, and nobody can win by waiting or by getting away."""
    goals = view.battle.goals
    hunts = any(goal.kind == "kill" and goal.side == side for goal in goals)
    return hunts and not any(goal.rounds or goal.area for goal in goals)


def _post(view: Scene, figure: Figure) -> list[Square]:
    if isinstance(figure.guards, str):
        ward = next((each for each in view.battle.figures if each.name.lower() == figure.guards.lower()), None)
        return list(ward.squares) if ward and ward.standing else []
    return [figure.guards or figure.at]


class Router:
    """Makes destinations for one figure, giving None for one that it has no way to."""

    def __init__(self, view: Scene, figure: Figure, doors: bool = True, rough: bool = True) -> None:
        self.view = view
        self.figure = figure
        self.doors = doors
        self.rough = rough

    def toward(self, squares: list[Square], words: str, pull: float = 1.0, slack: int = 0) -> Destination | None:
        return self.along(field_to(self.view, self.figure, squares, self.doors, self.rough), words, pull, slack)

    def along(self, field: DistanceField, words: str, pull: float, slack: int = 0) -> Destination | None:
        return Destination(field, words, pull, slack) if field.steps(self.figure.at) < NO_WAY else None


def destination_of(
    view: Scene, figure: Figure, memory: Memory, leash: int = 0, doors: bool = True, rough: bool = True
) -> Destination | None:
    """Where a figure should make for, or None if there is nowhere better to be."""
    plan, patient = view.battle.map, time_is_on_its_side(view, figure.side)
    router, guarding = Router(view, figure, doors, rough), None
    if leash and (patient or quiet_rounds(view, memory) < PATIENCE) and (post := _post(view, figure)):
        guarding = router.toward(post, "to keep its post", pull=KEEPS_ITS_POST, slack=leash if figure.guards else 1)
    # A post that the referee has named comes before the side's goals.
    wanted = []
    for goal in view.battle.goals:
        if goal.side != figure.side or (guarding and figure.guards):
            continue
        named = goal.figure.lower() == figure.name.lower()
        if goal.kind == "reach" and goal.area and (named or not goal.figure):
            # The one figure that must get there picks its way, as it cannot be spared.
            pull = 9.0 if named and not goal.retreat else HEADLONG
            return router.toward(plan.squares(goal.area), "to reach its goal", pull)
        if goal.kind == "hold" and goal.area:
            return router.toward(plan.squares(goal.area), "to hold its ground", pull=6)
        if goal.kind == "protect" and named and not figure.guards:
            return None
        if goal.kind == "kill":
            wanted.append(goal.figure.lower())
    if guarding:
        return guarding
    closing, pull = "to close with the enemy", 0.3 if patient else 1.0
    if wanted:
        hunted = [foe for foe in foes_in_view(view, figure.side) if foe.name.lower() in wanted]
        if hunted and (
            destination := router.toward(
                [at for foe in hunted for at in foe.squares], f"to get at {hunted[0].name}", pull
            )
        ):
            destination.closing = True
            return destination
    destination = router.along(field_to_foes(view, figure, doors, rough), closing, pull)
    if destination is None and (sleeping := [at for foe in sleepers_in_view(view, figure.side) for at in foe.squares]):
        destination = router.toward(sleeping, "to reach the enemy before it wakes", pull)
    if destination:
        destination.closing = True
    return destination or (None if patient else _search(router, memory))


def _search(router: Router, memory: Memory) -> Destination | None:
    view, searched = router.view, set(memory.searched)
    if destination := router.toward(list(memory.leads), "to where the enemy was last seen"):
        return destination
    spots = search_spots(view.floor)
    if destination := router.toward([at for at in spots if at not in searched], "to look for the enemy"):
        return destination
    # Once everywhere has been seen it goes round again, a far spot every few rounds.
    for at in spots[(view.battle.round // 6 * 7919) % len(spots) :][:8] if spots else []:
        if destination := router.toward([at], "to look for the enemy"):
            return destination
    return None
