"""The town's page for hiring."""

from PySide6.QtWidgets import QWidget

from outflank.core.campaign import company
from outflank.core.campaign.company import Recruit
from outflank.core.campaign.record import Campaign
from outflank.core.campaign.tables import tables
from outflank.core.play.party.members import Member
from outflank.core.report.words import calling
from outflank.gui.base import theme
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.features.campaign.widgets import Listing, Row, column, gear_words, heading, note
from outflank.gui.widgets.controls import push_button, side_by_side


def _row(recruit: Recruit, purse: int) -> Row:
    figure = recruit.figure
    numbers = (*(figure.score(name) for name in ("str", "dex", "con")), figure.max_hp, f"{recruit.fee:,}")
    cells = (figure.name, calling(figure), gear_words(Member.of(figure)), *map(str, numbers))
    return Row(cells, theme.FAINT if recruit.fee > purse else None)


class HirePage(QWidget):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store = store
        columns = ("Name", "Calling", "Brings", "STR", "DEX", "CON", "hp", "Fee")
        self.recruits = Listing[Recruit]("Recruits", columns, wide=2)
        self.hire = push_button("Hire", self._hire, main=True)
        about = note(
            f"A company has up to {tables().most_members} members. The jobs now on offer will be no harder for a new "
            "one, but later jobs are sized for all who come home. Each is another to lodge and to share experience "
            "with. A normal man has a half share, gains no levels, and may run."
        )
        parts = (heading("Looking for a place"), about, self.recruits, side_by_side(None, self.hire))
        self.setLayout(column(*parts, stretching=self.recruits))

    def refresh(self, campaign: Campaign) -> None:
        self.recruits.fill((each, _row(each, campaign.gold)) for each in company.recruits(campaign))
        self.hire.setEnabled(bool(self.recruits.values))

    def _hire(self) -> None:
        if recruit := self.recruits.chosen:
            self._store.apply(lambda campaign: company.hire(campaign, recruit.figure.name))
