"""The lab’s commands. Nothing else of the lab is imported or built until it is first used."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from outflank.gui.session.commands import Command, Menu
from outflank.gui.session.level import waiting_groups
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.core.play.lab.ratings import Rating
    from outflank.core.report.lab_odds import LabVerdict
    from outflank.gui.features.lab.chances import ChanceLine
    from outflank.gui.features.lab.panel import LabPanel
    from outflank.gui.features.lab.worker_pool import WorkerPool

WIDTH = 480  # pixels


class LabFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.panel: LabPanel | None = None
        self._chances_wanted = False
        self._add_commands()
        shell.controller.lab_verdict = self._verdict
        shell.controller.lab_ratings = self._ratings
        shell.timeline.chances.setDefaultAction(shell.commands["forecast"])

    def _add_commands(self) -> None:
        add = self._shell.commands.add
        add(
            Menu.PREPARE,
            30,
            Command(
                "lab",
                "La&b",
                "Ctrl+L",
                self.toggle,
                "flask-outline",
                "How deadly is this encounter?",
                checked=self._is_open,
            ),
            Command("lab-rooms", "Rate every &room", "", partial(self.open, "Rooms"), enabled=self._has_rooms),
            Command("lab-compare", "Compare variants in the lab", "", partial(self.open, "Compare"), rare=True),
            Command("lab-matters", "Ask the lab what matters here", "", partial(self.open, "What matters"), rare=True),
            Command("lab-balance", "Balance the fight in the lab", "", partial(self.open, "Balance"), rare=True),
        )
        add(
            Menu.PREPARE,
            31,
            Command(
                "forecast",
                "Chance of &winning on the timeline",
                "",
                self._toggle_chances,
                "chart-line",
                "Each side's chance of winning, along the timeline",
                checked=lambda: self._chances_wanted,
            ),
        )

    @cached_property
    def pool(self) -> "WorkerPool":
        from outflank.gui.features.lab.worker_pool import WorkerPool

        pool = WorkerPool(self)
        self._shell.events.closed.connect(pool.close)
        return pool

    @cached_property
    def chances(self) -> "ChanceLine":
        from outflank.gui.features.lab.chances import ChanceLine

        line = ChanceLine(self._shell, self.pool)
        self._shell.timeline.put_over_track(line)
        return line

    def _has_rooms(self) -> bool:
        return bool(waiting_groups(self._controller.battle))

    def _is_open(self) -> bool:
        return self.panel is not None and not self.panel.isHidden()

    def toggle(self) -> None:
        if self._is_open():
            self._shell.side_panel.show_cards()
        else:
            game = self._controller.own_game
            at_hand = not game.battle.over and len(game.scene.sides_in_fight) > 1
            self.open("Odds" if at_hand or not waiting_groups(game.battle) else "Rooms")

    def open(self, page: str) -> None:
        if self.panel is None:
            from outflank.gui.features.lab.panel import LabPanel

            self.panel = LabPanel(self._shell, self.pool)
        self._shell.side_panel.open(self.panel, WIDTH)
        self.panel.turn_to(page)

    def _toggle_chances(self) -> None:
        self.chances.switched_on = self._chances_wanted = not self._chances_wanted
        self.chances.follow()

    def _verdict(self) -> "LabVerdict | None":
        """What the lab has found, if that was of the battle as it now stands."""
        return self.panel.odds.verdict(self._shell.controller.battle) if self.panel else None

    def _ratings(self) -> "dict[str, Rating]":
        """The lab's rating of each room, if that was of the battle as it now stands."""
        survey = self.panel.rooms.survey if self.panel else None
        return survey.ratings() if survey and survey.moment.battle == self._shell.controller.battle else {}
