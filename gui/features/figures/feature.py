"""What the window's commands call for the bestiary, formations and the party."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QMenu, QSpinBox

from outflank.core.english import kind_of
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Game, new_seed
from outflank.core.play.party import outing
from outflank.core.play.party.belongings import Belongings, welcomed
from outflank.core.play.setup.formation import Band, recruits, side_for
from outflank.gui.base.words import caption
from outflank.gui.features.figures.chosen import Chosen
from outflank.gui.features.figures.offer import PartyOffer
from outflank.gui.features.figures.placing import Placing, listed
from outflank.gui.features.figures.selection import Selection

if TYPE_CHECKING:
    from outflank.core.files.bestiary import Bestiary, Creature
    from outflank.gui.features.figures.panel import FiguresPanel
    from outflank.gui.features.figures.party_store import PartyStore
    from outflank.gui.features.figures.user_file import UserFile
    from outflank.gui.window.window import Window

Placed = Callable[[list[int]], object]


class FiguresFeature(QObject):
    bestiary_changed = Signal()
    party_changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self.chosen: Chosen = Chosen(window, self)
        self.selection: Selection = self.chosen.selection
        self.offer: PartyOffer = PartyOffer(window, self)
        self._controller.loaded.connect(self._stop_placing)
        self._controller.looked.connect(self._give_way_to_fog)
        window.figure_menu.connect(self._add_to_figure_menu)
        window.square_menu.connect(
            lambda menu, _: menu.addActions([window.commands[name] for name in ("bestiary", "place-party")])
        )

    def works(self, deed: Callable[[], object]) -> bool:
        try:
            deed()
        except (BadInput, Illegal) as error:
            self._controller.refused.emit(f"{titled(str(error))}.")
            return False
        return True

    @cached_property
    def panel(self) -> "FiguresPanel":
        from outflank.gui.features.figures.panel import FiguresPanel

        return FiguresPanel(self._window)

    def open_bestiary(self) -> None:
        self._stop_placing()
        self.panel.open_at(self.panel.bestiary)

    def open_party(self) -> None:
        self.panel.open_at(self.panel.party)

    def _put_panel_away(self) -> None:
        if "panel" in vars(self):
            self.panel.put_away()

    @property
    def typing(self) -> bool:
        """Whether a field of the panel has the keys, which a bot's move must not take away."""
        field = QApplication.focusWidget()
        return (
            isinstance(field, QLineEdit | QSpinBox | QComboBox)
            and "panel" in vars(self)
            and self.panel.isAncestorOf(field)
        )

    def _give_way_to_fog(self) -> None:
        """All of this is the referee's, and would show or change what the fog hides."""
        if self._controller.fog:
            self._stop_placing()
            self._put_panel_away()
            self.selection.clear()

    # Placing

    @property
    def placing(self) -> Placing | None:
        return next((tool for tool in self._window.board.tools if isinstance(tool, Placing)), None)

    def _stop_placing(self) -> None:
        if tool := self.placing:
            self._window.board.put_down(tool)

    def _take_up(
        self,
        what: str,
        enlist: Callable[[Battle], tuple[Battle, list[Figure]]],
        placed: Placed | None,
        abreast: int = 0,
    ) -> bool:
        def set_down(ids: list[int]) -> None:
            self._put_panel_away()
            if not self._controller.battle.fighting:
                self.selection.select(ids)
            if placed:
                placed(ids)

        self._stop_placing()
        self._window.maps.stop_drawing()
        self.selection.clear()
        board = self._window.board
        if taken := self.works(lambda: Placing(board, self._controller, what, enlist, set_down, abreast)):
            board.setFocus()
        return taken

    def place_bands(self, bands: Sequence[Band], belongings: Belongings, placed: Placed | None = None) -> bool:
        def enlist(battle: Battle) -> tuple[Battle, list[Figure]]:
            return welcomed(battle, recruits(battle, bands, self._controller.game.seed), belongings)

        return bool(bands) and self._take_up(listed(bands), enlist, placed)

    def place(self, *troops: UnplacedFigure, placed: Placed | None = None) -> bool:
        """The troops follow the pointer, and a click sets them down as one step. Says why if they cannot."""
        battle, bands = self._controller.battle, list[Band]()
        sided = (
            each._replace(keys={"side": side_for(battle, "class" not in each.keys), **each.keys}) for each in troops
        )
        read = self.works(lambda: bands.extend(band_of(troop, battle.rules) for troop in sided))
        return read and self.place_bands(bands, Belongings.of(battle), placed)

    # The bestiary

    @cached_property
    def own(self) -> "UserFile[Bestiary]":
        from outflank.core.files.bestiary import Bestiary, bestiary_bytes, read_bestiary
        from outflank.gui.features.figures.user_file import UserFile

        own = UserFile(self._window, "bestiary.toml", read_bestiary, bestiary_bytes, Bestiary())
        own.look_again()
        return own

    def change_bestiary(self, new: Sequence["Creature"], belongings: Belongings, without: str = "") -> None:
        if not self.own.store(self.own.look_again().with_creatures(new, belongings, without)):
            raise BadInput("the bestiary is as it was")
        self.bestiary_changed.emit()

    def _add_creatures(self, creatures: Iterable["Creature"]) -> list[str]:
        names: list[str] = []

        def add() -> None:
            new = self.own.look_again().named_apart(list(creatures))
            self.change_bestiary(new, Belongings.of(self._controller.battle))
            names.extend(each.name for each in new)

        self.works(add)
        return names

    def keep(self, *creatures: Mapping[str, Any]) -> list[str]:
        """Add to the referee's bestiary, and return the names that they have there. Says why if it cannot."""
        from outflank.core.files.bestiary import Creature

        bands = (band_of(UnplacedFigure(keys), self._controller.battle.rules) for keys in creatures)
        return self._add_creatures(Creature.like(band.figure, rolled=not band.hit_points) for band in bands)

    def _keep_figure(self, figure: Figure) -> None:
        from outflank.core.files.bestiary import Creature

        if names := self._add_creatures([Creature.like(replace(figure, name=kind_of(figure.name)), figure.monster)]):
            self.open_bestiary()
            self.panel.bestiary.search.setText(names[0])

    # The party

    @cached_property
    def camp(self) -> "PartyStore":
        from outflank.gui.features.figures.party_store import PartyStore

        camp = PartyStore(self._window, self._controller)
        camp.changed.connect(self.party_changed)
        return camp

    def place_party(self) -> None:
        camp = self.camp
        if camp.latest().members:
            self._take_up(
                "the party", lambda _: camp.outing(self._controller.game).marching(), None, camp.party.abreast
            )
        else:
            self.open_party()

    def unplanned_fight(self) -> None:
        """The party on open ground, with the bestiary ready for whatever it has met."""

        def begin() -> None:
            camp, documents, rules = self.camp, self._window.documents, self._controller.battle.rules
            outing.open_ground(camp.latest(), rules)  # refuses before anything is asked
            if documents.may_discard():  # which may accept a result
                documents.begin(Game.of(outing.open_ground(camp.party, rules), new_seed()))
                self.open_bestiary()

        if not self.works(begin):
            self.open_party()

    def enlist(self, figures: Sequence[Figure], afresh: bool = False) -> None:
        documents = self._window.documents
        # The step only notes who the members are, which is not worth a question where there is no saved battle.
        untouched = documents.path is None and not documents.unsaved
        if self.works(lambda: self.camp.enlist(figures, afresh)):
            if untouched:
                documents.count_as_kept()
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
