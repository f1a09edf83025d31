"""The map itself, in squares, for the screen or for paper."""

from collections.abc import Iterable

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area, Backdrop, Map, TerrainKind, Wall
from outflank.core.board.squares import Square
from outflank.core.model.battle import Picture
from outflank.core.model.dice import signed
from outflank.core.play.maps.drawing import WOODS_COVER
from outflank.core.play.maps.shapes import grown, overlap, squares_in
from outflank.core.play.setup.pictures import picture_named
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import qcolor
from outflank.gui.paint import inking, outdoors, symbols
from outflank.gui.paint.inking import nib
from outflank.gui.paint.lettering import write
from outflank.gui.paint.strokes import border, pen, stroke, wash
from outflank.gui.paint.symbols import THICK, Inks

SCREEN = Inks(
    floor=theme.FLOOR, grid=theme.GRID, rock=theme.ROCK, wall=theme.INK, detail=theme.DETAIL, door=theme.CARD,
    secret=theme.VIOLET, high=theme.AMBER, low=theme.BLUE, water=theme.WATER, leaves=theme.LEAVES,
)  # fmt: skip
PAPER = Inks(
    floor="#ffffff", grid="#bbbbbb", rock="#ffffff", wall="#000000", detail="#555555", door="#ffffff",
    secret="#000000", high="#777777", low="#222222", water="#777777", leaves="#666666",
)  # fmt: skip
# The largest `dot` at which fine hatching, any pen work at all, and the grid or a label can still be made out.
FINE, INKED, RULED = 1 / 24, 1 / 11, 1 / 5
_ALL_ROUND = 0xFF
Kinds = dict[Square, TerrainKind]


def paint_ground(
    painter: QPainter,
    floor: Floor,
    area: QRectF,
    inks: Inks,
    dot: float,
    *,
    secrets: bool = False,
    labels: bool = True,
    pictures: tuple[Picture, ...] = (),
) -> None:
    """Paint the floor, the grid, the walls and the doors. `dot` is the finest line worth drawing, in squares.

    Without `secrets`, a secret door is a wall like any other. Without `pictures`, the map's image is left out.
    """
    plan = floor.map
    near = area.adjusted(-1, -1, 1, 1)
    box = near.toAlignedRect()
    shown = overlap((box.x(), box.y(), box.width(), box.height()), (0, 0, plan.width, plan.height))
    painter.save()
    if shown:
        squares = squares_in(shown)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(QRectF(*shown), qcolor(inks.floor))
        picture = picture_named(pictures, plan.backdrop.picture) if plan.backdrop else None
        if picture and plan.backdrop:
            paint_image(painter, plan.backdrop, picture, QRectF(*shown), dot)
        if dot < RULED:
            _paint_grid(painter, shown, theme.tint(inks.detail, 0.4) if picture else qcolor(inks.grid), dot)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        kinds = outdoors.kinds_in(floor, shown)
        if floor.levels:
            _paint_heights(painter, floor, squares, kinds, inks, dot)
        _paint_features(painter, floor, shown, kinds, inks, dot, over_image=picture is not None)
        _paint_stone(painter, floor, squares, kinds, near, inks, dot, over_image=picture is not None)
        for roof in (each.area for each in plan.terrain if each.kind == "building" and overlap(each.area, shown)):
            outdoors.paint_roof(painter, roof, inks, dot)
        for door in plan.doors:
            if (secrets or not door.secret) and _near((door.wall,), near):
                symbols.paint_door(painter, door, inks, dot)
    for label in plan.labels if labels and dot < RULED else ():
        if secrets or not label.secret:
            symbols.paint_label(painter, floor, label, near, inks, dot)
    painter.restore()


def _near(walls: Iterable[Wall], area: QRectF) -> list[Wall]:
    left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
    return [
        (x1, y1, x2, y2)
        for x1, y1, x2, y2 in walls
        if (x1 >= left or x2 >= left) and (x1 <= right or x2 <= right)
        if (y1 >= top or y2 >= top) and (y1 <= bottom or y2 <= bottom)
    ]


def paint_image(painter: QPainter, backdrop: Backdrop, picture: Picture, shown: QRectF, dot: float) -> None:
    from outflank.gui.paint.pictures import image_of

    place = QRectF(*backdrop.place)
    # Qt blurs only between neighbouring pixels, so it is given an image no more than twice too large.
    pixels = max(place.width(), place.height()) * painter.device().devicePixelRatioF() / dot
    image = image_of(picture, 1 << int(pixels).bit_length())
    painter.save()
    painter.setClipRect(shown, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, image)
    painter.restore()


def _paint_grid(painter: QPainter, shown: Area, colour: QColor, dot: float) -> None:
    left, top, across, down = shown
    right, bottom = left + across, top + down
    lines = [QLineF(x, top, x, bottom) for x in range(left, right)]
    stroke(painter, lines + [QLineF(left, y, right, y) for y in range(top, bottom)], pen(colour, dot))


def _paint_heights(
    painter: QPainter, floor: Floor, squares: list[Square], kinds: Kinds, inks: Inks, dot: float
) -> None:
    """Paint higher and lower ground: with a dashed edge indoors, and slopes outdoors. Water shows its own depth."""
    levels, sloping = floor.levels, floor.map.outdoors and dot < INKED
    wet = {at for at in squares if kinds.get(at) in ("water", "marsh")}
    dry = [at for at in squares if at in levels and at not in wet]
    for level in sorted({levels[at] for at in dry} - {0}):
        same = [at for at in dry if levels[at] == level]
        colour = inks.high if level > 0 else inks.detail if floor.map.outdoors else inks.low
        wash(painter, same, theme.tint(colour, min(0.36, (0.09 if sloping else 0.12) * abs(level))))
        stroke(painter, border(same), pen(inks.detail, max(dot, 0.035), None if sloping else (2, 3)))
        for x, y in same:
            if levels.get((x - 1, y)) != level and levels.get((x, y - 1)) != level:
                write(painter, x + 0.08, y + 0.2, signed(level), 0.24, inks.detail, bold=True, anchor="left")
    if sloping:
        outdoors.paint_slopes(painter, floor, squares, wet, inks, dot)


def _paint_features(
    painter: QPainter, floor: Floor, shown: Area, kinds: Kinds, inks: Inks, dot: float, over_image: bool
) -> None:
    plan = floor.map

    def inside(areas: Iterable[Area]) -> list[Square]:
        return sorted({at for area in areas if (part := overlap(area, shown)) for at in squares_in(part)})

    rough, cover = inside(plan.rough), inside(each.area for each in plan.cover)
    exits, treads = inside(plan.exits), set(inside(stairs.area for stairs in plan.stairs))
    if over_image:
        wash(painter, {*rough, *cover, *exits, *treads}, theme.tint(inks.floor, 0.5))
    outdoors.paint_terrain(painter, floor, kinds, inks, dot, fine=dot <= INKED)
    for bridge in (each.area for each in plan.terrain if each.kind == "bridge" and overlap(each.area, shown)):
        wet = {at for at, kind in outdoors.kinds_in(floor, grown(bridge, 1)).items() if kind == "water"}
        outdoors.paint_bridge(painter, bridge, wet, inks, dot)
    rubble = sorted(at for at, kind in kinds.items() if kind == "rubble")
    cover = [at for at in cover if kinds.get(at) != "woods" or floor.cover[at] != WOODS_COVER]  # trees say as much
    if dot > INKED:
        wash(painter, (*rubble, *cover), theme.tint(inks.detail, 0.25))
    else:
        symbols.paint_rubble(painter, floor, rubble, inks, dot)
        for x, y in cover:
            glyphs.draw(painter, "shield-half-full", x + 0.2, y + 0.2, 0.3, inks.detail)
            write(painter, x + 0.36, y + 0.2, signed(-floor.cover[x, y]), 0.22, inks.detail, anchor="left")
    for stairs in plan.stairs:
        if overlap(stairs.area, shown):
            symbols.paint_stairs(painter, stairs, inks, dot)
    for x, y in exits:
        if (x, y) not in treads:
            glyphs.draw(painter, "exit-run", x + 0.5, y + 0.5, 0.6, inks.detail)
        elif (x - 1, y) not in treads and (x, y - 1) not in treads:
            symbols.paint_badge(painter, "exit-run", (x, y), inks)
    for x, y in inside((*light.at, 1, 1) for light in plan.lights):
        if over_image:
            symbols.paint_badge(painter, "campfire", (x, y), inks)
        else:
            glyphs.draw(painter, "campfire", x + 0.5, y + 0.5, 0.6, inks.detail)


def _walls(plan: Map, near: QRectF) -> list[Wall]:
    return _near((*plan.walls, *(door.wall for door in plan.doors if door.secret)), near)


def _paint_stone(
    painter: QPainter,
    floor: Floor,
    squares: list[Square],
    kinds: Kinds,
    near: QRectF,
    inks: Inks,
    dot: float,
    over_image: bool,
) -> None:
    """Paint rock and walls. Whatever goes wrong where `squares` are cut off lies a square outside what is seen."""
    plan, inked = floor.map, dot < INKED and not over_image
    rock = floor.rock.intersection(squares)
    shore = inking.shores(rock, (at for at in squares if at not in rock)) if rock else {}
    pillars = [at for at, floors in shore.items() if floors == _ALL_ROUND and dot < INKED and at not in kinds]
    for at in pillars:
        del shore[at]
    walls = [*_walls(plan, near), *inking.faces(shore)]
    plain = [QLineF(*wall) for wall in walls]
    if inked:
        shadow = pen(theme.tint(inks.detail, 0.22), 0.18)
        shadow.setCapStyle(Qt.PenCapStyle.FlatCap)
        stroke(painter, [line.translated(0.09, 0.09) for line in plain], shadow)
    wash(painter, rock.difference(pillars), theme.tint(inks.rock, 0.75 if over_image else 1))
    painter.setPen(pen(inks.detail, dot))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(0, 0, plan.width, plan.height))
    if inked:
        painter.save()
        painter.setClipRect(QRectF(0, 0, plan.width, plan.height), Qt.ClipOperation.IntersectClip)
        bare = {at: floors for at, floors in shore.items() if kinds.get(at) != "building"}
        # The ink is opaque, because Qt writes a see-through line to a PDF as an outline of nine points.
        ink = theme.mixed(inks.wall, inks.rock, 0.75)
        stroke(painter, inking.hatching(bare, dot < FINE), nib(ink, max(0.024, 0.8 * dot)))
        painter.restore()
    elif over_image:
        # An edge in the floor's colour, so that a wall shows on a dark image as well as a light one.
        stroke(painter, plain, nib(theme.tint(inks.floor, 0.7), max(THICK, 3 * dot)))
    else:
        wash(painter, shore, theme.tint(inks.detail, 0.4))
    thick = max(0.55 * THICK if over_image else THICK, 1.5 * dot)
    stroke(painter, inking.wavering(walls, near) if inked else plain, nib(inks.wall, thick))
    for at in pillars:
        (symbols.paint_boulder if plan.outdoors else symbols.paint_pillar)(painter, at, inks, dot)
