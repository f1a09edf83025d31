"""The table of wandering monsters as the referee types it: a row a line, such as "2d4 goblins"."""

from collections.abc import Sequence

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.bestiary import Creature
from outflank.core.files.figure_requests import read_requests
from outflank.core.files.level_keys import wanderer_like
from outflank.core.model.battle import Battle
from outflank.core.model.level import MOST_WANDERERS, Wanderer
from outflank.core.play.setup.edits import unlisted_gear
from outflank.core.play.setup.formation import side_for


def wanderer_lines(battle: Battle) -> str:
    """The battle's table, as `with_wanderers` reads it."""
    return "\n".join(f"{row.number} {row.figure.name}" for row in battle.wanderers)


def _rows(battle: Battle, line: str, creatures: Sequence[Creature]) -> list[Wanderer]:
    rows = []
    for number, matches, words in read_requests(line, creatures):
        creature = next((each for each in matches if isinstance(each, Creature)), None)
        if creature is None or not words:
            raise BadInput(f'"{line[:40]}" names no creature in the bestiary')
        if gear := unlisted_gear(creature.figure, battle.rules):
            raise BadInput(f'{creature.name} has "{gear}", which these rules do not list')
        known = any(row.figure is creature.figure for row in battle.wanderers)
        figure = creature.figure if known else replace(creature.figure, side=side_for(battle, monster=True))
        rows.append(wanderer_like(figure, number))
    return rows


def with_wanderers(battle: Battle, text: str, creatures: Sequence[Creature]) -> Battle:
    """The battle with the table that some lines give. A creature that is on its table already keeps its numbers."""
    known = [*(Creature(row.figure) for row in battle.wanderers), *creatures]
    rows = [row for line in text.splitlines() if line.strip() for row in _rows(battle, line.strip(), known)]
    if len(rows) > MOST_WANDERERS:
        raise BadInput(f"the table of wanderers holds at most {MOST_WANDERERS} rows")
    return replace(battle, wanderers=tuple(rows))
