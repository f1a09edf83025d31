"""The town's page for gear: what one member has, the company's stores, and the market."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QWidget

from outflank.core.campaign import gear, market, town
from outflank.core.campaign.market import Ware
from outflank.core.campaign.record import Campaign
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.jobs.job import Loot
from outflank.gui.base import theme
from outflank.gui.base.words import caption, tooltip_text
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.features.campaign.widgets import CompanyList, Listing, Row, column, heading, note
from outflank.gui.widgets.controls import push_button, side_by_side, with_name


def _offer(button: QPushButton, text: str, wanted: object, against: str = "") -> None:
    button.setText(caption(text))
    button.setEnabled(wanted is not None and not against)
    button.setToolTip(tooltip_text(against) if against else "")


def _against(campaign: Campaign, figure: Figure, ware: Ware) -> str:
    """Why a ware cannot be bought for a member; empty if it can."""
    too_dear = "The purse does not hold so much" * (ware.price > campaign.gold)
    return gear.cannot_use(campaign, figure, ware.piece) or too_dear


def _ware_row(campaign: Campaign, figure: Figure, ware: Ware) -> Row:
    against = _against(campaign, figure, ware)
    colour = theme.FAINT if against else theme.VIOLET if ware.rare else None
    return Row((titled(ware.name) + " (only one)" * ware.rare, f"{ware.price:,}"), colour, tip=against)


class MarketPage(QWidget):
    """Everything here is for the member who is chosen in the company's list."""

    def __init__(self, store: CampaignStore, company: CompanyList) -> None:
        super().__init__()
        self._store, self._company = store, company
        self.own = Listing[Loot]("Its gear", ("Carries",))
        self.stores = Listing[Loot]("The stores", ("Spare", "Sells for"))
        self.wares = Listing[Ware]("The market", ("On sale", "gp"))
        self.owner, self.against = heading(), note()
        self.wield = push_button("Take in hand", partial(self._move, gear.wield, self.own))
        self.stow = push_button("Put in the stores", partial(self._move, gear.stow, self.own))
        self.give = push_button("", partial(self._move, gear.give, self.stores))
        self.sell, self.buy = push_button("Sell", self._sell), push_button("", self._buy, main=True)
        self.spells: list[QComboBox] = []
        self._spell_note, self._spell_column = note(), column()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(14)
        own = (self.owner, self.own, side_by_side(self.wield, self.stow), self._spell_note, self._spell_column)
        row.addLayout(column(*own, stretching=self.own), 1)
        row.addLayout(column(heading("The stores"), self.stores, side_by_side(self.give, self.sell)), 1)
        row.addLayout(column(heading("The market"), self.wares, self.against, self.buy, stretching=self.wares), 1)
        for listing in (self.own, self.stores, self.wares):
            listing.currentItemChanged.connect(self._enable)
        self.wares.itemDoubleClicked.connect(self.buy.click)

    @property
    def _figure(self) -> Figure | None:
        return self._company.chosen.figure if self._company.chosen else None

    def refresh(self, campaign: Campaign) -> None:
        if (figure := self._figure) is None:
            return
        self.owner.setText(figure.name)
        carried = enumerate(gear.carried_by(campaign, figure))
        self.own.fill(
            (each, Row((titled(each.name) + " (in hand)" * bool(figure.weapon and not n),))) for n, each in carried
        )
        self.stores.fill((each, Row((titled(each.name), f"{each.gold:,}"))) for each in campaign.stores)
        self.wares.fill((each, _ware_row(campaign, figure, each)) for each in market.wares(campaign))
        self._show_spells(figure, "spells" in campaign.rules.parts and not figure.down)
        self._enable()

    def _show_spells(self, figure: Figure, wanted: bool) -> None:
        held = figure.memorised if wanted else ()
        for place in range(len(self.spells), len(held)):
            self.spells.append(box := with_name(f"Spell {place + 1}", QComboBox()))
            box.activated.connect(partial(self._memorise, place))
            self._spell_column.addWidget(box)
        for place, box in enumerate(self.spells):
            box.clear()
            box.addItems([titled(each.name) for each in town.spell_choices(figure, place)] if place < len(held) else [])
            box.setVisible(place < len(held))
            box.setEnabled(not figure.spells_cast)
        self._spell_note.setText("It must rest before it changes its spells:" if figure.spells_cast else "Its spells:")
        self._spell_note.setVisible(bool(held))

    def _enable(self) -> None:
        campaign, figure = self._store.campaign, self._figure
        if campaign is None or figure is None:
            return
        own, stored, ware = self.own.chosen, self.stores.chosen, self.wares.chosen
        piece, against = stored and gear.piece_of(stored), _against(campaign, figure, ware) if ware else ""
        _offer(self.wield, "Take in hand", own if own and own.weapon in figure.spare else None)
        _offer(self.stow, "Put in the stores", own)
        _offer(
            self.give, f"Give to {figure.name[:14]}", piece, gear.cannot_use(campaign, figure, piece) if piece else ""
        )
        _offer(self.sell, "Sell", stored)
        _offer(self.buy, f"Buy for {figure.name[:24]}", ware, against)
        self.against.setText(f"{against}." if against else gear.described(campaign, ware.piece) if ware else "")

    def _move(self, move: Callable[[Campaign, str, Loot], Campaign], listing: Listing[Loot]) -> None:
        if (figure := self._figure) and (loot := listing.chosen):
            self._store.apply(lambda campaign: move(campaign, figure.name, loot))

    def _sell(self) -> None:
        if loot := self.stores.chosen:
            self._store.apply(lambda campaign: market.sell(campaign, loot))

    def _buy(self) -> None:
        if (figure := self._figure) and (ware := self.wares.chosen):
            self._store.apply(lambda campaign: market.buy(campaign, figure.name, ware))

    def _memorise(self, place: int, choice: int) -> None:
        if figure := self._figure:
            spell = town.spell_choices(figure, place)[choice]
            self._store.apply(lambda campaign: town.memorise(campaign, figure.name, place, spell))
