"""The referee's own bestiary, kept in the user's data folder."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from outflank.core.errors import BadInput
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.play.party.belongings import Belongings
from outflank.core.work import Work
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.session.controller import Controller
from outflank.gui.session.user_file import UserFile

if TYPE_CHECKING:
    from outflank.core.files.bestiary import Bestiary, Creature


class BestiaryStore(QObject):
    """Reads the bestiary when it is first wanted, and saves every change to it."""

    changed = Signal()

    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller

    @cached_property
    def file(self) -> "UserFile[Bestiary]":
        from outflank.core.files.bestiary import Bestiary, bestiary_bytes, read_bestiary

        file = UserFile(self._window, "bestiary.toml", read_bestiary, bestiary_bytes, Bestiary(), large=True)
        file.latest()
        return file

    def change(self, new: Sequence["Creature"], belongings: Belongings, without: str = "") -> None:
        """Add creatures and drop the one named `without`. Raises BadInput if the file was not saved."""
        if not self.file.store(self.file.latest().with_creatures(new, belongings, without)):
            raise BadInput("the bestiary is as it was")
        self.changed.emit()

    def add(self, creatures: Iterable["Creature"]) -> list[str]:
        """Add creatures, and return the names that they have there. Says why if it cannot."""
        names: list[str] = []

        def listing() -> Work[list["Creature"]]:
            listed = []
            for creature in creatures:
                listed.append(creature)
                yield creature.name
            return listed

        def add() -> None:
            listed = wait_for(self._window, "Adding to your bestiary", listing())
            new = self.file.latest().with_unique_names(listed)
            self.change(new, Belongings.of(self._controller.battle))
            names.extend(each.name for each in new)

        with suppress(Cancelled):
            self._controller.succeeds(add)
        return names

    def add_from_keys(self, creatures: Iterable[Mapping[str, Any]]) -> list[str]:
        """Like `add`, for creatures given by the keys of a figure's table."""
        from outflank.core.files.bestiary import Creature

        bands = (band_of(UnplacedFigure(keys), self._controller.battle.rules) for keys in creatures)
        return self.add(Creature.like(band.figure, rolled=not band.hit_points) for band in bands)
