"""What the bots of one game decide, whoever then carries it out."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import has_work, refusal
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


class Decision(NamedTuple):
    plan: Plan | None  # None ends the turn
    memories: tuple[Memory, ...]


def plans_for(view: Scene, figure: Figure, memory: Memory, temper: Temper | None) -> Iterable[Plan]:
    """Best first. No temper is the plain bot."""
    if temper is None or not temper.wits:
        return plain_plans(view, figure, memory, wits=temper is None)
    return skilled_plans(Situation(view, figure, memory, temper))


def _as_it_turns_out(scene: Scene, view: Scene, plan: Plan) -> Plan | None:
    """Something unseen may be in the way. A move then goes as far as it can."""
    if not refusal(scene, plan.action):
        return plan
    path = view.rules.verbs[plan.action.name].route(view, plan.action) or ()
    shorter = (Action("move", plan.action.figure, at=at) for at in reversed(path))
    return next((plan._replace(action=move) for move in shorter if not refusal(scene, move)), None)


class Mind:
    def __init__(self, seed: int) -> None:
        self._secret = crc32(f"tempers {seed}".encode())
        self._turn: object = None
        self._tries: dict[int, int] = {}

    def _temper(self, figure: Figure) -> Temper | None:
        return None if figure.tactics == "plain" else temper_of(figure, self._secret)

    def think_again(self) -> None:
        """Someone else has changed the game, so those who found nothing to do may now find something."""
        self._turn = None

    def deciding(self, scene: Scene, memories: tuple[Memory, ...], plays: Hand) -> Slow[Decision | None]:
        """None if the turn is up to a person. It pauses after each figure that finds nothing to do."""
        turn = scene.battle.turn
        assert turn is not None
        now = (scene.battle.round, turn.side, turn.step, turn.allows, turn.only)
        if now != self._turn:
            self._turn, self._tries = now, {}
        own = [each for each in scene.battle.figures if turn.includes(each) and each.able]
        if not any(map(plays, own)):
            return None
        view = scene.remembered(seen_by, turn.side)
        memory, foes = recall(view, turn.side, memories), foes_in_view(view, turn.side)
        memories = tuple({each.side: each for each in (*memories, memory)}.values())
        waiting = [each for each in own if plays(each) and self._tries.get(each.id, 0) < MOST_ACTIONS]
        # The front rank goes first, to make room for the rest.
        waiting.sort(
            key=lambda each: (each.id not in self._tries, min((view.distance(each, foe) for foe in foes), default=0))
        )
        for figure in waiting:
            self._tries[figure.id] = self._tries.get(figure.id, 0) + 1
            plans = plans_for(view, figure, memory, self._temper(figure)) if has_work(view, figure) else []
            if plan := next((tried for plan in plans if (tried := _as_it_turns_out(scene, view, plan))), None):
                return Decision(plan, memories)
            self._tries[figure.id] = MOST_ACTIONS
            yield
        return None if any(not plays(each) and has_work(scene, each) for each in own) else Decision(None, memories)

    def answer(self, scene: Scene, choice: Choice, answers: Sequence[int]) -> tuple[int, str]:
        """`scene` is from the start of the step, with that step pending; `answers` are those that it has had."""
        figure = scene[choice.figure]
        return best_answer(seen_by(scene, figure.side), choice, answers, self._temper(figure))
