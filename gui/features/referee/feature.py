"""The commands for the referee’s rulings, play from the keyboard, group turns and the ruler."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from outflank.core.board.squares import Square
from outflank.core.model.battle import Action, titled
from outflank.gui.base.keys import modifier_name
from outflank.gui.board.animation import MOST_MOMENTS
from outflank.gui.panels.menus import add_real_dice
from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.gui.features.referee.group import GroupTurn
    from outflank.gui.features.referee.keyboard import KeyboardPlay
    from outflank.gui.features.referee.reminders import Reminders
    from outflank.gui.features.referee.rolls import Rolls
    from outflank.gui.features.referee.ruler import Ruler
    from outflank.gui.features.referee.ruling_bar import RulingBar
    from outflank.gui.features.referee.rulings import Rulings


class RefereeFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._sides: list[QAction] = []
        shell.controller.override_offered.connect(self._offer_override)
        shell.controller.condition_wanted.connect(lambda id: self.rulings.ask_for_condition(id))
        self._cursor = 0
        shell.controller.changed.connect(self._look_for_reminders)
        shell.events.square_menu.connect(self._add_ruler)
        shell.commands.menus[Menu.REFEREE].aboutToShow.connect(self._list_sides)
        self._add_play_commands()
        self._add_referee_commands()

    # Each command is a lambda, so that nothing is imported before it is used.

    def _add_play_commands(self) -> None:
        add = partial(self._shell.commands.add, Menu.PLAY)
        add(
            32,
            Command("next", "Next figure", "Tab", lambda: self.keyboard.select(1), rare=True),
            Command("previous", "Previous figure", "Shift+Tab", lambda: self.keyboard.select(-1), rare=True),
            Command(
                "anyone", "Next figure of any side", "Ctrl+Tab", lambda: self.keyboard.select(1, anyone=True), rare=True
            ),
            Command("target", "Next target", "T", lambda: self.keyboard.target(1), rare=True),
            Command("target-back", "Previous target", "Shift+T", lambda: self.keyboard.target(-1), rare=True),
            Command("option", "Next option on the card", "V", lambda: self._controller.option_next(1), rare=True),
            Command("walk", "Move with the arrows", "W", lambda: self.keyboard.move_figure(freely=False), rare=True),
            Command("throw", "Throw oil", "O", lambda: self.keyboard.throw(), rare=True),
            Command("actions", "List what it can do", "L", lambda: self.keyboard.list_actions(), rare=True),
            in_fog="allowed",
        )
        tip = "A bot proposes this side’s whole turn, for you to change and resolve at once"
        add(31, Command("group", "&Group turn", "G", lambda: self.group.begin(), tip=tip), in_fog="with numbers")

    def _add_referee_commands(self) -> None:
        add = partial(self._shell.commands.add, Menu.REFEREE)
        add(
            10,
            Command(
                "real-dice",
                "Real dice for the figure, on or off",
                "D",
                lambda: self.rulings.real_dice(False),
                rare=True,
            ),
            Command(
                "side-dice",
                "Real dice for its side, on or off",
                "Shift+D",
                lambda: self.rulings.real_dice(True),
                rare=True,
            ),
            in_fog="allowed",
        )
        add(
            20,
            Command(
                "put",
                "&Put it anywhere",
                "Shift+W",
                lambda: self.keyboard.move_figure(freely=True),
                tip=f"Or {modifier_name('Ctrl')}+drag it",
            ),
            Command("hit-points", "&Hit points…", "H", lambda: self.rulings.hit_points()),
            Command("conditions", "&Conditions…", "C", lambda: self.rulings.conditions()),
            Command("hide", "H&ide or show", "I", lambda: self.rulings.hide()),
        )
        add(
            30,
            Command("saves", "Call for a &saving throw…", "Shift+V", lambda: self.rolls.ask_for_save()),
            Command("dice", "Roll any &dice…", "/", lambda: self.rolls.ask_for_dice()),
            Command("allow", "Allow the refused action", "Y", lambda: self.rulings.allow(), rare=True),
            Command("change-roll", "Force a res&ult, or reroll…", "U", lambda: self.rulings.change_roll()),
            Command("reroll", "Reroll", "Shift+R", lambda: self.rulings.reroll(), rare=True),
            Command("declare", "&End the fight…", "", lambda: self.rulings.declare()),
        )
        add(40, Command("note", "Jot a &note…", "J", lambda: self.rulings.note()))
        add(
            41,
            Command(
                "ruler",
                "Ru&ler",
                "M",
                self.toggle_ruler,
                "ruler",
                "Measure distance and sight",
                checked=self._measuring,
            ),
            in_fog="allowed",
        )

    @cached_property
    def rulings(self) -> "Rulings":
        from outflank.gui.features.referee.rulings import Rulings

        return Rulings(self._shell, self.bar)

    @cached_property
    def bar(self) -> "RulingBar":
        from outflank.gui.features.referee.ruling_bar import RulingBar

        return RulingBar(self._shell)

    @cached_property
    def reminders(self) -> "Reminders":
        from outflank.gui.features.referee.reminders import Reminders

        return Reminders(self._shell)

    def _look_for_reminders(self) -> None:
        """Pass on the reminders of what was just played. Going to and fro in the history brings none."""
        game, before = self._controller.game, self._cursor
        self._cursor = game.cursor
        if game.can_redo or self._controller.sample_fight or not 0 < game.cursor - before <= MOST_MOMENTS:
            return
        for cursor in range(before + 1, game.cursor + 1):
            if any(event.kind == "reminder" for event in game.moments[cursor].events):
                self.reminders.add(cursor)

    @cached_property
    def rolls(self) -> "Rolls":
        from outflank.gui.features.referee.rolls import Rolls

        return Rolls(self._shell, self.bar)

    @cached_property
    def keyboard(self) -> "KeyboardPlay":
        from outflank.gui.features.referee.keyboard import KeyboardPlay

        return KeyboardPlay(self._shell)

    @cached_property
    def group(self) -> "GroupTurn":
        from outflank.gui.features.referee.group import GroupTurn

        return GroupTurn(self._shell)

    @cached_property
    def ruler(self) -> "Ruler":
        from outflank.gui.features.referee.ruler import Ruler

        return Ruler(self._shell)

    def _measuring(self) -> bool:
        return "ruler" in vars(self) and self.ruler in self._shell.board.tools

    def toggle_ruler(self) -> None:
        figure = self._shell.controller.figure
        if self._measuring():
            self.ruler.step_back()
        else:
            self.ruler.begin(figure.at if figure else None)

    def _offer_override(self, action: Action, d20: int | None) -> None:
        self.rulings.offer_override(action, d20)

    def _add_ruler(self, menu: QMenu, at: Square) -> None:
        menu.addAction("Measure from here", partial(self._measure_from, at))

    def _measure_from(self, at: Square) -> None:
        self.ruler.begin(at)

    def _list_sides(self) -> None:
        menu, controller = self._shell.commands.menus[Menu.REFEREE], self._shell.controller
        for old in self._sides:
            menu.removeAction(old)
            old.deleteLater()
        figures = controller.known.battle.figures
        self._sides = [
            add_real_dice(menu, f"Real dice for {titled(side)}", controller, [it for it in figures if it.side == side])
            for side in controller.known.battle.sides
        ]
        menu.insertActions(menu.actions()[0], self._sides)
