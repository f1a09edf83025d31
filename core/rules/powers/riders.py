"""Powers that a blow sets off: the attacker's that ride on its hit, and those of the figure that is struck."""

from typing import Final

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import FEET, distance
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Grade, total
from outflank.core.engine.blow import Blow
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier, titled
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.powers.effects import AFFECT, afterwards, answer_attack, comes_off, count_use, show
from outflank.core.rules.powers.lasting import Use
from outflank.core.rules.powers.packet import CHARGE, RIDER, rows_of, rule_of
from outflank.core.rules.powers.regeneration import BURNT
from outflank.core.rules.powers.targets import passes_filters

HITS: Final = "attacks that hit"  # this round, on one victim, a bit for each place in the routine
RUN_UP: Final = "run-up"
HAS_ATTACKED: Final = "has attacked"


def holds_for(attacker: Figure, power: Power) -> bool:
    """Whether the part of a row's test that needs no dice is met."""
    test = power.test
    if test is None:
        return True
    if test.kind == "run":
        return min(attacker.tally(RUN_UP), attacker.spent.feet) >= test.number
    if test.kind == "burnt":
        return attacker.tally(BURNT) > 0
    return test.kind != "first" or attacker.mark(HAS_ATTACKED) is None


def carried_by(scene: Scene, attack: Attack) -> list[Power]:
    """The attacker's rows that can ride on an attack, if it hits well enough."""
    attacker = attack.attacker
    if not attacker.powers or attack.power or attack.exact is not None or attack.damage_type:
        return []
    return [
        each
        for each in rows_of(scene.rules, attacker, "hit")
        if each.rides_on(attack.number) and attack.melee != (each.against == "missile") and holds_for(attacker, each)
    ]


def _well_enough(blow: Blow, power: Power, hits: int, victim: Figure) -> bool:
    test, attack = power.test, blow.attack
    if test is None:
        return True
    if test.kind == "both":
        return all(hits >> place & 1 for place in power.attacks or tuple(range(attack.attacker.routine)))
    if test.kind == "halved":
        return 2 * victim.hp < victim.max_hp and power.condition not in victim.conditions
    if test.kind == "margin":
        margin = blow.natural + total(blow.odds.to_hit) - total(blow.odds.defence)
        return blow.natural == 20 or (blow.natural > 0 and margin >= test.number)
    return test.kind != "natural" or blow.natural >= test.number


def _count_hit(step: Step, attack: Attack) -> int:
    """Notes a hit toward a hug, and returns all this round's on that victim."""
    attacker, target = step[attack.attacker.id], attack.target.id
    earlier = attacker.mark(HITS, target)
    hits = (earlier.count if earlier else 0) | 1 << attack.number
    step.mark(attacker.id, HITS, target, hits)
    return hits


def _carries(blow: Blow) -> bool:
    return blow.landed and (blow.touches or not blow.negated)


@RIDER.on(hooks.AFTER_BLOW)
def ride_on_hit(step: Step, blow: Blow) -> None:
    attack = blow.attack
    attacker, target = attack.attacker, attack.target
    if not attacker.powers:
        return
    if any(each.test and each.test.kind == "first" for each in attacker.powers):
        step.mark(attacker.id, HAS_ATTACKED, rounds=None)
    rows = carried_by(step.scene, attack) if _carries(blow) and step[target.id].standing else []
    hugs = any(each.test and each.test.kind == "both" for each in rows)
    hits, victim = _count_hit(step, attack) if hugs else 0, step[target.id]
    for power in rows:
        rule = rule_of(power).id
        if (
            power.scale != "x2"
            and _well_enough(blow, power, hits, victim)
            and comes_off(step, attacker.id, power, rule)
        ):
            if power.test and power.test.kind == "both":
                step.mark(attacker.id, HITS, target.id)
            count_use(step, attacker.id, power)
            show(
                step, attacker.id, power, rule, f"{attacker.name} uses its {power.called} on {target.name}.", target.id
            )
            use = Use(attacker.id, target.id, replace(power, attacks=(attack.number,)), rule)
            step.then(use.queued(AFFECT, -1))
            afterwards(step, attacker.id, power, rule)


@CONDITIONS.on(hooks.AFTER_BLOW)
def follow_power_attack(step: Step, blow: Blow) -> None:
    """Does what a power with a roll to hit does besides the damage, which the blow has dealt."""
    attack, power = blow.attack, blow.attack.power
    if power and _carries(blow) and (power.does != "damage" or power.modify):
        rest = power if power.does in ("swallow", "heal") else replace(power, damage=None)
        step.then(Use(attack.attacker.id, attack.target.id, rest, rule_of(power).id).queued(AFFECT, -1))


@RIDER.on(hooks.AFTER_BLOW)
def strike_back(step: Step, blow: Blow) -> None:
    attack = blow.attack
    if not attack.target.powers or blow.grade < Grade.HIT or (blow.stopped and not blow.shrugged_off):
        return
    owner = step[attack.target.id]
    for power in rows_of(step.scene.rules, owner, "struck"):
        on_itself = power.does == "spawn" or power.area.shape == "self"
        has_victim = owner.standing if on_itself else attack.melee or power.area.shape == "burst"
        if has_victim and power.is_set_off_by(attack.damage_types):
            answer_attack(step, owner.id, power, attack.attacker.id)


@CHARGE.on(hooks.SETS_OFF)
def note_run_up(step: Step, figure: Figure, path: Path) -> None:
    if figure.powers and path and any(each.test and each.test.kind == "run" for each in figure.powers):
        clear = not step.scene.engagers(figure)
        step.mark(figure.id, RUN_UP, count=FEET * distance(figure.at, 1, path[-1], 1) if clear else 0)


@RIDER.on(hooks.MULTIPLIER)
def double_damage(scene: Scene, attack: Attack) -> Modifier | None:
    for power in carried_by(scene, attack) if attack.attacker.powers else []:
        if power.scale == "x2" and passes_filters(scene, power, attack.target):
            return Modifier(rule_of(power).id, titled(power.called), 2)
    return None
