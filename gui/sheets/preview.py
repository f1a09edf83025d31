"""The print dialog: a preview, and a button each for the printer and for a PDF."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale
from PySide6.QtPrintSupport import QPrinter, QPrinterInfo, QPrintPreviewWidget
from PySide6.QtWidgets import QComboBox, QDialog, QHBoxLayout, QPushButton, QVBoxLayout

from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.gui.documents import ask_to_save
from outflank.gui.sheets.paper import print_summary, set_paper, write_pdf
from outflank.gui.words import complain

if TYPE_CHECKING:
    from outflank.gui.window import Window


class PrintDialog(QDialog):
    def __init__(self, parent: "Window", _: Battle | None = None) -> None:
        super().__init__(parent)
        self._battle = battle = parent.controller.battle
        self.setWindowTitle("Print the summary")
        self.paper, self.printers = QComboBox(), QComboBox()
        self.paper.addItem("A4", "a4")
        self.paper.addItem("Letter", "letter")
        self.paper.setCurrentIndex(int(QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)))
        names = QPrinterInfo.availablePrinterNames()
        self.printers.addItems(names or ["No printer found"])
        self.printers.setCurrentText(QPrinterInfo.defaultPrinterName())
        self.to_pdf, self.to_printer = QPushButton("Save as PDF…"), QPushButton("Print")
        self.printers.setEnabled(bool(names))
        self.to_printer.setEnabled(bool(names))
        main = self.to_printer if names else self.to_pdf
        main.setProperty("main", True)
        main.setDefault(True)

        self._proof = QPrinter(QPrinter.PrinterMode.HighResolution)
        self._proof.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        self._set_paper(self._proof)
        self.preview = QPrintPreviewWidget(self._proof)
        self.preview.paintRequested.connect(lambda printer: print_summary(battle, printer))
        self.preview.fitToWidth()
        row = QHBoxLayout()
        row.addWidget(self.paper)
        row.addWidget(self.printers)
        row.addStretch(1)
        row.addWidget(self.to_pdf)
        row.addWidget(self.to_printer)
        column = QVBoxLayout(self)
        column.addWidget(self.preview, 1)
        column.addLayout(row)
        self.resize(820, max(480, parent.height() - 40))
        self.paper.currentIndexChanged.connect(self._change_paper)
        self.to_pdf.clicked.connect(self._save)
        self.to_printer.clicked.connect(self._print)

    def _set_paper(self, printer: QPrinter) -> None:
        printer.setFullPage(True)
        set_paper(printer, self.paper.currentData())

    def _change_paper(self) -> None:
        self._set_paper(self._proof)
        self.preview.updatePreview()

    def _save(self) -> None:
        if path := ask_to_save(self, "Save as PDF", "PDF", self._battle.title, ".pdf"):
            try:
                write_pdf(self._battle, path, self.paper.currentData())
            except BadInput as error:
                complain(self, "Cannot save", error)
            else:
                self.accept()

    def chosen_printer(self) -> QPrinter:
        return QPrinter(QPrinterInfo.printerInfo(self.printers.currentText()), QPrinter.PrinterMode.HighResolution)

    def _print(self) -> None:
        printer = self.chosen_printer()
        printer.setDocName(self._battle.title)
        self._set_paper(printer)
        try:
            print_summary(self._battle, printer)
        except BadInput as error:
            complain(self, "Cannot print", error)
        else:
            self.accept()
