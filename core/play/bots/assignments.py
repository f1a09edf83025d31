"""Sharing out targets and squares among a side's fighters, so that they gang up and leave each other room."""

from typing import Final

from outflank.core.board.squares import FEET, NOWHERE, Mask, Square, centre
from outflank.core.engine.movement import hazards, range_of
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Assignment
from outflank.core.model.figure import Figure
from outflank.core.play.bots.estimates import nominal
from outflank.core.play.bots.evaluator import Evaluator
from outflank.core.play.bots.worth import stable_sum

TOGETHER: Final = 0.15  # what each friend on the same enemy adds to a blow's value, as it will fall the sooner
MOST_TOGETHER: Final = 3
ENOUGH: Final = 1.2  # times an enemy's worth, in blows to be expected, at which nobody more is sent against it
A_BLOW: Final = 0.15  # the share of that from a friend who is on it already
MOST_TARGETS: Final = 4  # for each fighter


def in_company(friends: int) -> float:
    """What a blow's value is multiplied by when so many friends are on the same enemy."""
    return 1 + TOGETHER * min(MOST_TOGETHER, friends)


class _Opening:
    """A fighter's chance to go and strike one enemy."""

    def __init__(self, figure: Figure, squares: Mask, share: float, long: bool) -> None:
        self.figure = figure
        self.squares = squares  # that it can reach and strike from
        self.share = share  # of the enemy's worth that it is likely to take
        self.long = long  # whether it strikes from the second rank


def _striking_squares(view: Scene, figure: Figure, foe: Figure) -> Mask:
    floor, (nearest, furthest), squares = view.floor, view.melee_range(figure), NOWHERE
    if nearest == 1 and figure.size == 1 == foe.size:
        squares = floor.onward(foe.at, 1)
    elif nearest == 1:
        for _, bit in floor.touching(foe.at, foe.size, 0, figure.size):
            squares |= bit
    for at in floor.beside(foe.at, foe.size, 2, figure.size) if furthest > 1 else ():
        if floor.gaps_between(at, figure.size, foe.at, foe.size):
            squares |= floor.bit(at)
    return squares


def _openings(view: Scene, fighters: list[Figure]) -> dict[int, list[_Opening]]:
    """By each enemy's id, the fighters who could go and strike it."""
    found: dict[int, list[_Opening]] = {}
    for figure in fighters:
        profile = view.profile(figure)
        near = [each for each in view.near(figure, profile.speed // FEET + profile.span[1], hostile=True) if each.able]
        if not near:
            continue
        ranks = sorted([view.distance(figure, each) * len(near) + number for number, each in enumerate(near)])
        ends = range_of(view, figure).ends
        ends ^= ends & hazards(view, figure)
        for goal in view.battle.goals:
            # Friends count on an assignment, so it must not be to a square that the figure will refuse.
            if goal.kind == "hold" and goal.area and goal.side == figure.side:
                ends &= view.floor.mask(view.battle.map.squares(goal.area))
        for rank in ranks[:MOST_TARGETS]:
            foe = near[rank % len(near)]
            if (squares := _striking_squares(view, figure, foe) & ends) and (
                share := nominal(view, profile, view.profile(foe))[foe.hp]
            ) > 0:
                found.setdefault(foe.id, []).append(_Opening(figure, squares, share, profile.span[0] > 1))
    return found


def _square_for(view: Scene, opening: _Opening, foe: Figure, free: Mask, wanted: Mask) -> Square:
    """The square to strike from: one that nobody else can use if there is one, and behind an enemy that is busy."""
    floor, figure = view.floor, opening.figure
    squares = free ^ (free & wanted) or free
    if view.foe(foe) is not None:
        behind = [at for at in floor.squares(squares) if view.arc_to(foe, centre(at, figure.size)) == "rear"]
        squares = floor.mask(behind) or squares
    return floor.by_distance(squares, figure.at, 1)[0]


def _best_target(evaluator: Evaluator, openings: dict[int, list[_Opening]]) -> int:
    view, best, most = evaluator.scene, -1, 0.0
    for id, fighters in openings.items():
        if fighters:
            foe = view[id]
            value = stable_sum([each.share for each in fighters]) / len(fighters) * evaluator.worth(foe)
            value *= in_company(len(fighters) - 1 + len(view.attackers(foe)))
            if value > most:
                best, most = id, value
    return best


def _fewest_squares(opening: _Opening) -> int:
    return opening.squares.bit_count()


def assign(evaluator: Evaluator, fighters: list[Figure]) -> list[Assignment]:
    """Gives each of these free fighters that can reach an enemy a target and a square, in the order to go in.

    The enemy that repays ganging up on the most is served first. Whoever has the fewest squares to choose from
    picks first. The hardest to hurt goes in first, since an enemy turns on the first to reach it.
    """
    view, found = evaluator.scene, []
    openings = _openings(view, fighters)
    while (target := _best_target(evaluator, openings)) >= 0:
        foe, left = view[target], sorted(openings.pop(target), key=_fewest_squares)
        expected, taken = A_BLOW * len(view.attackers(foe)), NOWHERE
        sent: list[tuple[float, int, Square]] = []
        for number, opening in enumerate(left):
            figure, free, wanted = opening.figure, opening.squares ^ (opening.squares & taken), NOWHERE
            if not free or expected >= ENOUGH:
                continue
            for other in left[number + 1 :]:
                wanted |= other.squares
            at = _square_for(view, opening, foe, free, wanted)
            taken, expected = taken | view.floor.body(at, figure.size), expected + opening.share
            risk = nominal(view, view.profile(foe), view.profile(figure))[figure.hp] * evaluator.worth(figure)
            sent.append((risk + 1000 * opening.long, figure.id, at))
        sent.sort()
        found += [Assignment(id, at, target) for _, id, at in sent]
        gone = [id for _, id, _ in sent]
        for id in list(openings):
            for opening in openings[id]:
                opening.squares ^= opening.squares & taken
            openings[id] = [each for each in openings[id] if each.squares and each.figure.id not in gone]
    return found
