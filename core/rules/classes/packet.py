"""The rules of the classes, in words."""

from outflank.core.engine.packet import Packet
from outflank.core.rules.sources import BX

PACKET = Packet(
    "classes", "Classes", BX, gist="Clerics turn the undead, thieves stab in the back, and holy water burns."
)

TURNING = PACKET.rule(
    "classes.turning",
    "Turning undead",
    "As its action, a cleric rolls 2d6 against a number that its level and the undead's hit dice give. If that "
    "succeeds, 2d6 hit dice of them flee or are destroyed: the weakest first, and at least one.",
    "It reaches the undead enemies in sight within 30 ft, waiting or not, and one roll serves for every kind among "
    "them. A kind is a column of the table. They run from the cleric for the rest of the fight: one has fled once no "
    "enemy sees it, and cowers, defenseless, once it is cornered. After a failure, that cleric cannot try that kind "
    "again in that fight. It can be done while engaged, in the Melee or the Magic step.",
    crib="Turning: 2d6 against the number; then 2d6 HD within 30 ft flee",
)
BACKSTAB = PACKET.rule(
    "classes.backstab",
    "Backstab",
    "A thief that strikes an unaware foe from the rear has +4 to hit, and doubles the damage.",
    "It is for melee with a weapon. A foe is unaware if it is surprised or waiting, or if the thief is hidden or "
    "invisible. The +4 takes the place of the bonus for the rear. Bonuses to damage are doubled, but not a critical "
    "hit's dice or a Glance.",
    crib="Backstab: +4 and double damage, on the unaware",
)
HOLY_WATER = PACKET.rule(
    "classes.holy-water",
    "Holy water",
    "A vial of holy water is thrown at one figure, with ranges of 10, 30 and 50 ft. It deals 1d8 to the undead.",
    "It is any item with those words in its name. It harms even the undead that only silver or magic can.",
    crib="Holy water: 1d8 to the undead (10/30/50 ft)",
)
