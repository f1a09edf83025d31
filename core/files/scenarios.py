"""The encounters that come with the program."""

from outflank.core.files.encounter import read_encounter
from outflank.core.files.opening import FIRST_ENCOUNTER
from outflank.core.model.battle import Battle


def scenarios() -> list[Battle]:
    """Read the bundled encounters: the first one, then the rest from the smallest fight to the largest."""
    paths = sorted(FIRST_ENCOUNTER.parent.glob("*.toml"))
    found = {path: read_encounter(path.read_text(encoding="utf-8")) for path in paths}
    return [found[path] for path in sorted(paths, key=lambda path: (path != FIRST_ENCOUNTER, len(found[path].figures)))]
