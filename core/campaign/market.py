"""Buying and selling in town."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.campaign import gear
from outflank.core.campaign.gear import Piece
from outflank.core.campaign.news import asked
from outflank.core.campaign.record import Campaign
from outflank.core.campaign.tables import tables
from outflank.core.errors import Illegal
from outflank.core.model.dice import read_dice
from outflank.core.model.gear import Armor, Item, Shield, Weapon
from outflank.core.play.jobs.job import Loot


class Ware(NamedTuple):
    name: str
    piece: Piece
    price: int
    rare: bool = False  # there is only one


def _rare_pieces(campaign: Campaign) -> list[Piece]:
    market, rng = tables().market, campaign.dice_for("market")
    best = 1 + (len(campaign.chapters) + 1 >= market.second_plus_from)
    pieces: list[Piece] = [Weapon(rng.pick(market.rare_weapons), rng.between(1, best))]
    while len(pieces) < market.rare:
        plus = rng.between(1, best)
        choices: list[Piece] = [
            Weapon(rng.pick(market.rare_weapons), plus),
            Armor(rng.pick(market.rare_armor), plus),
            Shield("small", plus),
        ]
        if (piece := rng.pick(choices)) not in pieces:
            pieces.append(piece)
    return pieces


def wares(campaign: Campaign) -> list[Ware]:
    """What is on sale: this visit's rare pieces, and then what is always there."""
    rules, potion = campaign.rules, Item("healing potion", heals=read_dice(tables().market.potion_heals))
    usual: list[Piece] = [potion, gear.OIL, Item("holy water"), Shield("small"), Shield("large")]
    usual += [Armor(each.name) for each in rules.armors]
    usual += [Weapon("dagger", silver=True), Weapon("sword", silver=True), Weapon("mace", silver=True)]
    usual += [Weapon(each.name) for each in rules.weapons]
    listed = [
        Ware(gear.as_loot(campaign, piece).name, piece, asked(campaign, "gear", gear.price(piece)), rare)
        for rare, pieces in ((True, _rare_pieces(campaign)), (False, usual))
        for piece in pieces
    ]
    return [each for each in listed if each.price and not (each.rare and each.name in campaign.taken)]


def buy(campaign: Campaign, name: str, ware: Ware) -> Campaign:
    """Buys something for a member."""
    campaign.check_stage("town")
    if ware not in wares(campaign):
        raise Illegal(f"No {ware.name} is on sale")
    campaign = gear.handed(campaign, name, ware.piece).paying("gear", ware.name, ware.price)
    return replace(campaign, taken=(*campaign.taken, ware.name)) if ware.rare else campaign


def sell(campaign: Campaign, loot: Loot) -> Campaign:
    """Sells something from the stores."""
    return gear.out_of_stores(campaign, loot).earning("sales", loot.name, loot.gold)
