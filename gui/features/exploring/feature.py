"""The commands for exploring between fights. Its cards and tools are made only for a map that has a use for them."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from outflank.core.board.squares import Square
from outflank.core.play.game import exploring
from outflank.core.play.game.game import Game
from outflank.core.play.setup.rooms import room_at
from outflank.gui.base.words import caption
from outflank.gui.features.exploring.group_menu import GroupMenus
from outflank.gui.features.exploring.offers import MeetingOffer, WaitingOffer
from outflank.gui.session.commands import Command, Menu
from outflank.gui.session.level import is_level
from outflank.gui.session.models.roster import Heading
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.gui.features.exploring.clock_card import ClockCard
    from outflank.gui.features.exploring.evening_panel import EveningPanel
    from outflank.gui.features.exploring.march_tool import MarchTool
    from outflank.gui.features.exploring.room_card import RoomCard


class ExploringFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.groups = GroupMenus(shell, lambda name: self.room_card.edit(name))
        self._add_commands()
        self.meeting, self.shut_away = MeetingOffer(shell, self.groups), WaitingOffer(shell)
        shell.timeline.evening.setDefaultAction(shell.commands["evening"])
        shell.events.square_menu.connect(self._add_to_square_menu)
        shell.roster.group_picked.connect(self._show_group)
        self._controller.changed.connect(self._follow)

    def _add_commands(self) -> None:
        add, controller = self._shell.commands.add, self._controller

        def between_fights(name: str, text: str, key: str, run: Callable[[], object], glyph: str, tip: str) -> Command:
            return Command(
                name, text, key, run, glyph, tip, enabled=lambda: controller.battle.between_fights, rare=True
            )

        add(
            Menu.PLAY,
            11,
            Command(
                "explore",
                "E&xplore",
                "F7",
                self.explore,
                tip="Drag the party through the level, between fights",
                enabled=lambda: not controller.game.fight_on,
                checked=lambda: controller.battle.between_fights,
            ),
            between_fights(
                "listen", "Listen", "Shift+L", self._doing(exploring.listen), "ear-hearing", "At the nearest door"
            ),
            between_fights(
                "search", "Search", "Shift+S", self._doing(exploring.search), "magnify", "For secret doors, for a turn"
            ),
            between_fights(
                "pass-turn", "Wait a turn", "", self._doing(exploring.pass_turn), "timer-sand", "Ten minutes pass"
            ),
            in_fog="allowed",
        )
        add(
            Menu.PLAY,
            11,
            between_fights(
                "wanderers-check", "Wandering check", "", self.check_for_wanderers, "paw", "Roll for wandering monsters"
            ),
        )
        add(Menu.PREPARE, 21, Command("wanderers", "&Wandering monsters…", "", self.edit_wanderers))
        add(
            Menu.REFEREE,
            32,
            Command(
                "evening",
                "The e&vening",
                "",
                lambda: self.evening.toggle(),
                "book-open-page-variant-outline",
                "The evening's fights, with their reports, and its experience and treasure",
            ),
        )

    def _doing(self, step: Callable[[Game], object]) -> Callable[[], bool]:
        return lambda: self._controller.attempt(lambda: step(self._controller.game))

    def explore(self) -> None:
        if not self._controller.battle.between_fights and self._doing(Game.explore)():
            self._shell.board.claimed.emit(self)
            self._shell.side_panel.show_cards()
            self._controller.select(None)

    def check_for_wanderers(self) -> None:
        if self._controller.battle.wanderers:
            self._doing(exploring.check_for_wanderers)()
        else:
            self.edit_wanderers()

    def edit_wanderers(self) -> None:
        from outflank.gui.features.exploring.wanderers_dialog import WanderersDialog

        self._shell.editors.show(WanderersDialog(self._shell))

    @cached_property
    def clock_card(self) -> "ClockCard":
        from outflank.gui.features.exploring.clock_card import ClockCard

        return ClockCard(self._shell)

    @cached_property
    def room_card(self) -> "RoomCard":
        from outflank.gui.features.exploring.room_card import RoomCard

        return RoomCard(self._shell)

    @cached_property
    def march_tool(self) -> "MarchTool":
        from outflank.gui.features.exploring.march_tool import MarchTool

        return MarchTool(self._shell)

    @cached_property
    def evening(self) -> "EveningPanel":
        from outflank.gui.features.exploring.evening_panel import EveningPanel

        return EveningPanel(self._shell)

    def _follow(self) -> None:
        """Make the cards and the tool when they are first wanted. From then on they follow the game themselves."""
        battle = self._controller.battle
        if is_level(battle) or any(label.note for label in battle.map.labels):
            _ = self.clock_card, self.room_card, self.march_tool

    def _add_to_square_menu(self, menu: QMenu, at: Square) -> None:
        if name := room_at(self._controller.battle, at):
            menu.addAction(caption(f"Key and treasure of {name}…"), partial(self.room_card.edit, name))

    def _show_group(self, heading: Heading) -> None:
        """Bring a waiting group that was clicked in the roster into view, with its room's card."""
        if heading.state == "waiting" and not self._controller.fog:
            model = self._shell.roster.figures
            self._shell.board.reveal(model.members[model.headings.index(heading)][0])
            self.room_card.pick(heading.group or heading.side)
