"""Pieces of gear: what each costs and weighs, and handing one to a member or taking it back."""

from msgspec.structs import replace

from outflank.core.campaign.record import Campaign
from outflank.core.campaign.tables import Limits, tables
from outflank.core.english import with_count
from outflank.core.errors import Illegal
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, ArmorKind, Item, Shield, Weapon, WeaponKind, spoken
from outflank.core.play.jobs.job import Loot
from outflank.core.play.party.belongings import Belongings, stock_rules
from outflank.core.play.party.members import Member, Outfit
from outflank.core.play.party.upkeep import prices
from outflank.core.play.setup.edits import carried_weapons

Piece = Weapon | Armor | Shield | Item
OIL = Item("flask of oil")
MOST_CARRIED = 12  # weapons, or kinds of item, on one member
MOST_OF_A_KIND = 20


def piece_of(loot: Loot) -> Piece | None:
    """The gear that some loot is, or None if it is only money."""
    return loot.weapon or loot.armor or loot.shield or loot.item


def _rows(campaign: Campaign) -> Belongings:
    rules, stock = campaign.rules, stock_rules()
    own = Belongings(rules.weapons, rules.armors) | campaign.party.belongings
    return own | Belongings(stock.weapons, stock.armors)


def _weapon_row(campaign: Campaign, weapon: Weapon) -> WeaponKind | None:
    return next((each for each in _rows(campaign).weapons if each.name == weapon.kind), None)


def _armor_row(campaign: Campaign, armor: Armor) -> ArmorKind | None:
    return next((each for each in _rows(campaign).armors if each.name == armor.kind), None)


def _weight(campaign: Campaign, piece: Piece) -> int:
    if isinstance(piece, Weapon):
        return piece.count * row.weight if (row := _weapon_row(campaign, piece)) else 0
    if isinstance(piece, Armor):
        return armor.weight if (armor := _armor_row(campaign, piece)) else 0
    return tables().carrying.shield * isinstance(piece, Shield)


def armor_weight(campaign: Campaign, figure: Figure) -> int:
    return _weight(campaign, figure.armor)


def price(piece: Piece) -> int:
    """What the market asks for a piece when it is new, in gp."""
    market = tables().market
    if isinstance(piece, Item):
        each = prices()["flask"] if piece.name == OIL.name else prices()["holy_water"] * piece.holy_water
        return int(piece.count * (market.potion if piece.heals or piece.power else each))
    if isinstance(piece, Weapon):
        plain = prices()["weapons"].get(piece.kind, 0) * (market.silver if piece.silver else 1)
        return int(piece.count * (plain + market.plus["weapon"] * max(0, piece.plus) ** 2))
    if isinstance(piece, Armor):
        return market.armor.get(piece.kind, 0) + market.plus["armor"] * max(0, piece.plus) ** 2
    return int(prices()["shield"] + market.plus["shield"] * max(0, piece.plus) ** 2)


def _is_worn(piece: Piece) -> bool:
    if isinstance(piece, Armor):
        return bool(piece.notches or piece.damaged or piece.wear)
    return isinstance(piece, Weapon) and bool(piece.notches)


def as_loot(campaign: Campaign, piece: Piece) -> Loot:
    """A piece with its name, its weight and what it sells for: half its price, or a quarter if it is worn."""
    count = piece.count if isinstance(piece, Weapon | Item) else 1
    name = with_count(piece.name if isinstance(piece, Item) else str(piece), count)
    return Loot(
        name + ", worn" * _is_worn(piece),
        price(piece) // (4 if _is_worn(piece) else 2),
        _weight(campaign, piece),
        weapon=piece if isinstance(piece, Weapon) else None,
        armor=piece if isinstance(piece, Armor) else None,
        shield=piece if isinstance(piece, Shield) else None,
        item=piece if isinstance(piece, Item) else None,
    )


def carried_by(campaign: Campaign, figure: Figure) -> list[Loot]:
    """The pieces that a figure has and could hand over."""
    pieces: list[Piece] = [*carried_weapons(figure), *[figure.armor] * figure.armor.worn]
    pieces += [*filter(None, [figure.shield]), *figure.items, *[replace(OIL, count=figure.oil)] * bool(figure.oil)]
    return [as_loot(campaign, each) for each in pieces]


def described(campaign: Campaign, piece: Piece) -> str:
    """What a piece is good for, in a sentence; empty if its name says it all."""
    if isinstance(piece, Weapon) and (row := _weapon_row(campaign, piece)):
        facts = ["one hand" if row.hands == 1 else "two hands", f"{row.weight} cn"]
        facts += [f"{row.length} ft long"] * bool(row.length) + [f"carries {row.ranges[-1]} ft"] * bool(row.missile)
        return f"{row.dice} where weapons have their own dice; {', '.join(facts)}."
    if isinstance(piece, Armor) and (armor := _armor_row(campaign, piece)):
        return f"Classic AC {armor.ac - piece.plus}, at {armor.feet} ft a round; {armor.weight} cn."
    return f"Heals {piece.heals}." if isinstance(piece, Item) and piece.heals else ""


def _needs_both_hands(campaign: Campaign, weapon: Weapon | None) -> bool:
    return bool(weapon and (row := _weapon_row(campaign, weapon)) and row.hands == 2)


def cannot_use(campaign: Campaign, figure: Figure, piece: Piece) -> str:
    """Why a member cannot be given a piece; empty if it can."""
    limits, calling = tables().limits.get(figure.character_class or "", Limits()), figure.character_class
    if figure.down:
        return f"{figure.name} is dead"
    if isinstance(piece, Item):
        had = figure.oil if piece.name == OIL.name else sum(e.count for e in figure.items if e.name == piece.name)
        full = had + piece.count > MOST_OF_A_KIND or (not had and len(figure.items) >= MOST_CARRIED)
        return f"{figure.name} can carry no more" * full
    if not figure.humanoid or (figure.ac is not None and not isinstance(piece, Weapon)):
        return f"{figure.name} has no use for that"
    if isinstance(piece, Shield):
        if not limits.shield:
            return f"A {calling} carries no shield"
        return f"{figure.name} needs both hands for the {figure.weapon}" * _needs_both_hands(campaign, figure.weapon)
    row = _weapon_row(campaign, piece) if isinstance(piece, Weapon) else _armor_row(campaign, piece)
    if row is None:
        return f"These rules have no {spoken(piece.kind)}"
    if isinstance(row, ArmorKind):
        barred = limits.armor is not None and row.name not in limits.armor
        return f"A {calling} does not wear {spoken(row.name)}" * barred
    if limits.families is not None and row.family not in limits.families:
        return f"A {calling} uses no {spoken(row.name)}"
    return f"{figure.name} can carry no more" * (len(carried_weapons(figure)) >= MOST_CARRIED)


def _with_item(figure: Figure, item: Item) -> Figure:
    if item.name == OIL.name:
        return replace(figure, oil=figure.oil + item.count)
    same = [each for each in figure.items if replace(each, count=item.count) == item]
    stack = replace(item, count=item.count + sum(each.count for each in same))
    return replace(figure, items=(*(each for each in figure.items if each not in same), stack))


def _with_piece(campaign: Campaign, figure: Figure, piece: Piece) -> tuple[Figure, Piece | None]:
    """The figure with a piece, and whatever that displaces. A weapon goes in the hand, unless a shield forbids it."""
    if isinstance(piece, Item):
        return _with_item(figure, piece), None
    if isinstance(piece, Armor):
        return replace(figure, armor=piece), figure.armor if figure.armor.worn else None
    if isinstance(piece, Shield):
        return replace(figure, shield=piece), figure.shield
    if _needs_both_hands(campaign, piece) and (figure.shield or figure.off_hand):
        return replace(figure, spare=(*figure.spare, piece)), None
    return replace(figure, weapon=piece, two_handed=False, spare=(*filter(None, [figure.weapon]), *figure.spare)), None


def _without_piece(figure: Figure, piece: Piece) -> Figure:
    if isinstance(piece, Armor):
        return replace(figure, armor=Armor())
    if isinstance(piece, Shield):
        return replace(figure, shield=None)
    if isinstance(piece, Item):
        if piece not in figure.items:
            return replace(figure, oil=0)
        place = figure.items.index(piece)
        return replace(figure, items=figure.items[:place] + figure.items[place + 1 :])
    if piece in figure.spare:
        place = figure.spare.index(piece)
        return replace(figure, spare=figure.spare[:place] + figure.spare[place + 1 :])
    return (
        replace(figure, off_hand=None) if piece == figure.off_hand else replace(figure, weapon=None, two_handed=False)
    )


def _regeared(member: Member, figure: Figure) -> Member:
    """The member with other gear. What it has given up is not put on its bill as lost."""
    usual, was, now = member.usual, Outfit.of(member.figure), Outfit.of(figure)
    usual = replace(
        usual,
        weapons=(*now.weapons, *usual.lacking(member.figure)),
        shield=usual.shield if now.shield == was.shield else now.shield,
        oil=max(now.oil, usual.oil + min(0, now.oil - was.oil)),
        holy_water=max(now.holy_water, usual.holy_water + min(0, now.holy_water - was.holy_water)),
    )
    if figure.armor != member.figure.armor:
        usual = replace(usual, armor=now.armor, armor_plus=now.armor_plus)
    return Member(figure, usual)


def handed(campaign: Campaign, name: str, piece: Piece) -> Campaign:
    """The campaign with a piece in a member's hands. What that displaces goes to the stores."""
    member = campaign.member(name)
    if reason := cannot_use(campaign, member.figure, piece):
        raise Illegal(reason)
    figure, displaced = _with_piece(campaign, member.figure, piece)
    party = replace(campaign.party, belongings=_rows(campaign))
    stores = (*campaign.stores, as_loot(campaign, displaced)) if displaced else campaign.stores
    return replace(campaign, party=party, stores=stores).with_member(_regeared(member, figure))


def out_of_stores(campaign: Campaign, loot: Loot) -> Campaign:
    campaign.check_stage("town")
    if loot not in campaign.stores:
        raise Illegal(f"The stores hold no {loot.name}")
    place = campaign.stores.index(loot)
    return replace(campaign, stores=campaign.stores[:place] + campaign.stores[place + 1 :])


def give(campaign: Campaign, name: str, loot: Loot) -> Campaign:
    """Hands a member something from the stores."""
    piece = piece_of(loot)
    if piece is None:
        raise Illegal("That can only be sold")
    return handed(out_of_stores(campaign, loot), name, piece)


def stow(campaign: Campaign, name: str, loot: Loot) -> Campaign:
    """Puts one of a member's pieces in the stores."""
    campaign.check_stage("town")
    member, piece = campaign.member(name), piece_of(loot)
    if piece is None or loot not in carried_by(campaign, member.figure):
        raise Illegal(f"{name} has no {loot.name}")
    campaign = replace(campaign, stores=(*campaign.stores, loot))
    return campaign.with_member(_regeared(member, _without_piece(member.figure, piece)))


def wield(campaign: Campaign, name: str, loot: Loot) -> Campaign:
    """Has a member begin its fights with one of its spare weapons. A shield that is in the way goes to the stores."""
    shield = campaign.member(name).figure.shield
    if shield and _needs_both_hands(campaign, loot.weapon):
        campaign = stow(campaign, name, as_loot(campaign, shield))
    return give(stow(campaign, name, loot), name, loot)
