"""What it is worth to stand somewhere: the blows that a figure could give there, and those that it would take."""

from typing import Final

from outflank.core.board.distances import DistanceField
from outflank.core.board.squares import FEET, NOWHERE, Arc, Mask, Square, arc_toward, bearing, centre, distance, gaps
from outflank.core.engine.hostility import hostile, opposed
from outflank.core.engine.movement import engaged_at
from outflank.core.engine.positions import Placement
from outflank.core.engine.profile import Profile
from outflank.core.engine.quick import is_able
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.play.bots.estimates import matchup, nominal, terrain_between, terrain_matters
from outflank.core.play.bots.temperament import Temperament
from outflank.core.play.bots.trials import with_condition
from outflank.core.play.bots.ways import field_to_foes
from outflank.core.play.bots.worth import CombatValue, Evaluator, combat_value
from outflank.core.rules.base.grid import turns_to_meet

MOST_WEIGHED: Final = 10  # of the nearest on either side
MOST_SHOT_AT: Final = 4
SPELL_RANGE: Final = 10
SPELL_WORTH: Final = 1.2
ARRIVING: Final = -1  # in place of a facing
SHIFTED: Final = 0.5  # the weight of a blow that would otherwise only fall on an ally
WILL_COME: Final = 0.8  # the chance that a free enemy within a move's reach comes on, if it has nobody else to go for


class SquareValue:
    def __init__(
        self, offence: float, danger: float, target: Figure | None, melee: bool, awaited: bool, facing: int
    ) -> None:
        self.offence = offence
        self.danger = danger
        self.target = target  # of the best attack that it could make from there
        self.melee = melee  # whether that is a blow
        self.awaited = awaited  # whether an enemy is free to come to it
        self.facing = facing


def sleepers_near(scene: Scene, figure: Figure, reach: int = 2) -> list[Figure]:
    return [each for each in scene.helpless if hostile(each, figure) and scene.distance(figure, each) <= reach]


class Foe:
    """An enemy, as one figure finds it, leaving that figure out of account."""

    def __init__(self, evaluator: Evaluator, foe: Figure, figure: Figure, allies: list[Placement]) -> None:
        scene, side, id = evaluator.scene, figure.side, figure.id
        self.figure, self.profile, self.worth = foe, scene.profile(foe), evaluator.worth(foe)
        self.at, self.size, self.facing, self.hp = foe.at, foe.size, foe.facing, foe.hp
        self.middle = centre(self.at, self.size)
        combat = combat_value(scene, self.profile)
        self.shoots, self.far = combat.shoots, combat.far if is_able(foe) else -1
        self.rivals = sum(distance(self.at, self.size, (ally.x, ally.y), 1) <= combat.far for ally in allies)
        self.company, self.engaged, met = 0, False, False
        for ally in scene.attackers_of(scene.place_of(foe.id)):
            if not opposed(ally.side, side) and ally.id != id:
                self.company += 1
                if distance((ally.x, ally.y), ally.size, self.at, self.size) == 1:
                    self.engaged, met = True, met or scene.arc(foe, scene.figures[ally.place]) == "front"
        rival = scene.foe(foe)
        self.busy = self.engaged or (rival is not None and not opposed(rival.side, side) and rival.id != id)
        # Whether it will turn to meet whoever comes up.
        self.turns = not (self.busy or met) and foe.last_foe != id and turns_to_meet(scene, foe)
        self.engaging: Mask | None = None  # the squares where it would engage the figure


class _Threat:
    """What an enemy and one profile can do to each other. The last three fields are of the square being weighed."""

    def __init__(self, scene: Scene, foe: Foe, profile: Profile, hp: int) -> None:
        self.foe, self.given, self.taken = foe, matchup(profile, foe.profile), matchup(foe.profile, profile)
        self.far = -1 if foe.busy else foe.far
        self.share = 1.0 / (1 + foe.rivals) if foe.shoots else WILL_COME / (1 + 0.8 * foe.rivals)  # that it comes on
        self.harm = self.share * self.taken.nominal(scene)[hp] if self.far >= 0 else 0.0
        self.counterblow = -1.0
        self.apart, self.close, self.mine = 0, False, False


class ThreatMap:
    """One figure's view of the enemies about it, worked out once and then asked of many squares."""

    def __init__(self, evaluator: Evaluator, figure: Figure, temperament: Temperament, foes: list[Figure]) -> None:
        """`foes` are those in view, nearest first."""
        self._scene = scene = evaluator.scene
        self._figure, self._temperament, self.worth = figure, temperament, evaluator.worth(figure)
        self._size, self._hp, side = figure.size, figure.hp, figure.side
        allies = [
            each
            for each in scene.positions.placements
            if each.able and not opposed(each.side, side) and each.id != figure.id
        ]
        if len(allies) > MOST_WEIGHED:
            allies = _closest(allies, figure.at)
        sleepers = sleepers_near(scene, figure, scene.speed(figure) // FEET + 2)
        self.near = [Foe(evaluator, foe, figure, allies) for foe in foes[:MOST_WEIGHED] + sleepers]
        self._uneven = terrain_matters(scene)
        # The badly hurt have little left to lose, and are no use to their side in hiding.
        self._at_stake = self.worth * (0.3 + 0.7 * figure.hp / figure.max_hp)
        self._threats: dict[Profile, list[_Threat]] = {}
        self._field: DistanceField | None = None
        self._free = NOWHERE

    def _threats_to(self, profile: Profile) -> list[_Threat]:
        found = self._threats.get(profile)
        if found is None:
            found = self._threats[profile] = [_Threat(self._scene, foe, profile, self._hp) for foe in self.near]
        return found

    def at(self, at: Square, profile: Profile, facing: int = ARRIVING) -> SquareValue:
        """The value of standing on a square.

        With a `facing` the figure is there already. Without, it has just come, and turns to its best target.
        """
        scene, size, threats = self._scene, self._size, self._threats_to(profile)
        combat, arriving = combat_value(scene, profile), facing == ARRIVING
        danger, harms, shares, comers, mine, engaged, beset = 0.0, 0.0, 0.0, 0, 0, False, False
        first: _Threat | None = None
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
            elif foe.profile.span[0] <= apart <= threat.far:  # inside a long weapon is as safe as beyond it
                if not foe.shoots:
                    comers, harms, shares = comers + 1, harms + threat.harm, shares + threat.share
                    if first is None or apart < first.apart:
                        first = threat
                elif scene.floor.in_sight(foe.at, foe.size, at, size):
                    danger += threat.harm
        standing = SquareValue(0.0, 0.0, None, False, comers > 0, facing)
        if nearest and (combat.shoots or combat.casts or nearest.apart <= profile.span[1]):
            self._fill_best_attack(standing, at, profile, combat, threats, engaged, arriving)
        if arriving:
            toward = standing.target if standing.melee else nearest.foe.figure if nearest else None
            start, end = (
                (centre(at, size), centre(toward.at, toward.size)) if toward else (centre(self._figure.at), centre(at))
            )
            standing.facing = bearing(start, end)
        if beset:
            for threat in threats:
                if threat.close:
                    danger += self._blow_of(threat, at, standing.facing, mine)
        if first:
            # Only so many can get at it, which is what makes a doorway or a line worth holding.
            sides = self._open_sides(at) * 0.5
            danger += harms * sides / comers if sides < comers else harms
            answers = first.foe.profile.span[0] <= profile.span[1] and not (engaged and profile.span[0] > 1)
            if standing.target is None and combat.ready and answers:
                standing.offence += min(shares, 0.7) * self._counterblow_value(profile, first)
        standing.danger = danger * self._at_stake
        return standing

    def _blow_of(self, threat: _Threat, at: Square, facing: int, mine: int) -> float:
        """The likely harm from an enemy that reaches the square. `mine` is how many have the figure for their foe."""
        scene, foe, middle = self._scene, threat.foe, centre(at, self._size)
        terrain = terrain_between(scene, foe.figure, foe.at, self._figure, at) if self._uneven else None
        side = arc_toward(facing, foe.middle[0] - middle[0], foe.middle[1] - middle[1], scene.rules.rear_from)
        company, hindered = min(3, mine - threat.mine), threat.apart > 1 and foe.engaged
        blow = threat.taken.estimate(scene, threat.apart, side, company, hindered, terrain)
        if not blow.legal:
            return 0.0
        return blow[self._hp] * (1.0 if threat.mine or not foe.busy else 0.35) * (SHIFTED if foe.rivals else 1.0)

    def _counterblow_value(self, profile: Profile, threat: _Threat) -> float:
        """The value of the figure's blow at an enemy that comes to it, most likely at a charge."""
        if threat.counterblow < 0:
            scene, foe = self._scene, threat.foe
            charger = with_condition(foe.profile, "charging")
            share = (threat.given.nominal(scene)[foe.hp] + 2 * nominal(scene, profile, charger)[foe.hp]) / 3
            threat.counterblow = share * foe.worth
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

    def _open_sides(self, at: Square) -> int:
        """How many free squares beside this one are no further from the enemy."""
        scene, floor = self._scene, self._scene.floor
        if self._field is None:
            taken, id = NOWHERE, self._figure.id
            for placement in scene.positions.placements:
                if placement.standing and placement.id != id:
                    taken |= floor.body((placement.x, placement.y), placement.size)
            room = floor.room(self._size)
            self._free = room ^ (room & floor.overlapping(taken, self._size))
            self._field = field_to_foes(scene, self._figure, doors=False)
        return (self._field.approaches(at) & self._free).bit_count() * self._size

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
                company = min(3, foe.company)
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
                # Everyone else on the same enemy gains by the company.
                value = (
                    blow[foe.hp] * foe.worth * (1 + 0.12 * foe.company if blow.melee else self._temperament.missiles)
                )
                if value > best.offence:
                    best.offence, best.target, best.melee = value, foe.figure, blow.melee
        if combat.casts and not engaged:
            for threat in threats:
                if threat.apart <= SPELL_RANGE and scene.floor.in_sight(at, size, threat.foe.at, threat.foe.size):
                    best.offence = max(best.offence, SPELL_WORTH * self._temperament.missiles)


def _closest(placements: list[Placement], at: Square) -> list[Placement]:
    """The `MOST_WEIGHED` placements that are nearest to a square, as the crow flies."""
    (x, y), count = at, len(placements)
    ranks = [
        ((each.x - x) * (each.x - x) + (each.y - y) * (each.y - y)) * count + n for n, each in enumerate(placements)
    ]
    ranks.sort()
    return [placements[rank % count] for rank in ranks[:MOST_WEIGHED]]


def _nearest(threats: list[_Threat]) -> list[_Threat]:
    """The nearest few threats, which are those worth a shot. They come nearly in order already."""
    found = threats.copy()
    for end in range(1, len(found)):
        threat, place = found[end], end
        while place and found[place - 1].apart > threat.apart:
            found[place], place = found[place - 1], place - 1
        found[place] = threat
    return found[:MOST_SHOT_AT]
