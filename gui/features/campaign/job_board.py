"""The jobs on offer, which the lab sizes and measures in the background."""

from contextlib import suppress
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

FIGHTS = SEARCH_FIGHTS
REFIT_FIGHTS = 30  # to measure a job again for a company that is hurt
TICK = 150  # ms


def _marching(party: Party) -> list[object]:
    return [each.figure for each in party.members if not each.left_behind]


class Offer:
    """One job. It is first sized for the company made whole, and then measured against the company as it is."""

    def __init__(self, campaign: Campaign, order: Order) -> None:
        task = partial(make_job, campaign.expected, campaign.rules, order, FIGHTS)
        self.order, self._expected, self._party = order, campaign.expected, campaign.expected
        self.job = self._sized = next(task())
        self._sizing = Background(task, self.job) if FIGHTS else None
        self._measuring: Background[Job] | None = None

    @property
    def running(self) -> bool:
        return any(each and each.running for each in (self._sizing, self._measuring))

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
        self._wanted: object = None
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._poll)

    def prepare(self, campaign: Campaign) -> None:
        """Begins sizing the jobs on offer, unless that has been done."""
        orders = offers.orders(campaign)
        if (wanted := (orders, campaign.expected, campaign.rules)) != self._wanted:
            self.clear()
            self._wanted = wanted
            for order in orders:
                with suppress(BadInput):  # its map has no room for foes enough
                    self.offers.append(Offer(campaign, order))
            self._timer.start()

    def show(self, campaign: Campaign) -> None:
        """Has the jobs measured against the company as it now is."""
        self.prepare(campaign)
        for offer in self.offers:
            offer.fit(campaign.party)
        self._timer.start()

    def clear(self) -> None:
        for offer in self.offers:
            offer.stop()
        self.offers, self._wanted = [], None

    def _poll(self) -> None:
        if sum(offer.poll() for offer in self.offers):
            self.changed.emit()
        if not any(offer.running for offer in self.offers):
            self._timer.stop()
