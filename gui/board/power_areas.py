"""Painting powers before they act: the area that one is aimed at, with each figure's chance, and who meets a gaze."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from outflank.core.board.squares import centre
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action
from outflank.core.model.power import Power
from outflank.core.play.odds.actions import stage_for
from outflank.core.play.odds.victims import covered, fates
from outflank.core.report import power_cards
from outflank.core.report.cards import power_of
from outflank.core.report.power_cards import Measured
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.strokes import around, patch, pen, stroke

MOST_PILLS = 16  # more would bury the board, and the card lists them all
_BY_ELEMENT = {
    "fire": theme.FLAME, "cold": theme.BLUE, "electricity": theme.AMBER, "acid": theme.GREEN, "poison": theme.GREEN,
    "gas": theme.GREEN,
}  # fmt: skip


def colour_of(power: Power | None) -> Colour:
    return _BY_ELEMENT.get(power.element if power else "", theme.VIOLET)


def paint_spread(painter: QPainter, scene: Scene, action: Action, callouts: Callouts, measured: Measured) -> None:
    """Paint an aimed power's squares at once, and each figure's chance when the card has worked it out."""
    figure, verb = scene[action.figure], scene.rules.verbs[action.name]
    bounds = QRectF(*action.at, 1, 1) if action.at else around(figure)
    if reason := refusal(stage_for(scene, action), action):
        patch(painter, [action.at] if action.at else (), theme.tint(theme.INK, 0.1), pen(theme.MUTED, 0.035, (2, 2.5)))
        callouts.box(bounds, [(reason.text, theme.RED)], theme.MUTED)
        return
    squares, power = scene.remembered(covered, action), power_of(scene, action)
    colour = colour_of(power)
    patch(painter, squares, theme.tint(colour, 0.26), pen(colour, 0.05))
    if action.at:
        stroke(painter, [QLineF(*figure.centre, *centre(action.at))], pen(colour, 0.04, (1, 2.5)))
    found: power_cards.Fates = scene.memo.get((fates, action), {})
    harmed = {id for id, fate in found.items() if power_cards.is_friendly_fire(scene, action, id, fate)}
    for id in sorted(found, key=lambda id: id not in harmed)[:MOST_PILLS]:
        ink = theme.RED if id in harmed else theme.MUTED if found[id].untouched and measured(id) else theme.INK
        painter.setPen(pen(ink, 0.07 if id in harmed else 0.04))
        painter.setBrush(theme.tint(ink, 0.25 * (id in harmed)))
        painter.drawRoundedRect(around(scene[id]), 0.15, 0.15)
        if measured(id):
            words = power_cards.fate_parts(found[id], power)[0].removeprefix("100% ")
            callouts.pill_over(scene[id], words, ink)
    if harmed:
        friend = scene[min(harmed)]
        lines = [(verb.label(scene, action), theme.INK), (power_cards.friends_caught(scene, action, found), theme.RED)]
        callouts.box(around(friend).adjusted(0, -0.4, 0, 0), lines, theme.RED)
    else:
        callouts.pill((bounds.center().x(), bounds.bottom() + 0.2), verb.label(scene, action), colour)


def paint_gazes(painter: QPainter, scene: Scene, id: int, callouts: Callouts, measured: Measured) -> None:
    """Join a figure to those that would meet its gaze, and to those whose gaze it would meet."""
    for gaze in [each for each in scene.remembered(power_cards.gazes) if id in (each.gazer.id, each.victim.id)]:
        colour = theme.MUTED if gaze.averted else theme.VIOLET
        stroke(painter, [QLineF(*gaze.gazer.centre, *gaze.victim.centre)], pen(colour, 0.06, (0.1, 2.2)))
        callouts.pill_over(gaze.victim, power_cards.gaze_words(gaze, measured).replace("saves on", "gaze:"), colour)
