"""What the window's commands call for the lab. Nothing of it is imported or built until it is first used."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from outflank.core.report.lab_odds import Verdict
    from outflank.gui.features.lab.chances import ChanceLine
    from outflank.gui.features.lab.panel import LabPanel
    from outflank.gui.features.lab.worker_pool import WorkerPool
    from outflank.gui.window.window import Window

WIDTH = 480  # pixels


class LabFeature(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.panel: LabPanel | None = None
        window.timeline.chances.setDefaultAction(window.commands["forecast"])

    @cached_property
    def bench(self) -> "WorkerPool":
        from outflank.gui.features.lab.worker_pool import WorkerPool

        bench = WorkerPool(self)
        self._window.closed.connect(bench.close)
        return bench

    @cached_property
    def chances(self) -> "ChanceLine":
        from outflank.gui.features.lab.chances import ChanceLine

        line = ChanceLine(self._window, self.bench)
        self._window.timeline.put_over_track(line)
        return line

    def toggle(self) -> None:
        if self.panel and self.panel.isVisible():
            self._window.put_beside_board(None)
        else:
            self.open("Odds")

    def open(self, page: str) -> None:
        if self.panel is None:
            from outflank.gui.features.lab.panel import LabPanel

            self.panel = LabPanel(self._window, self.bench)
        self._window.put_beside_board(self.panel, WIDTH)
        self.panel.turn_to(page)

    def show_chances(self) -> None:
        self.chances.follow()

    def verdict(self) -> "Verdict | None":
        """What the lab has found, if that was of the battle as it now stands."""
        return self.panel.odds.verdict(self._window.controller.battle) if self.panel else None

    @property
    def visiting(self) -> bool:
        """Whether the timeline holds one of the lab's fights, and not the referee's game."""
        return self.panel is not None and self.panel.guest.visit is not None
