"""The map on paper, with its figures and a key."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from outflank.core.board.floor import Floor
from outflank.core.board.map import Cover, Door, Height, Light, Map
from outflank.core.board.squares import column_name
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.gui import glyphs, lettering
from outflank.gui.board import tokens
from outflank.gui.board.ground import PAPER, paint_ground
from outflank.gui.board.things import paint_things
from outflank.gui.goal_marks import paint_goal_area, paint_goals
from outflank.gui.sheets.blocks import BLACK, GREY, Block

KEY_WIDTH = 112
RULER = 11
LEGIBLE, LARGEST_SQUARE = 9, 28  # points to a square
_KEY_LINE = 14
Swatch = Callable[[QPainter], None]  # fills one square


def paint_token_at(painter: QPainter, look: tokens.Look, x: float, y: float, scale: float) -> None:
    painter.save()
    painter.translate(x, y)
    painter.scale(scale, scale)
    tokens.paint_token(painter, look, paper=True)
    painter.restore()


def _key(scene: Scene) -> list[tuple[str, Swatch]]:
    battle, plan, one = scene.battle, scene.battle.map, (0, 0, 1, 1)

    def token(look: tokens.Look) -> Swatch:
        return lambda painter: paint_token_at(painter, look, 0.5, 0.5, 1)

    def ground(sample: Map) -> Swatch:
        return lambda painter: paint_ground(painter, Floor(sample), QRectF(*one), PAPER, 0.03)

    entries = [(titled(side), token(tokens.Look(number, 1, 2, " ", "", 1))) for number, side in enumerate(battle.sides)]
    shown = (
        ("Fallen", any(each.down for each in battle.figures), token(tokens.Look(0, 1, 0, "", "", 0))),
        ("Wall", plan.walls, ground(Map(1, 1, walls=((0.5, 0, 0.5, 1),)))),
        ("Shut door", any(not door.open for door in plan.doors), ground(Map(1, 1, doors=(Door((0.5, 0, 0.5, 1)),)))),
        ("Open door", any(door.open for door in plan.doors), ground(Map(1, 1, doors=(Door((0.5, 0, 0.5, 1), True),)))),
        ("Rock", plan.rock, ground(Map(1, 1, rock=(one,)))),
        ("Rough ground", plan.rough, ground(Map(1, 1, rough=(one,)))),
        ("Higher or lower", plan.heights, ground(Map(1, 1, heights=(Height(one, 1),)))),
        ("Cover", plan.cover, ground(Map(1, 1, cover=(Cover(one, 2),)))),
        ("Way out", plan.exits, ground(Map(1, 1, exits=(one,)))),
        ("Goal", any(goal.area for goal in battle.goals), lambda painter: paint_goal_area(painter, [(0, 0)], BLACK)),
        ("Light", plan.lights, ground(Map(1, 1, lights=(Light((0, 0)),)))),
        ("Fire", battle.fires, lambda painter: glyphs.draw(painter, "fire", 0.5, 0.5, 0.8, GREY)),
    )
    return entries[:8] + [(name, swatch) for name, present, swatch in shown if present]


def map_block(scene: Scene, width: float, height: float) -> Block:
    plan, key, notes = scene.battle.map, _key(scene), ["A figure faces its point.", "One square is 5 ft."]
    room = width - KEY_WIDTH - RULER - 12, height - RULER - 8
    left, top, across, down = 0, 0, plan.width, plan.height
    if min(room[0] / across, room[1] / down) < LEGIBLE and scene.battle.theatre != (left, top, across, down):
        left, top, across, down = scene.battle.theatre
        notes.append(f"Part of a {plan.width} by {plan.height} map.")
    scale, area = min(room[0] / across, room[1] / down, LARGEST_SQUARE), QRectF(left, top, across, down)

    def paint(painter: QPainter) -> None:
        every = ceil(9 / scale)
        for x in range(0, across, every):
            lettering.write(painter, RULER + (x + 0.5) * scale, RULER / 2 - 1, column_name(left + x), 6, GREY)
        for y in range(0, down, every):
            lettering.write(painter, RULER - 3, RULER + (y + 0.5) * scale, str(top + y + 1), 6, GREY, anchor="right")
        painter.save()
        painter.translate(RULER, RULER)
        painter.scale(scale, scale)
        painter.translate(-left, -top)
        painter.setClipRect(area.adjusted(-0.14, -0.14, 0.14, 0.14))
        paint_ground(painter, scene.floor, area, PAPER, 0.3 / scale)
        paint_goals(painter, scene, paper=True)
        paint_things(painter, scene, None)
        looks = scene.remembered(tokens.looks)
        for figure in sorted(scene.battle.figures, key=lambda figure: figure.standing):
            if figure.id in looks:
                paint_token_at(painter, looks[figure.id], *figure.centre, 1)
        painter.restore()
        _paint_key(painter, key, notes, RULER + across * scale + 16)

    return Block(RULER + 8 + max(down * scale, _KEY_LINE * (len(key) + len(notes))), paint)


def _paint_key(painter: QPainter, key: list[tuple[str, Swatch]], notes: list[str], left: float) -> None:
    y = RULER + _KEY_LINE / 2
    for name, swatch in key:
        painter.save()
        painter.translate(left, y - 5.5)
        painter.scale(11, 11)
        swatch(painter)
        painter.restore()
        lettering.write(painter, left + 17, y, lettering.wrapped(name, 7, KEY_WIDTH - 22)[0], 7, BLACK, anchor="left")
        y += _KEY_LINE
    for number, note in enumerate(notes):
        lettering.write(painter, left, y + 10 * number, note, 7, GREY, anchor="left")
