"""Where its group's plan, or the want of a way to the enemy, sends a skilled figure."""

from typing import Final

from outflank.core.board.distances import NO_WAY
from outflank.core.board.squares import FEET, Mask
from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Assignment, GroupPlan, Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.destination import (
    KEEPS_ITS_POST,
    PATIENCE,
    Destination,
    Router,
    destination_of,
    quiet_rounds,
)
from outflank.core.play.bots.view import foes_in_view
from outflank.core.play.bots.ways import field_to, field_to_openings
from outflank.core.play.bots.worth import combat_value
from outflank.core.rules.base.grid import holds_torch
from outflank.core.rules.powers.regeneration import MENDING

ESCORT: Final = 2  # squares from its ward
AMBUSH: Final = 12  # squares from an enemy, within which a hiding place is looked for


def _ambush(view: Scene, figure: Figure, memory: Memory) -> Destination | None:
    """A place out of sight near enemies that it has no way to, such as an archer in a passage too narrow for it."""
    floor, leads = view.floor, list(memory.leads)
    if not leads or field_to(view, figure, leads).steps(figure.at) < NO_WAY:
        return None
    words, ways = "to lie in wait for an enemy that it cannot get at", floor.field(figure.size, floor.bit(figure.at))
    for apart in range(1, AMBUSH):
        hidden = [
            at
            for at in floor.beside(leads[0], 1, apart, figure.size)
            if ways.steps(at) < NO_WAY and not any(floor.in_sight(at, figure.size, lead, 1) for lead in leads)
        ]
        if hidden:
            return Destination(floor.field(figure.size, floor.mask(hidden)), words, 4)
    return Destination(ways, words)


def _body_to_burn(view: Scene, figure: Figure) -> Figure | None:
    return next((each for each in view.having(MENDING) if hostile(each, figure)), None)


def _friend_to_revive(view: Scene, figure: Figure) -> Figure | None:
    """A helpless friend within a move, whom the figure could wake or cure if no enemy were in the way."""
    for friend in view.helpless:
        if not hostile(friend, figure) and view.distance(figure, friend) <= view.speed(figure) // FEET + 1:
            cures = combat_value(view, view.profile(figure)).cures + ["asleep"] * ("wake" in view.rules.verbs)
            if any(each in friend.conditions for each in cures) and not view.engagers(figure):
                return friend
    return None


def _runner_to_stop(view: Scene, figure: Figure) -> Figure | None:
    """An enemy in sight that will win the fight by getting somewhere."""
    for goal in view.battle.goals:
        if goal.kind == "reach" and goal.figure and goal.side != figure.side:
            return next((each for each in view.enemies(figure) if each.name == goal.figure and each.able), None)
    return None


def course_of(
    view: Scene,
    figure: Figure,
    memory: Memory,
    leash: int,
    plan: GroupPlan | None,
    assignment: Assignment | None,
    reserved: Mask,
    idle: bool,
) -> Destination | None:
    """Where a skilled figure should make for. It is `idle` if it has nobody to attack from where it stands."""
    usual, shoots = destination_of(view, figure, memory, leash), combat_value(view, view.profile(figure)).shoots
    router, post = Router(view, figure), assignment if assignment and assignment.target is None else None
    # A guard takes a place in a gap only if that is within its leash.
    if usual and usual.urgent and (post is None or post.slack or usual.field.steps(post.at) > usual.slack):
        return usual
    if post:
        words, pull = ("to back up the front rank", 2.0) if post.slack else ("to hold the gap", KEEPS_ITS_POST)
        return router.toward([post.at], words, pull, post.slack)
    # Help that has come to nothing is given up, or both sides might stand over their fallen for good.
    if quiet_rounds(view, memory) < PATIENCE and (friend := _friend_to_revive(view, figure)):
        return router.toward(list(friend.squares), f"to help {friend.name}", 5.0, 1) or usual
    if idle and (figure.oil or holds_torch(view, figure)) and (body := _body_to_burn(view, figure)):
        return router.toward(list(body.squares), f"to burn {body.name} before it rises", 1.0, 1) or usual
    if not shoots and (runner := _runner_to_stop(view, figure)):
        reach = max(1, view.melee_range(figure)[1])
        return router.toward(list(runner.squares), f"to run {runner.name} down", 5.0, reach) or usual
    if usual is None:
        return None
    if not usual.closing:
        sighted = shoots and bool(foes_in_view(view, figure.side))
        return usual if sighted else _ambush(view, figure, memory) or usual
    if plan is None or assignment:
        return usual
    if plan.ward is not None and (ward := view.get(plan.ward)) and ward.standing:
        words = f"to {'screen' if plan.kind == 'screen' else 'fall back on'} {ward.name}"
        return router.toward(list(ward.squares), words, 1.0, ESCORT) or usual
    if plan.kind == "hold" and not (shoots and idle):
        return router.toward([figure.at], "to stand fast", KEEPS_ITS_POST, 1)
    if plan.kind in ("fall back", "hold", "skirmish"):
        return usual if shoots and idle and plan.kind == "skirmish" else None
    if shoots or not idle:
        return usual
    if plan.kind == "advance":
        return Destination(usual.field, "up, keeping in line with the rest", usual.pull, plan.depth, closing=True)
    # It would otherwise wait behind its friends, for an enemy that has no room for more.
    field = field_to_openings(view, figure, usual.field, reserved)
    if field is None:
        return usual
    words = usual.words if plan.kind == "goal" else "to work round to an open side"
    return Destination(field, words, max(usual.pull, 0.99), view.melee_range(figure)[0] - 1, closing=True)
