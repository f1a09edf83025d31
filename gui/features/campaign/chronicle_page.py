"""The chronicle, to read, print or save."""

from collections.abc import Callable
from html import escape

from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QTextBrowser, QWidget

from outflank.core.campaign.chronicle import CampaignChronicle, chronicle_of
from outflank.core.campaign.record import Campaign
from outflank.core.errors import BadInput
from outflank.core.files.party import party_bytes, read_party
from outflank.core.files.storage.store import StoredFile
from outflank.core.model.battle import titled
from outflank.core.report.prose import Passage, Table
from outflank.gui.base import user_data, window_state
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.features.campaign.widgets import column, note
from outflank.gui.session.file_prompts import ask_to_save
from outflank.gui.sheets.chronicle import chronicle_sheet
from outflank.gui.sheets.page import PAPERS, Printout
from outflank.gui.sheets.paper import sending, writing_pdf
from outflank.gui.widgets.controls import push_button, side_by_side, with_name


def _passage(passage: Passage) -> str:
    return " ".join(
        f"<{tag}>{escape(part)}</{tag}>" for tag, part in zip(("b", "span", "i"), passage, strict=True) if part
    )


def _table(table: Table) -> str:
    def row(cells: tuple[str, ...], tag: str) -> str:
        sides = ("right" if place in table.numbers else "left" for place in range(len(cells)))
        tagged = (f"<{tag} align={side}>{escape(cell)}</{tag}>" for side, cell in zip(sides, cells, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    rows = [
        row(table.columns, "th"),
        *(row(each, "td") for each in table.rows),
        *[row(table.total, "th")] * bool(table.total),
    ]
    return f"<h3>{escape(table.title)}</h3><table cellspacing=0 cellpadding=4>{''.join(rows)}</table>"


def _html(told: CampaignChronicle) -> str:
    parts = [f"<h1>{escape(told.headline)}</h1><p>{escape(told.summary)}</p>"]
    parts += [
        f"<h3>{escape(title)}</h3><p>{'<br>'.join(map(_passage, passages))}</p>" for title, passages in told.chapters
    ]
    return "".join([*parts, *map(_table, told.tables)])


class ChroniclePage(QWidget):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store = store
        self.text, self.said = with_name("The chronicle", QTextBrowser(openLinks=False)), note()
        self.text.document().setDocumentMargin(18)
        self.keep = push_button(
            "Keep as a saved party", lambda: self._attempt(self._keep), tip="A copy, to use in any battle"
        )
        pdf = push_button("Save as PDF…", lambda: self._attempt(self._save_pdf))
        paper = push_button("Print…", lambda: self._attempt(self._print))
        self.setLayout(
            column(
                self.text, side_by_side(self.keep, self.said, pdf, paper, stretching=self.said), stretching=self.text
            )
        )

    def refresh(self, campaign: Campaign) -> None:
        self.text.setHtml(_html(chronicle_of(campaign)))
        self.keep.setEnabled(bool(campaign.walking))
        self.said.clear()

    def _attempt(self, job: Callable[[Campaign], None]) -> None:
        assert self._store.campaign
        try:
            job(self._store.campaign)
        except Cancelled:
            self.said.setText("Cancelled.")
        except BadInput as error:
            self._store.refused.emit(f"{titled(str(error))}.")

    @staticmethod
    def _laid_out(campaign: Campaign) -> Printout:
        return chronicle_sheet(chronicle_of(campaign), PAPERS[window_state.usual_paper()])

    def _save_pdf(self, campaign: Campaign) -> None:
        if path := ask_to_save(self, "Save as PDF", "PDF", campaign.name, ".pdf"):
            wait_for(self, "Saving the chronicle", writing_pdf(self._laid_out(campaign), path))
            self.said.setText(f"Saved as {path.name}.")

    def _print(self, campaign: Campaign) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(campaign.name)
        if QPrintDialog(printer, self).exec():
            printer.setFullPage(True)
            wait_for(self, "Printing the chronicle", sending(self._laid_out(campaign), printer), may_cancel=False)

    def _keep(self, campaign: Campaign) -> None:
        name = user_data.free_party_name(campaign.name)
        StoredFile(user_data.party_path(name), read_party, own_folder=True).save(party_bytes(campaign.party))
        self.said.setText(f"Kept as “{name}”, under Figures ▸ Party.")
