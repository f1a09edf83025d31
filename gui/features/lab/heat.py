"""Where figures fall, painted over the board."""

from collections import Counter

from PySide6.QtGui import QPainter

from outflank.core.board.squares import Square, centre
from outflank.core.play.lab.trial import Trial
from outflank.gui.base import theme
from outflank.gui.board.tool import Tool
from outflank.gui.paint import lettering
from outflank.gui.paint.strokes import pen, plate

WORTH_A_NUMBER = 0.2  # of the hottest square


class HeatMap(Tool):
    hint = "Deaths in 100 fights, by square."
    plain_board = True

    def __init__(self) -> None:
        self.falls: dict[Square, float] = {}  # in a fight
        self._taken: set[Square] = set()

    def count(self, trial: Trial, side: str | None) -> None:
        """Count the squares where figures fell, for one side or for all."""
        falls: Counter[Square] = Counter()
        for (whose, at), count in trial.tally.falls.items():
            if side in (None, whose):
                falls[at] += count
        self.falls = {at: count / trial.done for at, count in falls.items()}
        self._taken = {at for figure in trial.battle.figures if figure.standing for at in figure.squares}

    def paint(self, painter: QPainter) -> None:
        most = max(self.falls.values(), default=0)
        for at, often in self.falls.items():
            heat = often / most
            colour = theme.tint(theme.FLAME, 0.08 + 0.77 * heat)
            if at in self._taken:  # a frame, so that the token still shows
                plate(painter, at, None, pen(colour, 0.1), inset=0.06)
                continue
            plate(painter, at, colour, inset=0.03)
            if heat >= WORTH_A_NUMBER and often >= 0.005:
                ink = theme.CARD if heat > 0.7 else theme.INK
                lettering.write(painter, *centre(at), f"{100 * often:.0f}", 0.38, ink, bold=True)
