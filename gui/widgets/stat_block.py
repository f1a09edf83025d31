"""A figure's portrait and its numbers under the rules in force, for the bestiary and the editors."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from outflank.core.engine.scene import Scene
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.play.setup.pictures import picture_named
from outflank.core.report import words
from outflank.core.report.experience import worth
from outflank.core.report.stats import power_rows, spell_rows, stat_rows
from outflank.core.rules.base.tables import hit_point_dice
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.portrait import Portrait
from outflank.gui.widgets.rows import CardRows


class StatBlock(QWidget):
    def __init__(self, controller: Controller, with_notes: bool = True) -> None:
        super().__init__()
        self._with_notes = with_notes
        self.title = plain_label(scale=1.25, bold=True, wrap=True)
        self.subtitle, self.notes = plain_label(colour=theme.MUTED, wrap=True), plain_label(wrap=True)
        self.portrait, self.rows = Portrait(64), CardRows(controller)
        names, head, column = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        names.setSpacing(2)
        names.addWidget(self.title)
        names.addWidget(self.subtitle)
        head.addLayout(names, 1)
        head.addWidget(self.portrait)
        column.setContentsMargins(2, 4, 2, 0)
        column.addLayout(head)
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setObjectName("cards")
        scrolled.setWidget(sheet := QWidget())
        scrolled.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scrolled.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scrolled.setMinimumHeight(9 * self.fontMetrics().height())
        column.addWidget(scrolled, 1)
        below = QVBoxLayout(sheet)
        below.setContentsMargins(0, 0, 0, 0)
        below.addWidget(self.notes)
        below.addWidget(self.rows)
        below.addStretch(1)

    def show_figure(self, scene: Scene, figure: Figure, rolled: bool = False) -> None:
        """Show a figure. With `rolled`, its hit points are given as the dice for them."""
        hit_points, *rows = stat_rows(scene, figure)
        if rolled:
            dice, each = hit_point_dice(figure)
            hit_points = hit_points._replace(value=str(Dice(dice.count, dice.sides, dice.plus + each * dice.count)))
        self.title.setText(figure.name)
        xp = [f"{worth(figure):,} XP"] * figure.monster
        self.subtitle.setText(
            ", ".join([words.calling(figure), words.armament(figure), *words.protection(figure), *xp])
        )
        self.notes.setText(figure.notes)
        self.notes.setVisible(self._with_notes and bool(figure.notes))
        self.portrait.show_picture(picture_named(scene.battle.pictures, figure.portrait))
        self.rows.show_rows(
            [row._replace(key=None) for row in (hit_points, *rows, *power_rows(figure), *spell_rows(figure))]
        )
