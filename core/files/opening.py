"""Opening either kind of file, whatever it is called, and writing each."""

from pathlib import Path

from outflank.core.files.disk import decoded, named, read_bytes, write_bytes
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Battle
from outflank.core.play.game import Game
from outflank.resources import FOLDER

SAVED = ".outflank"
FIRST_ENCOUNTER = FOLDER / "scenarios" / "guard-room.toml"


def open_game(path: Path, seed: int = 0) -> Game:
    """`seed` gives the dice for an encounter file; a saved battle has its own."""
    with named(path):
        data = read_bytes(path)
        if data.startswith(b"PK") and not data[2:3].isalnum():
            return read_saved(data)
        # The same file must have the same hit points on screen, on paper and in the odds.
        return Game.of(read_encounter(decoded(data)), seed)


def save_game(game: Game, path: Path) -> None:
    write_bytes(path, saved_bytes(game))


def export_encounter(battle: Battle, path: Path) -> None:
    write_bytes(path, encounter_text(battle).encode())
