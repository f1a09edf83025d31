"""A group's turn: the bot's proposal is drawn on the board, and whatever the referee does then changes it."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from outflank.core.board.squares import shifted
from outflank.core.engine.rounds import ready
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, titled
from outflank.core.model.figure import TACTICS
from outflank.core.play.game.game import Moment
from outflank.core.play.game.group_turn import STAY, Proposal, amending, proposing, with_tactics
from outflank.core.play.game.idle_turns import turn_to_play
from outflank.core.work import Work
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.keys import key_name
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.features.referee.proposal_painting import paint_proposal
from outflank.gui.panels.menus import TACTICS_WORDS
from outflank.gui.session.view_state import next_in_ring
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button, with_menu
from outflank.gui.widgets.notice_bar import NoticeBar

MOST_COUNTS = 4
_OWN = "their own"
_THINKING = "The bot is thinking"
_WAYS = (_OWN, *(name for name in TACTICS if name != "random"))


class _Whose(NamedTuple):
    side: str
    fight: int
    round: int


class GroupTurn(Tool):
    hint = "Drag anyone, or click it, then a target."
    own_keys = (Qt.Key.Key_Backspace,)

    def __init__(self, shell: Shell) -> None:
        self._controller, self._board = shell.controller, shell.board
        self.proposal: Proposal | None = None
        self._at: Moment | None = None  # that it was made for
        self._job: Work[None] | None = None
        self._wished: Action | None = None
        self._wanted: set[_Whose] = set()  # a side's later turns of the round are proposed unasked
        self._tactics: dict[str, str] = {}  # by side, for its proposals alone
        self.idle, self.bar = IdleRunner(self._board, pause=0), NoticeBar(shell.under_board, "Group turn", bold=True)
        self._stay = button(
            "Do nothing", self._do_nothing, f"The selected figure does nothing ({key_name('Backspace')})"
        )
        go = button("Resolve", self.resolve, "Enter", main=True)
        self._how = button("Tactics", tip="Propose it again with other tactics (G)")
        menu = QMenu(self._how)
        for name in _WAYS:
            menu.addAction(f"{titled(name)}\t{TACTICS_WORDS.get(name, '')}", partial(self._use_tactics, name))
        self.bar.say("", with_menu(self._how, menu), self._stay, button("Cancel", self.cancel, "Esc"), go)
        self.bar.hide()
        self._controller.changed.connect(self._changed)
        self._controller.view_changed.connect(self._view_changed)
        self._controller.loaded.connect(self.cancel)

    @property
    def open(self) -> bool:
        return self in self._board.tools

    @property
    def _whose(self) -> _Whose | None:
        """The side to propose for, and when. A spent turn is ended along with the group's."""
        controller = self._controller
        scene = turn_to_play(controller.game.scene)
        people = controller.ready or (scene is not controller.game.scene and any(not each.bot for each in ready(scene)))
        if not (scene.turn and people) or controller.game.request:
            return None
        return _Whose(scene.turn.side, scene.battle.clock.fights, scene.battle.round)

    def begin(self) -> None:
        if self.open and self._whose:
            self._use_tactics(next_in_ring(_WAYS, self._tactics.get(self._whose.side, _OWN), 1))
        elif whose := self._whose:
            self._wanted.add(whose)
            self._propose()
            self._controller.select(self._controller.selected)
        elif self._controller.game.request:
            self._controller.refused.emit("Answer the question first, or undo.")
        else:
            self._controller.refused.emit("A group’s turn needs a fight under way, and figures of yours to act.")

    def _use_tactics(self, name: str) -> None:
        if whose := self._whose:
            self._tactics[whose.side], self._at, self.proposal = name, None, None
            self._propose()

    def _propose(self) -> None:
        if self._at is not self._controller.game.moment:
            self._job = self._proposing(self.proposal if self.open else None)
            self._controller.planned, self._board.pointer.ghosts = {}, {}
            self.idle.start(self._job)
        elif self.proposal:
            self._adopt(self.proposal)
        self._controller.intercept, self._controller.target = self._amend, None
        self.plain_board = True
        self._board.add_tool(self)
        self.bar.show()
        self._show()

    def _proposing(self, old: Proposal | None) -> Work[None]:
        game, moment = self._controller.game, self._controller.game.moment
        scene = turn_to_play(game.scene)
        side = scene.battle.turns[0].side
        tactics = self._tactics.get(side, _OWN)
        self._how.setText("Tactics" if tactics == _OWN else titled(tactics))
        scene = scene if tactics == _OWN else with_tactics(scene, side, tactics)
        proposal = yield from proposing(scene, game.seed, old)
        self._at = moment
        self._adopt(proposal)
        controller = self._controller
        busy = controller.trial or controller.target is not None or controller.aiming
        if proposal.orders and not (old or busy or proposal.of(controller.selected)):
            controller.select(proposal.orders[0].action.figure)  # whose reason is worth reading
        controller.try_out(controller.trial)

    def _adopt(self, proposal: Proposal) -> None:
        self.proposal = proposal
        moved = {order.action.figure for order in proposal.orders if order.path}
        self._board.pointer.ghosts = {at: id for id in moved for at in proposal.after[id].squares}
        actions = (order.action for order in proposal.orders if order.action.figure not in moved)
        aimed = (each for each in actions if self._controller.verb_of(each).aim in ("figure", "block"))
        self._controller.planned = {each.figure: each for each in aimed}

    @property
    def _current(self) -> Proposal | None:
        return self.proposal if self._at is self._controller.game.moment else None

    def _finished(self) -> Proposal | None:
        """The proposal, once the bot has made it. If the referee will not wait, the group's turn is put away."""
        try:
            if self._job:
                wait_for(self._board, _THINKING, self._job)
        except Cancelled:
            self.cancel()
            return None
        return self.proposal

    def _close(self) -> None:
        self._job = None
        self.idle.start(None)
        self._controller.intercept, self._board.pointer.ghosts = None, {}
        self.bar.hide()
        self._board.remove_tool(self)

    def cancel(self) -> None:
        self._wanted.clear()
        self._at = None
        self._close()
        self._controller.try_out(None)

    def _changed(self) -> None:
        """Propose again, or close, when the game changes.

        An undo that comes back to the proposal finds it as it was left.
        """
        game = self._controller.game
        if self._whose in self._wanted and (self._at is game.moment or not game.can_redo) and not game.visiting:
            self._propose()
        else:
            self._close()

    def _view_changed(self) -> None:
        controller = self._controller
        subject = (
            controller.subject if controller.subject and controller.subject.figure == controller.selected else None
        )
        if not self.open:
            return
        if self.plain_board == bool(controller.aiming):  # an aim needs the board's own drawing of it
            self.plain_board = not controller.aiming
            self._board.watch(self, self.plain_board)
        if controller.target is None:
            self._wished = None
        elif subject and subject != self._wished and subject.target == controller.target and not controller.trial:
            self._wished = subject
            self._amend(subject)
        self._show()

    def _amend(self, wish: Action) -> bool:
        """Put an action into the proposal.

        Returns whether it is one of the group's, and so is not to be done at once.
        """
        controller, proposal = self._controller, self._finished()
        if proposal is None or wish.figure not in proposal.figures:
            return proposal is None
        try:
            self._adopt(wait_for(self._board, _THINKING, amending(proposal, wish, controller.game.seed)))
        except Cancelled:
            pass
        except Illegal as error:
            controller.refused.emit(f"{error}.")
        if wish is not self._wished:
            controller.select(wish.figure)
        return True

    def _do_nothing(self) -> None:
        if self._controller.selected is not None:
            self._amend(Action(STAY, self._controller.selected))

    def _show(self) -> None:
        proposal, figure = self._current, self._controller.figure
        if proposal is None:
            self.bar.words.setText(f"{_THINKING}…")
            return
        counts = [f"{count} to {verb}" for verb, count in proposal.tally.most_common(MOST_COUNTS)]
        words = f"{titled(proposal.side)}: {', '.join(counts) or 'nothing to do'}."
        if figure and figure.id in proposal.figures and proposal.orders:
            words += f" {figure.name} {'; '.join(order.words for order in proposal.of(figure.id)) or 'does nothing'}."
        self.bar.words.setText(words)
        self._stay.setEnabled(bool(figure and proposal.of(figure.id)))
        self._board.update()

    def resolve(self) -> None:
        if proposal := self._finished():
            game, label = self._controller.game, f"{titled(proposal.side)}: group turn"
            self._controller.attempt(lambda: game.carry_out(label, proposal.pending, proposal.memories))

    def confirm(self) -> bool:
        busy = self._controller.aiming or self._board.pointer.drag
        if not busy:
            self.resolve()
        return not busy

    def key(self, event: QKeyEvent) -> bool:
        id, way = self._controller.selected, WAYS.get(event.key())
        if event.key() == Qt.Key.Key_Backspace:
            self._do_nothing()
            return True
        if way is None or id is None or self._controller.aiming:
            return False
        if (proposal := self._finished()) is None:
            return True
        at = shifted(proposal.after[id].at, way)
        return self._amend(Action(STAY, id) if at == proposal.before[id].at else Action("move", id, at=at))

    def step_back(self) -> bool:
        busy = self._controller.aiming or self._board.pointer.drag
        if not busy:
            self.cancel()
        return not busy

    def paint(self, painter: QPainter) -> None:
        if (proposal := self._current) and not self._board.animation.busy:
            paint_proposal(painter, proposal, self._controller.selected)
