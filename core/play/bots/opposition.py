"""Whom each enemy is likely to attack next, if one figure were not there.

A square is then weighed by the difference that the figure makes: the blows that it draws, less those that it
spares its friends. That is how the hale come to cover the wounded, and an escort its ward.
"""

from typing import Final

from outflank.core.board.distances import DistanceField
from outflank.core.board.squares import FEET, NOWHERE, Mask, Square, centre, distance
from outflank.core.engine.hostility import opposed
from outflank.core.engine.positions import Placement
from outflank.core.engine.quick import is_able
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Assignment
from outflank.core.model.figure import Figure
from outflank.core.play.bots.estimates import nominal
from outflank.core.play.bots.evaluator import Evaluator
from outflank.core.play.bots.worth import combat_value
from outflank.core.rules.base.grid import turns_to_meet

MOST_WEIGHED: Final = 10  # of the nearest on either side
# How strongly a figure draws an enemy's attack. One that is a step out of its reach draws 1.
AS_ITS_FOE: Final = 40.0
IN_REACH: Final = 5.0
EACH_STEP: Final = 0.35  # what each further square multiplies that by
EACH_SQUARE_OF_RANGE: Final = 0.75  # the same, for a missile
AS_A_PRIZE: Final = 4.0  # and what being the object of a goal does
PILING: Final = 0.25  # what each other enemy on a figure adds to the harm of a blow, as it may fall outright
A_CROWD: Final = 4  # free enemies, above which they get in each other's way even in the open


class Ally:
    """A friend, on the square where it is or has been told to go."""

    def __init__(self, figure: Figure, at: Square, lure: float) -> None:
        self.figure = figure
        self.at = at
        self.size = figure.size
        self.lure = lure
        self.worth, self.beset = -1.0, 0  # the second is how many enemies are on it. Both are filled in when needed.
        self.room = -1  # how many more enemies can get at it, once that is known


class Foe:
    """An enemy, as one figure finds it, leaving that figure out of account."""

    def __init__(self, evaluator: Evaluator, foe: Figure, figure: Figure) -> None:
        scene, side, id = evaluator.scene, figure.side, figure.id
        self.figure, self.profile, self.worth = foe, scene.profile(foe), evaluator.worth(foe)
        self.id, self.at, self.size, self.facing, self.hp = foe.id, foe.at, foe.size, foe.facing, foe.hp
        self.middle = centre(self.at, self.size)
        combat = combat_value(scene, self.profile)
        self.shoots, self.far = combat.shoots, combat.far if is_able(foe) else -1
        self.rows = combat.rows
        self.company, self.engaged, met = 0, False, False
        for ally in scene.attackers_of(scene.place_of(foe.id)):
            if not opposed(ally.side, side) and ally.id != id:
                self.company += 1
                if distance((ally.x, ally.y), ally.size, self.at, self.size) == 1:
                    self.engaged, met = True, met or scene.arc(foe, scene.figures[ally.place]) == "front"
        rival = scene.foe(foe)
        self.rival = rival.id if rival is not None and not opposed(rival.side, side) and rival.id != id else -1
        self.busy = self.engaged or self.rival >= 0
        # Whether it will turn to meet whoever comes up.
        self.turns = not (self.busy or met) and foe.last_foe != id and turns_to_meet(scene, foe)
        self.engaging: Mask | None = None  # the squares where it would engage the figure
        self.moves_later = False  # in this round
        self.joining = 0  # friends who have been told to attack it, and have yet to
        self.drawn = 0.0  # how strongly the figure's friends draw its attack, all together
        self.usual = 0.0  # the harm that it would do among them

    def draw(self, apart: int) -> float:
        """How strongly a figure that is out of its reach draws it."""
        if self.shoots:
            return EACH_SQUARE_OF_RANGE**apart
        return EACH_STEP ** max(0, apart - self.profile.span[1] - 1)


class Opposition:
    """The enemies about one figure, each with what it would do to that figure's friends."""

    def __init__(self, evaluator: Evaluator, figure: Figure, foes: list[Figure], coming: list[Assignment]) -> None:
        """`foes` are nearest first, and `coming` are the friends' assignments that are still to be carried out."""
        self._scene = scene = evaluator.scene
        self._evaluator, self._figure = evaluator, figure
        self.foes = [Foe(evaluator, foe, figure) for foe in foes]
        self.allies = _allies(evaluator, figure, coming)
        self._free = [foe for foe in self.foes if not (foe.busy or foe.shoots) and foe.far > 0]
        self.cramped = bool(scene.floor.walls.all) or len(self._free) > A_CROWD
        self._field: DistanceField | None = None
        self._open = NOWHERE
        side = figure.side
        later = [turn for turn in scene.battle.turns if opposed(turn.side, side) and "move" in turn.allows]
        stride = scene.speed(figure) // FEET
        for foe in self.foes:
            for assignment in coming:
                foe.joining += assignment.target == foe.id
            foe.moves_later = not foe.busy and any(turn.includes(foe.figure) for turn in later)
            within = foe.profile.span[1] if foe.busy else foe.far
            if foe.far > 0 and distance(figure.at, figure.size, foe.at, foe.size) <= stride + max(1, within):
                self._weigh(foe)

    def _weigh(self, foe: Foe) -> None:
        """Fills in how strongly the figure's friends draw an enemy, and what it would do to them."""
        scene, (nearest, furthest) = self._scene, foe.profile.span
        drawn, harm, most = 0.0, 0.0, 0.0
        likeliest: Ally | None = None
        for ally in self.allies:
            apart = distance(ally.at, ally.size, foe.at, foe.size)
            if nearest <= apart <= furthest and (
                apart > 1 or scene.floor.adjacent(ally.at, ally.size, foe.at, foe.size)
            ):
                draw = AS_ITS_FOE if ally.figure.id == foe.rival else IN_REACH
            elif foe.busy or not max(2, nearest) <= apart <= foe.far or not self._gets_at(foe, ally):
                continue
            else:
                draw = foe.draw(apart)
            draw *= ally.lure
            if draw > most:
                most, likeliest = draw, ally
            friend = ally.figure
            drawn += draw
            if ally.worth < 0:
                ally.worth, ally.beset = (
                    self._evaluator.worth(friend),
                    len(scene.attackers_of(scene.place_of(friend.id))),
                )
            others = min(3, ally.beset - (friend.id == foe.rival))
            harm += (
                draw
                * nominal(scene, foe.profile, scene.profile(friend))[friend.hp]
                * ally.worth
                * (1 + PILING * others)
            )
        if likeliest is not None:
            foe.drawn, foe.usual = drawn, harm / drawn
            if likeliest.room > 0 and most < IN_REACH and not foe.shoots:
                likeliest.room -= 1

    def _gets_at(self, foe: Foe, ally: Ally) -> bool:
        if foe.shoots:
            return self._scene.floor.in_sight(foe.at, foe.size, ally.at, ally.size)
        if not self.cramped or foe.profile.span[1] > 1:
            return True
        if foe.size > 1:
            return self.fits_beside(foe, ally.at, ally.size)
        if ally.room < 0:
            self._approaches()
            ally.room = (self._scene.floor.onward(ally.at, ally.size) & self._open).bit_count() * ally.size
        return ally.room > 0

    def fits_beside(self, foe: Foe, at: Square, size: int) -> bool:
        """Whether walls let a large enemy get next to a footprint in one move."""
        floor = self._scene.floor
        reached = floor.field(foe.size, floor.bit(foe.at)).within(foe.profile.speed // FEET)
        return any(reached & bit for _, bit in floor.touching(at, size, 0, foe.size))

    def _approaches(self) -> DistanceField:
        """The distances from the free enemies, by ways that go round the figure's friends."""
        if self._field is None:
            floor, sources, friends, taken, stride = self._scene.floor, NOWHERE, NOWHERE, NOWHERE, 0
            for foe in self._free:
                sources, stride = sources | floor.body(foe.at, foe.size), max(stride, foe.profile.speed // FEET)
            for ally in self.allies:
                friends |= floor.body(ally.at, ally.size)
            for foe in self.foes:
                taken |= floor.body(foe.at, foe.size)
            self._field = DistanceField(floor, 1, sources, friends)
            reached = self._field.within(stride)
            self._open = reached ^ (reached & taken)
        return self._field

    def open_sides(self, at: Square) -> int:
        """How many free enemies could get at the figure on a square, without going through that square."""
        field, floor, size = self._approaches(), self._scene.floor, self._figure.size
        sides = floor.onward(at, 1) & self._open
        if sides and floor.has(self._open, at) and floor.onward(at, 1).bit_count() < 7:
            sides &= field.approaches(at)
        return sides.bit_count() if size == 1 else 2 + 2 * sides.bit_count()


def _allies(evaluator: Evaluator, figure: Figure, coming: list[Assignment]) -> list[Ally]:
    scene, side, id = evaluator.scene, figure.side, figure.id
    placements = [
        each for each in scene.positions.placements if each.able and not opposed(each.side, side) and each.id != id
    ]
    if len(placements) > MOST_WEIGHED:
        placements = _closest(placements, figure.at)
    allies = []
    for placement in placements:
        friend, at = scene.figures[placement.place], (placement.x, placement.y)
        for assignment in coming:
            if assignment.figure == placement.id:
                at = assignment.at
        allies.append(Ally(friend, at, lure_of(evaluator, friend)))
    return allies


def lure_of(evaluator: Evaluator, figure: Figure) -> float:
    """How much more than another figure this one draws the enemy's attacks."""
    return AS_A_PRIZE if evaluator.is_prize(figure) else 1.0


def _closest(placements: list[Placement], at: Square) -> list[Placement]:
    """The `MOST_WEIGHED` placements that are nearest to a square, as the crow flies."""
    (x, y), count = at, len(placements)
    ranks = [
        ((each.x - x) * (each.x - x) + (each.y - y) * (each.y - y)) * count + n for n, each in enumerate(placements)
    ]
    ranks.sort()
    return [placements[rank % count] for rank in ranks[:MOST_WEIGHED]]


def sleepers_near(scene: Scene, figure: Figure, reach: int = 2) -> list[Figure]:
    """The helpless enemies within so many squares of a figure."""
    return [
        each for each in scene.helpless if opposed(each.side, figure.side) and scene.distance(figure, each) <= reach
    ]
