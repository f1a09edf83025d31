"""What Price Glory, packet 11: armor, kit and shields."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, shield_counts
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Modifier, titled
from outflank.core.model.figure import Figure
from outflank.core.model.gear import spoken
from outflank.core.model.requests import Choice
from outflank.core.rules.base.base import stated_defence
from outflank.core.rules.glory import classic
from outflank.core.rules.sources import GLORY

GEAR_SAVE = 16

PACKET = Packet(
    "armor",
    "Armor",
    GLORY,
    needs="classic",
    gist="Armor comes in pieces and soaks up critical hits. A shield covers only the front.",
)

TYPES = PACKET.rule(
    "armor.types",
    "Body armor",
    "Leather is AC 8, lamellar 7, chain 6, bronze plate 5 and plate 4. Chain and bronze plate absorb 1, and plate 2.",
    "No armor is AC 9.",
)
KIT = PACKET.rule(
    "armor.kit",
    "Full kit",
    "Wearing a helmet, greaves and bracers all at once improves AC by 1.",
)
SHIELD = PACKET.rule(
    "armor.shield",
    "Shield",
    "A shield improves AC by 1 in melee and by 2 against missiles, but it covers the front arc alone.",
    crib="Shield: front only; +1 AC, or +2 against missiles",
)
ABSORB = PACKET.rule(
    "armor.absorb",
    "Absorb",
    "Armor soaks up part of the bonus damage of a critical hit, and never any other damage. Every magic "
    "plus absorbs 1 more, except on leather, which absorbs nothing.",
    crib="Absorb: chain and bronze take 1 off critical damage, plate 2",
)
DAMAGE = PACKET.rule(
    "armor.damage",
    "Armor damage",
    "After a critical hit the armor must roll 16 or more on a d20, adding its plus. If it fails, magic armor "
    "drops a plus and plain armor is damaged until it is mended. The referee may let a piece of kit take "
    "the damage instead.",
    "Every critical hit calls for the save, unless a shield took it. Damaged armor is 1 AC worse, absorbs "
    "nothing and saves no more. A damaged piece of kit ends the kit's bonus.",
    crib="Armor saves: on 16+ after a critical, or is damaged",
)


@TYPES.on(hooks.DEFENCE, instead_of=classic.armor_class)
def armor_class(scene: Scene, attack: Attack) -> Modifier | None:
    ac = scene.rules.armors[attack.target.armor.kind].layered_ac
    return stated_defence(TYPES.id, attack.target) or Modifier(TYPES.id, classic.armor_name(attack), 19 - ac)


def full_kit(figure: Figure) -> bool:
    kit = figure.kit
    helmet = "helmet" in kit or "great-helm" in kit
    return helmet and "greaves" in kit and "bracers" in kit and not figure.damaged_kit


@KIT.on(hooks.DEFENCE)
def kit(scene: Scene, attack: Attack) -> Modifier | None:
    return KIT.modifier(1) if attack.target.ac is None and full_kit(attack.target) else None


@SHIELD.on(hooks.SHIELD_BARRED)
def front_only(scene: Scene, attack: Attack) -> bool:
    return attack.arc != "front"


@SHIELD.on(hooks.DEFENCE, instead_of=classic.shield)
def shield(scene: Scene, attack: Attack) -> Modifier | None:
    return SHIELD.modifier(1 if attack.melee else 2) if shield_counts(scene, attack) else None


@ABSORB.on(hooks.DAMAGE_STAGE)
def absorb(step: Step, blow: Blow) -> None:
    target = blow.attack.target
    if blow.critical and target.ac is None and not target.armor.damaged:
        value = step.scene.rules.armors[target.armor.kind].absorb
        if value is not None:
            blow.adjust(ABSORB.id, -min(blow.critical, max(0, value + target.armor.plus)), "absorbed by armor")


@DAMAGE.on(hooks.DEFENCE)
def damaged_armor(scene: Scene, attack: Attack) -> Modifier | None:
    target = attack.target
    return DAMAGE.modifier(-1, "Damaged armor") if target.armor.damaged and target.ac is None else None


@DAMAGE.on(hooks.TAG)
def damage_tag(scene: Scene, figure: Figure) -> Reason | None:
    pieces = ("armor", *figure.damaged_kit) if figure.armor.damaged else figure.damaged_kit
    return DAMAGE.says(f"{spoken(' and '.join(pieces))} damaged") if pieces else None


@DAMAGE.on(hooks.AFTER_BLOW)
def call_for_save(step: Step, blow: Blow) -> None:
    target = blow.attack.target
    at_risk = target.ac is None and target.armor.worn and not target.armor.damaged
    if blow.critical is not None and blow.wounds and at_risk:
        step.then(Action("armor-save", target.id))


@DAMAGE.task("armor-save")
def armor_save(step: Step, action: Action) -> None:
    figure = step[action.figure]
    armor = figure.armor
    if step.check(figure.id, DAMAGE.id, f"{figure.name}’s armor save", GEAR_SAVE - armor.plus):
        return
    pieces = [piece for piece in figure.kit if piece not in figure.damaged_kit and figure.standing]
    options = (*(titled(spoken(piece)) for piece in pieces), titled(str(armor)))
    question = f"{figure.name}’s armor fails its save. What is damaged?"
    chosen = step.choose(Choice(figure.id, DAMAGE.id, question, options)) if pieces else 0
    if chosen < len(pieces):
        step.change(figure.id, damaged_kit=(*figure.damaged_kit, pieces[chosen]))
        text = f"The damage falls on {figure.name}’s {spoken(pieces[chosen])}."
    elif armor.plus > 0:
        worn = step.change(figure.id, armor=replace(armor, plus=armor.plus - 1)).armor
        text = f"{figure.name}’s armor loses a plus, and is now {worn}."
    else:
        step.change(figure.id, armor=replace(armor, damaged=True))
        text = f"{figure.name}’s armor is damaged."
    step.log("gear", text, DAMAGE.id, figure.id, public=f"{figure.name}’s armor takes harm.")
