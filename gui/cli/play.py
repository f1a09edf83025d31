"""`outflank play`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text

from outflank.core.api.fighting import fight_out
from outflank.core.api.groups import with_group
from outflank.core.english import listed
from outflank.core.files.opening import open_game
from outflank.core.model.battle import titled
from outflank.core.play.game.game import new_seed
from outflank.core.play.setup.groups import groups_of
from outflank.core.report.recap import with_reasons
from outflank.gui.cli.common import AsJson, File, Group, Seed, app, plain_errors, terminal


@app.command()
def play(
    file: File,
    seed: Seed = None,
    out: Annotated[Path | None, typer.Option("-o", "--out", metavar="SAVE", help="Keep it as a saved battle.")] = None,
    group: Group = None,
    as_json: AsJson = False,
) -> None:
    """Bots fight it to the end."""
    with plain_errors():
        game = with_group(open_game(file, new_seed()), file, group)
        first_new = game.cursor + 1
        fight = fight_out(game, file, seed, out)
    if as_json:
        typer.echo(json.dumps(asdict(fight)))
        return
    console, table = terminal(), Table("Figure", "Side", "Hit points", "Status", box=None)
    for moment in game.moments[first_new : game.cursor + 1]:
        for _, event, why in with_reasons(moment.events, moment.battle):
            style = {"reason": "dim", "round": "bold", "result": "bold"}.get(event.kind, "")
            console.print(Text.assemble((event.text, style), (f" ({why})" if why else "", "dim")))
    for each in game.scene.figures:
        table.add_row(each.name, each.side, f"{each.hp} of {each.max_hp}", each.status)
    console.print("", table, sep="\n")
    if waiting := [titled(each.name) for each in groups_of(game.battle) if each.waiting]:
        console.print(f"Still waiting: {listed(waiting)}.")
    console.print(f"Seed {game.seed}.")
