"""Undo and redo, which take the bots' moments, or a group's turn with its questions, in one stride."""

from outflank.core.engine.verbs import has_work
from outflank.core.errors import Illegal
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game
from outflank.core.play.game.table_steps import under_orders


def may_undo(game: Game) -> bool:
    """Whether there is anything to undo. In iron mode that is something that a person has done since the last die."""
    since = game.moments[game.earliest + 1 : game.cursor + 1] if game.iron else ()
    return game.can_undo and not (since and all(each.by_bot for each in since))


def undo(game: Game, fog: Knowledge | None = None) -> None:
    """Go back to the last moment at which a person had something to decide.

    Iron mode refuses if a die has fallen since, or if anything new has come out of the fog.
    """
    start, whole = game.cursor, not under_orders(game.battle)

    def part_way() -> bool:
        # A run of moments that bots were told to make counts as one; a moment that a person made ends it.
        in_a_run = game.moment.by_bot and game.moments[game.cursor + 1].by_bot
        return is_bots_turn(game) or in_a_run or (whole and under_orders(game.battle))

    game.undo()
    while game.can_undo and part_way():
        game.undo()
    if game.iron and (game.cursor == start or part_way()):
        game.cursor = start
        raise Illegal("In iron mode undo stops at the last die")
    if game.iron and fog and fog.learnt(game.cursor, start):
        game.cursor = start
        raise Illegal("In iron mode a look into the fog cannot be taken back")


def redo(game: Game) -> None:
    """Go on to the next moment at which a person had something to decide."""
    game.redo()
    while game.can_redo and (game.moments[game.cursor + 1].by_bot or is_bots_turn(game) or under_orders(game.battle)):
        game.redo()


def is_bots_turn(game: Game) -> bool:
    """Whether what comes next is up to figures that have been handed to bots."""
    if game.request:
        asked = game.scene.get(game.request.figure)
        return asked is not None and asked.bot
    turn = game.battle.turn
    own = [each for each in game.battle.figures if turn and turn.includes(each)]
    kept = turn is not None and turn.kept
    return any(each.bot for each in own) and not any(kept or has_work(game.scene, each) for each in own if not each.bot)
