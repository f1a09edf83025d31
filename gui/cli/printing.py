"""`outflank print`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from outflank.core.errors import BadInput, unknown
from outflank.core.files.opening import open_game
from outflank.gui.cli.common import AsJson, File, app, plain_errors

SHEETS = ("summary",)
PAPERS = ("a4", "letter")


@app.command(name="print")
def print_sheet(
    file: File,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="OUT.pdf", help="The PDF to write.")],
    sheet: Annotated[str, typer.Option(help=f"Which sheet: {', '.join(SHEETS)}.")] = "summary",
    paper: Annotated[str, typer.Option(help="a4 or letter.")] = "a4",
    as_json: AsJson = False,
) -> None:
    """Write a sheet as a PDF."""
    from outflank.gui.display import paper_problem

    with plain_errors():
        for what, word, known in (("sheet", sheet, SHEETS), ("paper", paper, PAPERS)):
            if word.lower() not in known:
                raise unknown(what, word, known)
        battle = open_game(file).battle
        if out.exists() and out.samefile(file):
            raise BadInput(f"{out}: that is the file being printed; name another for the PDF")
        if problem := paper_problem():
            raise BadInput(problem)
        from outflank.gui.sheets.paper import without_a_window, write_pdf

        without_a_window()
        pages = write_pdf(battle, out, paper.lower())
    typer.echo(json.dumps({"file": str(out), "pages": pages}) if as_json else f"Wrote {out}.")
