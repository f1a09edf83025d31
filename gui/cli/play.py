"""`outflank play`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from outflank.core.errors import BadInput, Illegal
from outflank.core.files.opening import SAVED, open_game, save_game
from outflank.core.play.bots.player import play_out
from outflank.core.play.game import new_seed
from outflank.gui.cli.common import AsJson, File, app, plain_errors, terminal


@app.command()
def play(
    file: File,
    seed: Annotated[int | None, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same fight.")] = None,
    out: Annotated[Path | None, typer.Option("-o", "--out", metavar="SAVE", help="Keep it as a saved battle.")] = None,
    as_json: AsJson = False,
) -> None:
    """Bots fight it to the end."""
    with plain_errors():
        game = open_game(file, new_seed())
        game.seed = game.seed if seed is None else seed
        if out and out.exists() and out.samefile(file) and out.suffix.lower() != SAVED:
            raise BadInput(f"{out}: that is the encounter being played; name another file for the save")
        told = len(game.log)
        try:
            play_out(game)
        except Illegal as error:
            raise BadInput(f"{file}: {str(error).lower()}") from error
        if out:
            save_game(game, out)
    battle = game.battle
    figures = [{"name": each.name, "side": each.side, "hp": each.hp, "status": each.status} for each in battle.figures]
    if as_json:
        typer.echo(json.dumps({"winner": battle.winner, "rounds": battle.round, "seed": game.seed, "figures": figures}))
        return
    console, table = terminal(), Table("Figure", "Side", "Hit points", "Status", box=None)
    for event in game.log[told:]:
        console.print(event.text, style={"reason": "dim", "round": "bold", "result": "bold"}.get(event.kind))
    for each in battle.figures:
        table.add_row(each.name, each.side, f"{each.hp} of {each.max_hp}", each.status)
    console.print("", table, f"Seed {game.seed}.", sep="\n")
