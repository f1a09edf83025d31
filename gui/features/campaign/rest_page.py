"""The town's page for rest, repairs and the temple."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from outflank.core.campaign import market, offers, town
from outflank.core.campaign.record import Campaign
from outflank.core.campaign.town import LONGEST_REST, Line, Stay
from outflank.core.english import counted, listed
from outflank.core.play.party.upkeep import HP_A_DAY
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.features.campaign.widgets import Listing, Row, column, heading, note
from outflank.gui.widgets.controls import push_button, side_by_side, with_name


def _reminder(campaign: Campaign) -> str:
    """What else is waiting to be seen to, before the company leaves town."""
    stores = list(dict.fromkeys(each.name for each in campaign.stores))
    lost = campaign.chapters[-1].fallen if campaign.chapters else ()
    short = bool(lost) and len(campaign.walking) <= len(campaign.expected.members)
    unused = (
        f"Unused in the stores, under Market: {listed(stores) if len(stores) < 5 else counted(len(stores), 'thing')}."
    )
    rare = [each.name for each in market.wares(campaign) if each.rare and each.price <= campaign.gold]
    said = [unused] * bool(stores) + [f"On sale, and within your means: {listed(rare)}."] * bool(rare)
    return " ".join(said + ["There are recruits to be had, under Hire."] * short)


def _row(line: Line, stay: Stay) -> Row:
    return Row((line.name, line.job.words, str(line.job.days or ""), f"{line.gp:,}"), ticked=line.key in stay.chosen)


class RestPage(QWidget):
    done = Signal()  # and the company is looking for work

    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store = store
        self.bill = Listing[Line]("The bill", ("For", "What", "Days", "gp"), wide=1)
        self.days = with_name("Days in town", QSpinBox(maximum=LONGEST_REST))
        self.about, self.outcome = note(), plain_label(wrap=True)
        self.reminder = plain_label(colour=theme.BLUE, wrap=True)
        self.warning = plain_label(colour=theme.RED, wrap=True)
        self.only = push_button("Rest", self._rest, tip="Pay and rest, and stay on this page")
        self.go_on = push_button("Rest, and look for work", self._go_on, main=True)
        last = side_by_side(plain_label("Days in town"), self.days, None, self.only, self.go_on)
        parts = (heading("Rest and repair"), self.about, self.bill, self.reminder, self.outcome, self.warning, last)
        self.setLayout(column(*parts, stretching=self.bill))
        self.bill.itemChanged.connect(self._ticked)
        self.days.valueChanged.connect(self._sum_up)

    @property
    def stay(self) -> Stay:
        return Stay(self.days.value(), frozenset(line.key for line in self.bill.ticked))

    def refresh(self, campaign: Campaign) -> None:
        usual = town.usual_stay(campaign)
        self.bill.fill((line, _row(line, usual)) for line in town.bill(campaign))
        self.about.setText(
            f"A day in {campaign.town} costs {town.lodging(campaign)} gp. It heals everyone by {HP_A_DAY} hp and "
            "brings back their spells, while the smiths work. The villain grows by 1."
        )
        self.reminder.setText(_reminder(campaign))
        self._set_days(campaign, usual.days)

    def _set_days(self, campaign: Campaign, days: int) -> None:
        self.days.setMinimum(town.fewest_days(campaign, self.stay.chosen))
        self.days.setValue(days)
        self._sum_up()

    def _ticked(self) -> None:
        if campaign := self._store.campaign:
            self._set_days(campaign, town.days_to_recover(campaign, self.stay.chosen))

    def _sum_up(self) -> None:
        campaign, stay = self._store.campaign, self.stay
        if campaign is None or campaign.stage != "town":
            return
        cost, idle = town.cost(campaign, stay), not (stay.days or stay.chosen)
        affordable = cost <= campaign.gold
        hurt = [each.name for each in town.rest(campaign, stay).walking if each.hp < each.max_hp] if affordable else []
        said = [f"That is {counted(stay.days, 'day')} and {cost:,} gp, of {campaign.gold:,}."] * (not idle)
        said += [f"Still hurt: {listed(hurt)}." if hurt else "Nobody will be left hurt."] * affordable
        if (danger := offers.last_danger(campaign, stay.days)) != offers.last_danger(campaign):
            said.append(f"By then the last battle will be {danger}.")
        self.outcome.setText(" ".join(said))
        self.warning.setText(town.warning(campaign, stay) if affordable else "The purse does not hold so much.")
        self.warning.setVisible(bool(self.warning.text()))
        self.only.setEnabled(affordable and not idle)
        self.go_on.setEnabled(affordable)
        self.go_on.setText("Look for work" if idle else "Rest, and look for work")

    def _rest(self) -> bool:
        stay = self.stay
        return not (stay.days or stay.chosen) or self._store.apply(lambda campaign: town.rest(campaign, stay))

    def _go_on(self) -> None:
        if self._rest():
            self.done.emit()
