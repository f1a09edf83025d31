"""What the other hand holds: a second weapon, the same weapon, or a torch."""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Modifier, Turn
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.base.effects import log_handling
from outflank.core.rules.base.grid import holds_torch
from outflank.core.rules.base.hand_actions import HandAction
from outflank.core.rules.base.styles import in_both_hands, off_hand_blow
from outflank.core.rules.powers.targets import after_resisting
from outflank.core.rules.sources import ULTRABLUE
from outflank.core.rules.ultrablue.core import wounding_crit

TURNS_ABLAZE = 2

PACKET = Packet(
    "off-hand",
    "The off hand",
    ULTRABLUE,
    needs="ultrablue",
    gist="A second weapon, a two-handed grip or a torch is worth something.",
)

TWO_WEAPONS = PACKET.rule(
    "off-hand.two-weapons",
    "Two weapons",
    "A weapon in each hand is +1 to hit. If they differ, the d20 says which one strikes: one on odd rolls, the "
    "other on even.",
    "It is still one attack, and both weapons must reach. Even rolls are the main hand's, and only the weapon "
    "that strikes brings its trait and its plus. A fighter who loses the main weapon fights on with the other. "
    "This takes the place of the dual-wield option.",
    crib="Two weapons: +1; even rolls main hand, odd rolls off hand",
    replaces=("options.dual-wield",),
)
TWO_HANDED = PACKET.rule(
    "off-hand.two-handed",
    "Both hands",
    "A weapon in both hands deals +1.",
    "That is in melee, for any two-handed weapon, and for a sword, axe, mace or spear gripped that way.",
    crib="Both hands: +1 damage in melee",
)
TORCH = PACKET.rule(
    "off-hand.torch",
    "Torch",
    "A torch gives light, and whoever takes a Crit from its bearer is set alight on 1 to 5 on a d6.",
    "It takes a melee blow struck for damage, and a torch is not a second weapon. The flames deal 1d6 as each of "
    "the victim's next two turns begins (in a four-step round, its turns to move), unless it spends an action on "
    "beating them out. Those immune to fire never catch.",
    crib="Torch: after a Crit, alight on 1–5 for 1d6, twice",
)


TORCH.condition("ablaze", settable=False)


def _paired(scene: Scene, attack: Attack) -> bool:
    figure = attack.attacker
    if not (attack.melee and attack.weapon and figure.weapon and figure.off_hand) or holds_torch(scene, figure):
        return False
    kinds = (scene.rules.weapons[held.kind] for held in (figure.weapon, figure.off_hand))
    if in_both_hands(attack) or any(kind.hands == 2 for kind in kinds):
        return False
    return scene.reaches(figure, attack.target, off_hand_blow(scene, attack).span)


@TWO_WEAPONS.on(hooks.TO_HIT)
def two_weapons(scene: Scene, attack: Attack) -> Modifier | None:
    return TWO_WEAPONS.modifier(1) if _paired(scene, attack) else None


@TWO_WEAPONS.on(hooks.ON_ODD_ROLL)
def other_hand(scene: Scene, attack: Attack) -> Attack | None:
    different = attack.attacker.weapon != attack.attacker.off_hand
    return off_hand_blow(scene, attack) if different and _paired(scene, attack) else None


@TWO_WEAPONS.on(hooks.AFTER_ACTION)
def change_hands(step: Step, actor: int) -> None:
    for figure in step.scene.figures if step.scene.fighting else ():
        if figure.off_hand and not figure.weapon and figure.able and not holds_torch(step.scene, figure):
            step.change(figure.id, weapon=figure.off_hand, off_hand=None)
            log_handling(step, figure, "fights on with", figure.off_hand, TWO_WEAPONS.id)


@TWO_HANDED.on(hooks.DAMAGE_BONUS)
def two_handed(scene: Scene, attack: Attack) -> Modifier | None:
    return TWO_HANDED.modifier(1) if attack.melee and in_both_hands(attack) else None


@TORCH.on(hooks.AFTER_BLOW)
def set_alight(step: Step, blow: Blow) -> None:
    attacker, target = blow.attack.attacker, step[blow.attack.target.id]
    catches = target.standing and "fire" not in target.immune
    if wounding_crit(blow) and blow.attack.melee and catches and holds_torch(step.scene, attacker):
        rolled = step.roll(Roll(D6, f"{target.name} catches fire", TORCH.id, attacker.id, bands=(1, 6), most=5))
        if rolled < 6:
            step.condition(target.id, "ablaze")
            step.mark(target.id, "flames", count=TURNS_ABLAZE, rounds=None)
        result = "catches fire" if rolled < 6 else "does not catch fire"
        step.log(
            "fire",
            f"{target.name} {result}: {rolled} on 1d6.",
            TORCH.id,
            attacker.id,
            target.id,
            public=f"{target.name} {result}.",
            named=(target.id,),
        )


def _put_out(step: Step, id: int) -> None:
    step.condition(id, "ablaze", on=False)
    step.unmark(id, "flames")


@TORCH.on(hooks.TURN_BEGINS)
def burn(step: Step, turn: Turn) -> None:
    for figure in step.scene.figures if "move" in turn.allows else ():
        # A double move gives a figure two such turns, but it burns only once.
        if "ablaze" in figure.conditions and figure.standing and turn.includes(figure) and not figure.mark("burnt"):
            step.mark(figure.id, "burnt")
            rolled = step.roll(Roll(D6, f"{figure.name} burns", TORCH.id, figure.id))
            rolled = after_resisting(step.scene, figure, "fire", rolled, 1)
            step.hurt(figure.id, rolled, (TORCH.id,), " from the flames (1d6)", damage_type="fire")
            step.mark(figure.id, "flames", count=figure.tally("flames") - 1, rounds=None)
            if figure.tally("flames") <= 1 or step[figure.id].down:
                _put_out(step, figure.id)
                if step[figure.id].standing:
                    step.announce("fire", f"The flames on {figure.name} die out.", TORCH.id, figure.id)


class PutOut(HandAction):
    name = "put-out"

    def label(self, scene: Scene, action: Action) -> str:
        return "Beat out the flames"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return "ablaze" in figure.conditions

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return None if self.suits(scene, figure) else TORCH.says(f"{figure.name} is not on fire")

    def perform(self, step: Step, action: Action) -> None:
        self.pay(step, action.figure)
        _put_out(step, action.figure)
        step.announce("fire", f"{step[action.figure].name} beats out the flames.", TORCH.id, action.figure)


TORCH.verb(PutOut)
