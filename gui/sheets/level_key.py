"""The key of a level laid out: its map, its rooms at a glance, and then each room in full."""

from functools import partial
from math import ceil

from outflank.core.board.map import Area
from outflank.core.engine.scene import Scene
from outflank.core.play.maps.shapes import around_all, grown, overlap
from outflank.core.report.level_key import WANDERERS, KeyedRoom, LevelKey
from outflank.core.report.stat_lines import LEGEND
from outflank.core.report.tiling import tiled
from outflank.core.work import Work
from outflank.gui.paint.tokens import looks
from outflank.gui.sheets.blocks import Block, Section, bookmarked, column_width, height_of, joined, kept, whole_if_short
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.plan import RULER, PrintedMap, figure_symbols, ground_symbols, key
from outflank.gui.sheets.stat_blocks import stat_blocks
from outflank.gui.sheets.tables import table_blocks
from outflank.gui.sheets.tokens import paint_figures
from outflank.gui.sheets.type import BODY, LABEL, SMALL, band, masthead, paragraphs, text

SMALLEST_SQUARE, LARGEST_SQUARE = 4.5, 18  # points; a level that would need less is drawn in parts
_APART = 9
_WHOLE = 260  # a room no taller than this is never split


def _drawn_part(scene: Scene) -> Area:
    """The map without the solid rock around it."""
    plan, floor = scene.battle.map, scene.floor
    whole, squares = (0, 0, plan.width, plan.height), floor.squares(floor.room(1))
    squares += [each.at for each in plan.labels]
    return (overlap(grown(around_all((*at, 1, 1) for at in squares), 1), whole) if squares else None) or whole


def _maps(scene: Scene, says: LevelKey, pictures: bool, width: float, height: float) -> list[Section]:
    """Lay out the map, whole if its rooms can then be told apart, and otherwise a part to a page."""
    battle, area = scene.battle, _drawn_part(scene)
    symbols = figure_symbols(battle.sides, any(each.down for each in battle.figures)) + ground_symbols(scene, True)
    legend = key(symbols, ["One square is 5 ft."], width)
    across, down = width - RULER, height - height_of(legend) - RULER - 4
    scale, parts = min(across / area[2], down / area[3], LARGEST_SQUARE), [area]
    if scale < SMALLEST_SQUARE:
        wide, high = (
            ceil(side / ceil(side * SMALLEST_SQUARE / room))
            for side, room in zip(area[2:], (across, down), strict=True)
        )
        tiling, scale = tiled(scene.floor, area, wide, high), min(across / wide, down / high)
        parts = [tiling.area_of(*at) for at in tiling.pages]
    unmarked = {id: look._replace(mark="") for id, look in scene.remembered(looks).items()}
    tokens = partial(paint_figures, figures=battle.figures, looks=unmarked)
    maps = (PrintedMap(scene, part, tokens, True, pictures, labels=says.labels) for part in parts)
    drawn = [joined(((across - each.area[2] * scale) / 2, [each.block(scale)])) for each in maps]
    drawn[:1] = bookmarked("The map", drawn[:1])
    return [Section([*kept([each]), *legend]) for each in drawn]


def _room(room: KeyedRoom, width: float) -> list[Block]:
    parts = (
        paragraphs(room.text, BODY, width, 3),
        stat_blocks(room.kinds, room.morale, {}, width),
        paragraphs(room.after, SMALL, width, 1.5),
    )
    body = [block for part in parts if part for block in (Block(4), *part)][1:]
    again = tuple(band(room.name, width, "continued"))
    body = [each._replace(heading=again) for each in body or text("Nothing is written for it.", SMALL.aside, width)]
    return whole_if_short([*bookmarked(room.name, band(room.name, width, room.square)), *body], _WHOLE)


def key_sheet(scene: Scene, says: LevelKey, paper: Paper, pictures: bool = False) -> Work[Printout]:
    width, height = paper.room
    room, head = column_width(width, 2), masthead(says.title, says.subtitle, width)
    blocks = paragraphs(says.notes, BODY, room, 3)
    if len(says.overview.rows) > 1:
        blocks += [Block(_APART), *table_blocks(says.overview, room)]
    if says.wandering:
        blocks += [Block(_APART), *bookmarked(WANDERERS, table_blocks(says.wanderers, room)), Block(4)]
        blocks += stat_blocks(says.wandering, [], {}, room)
    for each in says.rooms:
        blocks += [Block(_APART), *_room(each, room)]
        yield each.name
    if says.wandering or any(each.kinds for each in says.rooms):
        blocks[-1:] = [*kept([blocks[-1], Block(_APART)]), *whole_if_short(text(LEGEND, LABEL.aside, room))]
    maps = _maps(scene, says, pictures, width, height - height_of(head) - 12)
    yield "the pages"
    return printout(f"{says.title} · Key", paper, [Section(head), *maps, Section(blocks, 2)])
