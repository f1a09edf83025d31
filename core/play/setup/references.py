"""Goals and guards point at figures, sides and squares. This keeps them sound as those are edited."""

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.engine.goals import runners
from outflank.core.model.battle import Battle, Goal
from outflank.core.model.figure import Figure


def goal_fault(battle: Battle, goal: Goal) -> tuple[str, str] | None:
    """The key that makes the goal meaningless, and why."""
    named = next((each for each in battle.figures if each.name == goal.figure), None)
    if goal.side not in battle.sides:
        return "side", f'nobody is on the side "{goal.side}"'
    if goal.figure and named is None:
        return "figure", f'there is no figure named "{goal.figure}"'
    if named and goal.kind == "kill" and named.side == goal.side:
        return "figure", f"{named.name} is on that very side"
    if named and goal.kind == "reach" and named.side != goal.side:
        return "figure", f"{named.name} is on another side"
    if goal.area and not any(map(floor_of(battle.map).open, battle.map.squares(goal.area))):
        return "area", "it has no square to stand in"
    if goal.kind == "reach" and goal.count > (most := len(runners(battle, goal))):
        return "count", f"{goal.count} cannot get there when there {'is' if most == 1 else 'are'} only {most}"
    return None


def guard_fault(battle: Battle, figure: Figure) -> str | None:
    if isinstance(figure.guards, tuple):
        return None if battle.map.holds(figure.guards) else f"{figure.name} guards a square that is off the map"
    if figure.guards == figure.name:
        return f"{figure.name} cannot guard itself"
    if figure.guards and all(each.name != figure.guards for each in battle.figures):
        return f'there is no figure named "{figure.guards}" to guard'
    return None


def _trimmed(battle: Battle, goal: Goal) -> Goal:
    if goal.area:
        left, top, across, down = goal.area
        goal = replace(goal, area=(left, top, min(across, battle.map.width - left), min(down, battle.map.height - top)))
    return replace(goal, count=min(goal.count, max(1, len(runners(battle, goal)))))


def mended(battle: Battle) -> Battle:
    """The battle with its goals cut down to what is left of the map and roster, and no broken goal or guard."""
    goals = tuple(goal for each in battle.goals if not goal_fault(battle, goal := _trimmed(battle, each)))
    figures = tuple(replace(each, guards=None) if guard_fault(battle, each) else each for each in battle.figures)
    return replace(battle, goals=goals, figures=figures)


def following(battle: Battle, was: Figure, now: Figure) -> Battle:
    """The battle with goals and guards pointing at a figure's new name, and its new side if it was alone."""
    if (was.name, was.side) == (now.name, now.side):
        return battle
    renamed = was.side not in battle.sides and sum(each.side == now.side for each in battle.figures) == 1
    goals = tuple(
        replace(
            goal,
            figure=now.name if goal.figure == was.name else goal.figure,
            side=now.side if renamed and goal.side == was.side else goal.side,
        )
        for goal in battle.goals
    )
    figures = tuple(_renaming(each, was.name, now.name) for each in battle.figures)
    return mended(replace(battle, goals=goals, figures=figures))


def _renaming(figure: Figure, old: str, new: str) -> Figure:
    applied = tuple(replace(each, by=new) if each.by == old else each for each in figure.applied)
    renamed = replace(figure, guards=new if figure.guards == old else figure.guards, applied=applied)
    return figure if renamed == figure else renamed
