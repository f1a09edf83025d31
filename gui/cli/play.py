"""`outflank play`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from outflank.core.api.fighting import fight_out
from outflank.core.files.opening import open_game
from outflank.core.play.game.game import new_seed
from outflank.gui.cli.common import AsJson, File, Seed, app, plain_errors, terminal


@app.command()
def play(
    file: File,
    seed: Seed = None,
    out: Annotated[Path | None, typer.Option("-o", "--out", metavar="SAVE", help="Keep it as a saved battle.")] = None,
    as_json: AsJson = False,
) -> None:
    """Bots fight it to the end."""
    with plain_errors():
        game = open_game(file, new_seed())
        told = len(game.log)
        fight = fight_out(game, file, seed, out)
    if as_json:
        typer.echo(json.dumps(asdict(fight)))
        return
    console, table = terminal(), Table("Figure", "Side", "Hit points", "Status", box=None)
    for event in game.log[told:]:
        console.print(event.text, style={"reason": "dim", "round": "bold", "result": "bold"}.get(event.kind))
    for each in game.battle.figures:
        table.add_row(each.name, each.side, f"{each.hp} of {each.max_hp}", each.status)
    console.print("", table, f"Seed {game.seed}.", sep="\n")
