"""New figures follow the pointer in formation until a click sets them down."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from outflank.core.board.squares import Square, shifted
from outflank.core.errors import BadInput
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.exploring import met
from outflank.core.play.game.sides import players_side
from outflank.core.play.party.belongings import Belongings, with_belongings
from outflank.core.play.setup import formation
from outflank.core.play.setup.groups import grouped
from outflank.core.rules.rulesets import scene_of
from outflank.gui.base import theme
from outflank.gui.base.keys import latin_character
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.board.view import Board
from outflank.gui.paint import tokens
from outflank.gui.paint.strokes import patch, pen
from outflank.gui.session.controller import Controller

_WIDER = {"[": -1, "]": 1}


def band_names(bands: Sequence[formation.Band]) -> str:
    names = [f"{band.number} × " * (band.number > 1) + band.figure.name for band in bands]
    return ", ".join(names[:3]) + f" and {sum(band.number for band in bands[3:])} more" * (len(bands) > 3)


def paint_ground_of(painter: QPainter, figures: Sequence[Figure]) -> None:
    squares = [at for each in figures for at in each.squares]
    patch(painter, squares, theme.tint(theme.BLUE, 0.14), pen(theme.BLUE, 0.05))


def paint_ghosts(painter: QPainter, board: Board, battle: Battle, figures: Sequence[Figure]) -> None:
    """Paint figures where they would stand, in a battle that holds them."""
    looks = tokens.looks(scene_of(battle))
    paint_ground_of(painter, figures)
    for figure in figures:
        if figure.id in looks:
            painter.save()
            painter.translate(*figure.centre)
            tokens.paint_token(painter, looks[figure.id], small=board.camera.scale * figure.size < 30)
            painter.restore()


class Placing(Tool):
    plain_board = True

    def __init__(
        self,
        board: Board,
        controller: Controller,
        what: str,
        enlist: Callable[[Battle], tuple[Battle, list[Figure]]],
        placed: Callable[[list[int]], object],
        abreast: int = 0,
    ) -> None:
        """`enlist` gives a battle that is ready for the newcomers, and them. It is asked again if play goes on."""
        self._board, self._controller, self._what, self._enlist, self._placed = board, controller, what, enlist, placed
        self._before = controller.battle
        self._base, self._recruits = enlist(self._before)
        self._abreast = abreast or formation.usual_front(len(self._recruits))
        self._facing: int | None = None  # toward the enemy, until it is turned
        self._pressed = False
        self.figures: list[Figure] = []
        pixel = board.mapFromGlobal(QCursor.pos())
        self._at = board.camera.square(QPointF(pixel if board.rect().contains(pixel) else board.rect().center()))
        self._form_up()

    @property
    def _way(self) -> int:
        side = self._recruits[0].side
        return formation.facing_the_enemy(self._base, side, self._at) if self._facing is None else self._facing

    def _form_up(self, afresh: bool = False) -> None:
        try:
            if afresh or self._before is not self._controller.battle:
                self._base, self._recruits = self._enlist(self._controller.battle)
                self._before = self._controller.battle
            ranks = formation.in_ranks(scene_of(self._base), self._recruits, self._at, self._way, self._abreast)
            self.figures = grouped(self._base, ranks)
            ranks_too = ", [ and ] set the ranks" * (len(self.figures) > 1)
            self.hint = f"Click to place. The wheel, Q and E turn{ranks_too}."
            if self.figures[0].waiting:
                self.hint = f"To wait as {titled(self.figures[0].group_name)}. {self.hint}"
        except BadInput as error:
            self.figures, self.hint = [], f"{titled(str(error))}. Esc cancels."
        self._board.add_tool(self)

    def _result(self) -> Battle:
        """The battle with the figures in it. Placing the party in set-up wakes whoever it is put in sight of."""
        battle = formation.joined(self._base, self.figures)
        if battle.exploring or battle.begun or self.figures[0].side != players_side(battle):
            return battle
        names = met(scene_of(battle))
        woken = (replace(each, waiting=False) if each.group_name in names else each for each in battle.figures)
        return replace(battle, figures=tuple(woken))

    def _go_to(self, at: Square) -> None:
        if at != self._at or self._before is not self._controller.battle:
            self._at = at
            self._form_up()

    def turn(self, eighths: int) -> bool:
        self._facing = (self._way + eighths) % 8
        self._form_up()
        return True

    def _widen(self, by: int) -> None:
        self._abreast = max(1, min(len(self._recruits), self._abreast + by))
        self._form_up()

    def confirm(self) -> bool:
        self._form_up(afresh=True)
        if self.figures and self._controller.edit(f"Placed {self._what}", lambda _: self._result()):
            self._board.remove_tool(self)
            self._placed([figure.id for figure in self.figures])
        return True

    def press(self, event: QMouseEvent) -> bool:
        """Begin a click that will place the figures. The middle button still pans."""
        self._pressed = event.button() != Qt.MouseButton.MiddleButton
        return self._pressed

    def move(self, event: QMouseEvent) -> bool:
        self._go_to(self._board.camera.square(event.position()))
        return not event.buttons() & Qt.MouseButton.MiddleButton

    def release(self, event: QMouseEvent) -> bool:
        pressed, self._pressed = self._pressed, False
        if pressed and event.button() == Qt.MouseButton.LeftButton:
            self._at = self._board.camera.square(event.position())
            self.confirm()
        elif pressed:
            self.step_back()
        return pressed

    def wheel(self, event: QWheelEvent, notches: int) -> bool:
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._widen(notches)
        elif notches:
            self.turn(-notches)
        return True

    def key(self, event: QKeyEvent) -> bool:
        if event.key() in WAYS:
            self._go_to(shifted(self._at, WAYS[event.key()]))
        elif wider := _WIDER.get(latin_character(event) or event.text()):
            self._widen(wider)
        else:
            return False
        return True

    def step_back(self) -> bool:
        self._board.remove_tool(self)
        return True

    def paint(self, painter: QPainter) -> None:
        if self.figures:
            paint_ghosts(painter, self._board, formation.joined(self._base, self.figures), self.figures)
        else:
            patch(painter, [self._at], theme.tint(theme.RED, 0.15), pen(theme.RED, 0.04))


class Placer(QObject):
    """Starts and stops the placing of new figures."""

    placed = Signal(list)  # their ids

    def __init__(self, board: Board, controller: Controller) -> None:
        super().__init__(board)
        self._board, self._controller = board, controller
        controller.loaded.connect(self.stop)
        controller.view_changed.connect(lambda: self.stop() if controller.fog else None)

    @property
    def tool(self) -> Placing | None:
        """The tool that holds the figures, while some are being placed."""
        return next((tool for tool in self._board.tools if isinstance(tool, Placing)), None)

    def stop(self) -> None:
        if tool := self.tool:
            self._board.remove_tool(tool)

    def start(
        self,
        what: str,
        enlist: Callable[[Battle], tuple[Battle, list[Figure]]],
        then: Callable[[], object] | None = None,
        abreast: int = 0,
    ) -> bool:
        """Have figures follow the pointer until a click places them, as one step. Says why if they cannot."""

        def finish(ids: list[int]) -> None:
            self.placed.emit(ids)
            if then:
                then()

        self.stop()
        self._board.claimed.emit(self)
        started = self._controller.succeeds(
            lambda: Placing(self._board, self._controller, what, enlist, finish, abreast)
        )
        if started:
            self._board.setFocus()
        return started

    def place_bands(
        self, bands: Sequence[formation.Band], belongings: Belongings, then: Callable[[], object] | None = None
    ) -> bool:
        """Like `start`, for so many of each kind of figure."""

        def enlist(battle: Battle) -> tuple[Battle, list[Figure]]:
            return with_belongings(battle, formation.recruits(battle, bands, self._controller.game.seed), belongings)

        return bool(bands) and self.start(band_names(bands), enlist, then)

    def place(self, *troops: UnplacedFigure, then: Callable[[], object] | None = None) -> bool:
        """Like `start`, for figures that were read from a file or pasted."""
        battle, bands = self._controller.battle, list[formation.Band]()
        sided = (
            each._replace(keys={"side": formation.side_for(battle, "class" not in each.keys), **each.keys})
            for each in troops
        )
        read = self._controller.succeeds(lambda: bands.extend(band_of(troop, battle.rules) for troop in sided))
        return read and self.place_bands(bands, Belongings.of(battle), then)
