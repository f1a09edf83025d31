"""Beside the players' board: the round, the turn order, the party's health and the last of the log.

Its lettering grows with the screen, since it is read from across a table.
"""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from outflank.core.model.battle import Event, titled
from outflank.core.play.fog.knowledge import View
from outflank.core.report.sighting import outward_state, turn_order
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.paint import lettering
from outflank.gui.session.models.log import colour_of

MOST_TURNS, MOST_FIGURES, MOST_LINES = 6, 10, 16
ACROSS = 20  # the width, in sizes of its lettering


class SidebarLine(NamedTuple):
    text: str
    colour: Colour
    aside: str = ""
    size: float = 1
    bold: bool = False
    health: float | None = None


def _heading(text: str) -> list[SidebarLine]:
    return [SidebarLine("", theme.INK, size=0.4), SidebarLine(text, theme.MUTED, size=0.8, bold=True)]


def _entries(view: View) -> list[SidebarLine]:
    if not view.side:
        return [SidebarLine("Waiting for the party", theme.MUTED, size=1.15, bold=True)]
    battle, order = view.battle, turn_order(view.battle)
    entries = [SidebarLine(f"Round {battle.round}", theme.INK, size=1.6, bold=True)] if battle.round else []
    if battle.between_fights:
        entries.append(SidebarLine(f"Turn {battle.clock.turns + 1}", theme.INK, size=1.6, bold=True))
    if view.to_roll:
        id, dice = view.to_roll
        entries.append(SidebarLine(f"{view.scene[id].name} to roll", theme.AMBER, str(dice), 1.3, True))
    for number, (side, name, steps) in enumerate(order[:MOST_TURNS]):
        colour = theme.side_colour(battle.sides.index(side))
        entries.append(
            SidebarLine(name if number else f"{name} to act", colour, steps, 1 if number else 1.15, not number)
        )
    own = [figure for figure in battle.figures if figure.side == view.side]
    entries += _heading(titled(view.side))
    if len(own) > MOST_FIGURES:
        able = sum(figure.able for figure in own)
        return [*entries, SidebarLine("Able to fight", theme.INK, f"{able} of {len(own)}", health=able / len(own))]
    for figure in own:
        aside = " · ".join(filter(None, (outward_state(figure), f"{figure.hp}/{figure.max_hp}")))
        entries.append(
            SidebarLine(figure.name, theme.INK if figure.able else theme.FAINT, aside, health=figure.hp / figure.max_hp)
        )
    return entries


class Sidebar(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._log: Sequence[Event] = ()
        self.setAccessibleName("Turn order and log")

    def show_view(self, view: View, log: Sequence[Event]) -> None:
        self._view, self._log = view, log
        lines = [f"{each.text} {each.aside}".strip() for each in _entries(view)] + [event.text for event in log]
        self.setAccessibleDescription("\n".join(filter(None, lines)))
        self.update()

    def suit(self, window: QSize) -> None:
        self.setFixedWidth(int(ACROSS * max(11, min(window.height() / 46, window.width() / 80))))

    def paintEvent(self, event: QPaintEvent) -> None:
        unit = self.width() / ACROSS
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), qcolor(theme.PAGE))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(unit, unit)
            top = 0.7
            for entry in _entries(self._view):
                top += _paint_entry(painter, entry, top)
            self._paint_log(painter, top + 1, self.height() / unit - 0.8)

    def _paint_log(self, painter: QPainter, top: float, bottom: float) -> None:
        """Paint the log from the foot upward, as many whole lines as there is room for."""
        for event in reversed(self._log):
            lines = lettering.wrapped(event.text, 0.9, ACROSS - 2)
            bottom -= 1.2 * len(lines) + 0.35
            if bottom < top:
                break
            for number, line in enumerate(lines):
                lettering.write(painter, 1, bottom + 0.9 + 1.2 * number, line, 0.9, colour_of(event), anchor="left")


def _fitted(text: str, size: float, room: float, bold: bool = False) -> str:
    if lettering.width(text, size, bold) <= room:
        return text
    return "".join(lettering.wrapped(text, size, room - size, bold)[:1]) + "…"


def _paint_entry(painter: QPainter, entry: SidebarLine, top: float) -> float:
    """Paint one line of the sidebar, and return its height."""
    middle, room = top + 0.8 * entry.size, ACROSS - 2
    text = _fitted(entry.text, entry.size, room - min(7, lettering.width(entry.aside, 0.85) + 0.5), entry.bold)
    aside = _fitted(entry.aside, 0.85, room - lettering.width(text, entry.size, entry.bold) - 0.5)
    lettering.write(painter, 1, middle, text, entry.size, entry.colour, bold=entry.bold, anchor="left")
    lettering.write(painter, ACROSS - 1, middle, aside, 0.85, theme.MUTED, anchor="right")
    if entry.health is None:
        return 1.55 * entry.size
    for share, colour in ((1, theme.RULED), (entry.health, theme.health_colour(entry.health))):
        painter.fillRect(QRectF(1, middle + 0.7, room * share, 0.22), qcolor(colour))
    return 2.05
