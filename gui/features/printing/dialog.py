"""The print dialog: every sheet, a preview that follows the game, and the ways out: printer, PDF and Markdown."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, QTimer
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

from outflank.core.errors import BadInput
from outflank.core.model.battle import titled
from outflank.core.play.game.chapters import chapters
from outflank.core.report.fight_report import report
from outflank.gui.base import theme, window_state
from outflank.gui.base.words import plain_label
from outflank.gui.features.printing.options import PrintOptions
from outflank.gui.features.printing.page_view import STEP, PageView
from outflank.gui.session.controller import Controller
from outflank.gui.session.documents import ask_to_save
from outflank.gui.sheets.page import Printout
from outflank.gui.sheets.paper import send, write_pdf
from outflank.gui.sheets.print_job import PrintJob, laid_out
from outflank.gui.sheets.web import write_markdown
from outflank.gui.widgets.controls import tool_button, with_name
from outflank.gui.widgets.side_box import PlayersSideBox

_SETTLE = 400  # ms without a change to the game, before the preview catches up
_REFEREES = ("summary", "report")
_CUT_UP = ("map", "counters")  # so nothing may be printed on their backs


def _usual_paper() -> str:
    american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return window_state.word("paper") or ("letter" if american else "a4")


class PrintDialog(QDialog):
    def __init__(self, window: QWidget, controller: Controller, fight: int | None = None) -> None:
        super().__init__(window)
        self._controller = controller
        self.setWindowTitle("Print")
        self.choices, self.preview = PrintOptions(self._controller.game.scene), PageView()
        self.problem, self.folio = plain_label(colour=theme.RED, wrap=True), plain_label(colour=theme.MUTED)
        side = QWidget()
        side.setFixedWidth(20 * self.fontMetrics().height() - 50)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 6, 0)
        column.addWidget(self.choices)
        column.addWidget(self._fight_row())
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
        self._stale = QTimer(self, singleShot=True, interval=_SETTLE)
        self._stale.timeout.connect(self._refresh)
        self._controller.changed.connect(self._game_changed)
        self.choices.changed.connect(self._refresh)
        self.choices.changed.connect(self.pages.clear)
        self.paper.currentIndexChanged.connect(self._change_paper)
        self.preview.scrolled.connect(self._count_pages)
        self._refresh()

    def _fight_row(self) -> QWidget:
        self.fight = with_name("Which fight", QComboBox())
        self.fight.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.fight.activated.connect(self._refresh)
        return self.fight

    def _list_fights(self, chosen: int | None) -> None:
        game = self._controller.game
        fights = chapters(game.moments[: game.cursor + 1]) if self.choices.sheet == "report" else []
        self.fight.clear()
        self.fight.addItem("The latest fight, and the evening’s total")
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
        self.paper.setCurrentIndex(max(0, self.paper.findData(_usual_paper())))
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
        self.to_printer, close = QPushButton("Print"), QPushButton("Close")
        self.to_markdown.setToolTip("With its maps and chart as images, for a blog or a wiki")
        self.to_printer.setEnabled(self.printers.isEnabled())
        self.to_markdown.clicked.connect(lambda: self._attempt(self._save_markdown))
        self.to_pdf.clicked.connect(lambda: self._attempt(self._save_pdf))
        self.to_printer.clicked.connect(lambda: self._attempt(self._print))
        close.clicked.connect(self.reject)
        column, last = QVBoxLayout(), QHBoxLayout()
        last.addWidget(close)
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
        job = self.choices.job(self.paper.currentData(), self._controller.lab_verdict())
        return job._replace(fight=self.fight.currentData())

    @property
    def _players_report(self) -> bool:
        return self.choices.sheet == "report" and self.job.players

    def _game_changed(self) -> None:
        self._stale.start()

    def _change_paper(self) -> None:
        window_state.note("paper", self.paper.currentData())
        self._refresh()

    def _refresh(self) -> None:
        self._stale.stop()
        self.problem.clear()
        self.choices.offer(self._controller.game.scene)
        self._list_fights(self.fight.currentData())
        self.to_markdown.setVisible(self.choices.sheet == "report")
        self._side_form.setVisible(self.choices.sheet == "map" or self._players_report)
        with self.preview.busy(f"Laying out the {self.choices.sheet}…"):
            try:
                self.preview.show_pages(laid_out(self._controller.game, self.job))
            except BadInput as error:
                self.preview.show_pages(None)
                self.problem.setText(f"{titled(str(error))}.")

    def _count_pages(self) -> None:
        printout = self.preview.printout
        self.folio.setText(f"Page {self.preview.page_in_view} of {len(printout.pages)}" if printout else "")

    def _wanted(self) -> Printout:
        """The pages asked for, of the game as it now stands."""
        if self._stale.isActive():
            self._refresh()
        printout = self.preview.printout or laid_out(self._controller.game, self.job)  # which says why there is none
        if not (typed := self.pages.text().strip().replace("–", "-")):
            return printout
        ranges, last = QPageRanges.fromString(typed), len(printout.pages)
        if ranges.isEmpty():
            raise BadInput("write the pages like 1-3, 7")
        if ranges.lastPage() > last:
            raise BadInput(f"there is no page {ranges.lastPage()}: the last is {last}")
        return printout._replace(
            pages=[page for number, page in enumerate(printout.pages, 1) if ranges.contains(number)]
        )

    def _attempt(self, job: Callable[[], bool]) -> None:
        try:
            if job():
                self.accept()
        except BadInput as error:
            self.problem.setText(f"{titled(str(error))}.")

    def _name(self) -> str:
        """The name offered for a file. Only the referee's own sheets are named after the encounter."""
        sheet = self.choices.sheet
        if self._players_report:
            return "Players’ report"
        return f"{self._controller.battle.title[:60]} ({sheet})" if sheet in _REFEREES else titled(sheet)

    def _save_pdf(self) -> bool:
        printout = self._wanted()
        if path := ask_to_save(self, "Save as PDF", "PDF", self._name(), ".pdf"):
            with self.preview.busy("Writing the PDF…"):
                write_pdf(printout, path)
        return path is not None

    def _save_markdown(self) -> bool:
        says = report(self._controller.game, self.job.players, self.job.fight)
        if path := ask_to_save(self, "Save as Markdown", "Markdown", self._name(), ".md"):
            with self.preview.busy("Writing the report and its images…"):
                write_markdown(says, path, self.job.pictures)
        return path is not None

    def chosen_printer(self) -> QPrinter:
        return QPrinter(QPrinterInfo.printerInfo(self.printers.currentText()), QPrinter.PrinterMode.HighResolution)

    def _print(self) -> bool:
        printout, printer = self._wanted(), self.chosen_printer()
        printer.setDocName(printout.title)
        printer.setFullPage(True)
        if self.choices.sheet in _CUT_UP:
            printer.setDuplex(QPrinter.DuplexMode.DuplexNone)
        with self.preview.busy("Sending it to the printer…"):
            send(printout._replace(pages=printout.pages * self.copies.value()), printer)
        return True
