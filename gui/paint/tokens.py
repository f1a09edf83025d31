"""How a figure looks. Sides differ in shape as well as colour."""

from functools import cache
from math import ceil, cos, pi, sin
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPixmap, QPolygonF, QTransform

from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Picture
from outflank.core.model.figure import Figure
from outflank.core.report.words import initials, tags
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import AnyColour, qcolor
from outflank.gui.paint import lettering
from outflank.gui.paint.strokes import pen

RADIUS = 0.35
MARGIN = 0.15  # squares that a token's marks may stray outside it

WEAPON_GLYPHS = {
    **dict.fromkeys(("spear", "pike", "lance", "javelin"), "spear"),
    **dict.fromkeys(("bow", "crossbow"), "bow-arrow"),
    "sword": "sword",
    "dagger": "knife-military",
    "axe": "axe",
    "pole-arm": "axe-battle",
    "mace": "mace",
    "club": "baseball-bat",
    "torch": "torch",
    "sling": "bullseye-arrow",
}
HIDDEN = "incognito"
# By the first word of a tag.
BADGES = {
    **dict.fromkeys(("burning", "ablaze"), "fire"),
    **dict.fromkeys(("running", "hurrying", "hasted"), "run-fast"),
    **dict.fromkeys(("broken", "frightened"), "emoticon-frown"),
    **dict.fromkeys(("surprised", "off-balance"), "exclamation-thick"),
    "prone": "arrow-down-bold",
    "defenseless": "sleep",
    "blind": "eye-off",
    "mounted": "chess-knight",
    "braced": "anchor",
    "evading": "weather-windy",
    "charging": "chevron-double-right",
    "guarding": "shield",
    "parrying": "sword-cross",
    "holding": "timer-sand",
    "aiming": "target",
    "grappling": "link-variant",
    "overwhelmed": "account-group",
    "surrendered": "flag-variant",
    "slowed": "snail",
    "fended": "hand-back-right",
}


class TokenLook(NamedTuple):
    side: int
    size: int
    facing: int
    mark: str
    glyph: str
    health: float  # 0 when down
    badges: tuple[str, ...] = ()  # glyph names, or a digit for a countdown
    faded: bool = False
    bar: bool = True  # whether its health is shown
    portrait: Picture | None = None


def _glyph(scene: Scene, figure: Figure) -> str:
    kind = scene.weapon(figure)
    if figure.leader:
        return "crown"
    if kind:
        return WEAPON_GLYPHS.get(kind.family, "sword")
    return "paw" if figure.attacks else "hand-back-right"


def _badges(scene: Scene, figure: Figure) -> tuple[str, ...]:
    hidden = (HIDDEN,) * figure.hidden
    if not (figure.conditions or figure.marks or scene.battle.fires):
        return hidden
    words = [tag.text.split() for tag in tags(scene, figure)]
    shown = (each[-1] if each[-1].isdigit() else BADGES[each[0]] for each in words if each[0] in BADGES)
    return (*hidden, *shown)[:3]


def looks(scene: Scene) -> dict[int, TokenLook]:
    """What each token shows, for everyone who has not fled."""
    marks, sides = initials(scene.battle.figures), scene.battle.sides
    pictures = {picture.name: picture for picture in scene.battle.pictures}
    return {
        figure.id: TokenLook(
            sides.index(figure.side),
            figure.size,
            figure.facing,
            marks[figure.id],
            _glyph(scene, figure),
            figure.hp / figure.max_hp,
            _badges(scene, figure),
            not figure.able,
            portrait=pictures.get(figure.portrait),
        )
        for figure in scene.battle.figures
        if figure.standing or figure.down
    }


def _polygon(corners: int, radius: float, turn: float) -> QPolygonF:
    angles = (turn + 2 * pi * corner / corners for corner in range(corners + 1))
    return QPolygonF([QPointF(radius * sin(angle), -radius * cos(angle)) for angle in angles])


@cache
def _shape(side: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if side == 0:
        path.addEllipse(QPointF(), radius, radius)
    elif side == 1:
        half = radius * 0.92
        path.addRoundedRect(QRectF(-half, -half, 2 * half, 2 * half), radius * 0.42, radius * 0.42)
    else:
        corners = (6, 5, 8, 7)[(side - 2) % 4]
        path.addPolygon(_polygon(corners, radius * 1.04, 0 if corners % 2 else pi / corners))
    return path


def paint_token(painter: QPainter, look: TokenLook, paper: bool = False, small: bool = False) -> None:
    """Paint a token centred on the origin, in squares. `small` leaves out what would be too fine to read."""
    if look.health <= 0:
        grey = "#555555" if paper else theme.DETAIL
        glyphs.draw(painter, "skull-outline", 0, -0.08, 0.5, grey)
        lettering.write(painter, 0, 0.29, look.mark, 0.2, grey)
        return
    fill: AnyColour
    edge: AnyColour
    text: AnyColour
    fill, edge, text = theme.side_colour(look.side), theme.CARD, theme.CARD
    if paper:
        fill, edge, text = ("#ffffff", "#d0d0d0")[look.side % 2], "#000000", "#000000"
    radius = RADIUS + (look.size - 1) * 0.45
    painter.save()
    painter.setOpacity(0.5 if look.faded and not paper else 1)
    _paint_nose(painter, look, radius, "#000000" if paper else fill, None if paper else edge)
    painter.setPen(pen(edge, 0.035))
    painter.setBrush(qcolor(fill))
    painter.drawPath(_shape(look.side, radius))
    grow = radius / RADIUS
    if look.portrait and not paper:
        _paint_face(painter, look, radius, fill, small)
    elif paper or small:
        size = min(0.4, 0.54 / lettering.width(look.mark, 1, True))
        lettering.write(painter, 0, 0, look.mark, size * grow, text, bold=True)
    else:
        glyphs.draw(painter, look.glyph, 0, -0.135 * grow, 0.29 * grow, text)
        lettering.write(
            painter, 0, 0.14 * grow, look.mark, (0.24 if len(look.mark) < 3 else 0.2) * grow, text, bold=True
        )
    painter.restore()
    if not paper:
        if look.bar:
            _paint_health(painter, look)
        _paint_badges(painter, look)


def paint_portrait(painter: QPainter, picture: Picture, outline: QPainterPath) -> None:
    """Fill a shape with a picture. A tall one is cropped nearer its top, where the face usually is."""
    from outflank.gui.paint.pictures import image_of

    box, image = outline.boundingRect(), image_of(picture)
    if image.isNull():
        return
    pixels = max(1, ceil(painter.deviceTransform().mapRect(box).width()))
    side = min(image.width(), image.height())
    square = image.copy((image.width() - side) // 2, (image.height() - side) // 4, side, side)
    # Reduced beforehand, since a brush skips pixels where it should blend them.
    brush = QBrush(square.scaledToWidth(min(pixels, 1024), Qt.TransformationMode.SmoothTransformation))
    scale = max(box.width(), box.height()) / brush.textureImage().width()
    brush.setTransform(QTransform(scale, 0, 0, scale, box.left(), box.top()))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.fillPath(outline, brush)
    painter.restore()


def _paint_face(painter: QPainter, look: TokenLook, radius: float, fill: AnyColour, small: bool) -> None:
    """Paint a token's portrait inside a rim of the side's colour, with the mark on a plate."""
    assert look.portrait is not None
    paint_portrait(painter, look.portrait, _shape(look.side, radius - 0.06))
    size = (0.25 if small else 0.17) + 0.07 * (look.size - 1)
    wide, y = lettering.width(look.mark, size, True) + 0.1, radius - size * 0.6
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolor(fill))
    painter.drawRoundedRect(QRectF(-wide / 2, y - size / 2, wide, size), 0.06, 0.06)
    lettering.write(painter, 0, y, look.mark, size, theme.CARD, bold=True)


def _paint_nose(painter: QPainter, look: TokenLook, radius: float, fill: AnyColour, edge: AnyColour | None) -> None:
    tip = radius * (1.3 if look.facing % 2 else 1) + 0.18 + 0.06 * (look.size - 1)
    half = 0.16 + 0.07 * (look.size - 1)
    painter.save()
    painter.rotate(45 * look.facing)
    painter.setPen(pen(edge, 0.025) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(qcolor(fill))
    painter.drawPolygon(
        [QPointF(0, -tip), QPointF(half * 1.4, half * 1.5 - tip), QPointF(-half * 1.4, half * 1.5 - tip)]
    )
    painter.restore()


def _paint_health(painter: QPainter, look: TokenLook) -> None:
    # Above the token when it faces south, to keep clear of its nose.
    top = 0.035 - look.size / 2 if look.facing == 4 else look.size / 2 - 0.125
    bar = QRectF(-0.28 * look.size, top, 0.56 * look.size, 0.09)
    painter.setPen(Qt.PenStyle.NoPen)
    for share, colour in ((1, theme.SPENT), (max(look.health, 0.1), theme.health_colour(look.health))):
        painter.setBrush(qcolor(colour))
        painter.drawRoundedRect(QRectF(bar.left(), bar.top(), bar.width() * share, bar.height()), 0.045, 0.045)


def _paint_badges(painter: QPainter, look: TokenLook) -> None:
    corner = look.size / 2 - 0.15
    free = [way for way in (1, 7, 3, 5) if way != look.facing]
    for badge, way in zip(look.badges, free, strict=False):
        x, y = corner if way < 4 else -corner, -corner if way in (1, 7) else corner - 0.08
        painter.setPen(pen(theme.CARD, 0.025))
        painter.setBrush(qcolor(theme.FLAME if badge == "fire" else theme.INK))
        painter.drawEllipse(QPointF(x, y), 0.18, 0.18)
        if badge.isdigit():
            lettering.write(painter, x, y, badge, 0.24, theme.CARD, bold=True)
        else:
            glyphs.draw(painter, badge, x, y, 0.28, theme.CARD)


@theme.cached_by_theme(600)
def sprite(look: TokenLook, scale: int, ratio: float) -> QPixmap:
    """A token with `margin(scale)` pixels to spare on every side."""
    side = look.size * scale + 2 * margin(scale)
    pixmap = glyphs.clear_pixmap(QSizeF(side, side), ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        paint_token(painter, look, small=scale * look.size < 30)
    return pixmap


def margin(scale: int) -> int:
    return ceil(MARGIN * scale)
