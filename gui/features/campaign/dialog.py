"""The campaign's pages, which cover the board whenever the company is not on a job."""

from contextlib import suppress
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QDialog, QHBoxLayout, QPushButton, QStackedWidget, QWidget

from outflank.core.campaign import autoplay, company, offers
from outflank.core.campaign.news import word_in_town
from outflank.core.campaign.record import Campaign, Stage
from outflank.core.campaign.tables import tables
from outflank.gui.base import theme, user_data
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.base.words import confirmed, plain_label, tooltip_text
from outflank.gui.dialogs.job_search import wait_for_search
from outflank.gui.features.campaign.afterwards_page import AfterwardsPage
from outflank.gui.features.campaign.chronicle_page import ChroniclePage
from outflank.gui.features.campaign.hire_page import HirePage
from outflank.gui.features.campaign.job_bar import BOTS_AT_WORK, JobBar
from outflank.gui.features.campaign.job_board import JobBoard, Offer
from outflank.gui.features.campaign.jobs_page import JobsPage
from outflank.gui.features.campaign.market_page import MarketPage
from outflank.gui.features.campaign.rest_page import RestPage
from outflank.gui.features.campaign.start_page import StartPage
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.features.campaign.widgets import DANGER_COLOURS, CompanyList, JobTrack, column
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, side_by_side, switch, tab

SIZE = (1200, 680)
TABS = ("Rest", "Market", "Hire", "Jobs", "Chronicle")


class Page(Protocol):
    def refresh(self, campaign: Campaign) -> None: ...


class _Header(QWidget):
    """The company's name, its day and purse, the jobs done, and the villain's strength."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.about = plain_label(scale=1.6, bold=True), plain_label(colour=theme.MUTED)
        self.purse, self.day = plain_label(scale=1.3, bold=True), plain_label(colour=theme.MUTED)
        self.enemy, self.threat = plain_label(scale=1.3, bold=True), plain_label()
        self.track, self.job = JobTrack(), plain_label(colour=theme.MUTED)
        self.name.setMinimumWidth(100)
        enemy = tables().enemy
        tip = (
            f"The villain gains 1 strength a day and {enemy.failure} for a job that fails, and loses some for each "
            f"won. The last battle is easy below {enemy.even_from}, and deadly from {enemy.deadly_from}."
        )
        for label in (self.enemy, self.threat):
            label.setToolTip(tooltip_text(tip))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 4)
        row.setSpacing(36)
        for top, bottom in (
            (self.name, self.about),
            (self.purse, self.day),
            (self.track, self.job),
            (self.enemy, self.threat),
        ):
            pair = column(None, top, bottom)
            pair.setSpacing(0)
            row.addLayout(pair, int(top is self.name))

    def refresh(self, campaign: Campaign) -> None:
        done, danger = len(campaign.chapters), offers.last_danger(campaign)
        self.name.setText(campaign.name)
        self.about.setText(" · ".join([campaign.town, campaign.rules.title, *["iron mode"] * campaign.iron]))
        self.purse.setText(f"{campaign.gold:,} gp")
        self.day.setText(f"Day {campaign.day}")
        self.track.show_results([each.result for each in campaign.chapters])
        self.job.setText(f"{done} of {tables().jobs} jobs done")
        self.enemy.setText(campaign.villain)
        fought = campaign.ended or done >= tables().jobs
        self.threat.setText(
            f"Strength {offers.enemy_strength(campaign)}" + f": the last battle would be {danger}" * (not fought)
        )
        self.threat.set_colour(theme.MUTED if fought else DANGER_COLOURS[danger])


class CampaignDialog(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell, self._controller = shell, shell.controller
        self._stage: Stage | None = None
        self.setWindowTitle("Campaign")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.store = store = CampaignStore(shell.window)
        self.board, self.bar = JobBoard(self), JobBar(shell, store, self.enter)
        self.header, self.company, self.start = _Header(), CompanyList(), StartPage(store)
        self.rest, self.market, self.hire = RestPage(store), MarketPage(store, self.company), HirePage(store)
        self.jobs, self.chronicle, self.afterwards = JobsPage(self.board), ChroniclePage(store), AfterwardsPage(store)
        self._pages = (self.rest, self.market, self.hire, self.jobs, self.chronicle, self.afterwards)
        self.problem = plain_label(colour=theme.RED, bold=True, wrap=True)
        self.news = plain_label(colour=theme.EMBER, wrap=True)
        self._lay_out()
        store.changed.connect(self._follow)
        store.refused.connect(self._refuse)
        self.rest.done.connect(lambda: self._turn_to(self.jobs))
        self.jobs.taken.connect(self._take)
        self.tabs.idClicked.connect(lambda number: self._turn_to(self._pages[number]))
        self.company.itemSelectionChanged.connect(self._choose_member)
        self._controller.loaded.connect(self._leave_if_idle)
        shell.events.closed.connect(self._leave)

    def _lay_out(self) -> None:
        self.tabs, self._stack, self._orders = QButtonGroup(self), QStackedWidget(), QWidget()
        self._tab_row = switch([tab(name, self.tabs) for name in TABS])
        for page in self._pages:
            self._stack.addWidget(page)
        up = push_button("Nearer the front", lambda: self._move(1), "arrow-up")
        down = push_button("Nearer the back", lambda: self._move(-1), "arrow-down")
        self.part = push_button("Dismiss…", self._part_with)
        self._orders.setLayout(column(side_by_side(up, down, None, self.part)))
        self.company.setFixedWidth(300)
        body = QHBoxLayout()
        body.setSpacing(16)
        body.addLayout(column(self.company, self._orders))
        top = side_by_side(self._tab_row, self.news, stretching=self.news)
        top.setSpacing(14)
        body.addLayout(column(top, self._stack, stretching=self._stack), 1)
        self._playing, self._screens = QWidget(), QStackedWidget()
        self._playing.setLayout(column(self.header, body, stretching=body))
        for screen in (self.start, self._playing):
            self._screens.addWidget(screen)
        self._others = push_button("Other campaigns", self._show_start)
        close = push_button("Close", self.reject, tip="Everything is saved already")
        layout = column(
            self._screens,
            side_by_side(self._others, close, self.problem, stretching=self.problem),
            stretching=self._screens,
        )
        layout.setContentsMargins(18, 14, 18, 12)
        self.setLayout(layout)
        for button in self.findChildren(QPushButton):
            button.setDefault(False)  # a stray Enter must not spend gold or take a job
        room = self.screen().availableGeometry()
        self.resize(min(SIZE[0], room.width() - 20), min(SIZE[1], room.height() - 50))

    # Coming and going

    def enter(self) -> None:
        """Shows the open campaign's page. During a job, or with none open, it shows the first page."""
        if self.store.campaign and self.store.campaign.stage != "field":
            self._follow()
        else:
            self._show_start()

    def carry_on(self) -> None:
        """Opens the campaign that was played last."""
        saved = user_data.saved_campaigns()
        if not (saved and self.store.open(saved[0])):
            problem = self.problem.text()
            self._show_start()
            self.problem.setText(problem)

    def _show_start(self) -> None:
        if self._controller.own_game is not self.store.game:
            self._leave()
        self._stage = None
        self.start.refresh(self._controller.battle.rules)
        self._show(self.start)

    def _show(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        self._others.setVisible(screen is not self.start)
        self.problem.clear()
        if not self.isVisible():
            self.setAttribute(Qt.WidgetAttribute.WA_Moved, False)  # so that it is centred on the window each time
            self.show()

    def done(self, result: int) -> None:
        super().done(result)
        self._leave_if_idle()

    def _leave_if_idle(self) -> None:
        """Lets go of a campaign that is neither on these pages nor on the board."""
        if not (self.isVisible() or self._controller.own_game is self.store.game):
            self._leave()

    def _leave(self) -> None:
        self.board.clear()
        self.store.close()
        self._stage = None
        self.bar.refresh()

    def _refuse(self, text: str) -> None:
        self.problem.setText(text)
        if not self.isVisible():
            self._controller.refused.emit(text)

    # Following the campaign

    def _follow(self) -> None:
        campaign = self.store.campaign
        assert campaign
        stage, self._stage = self._stage, campaign.stage
        if campaign.stage == "field":
            self._go_to_the_board()
            return
        self.header.refresh(campaign)
        self.news.setText(word_in_town(campaign))
        self.company.show_party(campaign.party, campaign)
        for widget in (self._tab_row, self.news, self._orders):
            widget.setVisible(campaign.stage == "town")
        self.company.setVisible(bool(campaign.party.members))
        if campaign.stage == "town":
            self.board.prepare(campaign)
        town = self.rest if campaign.chapters or campaign.party != campaign.expected else self.jobs
        first = {"town": town, "afterwards": self.afterwards, "ended": self.chronicle}[campaign.stage]
        self._turn_to(first if stage != campaign.stage else self._pages[self._stack.currentIndex()])
        self._show(self._playing)

    def _turn_to(self, page: Page) -> None:
        campaign, number = self.store.campaign, self._pages.index(page)
        if campaign is None or (campaign.ended and page is not self.chronicle):
            return
        self._stack.setCurrentIndex(number)
        if number < len(TABS):
            self.tabs.button(number).setChecked(True)
        self.problem.clear()
        self.company.setFocus()
        page.refresh(campaign)

    def _go_to_the_board(self) -> None:
        self.board.clear()
        if not self._shell.documents.may_discard():
            self.store.close()
            self._show_start()
            return
        self._controller.campaign_game = game = self.store.job_game()
        self._shell.documents.begin(game)
        self.hide()
        self._shell.window.activateWindow()

    def _take(self, offer: Offer, by_bots: bool) -> None:
        if not wait_for_search(self, partial(self.board.searched, offer)):
            return
        job = offer.job
        if by_bots and self.store.campaign:
            game = offers.opening(taken := offers.take(self.store.campaign, job))
            with suppress(Cancelled):
                wait_for(self, BOTS_AT_WORK, autoplay.playing(taken, game))
                self.board.clear()
                self.store.settle(game, lambda _: taken)
        elif self._shell.documents.may_discard():
            self._shell.documents.mark_saved()
            self.store.apply(lambda campaign: offers.take(campaign, job))

    # The company's list

    def _choose_member(self) -> None:
        member, campaign = self.company.chosen, self.store.campaign
        self.part.setText("Bury…" if member and member.figure.down else "Dismiss…")
        if campaign and campaign.stage == "town" and self._stack.currentWidget() is self.market:
            self.market.refresh(campaign)

    def _move(self, by: int) -> None:
        if member := self.company.chosen:
            self.store.apply(lambda campaign: company.move_up(campaign, member.figure.name, by))

    def _part_with(self) -> None:
        if (member := self.company.chosen) is None:
            return
        name, dead = member.figure.name, member.figure.down
        question = f"Bury {name}, for good? The gear goes to the stores." if dead else f"Let {name} go, gear and all?"
        if confirmed(self, "The company", question):
            self.store.apply(lambda campaign: company.part_with(campaign, name))
