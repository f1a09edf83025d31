"""Choosing a plan for each group of a side, by the odds."""

from typing import Final

from msgspec.structs import replace

from outflank.core.board.distances import NO_WAY
from outflank.core.board.squares import FEET, distance
from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Assignment, GroupPlan, Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.assignments import assign
from outflank.core.play.bots.destination import PATIENCE, STAND_OFF, hunts_at_leisure, quiet_rounds, time_is_on_its_side
from outflank.core.play.bots.estimates import nominal
from outflank.core.play.bots.evaluator import Evaluator
from outflank.core.play.bots.gaps import Gap, gap_to_hold, posts_in
from outflank.core.play.bots.ways import field_to_foes
from outflank.core.play.bots.worth import combat_value

CLEAR_EDGE: Final = 1.5  # the ratio at which one side is taken to outshoot or outmatch the other
WORTH_HOLDING: Final = 1.25  # how much a gap must improve the odds
HOPELESS: Final = 0.4  # odds at which a group looks for friends
ENOUGH_TO_GO_IN: Final = 0.6  # fighters who can strike, for each enemy that could answer them
WAITS: Final = 3  # rounds for which a group waits for an enemy that does not come
STRAGGLING: Final = 6  # steps behind the foremost, beyond which a figure is not waited for
LARGE_SIDE: Final = 12  # figures. Under personal initiative, a larger side plans only once a round.


class Force:
    """What some figures can do to their enemies in a round, each blow as a share of one enemy's worth."""

    def __init__(self, view: Scene, figures: list[Figure], enemies: list[Figure]) -> None:
        self.front: list[Figure] = []  # those who fight hand to hand
        self.long: list[Figure] = []  # those who strike only from the second rank
        self.shooters: list[Figure] = []
        self.blows, self.shots, self.count = 0.0, 0.0, len(figures)
        for number, figure in enumerate(figures):
            profile, enemy = view.profile(figure), enemies[number % len(enemies)]
            combat, share = combat_value(view, profile), nominal(view, profile, view.profile(enemy))[enemy.hp]
            if combat.shoots:
                self.shooters.append(figure)
                self.shots += share
            elif combat.far > 0:
                (self.long if profile.span[0] > 1 else self.front).append(figure)
                self.blows += share

    def at_a_gap(self, width: int) -> float:
        """The share of its attacks that it can bring to bear across a gap."""
        fighters = len(self.front) + len(self.long)
        striking = min(width, len(self.front)) + min(width, len(self.long))
        return (self.blows * striking / max(1, fighters) + self.shots) / max(1e-9, self.blows + self.shots)


def _odds(ours: Force, theirs: Force) -> float:
    """How many times faster one force would wear the other down than be worn down by it."""
    return (ours.blows + ours.shots) * ours.count / max(1e-9, (theirs.blows + theirs.shots) * theirs.count)


def may_still_move(view: Scene, figure: Figure) -> bool:
    """Whether a figure has its whole move left, and a turn to come in this round in which to make it."""
    spent = figure.spent
    return not (spent.move or spent.feet) and any(
        "move" in turn.allows and turn.includes(figure) for turn in view.battle.turns
    )


class _SidePlanning:
    """One side, as it makes its plans."""

    def __init__(self, view: Scene, memory: Memory, own: list[Figure], foes: list[Figure]) -> None:
        self.view, self.own, self.foes, self.side = view, own, foes, memory.side
        self.evaluator = Evaluator(view, memory.side)
        self.theirs = Force(view, foes, own)
        self.patient = time_is_on_its_side(view, memory.side)
        self.quiet = 0 if self.patient else quiet_rounds(view, memory)
        self.posts: list[Assignment] = []

    def plan(self, group: str, members: list[Figure]) -> GroupPlan:
        """The plan for a group, before it is known whether enough of the side can go in together."""
        view, goals = self.view, [goal for goal in self.view.battle.goals if goal.side == self.side]
        if self._lets_them_come():
            return GroupPlan(group, "hold")
        if any(goal.kind == "kill" or (goal.area and not goal.figure) for goal in goals):
            return GroupPlan(group, "goal")
        ours, theirs = Force(view, members, self.foes), self.theirs
        if not (ours.blows or ours.shots) and not any(self._can_harm(each) for each in self.own):
            return GroupPlan(group, "fall back")
        if self.quiet < PATIENCE and (gap := self._gap_for(ours)):
            self.posts += posts_in(view, gap, members, self.foes[0])
            return GroupPlan(group, "hold")
        outshot = theirs.shots > CLEAR_EDGE * ours.shots
        ward = next((each for each in self.own if self.evaluator.is_prize(each)), None) if goals else None
        if ward and self.quiet < WAITS and (self.patient or not outshot):
            return GroupPlan(group, "screen", ward.id)
        if any(view.foe(each) or view.attackers(each) for each in members):
            return GroupPlan(group, "envelop")
        if self.quiet < WAITS:
            if _odds(ours, theirs) < HOPELESS and (friend := self._friend_behind(members)):
                return GroupPlan(group, "fall back", friend.id)
            if ours.shots > CLEAR_EDGE * theirs.shots and 2 * ours.shots >= ours.blows:
                return GroupPlan(group, "skirmish")
        if self.patient and not outshot:
            return GroupPlan(group, "hold")
        return GroupPlan(group, "advance", depth=0 if outshot else self._depth(ours.front + ours.long))

    def _lets_them_come(self) -> bool:
        """Whether a side with a figure to kill should first meet its many guards where it stands."""
        outnumbered = len(self.foes) > len(self.own) and not self.theirs.shots
        return outnumbered and self.quiet < PATIENCE and hunts_at_leisure(self.view, self.side)

    def _can_harm(self, figure: Figure) -> bool:
        """Whether a figure has anything that might harm one of the enemy."""
        view = self.view
        profile = view.profile(figure)
        if figure.oil or combat_value(view, profile).rows or combat_value(view, profile).bolts:
            return True
        armed = [profile, *[profile.changed({"weapon": each}) for each in figure.spare]]
        return any(nominal(view, each, view.profile(foe))[foe.hp] for each in armed for foe in self.foes)

    def _gap_for(self, ours: Force) -> Gap | None:
        theirs = self.theirs
        if not (ours.front and self.view.floor.walls.all) or len(theirs.front) <= len(ours.front):
            return None
        if not self.patient and (_odds(ours, theirs) > 2 * CLEAR_EDGE or theirs.shots > theirs.blows):
            return None
        gap = gap_to_hold(self.view, [each for each in ours.front if each.size == 1], theirs.front + theirs.long)
        if gap and ours.at_a_gap(len(gap.posts)) >= WORTH_HOLDING * theirs.at_a_gap(len(gap.posts)):
            return gap
        return None

    def _friend_behind(self, members: list[Figure]) -> Figure | None:
        """The nearest friend of another group, if all of those are more than a move further from the enemy."""
        view, first = self.view, members[0]
        others = [each for each in self.own if each.group != first.group]
        if not others:
            return None
        field = field_to_foes(view, first)
        behind = min([field.steps(each.at) for each in others]) - min([field.steps(each.at) for each in members])
        if not view.speed(first) // FEET < behind < NO_WAY // 2:
            return None
        return view[min([(view.distance(first, each), each.id) for each in others])[1]]

    def _depth(self, fighters: list[Figure]) -> int:
        """How near to the enemy the slowest can get this round, leaving out any stragglers."""
        view = self.view
        walkers = [each for each in fighters if view.speed(each) >= FEET]
        steps = [field_to_foes(view, each).steps(each.at) for each in walkers]
        depth = 0
        for number, figure in enumerate(walkers):
            if steps[number] <= min(steps) + STRAGGLING:
                depth = max(depth, steps[number] - view.speed(figure) // FEET * (not figure.spent.feet))
        return depth

    def can_go_in(self, assignments: list[Assignment], fighters: int) -> bool:
        """Whether enough can strike together, for the enemies that could then strike back."""
        answering = 0
        for foe in self.theirs.front + self.theirs.long:
            far = combat_value(self.view, self.view.profile(foe)).far
            answering += any(distance(foe.at, foe.size, each.at, 1) <= far for each in assignments)
        return len(assignments) >= ENOUGH_TO_GO_IN * min(answering, fighters)


def _digest(view: Scene, side: str) -> int:
    """A number that changes with the round, and when an enemy moves, appears or is lost from sight."""
    turn, digest = view.turn, view.battle.round
    if turn and turn.only and len(view.able.get(side, ())) > LARGE_SIDE:
        return digest
    for placement in view.positions.placements:
        if opposed(placement.side, side):
            digest = (digest * 8191 + placement.x * 2048 + placement.y) % 9_999_991  # a save holds none larger
    return digest


def with_plans(view: Scene, memory: Memory) -> Memory:
    """A side's memory with a plan for each group, made anew in each round and whenever the enemy has moved."""
    side = memory.side
    digest = _digest(view, side)
    if digest == memory.planned_for:
        return memory
    own: list[Figure] = []
    foes: list[Figure] = []
    for placement in view.positions.placements:
        if placement.able and not combat_value(view, view.profile_at(placement.place)).routed:
            (foes if opposed(placement.side, side) else own).append(view.figures[placement.place])
    if not (own and foes):
        return replace(memory, plans=(), assignments=(), planned_for=digest)
    planning = _SidePlanning(view, memory, own, foes)
    groups: dict[str, list[Figure]] = {}
    for figure in own:
        groups.setdefault(figure.group, []).append(figure)
    plans = [planning.plan(group, members) for group, members in groups.items()]
    kept_back = [
        plan.group for plan in plans if plan.kind == "fall back" or (plan.kind == "hold" and not planning.posts)
    ]
    posted = [each.figure for each in planning.posts]
    fighters = [
        each
        for each in own
        if each.group not in kept_back and each.id not in posted and _goes_in(planning.evaluator, each)
    ]
    free = [each for each in fighters if may_still_move(view, each) and each.attacks_left and not view.foe(each)]
    assignments = assign(planning.evaluator, [each for each in free if not view.engagers(each)])
    if assignments and not any(view.foe(each) for each in own):
        if planning.quiet < STAND_OFF and not planning.can_go_in(assignments, len(fighters)):
            assignments = []
    going = [view[each.figure].group for each in assignments]
    plans = [
        GroupPlan(each.group, "envelop") if each.kind == "advance" and each.group in going else each for each in plans
    ]
    return replace(memory, plans=tuple(plans), assignments=(*planning.posts, *assignments), planned_for=digest)


def _goes_in(evaluator: Evaluator, figure: Figure) -> bool:
    """Whether a figure can be counted on to go and fight hand to hand."""
    view = evaluator.scene
    profile = view.profile(figure)
    combat = combat_value(view, profile)
    stays_out = combat.shoots or combat.casts or evaluator.is_prize(figure) or figure.tactics == "guard"
    goals = view.battle.goals
    if any(goal.kind == "reach" and goal.side == figure.side and goal.figure in ("", figure.name) for goal in goals):
        return False
    return profile.span[1] > 0 and combat.ready > 0 and not stays_out
