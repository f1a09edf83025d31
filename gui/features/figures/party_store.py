"""The saved party, which changes only when a person says so."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from outflank.core.errors import BadInput
from outflank.core.files.party import party_bytes, read_party
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Game
from outflank.core.play.party.belongings import Belongings
from outflank.core.play.party.members import Member, Party
from outflank.core.play.party.outing import Outing, party_side, with_arrivals_noted
from outflank.gui.base import user_data
from outflank.gui.session.controller import Controller
from outflank.gui.session.user_file import UserFile

_TOOK_BACK = "taking back "


class PartyStore(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._file = self._file_in_use()

    def _file_in_use(self) -> UserFile[Party]:
        return UserFile(self._window, user_data.party_path(), read_party, party_bytes, Party())

    @property
    def party(self) -> Party:
        return self._file.value

    def latest(self) -> Party:
        """Read the file again if another window has changed it, or another party has been chosen."""
        before = self.party
        if self._file.path != user_data.party_path():
            self._file = self._file_in_use()
        if self._file.latest() != before:
            self.changed.emit()
        return self.party

    def outing(self, game: Game, to_the_end: bool = False) -> Outing:
        moments = game.moments if to_the_end else game.moments[: game.cursor + 1]
        return Outing(self.party, [moment.battle for moment in moments], game.seed)

    def store(self, party: Party, change: str, seen: Party | None = None) -> None:
        """Save the party, with words for the change. `seen` is the party that the person was shown."""
        if seen is not None and self.latest() != seen:
            raise BadInput("another window has just changed the party: look, and try again")
        if party != self.party and not self._file.store(replace(party, change=change)):
            raise BadInput("the party is as it was")
        self.changed.emit()

    def take_back(self) -> None:
        """Go back to the party before its last change. Doing so again brings the change back."""
        seen, earlier = self.party, self._file.earlier()
        if earlier is None:
            raise BadInput("no earlier copy of the party is left")
        again = seen.change.startswith(_TOOK_BACK)
        self.store(earlier, earlier.change if again else _TOOK_BACK + seen.change, seen)

    def enlist(self, figures: Sequence[Figure], afresh: bool = False) -> None:
        """Add figures from the board or, if `afresh`, make them the whole party."""
        game, party = self._controller.game, self.latest()
        outing, battle = self.outing(game), game.battle
        here = {there.id: each for each in party.members if (there := outing.on_board(each))}
        new = [here[each.id].become(each) if each.id in here else Member.of(each) for each in figures]
        after = party.with_members(new if afresh else (*party.members, *new), Belongings.of(battle))
        if party_side(battle) not in battle.sides and len({each.side for each in figures}) == 1:
            battle = replace(battle, players=figures[0].side)
        game.edit("The party is saved", with_arrivals_noted(battle, figures))
        change = "replacing the party" if afresh else f"adding {figures[0].name}"
        try:
            self.store(after, change if party.members else "")
        finally:
            self._controller.refresh()
