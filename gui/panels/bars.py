"""The bar across the top of the window, and the line of hints over the board."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QFontInfo, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QWidget

from outflank.core.engine.rounds import NEW_ROUND
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import titled
from outflank.core.play.game.idle_turns import spent, verbs_ahead
from outflank.core.report.sighting import turn_name
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour
from outflank.gui.base.words import Label, plain_label, tooltip
from outflank.gui.board.frame import OVERLAYS
from outflank.gui.paint import lettering
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.backdrop import Backdrop
from outflank.gui.widgets.controls import switch
from outflank.gui.widgets.flow import GAP
from outflank.gui.widgets.rows import put_text, styled
from outflank.gui.widgets.tooltip_widget import TooltipWidget

ROOM_FOR_WORDS, ROOM_FOR_STEPS, ROOMY = 1200, 1420, 1800  # pixels
REFUSAL_SHOWN = 6000  # ms
WORDED, BARE = Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly
_ADVICE: dict[str, Callable[[Verb], bool]] = {
    "drag a ringed figure": lambda verb: verb.aim == "square",
    "pick a target": lambda verb: verb.aim == "figure" and verb.hostile and not verb.travels,
    "throw": lambda verb: verb.aim == "block" and "missile" in verb.timing,
    "cast": lambda verb: verb.timing == ("magic",),
    "take a stance": lambda verb: verb.timing == ("stance",),
    "hold": lambda verb: verb.timing == ("wait",),
}
MOST_ADVICE = 3


def _tool(action: QAction, style: Qt.ToolButtonStyle = BARE) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setToolButtonStyle(style)
    button.setIconSize(QSize(18, 18))
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def turn_words(controller: Controller) -> str:
    battle = controller.known.battle
    turn = battle.turn
    if turn is None and not battle.over:
        return "" if controller.battle.turn else "Initiative"  # in the fog, the turn may be of someone unseen
    if turn is None:
        return f"Victory: {titled(battle.winner)}" if battle.winner else "A draw"
    if spent(controller.game.scene):
        return f"{turn_name(battle, turn)}: done"
    note = "stances" if turn.allows == ("stance",) else turn.note
    return turn_name(battle, turn) + (f" ({note})" if note else " to act")


def _turn_advice(scene: Scene) -> str:
    """What to try in a person's turn, of the things that the rules allow just now."""
    verbs = verbs_ahead(scene)
    *others, last = [words for words, fits in _ADVICE.items() if any(map(fits, verbs))][:MOST_ADVICE] or [
        "use the buttons under the board"
    ]
    return f"{titled(' or '.join(filter(None, (', '.join(others), last))))}. Space ends the turn."


class _StepLabel(Label):
    """The name of one step of the round."""

    def __init__(self, name: str) -> None:
        super().__init__(name, theme.MUTED)
        self.setObjectName("step")
        self._backdrop = Backdrop(self, radius=11)

    def mark(self, colour: Colour | None) -> None:
        """Show it as the current step, in a side's colour, or with None as any other."""
        self._backdrop.fill = colour
        self.set_colour(theme.CARD if colour else theme.MUTED)
        self.update()


class TopBar(QFrame):
    def __init__(self, controller: Controller, actions: dict[str, QAction], rules: QWidget, tools: QHBoxLayout) -> None:
        super().__init__()
        self._controller = controller
        self.setObjectName("bar")
        modes = switch(_tool(actions[name], Qt.ToolButtonStyle.ToolButtonTextOnly) for name in ("set-up", "fight"))
        self.round, self.whose = plain_label(scale=1.15, bold=True), plain_label(scale=1.15, bold=True)
        self.whose.setMaximumWidth(260)
        self.steps: dict[str, _StepLabel] = {}
        self._steps_row = QHBoxLayout()
        self._steps_row.setSpacing(2)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 5, 10, 6)
        lab = _tool(actions["lab"], WORDED)
        for widget in (modes, lab, rules, _tool(actions["undo"]), _tool(actions["redo"])):
            row.addWidget(widget)
        row.addStretch(1)
        row.addWidget(self.round)
        row.addSpacing(GAP)
        row.addLayout(self._steps_row)
        row.addSpacing(GAP)
        row.addWidget(self.whose)
        row.addStretch(1)
        row.addLayout(tools)
        self._tools = [_tool(actions[name]) for name in ("scenarios", "players", "save", "print")]
        for tool in self._tools:
            row.addWidget(tool)
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumWidth(900)
        controller.changed.connect(self._refresh)

    @property
    def _steps_now(self) -> tuple[str, ...]:
        turn = self._controller.known.battle.turn
        return self._controller.game.scene.rules.steps if turn and turn.step else ()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tools()

    def _fit_tools(self) -> None:
        """Fit the bar to the window's width.

        In a narrow window, the tools give up their words, and then only the current step is named.
        """
        roomy = self.width() >= ROOMY or (self.width() >= ROOM_FOR_WORDS and not self._controller.battle.round)
        turn = self._controller.known.battle.turn
        steps = self._steps_now
        for name, label in self.steps.items():
            label.setVisible(
                name in steps and (self.width() >= ROOM_FOR_STEPS or (turn is not None and name == turn.step))
            )
        for tool in self._tools:
            tool.setToolButtonStyle(WORDED if roomy else BARE)

    def _refresh(self) -> None:
        controller = self._controller
        battle, turn = controller.known.battle, controller.known.battle.turn
        paused = f"Round {battle.round}, paused" if battle.round else ""
        # Initiative is asked for before its round is counted.
        round = battle.round + any(step.name == NEW_ROUND for step in controller.battle.pending[:1])
        self.round.setText(f"Round {round}" if battle.fighting and round else paused)
        self.whose.setText(turn_words(controller) if battle.fighting else "")
        side = turn.side if turn else battle.winner
        colour = theme.side_colour(battle.sides.index(side)) if side in battle.sides else theme.INK
        self.whose.set_colour(colour)
        for name in self._steps_now:
            if name not in self.steps:
                self.steps[name] = _StepLabel(name)
                self._steps_row.addWidget(self.steps[name])
        for name, label in self.steps.items():
            label.mark(colour if turn and name == turn.step else None)
        self._fit_tools()


class Hint(TooltipWidget):
    """One line on what to try next, which gives way for a while to the reason for a refusal."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.text, self.refusal = "", ""
        self._tool_hint = ""
        self._timer = QTimer(self, singleShot=True, interval=REFUSAL_SHOWN)
        self._timer.timeout.connect(self._forget)
        controller.refused.connect(self._refused)
        controller.changed.connect(self._forget)
        controller.view_changed.connect(self._refresh)
        controller.bots_changed.connect(self._refresh)

    def follow_tool(self, hint: str) -> None:
        self._tool_hint = hint
        self._refresh()

    def _refused(self, text: str) -> None:
        self.refusal = fog.scrubbed(text) if (fog := self._controller.fog) else text
        self._timer.start()
        self.update()

    def _forget(self) -> None:
        self.refusal = ""
        self.update()

    def _refresh(self) -> None:
        if (text := self._advice()) != self.text:
            self.text = text
            self.update()

    def explanation(self, pixel: QPointF) -> str:
        return tooltip(self._controller.scene.rules, (), self.refusal or self.text)

    def _advice(self) -> str:
        controller = self._controller
        battle, turn = controller.known.battle, controller.known.battle.turn
        if self._tool_hint:
            return self._tool_hint
        if controller.bots_playing:
            return "The bots are playing. X stops them."
        if controller.game.request:
            return "Answer the question under the board, or undo."
        if controller.aiming:
            return "Click where it should land. Esc or a right-click puts it away."
        if not battle.fighting:
            if not battle.figures:
                return "B opens the bestiary, Ctrl+B brings the party, and a double-click adds a figure."
            if controller.selected is None:
                return battle.hint or "Point at a figure for its odds, or drag it anywhere."
            return "Click an enemy for the odds from every square."
        if battle.over:
            return "The fight is over."
        if spent(controller.game.scene):
            return "Nothing is left to do in this turn. Space ends it."
        if turn is None or not controller.ready:
            return "The bots are next. Play lets them go on from here."
        return controller.known.remembered(_turn_advice)

    def paintEvent(self, event: QPaintEvent) -> None:
        text, colour = (self.refusal, theme.RED) if self.refusal else (self.text, theme.INK)
        font, room = styled(self.font(), bold=bool(self.refusal)), self.rect()
        with QPainter(self) as painter:
            if QFontMetrics(font).horizontalAdvance(text) > room.width():
                # In a narrow window, two smaller lines.
                font = styled(font, 0.85, font.bold())
                first = "".join(
                    lettering.wrapped(text, QFontInfo(font).pixelSize(), room.width() - 12, font.bold())[:1]
                )
                if rest := text.removeprefix(first).strip():
                    room.setHeight(room.height() // 2)
                    put_text(painter, room.translated(0, room.height()), rest, font, colour)
                    text = first
            put_text(painter, room, text, font, colour)


class HintBar(QFrame):
    def __init__(self, controller: Controller, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("hints")
        Backdrop(self, theme.TABLE)
        self.hint = Hint(controller)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 4, 8, 0)
        row.setSpacing(1)
        row.addWidget(self.hint, 1)
        actions["draw"].setIconText("Draw")
        draw = _tool(actions["draw"], WORDED)
        # In a fight, the advice needs the room more.
        controller.changed.connect(lambda: draw.setToolButtonStyle(BARE if controller.battle.fighting else WORDED))
        row.addWidget(draw)
        row.addSpacing(GAP)
        for name in OVERLAYS:
            row.addWidget(_tool(actions[name]))
        row.addSpacing(GAP)
        for name in ("ruler", "fit"):
            row.addWidget(_tool(actions[name]))


class RosterBar(QFrame):
    """The buttons under the roster that add figures."""

    def __init__(self, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("timeline")
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 5, 6, 5)
        row.setSpacing(2)
        for name in ("bestiary", "party"):
            row.addWidget(_tool(actions[name], WORDED))
        row.addStretch(1)
