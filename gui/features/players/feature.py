"""What the window's commands call for the players’ screen and fog."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF
from PySide6.QtWidgets import QMenu

from outflank.core.board.squares import Square, centre
from outflank.core.model.battle import Battle
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.memory import forgetting
from outflank.core.play.game.sides import players_side
from outflank.gui.base import window_state
from outflank.gui.base.idle import waiting
from outflank.gui.features.players.question import SideQuestion

if TYPE_CHECKING:
    from outflank.gui.features.players.controls import Controls
    from outflank.gui.features.players.showing import Showing
    from outflank.gui.window.window import Window


def _solo_side(battle: Battle) -> str | None:
    """The one side that a person plays against bots."""
    played = {figure.side for figure in battle.figures if not figure.bot}
    return played.pop() if len(played) == 1 < len(battle.sides) else None


class PlayersFeature(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self.showing: Showing | None = None
        self.controls: Controls | None = None
        self.question = SideQuestion(window)
        window.commands["fog-numbers"].setChecked(window_state.word("fog-numbers") == "on")
        window.square_menu.connect(self._add_to_menu)
        window.closed.connect(self.close_screen)
        self._controller.loaded.connect(self._keep_fog)
        self._controller.changed.connect(self._tick_fog)

    # The second window

    def toggle_screen(self) -> None:
        if self.showing:
            self.close_screen()
        elif (showing := self._open_screen()) and not showing.open():
            self.set_up_screen()

    def _open_screen(self) -> "Showing | None":
        from outflank.gui.features.players.showing import Showing

        if self._window.lab.visiting:
            self._controller.refused.emit("Go back from the lab’s fight to your own first.")
        else:
            with waiting():
                self.showing = Showing(self._window)
            self.showing.screen.closed.connect(self.close_screen)
            self.question.follow()
        self._window.commands["players"].setChecked(self.showing is not None)
        return self.showing

    def close_screen(self) -> None:
        if self.controls:
            self.controls.hide()
            self.controls.deleteLater()
        if self.showing:
            self.showing.put_away()
        self.showing = self.controls = None
        self.question.follow()
        self._window.commands["players"].setChecked(False)

    def set_up_screen(self) -> None:
        from outflank.gui.features.players.controls import Controls

        if not self.showing and (showing := self._open_screen()):
            showing.open()
        if not self.showing:
            return
        if self.controls is None:
            self.controls = Controls(self._window, self.showing)
            self.controls.finished.connect(self._window.activateWindow)  # or the keys may go to the TV
        self.controls.show()
        self.controls.raise_()

    def _add_to_menu(self, menu: QMenu, at: Square) -> None:
        if self.showing and self.showing.screen.stage.inch:
            there = partial(self.showing.screen.stage.centre_on, QPointF(*centre(at)))
            menu.addAction("Centre the players’ screen here", there)

    def forget(self) -> None:
        self._controller.edit(
            "The party forgets the ground that it has explored", lambda scene: forgetting(scene.battle)
        )

    # Fog in the main window

    def toggle_fog(self) -> None:
        """It takes the side that a person plays, and leaves every other to the bots."""
        controller, battle = self._controller, self._controller.battle
        if controller.fog:
            window_state.note("fog", "off")
            self._draw_fog(None)
            return
        if not (side := _solo_side(battle) or players_side(battle)):
            self._tick_fog()
            if battle.figures:
                self.question.ask_now(self.toggle_fog)
            else:
                controller.refused.emit("There is no side to play yet. Add some figures first.")
            return
        window_state.note("fog", "on")
        for name in ("lab", "draw"):  # they show everything
            if (command := self._window.commands[name]).isChecked():
                command.trigger()
        self._draw_fog(side)
        if others := {figure.id for figure in battle.figures if figure.side != side and not figure.bot}:
            controller.hand_over(others, True)

    def toggle_numbers(self) -> None:
        window_state.note("fog-numbers", "on" if self._window.commands["fog-numbers"].isChecked() else "off")
        if self._controller.fog:
            self._draw_fog(self._controller.fog.side)

    def _keep_fog(self) -> None:
        """It stays for the next battle, if that too is one person's against bots."""
        if window_state.word("fog") == "on" and (side := _solo_side(self._controller.battle)):
            self._draw_fog(side)
            self._window.board.open_view()

    def _draw_fog(self, side: str | None) -> None:
        numbers = self._window.commands["fog-numbers"].isChecked()
        self._controller.fog = None if side is None else Knowledge(self._controller.game, side, numbers)
        with waiting():
            self._controller.select(None)
            self._controller.refresh()

    def _tick_fog(self) -> None:
        self._window.commands["fog"].setChecked(self._controller.fog is not None)
