"""The lab's page for a level: every waiting group against the party as it stands, with a mark on the map for each."""

from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QMenu

from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.play.lab.ratings import Rating, RoomSurvey
from outflank.core.report.findings import fights_of
from outflank.core.report.lab_rooms import gist, rooms_findings, worst_first
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import plain_label
from outflank.gui.board.tool import Tool
from outflank.gui.board.view import Board
from outflank.gui.features.lab.controls import row
from outflank.gui.features.lab.page import Inquiry, LabPage, Question
from outflank.gui.features.lab.worker_pool import Run
from outflank.gui.paint.strokes import pen
from outflank.gui.widgets.rows import styled

if TYPE_CHECKING:
    from outflank.gui.features.lab.panel import LabPanel

COLOURS = {"easy": theme.GREEN, "risky": theme.AMBER, "even": theme.FLAME, "deadly": theme.RED}


class RoomMarks(Tool):
    """Colours the ground of each rated group, and says over it how the party would fare."""

    plain_board = True

    def __init__(self, board: Board) -> None:
        self._board = board
        self.battle: Battle | None = None
        self.ratings: list[Rating] = []  # the worst first

    def paint(self, painter: QPainter) -> None:
        camera, font = self._board.camera, styled(self._board.font(), 0.92, bold=True)
        figures, metrics = self.battle.figures if self.battle else (), QFontMetricsF(font)
        for rating in reversed(self.ratings):  # the worst is painted last, and so is never covered
            colour, ground = COLOURS[rating.danger], QRectF()
            painter.setTransform(camera.transform)
            for figure in (each for each in figures if each.group_name == rating.group and each.standing):
                ground |= QRectF(*figure.at, figure.size, figure.size)
            painter.setPen(pen(colour, 2 / camera.scale))
            painter.setBrush(theme.tint(colour, 0.25))
            painter.drawRoundedRect(ground.adjusted(-0.4, -0.4, 0.4, 0.4), 0.4, 0.4)
            painter.resetTransform()
            pill = QRectF(0, 0, metrics.horizontalAdvance(gist(rating)) + 14, metrics.height() + 4)
            pill.moveCenter(camera.pixel((ground.center().x(), ground.top() - 0.4)) - QPointF(0, pill.height() / 2))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolor(colour))
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
            painter.setFont(font)
            painter.setPen(qcolor(theme.CARD))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, gist(rating))


class RoomsPage(LabPage):
    name = "Rooms"

    def __init__(self, panel: "LabPanel", board: Board) -> None:
        super().__init__(panel)
        self.survey: RoomSurvey | None = None
        self._board, self.marks = board, RoomMarks(board)
        self.sheet.table.opened.connect(panel.look_at)
        self.sheet.table.menu_wanted.connect(self._add_actions)
        self.lay_out(None, row(plain_label("Double-click a room for its odds in full.", theme.MUTED), None))

    def inquiry(self, question: Question) -> Inquiry:
        self.survey = survey = RoomSurvey(question.start)
        if (first := survey.next_trial()) is None:
            raise BadInput(next(iter(survey.refusals.values()), "no group is waiting"))
        self._board.fit()
        return chain([first], iter(survey.next_trial, None)), lambda: rooms_findings(survey)

    def tool_over(self, battle: Battle) -> Tool | None:
        if not (self.run and self.survey and self.survey.moment.battle == battle):
            return None
        self.marks.battle, self.marks.ratings = battle, worst_first(self.survey)
        return self.marks

    def progress(self, run: Run) -> tuple[str, float]:
        assert self.survey
        settled = sum(each.final for each in self.survey.ratings().values()) + len(self.survey.refusals)
        fights = fights_of(sum(trial.done for trial in self.survey.trials.values()))
        return f"{fights}, with {settled} of {len(self.survey.groups)} settled", self.survey.progress

    def _add_actions(self, menu: QMenu) -> None:
        if len(rows := self.sheet.table.selected) == 1:
            menu.addAction("Its odds in full", partial(self._panel.look_at, rows[0].name))
