"""Keeps the players' screen in step with the game. Nothing reaches it except through `Knowledge`."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.sides import players_side
from outflank.gui.base import window_state
from outflank.gui.board.animation import Animation
from outflank.gui.features.players import framing, inches
from outflank.gui.features.players.reading_bar import ReadingBar
from outflank.gui.features.players.screen import PlayersScreen
from outflank.gui.features.players.sidebar import MOST_LINES
from outflank.gui.session.fog_reader import FogReader
from outflank.gui.shell import Shell


class ScreenUpdater(QObject):
    def __init__(self, shell: Shell, reading: ReadingBar) -> None:
        super().__init__(shell.window)
        self._shell, self._controller = shell, shell.controller
        self._reading = reading
        self._reader = self._new_reader()
        self.party = self._reader.knowledge()
        self.screen = PlayersScreen(self.party.view())
        self.screen.addAction(shell.commands["players"])
        self.screen.moved.connect(self.apply_choices)
        shell.window.destroyed.connect(self.screen.deleteLater)
        self._controller.changed.connect(self._follow)
        self._controller.view_changed.connect(self._follow_drag)
        # Made after those are connected, so that it finds the party of the game that is in play.
        self._animation = Animation(self.screen.board, self._controller, lambda: self.party)
        self.screen.board.animation = self._animation
        self.apply_choices()
        self._follow()

    def _new_reader(self) -> FogReader:
        reader = FogReader(self, Knowledge(self._controller.game))
        reader.grown.connect(self._follow)
        self._reading.follow(reader, self._shell.commands["players"].trigger)
        return reader

    def open(self) -> bool:
        """Show the screen where it was left, or else filling another display. Returns whether it was opened before."""
        others = [each for each in QGuiApplication.screens() if each is not self._shell.window.screen()]
        filled = window_state.word("players/filling")
        known = window_state.put_back(self.screen, "players/window")
        if others and (filled or not known):
            self.screen.send_to(next((each for each in others if each.name() == filled), others[0]), True)
        else:  # with the TV unplugged, it must not fill the referee's own display
            self.screen.send_to(self.screen.screen(), False)
        return known

    def dismiss(self) -> None:
        window_state.note("players/window", self.screen.saveGeometry())
        display = self.screen.screen().name() or "a display"
        window_state.note("players/filling", display if self.screen.isFullScreen() else "")
        self._controller.changed.disconnect(self._follow)
        self._controller.players_watching = False
        self._reader.dismiss()
        self._reading.follow(None)
        self.screen.hide()
        self.screen.deleteLater()
        self.deleteLater()

    def apply_choices(self) -> None:
        true_size = window_state.word("players/true-size") == "on"
        self.screen.board.inch = inches.inch_of(self.screen.screen()) if true_size else None
        self.screen.sidebar.setVisible(window_state.word("players/sidebar") != "off")
        self.screen.board.update()

    def centre_on_party(self) -> None:
        self.screen.board.centre_on(framing.party_area(self.party.view()).center())

    def _follow(self) -> None:
        if self._controller.sample_fight:  # a made-up fight is no business of the players
            self._animation.speed = "Off"
            return
        game = self._controller.game
        if other := self.party.game is not game or self.party.side != players_side(game.battle):
            self._reader.dismiss()
            self._reader = self._new_reader()
        self.party = self._reader.knowledge()
        if other:
            self.centre_on_party()
        self._controller.players_watching = bool(self.party.side)
        self._animation.speed = self._shell.board.animation.speed
        self.screen.show_view(self.party.view(), self.party.latest(MOST_LINES))

    def _follow_drag(self) -> None:
        drag, board = self._shell.board.pointer.drag, self.screen.board
        if board.step != (step := (drag.figure.id, drag.at) if drag and not self._controller.sample_fight else None):
            board.step = step
            board.update()
