"""Victory conditions: who gets away, who has won, and why."""

from typing import Final, NamedTuple

from outflank.core.board.map import Area
from outflank.core.board.squares import square_name
from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Battle, Goal, titled
from outflank.core.model.figure import Figure

RULE: Final = "base.down"
PLAIN_END: Final = "The fight is over."
LAST_SIDE: Final = "No other side is left able to fight."


class Verdict(NamedTuple):
    """The result of a fight: the side that won, if any, and a sentence on why."""

    winner: str | None
    why: str

    def __str__(self) -> str:
        """The result as the log gives it."""
        return self.why if self.winner is None else f"{self.why} Victory: {titled(self.winner)}."


def area_name(area: Area) -> str:
    """An area named by its first and last squares, or by its only one."""
    left, top, across, down = area
    first, last = square_name((left, top)), square_name((left + across - 1, top + down - 1))
    return first if first == last else f"{first}–{last}"


def inside(figure: Figure, area: Area) -> bool:
    """Whether any part of a figure is in an area."""
    left, top, across, down = area
    return left - figure.size < figure.at[0] < left + across and top - figure.size < figure.at[1] < top + down


def _steady(figure: Figure) -> bool:
    """Whether a figure is able, and its morale has not broken."""
    return figure.able and "broken" not in figure.conditions


def runners(battle: Battle, goal: Goal) -> list[Figure]:
    """The figures that count toward a `reach` goal, whatever has become of them."""
    return [each for each in battle.figures if each.side == goal.side and goal.figure in ("", each.name)]


def get_away(step: Step, id: int) -> bool:
    """Takes a figure off the board if it stands in the area of its `reach` goal, and returns whether it did."""
    battle, figure = step.scene.battle, step[id]
    if not (battle.fighting and _steady(figure)):
        return False
    for goal in battle.goals:
        if goal.kind == "reach" and goal.area and inside(figure, goal.area) and figure in runners(battle, goal):
            step.swap_conditions(id, ("running", "charging"), "escaped")
            step.change(id, last_foe=None)
            step.announce("escape", f"{figure.name} gets away.", RULE, id, at=figure.at)
            return True
    return False


def _is_down(battle: Battle, name: str) -> bool:
    """Whether a figure of that name is down."""
    return any(each.down for each in battle.figures if each.name == name)


def _resists(scene: Scene, figure: Figure) -> bool:
    """Whether a figure keeps its side from being routed: it is unbroken, and is able or will come round."""
    return (figure.able or scene.comes_round(figure)) and "broken" not in figure.conditions


def _achieved(scene: Scene, goal: Goal, round_over: bool) -> str | None:
    """A few words on how a goal has been met, or None if it has not."""
    battle = scene.battle
    own = [each for each in scene.figures if each.side == goal.side and _steady(each)]
    due = round_over and 0 < goal.rounds <= battle.round
    if (
        goal.kind == "rout"
        and own
        and not any(opposed(each.side, goal.side) and _resists(scene, each) for each in scene.figures)
    ):
        return "the enemy is routed"
    if goal.kind == "kill" and _is_down(battle, goal.figure):
        return f"{goal.figure} is slain"
    if goal.kind == "protect" and due:
        return f"{goal.figure} has lived through round {battle.round}"
    if goal.kind == "hold" and due and any(goal.area is None or inside(each, goal.area) for each in own):
        return f"{area_name(goal.area) if goal.area else 'the field'} is held to the end of round {battle.round}"
    if goal.kind == "reach" and not goal.retreat:
        away = [each for each in runners(battle, goal) if each.escaped]
        if len(away) >= goal.count:
            return f"{away[0].name} has got away" if len(away) == 1 else f"{len(away)} have got away"
    return None


def verdict(scene: Scene, round_over: bool = False) -> Verdict | None:
    """The result of the fight, or None while it goes on. Of goals that are met together, the first listed wins."""
    battle = scene.battle
    failed = {goal.side: goal for goal in battle.goals if goal.kind == "protect" and _is_down(battle, goal.figure)}
    for goal in battle.goals:
        if goal.side not in failed and (how := _achieved(scene, goal, round_over)):
            return Verdict(goal.side, f"Goal met: {how}.")
    left = set(scene.sides_in_fight) - failed.keys()
    if len(left) > 1:
        return None
    winner = next(iter(left), None)
    if failed:
        lost = " ".join(f"Goal failed for {titled(side)}: {goal.figure} is down." for side, goal in failed.items())
        return Verdict(winner, lost if winner else f"{lost} Nobody wins.")
    for goal in battle.goals:
        if goal.retreat and goal.side != winner and any(each.escaped for each in runners(battle, goal)):
            return Verdict(winner, f"Retreat: {titled(goal.side)}.")
    if winner is None:
        return Verdict(None, "Nobody is left able to fight.")
    return Verdict(winner, LAST_SIDE if battle.goals else PLAIN_END)
