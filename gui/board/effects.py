"""Painting the missiles, sparks, splashes and words of an animation. All work in squares."""

from math import cos, dist, pi, sin

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from outflank.core.board.squares import centre
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.board.script import AnimationScript, Effect, between
from outflank.gui.paint import lettering
from outflank.gui.paint.strokes import pen, stroke, wash

SMALLEST_WORD = 13  # pixels


def paint_effects(painter: QPainter, script: AnimationScript, time: float, scale: int) -> None:
    for effect in sorted(script.effects, key=lambda each: each.kind == "word"):
        share = (time - effect.start) / effect.length
        if 0 <= share < 1:
            painter.save()
            if effect.kind == "word":
                _word(painter, effect, share, max(0.34, SMALLEST_WORD / scale))
            else:
                _PAINTERS[effect.kind](painter, effect, share)
            painter.restore()


def _arrow(painter: QPainter, effect: Effect, share: float) -> None:
    head = between(effect.source, effect.at, share)
    tail = between(effect.source, effect.at, max(0, share - 0.6 / (dist(effect.source, effect.at) or 1)))
    stroke(painter, [QLineF(*effect.source, *head)], pen(theme.tint(effect.colour, 0.18), 0.04))
    stroke(painter, [QLineF(*tail, *head)], pen(effect.colour, 0.07))


def _lob(painter: QPainter, effect: Effect, share: float) -> None:
    height = min(1.2, dist(effect.source, effect.at) / 4)
    painter.setPen(Qt.PenStyle.NoPen)
    for behind in range(6):
        part = max(0, share - 0.05 * behind)
        (x, y), radius = between(effect.source, effect.at, part), 0.16 - 0.02 * behind
        painter.setBrush(theme.tint(effect.colour, 1 / (1 + behind)))
        painter.drawEllipse(QPointF(x, y - height * sin(pi * part)), radius, radius)


def _rays(effect: Effect, count: int, near: float, far: float) -> list[QLineF]:
    (x, y), angles = effect.at, (2 * pi * (ray + 0.5) / count for ray in range(count))
    return [QLineF(x + near * cos(a), y + near * sin(a), x + far * cos(a), y + far * sin(a)) for a in angles]


def _spark(painter: QPainter, effect: Effect, share: float) -> None:
    rays = _rays(effect, 8, 0.08 + 0.3 * share, 0.25 + 0.22 * share)
    stroke(painter, rays, pen(theme.CARD, 0.11))
    stroke(painter, rays, pen(effect.colour, 0.06))


def _burst(painter: QPainter, effect: Effect, share: float) -> None:
    radius = 0.3 + share**0.5
    painter.setOpacity(1 - share**2)
    wash(painter, effect.squares, theme.tint(effect.colour, 0.45))
    painter.setPen(pen(effect.colour, 0.06))
    painter.setBrush(theme.tint(effect.colour, 0.25))
    painter.drawEllipse(QPointF(*effect.at), radius, radius)
    stroke(painter, _rays(effect, 12, radius + 0.12, radius + 0.28), pen(effect.colour, 0.08))


def _wave(painter: QPainter, effect: Effect, share: float) -> None:
    """Light up an area's squares from its source outward, each fading as the front moves on."""
    furthest = max(dist(effect.at, centre(at)) for at in effect.squares) or 1
    for at in effect.squares:
        age = 2 * share - dist(effect.at, centre(at)) / furthest
        if 0 <= age < 1:
            painter.fillRect(QRectF(*at, 1, 1), theme.tint(effect.colour, 0.75 * (1 - age)))


def _beam(painter: QPainter, effect: Effect, share: float) -> None:
    line = [QLineF(*effect.source, *between(effect.source, effect.at, min(1, 3 * share)))]
    stroke(painter, line, pen(theme.tint(effect.colour, 0.3 * (1 - share)), 0.3))
    stroke(painter, line, pen(theme.tint(effect.colour, 1 - share), 0.07))


_PAINTERS = {"arrow": _arrow, "lob": _lob, "spark": _spark, "burst": _burst, "wave": _wave, "beam": _beam}


def _word(painter: QPainter, effect: Effect, share: float, size: float) -> None:
    x, y = effect.at[0], effect.at[1] - 0.45 - 1.3 * size * share
    width, height = lettering.width(effect.text, size, bold=True) + 0.8 * size, 1.3 * size
    painter.setOpacity(min(1, 4 * (1 - share)))
    painter.setPen(pen(theme.CARD, 0.08 * size))
    painter.setBrush(qcolor(effect.colour))
    painter.drawRoundedRect(QRectF(x - width / 2, y - height / 2, width, height), height / 2, height / 2)
    lettering.write(painter, x, y, effect.text, size, theme.CARD, bold=True)
