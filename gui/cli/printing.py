"""`outflank print`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from outflank.core.english import listed
from outflank.core.errors import BadInput, unknown
from outflank.core.files.disk import naming_errors
from outflank.core.files.opening import open_game
from outflank.core.files.writing import MARKDOWN, PDF, check_replaceable
from outflank.core.model.battle import Battle
from outflank.core.play.game.chapters import fought_in
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import name_players, players_side
from outflank.core.play.lab.rooms import room_alone
from outflank.core.play.setup.groups import group_named
from outflank.gui.cli.common import AsJson, File, Group, app, plain_errors

SHEETS = ("summary", "key", "report", "party", "map", "counters", "rules")
PAPERS = ("a4", "letter")


def _side_named(battle: Battle, name: str) -> str:
    if found := name and players_side(replace(battle, players=name)):
        return found
    raise unknown("side", name, battle.sides)


def _no_side(battle: Battle) -> str:
    if not battle.sides:
        return "there is nobody on the map, so there is no sheet for the players"
    cause = f'nobody is on the side "{battle.players}"' if battle.players else "the players' side is not known"
    return f"{cause}; name it with --side, or with players in the encounter file. The sides are {listed(battle.sides)}"


@app.command(name="print")
def print_sheet(
    file: File,
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="OUT.pdf", help="The PDF to write; or OUT.md, for the report.")
    ],
    sheet: Annotated[str, typer.Option(help=f"Which sheet: {', '.join(SHEETS)}.")] = "summary",
    paper: Annotated[str, typer.Option(help="a4 or letter.")] = "a4",
    players: Annotated[bool, typer.Option("--players", help="The players' version of the report.")] = False,
    side: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The side that a players' sheet is for. The report is then theirs."),
    ] = None,
    pictures: Annotated[bool, typer.Option("--pictures", help="Print the map's image and the portraits.")] = False,
    secret_rooms: Annotated[
        bool, typer.Option("--secret-rooms", help="Draw the rooms behind secret doors on the map.")
    ] = False,
    flaps: Annotated[bool, typer.Option(help="Give each counter a flap with its numbers.")] = True,
    group: Group = None,
    fight: Annotated[int | None, typer.Option(min=1, metavar="N", help="Which fight the report tells.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a sheet as a PDF, or the report as Markdown."""
    from outflank.gui.base.display import paper_problem

    with plain_errors():
        for what, word, known in (("sheet", sheet, SHEETS), ("paper", paper, PAPERS)):
            if word.lower() not in known:
                raise unknown(what, word, known)
        sheet, paper, as_markdown = sheet.lower(), paper.lower(), out.suffix.lower() == MARKDOWN.suffix
        for asked, what in (
            (as_markdown, "can be written as Markdown"),
            (players, "has a players' version"),
            (fight is not None, "tells one fight"),
        ):
            if asked and sheet != "report":
                raise BadInput(f"only the report {what}; add --sheet report")
        if side is not None and sheet in ("summary", "key"):
            raise BadInput(f"the {sheet} is the referee's, and has no side; add --sheet report, party or map")
        if group is not None and sheet == "key":
            raise BadInput("the key is of the whole level; for one group's page, leave out --sheet")
        if not flaps and sheet != "counters":
            raise BadInput("only the counters have flaps; add --sheet counters")
        game, players = open_game(file), players or side is not None
        if side is not None:
            name_players(game, _side_named(game.battle, side))
        if (sheet == "party" or (players and sheet == "report")) and not players_side(game.battle):
            raise BadInput(_no_side(game.battle))
        with naming_errors(file):
            name = ""
            if group is not None:
                name = group_named(game.battle, group).name
                fight = fight or fought_in(game.moments[: game.cursor + 1], name)
                if sheet != "summary" and (sheet != "report" or fight is None):
                    game = Game.of(room_alone(game.battle, name), game.seed)
        if out.exists() and out.samefile(file):
            raise BadInput(f"{out}: that is the file being printed; name another to write")
        check_replaceable(out, MARKDOWN if as_markdown else PDF)
        if problem := paper_problem():
            raise BadInput(problem)
        from outflank.core.report.fight_report import account
        from outflank.core.work import finish
        from outflank.gui.sheets.paper import without_a_window, write_pdf
        from outflank.gui.sheets.print_job import PrintJob, laid_out, needs_its_picture
        from outflank.gui.sheets.web import writing_markdown

        without_a_window()
        pictures = pictures or needs_its_picture(game.battle)
        made: dict[str, object] = {"file": str(out)}
        if as_markdown:
            told = finish(account(game, players, fight))
            made["images"] = [str(image) for image in finish(writing_markdown(told, out, pictures))]
        else:
            job = PrintJob(sheet, paper, pictures=pictures, players=players, secret_rooms=secret_rooms)
            job = job._replace(fight=fight, group=name, theatre=group is not None, flaps=flaps)
            with naming_errors(file):
                printout = laid_out(game, job)
            write_pdf(printout, out)
            made["pages"] = len(printout.pages)
    typer.echo(json.dumps(made) if as_json else f"Wrote {out}.")
