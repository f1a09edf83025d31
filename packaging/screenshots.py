"""Remakes the pictures in docs/: `python3 packaging/run.py screenshots`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.exploring import open_door
from outflank.core.play.game.game import Game
from outflank.gui.base import theme, user_data
from outflank.gui.base.desktop import Application
from outflank.gui.dialogs.gallery import Gallery
from outflank.gui.features.lab.feature import LabFeature
from outflank.gui.window.window import Window

DOCS = Path(__file__).parent.parent / "docs"


def wait(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def keep(widget: QWidget | None, name: str) -> None:
    assert widget is not None
    wait(1500)
    widget.grab().save(str(DOCS / f"{name}.png"))
    print(f"docs/{name}.png")


@contextmanager
def shown(game: Game) -> Iterator[Window]:
    window = Window(game)
    window.resize(1440, 860)
    window.show()
    try:
        yield window
    finally:
        window.shell.events.closed.emit()
        window.hide()


def first_move() -> Game:
    """The first fight, at the party's first move, with the party having won initiative."""
    for seed in count():
        game = open_game(FIRST_ENCOUNTER, seed)
        game.fight()
        if game.battle.turn and game.battle.turn.side == "party":
            break
    player = BotPlayer(game)
    while game.battle.turn and not (game.battle.turn.side == "party" and "move" in game.battle.turn.allows):
        if game.battle.turn.side == "party":
            game.end_turn()
        else:
            player.step(lambda _: True)
    return game


def keep_level() -> None:
    """Picture a level, as the party opens its first door."""
    with shown(open_game(Path(__file__).with_name("level.toml"), 1)) as window:
        controller = window.controller
        controller.attempt(controller.game.explore)
        controller.attempt(lambda: open_door(controller.game, 0))
        window.board.fit()
        keep(window, "dungeon")


def main() -> None:
    # Dialogs fit themselves to the screen, and Qt's own virtual one is small.
    os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={os.path.relpath(Path(__file__).with_name('screen.json'))}"
    theme.install(Application())
    keep_level()
    with shown(game := first_move()) as window:
        hob, chief = (next(each for each in game.battle.figures if each.name == name) for name in ("Hob", "Chief"))
        window.board.pointer.pick_up(hob, hob.at, freely=False)
        window.board.pointer.drag_to((chief.at[0] + 1, chief.at[1]))
        window.grab()  # the board starts its sums as it is painted
        while window.board.frame.idle.busy or window.cards.idle.busy or window.cards.action.idle.busy:
            wait(100)
        keep(window, "window")
        window.editors.gallery()
        assert isinstance(window.editors.dialog, Gallery)
        while window.editors.dialog.picker.measuring:  # its last tile is made in idle time
            wait(100)
        keep(window.editors.dialog, "gallery")
    with shown(open_game(FIRST_ENCOUNTER)) as window:
        window.commands["print"].trigger()
        assert window.editors.dialog is not None
        keep(window.editors.dialog, "printing")
        window.editors.dialog.close()
        window.commands["lab"].trigger()
        assert window.feature(LabFeature).panel is not None
        window.feature(LabFeature).panel.fights.setCurrentText("300 fights")
        window.feature(LabFeature).panel.ask()
        while window.feature(LabFeature).panel.go.text() == "Cancel":
            wait(500)
        keep(window, "lab")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        user_data.folder = lambda: Path(folder)  # so that the user's own saved rules and settings play no part
        main()
