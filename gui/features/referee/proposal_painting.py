"""Drawing a group's proposed turn: where each would go, and whom it would strike."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from outflank.core.board.squares import Point, centre, footprint
from outflank.core.play.game.group_turn import Order, Proposal
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.paint import tokens
from outflank.gui.paint.strokes import patch, pen, stroke, wash

_HEAD = 0.32  # squares


def paint_proposal(painter: QPainter, proposal: Proposal, selected: int | None) -> None:
    before, after = proposal.before, proposal.after
    colour, looks = theme.side_colour(before.battle.sides.index(proposal.side)), after.remembered(tokens.looks)
    moves = [order for order in proposal.orders if order.path]
    movers = {order.action.figure for order in moves} & looks.keys()
    wash(painter, (at for id in movers for at in before[id].squares), theme.tint(theme.FLOOR, 0.72))
    for order in moves:
        size, chosen = before[order.action.figure].size, order.action.figure == selected
        painter.setPen(pen(theme.INK if chosen else theme.tint(colour, 0.7), 0.07 if chosen else 0.05, (1.5, 2)))
        painter.drawPolyline(QPolygonF([QPointF(*centre(at, size)) for at in (order.start, *order.path)]))
    for id in movers:
        painter.save()
        painter.translate(*after[id].centre)
        tokens.paint_token(painter, looks[id])
        painter.restore()
    for order in proposal.orders:
        _paint_action(painter, proposal, order, theme.INK if order.action.figure == selected else colour)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(theme.INK, 0.055))
    for figure in filter(None, (before.get(selected), after.get(selected))):
        painter.drawEllipse(QPointF(*figure.centre), figure.size / 2 - 0.03, figure.size / 2 - 0.03)


def _paint_action(painter: QPainter, proposal: Proposal, order: Order, colour: Colour) -> None:
    action, scene = order.action, proposal.before
    verb, size, target = scene.rules.verbs[action.name], scene[action.figure].size, scene.get(action.target)
    start = centre(order.path[-1] if order.path else order.start, size)
    if target and verb.aim == "figure":
        _paint_arrow(painter, start, target.centre, size / 2 - 0.25, target.size / 2 - 0.28, colour)
    elif action.at and verb.aim == "block":
        patch(painter, footprint(action.at, verb.block), theme.tint(theme.FLAME, 0.3), pen(theme.FLAME, 0.04))
        _paint_arrow(painter, start, centre(action.at, verb.block), size / 2 - 0.22, 0, colour)
    elif not order.path:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(colour, 0.06, (1, 2)))
        painter.drawEllipse(QPointF(*start), size / 2, size / 2)


def _paint_arrow(painter: QPainter, start: Point, end: Point, skip: float, short: float, colour: Colour) -> None:
    whole = QLineF(*start, *end)
    if whole.length() <= skip + short:
        return
    along = (whole.p2() - whole.p1()) / whole.length()
    tip, across = whole.p2() - along * short, QPointF(-along.y(), along.x()) * _HEAD * 0.6
    base = tip - along * _HEAD
    shaft = QLineF(whole.p1() + along * skip, base)
    stroke(painter, [shaft], pen(theme.CARD, 0.15))
    painter.setPen(pen(theme.CARD, 0.03))
    painter.setBrush(qcolor(colour))
    painter.drawPolygon(QPolygonF([tip, base + across, base - across]))
    stroke(painter, [shaft], pen(colour, 0.09))
