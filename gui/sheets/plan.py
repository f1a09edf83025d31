"""A map on paper, with its rulers and a key."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple, Protocol

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area, Cover, Door, Height, Label, Light, Map, Stairs, Terrain, TerrainKind
from outflank.core.board.squares import Square, centre, column_name
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.play.maps.shapes import overlap
from outflank.core.play.setup.pictures import picture_named
from outflank.core.play.setup.rooms import room_name
from outflank.core.report.prose import Passage
from outflank.gui.base import glyphs
from outflank.gui.paint import lettering, tokens
from outflank.gui.paint.goal_marks import paint_goal_area, paint_goals
from outflank.gui.paint.ground import PAPER, paint_ground
from outflank.gui.paint.outdoors import kinds_in
from outflank.gui.paint.strokes import pen
from outflank.gui.paint.symbols import Inks, label_middle
from outflank.gui.paint.things import paint_things
from outflank.gui.sheets.blocks import BLACK, GREY, WHITE, Block, Paint, height_of, joined
from outflank.gui.sheets.mask import WALL, blanked, known_ground
from outflank.gui.sheets.tokens import paint_token_at
from outflank.gui.sheets.type import LABEL, RUN_ON, SMALLEST_TYPE, Marked, put, run_on, text, width_of

RULER = 11
# For a small map, where the figures must stand out.
FAINT = PAPER._replace(grid="#dadada", wall="#666666", detail="#b0b0b0", high="#b0b0b0", low="#8c8c8c")
_SWATCH = 10
_DOT = 0.3  # points: the finest line


class Overlay(Protocol):
    """Paints on a map, in squares, which are `scale` points across."""

    def __call__(self, painter: QPainter, *, scale: float) -> None: ...


def _paint_label(painter: QPainter, floor: Floor, label: Label, area: QRectF, scale: float) -> None:
    """Paint a label in points: a room's number on a black disc, or any other on a plate. It is kept inside `area`."""
    numbered = room_name(label) != label.text
    size = round(min(12, max(9 if numbered else 7.5, 0.5 * scale)), 1)
    style = LABEL.strong._replace(size=size, leading=1.15 * size, colour=WHITE if numbered else BLACK)
    lines = text(label.text, style, wide := min(width_of(label.text, style) + 0.5, area.width() - 6), align=0.5)
    high = max(style.size * 1.5, height_of(lines) + 2)
    plate = QRectF(0, 0, max(wide + 5, high * numbered), high)
    x, y = centre(label.at)
    plate.moveCenter(QPointF(x if numbered else label_middle(floor, label.at, plate.width() / scale), y) * scale)
    plate.moveLeft(max(area.left(), min(plate.left(), area.right() - plate.width())))
    plate.moveTop(max(area.top(), min(plate.top(), area.bottom() - high)))
    painter.setPen(pen(WHITE, 0.7) if numbered else pen(GREY, 0.4, (2, 2.5)) if label.secret else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(BLACK if numbered else WHITE))
    corner = high / 2 if numbered else 2.5
    painter.drawRoundedRect(plate, corner, corner)
    painter.save()
    painter.translate(plate.center() - QPointF(wide, height_of(lines)) / 2)
    joined((0, lines)).paint(painter)
    painter.restore()


def paint_rulers(painter: QPainter, area: Area, scale: float, clear: float = 0) -> None:
    """Paint the column letters and row numbers above and to the left of the origin, and `clear` points further out."""
    left, top, across, down = area
    every = ceil((9 if left + across <= 26 and top + down < 100 else 12.5) / scale)
    for x in range(0, across, every):
        put(painter, (x + 0.5) * scale, -6 - clear, column_name(left + x), LABEL, align=0.5)
    for y in range(0, down, every):
        put(painter, -3.5 - clear, (y + 0.5) * scale, str(top + y + 1), LABEL, align=1)


class PrintedMap(NamedTuple):
    scene: Scene
    area: Area
    over: Overlay | None = None
    secrets: bool = False
    pictures: bool = False
    explored: frozenset[Square] | None = None  # with it, the rest is left blank
    inks: Inks = PAPER
    labels: Sequence[Label] | None = None  # in place of the map's own, and painted over the figures

    def paint(self, painter: QPainter, shown: QRectF, scale: float, labels: bool = True) -> None:
        """Paint the ground and what lies on it, in squares."""
        scene = self.scene
        painter.save()
        plan, pictures = scene.battle.map, scene.battle.pictures if self.pictures else ()
        if self.explored is not None:
            painter.setClipPath(known_ground(plan, self.explored), Qt.ClipOperation.IntersectClip)
            if plan.backdrop and (picture := picture_named(pictures, plan.backdrop.picture)):
                side = ceil(max(plan.backdrop.place[2:]) * scale / _DOT)
                pictures = (blanked(picture, plan.backdrop, self.explored, side),)
        with lettering.at_least(SMALLEST_TYPE / scale):
            dot, secrets = _DOT / scale, self.secrets
            paint_ground(painter, scene.floor, shown, self.inks, dot, secrets=secrets, labels=labels, pictures=pictures)
        paint_goals(painter, scene, paper=True)
        painter.restore()
        paint_things(painter, scene, None)

    def _paint_labels(self, painter: QPainter, scale: float) -> None:
        painter.save()
        painter.scale(1 / scale, 1 / scale)
        for label in self.scene.battle.map.labels if self.labels is None else self.labels:
            known = (self.secrets or not label.secret) and (self.explored is None or label.at in self.explored)
            if known and label.text.strip() and overlap((*label.at, 1, 1), self.area):
                _paint_label(painter, self.scene.floor, label, QRectF(*(side * scale for side in self.area)), scale)
        painter.restore()

    def block(self, scale: float, rulers: bool = True) -> Block:
        edge, area = RULER * rulers, QRectF(*self.area)

        def paint(painter: QPainter) -> None:
            painter.translate(edge, edge)
            if rulers:
                paint_rulers(painter, self.area, scale)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            painter.setClipRect(area.adjusted(-WALL, -WALL, WALL, WALL))
            self.paint(painter, area, scale, labels=False)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(pen(GREY, _DOT / scale))
            painter.drawRect(area)
            if self.labels is None:
                self._paint_labels(painter, scale)
            if self.over:
                self.over(painter, scale=scale)
            if self.labels is not None:
                self._paint_labels(painter, scale)

        return Block(edge + area.height() * scale + 2, paint)


def _token(look: tokens.TokenLook) -> Paint:
    return lambda painter: paint_token_at(painter, look, 0.5, 0.5, 0.85)


_TERRAIN_NAMES: dict[TerrainKind, str] = {
    "rubble": "Rough ground",
    "water": "Water",
    "marsh": "Marsh",
    "brush": "Brush",
    "woods": "Woods",
    "bridge": "Bridge",
    "building": "Building",
}


def _ground(sample: Map) -> Paint:
    """A painter of a sample map's middle square, for the key."""
    square = QRectF(sample.width // 2, sample.height // 2, 1, 1)

    def paint(painter: QPainter) -> None:
        painter.translate(-square.topLeft())
        painter.setClipRect(square.adjusted(-0.05, -0.05, 0.05, 0.05))
        with lettering.at_least(SMALLEST_TYPE / _SWATCH):
            paint_ground(painter, Floor(sample), square, PAPER, 0.03, secrets=True)

    return paint


def figure_symbols(sides: Sequence[str], fallen: bool, only: Sequence[str] | None = None) -> list[tuple[str, Paint]]:
    """The token of each side, or of `only` some of them, for a map's key."""
    shown = (each for each in enumerate(sides) if only is None or each[1] in only)
    symbols = [(titled(side), _token(tokens.TokenLook(number, 1, 2, "", "", 1))) for number, side in shown]
    return symbols + [("Fallen", _token(tokens.TokenLook(0, 1, 0, "", "", 0)))] * fallen


def _door_name(door: Door) -> str:
    return "Open door" if door.open else "Secret door" if door.secret else "Locked door" if door.locked else "Door"


def _part_of(plan: Map, area: Area) -> Map:
    """The map with only those of its doors and features that touch an area."""

    def holds(part: Area) -> bool:
        return overlap(part, area) is not None

    def beside(door: Door) -> Area:
        x1, y1, x2, y2 = door.wall
        return int((x1 + x2) / 2 - 0.5), int((y1 + y2) / 2 - 0.5), 1 + (x1 == x2), 1 + (y1 == y2)

    return replace(
        plan,
        doors=tuple(each for each in plan.doors if holds(beside(each))),
        rock=tuple(filter(holds, plan.rock)),
        exits=tuple(filter(holds, plan.exits)),
        lights=tuple(each for each in plan.lights if holds((*each.at, 1, 1))),
        stairs=tuple(each for each in plan.stairs if holds(each.area)),
        heights=tuple(each for each in plan.heights if holds(each.area)),
        cover=tuple(each for each in plan.cover if holds(each.area)),
    )


def ground_symbols(scene: Scene, secrets: bool, area: Area | None = None) -> list[tuple[str, Paint]]:
    """The symbols that the map or an area of it uses, for its key, each filling one square."""
    battle, one, across = scene.battle, (0, 0, 1, 1), (0.5, 0, 0.5, 1)
    area = area or (0, 0, battle.map.width, battle.map.height)
    plan = _part_of(battle.map, area)
    doors = {
        _door_name(door): replace(door, wall=across) for door in plan.doors if secrets or door.open or not door.secret
    }
    looks = kinds_in(scene.floor, area)
    kinds, stone = set(looks.values()), [each for each in plan.rock if looks.get(each[:2]) != "building"]
    shown = (
        *((name, True, _ground(Map(1, 1, doors=(door,)))) for name, door in sorted(doors.items())),
        (
            "Boulder" if plan.outdoors else "Pillar",
            any(each[2:] == (1, 1) for each in stone),
            _ground(Map(3, 3, outdoors=plan.outdoors, rock=((1, 1, 1, 1),))),
        ),
        ("Rock", any(each[2:] != (1, 1) for each in stone), _ground(Map(3, 3, rock=((0, 0, 2, 3),)))),
        ("Stairs", plan.stairs, _ground(Map(1, 1, stairs=(Stairs(one, "E"),)))),
        *(
            (name, kind in kinds, _ground(Map(1, 1, terrain=(Terrain(one, kind),))))
            for kind, name in _TERRAIN_NAMES.items()
        ),
        (
            "Higher or lower",
            plan.heights,
            _ground(
                Map(3, 3, outdoors=True, heights=(Height((0, 0, 3, 1), 1),))
                if plan.outdoors
                else Map(1, 1, heights=(Height(one, 1),))
            ),
        ),
        ("Cover", plan.cover, _ground(Map(1, 1, cover=(Cover(one, 2),)))),
        ("Way out", plan.exits, _ground(Map(1, 1, exits=(one,)))),
        ("Goal", any(goal.area for goal in battle.goals), lambda painter: paint_goal_area(painter, [(0, 0)], BLACK)),
        ("Light", plan.lights, _ground(Map(1, 1, lights=(Light((0, 0)),)))),
        ("Fire", battle.fires, lambda painter: glyphs.draw(painter, "fire", 0.5, 0.5, 0.8, GREY)),
    )
    return [(name, swatch) for name, present, swatch in shown if present]


def _swatch_block(swatch: Paint) -> Block:
    def paint(painter: QPainter) -> None:
        painter.translate(0, (RUN_ON.leading - _SWATCH) / 2)
        painter.scale(_SWATCH, _SWATCH)
        swatch(painter)

    return Block(RUN_ON.leading, paint)


def key(symbols: list[tuple[str, Paint]], notes: list[str], room: float) -> list[Block]:
    marked = [Marked(name, _swatch_block(each), _SWATCH + 3.5) for name, each in symbols]
    return run_on([*marked, *(Marked(Passage(aside=note)) for note in notes)], room)
