"""The encounters that come with the program."""

from functools import cache
from pathlib import Path

from outflank.core.files.encounter import read_encounter
from outflank.core.files.opening import FIRST_ENCOUNTER
from outflank.core.model.battle import Battle
from outflank.core.work import Work, finish
from outflank.resources import FOLDER, load_toml

BOT_WINS = FOLDER / "scenario-wins.toml"
EASY, HARD = 70, 40  # wins in 100, above which a side has it easy and below which hard


@cache
def _bot_wins() -> dict[str, dict[str, int]]:
    return load_toml(BOT_WINS.name)


def difficulty(title: str, side: str) -> str:
    """How a scenario goes for a side when bots play everyone: easy, even or hard. Empty if it was never measured."""
    wins = _bot_wins().get(title, {}).get(side)
    return "" if wins is None else "easy" if wins > EASY else "hard" if wins < HARD else "even"


@cache
def _read(path: Path) -> Battle:
    return read_encounter(path.read_text(encoding="utf-8"))


def reading_scenarios() -> Work[tuple[Battle, ...]]:
    """Read the bundled encounters: the first one, then the rest from the smallest fight to the largest."""
    paths = sorted(FIRST_ENCOUNTER.parent.glob("*.toml"))
    found: dict[Path, Battle] = {}
    for path in paths:
        yield len(found) / len(paths)
        found[path] = _read(path)
    paths.sort(key=lambda path: (path != FIRST_ENCOUNTER, len(found[path].figures)))
    return tuple(found[path] for path in paths)


def scenarios() -> tuple[Battle, ...]:
    return finish(reading_scenarios())
