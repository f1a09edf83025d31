"""What the bots of one game decide, whoever then carries it out."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final
from zlib import crc32

from msgspec.structs import replace

from outflank.core.board.squares import distance
from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import has_work, refusal
from outflank.core.model.battle import Action, Memory, Turn
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.bots.choices import BotAnswer, best_answer
from outflank.core.play.bots.group_plans import with_plans
from outflank.core.play.bots.plain import plain_plans
from outflank.core.play.bots.plans import Plan, Plans, Ranked
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.skilled import Skilled
from outflank.core.play.bots.temperament import Temperament, temperament_of
from outflank.core.play.bots.view import recall, seen_by
from outflank.core.rules.powers.verbs import PowerVerb
from outflank.core.work import Work

FigureFilter = Callable[[Figure], bool]
Decision = tuple[Plan | None, tuple[Memory, ...]]  # no plan ends the turn
LAST: Final = 100_000  # a place in the order of moving
MOST_ACTIONS: Final = 8  # for one figure in one turn, in case some house rule lets it go round in circles


def plans_for(
    view: Scene,
    figure: Figure,
    memory: Memory,
    temperament: Temperament | None,
    asked: dict[int, int] | None = None,
    secret: int = 0,
) -> Plans:
    """A figure's legal plans, best first. With no temperament, they are the plain bot's."""
    if temperament is None or not temperament.wits:
        plans = plain_plans(view, figure, memory, secret, wits=temperament is None)
        return Ranked([plan for plan in plans if not refusal(view, plan.action)])
    return Skilled(Situation(view, figure, memory, temperament, asked or {}, secret))


def _original_reason(plan: Plan, _: Action) -> str:
    return plan.why


def _made_legal(scene: Scene, view: Scene, plan: Plan) -> Plan | None:
    """The plan if it is legal in the whole scene, or else a move as far along its path as is legal.

    Something that the side cannot see may be in the way.
    """
    if scene is view or not refusal(scene, plan.action):
        return plan
    path = view.rules.verbs[plan.action.name].route(view, plan.action) or ()
    shorter = (Action("move", plan.action.figure, at=at) for at in path[::-1])
    return next((Plan(move, partial(_original_reason, plan)) for move in shorter if not refusal(scene, move)), None)


def _distance_to_enemy(view: Scene, figure: Figure) -> int:
    least, at, size, side = -1, figure.at, figure.size, figure.side
    for placement in view.positions.placements:
        if placement.able and opposed(placement.side, side):
            apart = distance(at, size, (placement.x, placement.y), placement.size)
            least = apart if least < 0 else min(least, apart)
    return max(0, least)


def _thinks(figure: Figure) -> bool:
    return figure.tactics != "plain" and figure.tactics != "mindless"


def _place_in_order(view: Scene, memory: Memory, figure: Figure) -> int:
    """A key for the order in which a side moves: those in melee, those with assignments, and then from the front."""
    apart, assignments = _distance_to_enemy(view, figure), memory.assignments
    if apart > 1 and assignments:
        for number, assignment in enumerate(assignments):
            if assignment.figure == figure.id:
                return 2 + number
        return apart + len(assignments)
    return apart


def _order_of(view: Scene, memory: Memory, turn: Turn, own: list[Figure]) -> dict[int, int]:
    """By id, each figure's place in the order of acting. Those that are left out go first, as on the roster."""
    if "move" in turn.allows:
        return {each.id: _place_in_order(view, memory, each) for each in own}
    if "melee" not in turn.allows:
        return {}
    # Whoever has a choice of targets strikes last, so that no blow is wasted on an enemy that has fallen.
    return {each.id: len(view.near(each, 1, hostile=True)) for each in own if _thinks(each)}


class TurnProgress:
    """How far the bots have got with one turn."""

    def __init__(self, round: int, turn: Turn, order: dict[int, int], tries: dict[int, int]) -> None:
        self.round = round
        self.turn = turn
        self.order = order  # by id, lowest first
        self.tries = tries

    def is_of(self, round: int, turn: Turn) -> bool:
        own = self.turn
        if round != self.round or own is turn:
            return round == self.round
        return own.allows == turn.allows and own.side == turn.side and own.step == turn.step and own.only == turn.only

    def copy(self) -> "TurnProgress":
        return TurnProgress(self.round, self.turn, self.order, self.tries.copy())


class _SideTurn:
    """What a side needs to look for a figure with something to do: its view, its memory and its order."""

    def __init__(
        self,
        scene: Scene,
        view: Scene,
        memory: Memory,
        memories: tuple[Memory, ...],
        figures: list[Figure],
        progress: TurnProgress,
    ) -> None:
        self.scene = scene
        self.view = view
        self.memory = memory
        self.memories = memories
        self.figures = figures  # in the order in which they are asked
        self.progress = progress

    def note_opening(self, figure: Figure) -> None:
        """Remembers that a figure has used a power."""
        was = self.memory
        if figure.id not in was.opened:
            self.memory = replace(was, opened=(*was.opened, figure.id))
            self.memories = tuple([self.memory if each is was else each for each in self.memories])


class Planner:
    """Decides the bots' actions and answers for one game."""

    def __init__(self, seed: int) -> None:
        self.secret = crc32(f"tempers {seed}".encode())
        self.progress: TurnProgress | None = None

    def _temperament(self, figure: Figure) -> Temperament | None:
        return None if figure.tactics == "plain" else temperament_of(figure, self.secret)

    def reset_progress(self) -> None:
        """Forgets which figures found nothing to do, since someone else has changed the game."""
        self.progress = None

    def deciding(self, scene: Scene, memories: tuple[Memory, ...], plays: FigureFilter) -> Work[Decision | None]:
        """Decides the turn's next action, or gives None if it is up to a person.

        It pauses after each figure that finds nothing to do.
        """
        turn = scene.turn
        assert turn is not None
        plays_all = all(plays(each) for each in scene.figures if turn.includes(each))
        if not (plays_all or any(map(plays, scene.in_turn))):
            return None
        side_turn = self._side_turn(scene, memories)
        for figure in side_turn.figures:
            if plays(figure) and side_turn.progress.tries.get(figure.id, 0) < MOST_ACTIONS:
                if plan := self._plan_for(side_turn, figure):
                    return plan, side_turn.memories
                yield None
        waiting = any(not plays(each) and has_work(scene, each) for each in side_turn.figures)
        return None if waiting or (turn.kept and not plays_all) else (None, side_turn.memories)

    def decide(self, scene: Scene, memories: tuple[Memory, ...]) -> Decision:
        """Decides the turn's next action without pausing, when bots play everyone."""
        side_turn = self._side_turn(scene, memories)
        for figure in side_turn.figures:
            if side_turn.progress.tries.get(figure.id, 0) < MOST_ACTIONS and (
                plan := self._plan_for(side_turn, figure)
            ):
                return plan, side_turn.memories
        return None, side_turn.memories

    def _side_turn(self, scene: Scene, memories: tuple[Memory, ...]) -> _SideTurn:
        turn, own, round = scene.turn, scene.in_turn, scene.battle.round
        assert turn is not None
        view = seen_by(scene, turn.side)
        memory = recall(view, turn.side, memories)
        if ("move" in turn.allows or "stance" in turn.allows) and any(_thinks(each) for each in own):
            memory = with_plans(view, memory)
        if not any(each is memory for each in memories):
            known = any(each.side == turn.side for each in memories)
            memories = (
                tuple(memory if each.side == turn.side else each for each in memories) if known else (*memories, memory)
            )
        if self.progress is None or not self.progress.is_of(round, turn):
            self.progress = TurnProgress(round, turn, _order_of(view, memory, turn, own), {})
        if order := self.progress.order:
            # Whoever has struck waits to see how the others fare, before it thinks of stepping back.
            ranks = [
                (LAST if each.spent.attacks and not each.attacks_left and _thinks(each) else order.get(each.id, 0))
                * len(own)
                + number
                for number, each in enumerate(own)
            ]
            ranks.sort()
            own = [own[rank % len(own)] for rank in ranks]
        return _SideTurn(scene, view, memory, memories, own, self.progress)

    def _plan_for(self, side_turn: _SideTurn, figure: Figure) -> Plan | None:
        view, tries, found = side_turn.view, side_turn.progress.tries, None
        if has_work(view, figure):
            plans = plans_for(view, figure, side_turn.memory, self._temperament(figure), tries, self.secret)
            while found is None and (plan := plans.next()):
                found = _made_legal(side_turn.scene, view, plan)
        if found and figure.powers and isinstance(view.rules.verbs[found.action.name], PowerVerb):
            side_turn.note_opening(figure)
        tries[figure.id] = tries.get(figure.id, 0) + 1 if found else MOST_ACTIONS
        return found

    def answer(self, scene: Scene, choice: Choice, answers: Sequence[int]) -> BotAnswer:
        """Answers a choice for a bot's figure.

        `scene` is from the start of the step, with that step pending; `answers` are those that it has had.
        """
        figure = scene[choice.figure]
        return best_answer(seen_by(scene, figure.side), choice, answers, self._temperament(figure))
