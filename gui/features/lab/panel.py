"""The lab beside the board: its pages, what they all ask about, the progress bar and the exports."""

from importlib import import_module
from time import monotonic

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from outflank.core.errors import BadInput
from outflank.core.files.spreadsheet import csv_bytes
from outflank.core.files.writing import CSV, PNG, write_file
from outflank.core.model.battle import Battle, titled
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.trial import USUAL_FIGHTS, set_up_of, start_of
from outflank.core.report.findings import fights_of, spreadsheet
from outflank.gui.base import theme
from outflank.gui.base.words import complain, plain_label
from outflank.gui.features.lab.controls import Picker, row
from outflank.gui.features.lab.findings_view import picture
from outflank.gui.features.lab.page import LabPage, Question
from outflank.gui.features.lab.pages import BalancePage, ComparePage, MattersPage, OddsPage
from outflank.gui.features.lab.sample_fight import SampleFightBar
from outflank.gui.features.lab.worker_pool import WorkerPool
from outflank.gui.session.documents import ask_to_save
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, switch, tab

FIGHTS = (100, 300, USUAL_FIGHTS, 3000, 10_000)
REDRAW = 0.4  # seconds between drawings while fights come in


class LabPanel(QWidget):
    def __init__(self, shell: Shell, pool: WorkerPool) -> None:
        super().__init__()
        self._shell, self.pool, self.sample_bar = shell, pool, SampleFightBar(shell)
        self._drawn, self._drawn_at = self._state(None), 0.0
        self._aim: object = shell.controller.target
        self.setAccessibleName("Lab")
        self.odds, self.compare, self.balance = OddsPage(self), ComparePage(self), BalancePage(self)
        self.pages: list[LabPage] = [self.odds, self.compare, MattersPage(self), self.balance]
        self._stack = QStackedWidget()
        for page in self.pages:
            self._stack.addWidget(page)

        self.party = Picker("Whose wins and deaths to count", self.ask)
        self.since = Picker("Where the fights start", self.ask, {"from this moment": False, "from the set-up": True})
        self.fights = Picker("How many fights", self.ask, {fights_of(count): count for count in FIGHTS})
        self.fights.setCurrentText(fights_of(USUAL_FIGHTS))
        self.status = plain_label("", theme.MUTED, scale=0.92, wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedHeight(6)
        self.progress.setAccessibleName("Fights finished")
        self.go = push_button("Run", self._go)
        self.go.setMinimumWidth(84)
        self.export = QPushButton("Export  ")
        self.export.setMenu(QMenu(self.export))
        self.export.menu().addAction("The numbers, as CSV…", lambda: self._export("Spreadsheet", ".csv"))
        self.export.menu().addAction("The charts, as PNG…", lambda: self._export("Picture", ".png"))

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(0)
        column.addWidget(row(self._tabs()))
        column.addWidget(row("For", self.party, self.since, self.fights, None))
        column.addWidget(self._stack, 1)
        column.addWidget(self._foot())
        # The charts load while the workers start, and not after.
        QTimer.singleShot(50, self, lambda: import_module("outflank.gui.features.lab.charts"))
        pool.worked.connect(self._worked)
        shell.controller.changed.connect(self.refresh)
        shell.controller.view_changed.connect(self._close_if_in_the_way)
        shell.controller.loaded.connect(self._loaded)

    def _tabs(self) -> QFrame:
        self.tabs = QButtonGroup(self)
        tabs = [tab(page.name, self.tabs) for page in self.pages]
        for each in tabs:
            each.setSizePolicy(self.sizePolicy())
        self.tabs.idClicked.connect(lambda number: self.turn_to(self.pages[number].name))
        return switch(tabs)

    def _foot(self) -> QFrame:
        foot, state = QFrame(), QVBoxLayout()
        foot.setObjectName("timeline")
        state.setSpacing(2)
        state.addWidget(self.status)
        state.addWidget(self.progress)
        layout = QHBoxLayout(foot)
        layout.setContentsMargins(14, 7, 10, 7)
        layout.addLayout(state, 1)
        layout.addWidget(self.go)
        layout.addWidget(self.export)
        return foot

    @property
    def page(self) -> LabPage:
        return self.pages[self._stack.currentIndex()]

    def question(self) -> Question:
        """What to ask the lab, as the board and the controls now put it.

        The controls are first filled in to suit the battle.
        """
        game = self._shell.controller.own_game
        self.since.setVisible(game.battle.round > 0 and not game.battle.over)
        start = set_up_of(game) if self.since.value else start_of(game, self.page.settled)
        battle = game.moments[start].battle
        sides = sorted(battle.sides, key=lambda side: side != odds_side(battle))
        self.party.offer({titled(side): side for side in sides})
        question = Question(game.moments[: start + 1], self.party.value, self.fights.value)
        self.page.offer(question)
        return question

    def turn_to(self, name: str) -> None:
        number = [page.name for page in self.pages].index(name)
        self.tabs.button(number).setChecked(True)
        self._stack.setCurrentIndex(number)
        self.ask()

    def ask(self) -> None:
        """Answer the page's question, going on from any fights that have been run on it."""
        question, page = self.question(), self.page
        if not page.answers(question):
            page.ask(question)
        elif page.run:
            page.run.start()
        self.refresh()

    def put_on_board(self, name: str, battle: Battle) -> None:
        self.sample_bar.leave()
        self._shell.controller.edit(f"From the lab, {name}", lambda _: battle)

    def _go(self) -> None:
        if self.page.run and self.page.run.running and self.page.answers(self.question()):
            self._stop()
            self.refresh()
        else:
            self.ask()

    def _stop(self) -> None:
        for page in self.pages:
            if page.run:
                page.run.stop()

    def _loaded(self) -> None:
        self.compare.kept = []
        for page in self.pages:
            page.forget()
        if self.isVisible():
            self.ask()

    def _close_if_in_the_way(self) -> None:
        """Close the lab when the referee takes aim, which needs the card, or in solo play's fog, where it would tell
        all.
        """
        controller = self._shell.controller
        before, self._aim = self._aim, controller.aiming or controller.target
        aimed = self._aim not in (None, before) and controller.battle.fighting
        if self.isVisible() and (aimed or controller.fog):
            self._shell.side_panel.show_cards()

    def _state(self, page: LabPage | None) -> tuple[object, int, bool]:
        run = page and page.run
        return (run.trial, run.trial.done, run.running) if run else (None, 0, False)

    def _worked(self) -> None:
        for page in self.pages:
            if page.run:
                page.run.carry_on(urgent=page is self.page)
        _, _, running = state = self._state(self.page)
        if state != self._drawn and (not running or not self.page.sheet.plots or monotonic() > self._drawn_at + REDRAW):
            self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        page = self.page
        fresh = page.answers(self.question())
        if (state := self._state(page)) != self._drawn:
            page.draw()
            self._drawn, self._drawn_at = state, monotonic()
        page.enable(fresh)
        self.export.setEnabled(bool(page.sheet.plots or page.sheet.table.lines))
        self._show_progress(fresh)
        self._show_heat(page is self.odds and self._shell.controller.sample_fight is None)

    def _show_progress(self, fresh: bool) -> None:
        run, words, colour = self.page.run, "", theme.MUTED
        running = run is not None and run.running and fresh
        if run and not fresh:
            words, colour = "The board has changed since these fights.", theme.EMBER
        elif run and run.trial.fault:
            words, colour = f"Stopped: {run.trial.fault}. The game is unharmed.", theme.RED
        elif run:
            count = f"{run.trial.done:,} of {fights_of(run.trial.fights)}"
            words = "Finished." if run.finished else count if running else f"Cancelled after {count}."
        self.status.setText(words)
        self.status.set_colour(colour)
        self.progress.setVisible(running)
        if run:
            self.progress.setRange(0, run.trial.fights)
            self.progress.setValue(run.trial.done)
        self.go.setText("Cancel" if running else "Go on" if run and fresh and not run.finished else "Run")
        self.go.setEnabled(not fresh or (run is not None and not run.finished))

    def _show_heat(self, wanted: bool) -> None:
        board, heat = self._shell.board, self.odds.heat
        if not (wanted and self.odds.heat_over(self._shell.controller.battle)):
            if heat in board.tools:
                board.remove_tool(heat)
        elif heat in board.tools:
            board.update()
        else:
            board.add_tool(heat)

    def _export(self, kind: str, suffix: str) -> None:
        page = self.page
        findings, asked = page.findings, page.asked
        if findings is None or asked is None:
            return
        title, sides = asked.battle.title, asked.battle.sides
        if path := ask_to_save(self, "Export from the lab", kind, f"{title} - {page.name.lower()}", suffix):
            try:
                if suffix == CSV.suffix:
                    write_file(path, csv_bytes(spreadsheet(findings)), CSV)
                else:
                    write_file(path, picture(title, findings, sides), PNG)
            except BadInput as error:
                complain(self, "Cannot export", error)

    def showEvent(self, event: QShowEvent) -> None:
        self._shell.commands.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # itself, and not along with a window that is minimized or is being destroyed
            self._shell.commands.refresh()
            self._stop()
            self._show_heat(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._drawn = self._state(None)
            self.refresh()
