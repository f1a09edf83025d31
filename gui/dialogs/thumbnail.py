"""A small picture of a battle, drawn from its own map and figures."""

from msgspec.structs import replace
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPixmap

from outflank.core.board.squares import Square
from outflank.core.model.battle import Battle
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import odds_side
from outflank.core.rules.base.grid import lit_squares
from outflank.core.rules.rulesets import scene_of
from outflank.gui.base import theme
from outflank.gui.base.glyphs import clear_pixmap
from outflank.gui.paint import tokens
from outflank.gui.paint.goal_marks import paint_goals
from outflank.gui.paint.ground import SCREEN, paint_ground
from outflank.gui.paint.strokes import wash

LEGIBLE = 14  # pixels to a square, below which a token's letters are only a smudge


def first_sight(battle: Battle) -> Battle:
    """A battle without the figures that are out of the players' sight or in the dark, so as to give no ambush away."""
    view = Knowledge(Game.of(battle, 0), odds_side(battle)).view()
    seen = {each.id for each in view.battle.figures if each.side == view.side or each.at not in view.dim}
    return replace(battle, figures=tuple(each for each in battle.figures if each.id in seen))


def thumbnail(battle: Battle, size: QSize, ratio: float) -> QPixmap:
    """The whole map, with the figures that are in the players' sight."""
    sides, battle = battle.sides, first_sight(battle)
    scene, plan = scene_of(battle), battle.map
    scale = min((size.width() - 4) / plan.width, (size.height() - 4) / plan.height)
    pixmap = clear_pixmap(size.toSizeF(), ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate((size.width() - scale * plan.width) / 2, (size.height() - scale * plan.height) / 2)
        painter.scale(scale, scale)
        paint_ground(
            painter, scene.floor, QRectF(0, 0, plan.width, plan.height), SCREEN, 0.6 / scale, pictures=battle.pictures
        )
        # Hatching and tufts are lost at this size, so rock, scrub and low ground get a flat colour as well.
        wash(painter, scene.floor.rock, theme.tint("#5c5340", 0.45))
        wash(painter, scene.floor.cover, theme.tint(theme.GREEN, 0.16))
        wash(painter, (at for at, level in scene.floor.levels.items() if level < 0), theme.tint(theme.BLUE, 0.18))
        if plan.dark:
            whole: set[Square] = set(plan.squares((0, 0, plan.width, plan.height)))
            wash(painter, whole - lit_squares(scene), QColor(20, 24, 40, 110))
        paint_goals(painter, scene)
        looks = tokens.looks(scene)
        for figure in battle.figures:
            if look := looks.get(figure.id):
                look = look._replace(side=sides.index(figure.side))
                grow = 1 if scale >= LEGIBLE else 1.35
                painter.save()
                painter.translate(*figure.centre)
                painter.scale(grow, grow)
                tokens.paint_token(painter, look if scale >= LEGIBLE else look._replace(mark=" "), small=True)
                painter.restore()
    return pixmap
