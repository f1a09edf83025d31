"""The Figures menu: the bestiary, the saved party, and selecting several figures."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from outflank.core.english import kind_of
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Game, new_seed
from outflank.core.play.party import outing
from outflank.gui.base.words import caption
from outflank.gui.features.figures.offer import PartyOffer
from outflank.gui.features.figures.powers_offer import PowersOffer
from outflank.gui.features.figures.selection import Selection
from outflank.gui.features.figures.selection_commands import SelectionCommands
from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.gui.features.figures.panel import FiguresPanel
    from outflank.gui.features.figures.party_store import PartyStore


class FiguresFeature(Feature):
    party_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._add_commands()
        self.selection_commands: SelectionCommands = SelectionCommands(shell, self)
        self.selection: Selection = self.selection_commands.selection
        self.offer: PartyOffer = PartyOffer(shell, self)
        self.powers_offer = PowersOffer(shell)
        shell.placer.placed.connect(self._placed)
        shell.board.claimed.connect(self._drop_selection)
        self._controller.view_changed.connect(self._close_in_fog)
        shell.events.figure_menu.connect(self._add_to_figure_menu)
        shell.events.square_menu.connect(
            lambda menu, _: menu.addActions([shell.commands[name] for name in ("bestiary", "place-party")])
        )

    def _add_commands(self) -> None:
        add = self._shell.commands.add
        add(
            Menu.FIGURES,
            10,
            Command(
                "bestiary",
                "&Bestiary…",
                "B",
                self.open_bestiary,
                "book-open-variant",
                "Add monsters and quick characters, or reinforcements",
            ),
            Command(
                "party",
                "&Party…",
                "",
                self.open_party,
                "account-group",
                "The saved party: its marching order, rest and repair",
            ),
            Command("update-party", "Update the saved party from this battle…", "", self.update_party, rare=True),
            Command("place-party", "P&lace the party", "Ctrl+B", self.place_party),
            Command(
                "unplanned",
                "&Unplanned fight",
                "Ctrl+Shift+B",
                self.unplanned_fight,
                tip="The saved party on open ground, and whatever it has met",
            ),
        )

    @cached_property
    def panel(self) -> "FiguresPanel":
        from outflank.gui.features.figures.panel import FiguresPanel

        return FiguresPanel(self._shell, self)

    def open_bestiary(self) -> None:
        self._shell.placer.stop()
        self.panel.open_at(self.panel.bestiary)

    def open_party(self) -> None:
        self.panel.open_at(self.panel.party)

    def _close_panel(self) -> None:
        if "panel" in vars(self):
            self.panel.dismiss()

    def _close_in_fog(self) -> None:
        """Close the panel and drop the selection, which would show or change what the fog hides."""
        if self._controller.fog:
            self._close_panel()
            self.selection.clear()

    def _drop_selection(self, claimant: object) -> None:
        """Drop the selection when the board is claimed.

        Only the placing of new figures leaves a single one selected.
        """
        self.selection.clear() if claimant is self._shell.placer else self.selection.select(())

    def _placed(self, ids: list[int]) -> None:
        self._close_panel()
        if not self._controller.battle.fighting:
            self.selection.select(ids)

    def _keep_figure(self, figure: Figure) -> None:
        from outflank.core.files.bestiary import Creature

        creature = Creature.like(replace(figure, name=kind_of(figure.name), group=""), figure.monster)
        if names := self._shell.bestiary.add([creature]):
            self.open_bestiary()
            self.panel.bestiary.search.setText(names[0])

    # The party

    @cached_property
    def party_store(self) -> "PartyStore":
        from outflank.gui.features.figures.party_store import PartyStore

        party_store = PartyStore(self._shell.window, self._controller)
        party_store.changed.connect(self.party_changed)
        return party_store

    def rest_and_repair(self) -> None:
        from outflank.gui.features.figures.rest_dialog import RestDialog

        self._shell.editors.show(RestDialog(self._shell.window, self._controller, self.party_store))

    def update_party(self) -> None:
        self.offer.ask()
        if self.offer.notice.isHidden():
            self._controller.refused.emit("This battle changes nothing in the saved party.")

    def place_party(self) -> None:
        party_store = self.party_store

        def enlist(_: Battle) -> tuple[Battle, list[Figure]]:
            battle, figures = party_store.outing(self._controller.game).marching()
            return replace(battle, abreast=party_store.party.abreast), figures

        if party_store.latest().members:
            self._shell.placer.start("the party", enlist, None, party_store.party.abreast)
        else:
            self.open_party()

    def unplanned_fight(self) -> None:
        """Begin a battle of the party on open ground, with the bestiary ready for whatever it has met."""

        def begin() -> None:
            party_store, documents, rules = self.party_store, self._shell.documents, self._controller.battle.rules
            outing.open_ground(party_store.latest(), rules)  # refuses before anything is asked
            if documents.may_discard():  # which may accept a result
                documents.begin(Game.of(outing.open_ground(party_store.party, rules), new_seed()))
                self.open_bestiary()

        if not self._controller.succeeds(begin):
            self.open_party()

    def enlist(self, figures: Sequence[Figure], afresh: bool = False) -> None:
        documents = self._shell.documents
        # The step only notes who the members are, which is not worth a question where there is no saved battle.
        untouched = documents.path is None and not documents.unsaved
        if self._controller.succeeds(lambda: self.party_store.enlist(figures, afresh)):
            if untouched:
                documents.mark_saved()
            self.open_party()

    def _add_to_figure_menu(self, menu: QMenu, id: int) -> None:
        figure, select = self._controller.game.scene[id], self.selection.select_where
        menu.addSeparator()
        if (kind := kind_of(figure.name)) != figure.name:
            text = caption(f"Select every {kind}")
            menu.addAction(text, partial(select, lambda each: kind_of(each.name) == kind and each.side == figure.side))
        menu.addAction("Select its whole side", partial(select, lambda each: each.side == figure.side))
        menu.addAction("Add it to your bestiary", partial(self._keep_figure, figure))
        menu.addAction("Add it to the saved party", partial(self.enlist, [figure]))
