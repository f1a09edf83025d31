"""Importing pasted stat blocks, tables and dropped files, and exporting the roster."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.model.battle import titled
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for
from outflank.gui.base.words import complain
from outflank.gui.session.commands import Command, Menu
from outflank.gui.session.file_prompts import ask_to_open, export_file
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.core.files.creatures.creature import Creature, Table
    from outflank.gui.features.importing.preview import ImportPreview


def _contents(data: QMimeData | None) -> tuple[list[Path], str]:
    """What was pasted or dropped: files on this computer, or else text. A link to anywhere else is never followed."""
    if data is None:
        return [], ""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()], data.text()


class ImportingFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.preview: ImportPreview | None = None
        self._at: Square | None = None  # where they go, if not where the pointer takes them
        shell.window.setAcceptDrops(True)
        shell.window.installEventFilter(self)
        shell.events.square_menu.connect(self._offer_paste)
        self._controller.loaded.connect(lambda: self.preview and self.preview.reject())
        shell.commands.add(
            Menu.FIGURES,
            30,
            Command("paste", "Paste &stat blocks…", "Ctrl+V", self.paste),
            Command("import", "&Import monsters or a party…", "Ctrl+I", self.ask_for_file),
            Command("export-roster", "E&xport the roster as CSV…", "", self.export_roster, rare=True),
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not any(contents := _contents(event.mimeData())):
            return False
        # Never a move, which would take the text or the file away from its owner.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            # Later, so that the other program is not kept waiting while a question is up.
            QTimer.singleShot(0, self, partial(self._take, *contents))
        return True

    def _offer_paste(self, menu: QMenu, at: Square) -> None:
        menu.addAction("Paste stat blocks here…", partial(self.paste, at))

    def paste(self, at: Square | None = None) -> None:
        self._take(*_contents(QApplication.clipboard().mimeData()), at)

    def _take(self, paths: Sequence[Path], text: str, at: Square | None = None) -> None:
        from outflank.core.files.creatures.sources import creatures_in_text

        if paths:
            self.import_files(paths)
        elif not text.strip():
            self._controller.refused.emit("Copy a stat block first, such as “4 Orcs: AC 6, HD 1, D 1-6, ML 8”.")
        else:
            try:
                cutting = on_a_thread(partial(creatures_in_text, text))
                self._show(wait_for(self._shell.window, "Looking for stat blocks", cutting), at)
            except Cancelled:
                pass
            except BadInput as error:
                self._controller.refused.emit(f"{titled(str(error))}.")

    def ask_for_file(self) -> None:
        kinds = "Tables and stat blocks (*.csv *.tsv *.xlsx *.xls *.ods *.txt *.md *.json)"
        if path := ask_to_open(self._shell.window, "Import", kinds):
            self.import_files([path])

    def import_files(self, paths: Sequence[Path]) -> None:
        """Import files of any kind. A battle is opened first, a map goes into it, and creatures come last."""
        from outflank.core.files.creatures.creature import Table
        from outflank.core.files.importing import OwnFile, read_import

        battles, maps, tables, problems = list[Path](), list[Path](), list[Table](), list[str]()
        for path in paths:
            try:
                found = wait_for(self._shell.window, f"Reading {path.name}", on_a_thread(partial(read_import, path)))
            except Cancelled:
                return
            except BadInput as error:
                problems.append(str(error))
                continue
            if isinstance(found, Table):
                tables.append(found)
            else:
                (battles if isinstance(found, OwnFile) else maps).append(path)
        for kind, several in (("battle", battles), ("map", maps)):
            problems += [f"{path}: passed over, as there is room for only one {kind}" for path in several[1:]]
        if battles:
            game = self._controller.game
            self._shell.documents.open(battles[0])
            if self._controller.game is game:  # the rest was not meant for this battle
                return
        if maps:
            self._shell.documents.map_wanted.emit(maps[0])
        with suppress(Cancelled):
            for table in tables:
                self._show(table, None)
        if problems:
            complain(self.preview or self._shell.window, "Cannot import", "\n".join(problems[:10]))

    def _show(self, found: "Table", at: Square | None) -> None:
        """Add creatures to the preview, opening it if need be. Whatever is pasted while the preview is up joins it."""
        from outflank.gui.features.importing.preview import ImportPreview

        preview = self.preview or ImportPreview(self._shell.window, self._controller.battle, self._keep)
        try:
            preview.add(found)
        except Cancelled:
            if preview is not self.preview:
                preview.deleteLater()
            raise
        if self.preview is None:
            self.preview, self._at = preview, at
            preview.paste_wanted.connect(self.paste)
            preview.finished.connect(self._finish)
        self.preview.show()
        self.preview.raise_()
        self.preview.activateWindow()

    def _keep(self, creatures: Sequence["Creature"]) -> list[str]:
        from outflank.core.files.creatures.reading import unplaced_figure

        kinds = (unplaced_figure(creature).keys for creature in creatures)
        return self._shell.bestiary.add_from_keys(
            {key: keys[key] for key in keys if key not in ("side", "group", "waiting")} for keys in kinds
        )

    def _finish(self, accepted: int) -> None:
        preview, self.preview, at = self.preview, None, self._at
        assert preview
        placed = not accepted or self._bring_in(preview, at)
        if placed:
            preview.deleteLater()
            self._shell.window.activateWindow()
        else:
            # The board has said why, and the corrections are not lost.
            self.preview, self._at = preview, None
            QTimer.singleShot(0, preview, preview.show)

    def _bring_in(self, preview: "ImportPreview", at: Square | None) -> bool:
        """Write the rooms and place those whose square is known, as one step. The pointer takes the others."""
        from outflank.core.files.importing import square_of_room, with_creatures, with_rooms

        controller, rooms = self._controller, preview.rooms
        known, others = list["Creature"](), list["Creature"]()
        for creature in preview.rows.chosen:
            (known if at or square_of_room(controller.battle, creature) else others).append(creature)
        if known or rooms:
            names = [each.name for each in rooms or known]
            label, seed = f"{names[0]}{' and more' * (len(names) > 1)}: pasted", controller.game.seed
            if not controller.edit(
                label, lambda scene: with_creatures(with_rooms(scene.battle, rooms), known, at, seed)
            ):
                return False
        if others and not self._place(others, preview.in_turn.isChecked()):
            preview.rows.tick((row for row, each in enumerate(preview.rows.creatures) if each in known), False)
            return False
        return True

    def _place(self, creatures: Sequence["Creature"], in_turn: bool) -> bool:
        """Place the creatures a room and a side at a time, or a kind at a time."""
        from outflank.core.files.creatures.reading import unplaced_figure

        places = [(each.room, each.keys["side"].lower()) for each in creatures]
        now = [n == 0 or (not in_turn and place == places[0]) for n, place in enumerate(places)]
        later = [each for each, first in zip(creatures, now, strict=True) if not first]
        figures = [unplaced_figure(each) for each, first in zip(creatures, now, strict=True) if first]
        return self._shell.placer.place(*figures, then=lambda: later and self._place(later, in_turn))

    def export_roster(self) -> None:
        from outflank.core.files.creatures.roster import roster_csv
        from outflank.core.files.writing import CSV

        battle = self._controller.battle
        if not battle.figures:
            self._controller.refused.emit("There are no figures to export.")
        else:
            export_file(self._shell.window, "Export the roster", CSV, battle.title, partial(roster_csv, battle))
