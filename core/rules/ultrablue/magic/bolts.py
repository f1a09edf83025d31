"""Bolts, plain and elemental."""

from typing import Final

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Grade
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Timing
from outflank.core.model.dice import D6, Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.base.styles import Style
from outflank.core.rules.powers.zones import silence_refusal
from outflank.core.rules.ultrablue.magic.packet import BOLT, ELEMENT, is_wizard, slots_left

RANGE: Final = 60
CRIT_DAMAGE = 10
_DICE = {Grade.GLANCE: D6, Grade.HIT: Dice(2, 4)}


class Bolt(Style):
    name = "bolt"
    gist = "1 slot"
    timing: tuple[Timing, ...] = ("magic",)
    furthest = RANGE // 5
    slots = 1

    def shape(self, scene: Scene, attack: Attack) -> Attack:
        called, element = self.name.replace("-", " "), self.name.removesuffix("-bolt")
        return attack.changed(mode="spell", weapon=None, kind=None, exact=0, called=called, damage_type=element)

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return is_wizard(figure)

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        return True

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if not is_wizard(figure):
            return self.rule.says("Needs a magic-user or an elf")
        if slots_left(figure) < self.slots:
            return self.rule.says("Needs a slot" if self.slots == 1 else f"Needs {self.slots} slots")
        return silence_refusal(scene, figure)

    def unfit(self, scene: Scene, attack: Attack) -> str:
        feet = scene.range_to(attack.attacker, attack.target.at, attack.target.size)
        return f"{feet} ft away, and a bolt flies {RANGE} ft" if feet > RANGE else ""

    def perform(self, step: Step, action: Action) -> None:
        step.change(action.figure, slots_used=step[action.figure].slots_used + self.slots)
        super().perform(step, action)


BOLT.verb(Bolt)


@BOLT.on(hooks.DAMAGE_STAGE)
def bolt_damage(step: Step, blow: Blow) -> None:
    if blow.attack.mode != "spell":
        return
    caster, dice = blow.attack.attacker, _DICE.get(blow.grade)
    blow.amount = step.roll(Roll(dice, f"Bolt by {caster.name}", BOLT.id, caster.id)) if dice else CRIT_DAMAGE
    blow.working, blow.rules = f"{blow.amount} on {dice}" if dice else "a bolt's full force", (BOLT.id,)


class ElementalBolt(Bolt):
    gist = "2 slots"
    slots = 2


class FireBolt(ElementalBolt):
    name = "fire-bolt"


ELEMENT.verb(FireBolt)


class ColdBolt(ElementalBolt):
    name = "cold-bolt"


ELEMENT.verb(ColdBolt)


class ElectricityBolt(ElementalBolt):
    name = "electricity-bolt"


ELEMENT.verb(ElectricityBolt)


class ForceBolt(ElementalBolt):
    name = "force-bolt"


ELEMENT.verb(ForceBolt)


@BOLT.on(hooks.DAMAGE_NOTE)
def bolt_note(scene: Scene, attack: Attack) -> Reason | None:
    glances = scene.rules.one(hooks.GRADE)(2, 0, 1) is Grade.GLANCE
    grades = "Glance 1d6, Hit 2d4, Crit 10" if glances else "2d4, or 10 on a natural 20"
    return BOLT.says(grades) if attack.mode == "spell" else None
