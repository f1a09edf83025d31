"""`outflank rules`."""

import json
from typing import Annotated

import typer
from rich.table import Table

from outflank.core.files.fields import slug
from outflank.core.report.rules import OUR_RULING, chapters, reference
from outflank.core.rules.rulesets import preset
from outflank.gui.cli.common import AsJson, app, plain_errors, terminal


@app.command()
def rules(
    name: Annotated[str | None, typer.Argument(metavar="[PRESET]", help="glory, evade, ultrablue or classic.")] = None,
    as_json: AsJson = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the whole reference as Markdown.")] = False,
) -> None:
    """The rules that the engine runs: those of a preset, or all."""
    with plain_errors():
        found = chapters(None if name is None else preset(slug(name)))
    if markdown:
        typer.echo(reference(), nl=False)
    elif as_json:
        listed = [{"id": rule.id, "text": rule.text, "ruling": rule.ruling} for _, own in found for rule in own]
        typer.echo(json.dumps({"rules": listed}))
    else:
        console = terminal()
        for packet, own in found:
            console.print(f"\n{packet.title}: {packet.source}", style="bold")
            table = Table(box=None, show_header=False)
            table.add_column(no_wrap=True, min_width=22)
            for rule in own:
                table.add_row(rule.id, rule.text + (f" {OUR_RULING} {rule.ruling}" if rule.ruling else ""))
            console.print(table)
