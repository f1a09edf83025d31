"""The state of a figure's gear, what a fight cost it, and the bill for mending it."""

from collections import Counter
from collections.abc import Collection, Iterable

from outflank.core.engine.scene import Scene
from outflank.core.english import counted, with_count
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, Shield, Weapon, spoken
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.report.prose import Passage, Table
from outflank.core.rules.evade.battering import bill
from outflank.core.rules.evade.gear import REPAIR

REPAIR_BILL = "The repair bill"


def _harm(piece: Weapon | Armor) -> list[str]:
    notched = [counted(piece.notches, "notch", "notches")] * bool(piece.notches)
    if isinstance(piece, Weapon):
        return notched + ["string snapped"] * piece.unstrung
    worn = [f"{counted(piece.wear, 'point')} battered off"] * bool(piece.wear)
    weakened = [f"was {piece.plus + piece.plus_lost:+d}"] * bool(piece.plus_lost)
    return notched + ["damaged"] * piece.damaged + worn + weakened


def _with_state(name: str, state: Iterable[str]) -> str:
    return f"{name} ({words})" if (words := ", ".join(dict.fromkeys(state))) else name


def _described(scene: Scene, piece: Weapon | Armor | Shield, *more: str) -> str:
    name, state = str(piece), [str(piece.quality)] * (piece.quality != "ordinary")
    if isinstance(piece, Weapon):
        kind = scene.rules.weapons[piece.kind]
        name = with_count(name, piece.count)
        state += [f"{'/'.join(map(str, kind.ranges))} ft"] * bool(kind.missile)
    return _with_state(name, [*state, *more, *([] if isinstance(piece, Shield) else _harm(piece))])


def carried(scene: Scene, figure: Figure) -> list[str]:
    """A figure's arms and armor in words, each with whatever is the matter with it."""
    found = [_described(scene, figure.weapon, *["two hands"] * figure.two_handed)] if figure.weapon else []
    found += [_described(scene, figure.off_hand, "off hand")] if figure.off_hand else []
    found += ["unarmed"] * (not found and not figure.attacks)
    if figure.ac is None:
        found += [_described(scene, figure.armor)] * bool(figure.armor.worn or figure.armor.plus)
        found += [_with_state(spoken(piece), ["damaged"] * (piece in figure.damaged_kit)) for piece in figure.kit]
        found += [_described(scene, figure.shield)] if figure.shield else []
    elif figure.armor.notches:
        found.append(_with_state("armor", _harm(figure.armor)))
    return [*found, *(f"spare {_described(scene, each)}" for each in figure.spare), *["lantern"] * figure.lantern]


def supplies(scene: Scene, figure: Figure) -> list[tuple[str, int]]:
    """The things that a figure can run out of, with how many it has."""
    shoots = any(scene.rules.weapons[weapon.kind].missile == "strung" for weapon in carried_weapons(figure))
    found = [("shots", figure.ammo * shoots), ("oil", figure.oil), *((each.name, each.count) for each in figure.items)]
    return [(name, count) for name, count in found if count]


def _counts(things: Iterable[tuple[str, int]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, count in things:
        counts[name] += count
    return counts


def _fewer(before: Iterable[tuple[str, int]], after: Iterable[tuple[str, int]]) -> list[str]:
    return [with_count(name, count) for name, count in (_counts(before) - _counts(after)).items()]


def used_up(before: Figure, after: Figure) -> list[str]:
    spent = (
        (before.oil - after.oil, "flask", " of oil"),
        (before.ammo - after.ammo, "shot", ""),
        (after.slots_used - before.slots_used, "spell slot", ""),
    )
    items = _fewer(*([(item.name, item.count) for item in figure.items] for figure in (before, after)))
    spells = _fewer(*([(name, 1) for name in figure.spells_cast] for figure in (after, before)))
    return [counted(count, noun) + of for count, noun, of in spent if count > 0] + spells + items


def _harmed(figure: Figure) -> list[str]:
    armor = _harm(figure.armor)
    return [
        *(_with_state(str(weapon), harm) for weapon in carried_weapons(figure) if (harm := _harm(weapon))),
        *[_with_state(str(figure.armor) if figure.armor.worn else "armor", armor)] * bool(armor),
        *(f"{spoken(piece)} (damaged)" for piece in figure.damaged_kit),
    ]


def broken(before: Figure, after: Figure, lying: Collection[str] = ()) -> list[str]:
    """The gear that a figure has lost, or has in a worse state. `lying` names the weapons on the ground."""
    gone = _fewer(*([(str(weapon), weapon.count) for weapon in carried_weapons(figure)] for figure in (before, after)))
    found = [f"{name} ({'on the ground' if name.partition(' ×')[0] in lying else 'ruined or lost'})" for name in gone]
    found += [f"{spoken(piece)} (destroyed)" for piece in before.kit if piece not in after.kit]
    if before.shield and not after.shield:
        found.append(f"{before.shield} (destroyed)")
    elif before.shield and after.shield and after.shield.plus < before.shield.plus:
        found.append(f"{after.shield} (was {before.shield.plus:+d})")
    if after.armor.plus < before.armor.plus and not after.armor.plus_lost:
        found.append(f"{after.armor} (was {before.armor.plus:+d})")
    return found + [each for each in _harmed(after) if each not in _harmed(before)]


def repair_bill(scene: Scene, figures: Iterable[Figure]) -> Table:
    """The table of all that the living have to mend, whether or not this fight did the harm."""
    rows, owed, unpriced = [], [], False
    for figure in figures:
        if figure.down or not (harmed := _harmed(figure)):
            continue
        price = bill(figure) if REPAIR.id in scene.rules.in_force else None
        owed += [price] if price else []
        unpriced |= not price or len(harmed) > 1
        rows.append((figure.name, ", ".join(harmed), price.words if price else "no set price"))
    total = ("In all", "", f"{sum(each.gp for each in owed):,} gp") if len(owed) > 1 else ()
    rate = REPAIR.text if owed else ""
    rest = "Where the rules set no price, the referee does." if unpriced else ""
    note = Passage(aside=f"{rate} {rest}".strip() if rows else "Nothing needs mending.")
    return Table(REPAIR_BILL, ("Name", "To mend", "Cost"), rows, total=total, note=note)
