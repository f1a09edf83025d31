"""The B/X rules that all three rule sets share: abilities, weapons, missiles and the helpless."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, shield_counts
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import SavingThrow, Step
from outflank.core.model.battle import Dropped, Modifier
from outflank.core.model.dice import D6, Dice
from outflank.core.model.figure import DEFENSELESS, Figure
from outflank.core.rules.base import tables
from outflank.core.rules.sources import BX

PACKET = Packet("base", "Basics", BX, role="always")
VARIABLE_DAMAGE = PACKET.setting(
    "base.variable-damage",
    "Weapons deal their own dice",
    "off",
    "on",
    means=("no: every weapon deals 1d6", "yes: each deals the dice in the weapon table"),
)

ABILITIES = PACKET.rule(
    "base.abilities",
    "Ability modifiers",
    "A score of 3 gives −3, 4 or 5 gives −2, 6 to 8 gives −1, 13 to 15 gives +1, 16 or 17 gives +2 and 18 "
    "gives +3. Monsters get no such modifiers.",
)
ATTACK_BONUS = PACKET.rule(
    "base.attack-bonus",
    "Attack bonus",
    "A character's bonus rises through +0, +2, +5, +7 and +9, a step for every three levels of fighter, "
    "dwarf, elf or halfling, four of cleric or thief, or five of magic-user. Normal men have −1. A monster "
    "has its HD less one, up to +6, then one more for every two HD, up to +14; any plus rounds its HD up. "
    "Where a THAC0 is given, the bonus is 19 less that.",
)
SAVES = PACKET.rule(
    "base.saves",
    "Saving throws",
    "Roll the B/X number or better on a d20. Monsters save as fighters of their HD, unless their stat block "
    "says how they save.",
    "A monster of half a hit die saves as a normal man.",
)
MAGIC_GEAR = PACKET.rule(
    "base.magic-gear",
    "Magic gear",
    "A magic weapon adds its plus to hit and to damage. Magic armor adds its plus to defence (to reduction, "
    "in Evade), and so does a magic shield, whenever the shield counts at all.",
)
SHIELD = PACKET.rule(
    "base.shield",
    "Shields",
    "No shield helps against an attack from the rear. A defenseless figure has no use of its shield, nor of "
    "a DEX bonus. A stated AC is a figure's whole defence, so a shield adds nothing to it.",
    crib="Shield: none from the rear, or when defenseless",
)
WEAPON_DICE = PACKET.rule(
    "base.weapon-dice",
    "Weapon damage",
    "Weapons deal 1d6, or their own dice if variable damage is on, and bare hands deal 1d2. A monster with "
    "no weapon in hand makes each attack of its routine, with that attack's dice.",
    "A monster with a weapon attacks once, even if it throws it. Attacks left over when a target falls can go "
    "to another.",
)
MISSILES = PACKET.rule(
    "base.missiles",
    "Missiles",
    "A missile needs a target that is not adjacent and not beyond long range. It is +1 at short range and "
    "−1 at long, and cover takes off 1 to 4. Each shot or throw uses one up.",
    "Figures in between do not block a shot. A thrown weapon falls in its target's square.",
    crib="Missile range: short +1, long −1; cover −1 to −4",
)
ROUND = PACKET.rule(
    "base.round",
    "The round",
    "Each round a figure has one move and one action. It moves 40 ft without armor, 30 ft in leather and "
    "20 ft in anything heavier.",
    "Riders move 60 ft, or their stated move if that is more. The prone cannot attack or walk, and getting up "
    "takes the move. A change of weapon, picking one up, using an item or working a door takes the action. An "
    "item is used up if it heals or hurts, or is a potion, a scroll, food or the like; any other is kept. A "
    "move may be made in parts, but acting ends one that has begun. When a rule costs an attack, a monster "
    "loses one of its routine. An unused attack can still pay for a reaction after the figure's turn. A "
    "locked door opens only by force: 1 in 6 a try, plus any STR bonus, or 2 more for each size above a man's; that "
    "breaks the lock. A secret door is a wall until the referee reveals it, as a search takes longer than a fight.",
)
RETREAT = PACKET.rule(
    "base.retreat",
    "Retreat",
    "An engaged figure can back off at half speed. It can also run at full speed and take no action, but "
    "until its next turn attacks on it are at +2 and ignore its shield.",
    "Any move past half speed is a run. Either must end further from every engager than it began, unless the figure "
    "is broken and making for its exit. An engager with no other enemy beside it turns to keep facing the mover.",
    crib="Running from melee: +2 to be hit, and no shield",
)
HELPLESS = PACKET.rule(
    "base.helpless",
    "The helpless",
    "Sleeping, held, bound and unconscious figures are defenseless. Unless the tactics packet is in force, "
    "melee hits them with no roll, and a blind figure cannot attack.",
    "Without tactics, melee against a prone figure is at +2.",
    explains=("prone",),
    crib="Helpless target: melee hits with no roll; +2 if it is only prone",
)
DOWN = PACKET.rule(
    "base.down",
    "Down",
    "A figure with no hit points left is down, and counted as killed. No damage is less than 0. The last "
    "side with able figures wins, and a fight that lasts 100 rounds is drawn.",
    "A figure that is helpless for a counted number of rounds keeps its side in the fight. "
    "An encounter may set goals. The first side to meet one of its own wins, and a side whose protected figure "
    "is down has lost. A figure that ends a move in the area that it must reach has escaped: it leaves the board, "
    "and is not counted as a loss. Hit points that the referee takes off a figure in a fight are a wound like any "
    "other. It wakes a sleeper, spoils a spell, and leaves a troll to rise, unless the referee says that it is dead. "
    "It wakes no waiting group.",
)
PACKET.rule(
    "base.harmless",
    "Harmless attacks",
    "An attack whose stated damage is 0 deals none. No minimum, bonus or critical hit raises it.",
)
IMMUNITY = PACKET.rule(
    "base.immunity",
    "Immunities",
    "A figure can be immune to a type of damage, resist it (half, rounded down) or be vulnerable to it (double). "
    "The types are slash, pierce, bludgeon, fire, cold, electricity, force, acid, poison, gas and silver.",
    "Fists, kicks, slams and grapples bludgeon. Oil is fire, and a torch is both fire and a bludgeon. A monster's own "
    "attacks have no type. The whole blow is halved or doubled, its critical damage included.",
)

CONDITIONS = PACKET.rule(
    "base.conditions",
    "Conditions",
    "A condition has a name, and may have a source and a length in rounds or in turns of 60 rounds. It shows the time "
    "left, and ends by itself. The asleep, held and paralysed are defenseless. The referee can name a new one.",
    "The round in which it begins counts as its first. A condition that the referee names has no effect of its own. "
    "Under every rule set, a figure that is marked as surprised can do nothing that round. One that is rotting, as "
    "from a mummy's touch, gains nothing from a spell or an item that heals, and rest heals it at a tenth of the rate, "
    "until its disease is cured.",
)

ROUND.condition("prone", forbids=("attacks", "moves"), ends_with_fight=True, refusal="is prone, and must stand first")
ROUND.condition("mounted")
RETREAT.condition("running", to_be_hit=2, no_shield=True, settable=False)
HELPLESS.condition(DEFENSELESS, exposed=True)
HELPLESS.condition("blind", begins="is blinded", ends="can see again")
DOWN.condition("escaped")
CONDITIONS.condition("asleep", implies=(DEFENSELESS,), begins="falls asleep", ends="wakes")
CONDITIONS.condition("held", implies=(DEFENSELESS,), begins="is held fast")
CONDITIONS.condition("paralysed", implies=(DEFENSELESS,))
CONDITIONS.condition("stone", implies=(DEFENSELESS,), begins="turns to stone", ends="is flesh again")
CONDITIONS.condition("stuck", forbids=("moves",), begins="is stuck fast", ends="is free")
CONDITIONS.condition(
    "fleeing",
    forbids=("everything",),
    ends_with_fight=True,
    refusal="is fleeing, and only runs",
    begins="flees",
    ends="takes heart again",
)
CONDITIONS.condition("diseased", ends="is well again")
CONDITIONS.condition("rotting", implies=("diseased",), forbids=("healing",), ends="is well again")
CONDITIONS.condition("poisoned", ends="")
CONDITIONS.condition("charmed", forbids=("spells",), settable=False, ends="is free of the charm")
CONDITIONS.condition("weakened", settable=False, ends="has its strength back")
CONDITIONS.condition("surprised", forbids=("everything",), ends_with_round=True)


@SAVES.on(hooks.SAVE)
def save(scene: Scene, figure: Figure, against: str) -> SavingThrow:
    return SavingThrow(tables.save_number(figure, against))


def attack_bonus_of(scene: Scene, figure: Figure) -> Modifier | None:
    return ATTACK_BONUS.modifier(tables.attack_bonus(figure))


@ATTACK_BONUS.on(hooks.TO_HIT)
def attack_bonus(scene: Scene, attack: Attack) -> Modifier | None:
    return attack_bonus_of(scene, attack.attacker)


def ability(figure: Figure, name: str) -> Modifier | None:
    bonus = figure.bonus(name) if figure.character_class else 0
    return Modifier(ABILITIES.id, name.upper(), bonus) if bonus else None


def strength_or_dexterity(scene: Scene, attack: Attack) -> Modifier | None:
    return ability(attack.attacker, "str" if attack.melee else "dex")


def stated_defence(rule: str, figure: Figure) -> Modifier | None:
    return None if figure.ac is None else Modifier(rule, f"Stated AC {figure.ac}", 19 - figure.ac)


@ABILITIES.on(hooks.DEFENCE)
def dexterity(scene: Scene, attack: Attack) -> Modifier | None:
    term = ability(attack.target, "dex") if attack.target.ac is None else None
    return None if term and term.value > 0 and scene.defenseless(attack.target) else term


@MAGIC_GEAR.on(hooks.TO_HIT)
@MAGIC_GEAR.on(hooks.DAMAGE_BONUS)
def weapon_plus(scene: Scene, attack: Attack) -> Modifier | None:
    return MAGIC_GEAR.modifier(attack.weapon.plus, "Magic weapon") if attack.weapon else None


@MAGIC_GEAR.on(hooks.DEFENCE)
def armor_plus(scene: Scene, attack: Attack) -> Modifier | None:
    return MAGIC_GEAR.modifier(attack.target.armor.plus, "Magic armor") if attack.target.ac is None else None


@MAGIC_GEAR.on(hooks.DEFENCE)
def shield_plus(scene: Scene, attack: Attack) -> Modifier | None:
    shield = attack.target.shield
    if shield and shield.plus and shield_counts(scene, attack):
        return MAGIC_GEAR.modifier(shield.plus, "Magic shield")
    return None


@SHIELD.on(hooks.SHIELD_BARRED)
def from_behind_or_defenseless(scene: Scene, attack: Attack) -> bool:
    return attack.arc == "rear" or scene.defenseless(attack.target)


@WEAPON_DICE.on(hooks.WEAPON_DICE)
def weapon_dice(scene: Scene, attack: Attack) -> Dice:
    if attack.kind:
        return attack.kind.dice if scene.rules.settings[VARIABLE_DAMAGE.id] == "on" else D6
    routine = attack.attacker.attacks
    return routine[attack.number % len(routine)] if routine else Dice(1, 2)


@MISSILES.on(hooks.FORBID_ATTACK)
def out_of_range(scene: Scene, attack: Attack) -> Reason | None:
    if attack.melee or attack.kind is None:
        return None
    if attack.squares <= 1:
        return MISSILES.says("Too close to shoot")
    if attack.mode == "shot" and attack.attacker.ammo <= 0:
        return MISSILES.says("Out of ammunition")
    feet, longest = (
        scene.range_to(attack.attacker, attack.target.at, attack.target.size),
        attack.kind.ranges[2],
    )
    return MISSILES.says(f"{feet} ft away, and long range ends at {longest} ft") if feet > longest else None


@MISSILES.on(hooks.TO_HIT)
def range_band(scene: Scene, attack: Attack) -> Modifier | None:
    if attack.melee or attack.kind is None:
        return None
    return range_term(scene.range_to(attack.attacker, attack.target.at, attack.target.size), attack.kind.ranges)


def range_term(feet: int, ranges: tuple[int, int, int]) -> Modifier | None:
    """What short or long range adds to a missile's roll."""
    short, medium, _ = ranges
    if feet <= short:
        return MISSILES.modifier(1, f"Short range ({feet} ft)")
    return MISSILES.modifier(-1, f"Long range ({feet} ft)") if feet > medium else None


@MISSILES.on(hooks.TO_HIT)
def cover(scene: Scene, attack: Attack) -> Modifier | None:
    if attack.melee or not scene.floor.cover:
        return None
    return MISSILES.modifier(-min(scene.floor.cover.get(at, 0) for at in attack.target.squares), "Cover")


@MISSILES.on(hooks.WARN)
def last_one(scene: Scene, attack: Attack) -> Reason | None:
    last = attack.mode == "thrown" and attack.weapon and attack.weapon.count == 1
    return MISSILES.says(f"This leaves {attack.attacker.name} empty-handed") if last else None


@MISSILES.on(hooks.AFTER_BLOW)
def use_up_missile(step: Step, blow: Blow) -> None:
    attack = blow.attack
    attacker = step[attack.attacker.id]
    if attack.mode == "shot":
        step.change(attacker.id, ammo=attacker.ammo - 1)
    elif attack.mode == "thrown" and (weapon := attacker.weapon):
        step.change(attacker.id, weapon=replace(weapon, count=weapon.count - 1) if weapon.count > 1 else None)
        step.set(dropped=(*step.scene.battle.dropped, Dropped(attack.target.at, replace(weapon, count=1))))
        step.spend(attacker.id, action=True)  # or an empty hand would give a monster the rest of its routine


@IMMUNITY.on(hooks.RESISTANCE)
def resistance(figure: Figure, amount: int, damage_type: str) -> Modifier | None:
    if damage_type in figure.immune:
        return Modifier(IMMUNITY.id, f"immune to {damage_type}", -amount)
    if damage_type in figure.resistant:
        return Modifier(IMMUNITY.id, f"resistant to {damage_type}", amount // 2 - amount)
    return Modifier(IMMUNITY.id, f"vulnerable to {damage_type}", amount) if damage_type in figure.vulnerable else None


@IMMUNITY.on(hooks.DAMAGE_NOTE)
def resistance_note(scene: Scene, attack: Attack) -> Reason | None:
    terms = (resistance(attack.target, 0, damage_type) for damage_type in attack.damage_types)
    labels = [term.label for term in terms if term and (attack.exact != 0 or attack.mode == "spell")]
    return IMMUNITY.says(f"{attack.target.name} is {' and '.join(labels)}") if labels else None


@HELPLESS.on(hooks.NO_ROLL)
def cannot_miss(scene: Scene, attack: Attack) -> Reason | None:
    return HELPLESS.says("No roll is needed") if attack.melee and scene.defenseless(attack.target) else None


@HELPLESS.on(hooks.FORBID_ATTACK)
def blind_cannot_attack(scene: Scene, attack: Attack) -> Reason | None:
    if scene.blind_to(attack.attacker, attack.target.squares):
        return HELPLESS.says(f"{attack.attacker.name} cannot see to attack")
    return None


@HELPLESS.on(hooks.TO_HIT)
def prone_target(scene: Scene, attack: Attack) -> Modifier | None:
    return HELPLESS.modifier(2, "Prone target") if attack.melee and "prone" in attack.target.conditions else None
