"""What a natural 1 does: notches, snapped strings and lost balance."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.dice import D20, Dice
from outflank.core.model.figure import AppliedCondition, Figure
from outflank.core.model.gear import spoken
from outflank.core.model.requests import Roll
from outflank.core.rules.base.effects import log_handling, rework_weapon
from outflank.core.rules.base.hand_actions import HandAction
from outflank.core.rules.evade.gear import NOTCH, OFF_BALANCE, STRING, gear_saves


@NOTCH.on(hooks.TO_HIT)
@NOTCH.on(hooks.DAMAGE_BONUS)
def notched(scene: Scene, attack: Attack) -> Modifier | None:
    return NOTCH.modifier(-attack.weapon.notches) if attack.weapon else None


@NOTCH.on(hooks.AFTER_BLOW)
def notch(step: Step, blow: Blow) -> None:
    attack, weapon = blow.attack, blow.attack.weapon
    if blow.natural != 1 or weapon is None or not attack.melee:
        return
    owner, dice = attack.attacker, step.scene.rules.one(hooks.WEAPON_DICE)(step.scene, attack)
    if gear_saves(step, owner, weapon, "paralysis", NOTCH.id):
        return
    notches = weapon.notches + 1
    if notches < dice.count * dice.sides + dice.plus + weapon.plus:
        rework_weapon(step, attack, replace(weapon, notches=notches))
        fate = f"is notched: −{notches} to hit and damage"
    else:
        rework_weapon(step, attack, replace(weapon, notches=0, count=weapon.count - 1) if weapon.count > 1 else None)
        fate = "is ruined"
    step.log(
        "gear",
        f"{owner.name}’s {weapon} {fate}.",
        NOTCH.id,
        owner.id,
        public=f"{owner.name}’s {spoken(weapon.kind)} is damaged.",
    )


@STRING.on(hooks.AFTER_BLOW)
def snap(step: Step, blow: Blow) -> None:
    attack = blow.attack
    if blow.natural == 1 and attack.mode == "shot" and attack.weapon:
        rework_weapon(step, attack, replace(attack.weapon, unstrung=True))
        step.log(
            "gear",
            f"The string of {attack.attacker.name}’s {attack.weapon} snaps.",
            STRING.id,
            attack.attacker.id,
            public=f"The string of {attack.attacker.name}’s {spoken(attack.weapon.kind)} snaps.",
        )


@STRING.on(hooks.FORBID_ATTACK)
def no_string(scene: Scene, attack: Attack) -> Reason | None:
    return STRING.says("The string has snapped") if attack.weapon and attack.weapon.unstrung else None


@STRING.on(hooks.TAG)
def string_tag(scene: Scene, figure: Figure) -> Reason | None:
    return STRING.says("string snapped") if figure.weapon and figure.weapon.unstrung else None


class Restring(HandAction):
    name = "restring"
    cost = "round"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return figure.weapon is not None and figure.weapon.unstrung

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return None if self.suits(scene, figure) else STRING.says("No string is broken")

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        assert figure.weapon is not None
        self.pay(step, figure.id)
        step.change(figure.id, weapon=replace(figure.weapon, unstrung=False))
        log_handling(step, figure, "restrings", figure.weapon, STRING.id)


STRING.verb(Restring)


@OFF_BALANCE.on(hooks.AFTER_BLOW)
def stumble(step: Step, blow: Blow) -> None:
    attack, figure = blow.attack, blow.attack.attacker
    if blow.natural != 1 or not (attack.mode == "thrown" or (attack.melee and attack.weapon is None)):
        return
    dexterity = 10 if figure.monster else figure.score("dex")
    why = f"{figure.name} stays on balance with {dexterity} or less"
    rolled = step.roll(Roll(D20, why, OFF_BALANCE.id, figure.id, bands=(1, dexterity + 1), most=dexterity))
    if rolled > dexterity:
        step.apply(figure.id, AppliedCondition("off-balance", rounds=2, rule=OFF_BALANCE.id))
    result = "is off balance" if rolled > dexterity else "stays steady"
    step.log(
        "condition",
        f"{figure.name} {result}: {rolled} against DEX {dexterity}.",
        OFF_BALANCE.id,
        figure.id,
        public=f"{figure.name} {result}.",
    )


@OFF_BALANCE.on(hooks.DEFENCE)
def no_dexterity(scene: Scene, attack: Attack) -> Modifier | None:
    target = attack.target
    if "off-balance" not in target.conditions or target.ac is not None or scene.defenseless(target):
        return None
    return OFF_BALANCE.modifier(-max(0, target.bonus("dex")))


@OFF_BALANCE.on(hooks.INITIATIVE)
def late(step: Step, figure: Figure) -> Modifier | None:
    if "off-balance" not in figure.conditions:
        return None
    return OFF_BALANCE.modifier(
        -step.roll(Roll(Dice(1, 4), f"Initiative lost by {figure.name}", OFF_BALANCE.id, figure.id))
    )
