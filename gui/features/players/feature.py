"""The commands for the players’ screen, and for solo play’s fog."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QMenu

from outflank.core.board.squares import Square, centre
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.memory import forgetting
from outflank.core.play.game.sides import players_side, solo_side
from outflank.gui.base import window_state
from outflank.gui.features.players.question import SideQuestion
from outflank.gui.features.players.reading_bar import ReadingBar
from outflank.gui.session.commands import Command, Menu
from outflank.gui.session.victories import note_victory
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.gui.features.players.screen_updater import ScreenUpdater
    from outflank.gui.features.players.setup_dialog import ScreenSetupDialog


class PlayersFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.updater: ScreenUpdater | None = None
        self.controls: ScreenSetupDialog | None = None
        self.question = SideQuestion(shell, lambda: self.updater is not None)
        self._numbers = window_state.word("fog-numbers") == "on"
        self.reading = ReadingBar(shell.over_board, "Reading what your side has seen so far")
        self.screen_reading = ReadingBar(shell.over_board, "Reading what the players have seen so far")
        self._controller.changed.connect(self._note_result)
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
                checked=lambda: self._controller.solo is not None,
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
            self.updater = ScreenUpdater(self._shell, self.screen_reading)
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
        if controller.fog_is_fixed:
            controller.refused.emit("In iron mode the fog lifts when the battle is over.")
            return
        if controller.solo:
            window_state.note("fog", "off")
            self._draw_fog(None)
            return
        if not (side := solo_side(battle) or players_side(battle)):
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
        if self._controller.solo:
            self._draw_fog(self._controller.solo.side)

    def _keep_fog(self) -> None:
        """Lay the fog on a battle that asks for it, or keep it for one that is also one person's against bots."""
        battle = self._controller.battle
        kept = solo_side(battle) * (window_state.word("fog") == "on" and not self._controller.on_a_job)
        self.reading.follow(None)
        if side := (players_side(battle) or solo_side(battle)) if battle.fog else kept:
            self._draw_fog(side)
            self._shell.board.open_view()

    def _draw_fog(self, side: str | None) -> None:
        controller = self._controller
        controller.select(None)
        controller.lay_fog(None if side is None else Knowledge(controller.game, side, self._numbers, solo=True))
        fixed = controller.game.iron and controller.battle.fog
        self.reading.follow(controller.solo, None if fixed else self.toggle_fog)
        controller.refresh()

    def _note_result(self) -> None:
        controller, game = self._controller, self._controller.game
        if game.battle.over and not (controller.on_a_job or controller.sample_fight):
            note_victory(game, in_fog=game.battle.fog and controller.solo is not None)
