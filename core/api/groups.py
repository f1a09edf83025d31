"""Picking one group's encounter out of a level, the same way for a script and for a command."""

from pathlib import Path

from outflank.core.files.disk import naming_errors
from outflank.core.play.game.game import Game
from outflank.core.play.lab.rooms import take_up_group


def with_group(game: Game, file: Path, group: str | None) -> Game:
    """A copy of a game, which came from `file`, with that group's fight set up. With no group, the game itself."""
    if group is None:
        return game
    game = Game(game.moments, game.seed, game.cursor, game.line, game.others)
    with naming_errors(file):
        take_up_group(game, group)
    return game
