"""The main window: it lays the panels out around the board and wires them to the controller."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from outflank.core.play.game.game import Game
from outflank.gui.base import theme, window_state
from outflank.gui.base.words import tooltip
from outflank.gui.board.replay import Replay
from outflank.gui.board.view import Board
from outflank.gui.dialogs.editors import Editors
from outflank.gui.features.bots.runner import BotRunner
from outflank.gui.features.figures.feature import FiguresFeature
from outflank.gui.features.help.feature import HelpFeature
from outflank.gui.features.importing.feature import ImportingFeature
from outflank.gui.features.lab.feature import LabFeature
from outflank.gui.features.map_editor.feature import MapEditorFeature
from outflank.gui.features.players.feature import PlayersFeature
from outflank.gui.features.referee.feature import RefereeFeature
from outflank.gui.panels.bars import HintBar, RosterBar, TopBar
from outflank.gui.panels.cards import Cards
from outflank.gui.panels.log import Log
from outflank.gui.panels.prompt import Prompt
from outflank.gui.panels.roster import Roster
from outflank.gui.panels.rules_box import RulesBox
from outflank.gui.panels.strip import Strip
from outflank.gui.panels.timeline import Timeline
from outflank.gui.session.controller import Controller
from outflank.gui.session.documents import Documents
from outflank.gui.window import pop_ups, theme_switch
from outflank.gui.window.actions import build_menus

SMALL_DISPLAY = 780  # pixels high, under which the panels begin smaller


def _stacked(*widgets: QWidget | QVBoxLayout, stretching: QWidget) -> QWidget:
    stack = QWidget()
    column = QVBoxLayout(stack)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for widget in widgets:
        if isinstance(widget, QVBoxLayout):
            column.addLayout(widget)
        else:
            column.addWidget(widget, int(widget is stretching))
    return stack


def _split(way: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    """The largest part takes up any change of size."""
    splitter = QSplitter(way, childrenCollapsible=False, handleWidth=1)
    for number, (widget, size) in enumerate(sizes.items()):
        splitter.addWidget(widget)
        splitter.setStretchFactor(number, int(size == max(sizes.values())))
    splitter.setSizes(list(sizes.values()))
    return splitter


class Window(QMainWindow):
    # A context menu is about to open, and may be added to: the menu, then the square or the figure's id.
    square_menu = Signal(QMenu, object)
    figure_menu = Signal(QMenu, int)
    closed = Signal()

    # What the table of commands works on.
    controller: Controller
    documents: Documents
    editors: Editors
    board: Board
    roster: Roster
    prompt: Prompt
    replay: Replay
    solo: BotRunner
    commands: dict[str, QAction]
    menus: dict[str, QMenu]
    lab: LabFeature
    maps: MapEditorFeature
    imports: ImportingFeature
    muster: FiguresFeature
    referee: RefereeFeature
    players: PlayersFeature
    help: HelpFeature

    def __init__(self, game: Game) -> None:
        super().__init__()
        theme_switch.switch(window_state.wants_dark())
        self.controller = controller = Controller(game, self)
        self.documents, self.editors = Documents(self, controller), Editors(self)
        self.commands, self.menus = build_menus(self)
        self.recent = QMenu("Open &recent", self)
        self.recent.aboutToShow.connect(partial(self.documents.fill_recent, self.recent))
        self.menus["&File"].insertMenu(self.menus["&File"].actions()[2], self.recent)

        self.board, self.roster, self.cards, self.log = (
            Board(controller),
            Roster(controller),
            Cards(controller),
            Log(controller),
        )
        self.strip, self.prompt = Strip(controller, self.commands), Prompt(controller)
        for panel in (self.roster, self.cards, self.log):
            panel.verticalScrollBar().setObjectName("slim")
        self.rules_box = RulesBox(controller)
        self.top_bar, self.hints = TopBar(controller, self.commands, self.rules_box), HintBar(controller, self.commands)
        self.replay = Replay(controller, self.board)
        self.timeline = Timeline(controller, self.replay, self.board.animation)
        self.solo = BotRunner(self)
        self._over_board, self._under_board = QVBoxLayout(), QVBoxLayout()
        self._side, self._lent = QStackedWidget(), 0
        self._side.addWidget(self.cards)
        table = _stacked(self.hints, self._over_board, self.board, stretching=self.board)
        # The strip and the prompt take their room from the log, so that the board never jumps.
        below = _stacked(
            self._under_board, self.solo.bar, self.strip, self.prompt, self.log, self.timeline, stretching=self.log
        )
        below.setMinimumHeight(190)
        small = self.screen().availableSize().height() < SMALL_DISPLAY
        middle = _split(Qt.Orientation.Vertical, {table: 570, below: 190 if small else 240})
        left = _stacked(self.roster, RosterBar(self.commands), stretching=self.roster)
        across = _split(
            Qt.Orientation.Horizontal, {left: 204 if small else 236, middle: 880, self._side: 320 if small else 336}
        )
        self.splitters = {"across": across, "down": middle}
        self.setCentralWidget(_stacked(self.top_bar, across, stretching=across))
        self.resize(1440, 900)
        self.placed = window_state.restore(self)  # as it was left last time
        self.commands["dark"].setChecked(theme.dark)

        self.rules_box.editor_wanted.connect(self.editors.house_rules)
        self.board.menu_wanted.connect(partial(pop_ups.on_board, self))
        self.board.retooled.connect(self._follow_tool)
        self.board.opened.connect(self._open_at)
        self.log.moment_wanted.connect(self.replay.go_to)
        self.solo.changed.connect(self._watch_bots)
        self.roster.picked.connect(self._pick)
        self.roster.opened.connect(self._open)
        self.roster.customContextMenuRequested.connect(partial(pop_ups.on_roster, self))
        controller.loaded.connect(self.board.open_view)
        controller.changed.connect(self._after_change)
        controller.looked.connect(self._enable_figure_commands)
        self.lab = LabFeature(self)
        self.maps = MapEditorFeature(self)
        self.imports = ImportingFeature(self)
        self.muster = FiguresFeature(self)
        self.referee = RefereeFeature(self)
        self.players = PlayersFeature(self)
        self.help = HelpFeature(self)
        controller.load(game)

    def put_over_board(self, bar: QWidget) -> None:
        self._over_board.addWidget(bar)

    def put_under_board(self, bar: QWidget) -> None:
        self._under_board.addWidget(bar)

    def show_below_board(self, shown: bool) -> None:
        """The strip, the log and the timeline."""
        if below := self.splitters["down"].widget(1):
            below.setVisible(shown)

    def put_beside_board(self, panel: QWidget | None, width: int = 0) -> None:
        """Show a panel in the place of the cards, at least so wide. None brings them back."""
        if panel and self._side.indexOf(panel) < 0:
            self._side.addWidget(panel)
        self._side.setCurrentWidget(panel or self.cards)
        # A stack is as wide as its widest page needs, unless the others are ignored.
        for page in filter(None, map(self._side.widget, range(self._side.count()))):
            policy = QSizePolicy.Policy.Preferred if page is (panel or self.cards) else QSizePolicy.Policy.Ignored
            page.setSizePolicy(policy, policy)
        self._lend(width)

    def _lend(self, width: int) -> None:
        """Widen the side panel at the board's cost, having first taken back what was lent before."""
        across = self.splitters["across"]
        roster, middle, side = across.sizes()
        lent, self._lent = self._lent, max(0, width - (side - self._lent))
        across.setSizes([roster, middle + lent - self._lent, side - lent + self._lent])

    def _after_change(self) -> None:
        game, battle, commands = self.controller.game, self.controller.battle, self.commands
        for name, possible, moment in (("undo", game.can_undo, game.cursor), ("redo", game.can_redo, game.cursor + 1)):
            commands[name].setEnabled(possible)
            what = (
                f"{name.title()}: {game.moments[moment].label}"
                if possible and not self.controller.fog
                else name.title()
            )
            commands[name].setToolTip(tooltip(game.scene.rules, (), what))
        commands["end-turn"].setEnabled(battle.turn is not None)
        commands["again"].setEnabled(battle.round > 0)
        self._show_mode()
        self._follow_bots()
        if self.prompt.field is None and not (self.referee.typing or self.muster.typing):
            self.board.setFocus()

    def _follow_bots(self) -> None:
        """Bring a bot's deed into view, or a replay's."""
        game, fog = self.controller.game, self.controller.fog
        if (game.moment.by_bot or self.replay.playing) and not self.board.pointer.drag:
            events = fog.events(game.cursor) if fog else game.moment.events
            first = next((event for event in events if event.figure is not None and event.kind != "reason"), None)
            cast = filter(None, map(self.controller.known.get, (first.figure, first.target) if first else ()))
            self.board.camera.follow([figure.centre for figure in cast], self.board.size())

    def _follow_tool(self) -> None:
        self.hints.hint.follow_tool(next((tool.hint for tool in reversed(self.board.tools) if tool.hint), ""))

    def _watch_bots(self) -> None:
        self.board.watch(self.solo, self.solo.playing and not self.controller.game.request)

    def _show_mode(self) -> None:
        self.commands["fight"].setChecked(self.controller.battle.fighting)
        self.commands["set-up"].setChecked(not self.controller.battle.fighting)

    def _enable_figure_commands(self) -> None:
        for name in ("edit", "copy", "delete", "left", "right"):
            self.commands[name].setEnabled(self.controller.selected is not None)

    def switch_mode(self, fighting: bool) -> None:
        game = self.controller.game
        if fighting != game.battle.fighting:
            self.controller.attempt(game.fight if fighting else game.set_up)
        self._show_mode()

    def switch_theme(self) -> None:
        theme_switch.switch(self.commands["dark"].isChecked())
        window_state.note("theme", "dark" if theme.dark else "light")

    def show_keys(self) -> None:
        from outflank.gui.window.actions.sheet import KeySheet

        sheet = self.findChild(KeySheet) or KeySheet(self)
        sheet.show()
        sheet.activateWindow()

    def check_no_fog(self) -> bool:
        """Whether the referee's own tools may be used. If not, it says why."""
        if self.controller.fog:
            self.controller.refused.emit("That would show what the fog hides. F10 lifts it.")
        return self.controller.fog is None

    def go_ahead(self) -> None:
        if self.controller.game.request:
            self.prompt.accept()
        else:
            self.controller.roll()

    def select_next(self) -> None:
        self.controller.select_next()
        if figure := self.controller.figure:
            self.board.reveal(figure)

    def _pick(self, id: int) -> None:
        controller, figure = self.controller, self.controller.game.scene[id]
        if controller.fog and figure.side != controller.fog.side:
            controller.click(figure)  # it can only be a target
        else:
            controller.select(id)
        self.board.reveal(figure)

    def _open(self, id: int) -> None:
        if self.check_no_fog():
            self.editors.edit_figure(id)

    def _open_at(self, pixel: QPoint) -> None:
        if not self.check_no_fog():
            return
        if figure := self.board.pointer.figure_at(QPointF(pixel)):
            self.editors.edit_figure(figure.id)
        elif self.controller.battle.map.holds(at := self.board.camera.square(QPointF(pixel))):
            self.editors.add_figure(at)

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
            self._lend(0)
            window_state.remember(self)
            self.closed.emit()
