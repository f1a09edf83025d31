"""The main window: it lays the panels out around the board, and installs the features."""

from functools import partial
from typing import TypeVar, cast

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QSplitter, QVBoxLayout, QWidget

from outflank.core.play.game.game import Game
from outflank.gui.base import theme, window_state
from outflank.gui.board.layers import OVERLAYS
from outflank.gui.board.placing import Placer
from outflank.gui.board.replay import Replay
from outflank.gui.board.view import Board
from outflank.gui.dialogs.editors import Editors
from outflank.gui.features.bots.feature import BotsFeature
from outflank.gui.features.campaign.feature import CampaignFeature
from outflank.gui.features.exploring.feature import ExploringFeature
from outflank.gui.features.figures.feature import FiguresFeature
from outflank.gui.features.help.feature import HelpFeature
from outflank.gui.features.importing.feature import ImportingFeature
from outflank.gui.features.lab.feature import LabFeature
from outflank.gui.features.map_editor.feature import MapEditorFeature
from outflank.gui.features.players.feature import PlayersFeature
from outflank.gui.features.printing.feature import PrintingFeature
from outflank.gui.features.referee.feature import RefereeFeature
from outflank.gui.panels.bars import CornerBar, RosterBar, TopBar
from outflank.gui.panels.cards import Cards
from outflank.gui.panels.footer import Footer
from outflank.gui.panels.hint import Hint
from outflank.gui.panels.log import Log
from outflank.gui.panels.prompt import Prompt
from outflank.gui.panels.roster import Roster
from outflank.gui.panels.rules_box import RulesBox
from outflank.gui.panels.side_panel import SidePanel
from outflank.gui.panels.strip import Strip
from outflank.gui.panels.timeline import Timeline
from outflank.gui.session.bestiary_store import BestiaryStore
from outflank.gui.session.commands import Commands
from outflank.gui.session.controller import Controller
from outflank.gui.session.documents import Documents
from outflank.gui.shell import Events, Feature, Shell
from outflank.gui.widgets.notice_bar import BarStack
from outflank.gui.widgets.own_keys import is_typing
from outflank.gui.window import context_menus
from outflank.gui.window.basic_commands import add_basic_commands
from outflank.gui.window.latin_shortcuts import LatinShortcuts

FEATURES: tuple[type[Feature], ...] = (
    BotsFeature,
    LabFeature,
    MapEditorFeature,
    ImportingFeature,
    FiguresFeature,
    RefereeFeature,
    ExploringFeature,
    PlayersFeature,
    CampaignFeature,
    PrintingFeature,
    HelpFeature,
)
F = TypeVar("F", bound=Feature)
WIDE_DISPLAY = 1900  # pixels, from which the panels begin wider
TALL = 860  # pixels, from which the window has room for the timeline while the log is folded


def _stack(holder: QWidget, *widgets: QWidget, stretching: QWidget) -> None:
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for widget in widgets:
        column.addWidget(widget, int(widget is stretching))


class Window(QMainWindow):
    """The referee's window on one game."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        theme.switch(window_state.wants_dark())
        self.controller = controller = Controller(game, self)
        self.documents, self.commands = Documents(self, controller), Commands(self.menuBar(), controller)
        self.editors = Editors(self, controller, self.documents)
        self.board, self.roster = Board(controller), Roster(controller)
        self.cards, self.log, self.prompt = Cards(controller, self.commands), Log(controller), Prompt(controller)
        self.replay = Replay(controller, self.board)
        self.timeline = Timeline(controller, self.replay, self.board.animation)
        self.footer = Footer(controller, self.log, self.timeline)
        self.shell = Shell(
            window=self,
            events=Events(self),
            controller=controller,
            documents=self.documents,
            bestiary=BestiaryStore(self, controller),
            commands=self.commands,
            editors=self.editors,
            board=self.board,
            placer=Placer(self.board, controller),
            replay=self.replay,
            roster=self.roster,
            cards=self.cards,
            timeline=self.timeline,
            top_tools=QHBoxLayout(),
            over_board=BarStack(),
            under_board=BarStack(),
            side_panel=SidePanel(self.cards),
            show_log=self.footer.setVisible,
            restore_focus=lambda: (self.prompt.field or self.board).setFocus(),
        )
        controller.changed.connect(self._after_change)
        controller.loaded.connect(self.board.open_view)
        add_basic_commands(self.shell, self.prompt, self.footer)
        self._features = {kind: kind(self.shell) for kind in FEATURES}
        self.commands.fill_menus()
        self._lay_out()
        self._connect()
        self.placed = self._restore_layout()
        LatinShortcuts(self, self.commands)
        controller.load(game)

    def feature(self, kind: type[F]) -> F:
        """The installed feature of that class."""
        return cast(F, self._features[kind])

    def _lay_out(self) -> None:
        controller, shell = self.controller, self.shell
        self.strip, self.rules_box = Strip(controller, self.commands), RulesBox(controller)
        self.top_bar = TopBar(controller, self.commands, self.rules_box, shell.top_tools)
        self.hint = Hint(controller, self.board)
        self.footer.lay_out(self.commands["log"], shell.under_board, self.strip, self.prompt)
        self.splitter = across = QSplitter(childrenCollapsible=False, handleWidth=1)
        corner = CornerBar(self.menuBar(), self.commands)
        rows: list[QWidget] = [self.top_bar, across]
        if self.menuBar().isNativeMenuBar():  # as on a Mac, where the menus are outside the window and have no corner
            rows.insert(0, corner)
        else:
            self.menuBar().setCornerWidget(corner)
        # From the outside in, since a widget that is given a parent has all its children styled again.
        self.setCentralWidget(page := QWidget())
        _stack(page, *rows, stretching=across)
        adding = RosterBar(self.commands)
        controller.changed.connect(lambda: adding.setVisible(controller.refereeing))
        _stack(QWidget(across), self.roster, adding, stretching=self.roster)
        _stack(QWidget(across), shell.over_board, self.board, self.footer, stretching=self.board)
        across.addWidget(shell.side_panel)
        across.setStretchFactor(1, 1)
        wide = self.screen().availableSize().width() >= WIDE_DISPLAY
        across.setSizes([270, 880, 336] if wide else [196, 880, 310])
        self.resize(1440, 900)

    def _connect(self) -> None:
        controller = self.controller
        for signal in (controller.changed, controller.view_changed, controller.bots_changed, self.board.tools_changed):
            signal.connect(self.commands.refresh)
        self.footer.toggled.connect(self.commands.refresh)
        for wanted in (self.replay.toggled, self.commands["forecast"].toggled):
            wanted.connect(self.footer.need_timeline)
        self.rules_box.editor_wanted.connect(self.editors.house_rules)
        self.editors.rules_saved.connect(self.rules_box.refill)
        self.board.menu_wanted.connect(partial(context_menus.on_board, self.shell))
        self.board.tools_changed.connect(self._follow_tool)
        self.board.opened.connect(self._open_at)
        self.log.moment_wanted.connect(self.replay.go_to)
        self.roster.picked.connect(self._pick)
        self.roster.opened.connect(self._open)
        self.roster.customContextMenuRequested.connect(partial(context_menus.on_roster, self.shell))

    def _restore_layout(self) -> bool:
        """Put the splitters, the overlays and the window as they were left. Returns whether it has a saved place."""
        window_state.put_back_splitter(self.splitter, "panels")
        if window_state.word("log") == "open":
            self.commands["log"].trigger()
        for name in window_state.word("overlays-off").split():
            self.board.show_overlay(name, False)
        return window_state.put_back(self, "window")

    def _save_layout(self) -> None:
        self.shell.side_panel.widen_to(0)
        window_state.note("window", self.saveGeometry())
        window_state.note("panels", self.splitter.saveState())
        window_state.note("log", "open" if self.footer.is_open else "folded")
        window_state.note("overlays-off", " ".join(name for name in OVERLAYS if name not in self.board.frame.shown))

    def _after_change(self) -> None:
        self._follow_bots()
        if self.prompt.field is None and not is_typing():
            self.board.setFocus()

    def _follow_bots(self) -> None:
        """Bring the figures of a bot's action into view, or of a replayed one."""
        game, fog = self.controller.game, self.controller.fog
        if (game.moment.by_bot or self.replay.playing) and not self.board.pointer.drag:
            events = fog.events(game.cursor) if fog else game.moment.events
            first = next((event for event in events if event.figure is not None and event.kind != "reason"), None)
            involved = filter(None, map(self.controller.known.get, (first.figure, first.target) if first else ()))
            self.board.camera.follow([figure.centre for figure in involved], self.board.size())

    def _follow_tool(self) -> None:
        self.hint.follow_tool(next((tool.hint for tool in reversed(self.board.tools) if tool.hint), ""))

    def _pick(self, id: int) -> None:
        controller, figure = self.controller, self.controller.game.scene[id]
        if controller.fog and figure.side != controller.fog.side:
            controller.click(figure)  # it can only be a target
        else:
            controller.select(id)
        self.board.reveal(figure)

    def _open(self, id: int) -> None:
        if self.controller.check_referee():
            self.editors.edit_figure(id)

    def _open_at(self, pixel: QPoint) -> None:
        if not self.controller.check_referee():
            return
        if figure := self.board.pointer.figure_at(QPointF(pixel)):
            self.editors.edit_figure(figure.id)
        elif self.controller.battle.map.holds(at := self.board.camera.square(QPointF(pixel))):
            self.editors.add_figure(at)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.footer.fit_to(self.height(), self.height() >= TALL)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A digit typed anywhere begins a number, for the open question or else for the card's die."""
        field = self.prompt.entry or self.cards.action.d20
        if event.text().isdecimal() and (self.prompt.entry or field.isVisible()):
            field.show()
            field.setFocus()
            field.setText(event.text())
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.documents.may_close())
        if event.isAccepted():
            self._save_layout()
            self.shell.events.closed.emit()
