"""The rules of powers in words, and which of them a row falls under."""

from typing import Final

from outflank.core.engine.packet import Packet, Rule, Rulebook
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.rules.sources import BX

PACKET = Packet(
    "powers", "Powers", BX, gist="Monsters poison, paralyse, breathe, drain and regenerate, as their stat blocks say."
)

RIDER = PACKET.rule(
    "powers.rider",
    "Powers on a hit",
    "A power can come with the hit of an attack, and may allow a save.",
    "A Glance, a block, a parry or a cloven shield stops it, and armor's reduction does not. A shield can be cloven by "
    "a touch that deals no damage. A kick, a slam or a head butt carries none, and nor does a maneuver that deals "
    "none.",
)
POISON = PACKET.rule(
    "powers.poison",
    "Poison",
    "The victim saves against poison or dies, at once or after a wait.",
    "The slowly poisoned fight on, and show their time left. The lab counts them among its deaths. A second dose "
    "matters only if it would act sooner. One that a milder venom has sickened moves at half speed, and cannot fight.",
)
PARALYSIS = PACKET.rule(
    "powers.paralysis",
    "Paralysis",
    "The victim saves against paralysis or is paralysed, usually for 2d4 turns. A ghoul's touch spares elves and "
    "anything bigger than an ogre.",
    "Bigger than an ogre means size 3.",
)
STONE = PACKET.rule(
    "powers.stone",
    "Petrification",
    "The victim saves against paralysis or turns to stone, which counts as killed.",
    "One that is turned back to flesh has 1 hp.",
)
GAZE = PACKET.rule(
    "powers.gaze",
    "Gaze",
    "Whoever meets the gaze must save. Averting the eyes is safe, at −4 to hit the gazer and +2 to be hit by it.",
    "It acts once a round, as the gazer's turn begins, on each enemy within 30 ft that sees it and has it in the front "
    "arc. Each may then avert its eyes, at no cost, until the gazer's next turn. The surprised may not.",
    crib="Eyes averted: −4 to hit a gazer, +2 to be hit by it",
    reaction=True,
)
DRAIN = PACKET.rule(
    "powers.drain",
    "Energy drain",
    "A hit takes levels, with no save, and with them attack bonus, saves and spells. Losing the last one kills.",
    "Hit points fall in proportion, rounded down, to at least 1. A monster loses hit dice. Drained STR comes back 8 "
    "turns after the last of it was lost, and a figure with none left dies.",
)
CLING = PACKET.rule(
    "powers.cling",
    "Clinging and coiling",
    "After a hit the monster holds on. On each later turn it deals its dice with no roll, in place of that attack, "
    "until one of the two dies.",
    "A python squeezes on the turn of its bite too. The victim fights on freely. If the monster is the larger, the "
    "victim cannot move; otherwise it carries the monster along. A monster holds one victim at a time, and loses its "
    "hold if the two are forced apart.",
)
HUG = PACKET.rule("powers.hug", "Hug", "Extra dice are dealt when all the named attacks hit one victim in a round.")
SWALLOW = PACKET.rule(
    "powers.swallow",
    "Swallowing",
    "On a stated natural roll or margin, the victim is swallowed. It takes dice each round, and strikes from inside at "
    "−4 with an edge. It is freed when the swallower dies.",
    "The dice fall at the end of each later round. A point serves as an edge. The victim's token stays beside the "
    "swallower, where nothing else can reach it.",
)
BREATH = PACKET.rule(
    "powers.breath",
    "Breath",
    "In place of its routine, a monster breathes a cone, a line or a cloud, which walls cut off. It deals stated dice "
    "or the monster's present hit points, halved by a save against breath. Its uses are counted.",
    "A half is rounded down. A figure is caught if the centre of any of its squares is. Plain tactics open with the "
    "breath, and then use it half the time.",
)
REGENERATION = PACKET.rule(
    "powers.regeneration",
    "Regeneration",
    "The monster regains hit points each round, but not those that it lost to what it is weak to.",
    "A troll gains 3 at the end of the third round, counting that of its first wound, and of each round after. At 0 it "
    "is down, which can end the fight. If the fight is still on 2d6 rounds later, it rises, unless it was felled by "
    "fire or acid or its body has been burnt. Burning a body takes the action, and a torch or a flask of oil; burning "
    "oil or an area of fire does it too. One that is left standing mends between fights, but for its burns.",
)
PROOF = PACKET.rule(
    "powers.proof",
    "Silver or magic to harm",
    "Only silver, magic or a named element harms the monster. Other hits deal nothing, and carry nothing.",
    "Spells count as magic. So does any attack by a monster of 5 HD or more, or by one that only magic or "
    "silver can harm.",
)
KIND = PACKET.rule(
    "powers.kind",
    "Kinds of creature",
    "Undead and constructs ignore poison, sleep, charm and hold. A person is a living humanoid of at most 4+1 HD. Only "
    "humanoids take up weapons.",
    "A character of any level is a person. A monster with no attacks of its own can take up a weapon.",
)
FLIGHT = PACKET.rule(
    "powers.flight",
    "Flight",
    "Some monsters have a second speed, for flying.",
    "A flier uses its flying speed, and passes over figures, rough ground and fire, but not walls or rock. It lands "
    "where its move ends. There is no altitude.",
)
CHARGE = PACKET.rule(
    "powers.charge",
    "A beast's charge",
    "Some attacks deal double damage after a clear run of a stated length. A trample is an attack at +4 against the "
    "man-sized.",
    "A clear run is one move, made in that round, that begins unengaged and ends so far from where it began.",
)
RUIN = PACKET.rule(
    "powers.ruin",
    "Rust and acid",
    "A hit on the monster, or by it, destroys ordinary gear of a stated stuff. Magic gear escapes on 10% for each "
    "plus, and otherwise loses a plus.",
    "A hit by it takes the armor, or failing that the shield. A hit on it takes the weapon in hand. Leather, hide, "
    "padding, clubs, staves, torches, bows and slings are not metal, and all other gear is.",
)
SPAWN = PACKET.rule(
    "powers.spawn",
    "Splitting and summoning",
    "When it is struck, or as its action, the monster brings other figures, at once or after a wait.",
    "They appear on the nearest free squares, and act from the next round. They can bring no more themselves. "
    "A spell or a breath that deals damage splits a monster as a blow of that type would.",
)
AURA = PACKET.rule(
    "powers.aura",
    "Auras",
    "Each round, or once a fight, those within a distance take dice, a penalty or a condition, with or without a save.",
    "One that acts each round does so as its owner's turn begins. One that acts once, or lasts while the victim is "
    "near, acts as soon as the victim is in range, and one save stands for the whole fight.",
)
CHARM = PACKET.rule(
    "powers.charm",
    "Charm",
    "The victim saves against spells or fights for the charmer, without spells, until the charmer dies.",
    "It is on the charmer's side meanwhile, and is played as the charmer is. The charm also ends if the charmer flees.",
)
MISSILE = PACKET.rule(
    "powers.missile",
    "Natural missiles",
    "A monster's own missile has a range and a number of uses.",
    "It has no range bands. One that needs a roll to hit cannot be used while engaged.",
)
EDGE = PACKET.rule(
    "powers.edge",
    "Standing numbers",
    "A monster may have a modifier under a stated test, or better odds of surprising. It may always act first or last, "
    "or lose a head for each 8 hit points.",
    "One that is always first or last has turns of its own, in each step of the round. A side surprises as well as its "
    "least stealthy figure does. A head comes back if its hit points do. Two spells or powers that are laid on one "
    "number do not add.",
)
REMINDER = PACKET.rule(
    "powers.reminder",
    "Reminders",
    "A power that the engine cannot run is still a row. It is shown when its trigger comes, with its save ready to "
    "roll, and the lab names it as left out.",
    "One that has no trigger is shown as the fight begins.",
)

POISON.condition("sickened", forbids=("attacks", "spells", "stances"), speed=0.5, ends="is well again")
AURA.condition("distracted", forbids=("spells",), settable=False, ends="")

_BY_EFFECT: Final = {
    "reminder": REMINDER, "stone": STONE, "drain": DRAIN, "weaken": DRAIN, "cling": CLING, "swallow": SWALLOW,
    "regenerate": REGENERATION, "proof": PROOF, "fly": FLIGHT, "ruin": RUIN, "spawn": SPAWN, "charm": CHARM,
}  # fmt: skip


def rule_of(power: Power) -> Rule:
    """The rule that says most about a row."""
    when, test = power.when, power.test.kind if power.test else ""
    if when == "gaze" and power.does != "reminder":
        return GAZE
    if power.does in _BY_EFFECT:
        return _BY_EFFECT[power.does]
    if when == "aura":
        return AURA
    if when == "action":
        aimed = power.area.shape == "one"
        return BREATH if not aimed else CHARGE if power.to_hit is not None and power.range <= 5 else MISSILE
    if power.does == "kill" or power.element == "poison":
        return POISON
    if power.condition == "paralysed":
        return PARALYSIS
    if test == "both":
        return HUG
    return EDGE if when == "always" else CHARGE if test == "run" else RIDER


def runs(rules: Rulebook, power: Power) -> bool:
    """Whether a row is in play. One that came with a condition always is, since a spell may have brought it."""
    return bool(power.during) or rule_of(power).id in rules.in_force


def rows_of(rules: Rulebook, figure: Figure, when: str) -> list[Power]:
    """A figure's rows in play that have this trigger, and uses left."""
    return [
        each
        for each in figure.powers
        if each.when == when and not each.spent and runs(rules, each) and each.holds_with(figure.conditions)
    ]


def trait_of(rules: Rulebook, figure: Figure, does: str) -> Power | None:
    """A figure's first standing row that does this, or None."""
    for each in figure.powers:
        if each.does == does and each.when == "always" and runs(rules, each) and each.holds_with(figure.conditions):
            return each
    return None
