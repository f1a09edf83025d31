"""An attack before any die is rolled: whether it can be made, and every number that goes into it."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import Any, Final, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.board.squares import FEET, Arc
from outflank.core.engine import hooks
from outflank.core.engine.packet import Reason, refused_for
from outflank.core.engine.quick import is_able
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action, Modifier, titled
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon, WeaponKind, spoken
from outflank.core.model.power import Power

Mode = Literal["melee", "thrown", "shot", "spell", "hurled"]  # the last is a power's own missile


class Grade(IntEnum):
    """How well an attack roll did, from worst to best."""

    MISS = 0
    GLANCE = 1
    HIT = 2
    CRIT = 3


class Attack:
    """One blow, shot or bolt of one figure at another. It is not a msgspec record, as every rule reads it often."""

    def __init__(
        self,
        attacker: Figure,
        target: Figure,
        mode: Mode = "melee",
        arc: Arc = "front",
        squares: int = 1,
        weapon: Weapon | None = None,
        kind: WeaponKind | None = None,
        number: int = 0,
        style: str = "",
        extra: tuple[Modifier, ...] = (),
        off_hand: bool = False,
        span: tuple[int, int] | None = None,
        exact: int | None = None,
        called: str = "",
        damage_type: str = "",
        power: Power | None = None,
    ) -> None:
        self.attacker: Final = attacker
        self.target: Final = target
        self.mode: Final = mode
        self.arc: Final = arc
        self.squares: Final = squares
        self.weapon: Final = weapon
        self.kind: Final = kind
        self.number: Final = number  # its place in a monster's routine
        self.style: Final = style
        self.extra: Final = extra
        self.off_hand: Final = off_hand
        self.span: Final = span  # its melee range, if not that of the weapon in hand
        self.exact: Final = exact  # damage that is neither rolled nor modified
        self.called: Final = called  # what to call it, if not by its weapon
        self.damage_type: Final = damage_type  # if it is not that of its weapon
        self.power: Final = power  # the row that it is made with, in place of a weapon
        self.melee: Final = mode == "melee"
        self.family: Final = kind.family if kind else ""

    def changed(self, **fields: Any) -> Attack:
        """The same attack with some fields replaced."""
        return Attack(
            fields.get("attacker", self.attacker),
            fields.get("target", self.target),
            fields.get("mode", self.mode),
            fields.get("arc", self.arc),
            fields.get("squares", self.squares),
            fields.get("weapon", self.weapon),
            fields.get("kind", self.kind),
            fields.get("number", self.number),
            fields.get("style", self.style),
            fields.get("extra", self.extra),
            fields.get("off_hand", self.off_hand),
            fields.get("span", self.span),
            fields.get("exact", self.exact),
            fields.get("called", self.called),
            fields.get("damage_type", self.damage_type),
            self.power,
        )

    @property
    def damage_types(self) -> tuple[str, ...]:
        """The types of the attack's damage, for immunities, with "silver" or "magic" if it counts as that."""
        weapon, power = self.weapon, self.power
        if self.mode == "spell" or (weapon and weapon.plus > 0) or self.attacker.counts_as_magic:
            return (*self._wounds, "magic")
        if power.magic if power else self.melee and self.attacker.powers and _has_enchanted_blows(self.attacker):
            return (*self._wounds, "magic")
        return (*self._wounds, "silver") if weapon and weapon.silver else self._wounds

    @property
    def _wounds(self) -> tuple[str, ...]:
        """The kinds of wound that the attack deals. A monster's own claws and teeth are of no kind."""
        if self.damage_type:
            return (self.damage_type,)
        if self.kind is None:
            return () if self.attacker.attacks or self.power else ("bludgeon",)
        return (self.kind.wound, "fire") if self.kind.family == "torch" else (self.kind.wound,)

    @property
    def arms(self) -> str:
        """What the attack is made with, in words, such as "sword +1" or "bare hands"."""
        if self.called or self.weapon:
            return self.called or str(self.weapon)
        routine = len(self.attacker.attacks)
        if routine > 1:
            return f"attack {self.number + 1} of {routine}"
        return "natural attack" if routine else "bare hands"


def _has_enchanted_blows(figure: Figure) -> bool:
    """Whether a spell has laid magic on a figure's hits."""
    return any(each.during and each.magic and each.when == "hit" for each in figure.powers)


def attack_for(scene: Scene, action: Action) -> Attack:
    """The attack that an action makes: a missile if it must or can be one at that range, and otherwise a blow."""
    assert action.target is not None
    attacker, target = scene[action.figure], scene[action.target]
    kind, apart = scene.weapon(attacker), scene.distance(attacker, target)
    mode: Mode = "melee"
    if action.power:
        return _power_attack(scene, action, action.power, attacker, target)
    if kind and kind.missile == "strung":
        mode = "shot"
    elif kind and kind.missile and apart > 1 and not scene.reaches(attacker, target):
        mode = "thrown"
    arc = scene.arc(target, attacker)
    # A hasted monster goes through its routine again.
    number = action.number % len(attacker.attacks) if action.number and not kind and attacker.attacks else action.number
    attack = Attack(attacker, target, mode, arc, apart, attacker.weapon, kind, number, action.style, action.modifiers)
    for shape in scene.rules.in_style(hooks.SHAPE, action.style):
        attack = shape(scene, attack)
    return attack


def _power_attack(scene: Scene, action: Action, power: Power, attacker: Figure, target: Figure) -> Attack:
    """The attack that a power with a roll to hit makes."""
    bonus = (Modifier(action.rule, titled(power.called), power.to_hit),) if power.to_hit else ()
    return Attack(
        attacker,
        target,
        "melee" if power.range <= FEET else "hurled",
        scene.arc(target, attacker),
        scene.distance(attacker, target),
        extra=action.modifiers + bonus,
        span=(1, 1),
        called=power.called,
        damage_type=power.element,
        power=power,
    )


def refuse_attack(scene: Scene, attack: Attack) -> Reason | None:
    """Why an attack cannot be made, whoever's turn it is, or None if it can."""
    attacker, target = attack.attacker, attack.target
    if not is_able(attacker):
        return Reason("grid.foe", f"{attacker.name} is out of the fight")
    if not (is_able(target) or target.standing):
        return Reason("base.down", f"{target.name} is out of the fight")
    for condition in scene.conditions_of(attacker):
        if "attacks" in condition.forbids or "everything" in condition.forbids:
            return refused_for(condition, attacker)
    for forbid in scene.rules[hooks.FORBID_ATTACK]:
        if reason := forbid(scene, attack):
            return reason
    if not attack.melee:
        return None if scene.in_sight(attacker, target) else Reason("grid.walls", "A wall is in the way")
    if scene.reaches(attacker, target, attack.span):
        return None
    furthest = (attack.span or scene.melee_range(attacker))[1]
    if not furthest:
        return Reason("base.missiles", "Needs a melee weapon")
    if attack.squares > furthest:
        arms = f"the {spoken(attack.kind.name)}" if attack.kind else attacker.name
        return Reason("grid.distance", f"{attack.squares * 5} ft away, and {arms} reaches {furthest * 5} ft")
    if attack.squares == 2 and scene.floor.gaps_between(attacker.at, attacker.size, target.at, target.size):
        return Reason("reach.second-rank", "Another enemy is in the way")
    return Reason("grid.walls", "A wall is in the way")


class HitTable(NamedTuple):
    """The grade that each face of the d20 gives, with the lowest face that hits and the number that do."""

    grades: tuple[Grade, ...]  # for naturals 1 to 20
    bands: tuple[int, ...]
    need: int
    hits: int


@lru_cache(maxsize=2048)
def hit_table(grade: Callable[[int, int, int], Grade], bonus: int, defence: int) -> HitTable:
    """Grades every face of the d20, for a bonus against a defence."""
    grades = tuple(grade(natural, natural + bonus, defence) for natural in range(1, 21))
    # Naturals 1 and 20 always stand alone, since rules may hang on them.
    bands = tuple(n for n in range(1, 21) if n in (1, 2, 20) or grades[n - 1] != grades[n - 2])
    hits = sum(grade >= Grade.HIT for grade in grades)
    return HitTable(grades, bands, 21 - hits, hits)


def total(modifiers: tuple[Modifier, ...]) -> int:
    """The sum of some modifiers."""
    return sum(modifier.value for modifier in modifiers)


def terms(
    scene: Scene, attack: Attack, hook: hooks.Hook[Callable[[Scene, Attack], Modifier | None]]
) -> tuple[Modifier, ...]:
    """The modifiers that the rules on a hook give for an attack."""
    return tuple([found for rule in scene.rules.in_style(hook, attack.style) if (found := rule(scene, attack))])


def shield_usable(scene: Scene, attack: Attack) -> bool:
    """Whether the target can put a shield in the way of this attack."""
    if attack.target.shield_in_use is None or any(each.no_shield for each in scene.conditions_of(attack.target)):
        return False
    return not any(barred(scene, attack) for barred in scene.rules[hooks.SHIELD_BARRED])


def shield_counts(scene: Scene, attack: Attack) -> bool:
    """Whether the shield adds to the target's defence."""
    return shield_usable(scene, attack) and not any(spent(attack.target) for spent in scene.rules[hooks.SHIELD_SPENT])


class AttackOdds(Struct, frozen=True, gc=False):
    """An attack's chance to hit, with every modifier that goes into it."""

    attack: Attack
    defence: tuple[Modifier, ...]
    to_hit: tuple[Modifier, ...]
    hit_table: HitTable
    no_roll: Reason | None
    on_odd: AttackOdds | None = None

    @property
    def hits(self) -> int:
        """How many faces of the d20 hit."""
        return 20 if self.no_roll else self.hit_table.hits

    @property
    def margin(self) -> int:
        """What is added to the d20, less the defence."""
        return total(self.to_hit) - total(self.defence)


def attack_odds(scene: Scene, attack: Attack) -> AttackOdds:
    """Works out an attack's chance to hit, allowing for a rule that makes it another attack on an odd d20."""
    even = _plain_odds(scene, attack)
    for rule in scene.rules[hooks.ON_ODD_ROLL]:
        if other := rule(scene, attack):
            odd = _plain_odds(scene, other)
            grades = tuple((even if face % 2 else odd).hit_table.grades[face] for face in range(20))
            need = next(face for face, grade in enumerate(grades, 1) if grade >= Grade.HIT)
            return replace(
                even, hit_table=HitTable(grades, (), need, sum(each >= Grade.HIT for each in grades)), on_odd=odd
            )
    return even


def margin_of(scene: Scene, attack: Attack) -> int:
    """What is added to an attack's d20, less the defence: `AttackOdds.margin`, with less work."""
    margin = total(attack.extra)
    for rule in scene.rules.in_style(hooks.TO_HIT, attack.style):
        if term := rule(scene, attack):
            margin += term.value
    for rule in scene.rules.in_style(hooks.DEFENCE, attack.style):
        if term := rule(scene, attack):
            margin -= term.value
    return margin


def _plain_odds(scene: Scene, attack: Attack) -> AttackOdds:
    """Works out an attack's chance to hit, ignoring `ON_ODD_ROLL`."""
    defence = terms(scene, attack, hooks.DEFENCE)
    to_hit = terms(scene, attack, hooks.TO_HIT) + attack.extra
    no_roll = next((reason for rule in scene.rules[hooks.NO_ROLL] if (reason := rule(scene, attack))), None)
    grading = hit_table(scene.rules.one(hooks.GRADE), total(to_hit), total(defence))
    return AttackOdds(attack, defence, to_hit, grading, no_roll)


class DamageFormula(Struct, frozen=True, gc=False):
    """What a hit deals: the dice less the reductions, times the multiplier, plus the bonuses."""

    dice: Dice
    multiplier: Modifier | None
    bonuses: tuple[Modifier, ...]
    bonus: int
    reductions: tuple[Modifier, ...]
    soak: int
    harmless: bool = False  # its stated damage is 0, which nothing raises

    @property
    def times(self) -> int:
        """What the dice are multiplied by."""
        return self.multiplier.value if self.multiplier else 1


def damage_formula(scene: Scene, attack: Attack) -> DamageFormula:
    """Asks the rules for an attack's damage dice, multiplier, bonuses and reductions."""
    power = attack.power
    dice = (power.damage or Dice(0, 1)) if power else scene.rules.one(hooks.WEAPON_DICE)(scene, attack)
    if not (dice.count or dice.plus):
        return DamageFormula(dice, None, (), 0, (), 0, harmless=True)
    bonuses = terms(scene, attack, hooks.DAMAGE_BONUS)
    for term in attack.extra:
        if term.damage:
            bonuses += (Modifier(term.rule, term.label, term.damage),)
    if dice.plus:
        bonuses = (Modifier("base.weapon-dice", f"Its {dice}", dice.plus), *bonuses)
        dice = Dice(dice.count, dice.sides)
    multiplier = None
    for term in terms(scene, attack, hooks.MULTIPLIER):
        if multiplier is None or term.value > multiplier.value:
            multiplier = term
    reductions = terms(scene, attack, hooks.REDUCTION)
    return DamageFormula(dice, multiplier, bonuses, total(bonuses), reductions, max(0, total(reductions)))
