"""Resolving one attack: the roll, its grade, the damage and what follows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import (
    Attack,
    AttackOdds,
    DamageFormula,
    Grade,
    attack_for,
    attack_odds,
    damage_formula,
    refuse_attack,
    total,
)
from outflank.core.engine.step import Step, resisted
from outflank.core.model.battle import Action, AttackKind, Modifier
from outflank.core.model.dice import D20, signed
from outflank.core.model.requests import Roll

STRIKE: Final = "strike"  # spends one of the figure's attacks
FREE_STRIKE: Final = "free-strike"
BLOW: Final = "blow"

_FROM: Final = {"front": "", "flank": " from the flank", "rear": " from behind"}
_KINDS: Final[dict[Grade, AttackKind]] = {
    Grade.MISS: "miss",
    Grade.GLANCE: "glance",
    Grade.HIT: "hit",
    Grade.CRIT: "crit",
}
_VERBS: Final = {Grade.MISS: "misses", Grade.GLANCE: "glances", Grade.HIT: "hits", Grade.CRIT: "hits"}


class Blow:
    """An attack as it passes down the damage stages, each of which may change it."""

    def __init__(self, odds: AttackOdds, formula: DamageFormula, natural: int, grade: Grade) -> None:
        self.odds = odds
        self.attack: Attack = odds.attack
        self.formula = formula
        self.natural = natural  # 0 when no roll was needed
        self.grade = grade
        self.amount = 0
        self.critical: int | None = None  # the bonus damage in the amount, if it is a critical hit
        self.working = ""  # how the amount came about, for the log
        self.rules: tuple[str, ...] = ()
        self.stopped = False  # blocked, parried or shrugged off, and so no hit at all
        self.shrugged_off = False  # it struck a figure that it cannot harm
        self.negated = False  # still a hit, but it wounds nobody
        self.touches = False  # it deals no damage, but reaches its target with whatever it carries

    @property
    def landed(self) -> bool:
        """Whether the blow hit, and was not blocked or parried."""
        return self.grade >= Grade.HIT and not self.stopped

    @property
    def wounds(self) -> bool:
        """Whether what needs a wound, such as a critical's effects, can follow from it."""
        return self.landed and not self.negated

    @property
    def missed(self) -> bool:
        """Whether the roll failed to hit. A Glance counts as a miss."""
        return self.grade < Grade.HIT

    def deal(self, step: Step, rule: str, rolled: int, least: int, unrolled: str = "") -> None:
        """Sets the amount from what the dice gave, with the multiplier and the bonuses.

        `unrolled` says when the dice count as that without being rolled, such as "on a Glance".
        """
        formula = self.formula
        amount = rolled * formula.times + formula.bonus
        self.amount = max(least, amount)
        if step.worded:
            parts = [f"{formula.dice} does {rolled} {unrolled}" if unrolled else f"{rolled} on {formula.dice}"]
            if formula.soak:
                less = f"less {formula.soak}{' a die' * (formula.dice.count > 1)} for armor"
                parts = [f"{formula.dice} {less} {f'does {rolled} {unrolled}' if unrolled else f'leaves {rolled}'}"]
            if formula.multiplier:
                parts.append(f"×{formula.times} for {_plain(formula.multiplier.label)}")
            parts += [f"{signed(term.value)} for {_plain(term.label)}" for term in formula.bonuses if term.value]
            self.working = ", ".join(parts) + f", but at least {least}" * (amount < least)
        if step.narrating:
            cited = [rule, formula.multiplier.rule] if formula.multiplier else [rule]
            for term in formula.bonuses + formula.reductions:
                cited.append(term.rule)
            self.rules = tuple(cited)

    def adjust(self, rule: str, by: int, why: str) -> None:
        """Adds to the amount, and records the rule and the reason for the log."""
        if by:
            self.amount += by
            self.working += f", {signed(by)} {why}"
            self.rules += (rule,)

    def damage_roll(self, rule: str) -> Roll:
        """The request for the blow's damage dice."""
        attacker = self.attack.attacker
        return Roll(self.formula.dice, f"Damage by {attacker.name}", rule, attacker.id, soak=self.formula.soak)


def _plain(label: str) -> str:
    """A label as it reads in mid-sentence: without its aside, and with no capital unless all are."""
    label = label.partition(" (")[0]
    return label if label[:2].isupper() else label[:1].lower() + label[1:]


def summed(modifiers: Iterable[Modifier]) -> str:
    """Some modifiers as the terms of a sum, such as " + 2 rear − 1 cover"."""
    return "".join(
        f" {'+' if term.value > 0 else '−'} {abs(term.value)} {_plain(term.label)}" for term in modifiers if term.value
    )


def strike(step: Step, action: Action) -> None:
    """Spends an attack unless it is free, faces the target and queues the blow.

    An attack that is no longer possible is dropped, and stays unspent.
    """
    assert action.target is not None
    if refuse_attack(step.scene, attack_for(step.scene, action)):
        return
    if action.name == STRIKE:
        step.spend(action.figure, attacks=1)
    step.face(action.figure, action.target)
    for replaces in step.scene.rules[hooks.REPLACES_BLOW] if action.name == STRIKE else ():
        if instead := replaces(step.scene, action):
            step.then(instead)
            return
    step.then(replace(action, name=BLOW))


def resolve_blow(step: Step, action: Action) -> None:
    """Resolves one attack: rolls to hit, deals any damage and runs `AFTER_BLOW`."""
    scene = step.scene
    # Exact odds run this step once for each outcome, from the same scene.
    found: tuple[AttackOdds, DamageFormula, Roll] | None = scene.memo.get(action)
    if found is None:
        if action.target is None or not scene[action.target].standing:
            return
        attack = attack_for(scene, action)
        odds = attack_odds(scene, attack)
        why = f"{attack.attacker.name} attacks {attack.target.name}"
        need, bands = odds.hit_table.need, odds.hit_table.bands
        roll = Roll(D20, why, "base.attack-bonus", action.figure, need, bands=bands)
        found = scene.memo[action] = odds, damage_formula(scene, attack), roll
    odds, formula, roll = found

    natural = 0 if odds.no_roll else step.roll(roll)
    grade = odds.hit_table.grades[natural - 1] if natural else Grade.HIT
    step.odds = odds
    if natural % 2 and odds.on_odd:
        odds = odds.on_odd
        formula = damage_formula(scene, odds.attack)
    blow = Blow(odds, formula, natural, grade)
    step.hit = grade >= Grade.HIT
    if step.narrating:
        _narrate(step, blow)
    if grade is not Grade.MISS:
        _wound(step, blow)
    for follow in scene.rules.in_style(hooks.AFTER_BLOW, blow.attack.style):
        follow(step, blow)


def _wound(step: Step, blow: Blow) -> None:
    """Takes a blow that did not miss through the damage hooks, and hurts its target unless one prevents that."""
    rules = step.scene.rules
    attack = blow.attack
    for answer in rules[hooks.BEFORE_DAMAGE]:
        answer(step, blow)
        if blow.stopped:
            return
    if attack.exact is None and blow.formula.harmless:
        if attack.power or attack.attacker.powers:
            for stage in rules[hooks.BEFORE_WOUND]:  # a shield can still take it
                stage(step, blow)
        else:
            step.wound(attack.target.id, 0, ("base.harmless",), " (a harmless attack)", attack.attacker.id)
        blow.touches, blow.negated = not blow.negated, True
        return
    if attack.exact is None:
        rules.one(hooks.DAMAGE)(step, blow)
    elif blow.landed:
        blow.amount, blow.working = attack.exact, attack.arms
    for stage in rules[hooks.DAMAGE_STAGE]:
        stage(step, blow)
    types = attack.damage_types
    for term in resisted(step.scene, attack.target, blow.amount, types):
        blow.adjust(term.rule, term.value, f"as it is {term.label}")
    for stage in rules[hooks.BEFORE_WOUND]:
        stage(step, blow)
        if blow.negated:
            return
    if attack.exact is None or blow.amount or blow.rules:
        verb = rules.verbs.get(attack.style)
        cited = blow.rules or ((verb.rule.id,) if verb else ())
        step.wound(attack.target.id, blow.amount, cited, f" ({blow.working})", attack.attacker.id, types)


def _narrate(step: Step, blow: Blow) -> None:
    """Logs a blow's roll to hit."""
    odds, attack = blow.odds, blow.attack
    cited = [odds.no_roll.rule] if odds.no_roll else [term.rule for term in odds.to_hit + odds.defence]
    step.log(
        _KINDS[blow.grade],
        _roll_text(blow, total(odds.defence)) if step.worded else "",
        tuple(cited),
        attack.attacker.id,
        attack.target.id,
        amount=blow.natural,
        hits_in_20=(step.odds or odds).hits,
        public="",
    )
    if step.worded:
        step.amend(own=_roll_text(blow, None))


def _roll_text(blow: Blow, defence: int | None) -> str:
    """The log line for a blow's roll to hit, which says what was needed if that is given."""
    odds, attack = blow.odds, blow.attack
    where = _FROM[attack.arc] + (" at reach" if attack.melee and attack.squares > 1 else "")
    arms = f"thrown {attack.arms}" if attack.mode == "thrown" else attack.arms
    working = odds.no_roll.text.lower() if odds.no_roll else roll_working(blow.natural, odds.to_hit, defence)
    return f"{attack.attacker.name} {_VERBS[blow.grade]} {attack.target.name}{where} ({arms}): {working}."


def roll_working(natural: int, modifiers: tuple[Modifier, ...], defence: int | None) -> str:
    """The arithmetic of a roll to hit in words, such as "11 + 2 rear = 13, needed 13"."""
    if natural in (1, 20):
        return f"a natural {natural}"
    terms = summed(modifiers)
    rolled = f"{natural}{terms} = {natural + total(modifiers)}" if terms else str(natural)
    return rolled if defence is None else f"{rolled}, needed {defence}"
