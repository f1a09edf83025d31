"""What the skilled bot might do with its move: go somewhere, charge, or take a stance."""

from functools import partial
from math import inf
from typing import Final

from msgspec.structs import replace

from outflank.core.board.distances import NO_WAY
from outflank.core.board.floor import indices
from outflank.core.board.paths import Path
from outflank.core.board.squares import FEET, STEPS, Square, distance
from outflank.core.engine import hooks
from outflank.core.engine.attack import attack_for
from outflank.core.engine.movement import feet_left, range_of
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, aimed_well, open_verbs, usable
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure, Spent
from outflank.core.play.bots import reasons
from outflank.core.play.bots.estimates import estimate_of, nominal
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.plans import Plan, Plans
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.squares import WORTH_THE_TROUBLE, SquareValue
from outflank.core.play.bots.trials import cost_of_parting, profile_after
from outflank.core.play.bots.worth import stable_sum

MOST_FOES: Final = 4
MOST_SQUARES: Final = 28
MOST_EVALUATED: Final = 4


def stances(now: Situation, verb: Verb) -> list[Plan]:
    """Plans for the stances worth taking, with a verb that is open to the figure and suits it."""
    view, figure, found = now.view, now.figure, []
    if verb.unable(view, figure):
        return []
    for action in verb.uses(view, figure):
        if aimed_well(view, figure, verb, action):
            profile, ward = profile_after(view, now.profile, verb, action.target is not None), view.get(action.target)
            there = now.threats.at(figure.at, profile, figure.facing)
            if now.strikes_first and there.offence == now.here.offence:
                continue  # it can decide once it has struck
            if "holding" in figure.conditions and there.offence < now.here.offence:
                continue  # it has kept its attack to react with
            value = now.gain(figure.at, there)
            if ward and view.attackers(ward):
                value += _cover_for(now, action, ward)
            if value > WORTH_THE_TROUBLE:
                found.append(Plan(action, partial(reasons.for_a_stance, view, now.foes), value))
    return found


def _cover_for(now: Situation, action: Action, ward: Figure) -> float:
    """How much less an ally stands to lose."""
    before, after, saved = now.view, foresee(now.view, (action,))[0].scene, 0.0
    for foe in before.attackers(ward):
        blow = Action("attack", foe.id, ward.id)
        saved += (
            estimate_of(before, attack_for(before, blow))[ward.hp]
            - estimate_of(after, attack_for(after, blow))[ward.hp]
        )
    return saved * now.evaluator.worth(ward)


class MoveCandidate:
    """A possible move. Its value is an upper bound until it has been evaluated and has a plan."""

    def __init__(
        self, value: float, at: Square, there: SquareValue, action: Action | None = None, plan: Plan | None = None
    ) -> None:
        self.value = value
        self.at = at
        self.there = there
        self.action = action
        self.plan = plan


class Walks(Plans):
    """Plans to move, best first. `view` may lend the figure a turn to move, to weigh a stance against it."""

    def __init__(self, now: Situation, view: Scene) -> None:
        self._now, self._view, self._candidates = now, view, _candidates(now, view)
        # What the fends and fires on a way take from a move's value. Ways that meet the same ones are tried only once.
        self._tolls: dict[tuple[str, tuple[Reason, ...]], float] = {}

    def next(self) -> Plan | None:
        """The next best move. Only the candidate with the highest bound is ever evaluated in full."""
        while True:
            best = None
            for candidate in self._candidates:
                if candidate.value > (best.value if best else WORTH_THE_TROUBLE):
                    best = candidate
            if best is None:
                return None
            if best.plan:
                best.value = 0.0
                return best.plan
            best.plan = self._evaluated(best)
            best.value = best.plan.value if best.plan else 0.0

    def _evaluated(self, candidate: MoveCandidate) -> Plan | None:
        """The plan for a move, valued with the fends and fires on its way; None if it is refused."""
        now, view, action, there, value = self._now, self._view, candidate.action, candidate.there, candidate.value
        assert action is not None
        figure, verb = view[action.figure], view.rules.verbs[action.name]
        if verb.refuse(view, action):
            return None
        path = verb.route(view, action) or ()
        if verb.hostile and action.target is not None:
            there = now.threats.at(path[-1], profile_after(view, now.profile, verb, aimed=True), only=action.target)
            value = now.gain(path[-1], there)
        if warnings := _warnings(view, figure, path):
            key = verb.name, tuple(warnings)
            if key not in self._tolls:
                self._tolls[key] = value - _tried(now, view, action)
            value -= self._tolls[key]
        return Plan(action, partial(reasons.for_a_move, now, path[-1], there), value)


def _candidates(now: Situation, view: Scene) -> list[MoveCandidate]:
    figure, profile = view[now.figure.id], now.profile
    # It never creeps: once it has moved, it goes on only with a whole move's worth in hand.
    if (figure.spent.feet and feet_left(view, figure) < profile.speed) or not usable(
        view, figure, view.rules.verbs["move"]
    ):
        return []
    if now.post == figure.at and (now.here.melee or not view.engagers(figure)):
        return []
    loss = _cost_of_leaving(now)
    if loss and loss > _most_to_gain(now):
        return []
    candidates, charged = [], []
    for candidate in _best_squares(now, view, loss):
        there = candidate.there
        target = there.target.id if there.target and there.melee else None
        candidate.action = Action(
            "move", figure.id, target, candidate.at, there.facing if now.foes and target is None else None
        )
        candidates.append(candidate)
        if target is not None and target not in charged and now.post is None:
            charged.append(target)
            for verb in open_verbs(view, figure):
                if verb.travels and verb.hostile and usable(view, figure, verb):
                    there = now.threats.at(candidate.at, profile_after(view, profile, verb, aimed=True), only=target)
                    candidates.append(
                        MoveCandidate(
                            now.gain(candidate.at, there), candidate.at, there, Action(verb.name, figure.id, target)
                        )
                    )
    return candidates


def _best_squares(now: Situation, view: Scene, loss: float) -> list[MoveCandidate]:
    figure, here = view[now.figure.id], now.here
    best: list[MoveCandidate] = []
    stride = _stride_with_attack(view, figure) if now.attacks_left and view.engagers(figure) else NO_WAY
    # One who can attack first and step away afterwards gains no safety by going now.
    strikes_first = now.strikes_first
    exposure, relief = now.exposure(here), 0.0
    for at in _squares(now, view):
        there, walks = now.threats.at(at, now.profile), distance(figure.at, 1, at, 1) <= stride
        if strikes_first and walks:
            relief = max(relief, exposure - now.exposure(there) - loss)
        value, place = now.gain(at, there, walks) - loss, len(best)
        while place and value > best[place - 1].value:
            place -= 1
        if value > 0 and place < MOST_EVALUATED:
            best.insert(place, MoveCandidate(value, at, there))
    for candidate in best:
        candidate.value -= relief
    return best[:MOST_EVALUATED]


def _stride_with_attack(view: Scene, figure: Figure) -> int:
    """How many squares a figure may move in a round in which it attacks."""
    feet, struck = view.speed(figure), replace(figure, spent=Spent(attacks=1))
    for limit in view.rules[hooks.MOVE_LIMIT]:
        feet = limit(view, struck, feet)
    return feet // FEET


def _cost_of_leaving(now: Situation) -> float:
    """What it would cost the figure to leave the enemies that engage it."""
    view, figure = now.view, now.figure
    engagers = view.engagers(figure)
    if not engagers:
        return 0
    share = stable_sum([cost_of_parting(view, now.profile, view.profile(enemy))[figure.hp] for enemy in engagers])
    return min(1.0, share) * now.evaluator.worth(figure) * now.temperament.kinship


def _most_to_gain(now: Situation) -> float:
    """An upper bound on what a move can gain.

    One who is in melee, with nowhere that it must be, can do no better than safety and a better blow.
    """
    here = now.here
    if not here.melee or now.burning or (now.destination and now.destination.urgent):
        return inf
    return max(0.0, now.exposure(here)) + here.offence / 2


def _warnings(view: Scene, figure: Figure, path: Path) -> list[Reason]:
    """What lies on a path. A warning that holds before the first step is left out, as `_cost_of_leaving` counts it."""
    found = []
    for warn in view.rules[hooks.MOVE_WARNING]:
        if (warning := warn(view, figure, path)) and not warn(view, figure, ()):
            found.append(warning)
    return found


def _tried(now: Situation, view: Scene, action: Action) -> float:
    """The value of a move, found by trying it on the real board."""
    # The blow at the end of a charge is left for later, as it is already counted in where the charge ends.
    turn, value = view.turn, 0.0
    stage = view.with_turns((replace(turn, allows=("move",)),)) if turn else view
    for ending in foresee(stage, (action,), wary=now.figure.side, rough=True):
        after = ending.scene
        value += ending.chance * (now.evaluator.swing(after) + now.gain_in(after) + _blows_drawn(now, after))
    return value


def _blows_drawn(now: Situation, after: Scene) -> float:
    """The value of the blows that enemies have spent on the move, and would otherwise have struck in their turn."""
    view, share = now.view, 0.0
    for foe in now.threats.near:
        if after[foe.figure.id].attacks_left < foe.figure.attacks_left and (foe.busy or view.foe(foe.figure)):
            share += nominal(view, foe.profile, now.profile)[now.figure.hp]
    return share * now.threats.worth * now.temperament.kinship


def _squares(now: Situation, view: Scene) -> list[Square]:
    """A short list: places to strike from, the furthest along its way, a step aside, a doorway, and well back."""
    figure, foes, floor = view[now.figure.id], now.foes, view.floor
    within = range_of(view, figure)
    nearest, furthest = now.profile.span
    left = ends = within.ends ^ (within.ends & now.risky) or within.ends
    found: list[Square] = []
    if (assignment := now.assignment) and floor.has(left, assignment.at):
        if now.post is not None:
            return [assignment.at]
        found.append(assignment.at)
        left = left ^ floor.bit(assignment.at)
    for foe in foes[:MOST_FOES]:
        if view.distance(figure, foe) <= within.feet // FEET + furthest:
            for apart in range(nearest, furthest + 1):
                for at in floor.beside(foe.at, foe.size, apart, figure.size):
                    if len(found) < MOST_SQUARES and floor.has(left, at):
                        found.append(at)
                        left = left ^ floor.bit(at)
    more: list[Square] = []
    enemy, layers = (foes[0] if foes else figure).at, now.destination.field.layers(ends) if now.destination else []
    if now.destination and now.destination.slack > 1:
        # There is no call to go nearer than the slack, where the rest of its line will stop.
        beyond = now.destination.field.within(now.destination.slack - 1)
        layers = [layer for layer in layers if not layer & beyond] or layers
    if assignment and assignment.target is not None and len(found) > 1:
        layers = []  # it is there to strike, and has places to do so from
    # A line that gives ground goes straight back, and no further than it must.
    in_line = (plan := now.plan) is not None and plan.kind == "advance" and not now.combat.shoots
    for number, layer in enumerate(layers if in_line and now.here.danger else layers[:5]):
        more += floor.by_distance(layer, figure.at if in_line else enemy, 1 if number else 3)
    if now.burning or now.here.danger:
        more += floor.beside(figure.at, 1, 1, 1)
        if now.here.melee:
            more += floor.by_distance(floor.mask(floor.beside(figure.at, 1, 2, 1)) & ends, enemy, -1)
        if not in_line:
            more += floor.by_distance(layers[-1] if layers else ends, enemy, -1)
        if narrow := floor.narrows(figure.size) & ends:
            width, area = floor.width, floor.width * floor.height
            more += floor.ranked(
                [view.range_to(figure, (n % width, n // width), 1) * area + n for n in indices(narrow)], 4
            )
    if now.threats.fears_a_blast or now.combat.rows:
        x, y, stride = figure.at[0], figure.at[1], within.feet // FEET
        for dx, dy in STEPS:
            more += floor.by_distance(ends, (x + dx * stride, y + dy * stride), 1)
    for at in more:
        if floor.has(left, at):
            found.append(at)
            left = left ^ floor.bit(at)
    return found
