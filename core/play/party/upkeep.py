"""Rest and repair: what each member needs, what it costs, and doing it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from math import ceil
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from outflank.core.english import counted, listed, with_count
from outflank.core.model.figure import AppliedCondition, Figure
from outflank.core.model.gear import KIT, Item, Weapon, spoken
from outflank.core.model.power import ROUNDS
from outflank.core.play.party.lasting import CHARMED, after_time, is_ailment, is_fatal, lasting, rid_of
from outflank.core.play.party.members import Member, Outfit, Party, with_weapon
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.rules.classes.holy_water import vials
from outflank.core.rules.evade import battering
from outflank.core.rules.powers.harm import with_levels_lost
from outflank.core.rules.rulesets import all_conditions
from outflank.resources import load_toml

HP_A_DAY = 2  # the average of B/X's 1d3

_AILMENTS = {"poisoned": "the poison", "diseased": "the disease", "rotting": "the rot", "cursed": "the curse"}
Service = Literal["", "heal", "cure", "restore", "raise", "enchant", "mend"]


class UpkeepJob(NamedTuple):
    """One line of the bill."""

    words: str
    want: str  # what is amiss, in brief
    gp: int | None  # None where the price is the referee's to set
    days: int
    do: Callable[[Figure], Figure]
    rule: str = ""  # if the price is a rule's and not our own
    wait: int = 0  # rounds, if it is done by letting them pass
    service: Service = ""  # what kind of help it is, for a town that sets its own prices


@cache
def prices() -> dict[str, Any]:
    """What ordinary gear and repairs cost, in gp."""
    return load_toml("prices.toml")


def _set(**fields: Any) -> Callable[[Figure], Figure]:
    return lambda figure: replace(figure, **fields)


def _set_armor(**fields: Any) -> Callable[[Figure], Figure]:
    return lambda figure: replace(figure, armor=replace(figure.armor, **fields))


def _with_uses_back(figure: Figure) -> Figure:
    return replace(figure, powers=tuple(replace(each, used=0) for each in figure.powers))


def _span(rounds: int) -> str:
    """A stretch of time in the largest unit that it fills, rounded up."""
    unit = next(unit for unit in reversed(ROUNDS) if rounds >= ROUNDS[unit])
    return counted(ceil(rounds / ROUNDS[unit]), unit.removesuffix("s"))


def _remedy(figure: Figure, applied: AppliedCondition) -> UpkeepJob:
    """The job that rids a figure of an ailment: waiting if that is enough, or else a cure at the referee's price."""
    name, rounds = applied.name, applied.rounds
    if name == CHARMED:
        return UpkeepJob("Break the charm", "charmed", None, 0, partial(_cured, name=name), service="cure")
    if rounds and not any(each.during == name and each.when == "ends" for each in figure.powers):
        words, days = f"Wait until no longer {name}", ceil(rounds / ROUNDS["days"]) * (rounds >= ROUNDS["days"])
        return UpkeepJob(words, f"{name} for {_span(rounds)}", 0, days, lambda each: each, wait=rounds)
    what = _AILMENTS.get(name, f"it of being {name}")
    dying = f", dead in {_span(rounds)}" if rounds and is_fatal(figure, name) else ""
    return UpkeepJob(f"Cure {what}", name + dying, None, 0, partial(_cured, name=name), service="cure")


def _cured(figure: Figure, name: str) -> Figure:
    return rid_of(figure, name)


def _restored(figure: Figure, full_hp: int) -> Figure:
    """The figure with its drained levels back, and the hit points that went with them."""
    whole = with_levels_lost(figure, -figure.drained)
    most = max(figure.max_hp, full_hp or figure.max_hp * whole.level // max(1, figure.level))
    return replace(whole, hp=figure.hp + most - figure.max_hp, max_hp=most)


def _ailments(figure: Figure, usual: Outfit) -> Iterator[UpkeepJob]:
    for applied in lasting(figure):
        if is_ailment(figure, applied.name):
            yield _remedy(figure, applied)
    if figure.drained:
        levels = counted(figure.drained, "level")
        restored = partial(_restored, full_hp=usual.undrained_hp)
        yield UpkeepJob(f"Restore {levels}", f"{levels} drained", None, 0, restored, service="restore")


def heals_slowly(figure: Figure) -> bool:
    """Whether a condition, such as a mummy's rot, keeps magic from healing a figure, and slows its rest."""
    return any("healing" in each.forbids for each in all_conditions().values() if each.name in figure.conditions)


def after_days_in_bed(figure: Figure, days: int) -> Figure:
    """The figure with the hit points that so many days of rest give it."""
    healed = HP_A_DAY * days // (10 if heals_slowly(figure) else 1)
    return replace(figure, hp=min(figure.max_hp, figure.hp + healed))


def _rest(figure: Figure) -> Iterator[UpkeepJob]:
    if wounds := figure.max_hp - figure.hp:
        days = ceil(wounds / HP_A_DAY)
        words = f"Heal {wounds} hp" + " (a tenth of that, unless it is cured)" * heals_slowly(figure)
        yield UpkeepJob(words, "", 0, days, partial(after_days_in_bed, days=days), service="heal")
    if figure.slots_used:
        slots = counted(figure.slots_used, "slot")
        yield UpkeepJob(f"Regain {slots}", f"{slots} spent", 0, 1, _set(slots_used=0), "magic.slots")
    if figure.spells_cast:
        spells = counted(len(figure.spells_cast), "spell")
        yield UpkeepJob(f"Memorise {spells} again", f"{spells} cast", 0, 1, _set(spells_cast=()), "spells.memorised")
    if any(each.used for each in figure.powers):
        yield UpkeepJob("Regain the use of its powers", "", 0, 1, _with_uses_back)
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
        yield UpkeepJob(f"Grind out {words}", words, notches * prices()["weapon_notch"], 1, _whetted)
    elif any(weapon.unstrung for weapon in held):
        yield UpkeepJob("Fit a new string", "string snapped", 0, 0, _whetted)
    for weapon in usual.lacking(figure):
        price = None if weapon.plus else prices()["weapons"].get(weapon.kind)
        words = with_count(str(weapon), weapon.count)
        yield UpkeepJob(
            f"New {words}", f"{words} lost", price and price * weapon.count, 0, partial(with_weapon, weapon=weapon)
        )


def _mended(figure: Figure) -> Figure:
    return _set_armor(wear=0, plus=figure.armor.plus + figure.armor.plus_lost, plus_lost=0)(figure)


def _armor(figure: Figure, usual: Outfit) -> Iterator[UpkeepJob]:
    armor, price_of = figure.armor, prices()
    if owed := battering.bill(figure):
        unpriced = (armor.plus > 0 or armor.plus_lost) and not figure.repair_price
        price = None if unpriced else owed.gp
        yield UpkeepJob("Mend the armor", "armor battered", price, owed.days, _mended, "wear.repair", service="mend")
    if armor.damaged:
        yield UpkeepJob(
            "Repair the armor", "armor damaged", battering.GP_A_POINT, battering.DAYS_A_POINT, _set_armor(damaged=False)
        )
    if armor.notches:
        words = counted(armor.notches, "armor notch", "armor notches")
        yield UpkeepJob(
            f"Beat out {words}", words, armor.notches * price_of["armor_notch"], armor.notches, _set_armor(notches=0)
        )
    if (lost := usual.armor_plus - armor.plus - armor.plus_lost) > 0:
        yield UpkeepJob(
            f"Enchant the armor to {usual.armor_plus:+d}",
            "armor weakened",
            figure.repair_price or None,
            battering.DAYS_A_POINT * lost,
            lambda each: _set_armor(plus=each.armor.plus + lost)(each),
            service="enchant",
        )
    if pieces := figure.damaged_kit:
        words = spoken(" and ".join(pieces))
        yield UpkeepJob(
            f"Repair the {words}",
            f"{words} damaged",
            len(pieces) * price_of["kit_repair"],
            len(pieces),
            _set(damaged_kit=()),
        )
    if missing := [piece for piece in usual.kit if piece not in figure.kit]:
        kit = tuple(piece for piece in KIT if piece in (*figure.kit, *missing))
        words = spoken(" and ".join(missing))
        yield UpkeepJob(f"New {words}", f"{words} lost", len(missing) * price_of["kit_piece"], 0, _set(kit=kit))
    if shield := usual.shield:
        if figure.shield is None:
            plain = replace(shield, plus=min(0, shield.plus))
            yield UpkeepJob("New shield", "shield broken", price_of["shield"], 0, _set(shield=plain))
        if shield.plus > (figure.shield.plus if figure.shield else 0):
            want = "shield weakened" * bool(figure.shield)
            words = f"Enchant the shield to {shield.plus:+d}"
            yield UpkeepJob(words, want, None, battering.DAYS_A_POINT, _set(shield=shield), service="enchant")


def _with_vials(figure: Figure, count: int) -> Figure:
    items = list(figure.items)
    place = next((place for place, item in enumerate(items) if item.holy_water), len(items))
    had = items[place] if place < len(items) else Item("holy water", 0)
    items[place : place + 1] = [replace(had, count=min(999, had.count + count))]
    return replace(figure, items=tuple(items))


def _supplies(figure: Figure, usual: Outfit) -> Iterator[UpkeepJob]:
    if (flasks := usual.oil - figure.oil) > 0:
        words = counted(flasks, "flask")
        yield UpkeepJob(f"{words} of oil", f"{words} used", flasks * prices()["flask"], 0, _set(oil=usual.oil))
    if (thrown := usual.holy_water - vials(figure)) > 0:
        words, price = counted(thrown, "vial"), thrown * prices()["holy_water"]
        yield UpkeepJob(f"{words} of holy water", f"{words} used", price, 0, partial(_with_vials, count=thrown))
    if (shots := usual.ammo - figure.ammo) > 0:
        yield UpkeepJob(counted(shots, "shot"), "", ceil(shots / prices()["shots_a_gp"]), 0, _set(ammo=usual.ammo))


def _raised(figure: Figure) -> Figure:
    return replace(rid_of(figure, "stone"), hp=1)


def jobs(member: Member) -> list[UpkeepJob]:
    figure, usual = member.figure, member.usual
    if figure.down:
        words = "Turn back to flesh" if "stone" in figure.conditions else "Bring back"
        return [UpkeepJob(f"{words}, with 1 hp", "", None, 0, _raised, service="raise")]
    gear = (*_weapons(figure, usual), *_armor(figure, usual), *_supplies(figure, usual))
    return [*_ailments(figure, usual), *_rest(figure), *gear]


def total(chosen: Iterable[UpkeepJob]) -> str:
    """The cost and time of some jobs, in words. Everyone rests while the smiths work, so the longest job counts."""
    every = list(chosen)
    gp, days = sum(job.gp or 0 for job in every), max((job.days for job in every), default=0)
    more = ", and more at your price" * any(job.gp is None for job in every)
    return f"{gp} gp" + f" and {counted(days, 'day')}" * bool(days) + more


def rested(party: Party, chosen: Sequence[Sequence[UpkeepJob]], write_off: bool = False) -> Party:
    """The party once the chosen jobs are done. `chosen` has each member's, in marching order.

    The time that they take passes for everyone. With `write_off`, what is still lost is no longer owed.
    """
    members = []
    rounds = max((max(job.days * ROUNDS["days"], job.wait) for own in chosen for job in own), default=0)
    for member, own in zip(party.members, chosen, strict=True):
        figure = member.figure
        for job in own:
            figure = job.do(figure)
        figure = after_time(figure, rounds, party.belongings)
        member = member.become(figure)
        if write_off and not figure.down:
            member = replace(member, usual=replace(Outfit.of(figure), undrained_hp=member.usual.undrained_hp))
        members.append(member)
    return party.with_members(members)


def warning(party: Party, chosen: Sequence[Sequence[UpkeepJob]]) -> str:
    """Who would not live through a rest with these jobs, in a sentence; empty if all would."""
    pairs = zip(party.members, rested(party, chosen).members, strict=True)
    names = [was.figure.name for was, now in pairs if now.figure.down and not was.figure.down]
    return f"{listed(names)} will not live through this rest without a cure." if names else ""
