"""The party between encounters: its marching order, and what each member has been through."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.model.figure import Figure
from outflank.core.model.gear import KIT, Shield, Weapon
from outflank.core.play.party.belongings import Belongings, stock_rules, unplaced
from outflank.core.play.party.lasting import is_left_behind, lasting, with_lasting
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.play.setup.formation import PARTY
from outflank.core.rules.classes.holy_water import vials

MOST_MEMBERS = 60
WIDEST_MARCH = 12
MOST_ACCEPTED = 200


class Outfit(Struct, frozen=True):
    """What a member has when nothing is lost or used up."""

    weapons: tuple[Weapon, ...] = ()
    shield: Shield | None = None
    armor: str = "none"
    armor_plus: int = 0
    kit: tuple[str, ...] = ()
    oil: int = 0
    ammo: int = 0
    holy_water: int = 0
    undrained_hp: int = 0  # its max_hp before it lost levels; 0 if it has lost none, or that is not known

    @classmethod
    def of(cls, figure: Figure) -> "Outfit":
        weapons = tuple(replace(each, notches=0, unstrung=False) for each in carried_weapons(figure))
        armor, plus = figure.armor.kind, figure.armor.plus + figure.armor.plus_lost
        return cls(weapons, figure.shield, armor, plus, figure.kit, figure.oil, figure.ammo, vials(figure))

    def lacking(self, figure: Figure) -> list[Weapon]:
        """Each lost weapon or part of a bundle. One that was exchanged for another is not lost."""
        held = Counter[tuple[str, int]]()
        for weapon in carried_weapons(figure):
            held[weapon.kind, weapon.plus] += weapon.count
        short = []
        for weapon in self.weapons:
            there = min(weapon.count, held[weapon.kind, weapon.plus])
            held[weapon.kind, weapon.plus] -= there
            if there < weapon.count:
                short.append(replace(weapon, count=weapon.count - there))
        return short[sum(count > 0 for count in held.values()) :]

    def after(self, figure: Figure) -> "Outfit":
        """The outfit brought up to date: what the figure has gained is now usual, and what it has lost is owed."""
        now = Outfit.of(figure)
        worse_shield = self.shield and (
            now.shield is None or (now.shield.kind == self.shield.kind and now.shield.plus < self.shield.plus)
        )
        same_armor = now.armor == self.armor
        owed_kit = set(self.kit) - ({"helmet", "great-helm"} if {"helmet", "great-helm"} & set(now.kit) else set())
        return replace(
            now,
            weapons=(*now.weapons, *self.lacking(figure)),
            shield=self.shield if worse_shield else now.shield,
            armor_plus=max(now.armor_plus, self.armor_plus) if same_armor else now.armor_plus,
            kit=tuple(piece for piece in KIT if piece in now.kit or (same_armor and piece in owed_kit)),
            oil=max(now.oil, self.oil),
            ammo=max(now.ammo, self.ammo),
            holy_water=max(now.holy_water, self.holy_water),
        )


class Member(Struct, frozen=True):
    """One of the saved party: its figure as it is now, and the outfit that a rest would give it back."""

    figure: Figure
    usual: Outfit

    @classmethod
    def of(cls, figure: Figure) -> "Member":
        return cls(with_lasting(replace(unplaced(figure), side=PARTY), lasting(figure), figure), Outfit.of(figure))

    @property
    def left_behind(self) -> bool:
        return is_left_behind(self.figure)

    def become(self, figure: Figure) -> "Member":
        before = self.usual.undrained_hp if self.figure.drained else self.figure.max_hp
        usual = replace(self.usual.after(figure), undrained_hp=before if figure.drained else 0)
        return Member(Member.of(figure).figure, usual)


class Party(Struct, frozen=True):
    """The characters that are kept from one encounter to the next."""

    members: tuple[Member, ...] = ()  # in marching order
    abreast: int = 2
    playing: int | None = None  # the seed of the game whose result it last took
    belongings: Belongings = Belongings()
    accepted: tuple[str, ...] = ()  # the moments whose results it has taken, so that none is counted twice
    change: str = ""  # what was last done to it, in words

    def with_members(self, members: Iterable[Member], belongings: Belongings | None = None) -> "Party":
        listed = tuple(members)
        if len(listed) > MOST_MEMBERS:
            raise BadInput(f"a party has at most {MOST_MEMBERS} members")
        names = Counter(each.figure.name.lower() for each in listed)
        if twin := next((each for each in listed if names[each.figure.name.lower()] > 1), None):
            raise BadInput(f'the party already has a member named "{twin.figure.name}"')
        figures = [replace(each.figure, spare=each.figure.spare + each.usual.weapons) for each in listed]
        pool = belongings | self.belongings if belongings else self.belongings
        return replace(self, members=listed, belongings=pool.needed_by(figures, stock_rules()))


def with_weapon(figure: Figure, weapon: Weapon) -> Figure:
    """The figure with a weapon added: to the bundle that it came from, an empty hand, or the pack."""
    if figure.weapon and replace(figure.weapon, count=weapon.count) == weapon:
        return replace(figure, weapon=replace(weapon, count=min(99, weapon.count + figure.weapon.count)))
    return replace(figure, spare=(*figure.spare, weapon)) if figure.weapon else replace(figure, weapon=weapon)
