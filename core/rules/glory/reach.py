"""What Price Glory, packet 12: long weapons."""

from outflank.core.board.paths import Path
from outflank.core.board.squares import NOWHERE, Mask, Square
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for, refuse_attack
from outflank.core.engine.blow import STRIKE, Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.profile import NO_MELEE, Traits
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.errors import unknown
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.figure import Figure
from outflank.core.model.gear import WeaponKind, spoken
from outflank.core.model.house import RuleSet
from outflank.core.rules.base.stances import Stance
from outflank.core.rules.sources import GLORY

LONG = 7  # feet from which a weapon fights at reach
# By family: what a braced weapon multiplies its dice by, and what it adds.
BRACED = {"pike": (3, 0), "pole-arm": (2, 1), "lance": (2, 1), "spear": (2, 0)}


def _weapon_list(text: str, rules: RuleSet) -> str:
    known = [kind.name for kind in rules.weapons]
    names = ["-".join(name.lower().split()) for name in text.split(",") if name.strip()]
    for name in names:
        if name != "none" and name not in known:
            raise unknown("weapon", name, known)
    return ", ".join(name for name in names if name != "none") or "none"


PACKET = Packet(
    "reach",
    "Reach",
    GLORY,
    gist="Long weapons strike from the second rank, keep enemies off, and are braced against a charge.",
)
BARRED = PACKET.setting("reach.barred-indoors", "Weapons barred indoors", "pike", read=_weapon_list)

RANGE = PACKET.rule(
    "reach.range",
    "Long weapons",
    "Pikes, lances, pole arms, halberds and long spears keep the enemy at six feet. They are no use against "
    "anyone within 5 ft, nor while their wielder is engaged.",
    "They strike exactly two squares away.",
    crib="Long weapons: 2 squares exactly, and not while engaged",
)
SPEAR = PACKET.rule(
    "reach.spear",
    "Spear",
    "An ordinary spear is used against adjacent enemies. Bracing it gives it reach as well.",
    "It is not a long weapon, so being engaged does not take that reach away.",
)
PACKET.rule(
    "reach.second-rank",
    "Second rank",
    "A weapon with reach strikes past an ally.",
    "It does not pass a wall or an able enemy. One square lies between in a straight line or on a diagonal, and "
    "two at a knight's move, where either will do. Any square of a large figure may strike or be struck.",
    crib="Second rank: reach passes over an ally",
)
FEND = PACKET.rule(
    "reach.fend",
    "Fend",
    "An enemy with a shorter weapon that is hit at reach cannot close with the wielder that round. If the "
    "blow misses, it is free to.",
    "The fended cannot strike the wielder in melee that round, even with a long weapon of its own. "
    "Claws, and weapons with no listed length, are the shortest. When such an enemy is about to step in "
    "from the front arc, the wielder may use its attack there and then. A hit halts the enemy, which may "
    "still go elsewhere; halted on top of an ally, it falls back to the last square where it had room.",
    crib="Fend: a hit at reach keeps a shorter weapon off this round",
    reaction=True,
)
BRACE = PACKET.rule(
    "reach.brace",
    "Set against a charge",
    "A braced weapon that meets a charge deals triple damage if it is a pike, double and 1 more if it is a "
    "pole arm, halberd or lance, and double if it is a spear of either length.",
    "Only the dice are multiplied. The charger has to be in front already: a figure that must turn to it deals "
    "ordinary damage. This packet lets figures brace even without the options packet, but the +1 to hit comes "
    "from that packet. Without it, the referee marks a figure as charging, which lasts for the round.",
    crib="Against a charge: braced pike ×3; pole arm, lance ×2+1; spear ×2",
)
INDOORS = PACKET.rule(
    "reach.indoors",
    "Long weapons indoors",
    "Pikes belong outdoors, and few dungeons have room for a lance.",
    "Indoors a pike cannot be used and a lance draws a warning. A setting lists the barred weapons.",
)


BRACE.condition("braced", ends_with_fight=True, survives_rule=True)
BRACE.condition("charging", ends_with_round=True, survives_rule=True)


@RANGE.on(hooks.MELEE_RANGE)
def long_weapon(traits: Traits, kind: WeaponKind, span: tuple[int, int]) -> tuple[int, int]:
    return (2, 2) if kind.length >= LONG else span


@SPEAR.on(hooks.MELEE_RANGE)
def braced_spear(traits: Traits, kind: WeaponKind, span: tuple[int, int]) -> tuple[int, int]:
    return (span[0], 2) if 0 < kind.length < LONG and "braced" in traits.conditions else span


def _no_room(traits: Traits, kind: WeaponKind) -> Reason | None:
    barred = traits.rules.settings[BARRED.id]
    if kind.name not in barred or traits.outdoors or kind.name not in barred.split(", "):
        return None
    return INDOORS.says(f"There is no room for a {spoken(kind.name)} indoors")


@INDOORS.on(hooks.MELEE_RANGE)
def useless_indoors(traits: Traits, kind: WeaponKind, span: tuple[int, int]) -> tuple[int, int]:
    return NO_MELEE if _no_room(traits, kind) else span


@INDOORS.on(hooks.FORBID_ATTACK)
def refuse_indoors(scene: Scene, attack: Attack) -> Reason | None:
    return _no_room(scene.profile(attack.attacker).traits, attack.kind) if attack.kind else None


@INDOORS.on(hooks.WARN)
def warn_indoors(scene: Scene, attack: Attack) -> Reason | None:
    too_long = attack.family == "lance" and not scene.battle.map.outdoors
    return INDOORS.says("A lance is too long for most dungeons") if too_long else None


@RANGE.on(hooks.FORBID_ATTACK)
def too_close(scene: Scene, attack: Attack) -> Reason | None:
    kind = attack.kind
    if kind is None or not attack.melee or kind.length < LONG:
        return None
    if attack.squares == 1:
        return RANGE.says(f"Too close for a {spoken(kind.name)}")
    if engagers := scene.engagers(attack.attacker):
        return RANGE.says(f"No room to use the {spoken(kind.name)}: engaged by {engagers[0].name}")
    return None


def _outreaches(scene: Scene, wielder: Figure, enemy: Figure) -> bool:
    mine, theirs = scene.weapon(wielder), scene.weapon(enemy)
    return mine is not None and mine.length > (theirs.length if theirs else 0)


@FEND.on(hooks.AFTER_BLOW)
def keep_off(step: Step, blow: Blow) -> None:
    attack = blow.attack
    wielder, enemy = attack.attacker, attack.target
    at_reach = attack.melee and attack.squares == 2 and blow.landed and step[enemy.id].standing
    if at_reach and _outreaches(step.scene, wielder, enemy):
        step.mark(enemy.id, "fended", wielder.id)
        text = f"{enemy.name} is fended off, and cannot close with {wielder.name} this round."
        step.announce("reaction", text, FEND.id, wielder.id, enemy.id)


def _fenders(scene: Scene, figure: Figure) -> list[Figure]:
    found = [scene.get(mark.who) for mark in figure.marks if mark.name == "fended"]
    return [wielder for wielder in found if wielder and wielder.able]


@FEND.on(hooks.BARRED)
def held_off(scene: Scene, figure: Figure) -> Mask:
    mask = NOWHERE
    for wielder in _fenders(scene, figure) if figure.marks else []:
        for _, bit in scene.floor.touching(wielder.at, wielder.size, wielder.facing, figure.size):
            mask |= bit
    return mask


@FEND.on(hooks.FORBID_ATTACK)
def cannot_strike_back(scene: Scene, attack: Attack) -> Reason | None:
    fended = attack.melee and attack.attacker.mark("fended", attack.target.id) and attack.target.able
    return FEND.says(f"Fended off by {attack.target.name} this round") if fended else None


@FEND.on(hooks.TAG)
def fended_tag(scene: Scene, figure: Figure) -> Reason | None:
    return FEND.says("fended off") if figure.marks and _fenders(scene, figure) else None


@FEND.on(hooks.INTERRUPT)
def chance_to_fend(scene: Scene, mover: Figure, square: Square) -> Action | None:
    for wielder in scene.near(mover, 2, hostile=True):
        if (
            scene.melee_range(wielder)[1] > 1
            and wielder.attacks_left
            and _outreaches(scene, wielder, mover)
            and scene.distance(wielder, mover) == 2
            and scene.floor.adjacent(square, mover.size, wielder.at, wielder.size)
            and scene.arc(wielder, mover) == "front"
            and not mover.mark("met", wielder.id)
        ):
            fend = Action("fend", wielder.id, mover.id)
            attack = attack_for(scene, fend)
            if attack.melee and not refuse_attack(scene, attack):
                return fend
    return None


@FEND.on(hooks.MOVE_WARNING)
def warn_of_fend(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    if all(scene.melee_range(enemy)[1] < 2 for enemy in scene.near(figure, len(path) + 1, hostile=True)):
        return None
    for square in path:
        if fend := chance_to_fend(scene, figure, square):
            wielder = scene[fend.figure]
            return FEND.says(f"{wielder.name}{' is braced, and' * ('braced' in wielder.conditions)} can fend it off")
        scene = scene.moved(figure.id, square)
        figure = scene[figure.id]
    return None


@FEND.task("fend")
def fend(step: Step, action: Action) -> None:
    assert action.target is not None
    wielder, mover = step[action.figure], step[action.target]
    step.mark(mover.id, "met", wielder.id)
    wording = "charges in on" if "charging" in mover.conditions else "steps in on"
    question = f"{mover.name} {wording} {wielder.name}. Spend this round's attack now? A hit keeps it off."
    if step.react(wielder.id, FEND.id, question, "Fend", "Let it close"):
        step.announce("reaction", f"{wielder.name} tries to fend off {mover.name}.", FEND.id, wielder.id, mover.id)
        step.then(Action(STRIKE, wielder.id, mover.id))


class Brace(Stance):
    name = "brace"
    condition = "braced"
    wording = "braces"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        kind = scene.weapon(figure)
        return kind is not None and kind.family in BRACED

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if not self.suits(scene, figure):
            return self.rule.says("Needs a spear, a pole arm, a pike or a lance")
        if (kind := scene.weapon(figure)) and (reason := _no_room(scene.profile(figure).traits, kind)):
            return reason
        return super().unable(scene, figure)


BRACE.verb(Brace)


def is_braced(attack: Attack) -> bool:
    return attack.melee and attack.family in BRACED and "braced" in attack.attacker.conditions


def _meets_charge(scene: Scene, attack: Attack) -> bool:
    charged = is_braced(attack) and "charging" in attack.target.conditions
    if not charged or attack.attacker.mark("wheeled on", attack.target.id):
        return False
    return scene.arc(attack.attacker, attack.target) == "front"


@BRACE.on(hooks.TURNS)
def wheel_too_late(step: Step, figure: Figure, other: Figure) -> None:
    """Marks a braced figure that must turn to a charger, before the turn hides the arc that it was in."""
    set_against = "braced" in figure.conditions and "charging" in other.conditions
    if set_against and step.scene.arc(figure, other) != "front":
        step.mark(figure.id, "wheeled on", other.id)


@BRACE.on(hooks.MULTIPLIER)
def braced_dice(scene: Scene, attack: Attack) -> Modifier | None:
    return BRACE.modifier(BRACED[attack.family][0], "Braced") if _meets_charge(scene, attack) else None


@BRACE.on(hooks.DAMAGE_BONUS)
def braced_bonus(scene: Scene, attack: Attack) -> Modifier | None:
    return BRACE.modifier(BRACED[attack.family][1], "Braced") if _meets_charge(scene, attack) else None
