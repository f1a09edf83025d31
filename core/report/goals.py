"""Victory conditions in words."""

from outflank.core.engine.goals import area_name, runners
from outflank.core.model.battle import Battle, Goal, titled


def _task(battle: Battle, goal: Goal) -> str:
    where = area_name(goal.area) if goal.area else ""
    if goal.kind == "rout":
        return "rout the enemy"
    if goal.kind == "kill":
        return f"kill {goal.figure}"
    if goal.kind == "hold":
        return f"hold {where or 'out'} to the end of round {goal.rounds}"
    if goal.kind == "protect":
        return f"keep {goal.figure} alive" + f" to the end of round {goal.rounds}" * bool(goal.rounds)
    away = sum(each.escaped for each in runners(battle, goal))
    if goal.retreat:
        return f"retreat by {where}" + f" ({away} away so far)" * bool(away)
    who = goal.figure or ("anyone" if goal.count == 1 else f"{goal.count} figures")
    return f"get {who} to {where}" + f" ({away} so far)" * (0 < away < goal.count)


def aim_of(battle: Battle, side: str) -> str:
    """A side's goals in words. Any one of them wins, but a figure to protect must live whichever it is."""
    own = [goal for goal in battle.goals if goal.side == side]
    musts = [goal for goal in own if goal.kind == "protect" and not goal.rounds]
    ways = ", or ".join(_task(battle, goal) for goal in own if goal not in musts) or "be the last able to fight"
    return ", and ".join([ways, *(_task(battle, goal) for goal in musts)])


def aims(battle: Battle) -> list[str]:
    """A sentence on the goals of each side."""
    return [f"{titled(side)}: {aim_of(battle, side)}." for side in battle.sides]


def goal_lines(battle: Battle) -> list[str]:
    """A sentence on the goals of each side, or none for a battle with no goals, where it goes without saying."""
    return aims(battle) if battle.goals else []
