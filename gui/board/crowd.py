"""Where every token is, at rest or in mid-animation, and the painting of them all."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QTransform

from outflank.core.engine.movement import WALK
from outflank.core.engine.scene import Scene
from outflank.core.play.fog.knowledge import View
from outflank.gui.board.script import AnimationScript
from outflank.gui.paint import tokens

Placed = tuple[int, float, float, tokens.TokenLook]  # an id, a column and a row


def at_rest(scene: Scene) -> list[Placed]:
    """The figures to paint when nothing moves, in order.

    The fallen first, so that the standing cover them. Of several that lie in one place, only one shows.
    """
    looks = scene.remembered(tokens.looks)
    shown = [figure for figure in scene.battle.figures if figure.id in looks]
    fallen = {figure.centre: figure for figure in reversed(shown) if figure.down}
    figures = (*fallen.values(), *(figure for figure in shown if not figure.down))
    # Whoever is part-way through a move may be on a friend’s square, and goes on top.
    walking = {step.figure for step in scene.battle.pending if step.name == WALK}
    figures = (
        tuple(sorted(figures, key=lambda figure: figure.id in walking and not figure.down)) if walking else figures
    )
    return [(figure.id, *figure.at, looks[figure.id]) for figure in figures]


def in_motion(scene: Scene, script: AnimationScript | None, time: float) -> list[Placed]:
    if script is None:
        return scene.remembered(at_rest)
    placed = [each for each in scene.remembered(at_rest) if each[0] not in script.motions]
    for id in script.motions:
        (column, row), look = script.pose(id, time)
        placed.append((id, column, row, look))
    return sorted(placed, key=lambda each: each[3].health > 0)


def paint_crowd(
    painter: QPainter, placed: Sequence[Placed], squares: QTransform, size: QSize, fog: View | None
) -> None:
    """Paint the tokens, in pixels.

    On the players' screen only the side whose view it is, which comes first, has health bars.
    """
    pitch, ratio = squares.m11(), painter.device().devicePixelRatioF()
    scale, blank = round(pitch), fog is not None and not (fog.numbers or fog.solo)
    left, top = squares.dx() - tokens.margin(scale), squares.dy() - tokens.margin(scale)
    sprite, spare, width, height = tokens.sprite, -4 * scale, size.width(), size.height()
    for _, column, row, look in placed:
        x, y = left + column * pitch, top + row * pitch
        if spare < x < width and spare < y < height:
            painter.drawPixmap(
                int(x), int(y), sprite(look._replace(bar=False) if blank and look.side else look, scale, ratio)
            )
