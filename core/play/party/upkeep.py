"""Rest and repair: what each member needs, what it costs, and doing it."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from math import ceil
from typing import Any, NamedTuple

from msgspec.structs import replace

from outflank.core.english import counted
from outflank.core.model.figure import Figure
from outflank.core.model.gear import KIT, Weapon, spoken
from outflank.core.play.party.members import Member, Outfit, Party, with_weapon
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.rules.evade import battering
from outflank.resources import FOLDER

HP_A_DAY = 2  # the average of B/X's 1d3


class UpkeepJob(NamedTuple):
    """One line of the bill."""

    words: str
    want: str  # what is amiss, in brief
    gp: int | None  # None where the price is the referee's to set
    days: int
    do: Callable[[Figure], Figure]
    rule: str = ""  # if the price is a rule's and not our own


@cache
def _prices() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "prices.toml").read_text(encoding="utf-8"))


def _set(**fields: Any) -> Callable[[Figure], Figure]:
    return lambda figure: replace(figure, **fields)


def _set_armor(**fields: Any) -> Callable[[Figure], Figure]:
    return lambda figure: replace(figure, armor=replace(figure.armor, **fields))


def _rest(figure: Figure) -> Iterator[UpkeepJob]:
    if wounds := figure.max_hp - figure.hp:
        yield UpkeepJob(f"Heal {wounds} hp", "", 0, ceil(wounds / HP_A_DAY), _set(hp=figure.max_hp))
    if figure.slots_used:
        slots = counted(figure.slots_used, "slot")
        yield UpkeepJob(f"Regain {slots}", f"{slots} spent", 0, 1, _set(slots_used=0), "magic.slots")
    if figure.days_untended:
        yield UpkeepJob("Tend the gear", "", 0, 1, _set(days_untended=0), "wear.upkeep")


def _whetted(figure: Figure) -> Figure:
    def whole(weapon: Weapon) -> Weapon:
        return replace(weapon, notches=0, unstrung=False)

    weapon, off_hand = figure.weapon and whole(figure.weapon), figure.off_hand and whole(figure.off_hand)
    return replace(figure, weapon=weapon, off_hand=off_hand, spare=tuple(map(whole, figure.spare)))


def _weapons(figure: Figure, usual: Outfit) -> Iterator[UpkeepJob]:
    held = carried_weapons(figure)
    if notches := sum(weapon.notches for weapon in held):
        words = counted(notches, "notch", "notches")
        yield UpkeepJob(f"Grind out {words}", words, notches * _prices()["weapon_notch"], 1, _whetted)
    elif any(weapon.unstrung for weapon in held):
        yield UpkeepJob("Fit a new string", "string snapped", 0, 0, _whetted)
    for weapon in usual.lacking(figure):
        price = None if weapon.plus else _prices()["weapons"].get(weapon.kind)
        words = str(weapon) + f" ×{weapon.count}" * (weapon.count > 1)
        yield UpkeepJob(
            f"New {words}", f"{words} lost", price and price * weapon.count, 0, partial(with_weapon, weapon=weapon)
        )


def _mended(figure: Figure) -> Figure:
    return _set_armor(wear=0, plus=figure.armor.plus + figure.armor.plus_lost, plus_lost=0)(figure)


def _armor(figure: Figure, usual: Outfit) -> Iterator[UpkeepJob]:
    armor, prices = figure.armor, _prices()
    if owed := battering.bill(figure):
        unpriced = (armor.plus > 0 or armor.plus_lost) and not figure.repair_price
        yield UpkeepJob(
            "Mend the armor", "armor battered", None if unpriced else owed.gp, owed.days, _mended, "wear.repair"
        )
    if armor.damaged:
        yield UpkeepJob(
            "Repair the armor", "armor damaged", battering.GP_A_POINT, battering.DAYS_A_POINT, _set_armor(damaged=False)
        )
    if armor.notches:
        words = counted(armor.notches, "armor notch", "armor notches")
        yield UpkeepJob(
            f"Beat out {words}", words, armor.notches * prices["armor_notch"], armor.notches, _set_armor(notches=0)
        )
    if (lost := usual.armor_plus - armor.plus - armor.plus_lost) > 0:
        yield UpkeepJob(
            f"Enchant the armor to {usual.armor_plus:+d}",
            "armor weakened",
            figure.repair_price or None,
            battering.DAYS_A_POINT * lost,
            lambda each: _set_armor(plus=each.armor.plus + lost)(each),
        )
    if pieces := figure.damaged_kit:
        words = spoken(" and ".join(pieces))
        yield UpkeepJob(
            f"Repair the {words}",
            f"{words} damaged",
            len(pieces) * prices["kit_repair"],
            len(pieces),
            _set(damaged_kit=()),
        )
    if missing := [piece for piece in usual.kit if piece not in figure.kit]:
        kit = tuple(piece for piece in KIT if piece in (*figure.kit, *missing))
        words = spoken(" and ".join(missing))
        yield UpkeepJob(f"New {words}", f"{words} lost", len(missing) * prices["kit_piece"], 0, _set(kit=kit))
    if shield := usual.shield:
        if figure.shield is None:
            plain = replace(shield, plus=min(0, shield.plus))
            yield UpkeepJob("New shield", "shield broken", prices["shield"], 0, _set(shield=plain))
        if shield.plus > (figure.shield.plus if figure.shield else 0):
            want = "shield weakened" * bool(figure.shield)
            yield UpkeepJob(
                f"Enchant the shield to {shield.plus:+d}", want, None, battering.DAYS_A_POINT, _set(shield=shield)
            )


def _supplies(figure: Figure, usual: Outfit) -> Iterator[UpkeepJob]:
    if (flasks := usual.oil - figure.oil) > 0:
        words = counted(flasks, "flask")
        yield UpkeepJob(f"{words} of oil", f"{words} used", flasks * _prices()["flask"], 0, _set(oil=usual.oil))
    if (shots := usual.ammo - figure.ammo) > 0:
        yield UpkeepJob(counted(shots, "shot"), "", ceil(shots / _prices()["shots_a_gp"]), 0, _set(ammo=usual.ammo))


def jobs(member: Member) -> list[UpkeepJob]:
    figure, usual = member.figure, member.usual
    if figure.down:
        return [UpkeepJob("Bring back, with 1 hp", "", None, 0, _set(hp=1))]
    return [*_rest(figure), *_weapons(figure, usual), *_armor(figure, usual), *_supplies(figure, usual)]


def total(chosen: Iterable[UpkeepJob]) -> str:
    """The cost and time of some jobs, in words. Everyone rests while the smiths work, so the longest job counts."""
    listed = list(chosen)
    gp, days = sum(job.gp or 0 for job in listed), max((job.days for job in listed), default=0)
    more = ", and more at your price" * any(job.gp is None for job in listed)
    return f"{gp} gp" + f" and {counted(days, 'day')}" * bool(days) + more


def rested(party: Party, chosen: Sequence[Sequence[UpkeepJob]], write_off: bool = False) -> Party:
    """The party once the chosen jobs are done. `chosen` has each member's, in marching order.

    With `write_off`, what is still lost is no longer owed.
    """
    members = []
    for member, own in zip(party.members, chosen, strict=True):
        figure = member.figure
        for job in own:
            figure = job.do(figure)
        members.append(Member.of(figure) if write_off and not figure.down else member.become(figure))
    return party.with_members(members)
