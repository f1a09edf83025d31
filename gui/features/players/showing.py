"""Keeps the players' screen in step with the game. Nothing reaches it except through `Knowledge`."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.sides import players_side
from outflank.gui.base import window_state
from outflank.gui.board.animation import Animation
from outflank.gui.features.players import framing, inches
from outflank.gui.features.players.screen import PlayersScreen
from outflank.gui.features.players.sidebar import MOST_LINES

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


class Showing(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self.party = Knowledge(self._controller.game)
        self.screen = PlayersScreen(self.party.view())
        self.screen.addAction(window.commands["players"])
        self.screen.moved.connect(self.apply_choices)
        window.destroyed.connect(self.screen.deleteLater)
        self._controller.changed.connect(self._follow)
        self._controller.looked.connect(self._follow_drag)
        # Made after those are connected, so that it finds the party of the game that is in play.
        self._animation = Animation(self.screen.stage, self._controller, lambda: self.party)
        self.screen.stage.animation = self._animation
        self.apply_choices()
        self._follow()

    def open(self) -> bool:
        """Where it was left, or else filling another display. Returns whether it was opened before."""
        others = [each for each in QGuiApplication.screens() if each is not self._window.screen()]
        filled = window_state.word("players/filling")
        known = window_state.put_back(self.screen, "players/window")
        if others and (filled or not known):
            self.screen.send_to(next((each for each in others if each.name() == filled), others[0]), True)
        else:  # with the TV unplugged, it must not fill the referee's own display
            self.screen.send_to(self.screen.screen(), False)
        return known

    def put_away(self) -> None:
        window_state.note("players/window", self.screen.saveGeometry())
        display = self.screen.screen().name() or "a display"
        window_state.note("players/filling", display if self.screen.isFullScreen() else "")
        self._controller.changed.disconnect(self._follow)
        self._controller.on_show = False
        self.screen.hide()
        self.screen.deleteLater()
        self.deleteLater()

    def apply_choices(self) -> None:
        true_size = window_state.word("players/true-size") == "on"
        self.screen.stage.inch = inches.inch_of(self.screen.screen()) if true_size else None
        self.screen.sidebar.setVisible(window_state.word("players/sidebar") != "off")
        self.screen.stage.update()

    def centre_on_party(self) -> None:
        self.screen.stage.centre_on(framing.party_area(self.party.view()).center())

    def _follow(self) -> None:
        if self._window.lab.visiting:  # a made-up fight is no business of the players
            self._animation.speed = "Off"
            return
        game = self._controller.game
        if self.party.game is not game or self.party.side != players_side(game.battle):
            self.party = Knowledge(game)
            self.centre_on_party()
        self._controller.on_show = bool(self.party.side)
        self._animation.speed = self._window.board.animation.speed
        self.screen.show_view(self.party.view(), self.party.latest(MOST_LINES))

    def _follow_drag(self) -> None:
        drag, stage = self._window.board.pointer.drag, self.screen.stage
        if stage.step != (step := (drag.figure.id, drag.at) if drag and not self._window.lab.visiting else None):
            stage.step = step
            stage.update()
