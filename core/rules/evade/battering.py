"""What a natural 20 does to shields and armor, and what mending them costs."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, Shield
from outflank.core.rules.evade.core import armor_left
from outflank.core.rules.evade.gear import ARMOR, REPAIR, gear_saves

GP_A_POINT, DAYS_A_POINT = 25, 3


@ARMOR.on(hooks.AFTER_BLOW)
def batter(step: Step, blow: Blow) -> None:
    target = step[blow.attack.target.id]
    wounded = blow.wounds and blow.amount and target.standing
    if blow.natural == 20 and blow.attack.melee and wounded and target.ac is None:
        step.then(Action("batter", target.id))


@ARMOR.task("batter")
def lose_protection(step: Step, action: Action) -> None:
    figure = step[action.figure]
    shield, armor, left = figure.shield, figure.armor, armor_left(step.scene, figure)
    gear: Armor | Shield
    if shield:
        name, gear, fate = "", shield, "loses a plus" if shield.plus > 0 else "is destroyed"
        after = replace(figure, shield=replace(shield, plus=shield.plus - 1) if shield.plus > 0 else None)
    elif armor.plus > 0:
        name, gear, fate = "" if armor.worn else "magic protection", armor, "loses a plus"
        after = replace(figure, armor=replace(armor, plus=armor.plus - 1, plus_lost=armor.plus_lost + 1))
    elif left:
        name, gear, fate = "", armor, f"now takes off only {left - 1}" if left > 1 else "is wrecked"
        after = replace(figure, armor=replace(armor, wear=armor.wear + 1))
    elif "great-helm" in figure.kit:
        name, gear, fate = "great helm", Armor(), "is destroyed"
        after = replace(figure, kit=tuple(piece for piece in figure.kit if piece != "great-helm"))
    else:
        return
    if not gear_saves(step, figure, gear, "poison", ARMOR.id, name):
        step.change(figure.id, shield=after.shield, armor=after.armor, kit=after.kit)
        public = f"{figure.name}’s {name or replace(gear, plus=0)} is battered."
        step.log("gear", f"{figure.name}’s {name or gear} {fate}.", ARMOR.id, figure.id, public=public)


@ARMOR.on(hooks.TAG)
def wear_tag(scene: Scene, figure: Figure) -> Reason | None:
    if not figure.armor.wear:
        return None
    return ARMOR.says(f"armor −{figure.armor.wear}" if armor_left(scene, figure) else "armor wrecked")


class Bill(NamedTuple):
    gp: int
    days: int
    words: str


def bill(figure: Figure) -> Bill | None:
    armor = figure.armor
    if not (armor.wear or armor.plus_lost):
        return None
    magic = armor.plus > 0 or armor.plus_lost > 0
    gp = GP_A_POINT * armor.wear + (figure.repair_price if magic else 0)
    days = DAYS_A_POINT * (armor.wear + armor.plus_lost)
    if magic and not figure.repair_price:
        price = (f"{gp} gp plus " if gp else "") + "a price for the referee to set"
        return Bill(gp, days, f"{days} days with a magic-user, at {price}")
    return Bill(gp, days, f"{gp} gp and {days} days" + (" with a magic-user" if magic else ""))


@REPAIR.on(hooks.FACT)
def bill_fact(scene: Scene, figure: Figure) -> Reason | None:
    owed = bill(figure)
    return REPAIR.says(f"Repairs: {owed.words}") if owed else None


@REPAIR.on(hooks.FIGHT_ENDS)
def present_the_bill(step: Step) -> None:
    for figure in step.scene.figures:
        if not figure.down and (owed := bill(figure)):
            step.log(
                "bill", f"Repairs for {figure.name}: {owed.words}.", REPAIR.id, figure.id, amount=owed.gp, public=""
            )


class Repair(Verb):
    name = "repair"

    def label(self, scene: Scene, action: Action) -> str:
        return "Repair armor"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return bill(figure) is not None

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if scene.fighting:
            return REPAIR.says("It takes days: go to set-up first")
        return None if bill(figure) else REPAIR.says("Nothing needs mending")

    def perform(self, step: Step, action: Action) -> None:
        figure, owed = step[action.figure], bill(step[action.figure])
        assert owed is not None
        armor = figure.armor
        step.change(figure.id, armor=replace(armor, wear=0, plus=armor.plus + armor.plus_lost, plus_lost=0))
        step.log(
            "bill", f"{figure.name}’s armor is mended: {owed.words}.", REPAIR.id, figure.id, amount=owed.gp, public=""
        )


REPAIR.verb(Repair)
