"""The commands for drawing, importing and changing the map, and its victory conditions."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from outflank.core.board.map import Door, Map
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.files.encounter import UNTITLED
from outflank.core.model.battle import Battle
from outflank.core.play.game.game import Game, new_seed
from outflank.core.play.maps import doorways
from outflank.core.play.setup.reframing import doubled
from outflank.core.play.setup.remapping import moved_to, redrawn
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for
from outflank.gui.base.words import complain
from outflank.gui.session.commands import Command, Menu
from outflank.gui.session.file_prompts import ask_to_open
from outflank.gui.shell import Feature, Shell
from outflank.gui.widgets.controls import push_button

if TYPE_CHECKING:
    from outflank.gui.features.map_editor.drawing_panel import DrawingPanel
    from outflank.gui.features.map_editor.notice import MapNotice

# For each kind of door, what the referee can do to it, and the kind that it then is.
_DOOR_CHANGES = {
    "shut": (("Open", "open"), ("Lock", "locked"), ("Hide", "secret")),
    "open": (("Shut", "shut"), ("Shut and lock", "locked")),
    "locked": (("Unlock", "shut"),),
}


class MapEditorFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.drawing = self._fighting = False
        shell.events.square_menu.connect(self._square_menu)
        shell.events.figure_menu.connect(
            lambda menu, id: self._door_menu(menu, self._controller.game.scene[id].squares)
        )
        self._controller.changed.connect(self._follow)
        self._controller.loaded.connect(self.stop_drawing)
        shell.board.claimed.connect(lambda by: None if by is self else self.stop_drawing())
        shell.documents.map_wanted.connect(self.import_map)
        shell.documents.map_opened.connect(partial(self.import_map, afresh=True))
        self._add_commands()

    def _add_commands(self) -> None:
        add, has_image = self._shell.commands.add, self._has_image
        add(
            Menu.PREPARE,
            10,
            Command("draw", "&Draw the map", "Ctrl+M", self.toggle_drawing, "draw", checked=lambda: self.drawing),
            Command(
                "import-map",
                "&Import a map…",
                "",
                self.import_map,
                tip="Universal VTT, One Page Dungeon, donjon, or any PNG, JPEG or WebP",
            ),
        )
        add(
            Menu.PREPARE,
            11,
            Command(
                "line-up",
                "&Line up the grid",
                "",
                self.line_up,
                tip="Fit the grid to the map’s image",
                enabled=has_image,
            ),
            Command(
                "ten-feet",
                "Take the squares as &10 ft",
                "",
                self.double,
                tip="For a map drawn at 10 ft a square: each becomes four of 5 ft",
                rare=True,
            ),
            Command("no-image", "Remove the map’s image", "", self.remove_image, enabled=has_image, rare=True),
            Command("clear-map", "&Clear the map", "", self.clear, tip="Start again with a bare floor", rare=True),
        )
        add(Menu.PREPARE, 21, Command("goals", "&Victory conditions…", "", self.edit_goals))

    def _has_image(self) -> bool:
        return self._controller.battle.map.backdrop is not None

    @cached_property
    def panel(self) -> "DrawingPanel":
        from outflank.gui.features.map_editor.drawing_panel import DrawingPanel

        return DrawingPanel(self._shell, self.notice, self.stop_drawing)

    @cached_property
    def notice(self) -> "MapNotice":
        from outflank.gui.features.map_editor.notice import MapNotice

        return MapNotice(self._shell)

    def _follow(self) -> None:
        battle = self._controller.battle
        if battle.fighting and not self._fighting:
            self.stop_drawing()
        self._fighting = battle.fighting

    def toggle_drawing(self) -> None:
        if self.drawing:
            self.stop_drawing()
            return
        self.drawing = True
        self._shell.board.claimed.emit(self)
        self._controller.hover(None)
        self._shell.side_panel.open(self.panel)
        self._shell.show_log(self._controller.battle.fighting)  # before a fight it has nothing to say
        self.panel.use_ticked_pen()
        self._shell.board.setFocus()

    def stop_drawing(self) -> None:
        if not self.drawing:
            return
        self.drawing = False
        self.panel.label_card.keep()
        self._shell.board.remove_tool(self.panel.pen_tool)
        self._shell.show_log(True)
        if not self.panel.isHidden():
            self._shell.side_panel.show_cards()

    def import_map(self, path: Path | None = None, afresh: bool = False) -> bool:
        """Replace the open encounter's map with one from a file, as one step to undo.

        With `afresh` it begins a new encounter, as it does in place of the untouched example.
        """
        from outflank.core.files.maps import image, universal
        from outflank.gui.features.map_editor.importing import MAP_FILES, decoded_map, with_found

        if (path := path or ask_to_open(self._shell.window, "Import a map", MAP_FILES)) is None:
            return False
        try:
            found = wait_for(self._shell.window, "Reading the map", on_a_thread(partial(decoded_map, path)))
        except Cancelled:
            return False
        except BadInput as error:
            complain(self._shell.window, "Cannot import the map", error)
            return False
        documents = self._shell.documents
        if afresh or documents.showing_example:
            if not documents.may_discard():
                return False
            empty = Battle(title=UNTITLED, rules=self._controller.battle.rules, map=Map(20, 15))
            documents.begin(Game.of(empty, new_seed()))
        if not self._controller.edit(f"The map {path.name} is imported", lambda scene: with_found(scene.battle, found)):
            return False
        self._shell.board.fit()
        words = " ".join((f"{found.kind} map, {found.map.width} × {found.map.height} squares.", *found.warnings))
        if found.kind == image.KIND:
            self.line_up()
        elif found.kind == universal.KIND:
            self.notice.open(words, push_button("They are 10 ft", self.double))
        else:
            self.notice.open(words)
        return True

    def line_up(self) -> None:
        from outflank.gui.features.map_editor.grid_alignment import GridAlignment

        GridAlignment(self._shell, self.notice)

    def double(self) -> None:
        if self._controller.edit("The map’s squares are taken as 10 ft", lambda scene: doubled(scene.battle)):
            self._shell.board.fit()

    def remove_image(self) -> None:
        self._controller.edit(
            "The map’s image is removed", lambda scene: redrawn(scene.battle, replace(scene.battle.map, backdrop=None))
        )

    def clear(self) -> None:
        old = self._controller.battle.map
        blank = Map(old.width, old.height, old.outdoors, old.dark)
        self._controller.edit("The map is cleared", lambda scene: moved_to(scene.battle, blank))

    def edit_goals(self) -> None:
        from outflank.gui.features.map_editor.goals import GoalsEditor

        self._shell.editors.show(GoalsEditor(self._shell))

    def _square_menu(self, menu: QMenu, at: Square) -> None:
        menu.addAction(self._shell.commands["draw"])
        self._door_menu(menu, (at,))

    def _door_menu(self, menu: QMenu, squares: tuple[Square, ...]) -> None:
        """Add entries that open, shut or lock the doors beside some squares, at no cost to any figure."""
        doors = doorways.doors_beside(self._controller.battle.map, squares)
        if doors:
            menu.addSeparator()
        for door, side in doors:
            which = f"the {side} door" if len(doors) > 1 else "the door"
            changes = [
                (verb, doorways.door_of(door.wall, kind))
                for verb, kind in _DOOR_CHANGES.get(doorways.kind_of(door), ())
            ]
            for verb, new in changes or [("Reveal", replace(door, secret=False))]:
                menu.addAction(f"{verb} {which}", partial(self._set_door, new))

    def _set_door(self, door: Door) -> None:
        self._controller.edit(
            f"A door is now {doorways.kind_of(door)}",
            lambda scene: redrawn(scene.battle, doorways.with_door(scene.battle.map, door)),
        )
