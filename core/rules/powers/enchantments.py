"""The conditions that spells give, and what those do that `Condition` alone cannot say."""

from typing import Final

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, terms, total
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.english import counted
from outflank.core.model.battle import Modifier
from outflank.core.model.figure import DEFENSELESS, INVISIBLE, Figure
from outflank.core.model.power import Power
from outflank.core.model.requests import Roll
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.powers.lasting import Use, grant, inflict, name_while_it_lasts, rule_behind
from outflank.core.rules.powers.packet import trait_of

SHIELD_AC: Final = 4
SHIELD_AC_FOR_MISSILES: Final = 2
WARD_BROKEN: Final = "ward broken"

CONDITIONS.condition(
    "frightened", forbids=("attacks", "spells"), begins="is too frightened to attack or cast", ends="takes heart again"
)
CONDITIONS.condition("hasted", speed=2.0, begins="moves at double speed")
CONDITIONS.condition("slowed", speed=0.5, begins="moves at half speed")
CONDITIONS.condition(INVISIBLE, to_be_hit=-4, begins="vanishes", ends="can be seen again")
CONDITIONS.condition("calmed", forbids=("attacks",), settable=False, begins="sways, and does not attack")
CONDITIONS.condition("senseless", implies=(DEFENSELESS,), settable=False, begins="falls senseless", ends="comes to")
CONDITIONS.condition("silenced", settable=False, begins="is wrapped in silence")
CONDITIONS.condition("shielded", settable=False)
CONDITIONS.condition("warded", settable=False)
CONDITIONS.condition("mirrored", settable=False, ends="has no more mirror images")


def give_row(step: Step, use: Use) -> None:
    """Gives the victim the row that a power grants, under the name of a condition."""
    power, row = use.power, use.power.grants
    assert row is not None
    name = name_while_it_lasts(step.scene, power)
    length = inflict(step, use, name)
    grant(step, use.victim, replace(row, name=row.name or power.called, during=name))
    use.tell(step, f"is {name}" if power.condition else f"is under the {name}", length)


def give_images(step: Step, use: Use) -> None:
    power, name = use.power, use.power.condition or "mirrored"
    count = max(1, step.roll(Roll(power.count, "Mirror images", use.rule, use.owner)) if power.count else power.amount)
    length = inflict(step, use, name)
    grant(step, use.victim, Power(name=power.called, when="always", does="images", amount=count, during=name))
    use.tell(step, f"has {counted(count, 'mirror image')}", length)


def _images(scene: Scene, figure: Figure) -> Power | None:
    images = trait_of(scene.rules, figure, "images") if figure.powers else None
    return images if images and images.amount else None


@CONDITIONS.on(hooks.BEFORE_DAMAGE)
def hit_an_image(step: Step, blow: Blow) -> None:
    if _images(step.scene, blow.attack.target):
        blow.stopped, step.hit = True, False


@CONDITIONS.on(hooks.WARN)
def warn_of_images(scene: Scene, attack: Attack) -> Reason | None:
    images, target = _images(scene, attack.target), attack.target
    if images is None:
        return None
    words = f"{target.name} has {counted(images.amount, 'mirror image')}, and this only takes one away"
    return Reason(rule_behind(target, images.during), words)


def _lose_an_image(step: Step, figure: Figure, images: Power) -> None:
    left = images.amount - 1
    text = f"One of {figure.name}’s mirror images vanishes, and {left or 'none'} {'are' if left > 1 else 'is'} left."
    step.announce("condition", text, rule_behind(figure, images.during), figure.id)
    step.effects += ("takes an image",)
    if left or not images.during:
        fewer = [replace(each, amount=left) if each is images else each for each in figure.powers]
        step.change(figure.id, powers=tuple([each for each in fewer if each.does != "images" or each.amount]))
    else:
        step.end(figure.id, images.during)


def _is_kept_off_by_wards(figure: Figure) -> bool:
    return "enchanted" in figure.kinds or "construct" in figure.kinds


@CONDITIONS.on(hooks.AFTER_BLOW)
def wear_down(step: Step, blow: Blow) -> None:
    """Takes a mirror image from the target, and breaks the attacker's ward if it struck what that kept off."""
    attack = blow.attack
    if attack.target.powers and (images := _images(step.scene, step[attack.target.id])):
        _lose_an_image(step, step[attack.target.id], images)
    if attack.target.kinds and attack.melee and "warded" in attack.attacker.conditions:
        if _is_kept_off_by_wards(attack.target):
            step.mark(attack.attacker.id, WARD_BROKEN, rounds=None)


@CONDITIONS.on(hooks.FORBID_ATTACK)
def out_of_harms_way(scene: Scene, attack: Attack) -> Reason | None:
    target = attack.target
    if not target.conditions:
        return None
    if INVISIBLE in target.conditions and not attack.melee:
        return Reason(rule_behind(target, INVISIBLE), f"{target.name} is invisible")
    if "warded" in target.conditions and attack.melee and _is_kept_off_by_wards(attack.attacker):
        if not target.mark(WARD_BROKEN):
            return Reason(rule_behind(target, "warded"), f"A ward keeps {attack.attacker.name} off {target.name}")
    return None


@CONDITIONS.on(hooks.DEFENCE)
def shield_spell(scene: Scene, attack: Attack) -> Modifier | None:
    """Makes a shielded figure's defence up to that of the spell's AC."""
    target = attack.target
    if not target.applied or "shielded" not in target.conditions:
        return None
    bare = attack.changed(target=replace(target, conditions=target.conditions - {"shielded"}))
    ac = SHIELD_AC if attack.melee else SHIELD_AC_FOR_MISSILES
    lacking = 19 - ac - total(terms(scene, bare, hooks.DEFENCE))
    return Modifier(rule_behind(target, "shielded"), "Shield spell", lacking) if lacking > 0 else None
