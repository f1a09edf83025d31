"""A closed-form guess at how some foes compare with a party, from the odds of each one's blows on each other.

It is Lanchester's square law: what a band deals before it falls is its blows a round times the rounds that it lasts.
Spells, breaths and turning are taken as one volley before that. The weights of bows, and each setting's `edge`, were
fitted to fights in the lab; the other constants are judged.
"""

from collections.abc import Sequence
from math import exp, log, sqrt
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine.scene import Scene
from outflank.core.model.dice import totals
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.play.bots.estimates import nominal
from outflank.core.play.bots.menace import mean
from outflank.core.play.bots.trials import power_loss
from outflank.core.play.bots.worth import combat_value
from outflank.core.play.setup.edits import carried_weapons
from outflank.core.rules.classes.packet import TURNING
from outflank.core.rules.classes.turning import TWO_DICE, number_to_turn
from outflank.core.rules.powers.packet import rows_of, trait_of

IN_AN_AREA = 2.5  # victims
CASTINGS = (1.0, 0.6, 0.3)  # how much a figure's best, second and third power count for
STARES = 0.3  # of a gaze or an aura, the share that tells on one victim each round
NERVE = 0.3  # the share of a band's strength that hangs on its morale
BOW_OUTDOORS, BOW_INDOORS = 3.5, 1.7  # what a foe's blows count for if it can shoot, and so pick its time and target
LEAST_HARM = 0.002  # of a foe, in a round


class _Match(NamedTuple):
    """One foe against the whole party."""

    blows: float  # members that it fells in a round
    rounds: float  # that the party takes to fell it
    volley: float  # members that its powers fell
    exposure: tuple[tuple[float, float], ...]  # to each of the party's powers: its loss, and how many like it suffer
    nerve: float


def _two_dice(least: int) -> float:
    return sum(ways for total, ways in totals(TWO_DICE) if total >= least) / 36


def _victims(power: Power, victim: Figure) -> float:
    if power.pool:
        return max(1.0, mean(power.pool) / victim.power_level)
    return mean(power.count) or (1.0 if power.area.shape == "one" else IN_AN_AREA)


class Strength:
    """Weighs foes against the figures of a scene. 0 is a match, and each 0.1 is a tenth more foes."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.party = [each for each in scene.figures if each.able]
        self._matches: dict[Figure, _Match] = {}

    def _blow(self, attacker: Figure, target: Figure) -> float:
        """The share of a target that a round's attacks take, with another weapon if the one in hand does nothing."""
        scene = self._scene
        others = (replace(attacker, weapon=each, off_hand=None) for each in carried_weapons(attacker))
        shares = (nominal(scene, scene.profile(each), scene.profile(target))[target.hp] for each in (attacker, *others))
        return next((share for share in shares if share), 0.0)

    def _power(self, owner: Figure, power: Power, victim: Figure) -> float:
        scene = self._scene
        loss = power_loss(scene, scene.profile(owner), owner.hp, power, scene.profile(victim))[victim.hp]
        return max(0.0, loss) * (1.0 if power.to_hit is None else 0.5)

    def _powers(self, owner: Figure, victim: Figure) -> list[tuple[float, float]]:
        """For each power that a figure would use, a victim's loss and the number of victims."""
        rows = combat_value(self._scene, self._scene.profile(owner)).rows
        found = [
            (weight * self._power(owner, row, victim), _victims(row, victim))
            for weight, row in zip(CASTINGS, rows, strict=False)
        ]
        if owner.character_class == "cleric" and "undead" in victim.kinds and TURNING.id in self._scene.rules.in_force:
            found.append((_two_dice(number_to_turn(owner, victim)), max(1.0, 2 * mean(TWO_DICE) / victim.power_level)))
        return found

    def can_harm(self, foe: Figure) -> bool:
        """Whether a third of the party has a weapon that hurts a foe, and there is fire for one that would rise."""
        mends = trait_of(self._scene.rules, foe, "regenerate")
        if mends and mends.rises and not any(each.oil for each in self.party):
            return False
        return 3 * sum(self._blow(each, foe) > 0 for each in self.party) >= len(self.party)

    def has_volley(self, foe: Figure) -> bool:
        """Whether a foe has a spell, a breath or the like to use as its action."""
        return bool(combat_value(self._scene, self._scene.profile(foe)).rows)

    def _match(self, foe: Figure) -> _Match:
        if foe not in self._matches:
            party, rules = self.party, self._scene.rules
            stares = [*rows_of(rules, foe, "gaze"), *rows_of(rules, foe, "aura")]
            harm = (
                self._blow(foe, each) + STARES * sum(self._power(foe, row, each) for row in stares) for each in party
            )
            volleys = (sum(loss * min(many, len(party)) for loss, many in self._powers(foe, each)) for each in party)
            shoots = any(rules.weapons[each.kind].missile == "strung" for each in carried_weapons(foe))
            bow = BOW_OUTDOORS if self._scene.battle.map.outdoors else BOW_INDOORS
            self._matches[foe] = _Match(
                blows=fmean(harm) * (bow if shoots else 1),
                rounds=1 / max(LEAST_HARM, sum(self._blow(each, foe) for each in party)),
                volley=fmean(volleys),
                exposure=tuple(power for each in party for power in self._powers(each, foe)),
                nerve=1 - NERVE * _two_dice((foe.morale or 12) + 1),
            )
        return self._matches[foe]

    def _of_one_fight(self, foes: Sequence[Figure], spells: float) -> float:
        matches, members, count = [self._match(each) for each in foes], len(self.party), len(foes)
        blows = rounds = 0.0
        for match in matches:
            left = exp(-spells * sum(loss * min(1.0, many / count) for loss, many in match.exposure))
            blows += left * match.blows
            rounds += left * match.rounds * match.nerve
        shaken = exp(-sum(each.volley for each in matches) / members)
        return sqrt(blows * rounds * (1 + 1 / count) / (members + 1)) / shaken

    def of(self, groups: Sequence[Sequence[Figure]]) -> float:
        """The strength of some groups that are fought one after another, with no rest between."""
        return log(max(1e-6, sum(self._of_one_fight(each, 1 / len(groups)) ** 2 for each in groups))) / 2
