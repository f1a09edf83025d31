"""What Price Glory, packet 13: what a position is worth."""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.packet import Packet, Reason, Rule
from outflank.core.engine.quick import has_mark
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.base.base import blind_cannot_attack, cannot_miss, prone_target
from outflank.core.rules.classes.backstab import is_backstab
from outflank.core.rules.sources import GLORY

MOB = 5

PACKET = Packet("tactics", "Tactics", GLORY, gist="Flanks, rears, height and numbers make a blow easier.")
STACKING = PACKET.setting(
    "tactics.stacking",
    "Flank, rear, prone and defenseless",
    "best",
    "all",
    means=("only the best of these bonuses counts", "they all add up"),
)

FLANK = PACKET.rule("tactics.flank", "Flank attack", "An attack from the flank is at +1.", crib="Flank: +1")
REAR = PACKET.rule("tactics.rear", "Rear attack", "An attack from the rear is at +2.", crib="Rear: +2")
PRONE = PACKET.rule(
    "tactics.prone",
    "Prone target",
    "An attack on a prone figure is at +3.",
    "Missiles gain nothing.",
    explains=("prone",),
    crib="Prone target: +3 in melee",
)
DEFENSELESS = PACKET.rule(
    "tactics.defenseless",
    "Defenseless target",
    "An attack on a defenseless figure is at +4.",
    "Only the best of flank, rear, prone and defenseless counts, unless the setting lets them stack. All "
    "other modifiers add up.",
    explains=("defenseless",),
    crib="Defenseless target: +4; of this, prone, flank and rear, count {tactics.stacking}",
)
BLIND = PACKET.rule(
    "tactics.blind", "Blind", "A figure that cannot see attacks at −4.", crib="Blind attacker: −4", explains=("blind",)
)
HEIGHT = PACKET.rule(
    "tactics.height",
    "Height",
    "Attacking downhill is +1, and uphill −1.",
    "One level of difference is enough. A large figure stands on its highest square.",
    crib="Height: +1 downhill, −1 uphill",
)
MOUNTED = PACKET.rule(
    "tactics.mounted",
    "Mounted",
    "A rider has +1 to hit and damage against a figure on foot, who has −1 to both in return.",
    "Missiles are not affected.",
    explains=("mounted",),
    crib="Rider against foot: +1 to hit and damage; the reverse −1",
)
OUTNUMBERED = PACKET.rule(
    "tactics.outnumbered",
    "Outnumbered",
    "Each attacker beyond the first gives +1 to hit, up to +3.",
    "It applies in melee, and counts everyone whose foe is the target, from the second rank too.",
    crib="Outnumbered: +1 for each further attacker, up to +3",
)
OVERWHELMED = PACKET.rule(
    "tactics.overwhelmed",
    "Overwhelmed",
    "Five or more man-sized attackers around a man-sized figure overwhelm it after 1d3 rounds, if they keep it up.",
    "All five must be adjacent. The die is rolled once and counted down as each round ends. An overwhelmed "
    "figure can still attack, but cannot move, block or parry, and is attacked as if defenseless. It is "
    "freed as soon as there are fewer than five.",
    crib="Five on one: overwhelmed in 1d3 rounds",
)


OVERWHELMED.condition("overwhelmed", forbids=("moves",), exposed=True, settable=False)


def _openings(scene: Scene, attack: Attack) -> list[Rule]:
    """Those of defenseless, prone, rear and flank that count for an attack, best first."""
    found = [DEFENSELESS] if scene.defenseless(attack.target) else []
    if attack.melee and "prone" in attack.target.conditions:
        found.append(PRONE)
    stacking = scene.rules.settings[STACKING.id] == "all"
    if is_backstab(scene, attack):  # it stands in for the rear, and nothing is better
        return found if stacking else []
    if attack.arc != "front":
        found.append(REAR if attack.arc == "rear" else FLANK)
    return found if stacking else found[:1]


@FLANK.on(hooks.TO_HIT)
def flank(scene: Scene, attack: Attack) -> Modifier | None:
    return FLANK.modifier(1) if attack.arc == "flank" and FLANK in _openings(scene, attack) else None


@REAR.on(hooks.TO_HIT)
def rear(scene: Scene, attack: Attack) -> Modifier | None:
    return REAR.modifier(2) if attack.arc == "rear" and REAR in _openings(scene, attack) else None


@PRONE.on(hooks.TO_HIT, instead_of=prone_target)
def prone(scene: Scene, attack: Attack) -> Modifier | None:
    return PRONE.modifier(3) if attack.target.conditions and PRONE in _openings(scene, attack) else None


@DEFENSELESS.on(hooks.TO_HIT)
def defenseless(scene: Scene, attack: Attack) -> Modifier | None:
    return DEFENSELESS.modifier(4) if scene.defenseless(attack.target) else None


DEFENSELESS.lifts(cannot_miss)
BLIND.lifts(blind_cannot_attack)


@BLIND.on(hooks.TO_HIT)
def blind(scene: Scene, attack: Attack) -> Modifier | None:
    return BLIND.modifier(-4) if scene.blind_to(attack.attacker, attack.target.squares) else None


@HEIGHT.on(hooks.TO_HIT)
def height(scene: Scene, attack: Attack) -> Modifier | None:
    if not scene.floor.levels:
        return None
    attacker, target = attack.attacker, attack.target
    above = scene.floor.level(attacker.at, attacker.size) - scene.floor.level(target.at, target.size)
    if not above:
        return None
    return HEIGHT.modifier(1, "Downhill") if above > 0 else HEIGHT.modifier(-1, "Uphill")


@MOUNTED.on(hooks.TO_HIT)
@MOUNTED.on(hooks.DAMAGE_BONUS)
def mounted(scene: Scene, attack: Attack) -> Modifier | None:
    edge = ("mounted" in attack.attacker.conditions) - ("mounted" in attack.target.conditions)
    return MOUNTED.modifier(edge, "Mounted" if edge > 0 else "Against a rider") if attack.melee else None


@OUTNUMBERED.on(hooks.TO_HIT)
def outnumbered(scene: Scene, attack: Attack) -> Modifier | None:
    if not attack.melee:
        return None
    others = [other.name for other in scene.attackers(attack.target) if other.id != attack.attacker.id]
    return OUTNUMBERED.modifier(min(3, len(others)), f"Outnumbered ({', '.join(others)})") if others else None


@OUTNUMBERED.on(hooks.TAG)
def outnumbered_tag(scene: Scene, figure: Figure) -> Reason | None:
    count = len(scene.attackers(figure))
    return OUTNUMBERED.says(f"outnumbered {count} to 1") if count > 1 else None


def _mobbed(scene: Scene, figure: Figure) -> bool:
    return figure.size == 1 and figure.standing and sum(enemy.size == 1 for enemy in scene.engagers(figure)) >= MOB


def _beset(figure: Figure) -> bool:
    return "overwhelmed" in figure.conditions or has_mark(figure, "mobbed")


@OVERWHELMED.on(hooks.AFTER_ACTION)
def watch_the_mob(step: Step, actor: int) -> None:
    scene = step.scene
    for figure in scene.in_roster_order(scene.surrounded(MOB) + scene.having("overwhelmed") + scene.marked("mobbed")):
        beset = _beset(figure)
        if beset == _mobbed(step.scene, figure):
            continue
        if beset:
            step.unmark(figure.id, "mobbed")
            step.condition(figure.id, "overwhelmed", on=False)
            if figure.standing:
                step.announce("condition", f"{figure.name} is no longer mobbed.", OVERWHELMED.id, figure.id)
        elif step.scene.fighting:
            rounds = step.roll(
                Roll(Dice(1, 3), f"Rounds until {figure.name} is overwhelmed", OVERWHELMED.id, figure.id)
            )
            step.mark(figure.id, "mobbed", count=rounds, rounds=None)
            when = "as this round ends" if rounds == 1 else f"in {rounds} rounds"
            step.log(
                "condition",
                f"{figure.name} is mobbed, and will be overwhelmed {when}.",
                OVERWHELMED.id,
                public=f"{figure.name} is mobbed.",
                named=(figure.id,),
            )


@OVERWHELMED.on(hooks.ROUND_ENDS)
def count_down(step: Step) -> None:
    for figure in step.scene.marked("mobbed"):
        left = figure.tally("mobbed")
        if left > 1:
            step.mark(figure.id, "mobbed", count=left - 1, rounds=None)
        elif left:
            step.unmark(figure.id, "mobbed")
            step.condition(figure.id, "overwhelmed")
            step.announce("condition", f"{figure.name} is overwhelmed.", OVERWHELMED.id, figure.id)


@OVERWHELMED.on(hooks.TAG)
def countdown_tag(scene: Scene, figure: Figure) -> Reason | None:
    left = figure.tally("mobbed")
    return OVERWHELMED.says(f"overwhelmed in {left}") if left else None
