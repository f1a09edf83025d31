"""Remakes the pictures in docs/: `python3 packaging/run.py screenshots`."""

import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.core.play.bots.player import Player
from outflank.gui import shelf, theme
from outflank.gui.window import Window

DOCS = Path(__file__).parent.parent / "docs"


def keep(widget: QWidget, name: str) -> None:
    QTest.qWait(600)
    widget.grab().save(str(DOCS / f"{name}.png"))


def main() -> None:
    app = QApplication([])
    theme.dress(app)
    game = open_game(FIRST_ENCOUNTER, seed=3)
    game.fight()
    player = Player(game)
    # Far enough for the oil to be thrown, and no further than the first moves.
    while game.battle.turn and game.battle.turn.step == "Missiles":
        player.step(lambda _: True)
    while game.battle.turn and not (game.battle.turn.side == "party" and "melee" in game.battle.turn.allows):
        if game.request:
            game.answer(None)
        else:
            game.end_turn()
    window = Window(game)
    window.resize(1440, 860)
    window.show()
    window.controller.select(next(figure.id for figure in game.battle.figures if figure.name == "Della"))
    keep(window, "window")
    window.editors.gallery()
    assert window.editors.dialog is not None
    keep(window.editors.dialog, "gallery")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shelf.folder = lambda: Path(folder)  # so that the user's own saved rules and settings play no part
        main()
