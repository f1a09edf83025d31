"""The jobs on offer, which the lab sizes and measures in the background."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from outflank.core.campaign import offers
from outflank.core.campaign.record import Campaign
from outflank.core.errors import BadInput
from outflank.core.files.jobs import make_job
from outflank.core.play.jobs.job import SEARCH_FIGHTS, Job, Order
from outflank.core.play.jobs.search import measuring
from outflank.core.play.jobs.staging import refitted
from outflank.core.play.lab.background import Background
from outflank.core.play.party.members import Party
from outflank.core.work import Work
from outflank.gui.base.idle import IdleRunner
from outflank.gui.dialogs.job_search import guessing

FIGHTS = SEARCH_FIGHTS
REFIT_FIGHTS = 30  # to measure a job again for a company that is hurt
TICK = 150  # ms


def _marching(party: Party) -> list[object]:
    return [each.figure for each in party.members if not each.left_behind]


class Offer:
    """One job. It is first sized for the company made whole, and then measured against the company as it is."""

    def __init__(self, campaign: Campaign, guess: Job) -> None:
        task = partial(make_job, campaign.expected, campaign.rules, guess.order, FIGHTS)
        self._expected = self._party = campaign.expected
        self.job = self._sized = guess
        self._sizing = Background(task, self.job) if FIGHTS else None
        self._measuring: Background[Job] | None = None

    @property
    def running(self) -> bool:
        return any(each and each.running for each in (self._sizing, self._measuring))

    @property
    def being_sized(self) -> Job | None:
        """The job so far, while the lab may yet change its foes."""
        return self._sized if self._sizing and self._sizing.running else None

    @property
    def as_sized(self) -> bool:
        """Whether the company is just as the job was sized for."""
        return _marching(self._party) == _marching(self._expected)

    @property
    def fault(self) -> str:
        return next((each.fault for each in (self._sizing, self._measuring) if each and each.fault), "")

    def fit(self, party: Party) -> None:
        """Draws the job up for the company as it now is."""
        if _marching(party) != _marching(self._party):
            self._party = party
            self._refit()

    def _refit(self) -> None:
        if self._measuring:
            self._measuring.stop()
        self.job, self._measuring = self._sized if self.as_sized else refitted(self._sized, self._party), None
        if self._sizing and not (self.as_sized or self._sizing.running):
            self._measuring = Background(partial(measuring, self.job, min(FIGHTS, REFIT_FIGHTS)), self.job)

    def poll(self) -> bool:
        """Takes the lab's news, and returns whether there was any."""
        if self._sizing and self._sizing.poll():
            self._sized = self._sizing.latest
            self._refit()
        elif self._measuring and self._measuring.poll():
            self.job = self._measuring.latest
        else:
            return False
        return True

    def stop(self) -> None:
        for each in filter(None, (self._sizing, self._measuring)):
            each.stop()


class JobBoard(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.offers: list[Offer] = []
        self.expected = 0  # the offers, with those that are yet to come
        self._wanted: object = None
        self._party: Party | None = None  # to measure the jobs against, once they have been asked for
        self._idle = IdleRunner(self, pause=0)
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._poll)

    def prepare(self, campaign: Campaign) -> None:
        """Begins sizing the jobs on offer, unless that has been done."""
        orders = offers.orders(campaign)
        if (wanted := (orders, campaign.expected, campaign.rules)) != self._wanted:
            self.clear()
            self._wanted, self.expected = wanted, len(orders)
            self._idle.start(self._offering(campaign, orders))

    def _offering(self, campaign: Campaign, orders: list[Order]) -> Work[None]:
        for order in orders:
            try:
                guess = yield from guessing(campaign.expected, campaign.rules, order)
            except BadInput:  # its map has no room for foes enough
                self.expected -= 1
            else:
                self.offers.append(Offer(campaign, guess))
                self._fit()
            self.changed.emit()

    def show(self, campaign: Campaign) -> None:
        """Has the jobs measured against the company as it now is."""
        self.prepare(campaign)
        self._party = campaign.party
        self._fit()

    def _fit(self) -> None:
        for offer in self.offers:
            if self._party:
                offer.fit(self._party)
        self._timer.start()

    def clear(self) -> None:
        self._idle.start(None)
        for offer in self.offers:
            offer.stop()
        self.offers, self._wanted, self._party = [], None, None

    def searched(self, offer: Offer) -> Job | None:
        """Takes the lab's news, and returns an offer's job while its foes may yet change."""
        self._poll()
        return offer.being_sized

    def _poll(self) -> None:
        if sum(offer.poll() for offer in self.offers):
            self.changed.emit()
        if not any(offer.running for offer in self.offers):
            self._timer.stop()
