"""The commands for the players’ screen, and for solo play’s fog."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QMenu

from outflank.core.board.squares import Square, centre
from outflank.core.model.battle import Battle
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.memory import forgetting
from outflank.core.play.game.sides import players_side
from outflank.gui.base import window_state
from outflank.gui.base.idle import waiting
from outflank.gui.features.players.question import SideQuestion
from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.gui.features.players.screen_updater import ScreenUpdater
    from outflank.gui.features.players.setup_dialog import ScreenSetupDialog


def _solo_side(battle: Battle) -> str | None:
    """The one side that a person plays against bots."""
    played = {figure.side for figure in battle.figures if not figure.bot}
    return played.pop() if len(played) == 1 < len(battle.sides) else None


class PlayersFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.updater: ScreenUpdater | None = None
        self.controls: ScreenSetupDialog | None = None
        self.question = SideQuestion(shell, lambda: self.updater is not None)
        self._numbers = window_state.word("fog-numbers") == "on"
        shell.events.square_menu.connect(self._add_to_menu)
        shell.events.closed.connect(self.close_screen)
        self._controller.loaded.connect(self._keep_fog)
        shell.commands.add(
            Menu.VIEW,
            30,
            Command(
                "players",
                "&Players’ screen",
                "F9",
                self.toggle_screen,
                "television",
                "A second window that shows only what the party sees",
                checked=lambda: self.updater is not None,
            ),
            Command("players-set-up", "&Set up the players’ screen…", "Shift+F9", self.set_up_screen),
            Command(
                "fog",
                "Fo&g for solo play",
                "F10",
                self.toggle_fog,
                "weather-fog",
                "See only what your side sees, while bots play the rest",
                checked=lambda: self._controller.fog is not None,
            ),
            Command(
                "fog-numbers",
                "Enemies’ &numbers show in the fog",
                "",
                self.toggle_numbers,
                checked=lambda: self._numbers,
                rare=True,
            ),
            Command("forget", "Forge&t explored ground", "", self.forget, rare=True),
            in_fog="allowed",
        )

    # The second window

    def toggle_screen(self) -> None:
        if self.updater:
            self.close_screen()
        elif (updater := self._open_screen()) and not updater.open():
            self.set_up_screen()

    def _open_screen(self) -> "ScreenUpdater | None":
        from outflank.gui.features.players.screen_updater import ScreenUpdater

        if self._controller.check_own_game():
            with waiting():
                self.updater = ScreenUpdater(self._shell)
            self.updater.screen.closed.connect(self.close_screen)
            self.question.follow()
        return self.updater

    def close_screen(self) -> None:
        if self.controls:
            self.controls.hide()
            self.controls.deleteLater()
        if self.updater:
            self.updater.dismiss()
        self.updater = self.controls = None
        self.question.follow()
        self._shell.commands.refresh()

    def set_up_screen(self) -> None:
        from outflank.gui.features.players.setup_dialog import ScreenSetupDialog

        if not self.updater and (updater := self._open_screen()):
            updater.open()
        if not self.updater:
            return
        if self.controls is None:
            self.controls = ScreenSetupDialog(self._shell, self.updater)
            self.controls.finished.connect(self._shell.window.activateWindow)  # or the keys may go to the TV
        self.controls.show()
        self.controls.raise_()

    def _add_to_menu(self, menu: QMenu, at: Square) -> None:
        if self.updater and self.updater.screen.board.inch:
            there = partial(self.updater.screen.board.centre_on, QPointF(*centre(at)))
            menu.addAction("Centre the players’ screen here", there)

    def forget(self) -> None:
        self._controller.edit(
            "The party forgets the ground that it has explored", lambda scene: forgetting(scene.battle)
        )

    # Fog in the main window

    def toggle_fog(self) -> None:
        """Lift the fog, or lay it for the side that a person plays and hand every other to the bots."""
        controller, battle = self._controller, self._controller.battle
        if controller.fog:
            window_state.note("fog", "off")
            self._draw_fog(None)
            return
        if not (side := _solo_side(battle) or players_side(battle)):
            if battle.figures:
                self.question.ask_now(self.toggle_fog)
            else:
                controller.refused.emit("There is no side to play yet. Add some figures first.")
            return
        window_state.note("fog", "on")
        self._shell.board.claimed.emit(self)
        self._draw_fog(side)
        if others := {figure.id for figure in battle.figures if figure.side != side and not figure.bot}:
            controller.hand_over(others, True)

    def toggle_numbers(self) -> None:
        self._numbers = not self._numbers
        window_state.note("fog-numbers", "on" if self._numbers else "off")
        if self._controller.fog:
            self._draw_fog(self._controller.fog.side)

    def _keep_fog(self) -> None:
        """Keep the fog for a new battle, if that too is one person's against bots."""
        if window_state.word("fog") == "on" and (side := _solo_side(self._controller.battle)):
            self._draw_fog(side)
            self._shell.board.open_view()

    def _draw_fog(self, side: str | None) -> None:
        self._controller.fog = None if side is None else Knowledge(self._controller.game, side, self._numbers)
        with waiting():
            self._controller.select(None)
            self._controller.refresh()
