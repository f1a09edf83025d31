"""The saved party, kept in step with the encounter that it is in."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from outflank.core.errors import BadInput, Illegal
from outflank.core.files.party import party_bytes, read_party
from outflank.core.model.figure import Figure
from outflank.core.play import outing
from outflank.core.play.belongings import Belongings
from outflank.core.play.game import Game
from outflank.core.play.party import Member, Party
from outflank.gui.controller import Controller
from outflank.gui.muster.shelved import Shelved


class Camp(QObject):
    """What is stored is the party as it joined. The game's own history supplies the rest, so undo needs no help."""

    changed = Signal()

    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._controller, self._game, self._over = controller, controller.game, False
        self._file = Shelved(window, "party.toml", read_party, party_bytes, Party())
        controller.changed.connect(self._follow)

    def _as_left_by(self, game: Game, party: Party) -> Party:
        moments = game.moments if game.visiting else game.moments[: game.cursor + 1]
        return outing.carried_on(party, [moment.battle for moment in moments], game.seed)

    @property
    def party(self) -> Party:
        return self._as_left_by(self._game, self._file.value)

    def latest(self) -> Party:
        """For a change, which must not undo another window's."""
        return self._as_left_by(self._game, self._file.look_again())

    def on_board(self, member: Member) -> Figure | None:
        game = self._game
        there = self._file.value.playing == game.seed
        return outing.joined_as(game.battle, game.seed, member.figure.name) if there else None

    def _follow(self) -> None:
        game = self._controller.game
        if game is not self._game:
            self.write_up(leaving=True)
            self._game = game
        elif game.battle.over and not self._over:
            self.write_up()
        self._over = game.battle.over
        self.changed.emit()

    def write_up(self, leaving: bool = False) -> None:
        try:
            party = self.latest()
            self._file.write(party)
        except BadInput as error:
            self._controller.refused.emit(f"The party cannot be saved: {error}.")
        else:
            if leaving:  # even if the disk is full, the evening goes on with the right party
                self._file.value = party

    def store(self, party: Party) -> None:
        """A change to a member that is made away from its last encounter cuts the tie to that encounter."""
        before = self.party
        altered = {each.figure for each in party.members} - {each.figure for each in before.members}
        if altered and party.playing == before.playing != self._game.seed:
            party = replace(party, playing=None)
        if not self._file.store(party):
            raise BadInput("the party is as it was")
        self.changed.emit()

    def joins(self, party: Party) -> None:
        self.store(replace(party, playing=self._game.seed))

    def forget_encounter(self) -> None:
        """Back to how the party came into this encounter, which then counts no longer."""
        game = self._game
        history = [moment.battle for moment in game.moments]
        arrival = next((battle for battle in history if outing.hosts(battle, game.seed)), game.battle)
        self.store(replace(outing.carried_on(self._file.look_again(), [arrival], game.seed), playing=None))

    def enlist(self, figures: Sequence[Figure], afresh: bool = False) -> None:
        """Add figures from the board, each in the place of any member with its name."""
        game, party = self._game, self.latest()
        old = {each.figure.name.lower(): each for each in party.members}
        here = {name: member for name, member in old.items() if self.on_board(member)}
        new = {each.name.lower(): here.get(each.name.lower()) or Member.of(each) for each in figures}
        party = party.with_members((new if afresh else old | new).values(), Belongings.of(game.battle))
        game.edit("The party is saved", outing.hosting(game.battle, game.seed, figures))
        self._controller.refresh()
        self.joins(party)

    def rest(self, after: Party, bill: str) -> None:
        game = self._game
        if game.visiting and after.playing == game.seed:
            raise Illegal("this is the past: go to the end of the timeline first")
        there = [each for each in after.members if self.on_board(each)]
        if there:
            if game.battle.fighting and not game.battle.over:
                raise Illegal("there is no rest in a fight: go to set-up first")
            game.edit(
                f"The party rests and repairs: {bill}",
                outing.refreshed(game.battle, game.seed, there, after.belongings),
            )
            self._controller.refresh()
        self.store(after)
