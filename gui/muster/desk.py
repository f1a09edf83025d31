"""What the window's commands call for the bestiary, formations and the party."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from outflank.core.errors import BadInput
from outflank.core.files.troops import Troop, band_of
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.formation import recruits
from outflank.gui import shelf
from outflank.gui.muster.placing import Placing

if TYPE_CHECKING:
    from outflank.gui.window import Window


class MusterDesk(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self._controller.loaded.connect(self._stop_placing)

    @property
    def placing(self) -> Placing | None:
        return next((tool for tool in self._window.board.tools if isinstance(tool, Placing)), None)

    def _stop_placing(self) -> None:
        if tool := self.placing:
            self._window.board.put_down(tool)

    def _works(self, deed: Callable[[], object]) -> bool:
        try:
            deed()
        except BadInput as error:
            self._controller.refused.emit(f"{titled(str(error))}.")
            return False
        return True

    def place(self, *troops: Troop, placed: Callable[[list[int]], object] = lambda ids: None) -> bool:
        """The troops follow the pointer, and a click sets them down as one step. Says why if they cannot."""

        def enlist(battle: Battle) -> tuple[Battle, list[Figure]]:
            bands = [band_of(troop, battle.rules) for troop in troops]
            return battle, recruits(battle, bands, self._controller.game.seed)

        what = ", ".join(
            f"{troop.number} × " * (troop.number > 1) + str(troop.keys.get("name")) for troop in troops[:3]
        )
        what += " and more" * (len(troops) > 3)
        self._stop_placing()
        self._window.board.setFocus()
        return bool(troops) and self._works(lambda: Placing(self._window.board, self._controller, what, enlist, placed))

    def keep(self, *creatures: Mapping[str, Any]) -> bool:
        """Add to the referee's bestiary, each in the place of any with its name. Says why if it cannot."""
        from outflank.core.files import bestiary, disk

        def write() -> None:
            path = shelf.folder() / "bestiary.toml"
            own = bestiary.read_bestiary(disk.decoded(disk.read_bytes(path))) if path.exists() else ()
            path.parent.mkdir(parents=True, exist_ok=True)
            disk.write_bytes(path, bestiary.bestiary_text(bestiary.with_creatures(own, creatures)).encode())

        return self._works(write)
