"""The rules of memorised spells, in words."""

from outflank.core.engine.packet import Packet
from outflank.core.rules.sources import BX

PACKET = Packet(
    "spells", "Spells", BX, gist="Clerics, magic-users and elves memorise the B/X spells and cast them on the board."
)

MEMORISED = PACKET.rule(
    "spells.memorised",
    "Memorised spells",
    "Clerics, magic-users and elves hold spells in memory, as many as their level allows. Casting one spends it, and a "
    "night's rest restores it. Monsters can be given spells too. A spell that is not in the table is still cast, spent "
    "and logged.",
    "The referee may give a figure more than its level allows. A monster casts at the level of its hit dice. A drained "
    "caster holds only as many as its new level allows, the first listed of each spell level.",
)
CASTING = PACKET.rule(
    "spells.casting",
    "Casting",
    "A spell takes the whole round, with no move. It is cast in the Magic step, where there is one.",
    "A caster that has been hurt or has failed a save earlier in the round cannot cast in it, and keeps the spell. The "
    "engaged cannot begin one.",
    crib="Casting: takes the round; not if hurt, engaged or a save has failed",
)
LIST = PACKET.rule(
    "spells.list",
    "The spells",
    "The spells of levels 1 to 3 that matter in a fight act on the board, with their areas, saves and lengths.",
    "Sleep covers a burst of 15 ft, friends included but not the caster. Hold person on a group covers one of 10 ft. "
    "Each magic missile is aimed once the last has struck. Protection from evil works against every enemy, since "
    "figures have no alignment. The invisible are −4 to hit in melee, and cannot be aimed at from further off. A spell "
    "on several friends stays with those that it first covered. Those in a web can still fight. Setting one alight "
    "takes the action, and a torch or a flask of oil. One whose fear outlasts the fight has fled once no enemy sees "
    "it, and cowers, defenseless, once it is cornered. Light that falls on a spell's darkness ends it and is spent, as "
    "is darkness on light; only a continual one does so to a continual one. Levitate and the false monster of "
    "phantasmal force are logged, and left to the referee.",
)
