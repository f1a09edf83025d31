"""What the window's commands call for drawing and importing maps."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from outflank.core.board.map import Door, Map
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.play.maps import doorways
from outflank.core.play.setup.reframing import doubled
from outflank.core.play.setup.remapping import moved_to, redrawn
from outflank.gui.base.words import complain
from outflank.gui.session.documents import ask_to_open
from outflank.gui.widgets.controls import push_button

if TYPE_CHECKING:
    from outflank.gui.features.map_editor.notice import Notice
    from outflank.gui.features.map_editor.palette import Palette
    from outflank.gui.window.window import Window

# For each kind of door, what the referee can do to it, and the kind that it then is.
_DOOR_DEEDS = {
    "shut": (("Open", "open"), ("Lock", "locked"), ("Hide", "secret")),
    "open": (("Shut", "shut"), ("Shut and lock", "locked")),
    "locked": (("Unlock", "shut"),),
}


class MapEditorFeature(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self.drawing = self._fighting = False
        window.square_menu.connect(self._square_menu)
        window.figure_menu.connect(lambda menu, id: self._door_menu(menu, self._controller.game.scene[id].squares))
        self._controller.changed.connect(self._follow)
        self._controller.loaded.connect(self.stop_drawing)

    @cached_property
    def palette(self) -> "Palette":
        from outflank.gui.features.map_editor.palette import Palette

        return Palette(self._window)

    @cached_property
    def notice(self) -> "Notice":
        from outflank.gui.features.map_editor.notice import Notice

        notice = Notice(self._window.board, self._controller)
        self._window.put_over_board(notice)
        return notice

    def _follow(self) -> None:
        battle = self._controller.battle
        for name in ("line-up", "no-image"):
            self._window.commands[name].setEnabled(battle.map.backdrop is not None)
        if battle.fighting and not self._fighting:
            self.stop_drawing()
        self._fighting = battle.fighting

    def toggle_drawing(self) -> None:
        if self.drawing:
            self.stop_drawing()
            return
        self.drawing = True
        self._window.muster.selection.select(())
        self._controller.hover(None)
        self._window.commands["draw"].setChecked(True)
        self._window.put_beside_board(self.palette)
        self._window.show_below_board(self._controller.battle.fighting)  # before a fight it has nothing to say
        self.palette.take_up()
        self._window.board.setFocus()

    def stop_drawing(self) -> None:
        if not self.drawing:
            return
        self.drawing = False
        self._window.commands["draw"].setChecked(False)
        self.palette.label_card.keep()
        self._window.board.put_down(self.palette.hand)
        self._window.show_below_board(True)
        if not self.palette.isHidden():
            self._window.put_beside_board(None)

    def import_map(self, path: Path | None = None) -> bool:
        """In place of the open encounter's map, as one step to undo."""
        from outflank.core.files.maps import image, universal
        from outflank.gui.features.map_editor.importing import MAP_FILES, decoded_map, with_found

        if (path := path or ask_to_open(self._window, "Import a map", MAP_FILES)) is None:
            return False
        try:
            found = decoded_map(path)
        except BadInput as error:
            complain(self._window, "Cannot import the map", error)
            return False
        if not self._controller.edit(f"The map {path.name} is imported", lambda scene: with_found(scene.battle, found)):
            return False
        self._window.board.fit()
        words = " ".join((f"{found.kind} map, {found.map.width} × {found.map.height} squares.", *found.warnings))
        if found.kind == image.KIND:
            self.line_up()
        elif found.kind == universal.KIND:
            self.notice.say(words, push_button("They are 10 ft", self.double))
        else:
            self.notice.say(words)
        return True

    def line_up(self) -> None:
        from outflank.gui.features.map_editor.lining_up import LiningUp

        LiningUp(self._window)

    def double(self) -> None:
        if self._controller.edit("The map’s squares are taken as 10 ft", lambda scene: doubled(scene.battle)):
            self._window.board.fit()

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

        self._window.editors.dialog = editor = GoalsEditor(self._window)
        editor.show()

    def _square_menu(self, menu: QMenu, at: Square) -> None:
        menu.addAction(self._window.commands["draw"])
        self._door_menu(menu, (at,))

    def _door_menu(self, menu: QMenu, squares: tuple[Square, ...]) -> None:
        """The referee's own doing, which costs no figure anything."""
        doors = doorways.doors_beside(self._controller.battle.map, squares)
        if doors:
            menu.addSeparator()
        for door, side in doors:
            which = f"the {side} door" if len(doors) > 1 else "the door"
            deeds = [
                (deed, doorways.door_of(door.wall, kind)) for deed, kind in _DOOR_DEEDS.get(doorways.kind_of(door), ())
            ]
            for deed, new in deeds or [("Reveal", replace(door, secret=False))]:
                menu.addAction(f"{deed} {which}", partial(self._set_door, new))

    def _set_door(self, door: Door) -> None:
        self._controller.edit(
            f"A door is now {doorways.kind_of(door)}",
            lambda scene: redrawn(scene.battle, doorways.with_door(scene.battle.map, door)),
        )
