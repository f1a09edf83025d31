"""The panel to the right of the board: the result, the action in view and whoever takes it, or the encounter."""

from collections.abc import Iterator
from time import monotonic

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.setup.pictures import picture_named
from outflank.core.play.setup.rulings import with_spell_ticked, with_use_ticked
from outflank.core.report import words
from outflank.core.report.cards import Row
from outflank.core.report.goals import goal_lines
from outflank.core.report.power_cards import gaze_rows
from outflank.core.report.sighting import outward_gear, seen_powers, stranger_state
from outflank.core.report.stats import pack_rows, power_rows, spell_rows, stat_rows
from outflank.core.rules.base.tables import SAVES
from outflank.core.rules.spells.packet import MEMORISED
from outflank.gui.base import theme
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.keys import key_name
from outflank.gui.base.words import plain_label
from outflank.gui.panels.action_card import ActionCard
from outflank.gui.panels.fog_card import FogCard
from outflank.gui.panels.goals import GoalList
from outflank.gui.panels.result_card import ResultCard
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.portrait import Portrait
from outflank.gui.widgets.rows import CardRows

SWEEP = 0.06  # seconds between two figures, under which the pointer is taken to be still moving
_TO_PREPARE = (
    Row("Draw the map", key_name("Ctrl+M")),
    Row("Or import one", "drop its file here"),
    Row("Paste stat blocks", key_name("Ctrl+V")),
    Row("Pick from the bestiary", "B"),
    Row("Bring the saved party", key_name("Ctrl+B")),
)
_HOW = (
    Row("Point at an enemy", "where it can strike"),
    Row("Click one, then an enemy", "an attack"),
    Row("Drag a figure", "move, and see the danger"),
    Row("Click it, then wheel, Q or E", "turn"),
    Row("Drag the floor, or two fingers", "pan"),
    Row("The wheel, or a pinch", "zoom"),
    Row("Right-click", "add, edit"),
)


class AboutCard(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.title = plain_label(scale=1.25, bold=True, wrap=True)
        self.subtitle = plain_label(colour=theme.MUTED, wrap=True)
        self.notes = plain_label(wrap=True)
        self._controller, self._shown = controller, -1  # the id of the figure
        self.rows = CardRows(controller)
        self.rows.pressed.connect(self._press)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        self.notes.setContentsMargins(0, 2, 0, 10)
        self.portrait, head = Portrait(side=56), QGridLayout()
        head.addWidget(self.title, 0, 0)
        head.addWidget(self.subtitle, 1, 0)
        head.addWidget(self.portrait, 0, 1, 2, 1)
        column.addLayout(head)
        for widget in (self.notes, self.rows):
            column.addWidget(widget)

    def _press(self, key: tuple[str, int], part: int) -> None:
        """Roll the save, or tick off the use or the spell, that was clicked."""
        controller, (kind, number) = self._controller, key
        if not controller.check_referee():
            return
        game, id = controller.game, self._shown
        if kind == "save":
            controller.attempt(lambda: game.call_for_saves([id], SAVES[part]))
        else:
            tick = with_spell_ticked if kind == "spell" else with_use_ticked
            controller.attempt(lambda: game.edit(*tick(game.scene, id, number, part)))

    def show_figure(self, scene: Scene, figure: Figure) -> None:
        self._shown = figure.id
        gear = ", ".join([words.calling(figure), words.armament(figure), *words.protection(figure)])
        tags = [Row(titled(tag.text), "", (tag.rule,)) for tag in words.tags(scene, figure) if tag.rule != MEMORISED.id]
        abilities = *gaze_rows(scene, figure, self._controller.measured), *power_rows(figure), *spell_rows(figure)
        self._show(figure.name, gear, figure.notes, [*tags, *stat_rows(scene, figure), *abilities, *pack_rows(figure)])

    def show_stranger(self, figure: Figure) -> None:
        """Show a figure whose numbers the fog hides."""
        rows = [Row("Has shown", heading=True), *map(Row, names)] if (names := seen_powers(figure)) else []
        self._show(figure.name, outward_gear(figure), titled(stranger_state(figure)), rows)

    def show_encounter(self, scene: Scene) -> None:
        battle = scene.battle
        how = () if self._controller.battle.between_fights else _HOW if battle.figures else _TO_PREPARE
        rows = how if self._controller.refereeing else how[:-1]  # the last is for a referee
        self._show(battle.title, battle.rules.title, battle.notes, list(rows))

    def _show(self, title: str, subtitle: str, notes: str, rows: list[Row]) -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)
        self.subtitle.setVisible(bool(subtitle))
        self.notes.setText(notes)
        self.notes.setVisible(bool(notes))
        self.rows.show_rows(rows)


class Cards(QScrollArea):
    def __init__(self, controller: Controller, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self.action, self.about = ActionCard(controller), AboutCard(controller)
        self.blind = FogCard(controller, actions)
        self.result, self.goals = ResultCard(controller, actions), GoalList()
        sheet = QWidget()
        sheet.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # never wider than the panel
        self._column = column = QVBoxLayout(sheet)
        column.setContentsMargins(16, 14, 6, 12)
        column.setSpacing(16)
        for card in (self.result, self.goals, self.action, self.blind, self.about):
            column.addWidget(card)
        column.addStretch(1)
        self.setObjectName("cards")
        self.setWidget(sheet)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Always there, so that the card does not change width as it grows and shrinks.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.setMinimumWidth(310)
        self.idle = IdleRunner(self)
        self._hovered: int | None = None
        self._hovered_at = 0.0
        controller.view_changed.connect(self._follow)
        self.action.settled.connect(self._show_about)

    def add_card(self, card: QWidget) -> None:
        """Add a feature's card, above those that change with every move of the pointer."""
        self._column.insertWidget(self._column.indexOf(self.goals), card)

    def _follow(self) -> None:
        """Refresh the cards: at once or, while the pointer drags a figure or sweeps over several, when it pauses."""
        controller, sweeping = self._controller, False
        if controller.hovered != self._hovered:
            sweeping = monotonic() - self._hovered_at < SWEEP
            self._hovered, self._hovered_at = controller.hovered, monotonic()
        if sweeping or controller.trial:
            self.idle.start(self._refreshing())
        else:
            self.idle.start(None)
            self._refresh()

    def _refreshing(self) -> Iterator[object]:
        self._refresh()
        yield None

    def _refresh(self) -> None:
        controller = self._controller
        over = self.result.says is not None
        subject = None if over else controller.subject
        goals = goal_lines(controller.known.battle)
        self.goals.show_lines([] if over else goals[:1] if controller.fog else goals)
        if subject and not controller.measured(subject.figure):
            subject = None
        blind = subject is not None and not controller.measured(subject.target)
        self.blind.show_action(subject if blind else None)
        subject = None if blind else subject
        self.action.show_action(subject)
        self.action.setVisible(subject is not None)
        if subject is None or not self.action.idle.busy:
            self._show_about()
        else:
            self.about.hide()

    def _show_about(self) -> None:
        """Show the figure's card. Under an action's card it waits until the odds are in, to keep a hover quick."""
        controller, figure = self._controller, self._controller.focus
        unwanted = not self.action.isHidden() and controller.subject is not None and controller.subject.target is None
        if figure and not self.blind.isHidden() and controller.subject and figure.id == controller.subject.target:
            unwanted = not seen_powers(figure)  # the fog's card has all else that is known of it
        if self.result.says:
            figure = controller.scene.get(controller.hovered)
            unwanted = figure is None
        if unwanted:
            self.about.hide()
            return
        self.about.portrait.show_picture(picture_named(controller.battle.pictures, figure.portrait if figure else ""))
        if figure and not controller.measured(figure.id):
            self.about.show_stranger(figure)
        elif figure:
            self.about.show_figure(controller.scene, figure)
        else:
            self.about.show_encounter(controller.scene)
        self.about.show()
