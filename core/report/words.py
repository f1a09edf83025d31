"""Figures and chances in a few words, for the roster, the cards and paper."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby

from outflank.core.engine import hooks
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.english import counted, with_count
from outflank.core.model.battle import Initiative, titled
from outflank.core.model.figure import DEFENSELESS, AppliedCondition, Figure
from outflank.core.model.gear import spoken
from outflank.core.model.power import ROUNDS, Unit


def percent(chance: Fraction) -> str:
    """A chance as a percentage, which is never 0% or 100% unless it is so."""
    if 0 < chance < Fraction(1, 1000):
        return "<0.1%"
    if Fraction(995, 1000) <= chance < 1:
        return ">99%"
    places = 1 if chance < Fraction(1, 10) or (chance * 200).denominator == 1 else 0
    return f"{float(chance) * 100:.{places}f}".removesuffix(".0") + "%"


def hit_points(amount: Fraction) -> str:
    """A mean loss or gain, without its sign: 2.6 hp."""
    return f"{float(abs(amount)):.1f}".removesuffix(".0") + " hp"


def initials(figures: tuple[Figure, ...]) -> dict[int, str]:
    """A short mark for each token, different from every other: Al for Aldric, O3 for Orc 3."""
    marks: dict[int, str] = {}
    taken: set[str] = set()
    for figure in figures:
        words = ["".join(filter(str.isalnum, word)) for word in figure.name.split()]
        words = [word for word in words if word] or ["?"]
        first, last = words[0][0].upper(), words[-1]
        if len(words) > 1:
            # Ogre 2 beside Orc 2 is Og2: another number would name the wrong ogre.
            ending = last[-3:] if last.isdigit() else last[0].upper()
            wishes = [first + letter + ending for letter in ("", *words[0][1:] * (len(ending) < 3))]
        else:
            wishes = [first + letter for letter in last[1:]] or [first]
        spare = (f"{first}{number}" for number in range(2, len(figures) + 3))
        marks[figure.id] = next(mark for group in (wishes, spare) for mark in group if mark not in taken)
        taken.add(marks[figure.id])
    return marks


def calling(figure: Figure) -> str:
    if figure.character_class is None:
        return f"HD {figure.hd}"
    if figure.character_class == "normal-man":
        return "Normal man"
    return f"{titled(figure.character_class)} {figure.level}"


def routine_words(attacks: Iterable[str]) -> str:
    """The dice of a routine, with a long run of the same counted: 1d3/1d3/1d6, or 12 × 3d8."""
    runs = [list(run) for _, run in groupby("touch" if dice == "0" else dice for dice in attacks)]
    return "/".join(f"{len(run)} × {run[0]}" if len(run) > 3 else "/".join(run) for run in runs)


def armament(figure: Figure) -> str:
    if figure.weapon is None:
        return routine_words(map(str, figure.attacks)) or "unarmed"
    return with_count(str(figure.weapon), figure.weapon.count) + (f" and {figure.off_hand}" if figure.off_hand else "")


def protection(figure: Figure) -> list[str]:
    if figure.ac is not None:
        return []
    worn = [str(figure.armor)] if figure.armor.worn else []
    return [*worn, *map(spoken, figure.kit), *([str(figure.shield)] if figure.shield else [])]


def time_left(applied: AppliedCondition) -> tuple[int, str] | None:
    """How long a condition has left, in rounds, turns or days, rounded up. None if it does not end by itself."""
    if not applied.rounds:
        return None
    unit: Unit = "days" if applied.rounds >= ROUNDS["days"] else "turns" if applied.in_turns else "rounds"
    return -(-applied.rounds // ROUNDS[unit]), unit.removesuffix("s")


def condition_words(figure: Figure, name: str) -> str:
    """A condition's name, with the time that it has left and its source: asleep for 3 rounds (Slumber)."""
    applied = next((each for each in figure.applied if each.name == name), AppliedCondition(name))
    left = time_left(applied)
    return name + (f" for {counted(*left)}" if left else "") + f" ({applied.source})" * bool(applied.source)


def brief_condition(figure: Figure, name: str) -> str:
    """A condition's name and its time left, with the unit cut to a letter: asleep 9t."""
    left = next((time_left(each) for each in figure.applied if each.name == name), None)
    return f"{name} {left[0]}{left[1][0]}" if left else name


def conditions(scene: Scene, figure: Figure) -> list[Reason]:
    return [
        Reason(scene.rules.about_condition(name)[-1], condition_words(figure, name))
        for name in sorted(figure.conditions, key=lambda name: (name == DEFENSELESS, name))  # its cause comes first
    ]


def brief_state(scene: Scene, figure: Figure) -> str:
    """A figure's tags on one short line, or else its arms: paralysed 5t, 2 flasks."""
    brief = {condition_words(figure, name): brief_condition(figure, name) for name in figure.conditions}
    return ", ".join(brief.get(tag.text, tag.text) for tag in tags(scene, figure)) or armament(figure)


def tags(scene: Scene, figure: Figure) -> list[Reason]:
    """What is worth knowing about a figure just now, the most pressing first."""
    if figure.down:
        return [Reason("base.down", figure.how_down)]
    found = conditions(scene, figure)
    if not figure.standing:
        return [Reason(scene.rules.about_condition(figure.status)[-1], figure.status)]
    found += [tag for rule in reversed(scene.rules[hooks.TAG]) if (tag := rule(scene, figure))]
    foe, kind = scene.foe(figure), scene.weapon(figure)
    if foe and scene.distance(figure, foe) > 1:
        found.append(Reason("grid.foe", f"reaches {foe.name}"))
    elif foe and (arc := scene.arc(foe, figure)) != "front":
        found.append(Reason("grid.arcs", f"{'behind' if arc == 'rear' else 'flanking'} {foe.name}"))
    if len(scene.attackers(figure)) == 1 and scene.engagers(figure):
        found.append(Reason("grid.engaged", "engaged"))
    if figure.oil:
        found.append(Reason("oil.throw", counted(figure.oil, "flask")))
    if kind and kind.missile == "strung":
        found.append(Reason("base.missiles", counted(figure.ammo, "shot")))
    notching = next((id for id in ("notches.weapon", "wear.notch") if id in scene.rules.in_force), None)
    for held in (figure.weapon, figure.off_hand):
        if notching and held and held.notches:
            found.append(Reason(notching, f"{spoken(held.kind)} −{held.notches}"))
    return found


def side_notes(scene: Scene, side: str, initiative: Initiative) -> list[str]:
    """A side's initiative and morale, for its heading in the roster."""
    sides = scene.battle.sides
    rolls = {name: die for name, die in initiative if name in sides}
    notes = [note.text for rule in scene.rules[hooks.SIDE_NOTE] if (note := rule(scene, side))]
    if side not in rolls:
        return notes
    tied = list(rolls.values()).count(rolls[side]) > 1
    return [f"goes {_ordinal(list(rolls).index(side) + 1)}" if tied else f"init. {rolls[side]}", *notes]


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
