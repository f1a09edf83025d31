"""A map on paper, with its rulers and a key."""

from math import ceil
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area, Cover, Door, Height, Light, Map, Stairs, Terrain, TerrainKind
from outflank.core.board.squares import Square, column_name
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.play.setup.pictures import picture_named
from outflank.core.report.prose import Passage
from outflank.gui.base import glyphs
from outflank.gui.paint import tokens
from outflank.gui.paint.goal_marks import paint_goal_area, paint_goals
from outflank.gui.paint.ground import PAPER, paint_ground
from outflank.gui.paint.outdoors import kinds_in
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.paint.symbols import Inks
from outflank.gui.paint.things import paint_things
from outflank.gui.sheets.blocks import BLACK, GREY, PALE, WHITE, Block, Paint
from outflank.gui.sheets.mask import WALL, blanked, known_ground
from outflank.gui.sheets.type import LABEL, RUN_ON, Marked, put, run_on

RULER = 11
# For a small map, where the figures must stand out.
FAINT = PAPER._replace(grid="#dadada", wall="#666666", detail="#b0b0b0", high="#b0b0b0", low="#8c8c8c")
_SWATCH = 10
_DOT = 0.3  # points: the finest line


def paint_token_at(painter: QPainter, look: tokens.TokenLook, x: float, y: float, scale: float = 1) -> None:
    painter.save()
    painter.translate(x, y)
    painter.scale(scale, scale)
    if look.health:
        tokens.paint_token(painter, look, paper=True)
    else:  # the board's skull is lost at this size
        cross = [QLineF(-0.24, -0.24, 0.24, 0.24), QLineF(-0.24, 0.24, 0.24, -0.24)]
        stroke(painter, cross, pen(WHITE, 0.3))
        stroke(painter, cross, pen(BLACK, 0.11))
    painter.restore()


def paint_rulers(painter: QPainter, area: Area, scale: float, clear: float = 0) -> None:
    """Paint the column letters and row numbers above and to the left of the origin, and `clear` points further out."""
    left, top, across, down = area
    every = ceil((9 if left + across <= 26 else 12) / scale)
    for x in range(0, across, every):
        put(painter, (x + 0.5) * scale, -6 - clear, column_name(left + x), LABEL, align=0.5)
    for y in range(0, down, every):
        put(painter, -3.5 - clear, (y + 0.5) * scale, str(top + y + 1), LABEL, align=1)


class PrintedMap(NamedTuple):
    scene: Scene
    area: Area
    over: Paint | None = None  # paints on the ground, in squares
    secrets: bool = False
    pictures: bool = False
    explored: frozenset[Square] | None = None  # with it, the rest is left blank
    inks: Inks = PAPER

    def paint(self, painter: QPainter, shown: QRectF, scale: float) -> None:
        """Paint the plan, in squares."""
        scene = self.scene
        painter.save()
        plan, pictures = scene.battle.map, scene.battle.pictures if self.pictures else ()
        if self.explored is not None:
            painter.setClipPath(known_ground(plan, self.explored), Qt.ClipOperation.IntersectClip)
            if plan.backdrop and (picture := picture_named(pictures, plan.backdrop.picture)):
                side = ceil(max(plan.backdrop.place[2:]) * scale / _DOT)
                pictures = (blanked(picture, plan.backdrop, self.explored, side),)
        paint_ground(painter, scene.floor, shown, self.inks, _DOT / scale, secrets=self.secrets, pictures=pictures)
        paint_goals(painter, scene, paper=True)
        painter.restore()
        paint_things(painter, scene, None)
        if self.over:
            self.over(painter)

    def block(self, scale: float, rulers: bool = True) -> Block:
        edge, area = RULER * rulers, QRectF(*self.area)

        def paint(painter: QPainter) -> None:
            painter.translate(edge, edge)
            if rulers:
                paint_rulers(painter, self.area, scale)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(pen(PALE, _DOT / scale))
            painter.drawRect(area)
            painter.setClipRect(area.adjusted(-WALL, -WALL, WALL, WALL))
            self.paint(painter, area, scale)

        return Block(edge + area.height() * scale + 2, paint)


def _token(look: tokens.TokenLook) -> Paint:
    return lambda painter: paint_token_at(painter, look, 0.5, 0.5)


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
        paint_ground(painter, Floor(sample), square, PAPER, 0.03, secrets=True)

    return paint


def figure_symbols(sides: tuple[str, ...], fallen: bool) -> list[tuple[str, Paint]]:
    symbols = [(titled(side), _token(tokens.TokenLook(number, 1, 2, " ", "", 1))) for number, side in enumerate(sides)]
    return symbols + [("Fallen", _token(tokens.TokenLook(0, 1, 0, "", "", 0)))] * fallen


def _door_name(door: Door) -> str:
    return "Open door" if door.open else "Secret door" if door.secret else "Locked door" if door.locked else "Door"


def ground_symbols(scene: Scene, secrets: bool) -> list[tuple[str, Paint]]:
    """The symbols that the map uses, for its key, each filling one square."""
    battle, plan, one, across = scene.battle, scene.battle.map, (0, 0, 1, 1), (0.5, 0, 0.5, 1)
    doors = {
        _door_name(door): replace(door, wall=across) for door in plan.doors if secrets or door.open or not door.secret
    }
    looks = kinds_in(scene.floor, (0, 0, plan.width, plan.height))
    kinds, stone = set(looks.values()), [area for area in plan.rock if looks.get(area[:2]) != "building"]
    shown = (
        *((name, True, _ground(Map(1, 1, doors=(door,)))) for name, door in sorted(doors.items())),
        (
            "Boulder" if plan.outdoors else "Pillar",
            any(area[2:] == (1, 1) for area in stone),
            _ground(Map(3, 3, outdoors=plan.outdoors, rock=((1, 1, 1, 1),))),
        ),
        ("Rock", any(area[2:] != (1, 1) for area in stone), _ground(Map(3, 3, rock=((0, 0, 2, 3),)))),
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
