"""The areas that goals name, drawn on a map, in squares."""

from PySide6.QtGui import QPainter

from outflank.core.engine.scene import Scene
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import AnyColour
from outflank.gui.paint.strokes import patch, pen


def paint_goal_area(painter: QPainter, squares: list[tuple[int, int]], colour: AnyColour) -> None:
    patch(painter, squares, theme.tint(colour, 0.12), pen(colour, 0.07, (2, 2.5)))
    for x, y in squares[-1:]:
        glyphs.draw(painter, "flag-variant", x + 0.78, y + 0.76, 0.4, colour)


def paint_goals(painter: QPainter, scene: Scene, paper: bool = False) -> None:
    battle = scene.battle
    for goal in battle.goals:
        if goal.area and goal.side in battle.sides:
            colour = "#000000" if paper else theme.side_colour(battle.sides.index(goal.side))
            paint_goal_area(painter, list(filter(scene.floor.open, battle.map.squares(goal.area))), colour)
