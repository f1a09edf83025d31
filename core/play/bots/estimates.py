"""A quick guess at a plain attack, for weighing many squares. The rules are asked once for each kind of case."""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import Arc, Square, footprint
from outflank.core.engine import hooks
from outflank.core.engine.attack import (
    Attack,
    AttackOdds,
    Grade,
    attack_for,
    attack_odds,
    damage_formula,
    refuse_attack,
)
from outflank.core.engine.blow import Blow
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice, Roll
from outflank.core.play.bots.menace import chance_of_test
from outflank.core.play.bots.sketch import ACTOR, LEVEL, TARGET, Terrain, facing_off
from outflank.core.play.bots.trials import ExpectedLoss, power_loss
from outflank.core.play.bots.worth import Damage, LossByHitPoints, damage_of, felt, share_lost, stable_sum
from outflank.core.rules.powers.proof import proof_against
from outflank.core.rules.powers.riders import carried_by

A_FAIR_SHOT: Final = 6  # squares


# One attack of a routine: its damage on a hit, and each power that rides on it, with the chance that it does.
_Strike = tuple[Damage, tuple[tuple[ExpectedLoss, float], ...]]


class AttackEstimate(LossByHitPoints):
    """The share of a target's worth that an attacker's whole routine is likely to take."""

    def __init__(
        self, legal: bool, melee: bool, margin: int, hits: int, glances: int, graze: int, strikes: tuple[_Strike, ...]
    ) -> None:
        super().__init__()
        self.legal, self.melee, self.margin, self.hits = legal, melee, margin, hits
        self._glances, self._graze, self._strikes = glances, graze, strikes

    def share(self, hp: int) -> float:
        total = 0.0
        for damage, riders in self._strikes:
            share = stable_sum([share_lost(hp, amount) * chance for amount, chance in damage])
            for loss, chance in riders:
                share += (1 - share) * chance * loss[hp]
            share = (self.hits * share + self._glances * share_lost(hp, min(self._graze, hp - 1))) / 20
            total += share * (1 - total if riders else 1.0)
        return min(1.0, total)

    def kills(self, hp: int) -> float:
        """The chance that one of its blows is enough to kill."""
        chances = [chance for damage, _ in self._strikes for amount, chance in damage if amount >= hp]
        return min(1.0, stable_sum(chances) * self.hits / 20)


_estimate = lru_cache(maxsize=4096)(AttackEstimate)  # a great many cases come to the same


class _NoDice:
    """A source that notes whether it is asked for a roll."""

    def __init__(self) -> None:
        self.typed, self.asked = False, False

    def roll(self, roll: Roll) -> int:
        self.asked = True
        return roll.span[0]

    def choose(self, choice: Choice) -> int:
        return len(choice.options) - 1


def _damage_by_grade(scene: Scene, odds: AttackOdds, attack: Attack, grade: Grade) -> Damage:
    """An attack's damage at one grade. Some cores fix that without a roll."""
    source, blow = _NoDice(), Blow(odds, damage_formula(scene, attack), 10, grade)
    if blow.formula.harmless:
        return ((0, 1.0),)
    scene.rules.one(hooks.DAMAGE)(Step(scene, source, narrating=False), blow)
    return damage_of(scene, attack) if source.asked else felt(scene, attack, ((blow.amount, 1.0),))


def _riders(scene: Scene, attack: Attack, hits: int) -> tuple[tuple[ExpectedLoss, float], ...]:
    attacker = attack.attacker
    if not attacker.powers or proof_against(scene, attack):
        return ()
    owner, victim = scene.profile(attacker), scene.profile(attack.target)
    return tuple(
        [
            (power_loss(scene, owner, 1, power, victim), chance_of_test(power, hits, attacker.routine))
            for power in carried_by(scene, attack)
        ]
    )


def estimate_of(scene: Scene, attack: Attack) -> AttackEstimate:
    """Estimates an attack in the scene given, without the cache that `Matchup` keeps."""
    odds, legal = attack_odds(scene, attack), not refuse_attack(scene, attack)
    glances, strikes = 0 if odds.no_roll else odds.hit_table.grades.count(Grade.GLANCE), []
    for number in range(attack.attacker.routine):
        one = attack.changed(number=number) if number else attack
        damage = _damage_by_grade(scene, odds, one, Grade.HIT) if glances else damage_of(scene, one)
        strikes.append((damage, _riders(scene, one, odds.hits)))
    graze = _damage_by_grade(scene, odds, attack, Grade.GLANCE)[0][0] if glances else 0
    return _estimate(legal, attack.melee, odds.margin, odds.hits, glances, graze, tuple(strikes))


class Matchup:
    """Cached estimates of one profile's plain attack on another."""

    def __init__(self, attacker: Profile, target: Profile) -> None:
        self._attacker, self._target = attacker, target
        self._estimates: dict[int, AttackEstimate] = {}
        self._nominal: AttackEstimate | None = None
        self._last: AttackEstimate | None = None  # neighbouring squares mostly ask the same
        self._last_key = -1

    def estimate(
        self,
        like: Scene,
        apart: int,
        arc: Arc = "front",
        company: int = 0,
        engaged: bool = False,
        terrain: Terrain | None = None,
    ) -> AttackEstimate:
        key = 24 * apart + (0 if arc == "front" else 8 if arc == "flank" else 16) + 2 * company + engaged
        if terrain is not None:
            key += 6 * terrain.cover + 2 * (terrain.rise % 3) + terrain.blind << 16
        found = self._last if key == self._last_key else self._estimates.get(key)
        if found is None:
            scene = facing_off(like, self._attacker, self._target, apart, arc, company, engaged, terrain or LEVEL)
            found = self._estimates[key] = estimate_of(scene, attack_for(scene, Action("attack", ACTOR, TARGET)))
            self._attacker.answers_elsewhere += 1
        self._last_key, self._last = key, found
        return found

    def nominal(self, like: Scene) -> AttackEstimate:
        """The estimate from the front, once the two have closed or found their range."""
        if self._nominal is None:
            nearest, furthest = self._attacker.span
            self._nominal = self.estimate(like, nearest if furthest else A_FAIR_SHOT)
        return self._nominal

    def on_a_slope(self, like: Scene, rise: int) -> AttackEstimate:
        """The nominal estimate, with the attacker a level above its target for a `rise` of 1, or below for −1."""
        nearest, furthest = self._attacker.span
        return self.estimate(like, nearest if furthest else A_FAIR_SHOT, terrain=Terrain(rise))


def matchup(attacker: Profile, target: Profile) -> Matchup:
    found: Matchup | None = attacker.memo.get(target)
    if found is None:
        found = attacker.memo[target] = Matchup(attacker, target)
    return found


def nominal(like: Scene, attacker: Profile, target: Profile) -> AttackEstimate:
    return matchup(attacker, target).nominal(like)


def terrain_matters(scene: Scene) -> bool:
    return bool(scene.floor.levels or scene.floor.cover or scene.battle.map.dark or scene.battle.zones)


def terrain_between(scene: Scene, attacker: Figure, at: Square, target: Figure, target_at: Square) -> Terrain:
    floor, under = scene.floor, footprint(target_at, target.size)
    rise = floor.level(at, attacker.size) - floor.level(target_at, target.size)
    murky = scene.battle.map.dark or scene.battle.zones
    blind = bool(murky) and scene.blind_to(replace(attacker, at=at), under)
    return Terrain(max(-1, min(1, rise)), min(floor.cover.get(square, 0) for square in under), blind)
