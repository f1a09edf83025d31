"""A quick guess at a plain attack, for weighing many squares. The rules are asked once for each kind of case."""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import Arc, Square, footprint
from outflank.core.engine.attack import Attack, Grade, attack_for, attack_odds, refuse_attack
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots.sketch import ACTOR, LEVEL, TARGET, Terrain, facing_off
from outflank.core.play.bots.worth import Damage, LossByHitPoints, damage_of, share_lost, stable_sum

A_FAIR_SHOT: Final = 6  # squares


class AttackEstimate(LossByHitPoints):
    """The share of a target's worth that an attacker's whole routine is likely to take."""

    def __init__(
        self, legal: bool, melee: bool, margin: int, hits: int, glances: int, damage: Damage, routine: int
    ) -> None:
        super().__init__()
        self.legal, self.melee, self.margin = legal, melee, margin
        self._hits, self._glances, self._damage, self._routine = hits, glances, damage, routine

    def share(self, hp: int) -> float:
        share = self._hits * stable_sum([share_lost(hp, amount) * chance for amount, chance in self._damage])
        share += self._glances * share_lost(hp, min(self._damage[0][0], hp - 1))
        return min(1.0, self._routine * share / 20)


_estimate = lru_cache(maxsize=4096)(AttackEstimate)  # a great many cases come to the same


def estimate_of(scene: Scene, attack: Attack) -> AttackEstimate:
    """Estimates an attack in the scene given, without the cache that `Matchup` keeps."""
    found, legal = attack_odds(scene, attack), not refuse_attack(scene, attack)
    glances, damage = found.hit_table.grades.count(Grade.GLANCE), damage_of(scene, attack)
    return _estimate(legal, attack.melee, found.margin, found.hits, glances, damage, attack.attacker.routine)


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
