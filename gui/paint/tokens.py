"""How a figure looks. Sides differ in shape as well as colour."""

from functools import cache
from math import acos, ceil, cos, degrees, pi, sin
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPixmap, QPolygonF, QTransform

from outflank.core.engine.scene import Scene
from outflank.core.files.token_icons import icon_for, icons
from outflank.core.model.battle import Picture
from outflank.core.model.figure import DEFENSELESS, PETRIFIED, Figure
from outflank.core.report.words import brief_condition, initials, tags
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
HIDDEN, OTHER_CONDITION = "incognito", "star-four-points"
LONGEST_CAPTION = 11  # letters of a condition's name
# By the first word of a tag.
BADGES = {
    **dict.fromkeys(("burning", "ablaze"), "fire"),
    **dict.fromkeys(("running", "hurrying", "hasted"), "run-fast"),
    **dict.fromkeys(("broken", "frightened", "fleeing", "cowering"), "emoticon-frown"),
    **dict.fromkeys(("surprised", "off-balance"), "exclamation-thick"),
    "prone": "arrow-down-bold",
    **dict.fromkeys(("defenseless", "asleep", "senseless", "calmed"), "sleep"),
    **dict.fromkeys(("paralysed", "held"), "pause"),
    **dict.fromkeys(("poisoned", "diseased", "rotting", "sickened"), "bottle-tonic-skull"),
    **dict.fromkeys(("stuck", "clinging"), "spider-web"),
    "charmed": "heart",
    "stone": "cube",
    "swallowed": "tooth",
    "averting": "eye-off",
    "invisible": "ghost-outline",
    "silenced": "volume-off",
    "mirrored": "account-multiple",
    **dict.fromkeys(("shielded", "warded"), "shield-star"),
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
    creature: bool = False  # its glyph shows what it is, and not what it holds
    caption: str = ""  # a condition that it is under, with the time left


def _icon(figure: Figure) -> str:
    return figure.icon or (icon_for(figure.name) if figure.monster else "")


def _glyph(scene: Scene, figure: Figure) -> str:
    kind = scene.weapon(figure)
    if icon := icons().get(_icon(figure)):
        return icon["glyph"]
    if figure.leader:
        return "crown"
    if kind:
        return WEAPON_GLYPHS.get(kind.family, "sword")
    return "paw" if figure.attacks else "hand-back-right"


def _badges(scene: Scene, figure: Figure) -> tuple[str, ...]:
    if figure.down:
        return (BADGES["stone"],) * (figure.how_down == PETRIFIED)
    always = (HIDDEN,) * figure.hidden + ("crown",) * (figure.leader and bool(_icon(figure)))
    if not (figure.conditions or figure.marks or scene.battle.fires):
        return always
    implied = DEFENSELESS if _afflictions(scene, figure) else ""  # its cause has a badge of its own
    words = [tag.text.split() for tag in tags(scene, figure) if tag.text != implied]
    shown = [each[-1] if each[-1].isdigit() else BADGES[each[0]] for each in words if each[0] in BADGES]
    others = [OTHER_CONDITION for name in _afflictions(scene, figure) if name.split()[0] not in BADGES]
    return tuple(dict.fromkeys((*always, *shown, *others)))[:3]


def _afflictions(scene: Scene, figure: Figure) -> list[str]:
    """The conditions that have been put on a figure, the latest first. A stance that it chose is not one."""
    declared = scene.rules.conditions
    own = sorted(name for name in figure.conditions if name not in declared)
    return list(dict.fromkeys((*(each.name for each in reversed(figure.applied)), *own)))


def _caption(scene: Scene, figure: Figure) -> str:
    """The latest affliction and its time left, with the unit cut to a letter: asleep 9t."""
    if not (figure.conditions and (names := _afflictions(scene, figure))):
        return ""
    name = names[0] if len(names[0]) <= LONGEST_CAPTION else f"{names[0][: LONGEST_CAPTION - 1]}…"
    return name + brief_condition(figure, names[0]).removeprefix(names[0])


def looks(scene: Scene) -> dict[int, TokenLook]:
    """What each token shows, for everyone who has not fled."""
    marks, sides = initials(scene.battle.figures), scene.battle.sides
    pictures = {picture.name: picture for picture in scene.battle.pictures}
    first = all(each.waiting for each in scene.battle.figures)  # rooms that are stocked first leave blue to the party
    return {
        figure.id: TokenLook(
            first + sides.index(figure.side),
            figure.size,
            figure.facing,
            marks[figure.id],
            _glyph(scene, figure),
            figure.hp / figure.max_hp,
            _badges(scene, figure),
            not figure.able,
            portrait=pictures.get(figure.portrait),
            creature=bool(_icon(figure)),
            caption=_caption(scene, figure),
        )
        for figure in scene.battle.figures
        if figure.standing or figure.down
    }


def _polygon(corners: int, radius: float, turn: float) -> QPolygonF:
    angles = (turn + 2 * pi * corner / corners for corner in range(corners + 1))
    return QPolygonF([QPointF(radius * sin(angle), -radius * cos(angle)) for angle in angles])


@cache
def side_shape(side: int, radius: float) -> QPainterPath:
    """The outline of a token of the side with this number, centred on the origin."""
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
        glyphs.draw(
            painter, BADGES["stone"] if BADGES["stone"] in look.badges else "skull-outline", 0, -0.08, 0.5, grey
        )
        lettering.write(painter, 0, 0.29, look.mark, 0.2, grey)
        return
    fill: AnyColour
    edge: AnyColour
    text: AnyColour
    fill, edge, text = theme.side_colour(look.side), theme.CARD, theme.CARD
    if paper:
        fill, edge, text = ("#ffffff", "#d0d0d0")[look.side % 2], "#000000", "#000000"
    elif look.faded and not look.portrait:  # pale and not see-through, so that its mark can still be read
        fill, text = theme.mixed(fill, theme.FLOOR, 0.5), theme.tint(theme.INK, 0.75)
    radius = RADIUS + (look.size - 1) * 0.45
    painter.save()
    painter.setOpacity(0.5 if look.faded and look.portrait and not paper else 1)
    _paint_nose(painter, look, "#000000" if paper else fill, None if paper else edge)
    painter.setPen(pen(edge, 0.035))
    painter.setBrush(qcolor(fill))
    painter.drawPath(side_shape(look.side, radius))
    grow = radius / RADIUS
    if look.portrait and not paper:
        _paint_face(painter, look, radius, fill, small)
    elif look.creature and not paper:
        glyphs.draw(painter, look.glyph, 0, -0.07 * grow, 0.47 * grow, text)
        _paint_plate(painter, look, radius + 0.02 - 0.09 * (look.size - 1), fill, small, text)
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
        if look.caption and not small:
            _paint_caption(painter, look)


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
    paint_portrait(painter, look.portrait, side_shape(look.side, radius - 0.06))
    _paint_plate(painter, look, radius, fill, small)


def _paint_plate(
    painter: QPainter, look: TokenLook, radius: float, fill: AnyColour, small: bool, text: AnyColour = theme.CARD
) -> None:
    """Paint a token's mark on a plate at its foot."""
    size = (0.27 if small else 0.2) + 0.07 * (look.size - 1)
    wide, y = lettering.width(look.mark, size, True) + 0.1, radius - size * 0.6
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolor(fill))
    painter.drawRoundedRect(QRectF(-wide / 2, y - size / 2, wide, size), 0.06, 0.06)
    lettering.write(painter, 0, y, look.mark, size, text, bold=True)


def _paint_caption(painter: QPainter, look: TokenLook) -> None:
    """Name a condition across the token's foot, where its health bar ends."""
    room = look.size - 0.1
    size = min(0.25, room / lettering.width(look.caption, 1, True))
    wide, y = lettering.width(look.caption, size, True) + 0.1, look.size / 2 + 0.035
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolor(theme.VIOLET))
    painter.drawRoundedRect(QRectF(-wide / 2, y - 0.135, wide, 0.27), 0.08, 0.08)
    lettering.write(painter, 0, y, look.caption, size, theme.CARD, bold=True)


@cache
def ring(size: int, facing: int) -> QPainterPath:
    """The outline of a ring round a token, centred on the origin. It comes to a point where the figure faces."""
    radius, path = size / 2 - 0.03, QPainterPath()
    tip = _tip(size, facing) + 0.13
    half = degrees(acos(radius / tip))  # so that its sides leave the circle smoothly
    path.moveTo(0, -tip)
    path.arcTo(QRectF(-radius, -radius, 2 * radius, 2 * radius), 90 + half, 360 - 2 * half)
    path.closeSubpath()
    return QTransform().rotate(45 * facing).map(path)


def _tip(size: int, facing: int) -> float:
    """How far a token's nose reaches from its centre."""
    return (RADIUS + (size - 1) * 0.45) * (1.3 if facing % 2 else 1) + 0.155 + 0.06 * (size - 1)


def _paint_nose(painter: QPainter, look: TokenLook, fill: AnyColour, edge: AnyColour | None) -> None:
    tip, half = _tip(look.size, look.facing), 0.16 + 0.07 * (look.size - 1)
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
    if 4 * len(look.caption) > scale * look.size:  # too fine to read, so only the time is shown, beside the badge
        look = look._replace(caption=last if (last := look.caption.split()[-1])[0].isdigit() else "")
    pixmap = glyphs.clear_pixmap(QSizeF(side, side), ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(scale, scale)
        paint_token(painter, look, small=scale * look.size < 30)
    return pixmap


def margin(scale: int) -> int:
    return ceil(MARGIN * scale)
