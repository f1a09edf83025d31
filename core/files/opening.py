"""Opening any file that holds a game, whatever it is called, and writing each kind."""

from pathlib import Path

from outflank.core.errors import BadInput
from outflank.core.files.disk import decode_text, naming_errors
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.own_bestiary import own_creatures
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.files.storage.changes import LARGEST_SAVED
from outflank.core.files.storage.journal import MAGIC, read_journal
from outflank.core.files.storage.store import StoredFile
from outflank.core.files.toml_limits import check_toml_size
from outflank.core.files.writing import BATTLE, ENCOUNTER, write_file
from outflank.core.model.battle import Battle
from outflank.core.play.game.game import Game
from outflank.resources import FOLDER

SAVED = BATTLE.suffix
FIRST_ENCOUNTER = FOLDER / "scenarios" / "guard-room.toml"


def first_battle() -> Battle:
    """The example that the window opens with."""
    return read_encounter(FIRST_ENCOUNTER.read_text(encoding="utf-8"))


def game_file(path: Path, seed: int = 0) -> StoredFile[Game]:
    """Return the file at a path, ready to be opened as a game. `seed` gives the dice for an encounter file."""

    def read(data: bytes) -> Game:
        if data.startswith(b"PK") and not data[2:3].isalnum():
            return read_saved(data)
        if data.startswith(MAGIC):
            return read_journal(data).game
        if path.suffix.lower() == SAVED and (b"PK".startswith(data) or not any(data[:4])):
            raise BadInput("the saved battle is damaged or cut short")
        # The same file must have the same hit points on screen, on paper and in the odds.
        return Game.of(read_encounter(decode_text(data), own=own_creatures), seed)

    return StoredFile(path, read, largest=LARGEST_SAVED)


def open_game(path: Path, seed: int = 0) -> Game:
    return game_file(path, seed).open()


def save_game(game: Game, path: Path) -> None:
    write_file(path, saved_bytes(game), BATTLE, read_saved)


def encounter_bytes(battle: Battle) -> bytes:
    text = encounter_text(battle)
    check_toml_size(text)  # or it could not be opened again
    return text.encode(errors="replace")


def export_encounter(battle: Battle, path: Path) -> None:
    with naming_errors(path):
        data = encounter_bytes(battle)
    write_file(path, data, ENCOUNTER)
