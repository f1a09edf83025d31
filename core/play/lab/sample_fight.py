"""Looking at one of the lab's fights, as another line of play in the game that it was taken from."""

from collections.abc import Sequence

from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.lines import Line


class SampleFight:
    def __init__(self, game: Game, moments: Sequence[Moment], cursor: int) -> None:
        self._game, self._last = game, moments[-1]
        self.home = Game(game.moments, game.seed, game.cursor, game.line)  # as it was left
        self._line = 1 + max(line.number for line in game.lines)
        # The line is kept even if the fight only carries it on, so that there is an end to come back to.
        game.others = [*game.others, Line(game.line, tuple(game.moments))]
        game.line, game.moments = self._line, list(moments)
        game.go_to(cursor)

    def is_on(self, game: Game) -> bool:
        return game is self._game and any(line.number == self.home.line for line in game.others)

    def leave(self) -> None:
        """Goes back to the game's own line, and forgets the lab's fight unless the referee has played on from it."""
        game = self._game
        game.switch_line(self.home.line)
        game.go_to(self.home.cursor)
        if any(line.number == self._line and line.moments[-1] is self._last for line in game.others):
            game.forget_line(self._line)
