"""Stat lines laid out, with a box for everything that is crossed off in a fight."""

from collections.abc import Mapping, Sequence
from math import ceil

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from outflank.core.model.figure import Figure
from outflank.core.report.morale_lines import GroupMorale
from outflank.core.report.prose import Passage
from outflank.core.report.stat_lines import Ability, Kind, Member, Tally, place_of
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.paint.tokens import TokenLook
from outflank.gui.sheets.blocks import BLACK, PALE, Block, beside, joined, kept, packed, rule, whole_if_short
from outflank.gui.sheets.tokens import paint_token_at
from outflank.gui.sheets.type import CELL, FINE, LABEL, NAME, Marked, Style, hanging, put, run_on, text, width_of

BOX, MOST_BOXES, MOST_RINGS = 5.8, 200, 40
INDENT = 17  # room for a token
_FIVES = 2.4  # between one five of boxes and the next
_ROW = BOX + 1.6
_COUNT = 14  # room for the number before a row of boxes
_WHOLE = 130  # a stat block no taller than this is never split


def _paint_box(painter: QPainter, box: QRectF, struck: bool, round: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(BLACK, 0.4))
    if round:
        painter.drawEllipse(box.adjusted(0.5, 0.5, -0.5, -0.5))
    else:
        painter.drawRect(box)
    if struck:
        stroke(painter, [QLineF(box.bottomLeft(), box.topRight())], pen(BLACK, 0.7))


def boxes_width(count: int) -> float:
    return count * BOX + max(0, count - 1) // 5 * _FIVES


def boxes(count: int, left: int, room: float, style: Style = CELL, round: bool = False) -> Block:
    """Lay out boxes in fives, level with a line of type. Those past the first `left` are struck out."""
    abreast = max(1, int((room + _FIVES) // (5 * BOX + _FIVES))) * 5
    abreast, top = count if boxes_width(count) <= room else abreast, (style.leading - BOX) / 2

    def paint(painter: QPainter) -> None:
        for number in range(count):
            row, place = divmod(number, abreast)
            box = QRectF(place * BOX + place // 5 * _FIVES, top + row * _ROW, BOX, BOX)
            _paint_box(painter, box, number >= left, round)

    return Block(style.leading + (ceil(count / max(1, abreast)) - 1) * _ROW, paint)


def _count_width(figure: Figure) -> float:
    return max(_COUNT, width_of(str(figure.hp), CELL.strong) + 3)


def _hit_points_width(figure: Figure) -> float:
    return _count_width(figure) + boxes_width(figure.max_hp)


def hit_points(figure: Figure, room: float) -> Block:
    shown, left = min(figure.max_hp, MOST_BOXES), _count_width(figure)
    count = Block(0, lambda painter: put(painter, left - 3, CELL.leading / 2, str(figure.hp), CELL.strong, align=1))
    more = text(f"and {figure.max_hp - shown:,} more, of {figure.max_hp:,}" * (figure.max_hp > shown), LABEL, room)
    return joined((0, [count]), (left, [boxes(shown, figure.hp, room - left), *more]))


def _tallies(tallies: Sequence[Tally], room: float) -> list[Block]:
    """Lay out things to tick off, each with its name: a ring for each, or just the number if there are many."""
    items = []
    for name, count, used in tallies:
        rings = count if count <= MOST_RINGS else 0
        words = name if rings else f"{name}: {count - used}"
        left = min(width_of(words, LABEL) + 3, room * (0.5 if rings else 1))
        drawn = joined((0, text(words, LABEL, left)), (left, [boxes(rings, count - used, room - left, LABEL, True)]))
        items.append((left + boxes_width(rings), drawn))
    return packed(items, room, 7)


def _ability(ability: Ability, room: float) -> list[Block]:
    uses = ability.uses
    if uses is None:
        return text(ability.words, FINE, room)
    if uses.total > 5:
        return [*text(ability.words, FINE, room), *_tallies([uses._replace(name="uses")], room)]
    mark = boxes(uses.total, uses.total - uses.used, room, FINE)
    return hanging(Marked(ability.words, mark, boxes_width(uses.total) + 3), FINE, room)


def _rows(members: Sequence[Member], room: float) -> list[Block]:
    """Lay out a row for each figure of a kind, two abreast if they are short."""
    names = min(room / 2.5, max(width_of(each.figure.name, FINE) for each in members) + 3)
    left = names + max(width_of(place_of(each.figure), LABEL) for each in members) + 1
    short = left + max(_hit_points_width(each.figure) for each in members) <= room / 2 - 2
    wide = room / 2 - 2 if short and not any(any(each.details) or each.tallies for each in members) else room
    items = []
    for figure, details, tallies in members:
        style = FINE._replace(leading=CELL.leading)
        name, place = text(figure.name, style, names - 2), text(place_of(figure), style.faint, left)
        line = [(0, name), (names, place), (left, [hit_points(figure, wide - left)])]
        end = left + max(_hit_points_width(figure), _COUNT + boxes_width(10)) + 6
        if end + sum(width_of(f"{part} ", FINE.strong) for part in details) <= wide:
            line, details = [*line, (end, text(details, style, wide - end))], Passage()
        under = [*text(details, FINE, wide - 8), *_tallies(tallies, wide - 8)]
        items.append((wide, joined((0, [joined(*line), joined((8, under))]))))
    return packed(items, room, 4)


def _heading(kind: Kind, look: TokenLook | None, room: float, place: bool) -> list[Block]:
    """Lay out a kind's token and name, with the hit points of a lone figure beside them if there is room."""

    def paint_token(painter: QPainter) -> None:
        if look:
            mark = look.mark.rstrip("0123456789") if len(kind.members) > 1 else look.mark
            paint_token_at(painter, look._replace(size=1, health=1, mark=mark), 7, 7, 15.5, nose=False)

    lone = kind.members[0].figure if len(kind.members) == 1 else None
    about = " · ".join([kind.about, *([place_of(lone)] if lone and place else [])])
    left, wide = INDENT * bool(look), width_of(f"{kind.name} ", NAME.strong) + width_of(about, NAME.aside) + 6
    line = [(0, [Block(0, paint_token)]), (left, text(Passage(kind.name, aside=about), NAME, room - left))]
    if lone and left + wide + _hit_points_width(lone) <= room:
        start = max(left + wide, min(room - _COUNT - boxes_width(15), room - _hit_points_width(lone)))
        return [joined(*line, (start, [hit_points(lone, room - start + 0.1)]))]
    return [joined(*line), *([joined((left, [hit_points(lone, room - left)]))] if lone else [])]


def stat_block(
    kind: Kind, look: TokenLook | None, room: float, place: bool = True, more: Sequence[Passage] = ()
) -> list[Block]:
    """Lay out one kind: its name, its stat line and any `more` numbers, its powers, its notes and its figures."""
    left = INDENT * bool(look)
    inner = room - left
    body = [*text(kind.numbers, CELL, inner), *text(list(more), CELL, inner), *text(kind.details, FINE, inner)]
    body += [line for each in kind.abilities for line in _ability(each, inner)]
    body += [line for each in kind.notes for line in text(each, FINE, inner)]
    if len(kind.members) > 1:
        body += [Block(1.5), *_rows(kind.members, inner)]
    elif kind.members:
        body += _tallies(kind.members[0].tallies, inner)
    return whole_if_short([*kept(_heading(kind, look, room, place)), *beside((left, body))], _WHOLE)


def _morale(nerve: GroupMorale, room: float) -> list[Block]:
    marks = {when: boxes(1, int(not used), room, FINE) for when, used in nerve.triggers.items()}
    entries = [Marked(nerve.score), *(Marked(when, mark, BOX + 3) for when, mark in marks.items())]
    return whole_if_short(run_on(entries, room, FINE))


def stat_blocks(
    kinds: Sequence[Kind], morale: Sequence[GroupMorale], looks: Mapping[int, TokenLook], room: float
) -> list[Block]:
    """Lay out some kinds one under another, and then their morale. Those in `looks` have their tokens."""
    parts = [stat_block(each, looks.get(each.members[0].figure.id) if each.members else None, room) for each in kinds]
    blocks: list[Block] = []
    for part in (*parts, *(_morale(each, room) for each in morale)):
        if blocks:
            blocks[-1:] = [*kept(blocks[-1:]), rule(room, 0.25, PALE, above=1.8), Block(1.8)]
        blocks += part
    return blocks
