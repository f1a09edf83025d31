"""Writing the log of an unexpected error, for a user to send with a bug report."""

import platform
import time
import traceback
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from msgspec.structs import replace

from outflank.core.files.disk import make_folder, write_bytes
from outflank.core.files.encounter import encounter_text
from outflank.core.play.game.game import Game

MOST_LOGS = 20
LAST_STEPS = 20


def _versions() -> str:
    found = [f"Python {platform.python_version()}", platform.platform()]
    for package in ("PySide6-Essentials", "outflank"):
        with suppress(metadata.PackageNotFoundError):
            found.insert(0, f"{package} {metadata.version(package)}")
    return ", ".join(found)


def _describe(game: Game) -> str:
    moment, battle = game.moment, game.battle
    steps = [each.label for each in game.moments[max(0, game.cursor - LAST_STEPS) : game.cursor + 1] if each.label]
    lines = [
        f"Seed {game.seed}, {moment.drawn} dice drawn, moment {game.cursor} of {len(game.moments)}",
        f"Round {battle.round}, turn: {battle.turn}\nPending: {battle.pending}",
        f"Question: {game.request}\n\nThe last steps:",
        *steps,
    ]
    # Whatever went wrong may go wrong again here.
    with suppress(Exception):
        lines += ["\nThe position, without its pictures:\n", encounter_text(replace(battle, pictures=()))]
    return "\n".join(lines)


def write_log(folder: Path, error: BaseException, game: Game | None = None) -> Path:
    """Write a new error log in the folder, delete the oldest past the limit, and return its path."""
    parts = [_versions(), "".join(traceback.format_exception(error)), _describe(game) if game else ""]
    make_folder(folder)
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    path = next(path for n in range(1, 10**6) if not (path := folder / f"error-{stamp}-{n}.txt").exists())
    write_bytes(path, "\n\n".join(parts).encode(errors="replace"))
    for old in sorted(folder.glob("error-*.txt"))[:-MOST_LOGS]:
        with suppress(OSError):
            old.unlink()
    return path
