"""A figure's numbers under the rules in force, for its card, its editor and paper."""

from collections import Counter

from msgspec.structs import replace

from outflank.core.board.squares import ARCS
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Mode, damage_formula
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import save_needed
from outflank.core.english import listed, with_count
from outflank.core.model.battle import titled
from outflank.core.model.dice import signed
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.model.power_words import sentence
from outflank.core.model.spells import MemorisedSpell
from outflank.core.play.odds.survey import defence, defence_text
from outflank.core.report.cards import Row
from outflank.core.report.words import routine_words
from outflank.core.rules.base.tables import SAVES

MOST_BOXES = 6
# The terms that go with a figure wherever it stands and whomever it fights.
_OWN = frozenset(
    {
        "base.attack-bonus",
        "base.abilities",
        "base.magic-gear",
        "base.weapon-dice",
        "wear.notch",
        "notches.weapon",
        "off-hand.two-handed",
    }
)


def defences(scene: Scene, figure: Figure) -> str:
    """A figure's defence as one number, or one for each arc if they differ: AC 4/5/5."""
    name, _, _ = defence_text(scene, figure).rpartition(" ")
    numbers = [defence_text(scene, figure, arc).rpartition(" ")[2] for arc in ARCS]
    return f"{name} {numbers[0] if len(set(numbers)) == 1 else '/'.join(numbers)}"


def attack_line(scene: Scene, figure: Figure) -> str:
    """A figure's own bonus to hit, and its damage: +2, 1d6+1."""
    kind = scene.weapon(figure)
    mode: Mode = "shot" if kind and kind.missile == "strung" else "melee"
    attacks = [Attack(figure, figure, mode, weapon=figure.weapon, kind=kind, number=n) for n in range(figure.routine)]
    terms = (rule(scene, attacks[0]) for rule in scene.rules[hooks.TO_HIT])
    damage = []
    for formula in (damage_formula(scene, attack) for attack in attacks):
        bonus = sum(term.value for term in formula.bonuses if term.rule in _OWN)
        damage.append(f"{formula.dice}{signed(bonus) if bonus else ''}" if formula.dice.count else str(bonus))
    return f"{signed(sum(term.value for term in terms if term and term.rule in _OWN))}, {routine_words(damage)}"


def saves(scene: Scene, figure: Figure) -> str:
    return "/".join(str(save_needed(scene, figure, against)) for against in SAVES)


def stat_rows(scene: Scene, figure: Figure) -> list[Row]:
    guard = defences(scene, figure)
    rows = [
        Row("Hit points", f"{figure.hp} of {figure.max_hp}", ("base.down",)),
        Row(
            "Front/flank/rear" if "/" in guard else "Defence",
            guard,
            tuple(term.rule for term in defence(scene, figure)),
        ),
        Row("To hit, damage", attack_line(scene, figure), ("base.attack-bonus", "base.weapon-dice")),
        Row("Move", f"{scene.speed(figure)} ft", ("base.round",)),
    ]
    if figure.morale is not None:
        rows.append(Row("Morale", str(figure.morale), ("morale.check",)))
    facts = (rule(scene, figure) for rule in scene.rules[hooks.FACT])
    rows += [Row(fact.text, "", (fact.rule,)) for fact in facts if fact]
    needs = tuple((titled(against), str(save_needed(scene, figure, against))) for against in SAVES)
    return [*rows, Row("Saves against", "", ("base.saves",), cells=needs, key=("save", 0))]


def nature(figure: Figure) -> str:
    """What a figure is, and what harms it more or less than others: Undead. Immune to cold."""
    traits = {"immune to": figure.immune, "resists": figure.resistant, "vulnerable to": figure.vulnerable}
    parts = [listed(figure.kinds), *(f"{words} {listed(types)}" for words, types in traits.items() if types)]
    return " ".join(f"{titled(part)}." for part in parts if part)


def _power_row(number: int, power: Power) -> Row:
    row = Row(titled(power.called), note=sentence(replace(power, uses=None)))
    if power.uses is None:
        return row
    if power.uses > MOST_BOXES:
        return row._replace(value=f"{max(0, power.uses - power.used)} of {power.uses} left")
    return row._replace(boxes=tuple(each < power.used for each in range(power.uses)), key=("power", number))


def power_rows(figure: Figure) -> list[Row]:
    """A figure's powers and those of its items, each with its sentence and what is left of it."""
    rows = [Row("", note=words)] if (words := nature(figure)) else []
    rows += [_power_row(number, power) for number, power in enumerate(figure.powers) if not power.during]
    rows += [
        Row(titled(item.name), f"× {item.count}" * (item.count > 1), note=sentence(item.power))
        for item in figure.items
        if item.power
    ]
    return [Row("Powers", heading=True), *rows] if rows else []


def pack_rows(figure: Figure) -> list[Row]:
    """What a figure carries besides what is in its hands. An item with a power is listed among its powers."""
    things = [(str(each), each.count) for each in figure.spare] + [("lantern", 1)] * figure.lantern
    things += [(each.name, each.count) for each in figure.items if not each.power]
    words = ", ".join(with_count(name, count) for name, count in things)
    return [Row("Carries", heading=True, note=titled(words))] if words else []


def _spell_words(figure: Figure, spell: MemorisedSpell) -> str:
    return " Or: ".join(sentence(each) for each in spell.ways(figure.power_level)) or spell.text


def spell_rows(figure: Figure) -> list[Row]:
    """A figure's memorised spells, with a box for each casting."""
    held, left = Counter(figure.spells_held), Counter(figure.spells_left)
    rows = [
        Row(
            titled(spell.name),
            hint=_spell_words(figure, spell),
            boxes=tuple(each < count - left[spell] for each in range(count)),
            key=("spell", figure.memorised.index(spell)),
        )
        for spell, count in sorted(held.items(), key=lambda each: each[0].level)
    ]
    return [Row("Spells", f"{left.total()} of {held.total()} left", heading=True), *rows] if rows else []
