"""The page on which the next job is chosen."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from outflank.core.campaign import offers
from outflank.core.campaign.chronicle import FEWEST_TO_TELL
from outflank.core.campaign.record import Campaign
from outflank.core.english import counted
from outflank.core.files.jobs import KIND_NAMES
from outflank.core.model.battle import titled
from outflank.core.play.jobs.job import Job, danger_of
from outflank.core.play.setup.formation import PARTY
from outflank.gui.base import glyphs, theme
from outflank.gui.base.words import plain_label, tooltip_text
from outflank.gui.dialogs.thumbnail import thumbnail
from outflank.gui.features.campaign.job_board import JobBoard, Offer
from outflank.gui.features.campaign.widgets import DANGER_COLOURS, column, heading, note
from outflank.gui.widgets.controls import push_button

MOST_OFFERS = 3
PICTURE, LAST_PICTURE = QSize(244, 140), QSize(400, 170)
_HOW_MEASURED = (
    "The lab plays the job with bots on both sides, against the company as it now is. Its bots never retreat."
)


def _danger(job: Job) -> str:
    return danger_of(job.chance) if job.fights >= FEWEST_TO_TELL else job.order.danger


def _measure(offer: Offer) -> str:
    job = offer.job
    if offer.fault:
        return f"The lab could not measure it: {offer.fault}"
    if job.fights < FEWEST_TO_TELL:
        guess = "An estimate." if offer.as_sized else "An estimate, for the company as it came home, healed."
        return guess + " The lab is trying it…" * offer.running
    fallen = f"{job.deaths / job.fights:.1f} fell in each" if job.deaths else "nobody fell"
    return f"Won {job.wins} of {job.fights} trials, and {fallen}" + ("…" if offer.running else ".")


def _terms(job: Job) -> str:
    if job.order.last:
        return "Win it, and the campaign is won. There is no second try."
    worth = round(sum(each.gold for each in job.loot), -2)
    magic = any(each.weapon or each.armor or each.shield for each in job.loot)
    loot = f"Loot of about {worth:,} gp{', some magic' * magic}.\n" * bool(worth)
    days, setback = counted(offers.days_of(job.order), "day"), offers.setback(job.order.danger)
    return f"Pays {job.reward:,} gp. Takes {days}.\n{loot}Weakens the villain by {setback}."


def _keep_place(widget: QWidget, when_hidden: bool) -> None:
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(when_hidden)
    widget.setSizePolicy(policy)


class JobCard(QFrame):
    taken = Signal(bool)  # whether it is left to the bots

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("tile")
        self._drawn: object = None
        self.picture, self.kind, self.title = QLabel(), note(), heading()
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.objective, self.foes, self.terms = plain_label(wrap=True), note(), plain_label(wrap=True)
        self.danger, self.measure = plain_label(scale=1.3, bold=True), note()
        self.measure.setToolTip(tooltip_text(_HOW_MEASURED))
        self.take = push_button("Take this job", partial(self.taken.emit, False), main=True)
        self.leave = push_button(
            "Leave it to the bots", partial(self.taken.emit, True), tip="Go straight to the result"
        )
        _keep_place(self.leave, True)
        story = (self.picture, self.kind, self.title, self.objective, self.foes)
        layout = column(*story, None, self.terms, self.danger, self.measure, self.take, self.leave)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)

    def show_offer(self, offer: Offer) -> None:
        job, danger = offer.job, _danger(offer.job)
        if (drawn := (job.order, theme.is_dark())) != self._drawn:
            self._drawn = drawn
            ours = tuple(each for each in job.battle.figures if each.side == PARTY)
            ground = replace(job.battle, figures=ours, map=replace(job.battle.map, dark=False, labels=()))
            if job.rooms:
                self.picture.setPixmap(glyphs.pixmap("stairs-down", theme.DETAIL, 90, self.devicePixelRatioF()))
            else:
                size = LAST_PICTURE if job.order.last else PICTURE
                self.picture.setPixmap(thumbnail(ground, size, self.devicePixelRatioF()))
            self.picture.setMinimumHeight(PICTURE.height())
        self.kind.setText(KIND_NAMES["last" if job.order.last else job.order.kind])
        self.title.setText(job.battle.title)
        self.picture.setToolTip(tooltip_text(job.battle.notes))
        self.objective.setText(f"{job.battle.notes}\n\n{job.objective}" if job.order.last else job.objective)
        self.foes.setText(f"Against {job.foes}.")
        self.terms.setText(_terms(job))
        self.danger.setText(titled(danger))
        self.danger.set_colour(DANGER_COLOURS[danger])
        self.measure.setText(_measure(offer))
        self.take.setText("March out" if job.order.last else "Take this job")
        self.leave.setVisible(danger == "easy" and not job.order.last)


class JobsPage(QWidget):
    taken = Signal(object, bool)  # the offer, and whether it is left to the bots

    def __init__(self, board: JobBoard) -> None:
        super().__init__()
        self._board, self._advice = board, ""
        self.cards, self.advice = [JobCard() for _ in range(MOST_OFFERS)], plain_label(colour=theme.EMBER, wrap=True)
        row = QHBoxLayout()
        row.setSpacing(10)
        for number, card in enumerate(self.cards):
            row.addWidget(card, 1)
            card.taken.connect(lambda bots, number=number: self.taken.emit(board.offers[number], bots))
        self.setLayout(column(self.advice, row, stretching=row))
        board.changed.connect(self._show_offers)

    def refresh(self, campaign: Campaign) -> None:
        self._board.show(campaign)
        unready = any(each.hp < each.max_hp or each.spells_cast or each.slots_used for each in campaign.walking)
        self._advice = "The company has not had its full rest, and the jobs are no smaller for that." * unready
        self._show_offers()

    def _show_offers(self) -> None:
        board = self._board
        self.advice.setText(self._advice if board.expected else "No job can be made that would match this company.")
        self.advice.setVisible(bool(self.advice.text()))
        for number, card in enumerate(self.cards):
            # A card that is yet to come keeps its place, so that the others do not move under the pointer.
            _keep_place(card, number < board.expected)
            card.setVisible(number < len(board.offers))
        for card, offer in zip(self.cards, self._board.offers, strict=False):
            card.show_offer(offer)
