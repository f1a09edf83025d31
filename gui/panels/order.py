"""The order of play: the round, its steps, whose turn it is, and who follows."""

from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from outflank.core.engine.hostility import opposed
from outflank.core.engine.rounds import NEW_ROUND
from outflank.core.model.battle import titled
from outflank.core.play.game.sides import players_side
from outflank.core.report.sighting import turn_name, turn_order
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.base.words import tooltip
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.rows import put_text, styled

CENTRED = Qt.AlignmentFlag.AlignCenter
SIZES = ((1.0, 16), (0.92, 11), (0.82, 7))  # of the letters, and the pixels between words, from the roomiest down
LONGEST_NAME = 190  # pixels


def _result_words(controller: Controller) -> str:
    """The result as it is for the one side that people play, or else for the players' side."""
    battle = controller.known.battle
    if not battle.winner:
        return "A draw"
    people = {each.side for each in battle.figures if not each.bot}
    ours = people.pop() if len(people) == 1 else players_side(battle)
    if ours and opposed(ours, battle.winner):
        return f"Defeat for {titled(ours)}"
    return f"Victory: {titled(battle.winner)}"


def turn_words(controller: Controller) -> str:
    battle = controller.known.battle
    turn = battle.turn
    if turn is None and not battle.over:
        return "" if controller.battle.turn else "Initiative"  # in the fog, the turn may be of someone unseen
    if turn is None:
        return _result_words(controller)
    if controller.turn_spent:
        return f"{turn_name(battle, turn)}: done"
    note = "stances" if turn.allows == ("stance",) else turn.note
    return turn_name(battle, turn) + (f" ({note})" if note else " to act")


class _Piece(NamedTuple):
    text: str
    colour: Colour
    bold: bool = False
    filled: bool = False  # as a pill, in its colour


class OrderOfPlay(QWidget):
    """As it narrows, its letters shrink and it names fewer of those to come. The steps are always there."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.round = self.whose = ""
        self.steps: tuple[str, ...] = ()
        self.next: list[tuple[str, str]] = []  # the side and the name of each that has a later turn in the round
        controller.changed.connect(self._refresh)

    def _refresh(self) -> None:
        controller = self._controller
        battle, turn = controller.known.battle, controller.known.battle.turn
        paused = f"Round {battle.round}, paused" if battle.round else ""
        # Initiative is asked for before its round is counted.
        round = battle.round + any(step.name == NEW_ROUND for step in controller.battle.pending[:1])
        self.round = f"Round {round}" if battle.fighting and round else paused
        self.whose = turn_words(controller) if battle.fighting else ""
        self.steps = controller.game.scene.rules.steps if turn and turn.step else ()
        order = turn_order(battle)
        self.next = list(dict.fromkeys((side, name) for side, name, _ in order))[1:]
        lines = [name + f": {steps}" * bool(steps) for _, name, steps in order]
        self.setToolTip(
            tooltip(controller.game.scene.rules, (), "\n".join(["The rest of the round:", *lines]) * bool(lines))
        )
        self.setAccessibleName(
            " ".join(filter(None, (self.round, turn.step if turn else "", self.whose))) or "Order of play"
        )
        self.update()

    def _colour(self, side: str | None) -> Colour:
        sides = self._controller.known.battle.sides
        return theme.side_colour(sides.index(side)) if side in sides else theme.INK

    def _pieces(self, following: int) -> list[_Piece]:
        battle = self._controller.known.battle
        colour = self._colour(battle.turn.side if battle.turn else battle.winner)
        now = battle.turn and battle.turn.step
        pieces = [_Piece(self.round, theme.INK, bold=True)]
        pieces += [_Piece(name, colour if name == now else theme.MUTED, filled=name == now) for name in self.steps]
        pieces.append(_Piece(self.whose, colour, bold=True))
        for number, (side, name) in enumerate(self.next[:following]):
            pieces.append(_Piece(name if number else f"then {name}", self._colour(side)))
        if 0 < following < len(self.next):
            pieces.append(_Piece(f"+{len(self.next) - following}", theme.MUTED))
        return [piece for piece in pieces if piece.text]

    def laid_out(self) -> list[tuple[_Piece, QRect, float]]:
        """Each piece that is shown, with its place and the size of its letters."""
        least = min(1, len(self.next))
        tries = [(SIZES[0], count) for count in range(min(8, len(self.next)), least, -1)]
        for (size, gap), following in (*tries, *((each, least) for each in SIZES), (SIZES[-1], 0)):
            pieces = self._pieces(following)
            fonts = (QFontMetrics(styled(self.font(), size * (1.1 if each.bold else 1), each.bold)) for each in pieces)
            widths = [
                min(font.horizontalAdvance(each.text) + 1, LONGEST_NAME) + gap
                for font, each in zip(fonts, pieces, strict=True)
            ]
            if sum(widths) <= self.width():
                break
        placed, left, height = [], max(0, (self.width() - sum(widths)) // 2), self.fontMetrics().height() + 8
        for piece, width in zip(pieces, widths, strict=True):
            placed.append(
                (piece, QRect(left, (self.height() - height) // 2, min(width, self.width() - left), height), size)
            )
            left += width
        return placed

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for piece, rect, size in self.laid_out():
                if piece.filled:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(qcolor(piece.colour))
                    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
                font = styled(self.font(), size * (1.1 if piece.bold else 1), piece.bold)
                put_text(painter, rect, piece.text, font, theme.CARD if piece.filled else piece.colour, CENTRED)
