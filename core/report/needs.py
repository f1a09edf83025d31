"""The number that each combatant needs on the d20 against each kind of foe, from the front, the flank and the rear."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from outflank.core.board.map import LARGEST_MAP, Map
from outflank.core.board.squares import ARCS, FEET, Arc
from outflank.core.engine.attack import Attack, Mode, attack_odds, damage_formula
from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.english import kind_of
from outflank.core.model.battle import Battle, Modifier, titled
from outflank.core.model.dice import signed
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon
from outflank.core.report.prose import Table
from outflank.core.report.stat_lines import at_rest, own_powers
from outflank.core.rules.powers.proof import proof_against
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import Work

NO_HARM = "no harm"
NOTE = (
    "Front/flank/rear where they differ, with shields and those arcs’ bonuses counted in. Missiles are at medium range."
)
_BESIDE = 3  # the attacker's column; the largest target fills those before it


def open_ground(battle: Battle) -> Scene:
    """The battle's rules on an empty, lit, level map, where nothing but the two figures bears on a blow."""
    return scene_of(Battle(title="", rules=battle.rules, map=Map(LARGEST_MAP, 3, outdoors=battle.map.daylight)))


def _weapon_attacks(scene: Scene, figure: Figure, weapon: Weapon) -> Iterator[tuple[str, Attack]]:
    kind = scene.rules.weapons[weapon.kind]
    armed = figure if weapon is figure.weapon else replace(figure, weapon=weapon, two_handed=False)
    armed = replace(armed, off_hand=None) if kind.hands > 1 or kind.missile == "strung" else armed
    ways: list[tuple[Mode, int]] = [] if kind.missile == "strung" else [("melee", scene.melee_range(armed)[0])]
    if kind.missile:
        ways.append(("shot" if kind.missile == "strung" else "thrown", kind.ranges[1] // FEET))
    for mode, apart in ways:
        attacker = replace(armed, at=(min(LARGEST_MAP - 3, _BESIDE - 1 + apart), 0))
        name = f"thrown {weapon}" if mode == "thrown" else str(weapon)
        yield name, Attack(attacker, attacker, mode, squares=apart, weapon=weapon, kind=kind)


def attacks_of(scene: Scene, figure: Figure) -> list[tuple[str, Attack]]:
    """Each way in which a figure rolls to hit, with its name. The attacks have no target yet."""
    figure = replace(at_rest(figure), at=(_BESIDE, 0))
    found: list[tuple[str, Attack]] = []
    if figure.weapon is None:
        routine = [Attack(figure, figure, number=number) for number in range(max(1, len(figure.attacks)))]
        found += [(attack.arms.partition(" of ")[0], attack) for attack in routine]
    for weapon in filter(None, (figure.weapon, *figure.spare)):
        found += _weapon_attacks(scene, figure, weapon)
    for power in (each for each in own_powers(figure) if each.to_hit is not None):
        mode: Mode = "melee" if power.range <= FEET else "hurled"
        bonus = (Modifier("powers.missile", power.called, power.to_hit or 0),)
        found.append((power.called, Attack(figure, figure, mode, extra=bonus, damage_type=power.element, power=power)))
    return found


def damage_words(scene: Scene, attack: Attack) -> str:
    formula = damage_formula(scene, attack)
    return (
        f"{formula.dice}{signed(formula.bonus) if formula.bonus else ''}" if formula.dice.count else str(formula.bonus)
    )


def as_target(figure: Figure) -> Figure:
    """A figure at rest, standing where the attacks of `attacks_of` reach it."""
    return replace(at_rest(figure), id=-2, at=(_BESIDE - figure.size, 0))


def need_from(scene: Scene, attack: Attack, target: Figure, arc: Arc) -> int:
    """The lowest face of the d20 that hits."""
    return attack_odds(scene, attack.changed(target=target, arc=arc)).hit_table.need


def _needed(scene: Scene, attack: Attack, target: Figure) -> str:
    """What an attack needs against a target from each arc, or one number if they are all the same."""
    if proof_against(scene, attack.changed(target=target)):
        return NO_HARM
    needs = [str(need_from(scene, attack, target, arc)) for arc in ARCS]
    return needs[0] if len(set(needs)) == 1 else "/".join(needs)


def _alike(figures: Sequence[Figure]) -> list[list[Figure]]:
    """Sorts figures into those that differ in nothing that could bear on a roll to hit."""
    found: dict[Figure, list[Figure]] = {}
    for figure in figures:
        plain = replace(at_rest(figure), id=0, name="", at=(0, 0), facing=0, hp=1, max_hp=1, notes="")
        found.setdefault(plain, []).append(figure)
    return list(found.values())


def _names(figures: Sequence[Figure], everyone: Counter[str]) -> str:
    """Some figures' names: just their kind's if they are all of it, and otherwise with each one's number."""
    kinds: dict[str, list[str]] = {}
    for figure in sorted(figures, key=lambda each: each.id):
        kinds.setdefault(kind_of(figure.name), []).append(figure.name)

    def named(kind: str, names: list[str]) -> str:
        if len(names) == everyone[kind] > 1:
            return kind
        return ", ".join([names[0], *(name.removeprefix(kind).strip() or name for name in names[1:])])

    return ", ".join(named(*each) for each in kinds.items())


def _table(scene: Scene, attackers: Sequence[Figure], foes: Sequence[Figure], brief: bool) -> Work[Table]:
    everyone, groups = Counter(kind_of(each.name) for each in (*attackers, *foes)), _alike(foes)
    targets = [as_target(group[0]) for group in groups]
    rows: dict[tuple[str, str, tuple[str, ...]], list[Figure]] = {}  # by kind, arms and numbers
    for group in _alike(attackers):
        ways: dict[tuple[str, ...], list[tuple[str, Attack]]] = {}
        for name, attack in attacks_of(scene, group[0]):
            if brief and ways and attack.weapon and attack.mode != "shot":
                continue
            ways.setdefault(tuple(_needed(scene, attack, each) for each in targets), []).append((name, attack))
            yield "the numbers to hit"
        for place, (cells, own) in enumerate(ways.items()):
            arms = ", ".join(dict.fromkeys(f"{name}\u00a0{damage_words(scene, attack)}" for name, attack in own))
            usual = not place and own[0][1].melee  # with what is in hand, whose damage is on the stat line
            for figure in group:
                rows.setdefault((kind_of(figure.name), arms * (not usual), cells), []).append(figure)
    columns: dict[tuple[str, ...], list[Figure]] = {}
    for place, group in enumerate(groups):
        columns.setdefault(tuple(cells[place] for _, _, cells in rows), []).extend(group)
    labels = [_names(own, everyone) + f": {arms}" * bool(arms) for (_, arms, _), own in rows.items()]
    heads = (f"{titled(attackers[0].side)}, against", *(_names(own, everyone) for own in columns.values()))
    return Table("", heads, list(zip(labels, *columns, strict=True)))


def needs(battle: Battle, figures: Sequence[Figure], brief: bool = False) -> Work[list[Table]]:
    """A table for each side, with a row for each way of attacking and a column for the foes that need the same.

    With `brief`, a figure's only weapons are the one in its hand and any that it shoots.
    """
    scene, standing, tables = open_ground(battle), [each for each in figures if each.standing], []
    for side in dict.fromkeys(each.side for each in standing):
        if foes := [each for each in standing if opposed(each.side, side)]:
            tables.append((yield from _table(scene, [each for each in standing if each.side == side], foes, brief)))
    return tables
