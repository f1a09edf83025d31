"""What it is worth to stand somewhere: the blows that a figure could give there, and those that it would take."""

from typing import Final

from outflank.core.board.squares import FEET, Arc, Square, arc_toward, bearing, centre, distance, gaps, shifted
from outflank.core.engine.movement import engaged_at
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Assignment
from outflank.core.model.figure import Figure
from outflank.core.play.bots.assignments import in_company
from outflank.core.play.bots.blasts import Blasts, caught_together
from outflank.core.play.bots.estimates import matchup, nominal, terrain_between, terrain_matters
from outflank.core.play.bots.evaluator import Evaluator
from outflank.core.play.bots.menace import reach_of, share_of_rounds
from outflank.core.play.bots.opposition import (
    AS_ITS_FOE,
    IN_REACH,
    MOST_WEIGHED,
    PILING,
    Foe,
    Opposition,
    lure_of,
    sleepers_near,
)
from outflank.core.play.bots.temperament import Temperament
from outflank.core.play.bots.trials import power_loss, with_condition
from outflank.core.play.bots.worth import CombatValue, combat_value

WORTH_THE_TROUBLE: Final = 0.04
MOST_SHOT_AT: Final = 4
SPELL_RANGE: Final = 10
SPELL_WORTH: Final = 1.2
MOST_ROWS: Final = 4  # of its powers, that are weighed for each square
LATER_USE: Final = 0.7  # the weight of a power that it could use from a square, as it may find a better aim
ARRIVING: Final = -1  # in place of a facing
MOST_COMERS: Final = 4  # enemies that find room round one figure in the open
# The chance that an enemy gets its blow in before the figure's next turn.
HAVING_MOVED: Final = 0.6  # if it has had its move this round
HAVING_MOVED_IN_STEPS: Final = 0.3  # the same where moves come before blows, so that both would strike in one step
IN_TWO_MOVES: Final = 0.2  # if it needs this round's move, and then to win the initiative
CRAMPED_SHOT: Final = 0.5  # the weight of a shot from where an enemy can strike the shooter, and stop the next


class SquareValue:
    def __init__(self, facing: int) -> None:
        self.offence = 0.0
        self.danger = 0.0
        self.spared = 0.0  # harm that would otherwise fall on its friends
        self.crowded = 0.0  # the part of the danger that comes of standing near friends, for a blast to catch
        self.target: Figure | None = None  # of the best attack that it could make from there
        self.melee = False  # whether that is a blow
        self.awaited = False  # whether an enemy is free to come to it
        self.facing = facing


class _Threat:
    """What an enemy and one profile can do to each other. The last three fields are of the square being weighed."""

    def __init__(self, scene: Scene, foe: Foe, profile: Profile, hp: int, in_steps: bool) -> None:
        self.foe, self.given, self.taken = foe, matchup(profile, foe.profile), matchup(foe.profile, profile)
        self.far = -1 if foe.busy else foe.far
        self.harm = self.taken.nominal(scene)[hp] if self.far >= 0 else 0.0
        self.soon = 1.0 if foe.moves_later or foe.shoots else HAVING_MOVED_IN_STEPS if in_steps else HAVING_MOVED
        twice = self.far >= 0 and foe.moves_later and not (in_steps or foe.shoots or foe.drawn)
        self.further = self.far + foe.profile.speed // FEET if twice else -1
        self.counterblow = -1.0
        self.apart, self.close, self.mine = 0, False, False


class ThreatMap:
    """One figure's view of the enemies about it, worked out once and then asked of many squares."""

    def __init__(
        self,
        evaluator: Evaluator,
        figure: Figure,
        temperament: Temperament,
        foes: list[Figure],
        coming: list[Assignment],
    ) -> None:
        """`foes` are those in view, nearest first. `coming` are its friends' assignments, not yet carried out."""
        self._scene = scene = evaluator.scene
        self._figure, self._temperament, self.worth = figure, temperament, evaluator.worth(figure)
        self._size, self._hp, self._lure = figure.size, figure.hp, lure_of(evaluator, figure)
        sleepers = sleepers_near(scene, figure, scene.speed(figure) // FEET + 2)
        self._opposition = Opposition(evaluator, figure, foes[:MOST_WEIGHED] + sleepers, coming)
        self.near = self._opposition.foes
        dreaded = [foe for foe in self.near if foe.far >= 0 and (foe.rows or foe.figure.powers)]
        self._blasts = Blasts(scene, figure, dreaded, self._opposition.allies) if dreaded else None
        self._uneven, self._hilly = terrain_matters(scene), bool(scene.floor.levels)
        self._in_steps = scene.turn is not None and "melee" not in scene.turn.allows
        self._threats: dict[Profile, list[_Threat]] = {}

    @property
    def fears_a_blast(self) -> bool:
        return self._blasts is not None and bool(self._blasts.areas)

    def _threats_to(self, profile: Profile) -> list[_Threat]:
        found = self._threats.get(profile)
        if found is None:
            found = self._threats[profile] = [
                _Threat(self._scene, foe, profile, self._hp, self._in_steps) for foe in self.near
            ]
        return found

    def at(self, at: Square, profile: Profile, facing: int = ARRIVING, only: int = -1) -> SquareValue:
        """The value of standing on a square. With `only`, it may attack none but the enemy with that id.

        With a `facing` the figure is there already. Without, it has just come, and turns to its best target.
        """
        scene, size, threats = self._scene, self._size, self._threats_to(profile)
        combat, arriving, standing = combat_value(scene, profile), facing == ARRIVING, SquareValue(facing)
        mine, engaged, beset = 0, False, False
        nearest: _Threat | None = None
        for threat in threats:
            foe = threat.foe
            threat.apart = apart = distance(at, size, foe.at, foe.size)
            if nearest is None or apart < nearest.apart:
                nearest = threat
            threat.close = apart <= 2 and self._reached(foe, at, apart)
            if threat.close:
                threat.mine, beset = self._would_be_foe(foe, at, apart, arriving), True
                if threat.mine:
                    mine, engaged = mine + 1, engaged or apart == 1
        if nearest and (combat.shoots or combat.bolts or combat.rows or nearest.apart <= profile.span[1]):
            targets = threats if only < 0 else [threat for threat in threats if threat.foe.id == only]
            self._fill_best_attack(standing, at, profile, combat, targets, engaged, arriving)
            if beset and not standing.melee and not self._figure.attacks:
                standing.offence *= CRAMPED_SHOT
        if arriving:
            toward = standing.target if standing.melee else nearest.foe.figure if nearest else None
            start, end = (
                (centre(at, size), centre(toward.at, toward.size)) if toward else (centre(self._figure.at), centre(at))
            )
            standing.facing = bearing(start, end)
        first = self._fill_danger(standing, at, profile, threats, mine)
        if first and standing.target is None and combat.ready and (self._in_steps or profile.span[1] > 1):
            if first.foe.profile.span[0] <= profile.span[1] and not (engaged and profile.span[0] > 1):
                chance = min(0.7, first.soon * self._share_of(first.foe, first.foe.draw(first.apart)))
                standing.offence += chance * self._counterblow_value(at, profile, first)
        return standing

    def _rise_over(self, at: Square, foe: Foe) -> int:
        """1 if the figure would stand above an enemy that came straight at it, −1 if below, and otherwise 0."""
        floor, way = self._scene.floor, bearing(centre(at, self._size), foe.middle)
        rise = floor.level(at, self._size) - floor.level(shifted(at, way), self._size)
        return max(-1, min(1, rise))

    def _share_of(self, foe: Foe, draw: float) -> float:
        """The chance that an enemy picks the figure and none of its friends."""
        draw *= self._lure
        return draw / (draw + foe.drawn)

    def _fill_danger(
        self, standing: SquareValue, at: Square, profile: Profile, threats: list[_Threat], mine: int
    ) -> _Threat | None:
        """Fills in the harm that it would draw and spare, and gives the nearest enemy that might come to it."""
        danger, spared, harms, spares, comers, late, latecomers = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0
        opposition, load = self._opposition, 0.0
        first: _Threat | None = None
        for threat in threats:
            foe, apart = threat.foe, threat.apart
            if threat.close:
                if blow := self._blow_of(threat, at, standing.facing, mine):
                    share = self._share_of(foe, AS_ITS_FOE if threat.mine else IN_REACH)
                    danger, spared, load = danger + share * blow, spared + share * foe.usual, load + share
            elif apart > threat.far:
                if apart <= threat.further:
                    late, latecomers = late + threat.harm, latecomers + 1
            elif foe.shoots:
                if apart == 1:
                    spared += CRAMPED_SHOT * foe.usual * (profile.span[0] == 1 <= profile.span[1])
                elif self._scene.floor.in_sight(foe.at, foe.size, at, self._size):
                    share = self._share_of(foe, foe.draw(apart))
                    danger, spared = danger + share * threat.harm, spared + share * foe.usual
            elif apart >= foe.profile.span[0]:  # inside a long weapon is as safe as beyond it
                if foe.size > 1 and opposition.cramped and not opposition.fits_beside(foe, at, self._size):
                    continue
                share = self._share_of(foe, foe.draw(apart))
                comers, share = comers + share, share * threat.soon
                harm = threat.harm
                if self._hilly and (rise := self._rise_over(at, foe)):
                    harm = threat.taken.on_a_slope(self._scene, -rise)[self._hp]
                harms, spares = harms + share * harm, spares + share * foe.usual
                if first is None or apart < first.apart:
                    first = threat
        if first:
            # Only so many can get at it, which is what makes a doorway or a line worth holding.
            room = float(MOST_COMERS)
            if opposition.cramped and comers > 0.2:
                room = max(min(room, opposition.open_sides(at)), 1.0 if first.foe.size > 1 else 0.0)
            fitting = room / comers if room < comers else 1.0
            danger, spared, standing.awaited = danger + fitting * harms, spared + fitting * spares, True
            load += fitting * comers
        if load > 1:
            danger *= 1 + PILING * min(3.0, load - 1) / 2
        if self._blasts:
            standing.crowded = self._blasts.crowding(at, profile)
            danger += standing.crowded + self._blasts.auras(at, profile)
        if latecomers:
            danger += IN_TWO_MOVES * late * min(latecomers, max(0.0, MOST_COMERS - comers)) / latecomers
        standing.danger, standing.spared = danger * self.worth, spared
        return first

    def _blow_of(self, threat: _Threat, at: Square, facing: int, mine: int) -> float:
        """The likely harm from an enemy that reaches the square. `mine` is how many have the figure for their foe."""
        scene, foe, middle = self._scene, threat.foe, centre(at, self._size)
        terrain = terrain_between(scene, foe.figure, foe.at, self._figure, at) if self._uneven else None
        side = arc_toward(facing, foe.middle[0] - middle[0], foe.middle[1] - middle[1], scene.rules.rear_from)
        company, hindered = min(3, mine - threat.mine), threat.apart > 1 and foe.engaged
        blow = threat.taken.estimate(scene, threat.apart, side, company, hindered, terrain)
        return blow[self._hp] if blow.legal else 0.0

    def _counterblow_value(self, at: Square, profile: Profile, threat: _Threat) -> float:
        """The value of the figure's blow at an enemy that comes to it, most likely at a charge."""
        scene, foe = self._scene, threat.foe
        if threat.counterblow < 0:
            charger = with_condition(foe.profile, "charging")
            share = (threat.given.nominal(scene)[foe.hp] + 2 * nominal(scene, profile, charger)[foe.hp]) / 3
            threat.counterblow = share * foe.worth
        if self._hilly and (rise := self._rise_over(at, foe)):
            edge = threat.given.on_a_slope(scene, rise)[foe.hp] - threat.given.nominal(scene)[foe.hp]
            return threat.counterblow + edge * foe.worth
        return threat.counterblow

    def _touches(self, foe: Foe, at: Square) -> bool:
        return self._scene.floor.adjacent(at, self._size, foe.at, foe.size)

    def _reached(self, foe: Foe, at: Square, apart: int) -> bool:
        if not foe.profile.span[0] <= apart <= foe.profile.span[1] or foe.far < 0:
            return False
        return self._touches(foe, at) if apart == 1 else self._scene.open_between(foe.figure, foe.at, self._figure, at)

    def _would_be_foe(self, foe: Foe, at: Square, apart: int, arriving: bool) -> bool:
        """Whether the figure would be the foe of an enemy that reaches it."""
        scene, figure = self._scene, self._figure
        if not arriving:
            return scene.foe(foe.figure) is figure
        if apart > 1:
            ahead = not foe.busy and scene.arc_to(foe.figure, centre(at, self._size)) == "front"
            return ahead or foe.figure.last_foe == figure.id
        if foe.turns:
            return True
        if foe.engaging is None:
            foe.engaging = engaged_at(scene, foe.figure, figure)
        return scene.floor.has(foe.engaging, at)

    def _fill_best_attack(
        self,
        best: SquareValue,
        at: Square,
        profile: Profile,
        combat: CombatValue,
        threats: list[_Threat],
        engaged: bool,
        arriving: bool,
    ) -> None:
        """Fills in the best attack that it could make."""
        scene, figure, size = self._scene, self._figure, self._size
        nearest, furthest = profile.span
        x, y = centre(at, size)
        for threat in _nearest(threats) if combat.shoots else threats:
            foe, apart, company = threat.foe, threat.apart, 0
            if nearest <= apart <= furthest:
                if not (self._touches(foe, at) if apart == 1 else scene.open_between(figure, at, foe.figure, foe.at)):
                    continue
                company = min(3, foe.company + foe.joining * self._in_steps)
            elif not (combat.shoots and scene.floor.in_sight(at, size, foe.at, foe.size)):
                continue
            elif scene.rules.alternate_diagonals:
                apart += min(gaps(at, size, foe.at, foe.size)) // 2
            side: Arc = "front"
            if not (arriving and apart == 1 and foe.turns):
                side = arc_toward(foe.facing, x - foe.middle[0], y - foe.middle[1], scene.rules.rear_from)
            terrain = terrain_between(scene, figure, at, foe.figure, foe.at) if self._uneven else None
            blow = threat.given.estimate(scene, apart, side, company, engaged and apart > 1, terrain)
            if blow.legal:
                value = blow[foe.hp] * foe.worth * in_company(foe.company + foe.joining)
                if not blow.melee:
                    value *= self._temperament.missiles
                if value > best.offence and value > WORTH_THE_TROUBLE:
                    best.offence, best.target, best.melee = value, foe.figure, blow.melee
        if combat.bolts and not engaged:
            for threat in threats:
                if threat.apart <= SPELL_RANGE and scene.floor.in_sight(at, size, threat.foe.at, threat.foe.size):
                    best.offence = max(best.offence, SPELL_WORTH * self._temperament.missiles)
        if combat.rows and not (engaged and combat.casts and not figure.powers):
            self._fill_best_power(best, at, profile, combat, threats)

    def _fill_best_power(
        self, best: SquareValue, at: Square, profile: Profile, combat: CombatValue, threats: list[_Threat]
    ) -> None:
        """Fills in the best that it could do with a power, if that beats its attack."""
        scene, size = self._scene, self._size
        seen = [each for each in _nearest(threats) if scene.floor.in_sight(at, size, each.foe.at, each.foe.size)]
        for power in combat.rows[:MOST_ROWS]:
            within = [each.foe for each in seen if each.apart <= reach_of(power)]
            values = [power_loss(scene, profile, self._hp, power, foe.profile)[foe.hp] * foe.worth for foe in within]
            weight = share_of_rounds(power) * (LATER_USE if power.to_hit is None else LATER_USE / 2)
            for number, foe in enumerate(within):
                value = 0.0
                for place, other in enumerate(within):
                    if place == number or caught_together(power, at, size, foe.at, other.at):
                        value += values[place] * weight
                if value > best.offence:
                    best.offence, best.target, best.melee = value, foe.figure, False


def _nearest(threats: list[_Threat]) -> list[_Threat]:
    """The nearest few threats, which are those worth a shot. They come nearly in order already."""
    found = threats.copy()
    for end in range(1, len(found)):
        threat, place = found[end], end
        while place and found[place - 1].apart > threat.apart:
            found[place], place = found[place - 1], place - 1
        found[place] = threat
    return found[:MOST_SHOT_AT]
