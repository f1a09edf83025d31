"""`outflank threats`."""

import json
from typing import Annotated

import typer

from outflank.core.board.squares import FACINGS, square_name
from outflank.core.errors import unknown
from outflank.core.files.disk import naming_errors
from outflank.core.files.opening import open_game
from outflank.core.report.threats import by_harm, headline, threat_keys, threat_line, threats_answer
from outflank.gui.cli.common import AsJson, File, app, plain_errors, square, terminal


@app.command()
def threats(
    file: File,
    figure: Annotated[str, typer.Argument(help="The name of whoever is in danger.")],
    at: Annotated[str | None, typer.Option(metavar="X,Y", help="As if it stood on this square.")] = None,
    facing: Annotated[str | None, typer.Option(metavar="N|NE|E|...", help="As if it faced this way.")] = None,
    as_json: AsJson = False,
) -> None:
    """Who could attack a figure in their next turn, and how hard."""
    with plain_errors():
        if facing is not None and facing.strip().upper() not in FACINGS:
            raise unknown("facing", facing, FACINGS)
        there = None if at is None else square(at, "--at takes a square")
        battle = open_game(file).battle
        with naming_errors(file):
            turned = None if facing is None else FACINGS.index(facing.strip().upper())
            target, found = threats_answer(battle, figure, there, turned)
    if as_json:
        typer.echo(json.dumps({"threats": [threat_keys(each) for each in found]}))
        return
    console = terminal()
    console.print(
        f"{square_name(target.at)}, facing {FACINGS[target.facing]}. {headline(target, found)}.", style="bold"
    )
    for threat in by_harm(found):
        console.print(f"{threat_line(threat)} (from {square_name(threat.way.at)})")
