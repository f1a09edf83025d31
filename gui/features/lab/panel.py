"""The lab beside the board: its pages, what they all ask about, the progress bar and the exports."""

from contextlib import suppress
from math import ceil
from time import monotonic

from PySide6.QtCore import QEvent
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
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.rooms import encounter_of
from outflank.core.play.lab.trial import USUAL_FIGHTS, set_up_of, start_of
from outflank.core.report.findings import fights_of, spreadsheet
from outflank.gui.base import theme
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.base.words import complain, plain_label
from outflank.gui.board.tool import Tool
from outflank.gui.features.lab.controls import Picker, row
from outflank.gui.features.lab.findings_view import loading_charts, picture
from outflank.gui.features.lab.page import LabPage, Question
from outflank.gui.features.lab.pages import BalancePage, ComparePage, MattersPage, OddsPage
from outflank.gui.features.lab.rooms_page import RoomsPage
from outflank.gui.features.lab.sample_fight import SampleFightBar
from outflank.gui.features.lab.worker_pool import WorkerPool
from outflank.gui.session.file_prompts import ask_to_save
from outflank.gui.session.level import waiting_groups
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, switch, tab

FIGHTS = (100, 300, USUAL_FIGHTS, 3000, 10_000)
REDRAW = 0.4  # seconds between drawings while fights come in


class LabPanel(QWidget):
    def __init__(self, shell: Shell, pool: WorkerPool) -> None:
        super().__init__(shell.side_panel)
        self._shell, self.pool, self.sample_bar = shell, pool, SampleFightBar(shell)
        self._drawn, self._drawn_at = self._state(None), 0.0
        self._aim: object = shell.controller.target
        self.setAccessibleName("Lab")
        self.odds, self.compare, self.balance = OddsPage(self), ComparePage(self), BalancePage(self)
        self.rooms = RoomsPage(self, shell.board)
        self.pages: list[LabPage] = [self.odds, self.compare, MattersPage(self), self.balance, self.rooms]
        self._tool: Tool | None = None  # that a page has on the board
        self._encounter: tuple[Moment, str, Moment] | None = None  # the last that was set up, after what it is of
        self._stack = QStackedWidget()
        for page in self.pages:
            self._stack.addWidget(page)

        self.party = Picker("Whose wins and deaths to count", self.ask)
        self.group = Picker("Which fight", self.ask)
        self.since = Picker("Where the fights start", self.ask, {"from this moment": False, "from the set-up": True})
        self.fights = Picker("How many fights", self.ask, {fights_of(count): count for count in FIGHTS})
        self.fights.setCurrentText(fights_of(USUAL_FIGHTS))
        self.status = plain_label("", theme.MUTED, scale=0.92, wrap=True)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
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
        self._at_most = plain_label("up to", theme.MUTED)
        self._terms = row("For", self.party, self.group, self.since, self._at_most, self.fights, None)
        column.addWidget(self._terms)
        column.addWidget(self._stack, 1)
        column.addWidget(self._foot())
        self._loading = IdleRunner(self)
        self._loading.start(loading_charts())  # while the workers start, and not after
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
        group = self._offer_groups(game)
        self._at_most.setVisible(self.page.stops_early)
        self.since.setVisible(game.battle.round > 0 and not game.battle.over and not group)
        start = set_up_of(game) if self.since.value else start_of(game, self.page.settled)
        start = game.cursor if group or self.page is self.rooms else start
        battle = game.moments[start].battle
        sides = sorted(battle.sides, key=lambda side: side != odds_side(battle))
        self.party.offer({titled(side): side for side in sides})
        past = game.moments[: start + 1]
        if group:
            with suppress(BadInput):  # the page then says that there is no fight to run
                past.append(self._encounter_with(past[-1], group))
        question = Question(past, self.party.value, self.fights.value, group)
        self.page.offer(question)
        return question

    def _offer_groups(self, game: Game) -> str:
        """List the waiting groups, and return the one that is picked. It is empty for the fight at hand."""
        names, surveying = waiting_groups(game.battle), self.page is self.rooms
        at_hand = game.battle.round or len(game.scene.sides_in_fight) > 1 or not names
        groups = {f"against {titled(name)}": name for name in names}
        self.group.offer({"in this fight": "", **groups} if at_hand else groups)
        self.group.setVisible(bool(names))
        self.tabs.button(self.pages.index(self.rooms)).setVisible(bool(names) or surveying)
        self._terms.setVisible(not surveying)
        return "" if surveying else str(self.group.value)

    def _encounter_with(self, moment: Moment, group: str) -> Moment:
        if not (self._encounter and self._encounter[0] is moment and self._encounter[1] == group):
            self._encounter = moment, group, Moment(encounter_of(moment.battle, group), f"Set up {titled(group)}")
        return self._encounter[2]

    def look_at(self, title: str) -> None:
        """Turn to the odds of one room, and bring it into view."""
        self.group.choose(f"against {title}")
        self.turn_to(self.odds.name)
        figures = (each for each in self._shell.controller.battle.figures if each.group_name == self.group.value)
        if figure := next(figures, None):
            self._shell.board.reveal(figure)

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
        """Close the lab when the referee takes aim and needs the card, and in fog, which the lab sees through."""
        controller = self._shell.controller
        before, self._aim = self._aim, controller.aiming or controller.target
        aimed = self._aim not in (None, before) and controller.battle.fighting
        if self.isVisible() and (aimed or controller.fog):
            self._shell.side_panel.show_cards()

    def _state(self, page: LabPage | None) -> tuple[object, int, bool]:
        run = page and page.run
        return (run.trial, run.trial.total, run.running) if run else (None, 0, False)

    def _worked(self) -> None:
        for page in self.pages:
            if page.run:
                page.run.carry_on(urgent=page is self.page)
        _, _, running = state = self._state(self.page)
        due = not self._loading.busy and (self.page.sheet.blank or monotonic() > self._drawn_at + REDRAW)
        if state != self._drawn and (due or not running):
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
        self.export.setEnabled(not page.sheet.blank)
        self._show_progress(fresh)
        controller, asked = self._shell.controller, page.asked
        battle = asked.battle if asked and asked.group and fresh else controller.battle
        self._put_over_board(None if controller.sample_fight else page.tool_over(battle))

    def _show_progress(self, fresh: bool) -> None:
        run, words, colour = self.page.run, "", theme.MUTED
        running = run is not None and run.running and fresh
        if run and not fresh:
            words, colour = "The board has changed since these fights.", theme.EMBER
        elif run and run.trial.fault:
            words, colour = f"Stopped: {run.trial.fault}. The game is unharmed.", theme.RED
        elif run:
            count, share = self.page.progress(run)
            self.progress.setValue(ceil(self.progress.maximum() * share))  # before it is shown, or it paints at once
            words = "Finished." if run.finished else count if running else f"Cancelled after {count}."
        self.status.setText(words)
        self.status.set_colour(colour)
        self.progress.setVisible(running)
        self.go.setText("Cancel" if running else "Go on" if run and fresh and not run.finished else "Run")
        self.go.setEnabled(not fresh or (run is not None and not run.finished))

    def _put_over_board(self, tool: Tool | None) -> None:
        board, old, self._tool = self._shell.board, self._tool, tool
        if old and old is not tool:
            board.remove_tool(old)
        if tool and old is not tool:
            board.add_tool(tool)
        elif tool:
            board.update()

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
                    shown = findings._replace(table=page.sheet.table.table)
                    write_file(path, wait_for(self, "Drawing the charts", picture(title, shown, sides)), PNG)
            except Cancelled:
                return
            except BadInput as error:
                complain(self, "Cannot export", error)

    def showEvent(self, event: QShowEvent) -> None:
        self._shell.commands.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # itself, and not along with a window that is minimized or is being destroyed
            self._shell.commands.refresh()
            self._stop()
            self._put_over_board(None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._drawn = self._state(None)
            self.refresh()
