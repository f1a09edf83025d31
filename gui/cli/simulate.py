"""`outflank simulate` and `outflank studies`."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from outflank.core.api.fighting import MOST_FIGHTS, simulation_of, trial_of
from outflank.core.api.groups import with_group
from outflank.core.errors import BadInput
from outflank.core.files.disk import naming_errors
from outflank.core.files.opening import open_game
from outflank.core.model.battle import Battle
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab.trial import USUAL_FIGHTS, USUAL_SEED, Trial
from outflank.core.report.findings import Findings, reading
from outflank.core.report.lab_odds import odds_findings
from outflank.gui.cli.common import AsJson, File, Group, Seed, app, plain_errors, terminal

if TYPE_CHECKING:
    from outflank.core.play.lab.workers import Workers

Fights = Annotated[int, typer.Option(min=1, max=MOST_FIGHTS, metavar="N", help="How many fights.")]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="Worker processes; one a core if left out.")]


@contextmanager
def _workers(jobs: int | None) -> Iterator["Workers"]:
    # Imported here, so that the other commands start no slower.
    from outflank.core import compiled
    from outflank.core.play.lab.workers import Workers

    if sys.stderr.isatty() and compiled.wanted() and not compiled.is_built():
        typer.echo(
            "The engine is not compiled, so this will be several times slower. See “Installing” in the help.", err=True
        )
    with closing(Workers(jobs)) as workers:
        yield workers


def _run(workers: "Workers", trial: Trial, what: str) -> None:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = what, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(what, total=trial.fights)
        workers.run(trial, lambda: bar.update(task, completed=trial.done))
    if trial.fault:
        typer.echo(f"outflank: {trial.fault}", err=True)
        raise typer.Exit(1)


def _order(text: str, battle: Battle) -> tuple[str, str]:
    side, equals, name = text.rpartition("=")
    if not equals:
        raise BadInput(f'--tactics takes SIDE=NAME, such as "{odds_side(battle)}=cautious", and not "{text[:60]}"')
    return side, name


def _show(findings: Findings) -> None:
    console = terminal()
    console.print(findings.sentence, style="bold")
    console.print(findings.basis)
    for chart in findings.charts:
        if chart.form != "columns":
            table = Table("", "", box=None, show_header=False)
            for bar in chart.bars:
                table.add_row(bar.label, reading(bar.estimate, chart.unit))
            console.print(f"\n{chart.title}", style="bold")
            console.print(table)


@app.command()
def simulate(
    file: File,
    fights: Fights = USUAL_FIGHTS,
    seed: Seed = None,
    jobs: Jobs = None,
    rules: Annotated[str | None, typer.Option(metavar="PRESET", help="Fight it under this rule set.")] = None,
    tactics: Annotated[
        list[str] | None, typer.Option(metavar="SIDE=NAME", help="How a side fights; give it once for each side.")
    ] = None,
    group: Group = None,
    as_json: AsJson = False,
) -> None:
    """Bots fight it many times, and the results are counted."""
    with plain_errors():
        game = with_group(open_game(file), file, group)
        with naming_errors(file):
            trial = trial_of(game, fights, seed, rules, [_order(each, game.battle) for each in tactics or ()])
    with _workers(jobs) as workers:
        _run(workers, trial, "Fighting")
    if as_json:
        typer.echo(json.dumps(asdict(simulation_of(trial))))
        return
    _show(odds_findings(trial))
    terminal().print(f"\nIn brackets and after ±: 95% intervals. Seed {trial.seed}, {trial.seconds:.1f} s.")


@app.command()
def studies(fights: Fights = USUAL_FIGHTS, jobs: Jobs = None) -> None:
    """Run the three worked studies, and print their results as Markdown."""
    from outflank.core.files.studies import worked_studies
    from outflank.core.report.lab_studies import study_markdown

    with _workers(jobs) as workers:
        for study in worked_studies():
            trials = {
                name: Trial(each, odds_side(each[0].start.battle), fights, USUAL_SEED) for name, each in study.parts
            }
            for trial in trials.values():
                _run(workers, trial, study.title)
            typer.echo(study_markdown(study.title, trials))
