"""The little that a feature may ask of the window."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QWidget

from outflank.gui.board.placing import Placer
from outflank.gui.board.replay import Replay
from outflank.gui.board.view import Board
from outflank.gui.dialogs.editors import Editors
from outflank.gui.panels.cards import Cards
from outflank.gui.panels.roster import Roster
from outflank.gui.panels.side_panel import SidePanel
from outflank.gui.panels.timeline import Timeline
from outflank.gui.session.bestiary_store import BestiaryStore
from outflank.gui.session.commands import Commands
from outflank.gui.session.controller import Controller
from outflank.gui.session.documents import Documents
from outflank.gui.widgets.notice_bar import BarStack


class Events(QObject):
    """What the window tells its features."""

    # A context menu is about to open, and may be added to: the menu, then the square or the figure's id.
    square_menu = Signal(QMenu, object)
    figure_menu = Signal(QMenu, int)
    report_wanted = Signal(int)  # of the fight with this number
    closed = Signal()


@dataclass(frozen=True)
class Shell:
    """The session, the board, and the places in the window that a feature may fill."""

    window: QWidget  # the parent of dialogs and menus
    events: Events

    controller: Controller
    documents: Documents
    bestiary: BestiaryStore
    commands: Commands
    editors: Editors

    board: Board
    placer: Placer
    replay: Replay
    roster: Roster
    cards: Cards
    timeline: Timeline

    top_tools: QHBoxLayout  # for a button in the top bar
    over_board: BarStack
    under_board: BarStack
    side_panel: SidePanel
    show_log: Callable[[bool], None]  # with the strip and the timeline
    restore_focus: Callable[[], None]  # to the open question, or else the board


class Feature(QObject):
    """One of the window's larger abilities. As it is made, it declares its commands and connects to the session."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell, self._controller = shell, shell.controller
