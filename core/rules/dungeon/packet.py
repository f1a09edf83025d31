"""The words of the dungeon's rules."""

from outflank.core.engine.packet import Packet
from outflank.core.rules.sources import BX

PACKET = Packet("dungeon", "The dungeon", BX, role="always")

WAITING = PACKET.rule(
    "dungeon.waiting",
    "Waiting",
    "A waiting group is in no fight. It takes no turn, counts for no morale or victory, and bots ignore it. It wakes "
    "when it and an enemy come in sight of each other, when it is hurt, or when the referee says. It then starts a "
    "fight, or joins the one that is on from the next round.",
    "Each must see the other, or they must touch, so darkness or being hidden lets a figure creep up. A blow that "
    "misses wakes the group too. So does an enemy's spell or turning that leaves any of it on its feet, and so does "
    "the sight of anyone running broken. Between fights, a group that is seen "
    "waits until the referee begins the fight. One that is sent back to waiting stays so until it has been out of "
    "sight, and one that parleys is never woken by sight. The broken who have no open way to an exit run for the "
    "nearest waiting group of their side, through any door that is not locked, secret or held by a spell. They have "
    "fled once they reach it, and it wakes.",
)
FIGHT = PACKET.rule(
    "dungeon.fight",
    "One fight at a time",
    "Each fight has its own round 1, surprise, morale triggers and result. Wounds, gear, the fallen and whatever lasts "
    "for turns stay. Fires and whatever lasts for rounds end with the fight.",
    "They end as the party goes on. The prone then get up, the party's broken rally, other broken figures have fled, "
    "and any enemy that is left goes back to waiting. A goal that was met, or that counts rounds, ends too. The "
    "winners take the treasure of each room that has nobody left to guard it. The referee can roll surprise under "
    "any rule set: 1 or 2 on a d6, for each side.",
)
CLOCK = PACKET.rule(
    "dungeon.clock",
    "The clock",
    "Between fights, time passes in turns of ten minutes. A fight takes at least one. So does a walk of three times "
    "the combat speed of the party's slowest member. A torch lasts 6 turns, and a lantern 24 on one flask of oil.",
    "A bearer lights its next torch, or refills its lantern, if it has the means. The lights of a waiting group are "
    "kept burning. Listening takes no time: each member hears on 1 in 6, or 2 for a dwarf, elf, halfling or new thief, "
    "and the undead make no sound. A search takes a turn: each member finds a secret door within 10 ft on 1 in 6, or "
    "2 for an elf. A dwarf finds a trap on 2. Each member has one try at a door, and one from a square; nor does it "
    "find a secret door that it has already missed.",
    crib="A turn: ten minutes; a torch lasts 6, and a lantern 24",
)
REACTION = PACKET.rule(
    "dungeon.reaction",
    "Reaction",
    "When the referee calls for it, roll 2d6 and add the speaker's CHA modifier. On 2 or less the monsters attack, on "
    "3 to 5 they are hostile, on 6 to 8 unsure, on 9 to 11 they will bargain, and on 12 or more they are friendly.",
    "The speaker is the able member with the best CHA, unless the referee picks another.",
    crib="Reaction: 2d6 + CHA; 2 attacks, 3–5 hostile, 6–8 unsure, 9–11 bargains, 12 friendly",
)
WANDERERS = PACKET.rule(
    "dungeon.wanderers",
    "Wandering monsters",
    "If the map has a table of them, they come on 1 in 6 every second turn, 2d6 × 10 ft away.",
    "Each row of the table is as likely as another. The distance is walked, through any door that is neither locked "
    "nor secret, and they wait there.",
    crib="Wanderers: 1 in 6 every second turn, 2d6 × 10 ft away",
)
EXPERIENCE = PACKET.rule(
    "dungeon.experience",
    "Experience",
    "A foe that is overcome is worth its stated XP, or else the base for its hit dice and one bonus for each power. "
    "Treasure that is brought home is worth 1 XP for each gold piece.",
    "A foe is overcome if it is slain, taken or put to flight, and counts once in an evening. A character counts as a "
    "monster with a hit die for each level, and a minus to hit dice counts as the row below. The characters left "
    "alive share the total, rounded down. One with a morale score is a retainer, on a half share.",
)
