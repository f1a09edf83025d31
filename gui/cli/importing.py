"""`outflank import`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outflank.core.errors import BadInput
from outflank.gui.cli.common import app, plain_errors, terminal

if TYPE_CHECKING:
    from outflank.core.files.importing import Imported

GUESSES_SHOWN = 20


def _show(answer: dict[str, Any]) -> None:
    from rich.table import Table

    console = terminal()
    console.print(answer["file"], style="bold", soft_wrap=True)
    if plan := answer.get("map"):
        parts = (f", {len(plan[key])} {key}" for key in ("walls", "doors", "lights") if plan.get(key))
        console.print(f"A map of {plan['width']} by {plan['height']} squares{''.join(parts)}.")
    if creatures := answer.get("creatures"):
        table = Table("Name", "No.", "AC", "HD", "hp", "Attacks", "Move", "Morale", box=None, pad_edge=False)
        for each in creatures:
            hd = f"{each['class']} {each.get('level', 1)}" if "class" in each else each["hd"]
            hp = ", ".join(map(str, each["hit_points"]))
            attacks = each.get("weapon") or "/".join(each.get("attacks", ()))
            ac = each.get("armor") if each["ac"] is None else each["ac"]
            cells = (each["name"], each["count"], ac, hd, hp, attacks, each.get("move"), each["morale"])
            table.add_row(*("-" if cell in (None, "") else str(cell) for cell in cells))
        console.print(table)
    for room in answer.get("rooms", ()):
        held = [f"{each['count']} × {each['name']}" for each in creatures or () if each.get("group") == room["name"]]
        if room["treasure"]:
            held.append(f"treasure worth {room['gold']:,} gp" if room["gold"] else "treasure")
        console.print(f"{room['name']}: {', '.join(held) or 'text only'}", soft_wrap=True)
    guesses = [warning for warning in answer["warnings"] if ": guessed " in warning]
    unshown = set(guesses[GUESSES_SHOWN:])
    for warning in answer["warnings"]:
        if warning not in unshown:
            console.print(f"  ! {' '.join(warning.split())}", soft_wrap=True)
    if unshown:
        console.print(f"  ! and {len(guesses) - GUESSES_SHOWN} more guesses, which --json lists")


def _write(imports: list["Imported"], out: Path) -> None:
    from outflank.core.files.disk import naming_errors
    from outflank.core.files.importing import encounter_of
    from outflank.core.files.opening import SAVED, export_encounter, save_game
    from outflank.core.play.game.game import Game, new_seed

    if out.exists() and any(out.samefile(read.path) for read in imports):
        raise BadInput(f"{out}: that is one of the files being read; name another to write")
    # The end of a name such as "Level 1.5" is no suffix.
    title, seed = out.stem if out.suffix.lower() in (SAVED, ".toml") else out.name, new_seed()
    with naming_errors(out):
        battle = encounter_of(imports, title, seed)
    if out.suffix.lower() == SAVED:
        save_game(Game.of(battle, seed), out)
    else:
        export_encounter(battle, out)


@app.command(name="import")
def import_files(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Stat blocks, keyed pages, tables or maps.", readable=False)
    ],
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="OUT", help="Write it all as one .toml or .outflank file.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of text that is not Unicode, such as cp1250 or mac_roman.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each file.")] = False,
) -> None:
    """Read stat blocks, tables and maps."""
    from outflank.core.files.importing import imported_from

    imports = []
    for file in files:
        try:
            imports.append(imported_from(file, encoding))
        except BadInput as error:
            typer.echo(f"outflank: {error}", err=True)
            if as_json:
                typer.echo(json.dumps({"file": str(file), "warnings": [], "error": str(error)}))
            continue
        if as_json:
            typer.echo(json.dumps(imports[-1].answer()))
        else:
            _show(imports[-1].answer())
    if len(imports) < len(files):
        raise typer.Exit(2)
    if out:
        with plain_errors():
            _write(imports, out)
        if not as_json:
            unfit = ", ".join(each.name for read in imports for each in read.creatures if not each.complete)
            left_out = f" Left out, having neither hit dice nor a class: {unfit}." if unfit else ""
            typer.echo(f"Wrote {out}.{left_out}")
