"""A row of moments, a cursor, and the lines of play that were left for this one."""

from collections.abc import Sequence

from outflank.core.errors import Illegal
from outflank.core.model.requests import Roll
from outflank.core.play.game.lines import Line, shared
from outflank.core.play.game.moments import Moment


def _rolled(before: Moment, after: Moment) -> bool:
    """Whether a die fell between two moments, be it the program's or a real one."""
    asked = before.pause is not None and isinstance(before.pause.request, Roll) and after.pause != before.pause
    return after.drawn != before.drawn or asked or any(event.typed for event in after.events)


class History:
    """The moments of a game, with undo, redo and its other lines of play."""

    def __init__(self, moments: Sequence[Moment], cursor: int, line: int, others: Sequence[Line]) -> None:
        self.moments = list(moments)  # of the current line
        self.line = line
        self.others = list(others)
        self.cursor = cursor
        self.visiting = self.can_redo  # in the past, and not by undoing

    @property
    def moment(self) -> Moment:
        return self.moments[self.cursor]

    @property
    def iron(self) -> bool:
        """Whether undo stops at the last die, and the referee's overrides are off."""
        return self.moments[-1].battle.iron

    @property
    def earliest(self) -> int:
        """The first moment that can be played on from. In iron mode, those before the last die can only be seen."""
        moments = self.moments
        index = len(moments) - 1 if self.iron else 0
        while index and moments[index - 1].battle.iron and not _rolled(moments[index - 1], moments[index]):
            index -= 1
        return index

    @property
    def can_undo(self) -> bool:
        return self.cursor > self.earliest

    @property
    def can_redo(self) -> bool:
        return self.cursor < len(self.moments) - 1

    def undo(self) -> None:
        self.cursor -= self.can_undo

    def redo(self) -> None:
        self.cursor += self.can_redo
        self.visiting = self.visiting and self.can_redo

    def go_to(self, index: int) -> None:
        """Visit a moment of the current line. Whatever is done there, the line is kept."""
        self.cursor = max(0, min(index, len(self.moments) - 1))
        self.visiting = self.can_redo

    @property
    def lines(self) -> list[Line]:
        """The current line among the others, oldest first."""
        return sorted([Line(self.line, self.moments), *self.others], key=lambda line: line.number)

    def switch_line(self, number: int) -> None:
        """Go to the end of a line."""
        if number != self.line:
            wanted = self._other(number)
            self._keep_line()
            self.forget_line(number)
            self.line, self.moments = number, list(wanted.moments)
        self.go_to(len(self.moments))

    def forget_line(self, number: int) -> None:
        gone = self._other(number)
        self.others = [line for line in self.others if line is not gone]

    def _begin_line(self, index: int) -> None:
        """Go back to a moment on a new line that ends there. The current line is kept."""
        self._keep_line()
        self.line = 1 + max(line.number for line in self.others)
        del self.moments[index + 1 :]
        self.go_to(index)

    def _other(self, number: int) -> Line:
        for line in self.others:
            if line.number == number:
                return line
        raise Illegal(f"There is no other line {number}")

    def check_may_play(self) -> None:
        """Refuses to go on from the moment shown if it is in the past of an iron game."""
        if self.can_redo and self.iron and (self.visiting or self.cursor < self.earliest):
            raise Illegal("In iron mode the past can only be watched. Go to the latest moment to play on")

    def _record(self, moment: Moment) -> None:
        self.check_may_play()
        left = self.moments[self.cursor + 1 :]
        # One action undone, with any questions that it asked, is a slip and not worth a line.
        # Iron mode keeps no lines, as a die that was seen on one would be the next to fall on another.
        if left and not self.iron and (self.visiting or not all(each.pause for each in left[:-1])):
            self._keep_line()
            self.line = 1 + max(line.number for line in self.others)
        self.moments[self.cursor + 1 :] = [moment]
        self.go_to(self.cursor + 1)
        self._rejoin()

    def _keep_line(self) -> None:
        """Put the current line with the others, unless one of them holds the whole of it."""
        if all(shared(self.moments, line.moments) < len(self.moments) for line in self.others):
            self.others.append(Line(self.line, tuple(self.moments)))

    def _rejoin(self) -> None:
        """Shares the new moment with any other line that has the same, so that a line played over is not doubled."""
        now = self.cursor
        for line in self.others:
            if shared(self.moments, line.moments) >= now < len(line.moments) and line.moments[now] == self.moment:
                self.moments[now] = line.moments[now]
                if len(line.moments) == len(self.moments):
                    self.forget_line(line.number)
                    self.line = min(self.line, line.number)
                    return
