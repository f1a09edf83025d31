"""What the bots of one game decide, whoever then carries it out."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace

from outflank.core.board.squares import distance
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import has_work, open_verbs, refusal
from outflank.core.model.battle import Action, Memory
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.bots.choices import best_answer
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.plain import plain_plans
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.skilled import skilled_plans
from outflank.core.play.bots.temper import Temper, temper_of
from outflank.core.play.bots.view import foes_in_view, recall, seen_by
from outflank.core.play.outcomes import Slow

Hand = Callable[[Figure], bool]
MOST_ACTIONS = 8  # for one figure in one turn, in case some house rule lets it go round in circles
OPENING, MOST_OPENINGS = 3, 12_000  # rounds, and choices kept
_OPENINGS: OrderedDict[object, Action | None] = OrderedDict()


class Decision(NamedTuple):
    plan: Plan | None  # None ends the turn
    memories: tuple[Memory, ...]


def plans_for(view: Scene, figure: Figure, memory: Memory, temper: Temper | None) -> Iterable[Plan]:
    """Legal, and best first. No temper is the plain bot."""
    if temper is None or not temper.wits:
        plans = plain_plans(view, figure, memory, wits=temper is None)
        return (plan for plan in plans if not refusal(view, plan.action))
    return skilled_plans(Situation(view, figure, memory, temper))


def _first_plan(view: Scene, figure: Figure, memory: Memory, temper: Temper | None) -> Plan | None:
    return next(iter(plans_for(view, figure, memory, temper)), None) if has_work(view, figure) else None


def _best_plan(view: Scene, figure: Figure, memory: Memory, temper: Temper | None) -> Plan | None:
    """The first rounds of one encounter come up again and again in the lab, so their choices are kept."""
    if view.battle.round > OPENING:
        return _first_plan(view, figure, memory, temper)
    key = replace(view.battle, initiative=(), memories=(), pictures=()), figure.id, memory, temper
    action = _OPENINGS.get(key, False)
    if action is False:
        plan = _first_plan(view, figure, memory, temper)
        _OPENINGS[key] = plan and plan.action
        if len(_OPENINGS) > MOST_OPENINGS:
            _OPENINGS.popitem(last=False)
        return plan
    _OPENINGS.move_to_end(key)
    if not isinstance(action, Action):
        return None
    return Plan(action, lambda: next(iter(plans_for(view, figure, memory, temper))).why)


def _as_it_turns_out(scene: Scene, view: Scene, plan: Plan) -> Plan | None:
    """Something unseen may be in the way. A move then goes as far as it can."""
    if scene is view or not refusal(scene, plan.action):
        return plan
    path = view.rules.verbs[plan.action.name].route(view, plan.action) or ()
    shorter = (Action("move", plan.action.figure, at=at) for at in reversed(path))
    return next((plan._replace(action=move) for move in shorter if not refusal(scene, move)), None)


def _front_rank_first(view: Scene, own: Sequence[Figure], side: str) -> dict[int, int]:
    """To make room for the rest."""
    foes = foes_in_view(view, side) if len(own) > 1 else []
    return {each.id: min([distance(each.at, each.size, foe.at, foe.size) for foe in foes], default=0) for each in own}


class Mind:
    def __init__(self, seed: int) -> None:
        self._secret = crc32(f"tempers {seed}".encode())
        self._turn: object = None
        self._tries: dict[int, int] = {}
        self._order: dict[int, int] = {}

    def _temper(self, figure: Figure) -> Temper | None:
        return None if figure.tactics == "plain" else temper_of(figure, self._secret)

    def think_again(self) -> None:
        """Someone else has changed the game, so those who found nothing to do may now find something."""
        self._turn = None

    def deciding(self, scene: Scene, memories: tuple[Memory, ...], plays: Hand) -> Slow[Decision | None]:
        """None if the turn is up to a person. It pauses after each figure that finds nothing to do."""
        turn = scene.battle.turn
        assert turn is not None
        own = [each for each in scene.figures if turn.includes(each) and each.able]
        if not any(map(plays, own)):
            return None
        view = scene.remembered(seen_by, turn.side)
        memory = recall(view, turn.side, memories)
        if memory not in memories:
            memories = tuple({each.side: each for each in (*memories, memory)}.values())
        now = (scene.battle.round, turn.side, turn.step, turn.allows, turn.only)
        if now != self._turn:
            self._turn, self._tries = now, {}
            self._order = _front_rank_first(view, own, turn.side) if "move" in turn.allows else {}
        for figure in sorted(own, key=lambda each: self._order.get(each.id, 0)):
            tries = self._tries.get(figure.id, 0)
            if tries >= MOST_ACTIONS or not plays(figure):
                continue
            self._tries[figure.id] = tries + 1
            if plan := self._plan(scene, view, figure, memory):
                return Decision(plan, memories)
            self._tries[figure.id] = MOST_ACTIONS
            yield
        return None if any(not plays(each) and has_work(scene, each) for each in own) else Decision(None, memories)

    def _plan(self, scene: Scene, view: Scene, figure: Figure, memory: Memory) -> Plan | None:
        temper = self._temper(figure)
        best = _best_plan(view, figure, memory, temper) if open_verbs(view, figure) else None
        if best is None:
            return None
        if plan := _as_it_turns_out(scene, view, best):
            return plan
        others = (_as_it_turns_out(scene, view, plan) for plan in plans_for(view, figure, memory, temper))
        return next(filter(None, others), None)

    def answer(self, scene: Scene, choice: Choice, answers: Sequence[int]) -> tuple[int, str]:
        """`scene` is from the start of the step, with that step pending; `answers` are those that it has had."""
        figure = scene[choice.figure]
        return best_answer(seen_by(scene, figure.side), choice, answers, self._temper(figure))
