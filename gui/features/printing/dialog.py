"""The print dialog: every sheet, a preview that follows the game, and the ways out: printer, PDF and Markdown."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPageRanges
from PySide6.QtPrintSupport import QPrinter, QPrinterInfo
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from outflank.core.english import kinds_counted
from outflank.core.errors import BadInput
from outflank.core.model.battle import titled
from outflank.core.play.game.chapters import chapters
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import players_side
from outflank.core.report.encounter import foes_in_the_fight, usual_group, waiting_foes
from outflank.core.report.fight_report import account
from outflank.core.work import Work
from outflank.gui.base import theme, window_state
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.base.words import plain_label
from outflank.gui.features.printing.options import PrintOptions
from outflank.gui.features.printing.page_view import STEP, PageView
from outflank.gui.session.controller import Controller
from outflank.gui.session.file_prompts import ask_to_save
from outflank.gui.sheets.page import Printout
from outflank.gui.sheets.paper import sending, writing_pdf
from outflank.gui.sheets.print_job import PrintJob, laying_out
from outflank.gui.sheets.web import writing_markdown
from outflank.gui.widgets.controls import tool_button, with_name
from outflank.gui.widgets.side_box import PlayersSideBox

_SETTLE = 400  # ms without a change to the game, before the preview catches up
_REFEREES = ("summary", "key", "report")
_CUT_UP = ("map", "counters")  # so nothing may be printed on their backs


class PrintDialog(QDialog):
    def __init__(self, window: QWidget, controller: Controller, fight: int | None = None) -> None:
        super().__init__(window)
        self._controller = controller
        self.setWindowTitle("Print")
        self.choices, self.preview = PrintOptions(self._controller.game.scene), PageView()
        self.problem, self.folio = plain_label(colour=theme.RED, wrap=True), plain_label(colour=theme.MUTED)
        self.group, self.fight = self._chooser("Which encounter"), self._chooser("Which fight")
        self.idle = IdleRunner(self, pause=0)

        side = QWidget()
        side.setFixedWidth(20 * self.fontMetrics().height() - 50)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 6, 0)
        column.addWidget(self.choices)
        column.addWidget(self.group)
        column.addWidget(self.fight)
        column.addWidget(self._side_row())
        column.addStretch(1)
        column.addLayout(self._fields())
        column.addWidget(self.problem)
        column.addLayout(self._buttons())
        viewer = QVBoxLayout()
        viewer.addWidget(self.preview, 1)
        viewer.addLayout(self._zooms())
        row = QHBoxLayout(self)
        row.addWidget(side)
        row.addLayout(viewer, 1)
        main = self.to_printer if self.to_printer.isEnabled() else self.to_pdf
        main.setProperty("main", True)
        main.setDefault(True)  # which holds only once it is in the dialog
        self.resize(min(1060, window.width() - 40), max(520, window.height() - 60))

        if fight:
            self.choices.sheets["report"].setChecked(True)
            self._list_fights(fight)
        self._list_groups(self._selected_group())
        self._stale = QTimer(self, singleShot=True, interval=_SETTLE)
        self._stale.timeout.connect(self._refresh)
        self._controller.changed.connect(self._game_changed)
        self.choices.changed.connect(self._refresh)
        self.choices.changed.connect(self.pages.clear)
        self.paper.currentIndexChanged.connect(self._change_paper)
        self.preview.scrolled.connect(self._count_pages)
        self._refresh()

    def _chooser(self, name: str) -> QComboBox:
        box = with_name(name, QComboBox())
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(self._refresh)
        return box

    def _selected_group(self) -> str:
        """The waiting group of a selected figure, or else that of the room whose card is on show."""
        controller = self._controller
        selected = (each for each in (controller.figure, *controller.selected_figures) if each and each.waiting)
        return next((each.group_name for each in selected), controller.room_shown)

    def _list_groups(self, chosen: str | None) -> None:
        battle = self._controller.battle
        groups = waiting_foes(battle)
        self.group.clear()
        if foes_in_the_fight(battle) or not groups:
            self.group.addItem("The fight that is on" if battle.round else "The fight that is set up", "")
        for each in groups:
            self.group.addItem(f"{titled(each.name)}: {kinds_counted(one.name for one in each.figures)}", each.name)
        found = self.group.findData(chosen, flags=Qt.MatchFlag.MatchFixedString) if chosen else -1
        self.group.setCurrentIndex(found if found >= 0 else self.group.findData(usual_group(battle)))
        self.group.setVisible(self.choices.sheet == "summary" and self.group.count() > 1)

    def _list_fights(self, chosen: int | None) -> None:
        game = self._controller.game
        fights = chapters(game.moments[: game.cursor + 1]) if self.choices.sheet == "report" else []
        self.fight.clear()
        self.fight.addItem("The whole evening")
        for each in fights:
            self.fight.addItem(f"Fight {each.number}: {each.title}", each.number)
        self.fight.setCurrentIndex(max(0, self.fight.findData(chosen)))
        self.fight.setVisible(len(fights) > 1)

    def _side_row(self) -> QWidget:
        self.side, self._side_form = PlayersSideBox(self._controller), QWidget()
        self.side.activated.connect(self._refresh)
        form = QFormLayout(self._side_form)
        form.setContentsMargins(0, 4, 0, 0)
        form.addRow("The players are", self.side)
        return self._side_form

    def _fields(self) -> QFormLayout:
        self.paper, self.printers, self.pages, self.copies = QComboBox(), QComboBox(), QLineEdit(), QSpinBox()
        self.paper.addItem("A4", "a4")
        self.paper.addItem("Letter", "letter")
        self.paper.setCurrentIndex(max(0, self.paper.findData(window_state.usual_paper())))
        self.pages.setPlaceholderText("All, or such as 1-3, 7")
        self.pages.textChanged.connect(self.problem.clear)
        self.copies.setRange(1, 99)
        names = QPrinterInfo.availablePrinterNames()
        self.printers.addItems(names or ["None found"])
        self.printers.setCurrentText(QPrinterInfo.defaultPrinterName())
        self.printers.setEnabled(bool(names))
        self.copies.setEnabled(bool(names))
        form = QFormLayout()
        for name, field in (
            ("Paper", self.paper),
            ("Pages", self.pages),
            ("Printer", self.printers),
            ("Copies", self.copies),
        ):
            field.setAccessibleName(name)
            form.addRow(name, field)
        return form

    def _buttons(self) -> QVBoxLayout:
        self.to_markdown, self.to_pdf = QPushButton("Save as Markdown…"), QPushButton("Save as PDF…")
        self.to_printer, self.leave = QPushButton("Print"), QPushButton("Close")
        self.to_markdown.setToolTip("With its maps and chart as images, for a blog or a wiki")
        self.to_printer.setEnabled(self.printers.isEnabled())
        self.to_markdown.clicked.connect(lambda: self._attempt(self._save_markdown))
        self.to_pdf.clicked.connect(lambda: self._attempt(self._save_pdf))
        self.to_printer.clicked.connect(lambda: self._attempt(self._print))
        self.leave.clicked.connect(self.reject)
        column, last = QVBoxLayout(), QHBoxLayout()
        last.addWidget(self.leave)
        last.addWidget(self.to_printer)
        column.addWidget(self.to_markdown)
        column.addWidget(self.to_pdf)
        column.addLayout(last)
        return column

    def _zooms(self) -> QHBoxLayout:
        row = QHBoxLayout()
        row.addWidget(self.folio, 1)
        for icon, name, action in (
            ("magnify-minus-outline", "Zoom out", lambda: self.preview.zoom(1 / STEP)),
            ("magnify-plus-outline", "Zoom in", lambda: self.preview.zoom(STEP)),
            ("fit-to-page-outline", "Whole page or page width", self.preview.whole_page),
        ):
            row.addWidget(tool_button(name, icon, action))
        return row

    @property
    def job(self) -> PrintJob:
        job, controller = self.choices.job(self.paper.currentData()), self._controller
        job = job._replace(odds=controller.lab_verdict(), ratings=controller.lab_ratings())
        return job._replace(group=self.group.currentData(), fight=self.fight.currentData())

    @property
    def _game(self) -> Game:
        """The game up to the moment shown, as a copy that play cannot change under a long job."""
        game = self._controller.game
        return Game(game.moments[: game.cursor + 1], game.seed, game.cursor)

    @property
    def _players_report(self) -> bool:
        return self.choices.sheet == "report" and self.choices.switches["players"].isChecked()

    @property
    def _needs_a_side(self) -> bool:
        return self._players_report or self.choices.sheet == "party"

    def _game_changed(self) -> None:
        self._stale.start()

    def _change_paper(self) -> None:
        window_state.note("paper", self.paper.currentData())
        self._refresh()

    def _refresh(self) -> None:
        self._stale.stop()
        self.problem.clear()
        self.choices.offer(self._controller.game.scene)
        self._list_groups(self.group.currentData())
        self._list_fights(self.fight.currentData())
        self.to_markdown.setVisible(self.choices.sheet == "report")
        self._side_form.setVisible(self.choices.sheet == "map" or self._needs_a_side)
        self.preview.show_progress("Laying out…")
        self.idle.start(self._previewing(laying_out(self._game, self.job)))

    def _previewing(self, work: Work[Printout]) -> Iterator[None]:
        try:
            while True:
                self.preview.show_progress(f"Laying out: {next(work)}")
                yield
        except StopIteration as end:
            self.preview.show_pages(end.value)
        except BadInput as error:
            self.preview.show_pages(None)
            self._complain(error)
        self.preview.show_progress("")

    def _complain(self, error: BadInput) -> None:
        self.problem.setText(f"{titled(str(error))}.")

    def _count_pages(self) -> None:
        printout = self.preview.printout
        self.folio.setText(f"Page {self.preview.page_in_view} of {len(printout.pages)}" if printout else "")

    def _in_range(self, printout: Printout) -> Printout:
        if not (typed := self.pages.text().strip().replace("–", "-")):
            return printout
        ranges, last = QPageRanges.fromString(typed), len(printout.pages)
        if ranges.isEmpty():
            raise BadInput("write the pages like 1-3, 7")
        if ranges.lastPage() > last:
            raise BadInput(f"there is no page {ranges.lastPage()}: the last is {last}")
        return printout.only([index for index in range(last) if ranges.contains(index + 1)])

    @property
    def _ready(self) -> Printout | None:
        """The preview's pages, if they are of the game and the choices as they now stand."""
        return None if self._stale.isActive() or self.idle.busy else self.preview.printout

    def _attempt(self, send: Callable[[], None]) -> None:
        """Send the sheet somewhere, unless it is plain already that it cannot be."""
        if self._needs_a_side and not players_side(self._controller.battle):
            return  # the preview has said why
        try:
            if self._ready:
                self._in_range(self._ready)
            send()
        except BadInput as error:
            self._complain(error)
        except Cancelled:
            pass

    def _pages(self) -> Work[Printout]:
        """The pages that are asked for."""
        return self._in_range(self._ready or (yield from laying_out(self._game, self.job)))

    def _send(self, doing: str, work: Work[object]) -> None:
        wait_for(self, doing, work)
        self.accept()

    def done(self, result: int) -> None:
        self.idle.start(None)
        super().done(result)

    def _name(self) -> str:
        """The name offered for a file. Only the referee's own sheets are named after the encounter."""
        sheet, title = self.choices.sheet, self._controller.battle.title[:60]
        if self._players_report:
            return "Players’ report"
        if sheet == "summary" and self.group.currentData():
            return f"{title} ({self.group.currentData()})"
        return f"{title} ({sheet})" if sheet in _REFEREES else titled(sheet)

    def _save_pdf(self) -> None:
        def work(path: Path) -> Work[None]:
            yield from writing_pdf((yield from self._pages()), path)

        if path := ask_to_save(self, "Save as PDF", "PDF", self._name(), ".pdf"):
            self._send("Writing the PDF", work(path))

    def _save_markdown(self) -> None:
        def work(path: Path, job: PrintJob) -> Work[object]:
            told = yield from account(self._game, job.players, job.fight)
            return (yield from writing_markdown(told, path, job.pictures))

        if path := ask_to_save(self, "Save as Markdown", "Markdown", self._name(), ".md"):
            self._send("Writing the report", work(path, self.job))

    def chosen_printer(self) -> QPrinter:
        return QPrinter(QPrinterInfo.printerInfo(self.printers.currentText()), QPrinter.PrinterMode.HighResolution)

    def _print(self) -> None:
        printer, copies = self.chosen_printer(), self.copies.value()
        printer.setFullPage(True)
        if self.choices.sheet in _CUT_UP:
            printer.setDuplex(QPrinter.DuplexMode.DuplexNone)

        def work() -> Work[None]:
            printout = yield from self._pages()
            printer.setDocName(printout.title)
            for progress in sending(printout._replace(pages=printout.pages * copies), printer):
                try:
                    yield progress
                except GeneratorExit:
                    printer.abort()  # or the pages so far would still be printed
                    raise

        self._send("Printing", work())
