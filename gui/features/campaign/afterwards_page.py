"""The page after a job: how it went, who is lost, and what to carry home."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from outflank.core.campaign import carrying, chronicle, gear, homecoming
from outflank.core.campaign.record import Burden, Campaign, Haul
from outflank.core.campaign.tables import tables
from outflank.core.english import counted, listed
from outflank.core.model.battle import titled
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.dialogs.thumbnail import thumbnail
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.features.campaign.widgets import RESULT_COLOURS, Listing, Row, column, heading, note
from outflank.gui.widgets.controls import push_button, side_by_side

PICTURE = QSize(280, 160)


def _row(campaign: Campaign, burden: Burden) -> Row:
    loot, weight = burden.loot, f"{burden.loot.weight:,}"
    if burden.body:
        price = tables().town.revive * campaign.member(burden.body).figure.power_level
        return Row(
            (f"The body of {burden.body}, whom the temple might raise, for about {price:,} gp", "", weight),
            theme.RED,
            burden.carried,
        )
    return Row(
        (titled(loot.name), f"{loot.gold:,}", weight), theme.VIOLET if gear.piece_of(loot) else None, burden.carried
    )


def _losses(campaign: Campaign) -> str:
    chapter = campaign.chapters[-1]
    fates = [f"{name}: {(fate := campaign.career(name).fate)[:1].lower()}{fate[1:]}." for name in chapter.fallen]
    lived = f"{listed(chapter.scarred)} fell, and lived. The scar costs 1 hp for good."
    return "\n".join(fates + [lived] * bool(chapter.scarred))


def _burden(campaign: Campaign, haul: Haul) -> str:
    load, most, slow = carrying.load(haul), carrying.capacity(campaign), tables().carrying.slow_days
    slowed = carrying.days_away(campaign, haul) > haul.days
    pace = (
        f"With more than {most // 2:,}, the road home {'is' if slowed else 'would be'} {counted(slow, 'day')} longer."
    )
    return f"They carry {load:,} cn, of at most {most:,}. {pace}"


class AfterwardsPage(QWidget):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store = store
        self.headline, self.story = plain_label(scale=1.7, bold=True, wrap=True), plain_label(wrap=True)
        self.losses, self.risen = (plain_label(colour=colour, wrap=True) for colour in (theme.RED, theme.GREEN))
        self.haul = Listing[int]("What to carry", ("Carry", "Worth in gp", "Weight in cn"))
        self.load, self.gains, self._spoils = note(), plain_label(bold=True, wrap=True), QWidget()
        self._spoils.setLayout(column(heading("What to carry home"), self.haul, self.load, stretching=self.haul))
        self.go_on = push_button("", lambda: store.apply(homecoming.come_home), main=True)
        self.picture, top = QLabel(), QHBoxLayout()
        top.setSpacing(16)
        top.addLayout(column(self.headline, self.story, self.losses, None), 1)
        top.addWidget(self.picture, 0, Qt.AlignmentFlag.AlignTop)
        layout = column(top)
        layout.addSpacing(8)
        layout.addWidget(self._spoils, 100)
        layout.addLayout(column(self.gains, self.risen))
        layout.addStretch(1)
        layout.addLayout(side_by_side(None, self.go_on))
        self.setLayout(layout)
        # The list must finish with the click before it is filled again.
        self.haul.itemChanged.connect(lambda: QTimer.singleShot(0, self, self._ticked))

    def refresh(self, campaign: Campaign) -> None:
        haul, home = campaign.haul, homecoming.come_home(campaign)
        assert haul
        chapter = home.chapters[-1]
        self.headline.setText(f"{chronicle.RESULTS[chapter.result]}: {chapter.title}")
        self.headline.set_colour(RESULT_COLOURS[chapter.result])
        self.story.setText(chronicle.outcome_words(chapter))
        self.losses.setText(_losses(campaign))
        self.losses.setVisible(bool(self.losses.text()))
        if battle := self._store.last_field:
            self.picture.setPixmap(thumbnail(battle, PICTURE, self.devicePixelRatioF()))
        self.picture.setVisible(battle is not None)
        self._spoils.setVisible(bool(haul.burdens))
        self.haul.fill((place, _row(campaign, each)) for place, each in enumerate(haul.burdens))
        self.load.setText(_burden(campaign, haul))
        reward = f", counting the reward of {haul.reward:,}," * bool(haul.reward)
        gains = f"Home on day {home.day}, with {chapter.gold:,} gp{reward} and {chapter.xp:,} XP to share."
        gains = gains if chapter.xp else f"Home on day {home.day}, with nothing to show for it."
        self.gains.setText(gains if home.walking else "Nobody is left to bring the news.")
        self.risen.setText(" ".join(f"{each}." for each in chapter.risen))
        self.go_on.setText("Read the chronicle" if home.ended else f"On to {campaign.town}")

    def _ticked(self) -> None:
        campaign, ticked = self._store.campaign, self.haul.ticked
        if campaign is None or campaign.haul is None:
            return
        for place, burden in enumerate(campaign.haul.burdens):
            if burden.carried != (place in ticked):
                if not self._store.apply(partial(carrying.carry, place=place, carried=place in ticked)):
                    self.refresh(campaign)
                return
