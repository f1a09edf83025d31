"""What every command shares: the program, its usual arguments, and how it prints and fails."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from outflank.core.api.fighting import LARGEST_SEED
from outflank.core.board.squares import Square, square_named
from outflank.core.errors import BadInput

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
File = Annotated[Path, typer.Argument(help="An encounter (.toml) or a saved battle (.outflank).", readable=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Group = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this group's encounter; the others keep waiting.")
]
Seed = Annotated[
    int | None, typer.Option(min=0, max=LARGEST_SEED, metavar="N", help="The same seed gives the same result.")
]


def terminal() -> Console:
    # Names are the referee's text, never markup.
    return Console(markup=False, highlight=False, emoji=False)


def square(text: str, wanted: str) -> Square:
    """The square that an option names, as X,Y or as on the board. `wanted` begins the error."""
    if at := square_named(text):
        return at
    found = re.fullmatch(r"\s*(-?[0-9]{1,6})\s*,\s*(-?[0-9]{1,6})\s*", text)
    if not found:
        raise BadInput(f'{wanted} as X,Y, not "{text}"')
    return int(found[1]), int(found[2])


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the command with status 2 and one line, if its input is bad."""
    try:
        yield
    except BadInput as error:
        typer.echo(f"outflank: {error}", err=True)
        raise typer.Exit(2) from error


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"outflank {version('outflank')}")
        raise typer.Exit


@app.callback()
def outflank(
    _: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """A battle grid that knows the house rules. `outflank [FILE]` opens the window."""
