"""Special blows in melee."""

from collections.abc import Iterable

from msgspec.structs import replace

from outflank.core.board.squares import FLANK_FROM, bearing, off_ahead
from outflank.core.engine.attack import Attack, attack_for, refuse_attack
from outflank.core.engine.blow import BLOW, Blow
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step, can_harm
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.rules.base import effects
from outflank.core.rules.base.styles import Style, in_both_hands, off_hand_blow
from outflank.core.rules.glory.options.packet import PACKET

SWEPT = 3

FEINT = PACKET.rule(
    "options.feint",
    "Feint",
    "Trade 1 damage for +1 to hit.",
    "A melee option is the whole action, so there is only one a round. A monster feints with all of its routine, "
    "and makes any other option once.",
    crib="Feint: +1, and −1 damage",
)
KICK = PACKET.rule(
    "options.kick",
    "Kick",
    "A kick is at +2, and deals 1.",
    "A kick, a slam or a head butt needs an adjacent target, takes nothing from the weapon in hand, and deals "
    "exactly what it says.",
    crib="Kick: +2, for 1 damage",
)
SLAM = PACKET.rule(
    "options.slam",
    "Shield slam",
    "A blow with the shield is at +3, deals 1, and drives a man-sized enemy 5 ft back.",
    "A wall or a figure behind it stops the push, and being pushed gives nobody a free attack.",
    crib="Shield slam: +3, for 1 damage and a push",
)
HEAD_BUTT = PACKET.rule(
    "options.head-butt",
    "Head butt",
    "A man-sized humanoid can be butted at −1. Unless it saves against poison, it loses its next attack.",
    "It deals no damage. The attack lost is never a free one, and a second butt before then costs no more. "
    "It does nothing to a figure that a plain bludgeon cannot harm.",
    crib="Head butt: −1; save against poison or lose an attack",
)
DISARM = PACKET.rule(
    "options.disarm",
    "Disarm",
    "An attack at −2 that deals no damage, but the target lets go of its weapon unless it saves against poison.",
    "The weapon falls in the target's square.",
    crib="Disarm: −2; save against poison or drop the weapon",
)
DUAL_WIELD = PACKET.rule(
    "options.dual-wield",
    "Two weapons",
    "Strike once with each hand's weapon, both at −3.",
    crib="Two weapons: an attack with each at −3",
)
SUNDER = PACKET.rule(
    "options.sunder",
    "Sunder",
    "A great swing with a two-handed weapon has +1 to hit and +1 damage, and forfeits the next attack.",
    "It is the attacker's own next attack that is lost, whether this one hits or not.",
    crib="Sunder: +1 to hit and damage; lose the next attack",
)
SWEEP = PACKET.rule(
    "options.sweep",
    "Sweep",
    "A two-handed weapon can be swung at as many as three enemies, at −3.",
    "The attacker faces its target. The others must be in front and within the weapon's range, those most "
    "nearly ahead first, and each gets its own roll.",
    crib="Sweep: −3, at up to three in front",
)


class Feint(Style):
    name = "feint"
    gist = "−1 damage"
    to_hit = 1
    damage = -1

    def strikes(self, scene: Scene, figure: Figure) -> int:
        return figure.routine


FEINT.verb(Feint)


class Kick(Style):
    name = "kick"
    gist = "1 damage"
    to_hit = 2
    exact: int | None = 1
    armed = False


KICK.verb(Kick)


class Slam(Style):
    name = "slam"
    gist = "1 damage"
    to_hit = 3
    exact: int | None = 1
    armed = False

    def unfit(self, scene: Scene, attack: Attack) -> str:
        return "" if attack.attacker.shield else "Needs a shield"

    def follow(self, step: Step, blow: Blow) -> None:
        attacker, target = blow.attack.attacker, blow.attack.target
        if blow.landed and target.size == 1 and effects.drive_back(step, attacker.id, target.id, SLAM.id):
            step.effects += ("pushes it",)


SLAM.verb(Slam)


class HeadButt(Style):
    name = "head-butt"
    to_hit = -1
    exact: int | None = 0
    armed = False

    def unfit(self, scene: Scene, attack: Attack) -> str:
        return "" if attack.target.humanoid and attack.target.size == 1 else "Needs a man-sized humanoid"

    def follow(self, step: Step, blow: Blow) -> None:
        target = blow.attack.target
        if not blow.landed:
            return
        if not can_harm(step.scene, target, blow.attack.damage_types):
            step.announce("condition", f"The butt does {target.name} no harm.", HEAD_BUTT.id, target=target.id)
        elif not step.save(target.id, "poison", HEAD_BUTT.id):
            step.change(target.id, attacks_owed=1)
            step.effects += ("stuns",)
            step.announce(
                "condition", f"{target.name} reels, and will lose its next attack.", HEAD_BUTT.id, target=target.id
            )


HEAD_BUTT.verb(HeadButt)


class Disarm(Style):
    name = "disarm"
    to_hit = -2
    exact: int | None = 0

    def unfit(self, scene: Scene, attack: Attack) -> str:
        return "" if attack.target.weapon else f"{attack.target.name} holds no weapon"

    def follow(self, step: Step, blow: Blow) -> None:
        if blow.landed and not step.save(blow.attack.target.id, "poison", DISARM.id):
            effects.disarm(step, blow.attack.target.id, DISARM.id)
            step.effects += ("drops it",)


DISARM.verb(Disarm)


class DualWield(Style):
    name = "dual-wield"
    gist = "two attacks"
    to_hit = -3

    def shape(self, scene: Scene, attack: Attack) -> Attack:
        second = attack.number == 1 and attack.attacker.off_hand
        return (off_hand_blow(scene, attack) if second else attack).changed(mode="melee")

    def unfit(self, scene: Scene, attack: Attack) -> str:
        return "" if attack.kind and attack.kind.hands == 1 and attack.attacker.off_hand else "Needs two weapons"

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        return super().refuse(scene, action) or super().refuse(scene, replace(action, number=1))

    def strikes(self, scene: Scene, figure: Figure) -> int:
        return 2


DUAL_WIELD.verb(DualWield)


class TwoHanded(Style):
    def unfit(self, scene: Scene, attack: Attack) -> str:
        return "" if in_both_hands(attack) else "Needs a two-handed weapon"


class Sunder(TwoHanded):
    name = "sunder"
    gist = "+1, but loses the next"
    to_hit = 1
    damage = 1

    def perform(self, step: Step, action: Action) -> None:
        super().perform(step, action)
        if step.scene.fighting:
            step.change(action.figure, attacks_owed=1)


SUNDER.verb(Sunder)


class Sweep(TwoHanded):
    name = "sweep"
    gist = "up to three enemies"
    to_hit = -3

    def _ahead(self, scene: Scene, figure: Figure, target: Figure) -> list[int]:
        """The ids of the target and then of the other enemies in front once it is faced, most nearly ahead first."""
        middle, facing = figure.centre, bearing(figure.centre, target.centre)
        others = [enemy for enemy in scene.near(figure, 2, hostile=True) if enemy.able and enemy.id != target.id]
        angles = {enemy.id: off_ahead(middle, facing, enemy.centre) for enemy in others}
        return [target.id, *sorted((id for id in angles if angles[id] < FLANK_FROM), key=angles.__getitem__)]

    def also_strikes(self, scene: Scene, figure: Figure, target: Figure) -> Iterable[int]:
        return [id for id in self._ahead(scene, figure, target) if scene.reaches(figure, scene[id])][1:SWEPT]

    def perform(self, step: Step, action: Action) -> None:
        assert action.target is not None
        step.spend(action.figure, action=True)
        step.face(action.figure, action.target)
        scene = step.scene
        ahead = self._ahead(scene, step[action.figure], step[action.target])
        blows = [replace(action, name="sweep-on", style=self.name, target=id) for id in ahead]
        step.then(*[blow for blow in blows if not refuse_attack(scene, attack_for(scene, blow))][:SWEPT])


SWEEP.verb(Sweep)


@SWEEP.task("sweep-on")
def sweep_on(step: Step, action: Action) -> None:
    """Queues a sweep's next blow, unless an earlier one has broken the weapon or drawn a fatal riposte."""
    attack = attack_for(step.scene, action)
    if in_both_hands(attack) and not refuse_attack(step.scene, attack):
        step.then(replace(action, name=BLOW))
