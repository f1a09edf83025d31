"""Has bots fight every scenario, and rewrites the wins from which the gallery tells how hard each is.

Give the number of fights, if not 100.
"""

import sys

import tomlkit

from outflank.core import Encounter
from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.core.files.scenarios import BOT_WINS


def main(fights: int) -> None:
    document = tomlkit.document()
    document.add(tomlkit.comment(f"The per cent of {fights} fights that each side wins, with bots on every side."))
    document.add(tomlkit.comment("packaging/rate_scenarios.py writes this file."))
    for path in sorted(FIRST_ENCOUNTER.parent.glob("*.toml")):
        wins = Encounter(path).simulate(fights=fights, seed=1).wins
        document[open_game(path).battle.title] = {side: round(100 * won / fights) for side, won in wins.items()}
    BOT_WINS.write_text(tomlkit.dumps(document), encoding="utf-8")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
