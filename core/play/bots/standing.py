"""What it is worth to stand somewhere: the blows that a figure could give there, and those that it would take."""

from dataclasses import dataclass
from functools import partial
from math import dist
from operator import itemgetter

from outflank.core.board.squares import (
    FEET,
    Arc,
    Square,
    arc_toward,
    bearing,
    centre,
    facing_toward,
    gaps,
)
from outflank.core.engine.build import Build
from outflank.core.engine.movement import engaged_at
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.play.bots.blows import guess, nominal, terrain_between, terrain_matters
from outflank.core.play.bots.sketch import LEVEL
from outflank.core.play.bots.temper import Temper
from outflank.core.play.bots.trials import with_condition
from outflank.core.play.bots.ways import field_to
from outflank.core.play.bots.worth import Mettle, Scales, mettle
from outflank.core.rules.base.grid import turns_to_meet

MOST_WEIGHED, MOST_SHOT_AT = 10, 4  # of the nearest on either side
SPELL_RANGE, SPELL_WORTH = 10, 1.2
SHIFTED = 0.5  # the weight of a blow that would otherwise only fall on an ally
WILL_COME = 0.8  # the chance that a free enemy within a move's reach comes on, if it has nobody else to go for


@dataclass(eq=False, slots=True)
class Standing:
    offence: float
    danger: float
    target: Figure | None  # of the best attack that it could make from there
    melee: bool  # whether that is a blow
    awaited: bool  # whether an enemy is free to come to it
    facing: int


def sleepers_near(scene: Scene, figure: Figure, reach: int = 2) -> list[Figure]:
    return [
        each
        for each in scene.having("defenseless")
        if each.side != figure.side and each.status == "defenseless" and scene.distance(figure, each) <= reach
    ]


class Foe:
    """An enemy, as one figure finds it, leaving that figure out of account."""

    __slots__ = ("build", "busy", "company", "engaged", "far", "figure", "middle", "rivals", "shoots", "turns", "worth")

    def __init__(self, scales: Scales, foe: Figure, figure: Figure, allies: list[Square]) -> None:
        scene = scales.scene
        self.figure, self.build, self.worth = foe, scene.build(foe), scales.worth(foe)
        self.middle, its = foe.centre, mettle(scene, self.build)
        self.shoots, self.far = its.shoots, its.far if foe.able else -1
        (x, y), far, self.rivals = foe.at, its.far, 0
        for across, down in allies:
            if -far <= across - x < far + foe.size and -far <= down - y < far + foe.size:
                self.rivals += 1
        self.company, self.engaged, met = 0, False, False
        for ally in scene.attackers(foe):
            if ally.side == figure.side and ally.id != figure.id:
                self.company += 1
                if scene.distance(ally, foe) == 1:
                    self.engaged, met = True, met or scene.arc(foe, ally.centre) == "front"
        rival = scene.foe(foe)
        self.busy = self.engaged or (rival is not None and rival.side == figure.side and rival.id != figure.id)
        # Whether it will turn to meet whoever comes up.
        self.turns = not (self.busy or met) and foe.last_foe != figure.id and turns_to_meet(scene, foe)


# The columns and rows from which the figure would overlap an enemy; how far that threatens, the chance that it comes
# on, and the harm if it does.
_Threat = tuple[int, int, int, int, int, float, float, Foe]
_NO_BLOW: tuple[float, Figure | None, bool] = 0.0, None, False


class Ground:
    """One figure's view of the enemies about it, worked out once and then asked of many squares."""

    def __init__(self, scales: Scales, figure: Figure, temper: Temper, foes: list[Figure]) -> None:
        """`foes` are those in view, nearest first."""
        self._scene = scene = scales.scene
        self._figure, self._temper, self._foes, self.worth = figure, temper, foes, scales.worth(figure)
        allies = [scene[id].at for id in scene.able[figure.side] if id != figure.id]
        if len(allies) > MOST_WEIGHED:
            allies = sorted(allies, key=partial(dist, figure.at))[:MOST_WEIGHED]
        sleepers = sleepers_near(scene, figure, scene.speed(figure) // FEET + 2)
        self.near = [Foe(scales, foe, figure, allies) for foe in (*foes[:MOST_WEIGHED], *sleepers)]
        self._uneven = terrain_matters(scene)
        # The badly hurt have little left to lose, and are no use to their side in hiding.
        self._at_stake = self.worth * (0.3 + 0.7 * figure.hp / figure.max_hp)
        self._threats: dict[Build, list[_Threat]] = {}
        self._welcomes: dict[tuple[Build, Foe], float] = {}
        self._engaging: dict[Foe, int] = {}
        self._free: int | None = None

    def _threats_to(self, build: Build) -> list[_Threat]:
        found, scene, hp = [], self._scene, self._figure.hp
        for foe in self.near:
            far = -1 if foe.busy else foe.far
            share = 1 / (1 + foe.rivals) if foe.shoots else WILL_COME / (1 + 0.8 * foe.rivals)
            harm = share * nominal(scene, foe.build, build)[hp] if far >= 0 else 0
            (x, y), size, own = foe.figure.at, foe.figure.size, self._figure.size
            found.append((x - own + 1, x + size - 1, y - own + 1, y + size - 1, far, share, harm, foe))
        self._threats[build] = found
        return found

    def at(self, at: Square, build: Build, facing: int | None = None) -> Standing:
        """With a `facing` it is there already. Without, it has just come, and turns to its best target."""
        scene, figure, its = self._scene, self._figure, build.memo.get(Mettle) or mettle(self._scene, build)
        (x, y), arriving = at, facing is None
        middle = x + figure.size / 2, y + figure.size / 2
        sought = 999 if its.shoots or its.casts else build.span[1]
        targets: list[tuple[int, Foe]] = []
        close: list[tuple[int, Foe]] = []
        danger = harms = shares = 0.0
        comers, first, first_apart, nearest, nearest_apart = 0, None, 999, None, 999
        for west, east, north, south, far, share, harm, foe in self._threats.get(build) or self._threats_to(build):
            across, down = x - east if x > east else west - x, y - south if y > south else north - y
            apart = across if across > down else down
            if apart < nearest_apart:
                nearest, nearest_apart = foe, apart
            if apart <= sought:
                targets.append((apart, foe))
            if apart <= 2 and self._reached(foe, at, apart):
                close.append((apart, foe))
            elif foe.build.span[0] <= apart <= far:  # inside a long weapon is as safe as beyond it
                if foe.shoots:
                    danger += harm * scene.floor.clear(foe.middle, middle)
                    continue
                comers, harms, shares = comers + 1, harms + harm, shares + share
                if apart < first_apart:
                    first, first_apart = foe, apart
        mine, engaged = [], False
        for apart, foe in close:
            if self._takes_it_on(foe, at, apart, arriving):
                mine.append(foe)
                engaged |= apart == 1
        offence, target, melee = self._offence(at, build, its, targets, engaged, arriving) if targets else _NO_BLOW
        if facing is None:
            toward = target.centre if target and melee else nearest.middle if nearest else None
            facing = facing_toward(toward[0] - middle[0], toward[1] - middle[1]) if toward else bearing(figure.at, at)
        for apart, foe in close:
            on_it = foe in mine
            terrain = terrain_between(scene, foe.figure, foe.figure.at, figure, at) if self._uneven else LEVEL
            side = arc_toward(facing, foe.middle[0] - middle[0], foe.middle[1] - middle[1], scene.rules.rear_from)
            company = len(mine) - on_it
            blow = guess(scene, foe.build, build, apart, side, min(3, company), apart > 1 and foe.engaged, terrain)
            if blow.legal:
                danger += blow[figure.hp] * (1 if on_it or not foe.busy else 0.35) * (SHIFTED if foe.rivals else 1)
        if first:
            # Only so many can get at it, which is what makes a doorway or a line worth holding.
            sides = self._open_sides(at) / 2
            danger += harms * sides / comers if sides < comers else harms
            answers = first.build.span[0] <= build.span[1] and not (engaged and build.span[0] > 1)
            if target is None and its.ready and answers:
                offence += (shares if shares < 0.7 else 0.7) * self._welcome(build, first)
        return Standing(offence, danger * self._at_stake, target, melee, comers > 0, facing)

    def _welcome(self, build: Build, foe: Foe) -> float:
        """The worth of its blow at an enemy that comes to it, most likely at a charge."""
        if (build, foe) not in self._welcomes:
            scene, hp = self._scene, foe.figure.hp
            charger = with_condition(scene, foe.build, "charging")
            share = (nominal(scene, build, foe.build)[hp] + 2 * nominal(scene, build, charger)[hp]) / 3
            self._welcomes[build, foe] = share * foe.worth
        return self._welcomes[build, foe]

    def _touches(self, foe: Figure, at: Square) -> bool:
        return self._scene.floor.adjacent(at, self._figure.size, foe.at, foe.size)

    def _reached(self, foe: Foe, at: Square, apart: int) -> bool:
        enemy = foe.figure
        if not foe.build.span[0] <= apart <= foe.build.span[1] or foe.far < 0:
            return False
        return self._touches(enemy, at) if apart == 1 else self._scene.open_between(enemy, enemy.at, self._figure, at)

    def _takes_it_on(self, foe: Foe, at: Square, apart: int, arriving: bool) -> bool:
        """Whether the figure would be the foe of an enemy that reaches it."""
        scene, figure = self._scene, self._figure
        if not arriving:
            return scene.foe(foe.figure) is figure
        if apart > 1:
            ahead = not foe.busy and scene.arc(foe.figure, centre(at, figure.size)) == "front"
            return ahead or foe.figure.last_foe == figure.id
        if foe not in self._engaging:
            self._engaging[foe] = -1 if foe.turns else engaged_at(scene, foe.figure, figure)
        return bool(self._engaging[foe] & scene.floor.bit(at))

    def _open_sides(self, at: Square) -> int:
        """Free squares beside it that are no further from the enemy."""
        scene, figure = self._scene, self._figure
        if self._free is None:
            others = [
                square for each in scene.figures if each is not figure and each.standing for square in each.squares
            ]
            self._free = ~scene.floor.overlapping(scene.floor.mask(others), figure.size)
            self._field = field_to(scene, figure, [square for foe in self._foes for square in foe.squares], doors=False)
        return (self._field.approaches(at) & self._free).bit_count() * figure.size

    def _offence(
        self, at: Square, build: Build, its: Mettle, targets: list[tuple[int, Foe]], engaged: bool, arriving: bool
    ) -> tuple[float, Figure | None, bool]:
        scene, figure = self._scene, self._figure
        (nearest, furthest), (x, y) = build.span, centre(at, figure.size)
        offence, best, melee = _NO_BLOW
        for apart, foe in sorted(targets, key=itemgetter(0))[:MOST_SHOT_AT] if its.shoots else targets:
            enemy, company = foe.figure, 0
            if nearest <= apart <= furthest:
                if not (self._touches(enemy, at) if apart == 1 else scene.open_between(figure, at, enemy, enemy.at)):
                    continue
                company = min(3, foe.company)
            elif not (its.shoots and scene.floor.clear((x, y), foe.middle)):
                continue
            elif scene.rules.alternate_diagonals:
                apart += min(gaps(at, figure.size, enemy.at, enemy.size)) // 2
            side: Arc = "front"
            if not (arriving and apart == 1 and foe.turns):
                side = arc_toward(enemy.facing, x - foe.middle[0], y - foe.middle[1], scene.rules.rear_from)
            terrain = terrain_between(scene, figure, at, enemy, enemy.at) if self._uneven else LEVEL
            blow = guess(scene, build, foe.build, apart, side, company, engaged and apart > 1, terrain)
            if blow.legal:
                # Everyone else on the same enemy gains by the company.
                value = blow[enemy.hp] * foe.worth * (1 + 0.12 * foe.company if blow.melee else self._temper.missiles)
                if value > offence:
                    offence, best, melee = value, enemy, blow.melee
        if its.casts and not engaged:
            seen = (apart <= SPELL_RANGE and scene.floor.clear((x, y), foe.middle) for apart, foe in targets)
            offence = max(offence, SPELL_WORTH * self._temper.missiles * any(seen))
        return offence, best, melee
