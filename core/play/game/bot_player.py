"""A bot at the table: it makes one moment of the game at a time, for the figures handed to it."""

from collections.abc import Callable
from functools import partial

from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Event, Memory
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.bots.group_plans import with_plans
from outflank.core.play.bots.planner import FigureFilter, Planner, plans_for
from outflank.core.play.bots.plans import Plan
from outflank.core.play.bots.temperament import TEMPERAMENTS
from outflank.core.play.bots.view import recall, seen_by
from outflank.core.play.game.game import Game, Moment
from outflank.core.work import Work, finish


def suggestions(scene: Scene, figure: Figure, most: int = 3) -> list[Plan]:
    view = seen_by(scene, figure.side)
    memory = with_plans(view, recall(view, figure.side, view.battle.memories))
    plans = plans_for(view, view[figure.id], memory, TEMPERAMENTS["skilled"])
    ideas: dict[object, Plan] = {}
    for plan in plans.rest():
        action = plan.action
        if not refusal(scene, action):
            # Three squares that serve one end are one idea.
            ideas.setdefault((action.name, action.target, action.style, plan.why), plan)
    return list(ideas.values())[:most]


class BotPlayer:
    """Plays the figures of a game that are handed to the bot."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.planner = Planner(game.seed)
        self._last: Moment | None = None

    def step(self, plays: FigureFilter) -> bool:
        """Make the next moment. False if that is up to a person, or the fight is not on."""
        return finish(self.thinking(plays))

    def thinking(self, plays: FigureFilter) -> Work[bool]:
        """Makes the next moment as `step` does, pausing after each figure that finds nothing to do."""
        game = self.game
        if game.request:
            return self._answer(plays)
        if game.battle.turn is None:
            return False
        if game.moment is not self._last:
            self.planner.reset_progress()
        decision = yield from self.planner.deciding(game.scene, game.battle.memories, plays)
        if decision is None:
            return False
        plan, memories = decision
        if plan is None:
            return self._make(game.end_turn, None, "", memories)
        return self._make(partial(game.act, plan.action), game.scene[plan.action.figure], plan.why, memories)

    def _answer(self, plays: FigureFilter) -> bool:
        game, pause, memories = self.game, self.game.moment.pause, self.game.battle.memories
        assert pause is not None
        figure = game.scene.get(pause.request.figure)
        if figure is None or not plays(figure):
            return False
        if not isinstance(pause.request, Choice):
            return self._make(partial(game.answer, None), None, "", memories)
        chosen = self.planner.answer(game.scene, pause.request, [answer.value for answer in pause.answers])
        return self._make(partial(game.answer, chosen.option), figure, chosen.why, memories)

    def _make(self, play: Callable[[], None], figure: Figure | None, why: str, memories: tuple[Memory, ...]) -> bool:
        round = self.game.battle.round
        reason = Event("reason", f"{figure.name} {why}.", round=round, figure=figure.id) if figure else None
        self.game.as_bot(play, reason, memories)
        self._last = self.game.moment
        return True


def playing_out(game: Game) -> Work[None]:
    """Has bots play every side, from wherever the game is to the end of the fight, pausing often."""
    player = BotPlayer(game)
    if not game.battle.fighting:
        while player.step(lambda _: True):
            pass  # a question left open in set-up
        game.fight()
    while (yield from player.thinking(lambda _: True)):
        yield None


def play_out(game: Game) -> None:
    finish(playing_out(game))
