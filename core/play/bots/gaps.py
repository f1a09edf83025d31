"""Doorways and passages where a few can stop many: finding one, and posting a group in it."""

from functools import lru_cache
from typing import Final

from outflank.core.board.distances import DistanceField
from outflank.core.board.floor import Floor
from outflank.core.board.squares import FEET, NOWHERE, Mask, Square, distance, shifted
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Assignment
from outflank.core.model.figure import Figure
from outflank.core.play.bots.estimates import nominal
from outflank.core.play.bots.worth import combat_value

WIDEST: Final = 3  # squares
NEAR: Final = 6  # squares from the group, within which a gap is looked at
MOST_TRIED: Final = 4
DETOUR: Final = 6  # steps: a gap is no use if going round it takes fewer
SHOOTERS_BACK: Final = 3  # squares behind the front rank


class Gap:
    """A row of squares that no more figures can attack from one direction than can stand in it."""

    def __init__(self, posts: list[Square], facing: int) -> None:
        self.posts = posts
        self.facing = facing  # toward the attackers

    def behind(self, post: Square) -> Square:
        return shifted(post, (self.facing + 4) % 8)


@lru_cache(maxsize=8)
def _gaps(floor: Floor) -> list[Gap]:
    ways, found = floor.ways(1), []
    for facing in (0, 2, 4, 6):
        ahead, right = ways[facing], (facing + 2) % 8
        for at in floor.squares(ahead ^ (ahead & ways[facing - 1])):
            posts = [at]
            while len(posts) <= WIDEST and floor.has(ahead, at):
                if not floor.has(ways[facing + 1], at):
                    found.append(Gap(posts, facing))
                    break
                at = shifted(at, right)
                posts.append(at)
    return found


def bars_the_way(view: Scene, figure: Figure) -> bool:
    """Whether a figure stands in a gap, while the enemy has somewhere to get to."""
    racing = any(goal.kind == "reach" and goal.side != figure.side for goal in view.battle.goals)
    return racing and any(figure.at in gap.posts for gap in _gaps(view.floor))


def _bodies(floor: Floor, figures: list[Figure]) -> Mask:
    mask = NOWHERE
    for figure in figures:
        mask |= floor.body(figure.at, figure.size)
    return mask


def _shuts_out(floor: Floor, gap: Gap, foes: list[Figure], from_foes: DistanceField) -> bool:
    """Whether most of the enemy would have to come through the gap, or go a long way round."""
    rear = floor.mask([at for post in gap.posts if floor.joined(post, at := gap.behind(post))])
    inside = DistanceField(floor, 1, rear, floor.mask(gap.posts)).within(from_foes.steps(gap.posts[0]) + DETOUR)
    return bool(rear) and 3 * sum(floor.has(inside, foe.at) for foe in foes) <= len(foes)


def _there_first(view: Scene, gap: Gap, front: list[Figure], foes: list[Figure], from_foes: DistanceField) -> bool:
    """Whether enough of the front rank can be in the gap before the enemy, leaving nobody fighting outside it."""
    floor, steps = view.floor, from_foes.steps(gap.posts[0])
    to_gap = floor.field(1, floor.mask(gap.posts))
    rounds = max(1.0, steps * FEET / max(FEET, *[view.speed(foe) for foe in foes]))
    in_time = [each for each in front if to_gap.steps(each.at) * FEET <= rounds * view.speed(each)]
    return len(in_time) >= len(gap.posts) and not any(
        to_gap.steps(each.at) > 1 and view.engagers(each) for each in front
    )


def gap_to_hold(view: Scene, front: list[Figure], foes: list[Figure]) -> Gap | None:
    """The nearest gap that these front-rank figures could hold against the enemy, if any."""
    floor, near = view.floor, []
    from_foes, taken = floor.field(1, _bodies(floor, foes)), _bodies(floor, foes)
    gaps = _gaps(floor)
    for number, gap in enumerate(gaps):
        post, width = gap.posts[0], len(gap.posts)
        if width <= len(front) and width < len(foes):
            apart = sorted([distance(each.at, each.size, post, 1) for each in front])[width - 1]
            if apart <= NEAR and not taken & floor.mask(gap.posts):
                if from_foes.steps(shifted(post, gap.facing)) < from_foes.steps(gap.behind(post)):
                    # Just inside the gap is best, where the second rank has room to spread out.
                    open_behind = floor.onward(post, 1).bit_count()
                    near.append(((apart + 2 * width - open_behind // 2 + 8) * len(gaps)) + number)
    near.sort()
    for rank in near[:MOST_TRIED]:
        gap = gaps[rank % len(gaps)]
        if _there_first(view, gap, front, foes, from_foes) and _shuts_out(floor, gap, foes, from_foes):
            return gap
    return None


def posts_in(view: Scene, gap: Gap, members: list[Figure], foe: Figure) -> list[Assignment]:
    """Puts the hardest to hurt in the gap, long weapons behind them, and the rest further back."""
    floor, ranked = view.floor, []
    for figure in members:
        profile = view.profile(figure)
        rank = 2 if combat_value(view, profile).shoots or figure.size > 1 else 1 if profile.span[0] > 1 else 0
        # Whoever is in the gap stays there, unless a friend is far fitter.
        risk = nominal(view, view.profile(foe), profile)[figure.hp] * (0.5 if figure.at in gap.posts else 1.0)
        ranked.append((rank, risk, figure.id))
    ranked.sort()
    first = floor.mask(gap.posts)
    second = floor.mask([at for post in gap.posts if floor.joined(post, at := gap.behind(post))])
    back, found = gap.posts[0], []
    for _ in range(SHOOTERS_BACK):
        back = gap.behind(back) if floor.joined(back, gap.behind(back)) else back
    for rank, _, id in ranked:
        figure = view[id]
        if rank == 0 and first:
            at = floor.by_distance(first, figure.at, 1)[0]
            first ^= floor.bit(at)
            found.append(Assignment(id, at))
        elif rank < 2 and second and view.melee_range(figure)[1] > 1:
            at = floor.by_distance(second, figure.at, 1)[0]
            second ^= floor.bit(at)
            found.append(Assignment(id, at))
        else:
            found.append(Assignment(id, back, slack=SHOOTERS_BACK - 1))
    return found
