"""A bot at the table: it makes one moment of the game at a time, for the figures handed to it."""

import re
from collections.abc import Callable
from functools import partial
from zlib import crc32

from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import has_work, refusal
from outflank.core.model.battle import Action, Event, Memory
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.bots.choices import best_answer
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.plain import plain_plans
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.skilled import skilled_plans
from outflank.core.play.bots.temper import TEMPERS, Temper, temper_of
from outflank.core.play.bots.view import foes_in_view, recall, seen_by
from outflank.core.play.game import Game, Moment
from outflank.core.play.outcomes import Slow, finish

Hand = Callable[[Figure], bool]
MOST_ACTIONS = 8  # for one figure in one turn, in case some house rule lets it go round in circles


def plans_for(view: Scene, figure: Figure, memory: Memory, temper: Temper | None) -> list[Plan]:
    """Best first. No temper is the plain bot."""
    if temper is None or not temper.wits:
        return plain_plans(view, figure, memory, wits=temper is None)
    return skilled_plans(Situation(view, figure, memory, temper))


def suggestions(scene: Scene, figure: Figure, most: int = 3) -> list[Plan]:
    view = scene.remembered(seen_by, figure.side)
    plans = plans_for(view, view[figure.id], recall(view, figure.side), TEMPERS["skilled"])
    ideas: dict[object, Plan] = {}
    for plan in plans:
        action = plan.action
        if not refusal(scene, action):
            # Three squares that serve one end are one idea.
            ideas.setdefault((action.name, action.target, action.style, re.sub(r"[A-Z]+[0-9]+", "", plan.why)), plan)
    return list(ideas.values())[:most]


def _as_it_turns_out(scene: Scene, view: Scene, plan: Plan) -> Plan | None:
    """Something unseen may be in the way. A move then goes as far as it can."""
    if not refusal(scene, plan.action):
        return plan
    path = view.rules.verbs[plan.action.name].route(view, plan.action) or ()
    shorter = (Action("move", plan.action.figure, at=at) for at in reversed(path))
    return next((plan._replace(action=move) for move in shorter if not refusal(scene, move)), None)


class Player:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._secret = crc32(f"tempers {game.seed}".encode())
        self._turn: object = None
        self._last: Moment | None = None
        self._tries: dict[int, int] = {}

    def _temper(self, figure: Figure) -> Temper | None:
        return None if figure.tactics == "plain" else temper_of(figure, self._secret)

    def step(self, plays: Hand) -> bool:
        """Make the next moment. False if that is up to a person, or the fight is not on."""
        return finish(self.thinking(plays))

    def thinking(self, plays: Hand) -> Slow[bool]:
        """As `step`, pausing after each figure that finds nothing to do."""
        game = self.game
        scene, request, turn = game.scene, game.request, game.battle.turn
        if request:
            return self._answer(plays)
        if turn is None:
            return False
        now = (scene.battle.round, turn.side, turn.step, turn.allows, turn.only)
        if now != self._turn or game.moment is not self._last:
            self._turn, self._tries = now, {}
        own = [each for each in scene.battle.figures if turn.includes(each) and each.able]
        if not any(map(plays, own)):
            return False
        view = scene.remembered(seen_by, turn.side)
        memory, foes = recall(view, turn.side), foes_in_view(view, turn.side)
        waiting = [each for each in own if plays(each) and self._tries.get(each.id, 0) < MOST_ACTIONS]
        # The front rank goes first, to make room for the rest.
        waiting.sort(
            key=lambda each: (each.id not in self._tries, min((view.distance(each, foe) for foe in foes), default=0))
        )
        for figure in waiting:
            self._tries[figure.id] = self._tries.get(figure.id, 0) + 1
            plans = plans_for(view, figure, memory, self._temper(figure)) if has_work(view, figure) else []
            if plan := next((tried for plan in plans if (tried := _as_it_turns_out(scene, view, plan))), None):
                return self._make(partial(game.act, plan.action), figure, plan.why, memory)
            self._tries[figure.id] = MOST_ACTIONS
            yield
        if any(not plays(each) and has_work(scene, each) for each in own):
            return False
        return self._make(game.end_turn, None, "", memory)

    def _answer(self, plays: Hand) -> bool:
        game, pause = self.game, self.game.moment.pause
        assert pause is not None
        figure = game.scene.get(pause.request.figure)
        if figure is None or not plays(figure):
            return False
        if not isinstance(pause.request, Choice):
            return self._make(partial(game.answer, None), None, "", None)
        view, answers = seen_by(game.scene, figure.side), [answer.value for answer in pause.answers]
        option, why = best_answer(view, pause.request, answers, self._temper(figure))
        return self._make(partial(game.answer, option), figure, why, None)

    def _make(self, deed: Callable[[], None], figure: Figure | None, why: str, memory: Memory | None) -> bool:
        battle = self.game.battle
        memories = {each.side: each for each in (*battle.memories, *([memory] if memory else []))}
        reason = Event("reason", f"{figure.name} {why}.", round=battle.round, figure=figure.id) if figure else None
        self.game.as_bot(deed, reason, tuple(memories.values()))
        self._last = self.game.moment
        return True


def play_out(game: Game) -> None:
    """Bots on every side, from wherever the game is to the end of the fight."""
    player = Player(game)
    if not game.battle.fighting:
        while player.step(lambda _: True):
            pass  # a question left open in set-up
        game.fight()
    while player.step(lambda _: True):
        pass
