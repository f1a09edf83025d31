"""The commands that need no display."""

import codecs
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from outflank.core.board.squares import Square, square_name, square_named
from outflank.core.errors import BadInput, Illegal, unknown
from outflank.core.files.disk import named
from outflank.core.files.fields import slug
from outflank.core.files.opening import SAVED, open_game, save_game
from outflank.core.model.dice import signed
from outflank.core.play.bots.player import play_out
from outflank.core.play.game import new_seed
from outflank.core.report import answers
from outflank.core.report.rules import OUR_RULING, chapters, reference
from outflank.core.report.words import percent
from outflank.core.rules.rulesets import preset

SHEETS = ("summary",)
PAPERS = ("a4", "letter")
_PLAINER = {"−": "-", "–": "-", "×": "x", "’": "'"}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
File = Annotated[Path, typer.Argument(help="An encounter (.toml) or a saved battle (.outflank).", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


def _console() -> Console:
    # Names are the referee's text, never markup.
    return Console(markup=False, highlight=False, emoji=False)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        typer.echo(f"outflank: {error}", err=True)
        raise typer.Exit(2) from error


def _nearest_letters(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAINER.get(letter, "?") for letter in error.object[error.start : error.end]), error.end


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"outflank {version('outflank')}")
        raise typer.Exit


@app.callback()
def outflank(
    _: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """A battle grid that knows the house rules. `outflank [FILE]` opens the window."""
    # A Windows pipe has no true minus sign, and may lack the letters of a name.
    if isinstance(sys.stdout, TextIOWrapper):
        codecs.register_error("nearest", _nearest_letters)
        sys.stdout.reconfigure(errors="nearest")


def _square(text: str) -> Square:
    if at := square_named(text):
        return at
    found = re.fullmatch(r"\s*(-?[0-9]{1,6})\s*,\s*(-?[0-9]{1,6})\s*", text)
    if not found:
        raise BadInput(f'--oil takes the top-left square of the block as X,Y, not "{text}"')
    return int(found[1]), int(found[2])


@app.command()
def odds(
    file: File,
    attacker: Annotated[str, typer.Argument(help="The name of whoever acts.")],
    target: Annotated[str | None, typer.Argument(help="The name of the target; none with --oil.")] = None,
    action: Annotated[str, typer.Option(help="attack, charge, feint, trip, bolt, wrestle and so on.")] = "attack",
    oil: Annotated[str | None, typer.Option(metavar="X,Y", help="Throw a flask at this 2×2 block.")] = None,
    as_json: AsJson = False,
) -> None:
    """The exact odds of one action, from the position as it stands."""
    with _plain_errors():
        if (oil is None) == (target is None):
            raise BadInput("name a TARGET or give --oil X,Y, but not both")
        if oil is not None and slug(action) not in ("attack", "oil"):
            raise BadInput("--oil is an action of its own, so leave out --action")
        at, battle = None if oil is None else _square(oil), open_game(file).battle
        with named(file):
            if at is None:
                answer = answers.attack_answer(battle, attacker, target or "", slug(action))
            else:
                answer = answers.oil_answer(battle, attacker, at)
    if as_json:
        typer.echo(json.dumps(answer))
    else:
        _show_odds(
            f"{attacker}: {action} on {target}" if at is None else f"{attacker}: oil at {square_name(at)}", answer
        )


def _show_odds(heading: str, answer: dict[str, Any]) -> None:
    console = _console()
    console.print(heading + (f", from the {answer['arc']}" if "arc" in answer else ""), style="bold")
    if not answer["legal"]:
        console.print(f"Not possible. {answer['reason']}.")
        return
    table = Table(box=None, show_header=False)
    table.add_column(overflow="fold")
    table.add_column(justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    if answer["defence"] is not None:
        table.add_row("Number to reach", str(answer["defence"]))
    for term in answer["modifiers"]:
        table.add_row(term["label"], signed(term["value"]), term["rule"])
    chances = [(f"To {key}", answer[key]) for key in ("hit", "kill") if key in answer]
    chances += [(f"Loses {loss} hp", chance) for loss, chance in answer.get("damage", {}).items()]
    chances += [(f"Lands at {square_name(each['at'])}", each["chance"]) for each in answer.get("landings", ())]
    chances += [(f"Splashes {name}", chance) for name, chance in answer.get("splashed", {}).items()]
    for label, chance in chances:
        table.add_row(label, percent(Fraction(chance)), chance)
    console.print(table)


@app.command()
def play(
    file: File,
    seed: Annotated[int | None, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same fight.")] = None,
    out: Annotated[Path | None, typer.Option("-o", "--out", metavar="SAVE", help="Keep it as a saved battle.")] = None,
    as_json: AsJson = False,
) -> None:
    """Bots fight it to the end."""
    with _plain_errors():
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
    console, table = _console(), Table("Figure", "Side", "Hit points", "Status", box=None)
    for event in game.log[told:]:
        console.print(event.text, style={"reason": "dim", "round": "bold", "result": "bold"}.get(event.kind))
    for each in battle.figures:
        table.add_row(each.name, each.side, f"{each.hp} of {each.max_hp}", each.status)
    console.print("", table, f"Seed {game.seed}.", sep="\n")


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

    with _plain_errors():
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


@app.command()
def rules(
    name: Annotated[str | None, typer.Argument(metavar="[PRESET]", help="glory, evade, ultrablue or classic.")] = None,
    as_json: AsJson = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the whole reference as Markdown.")] = False,
) -> None:
    """The rules that the engine runs: those of a preset, or all."""
    with _plain_errors():
        found = chapters(None if name is None else preset(slug(name)))
    if markdown:
        typer.echo(reference(), nl=False)
    elif as_json:
        listed = [{"id": rule.id, "text": rule.text, "ruling": rule.ruling} for _, own in found for rule in own]
        typer.echo(json.dumps({"rules": listed}))
    else:
        console = _console()
        for packet, own in found:
            console.print(f"\n{packet.title}: {packet.source}", style="bold")
            table = Table(box=None, show_header=False)
            table.add_column(no_wrap=True, min_width=22)
            for rule in own:
                table.add_row(rule.id, rule.text + (f" {OUR_RULING} {rule.ruling}" if rule.ruling else ""))
            console.print(table)
