"""The line over the board that offers to accept a fight's result, or to bring in the party as it now is."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from outflank.core.english import counted
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Game
from outflank.core.play.game.moments import Moment
from outflank.gui.base import user_data
from outflank.gui.session.level import is_level
from outflank.gui.shell import Shell
from outflank.gui.widgets.notice_bar import NoticeBar

if TYPE_CHECKING:
    from outflank.core.play.party.members import Party
    from outflank.core.play.party.outing import Outing
    from outflank.gui.features.figures.feature import FiguresFeature

Answers = dict[str, Callable[[], bool]]
MOST_NAMED = 6
_DECLINE = "Do not count it"


def _few(words: list[str]) -> str:
    return ", ".join(words[:MOST_NAMED]) + f" and {len(words) - MOST_NAMED} more" * (len(words) > MOST_NAMED)


def _change(was: Figure, now: Figure) -> str:
    """The main things that a result does to one member."""
    if now.down and not was.down:
        return f"{now.name} {'turns to stone' if 'stone' in now.conditions else 'falls'}"
    drained, cast = now.drained - was.drained, len(now.spells_cast) - len(was.spells_cast)
    news = [
        *[f"{was.hp} → {now.hp} hp"] * (now.hp != was.hp),
        *[f"loses {counted(drained, 'level')}"] * (drained > 0),
        *(f"is {each.name}" for each in now.applied if each.name not in was.conditions),
        *[f"spends {counted(cast, 'spell')}"] * (cast > 0),
    ]
    return f"{now.name} {' and '.join(news)}" if news else f"other changes to {now.name}"


def _changes(before: "Party", after: "Party") -> str:
    pairs = zip(before.members, after.members, strict=True)
    return _few([_change(was.figure, now.figure) for was, now in pairs if was != now]) or "no change"


class PartyOffer(QObject):
    def __init__(self, shell: Shell, feature: "FiguresFeature") -> None:
        super().__init__(shell.window)
        self._shell, self._controller, self._feature = shell, shell.controller, feature
        self.notice = NoticeBar(shell.over_board, "The party")
        self._stamp: object = None  # of the party's file
        self._shown: object = None
        self._opened: Moment | None = None  # the end of the game when it was opened
        self._asked: Moment | None = None
        self._declined: Moment | None = None
        self._left_out: object = None  # the members that the referee chose not to bring in
        self._controller.loaded.connect(self._begin)
        self._controller.changed.connect(self._refresh)
        feature.party_changed.connect(self._refresh)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.focusWindowChanged.connect(self._come_back)
        shell.documents.unsaved_results = self._unsaved_results

    def _begin(self) -> None:
        self._opened, self._left_out = self._controller.game.moments[-1], None
        self._refresh()

    def _come_back(self) -> None:
        if self._shell.window.isActiveWindow():
            self._refresh()

    def _outing(self, game: Game) -> "Outing | None":
        """The saved party's part in a game.

        None if no party is saved, so that a window with no use for it never loads it.
        """
        stamp = None
        with suppress(OSError):
            found = user_data.party_path().stat()
            stamp = found.st_ino, found.st_mtime_ns, found.st_size
        if not (stamp and game.battle.figures) or self._controller.on_a_job:
            return None
        if stamp != self._stamp:
            self._stamp = stamp
            self._feature.party_store.latest()
        return self._feature.party_store.outing(game, to_the_end=game.visiting)

    def _results(self, outing: "Outing") -> tuple[str, Answers]:
        """What accepting would do to the party, and the ways to accept. There are none if it would do nothing."""
        party, added, replaced = outing.party, outing.result(), outing.result(replacing=True)
        if (replaced if outing.refought else added).members == party.members:
            return "", {}

        def accept(result: "Party") -> bool:
            change = f"the result of “{outing.battle.title}”"
            return self._controller.succeeds(lambda: self._feature.party_store.store(result, change, party))

        if added.members == replaced.members:
            text = f"Apply this result to the saved party? {titled(_changes(party, added))}."
            return text, {"Accept the result": partial(accept, added)}
        ways, text = (
            [("Add this fight", added), ("Replace the party", replaced)],
            "has changed since it came in here. Replacing drops that change.",
        )
        if outing.refought:
            ways, text = ways[::-1], "already has a result from this battle."
        lines = [f"The saved party {text}", *(f"{way}: {_changes(party, result)}." for way, result in ways)]
        return "\n".join(lines), {way: partial(accept, result) for way, result in ways}

    @property
    def possible(self) -> bool:
        """Whether there is a result that the party could take, and that is not already on offer."""
        offered = self._controller.sample_fight or _DECLINE in self._offer()[1]
        outing = None if offered else self._outing(self._controller.game)
        return bool(outing and self._results(outing)[1])

    def ask(self) -> None:
        """Offer the result even though the fight has not ended, or it was declined."""
        self._asked, self._declined = self._controller.game.moment, None
        self._feature.party_changed.emit()

    def _unsaved_results(self) -> tuple[str, Answers]:
        """The result of a fight that has stopped, unless it was declined or was already there in the file."""
        outing = self._outing(game := self._controller.own_game)
        end = game.moments[-1] if game.visiting else game.moment
        stopped = end.battle.over or (end.battle.begun and not end.battle.fighting)
        old = end is self._opened and not self._shell.documents.unsaved
        return self._results(outing) if outing and stopped and not old and end is not self._declined else ("", {})

    def _offer(self) -> tuple[str, Answers]:
        game = self._controller.game
        moment, asked = game.moment, game.moment is self._asked
        busy = game.visiting or (moment.battle.fighting and not moment.battle.over)
        if self._controller.sample_fight or (busy and not asked) or not (outing := self._outing(game)):
            return "", {}
        # On a level the party goes on to the next fight, so its result waits until it is asked for or the game is left.
        if (asked or (moment.battle.over and not is_level(moment.battle))) and moment is not self._declined:
            text, answers = self._results(outing)
            if answers:
                return text, answers | {_DECLINE: self._decline}
        names = outing.out_of_date()
        if busy or not names or outing.party.members == self._left_out or not outing.can_bring_in:
            return "", {}
        text = f"The saved party differs from the one on the board: {_few(names)}."
        return text, {"Bring in the party as it now is": self._bring_in, "Leave it": self._leave_out}

    def _refresh(self) -> None:
        text, answers = self._offer()
        shown = (text, self._controller.game.moment, self._feature.party_store.party) if answers else None
        if shown is None:
            self.notice.hide()
        elif shown != self._shown:
            self.notice.ask(text, answers)
        self._shown = shown

    def _decline(self) -> bool:
        self._asked, self._declined = None, self._controller.game.moment
        self._feature.party_changed.emit()
        return True

    def _leave_out(self) -> bool:
        self._left_out = self._feature.party_store.party.members
        self._refresh()
        return True

    def _bring_in(self) -> bool:
        outing = self._feature.party_store.outing(self._controller.game)
        return self._controller.edit("The party is brought in as it now is", lambda _: outing.brought_in())
