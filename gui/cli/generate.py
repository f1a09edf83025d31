"""`outflank generate`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from outflank.core.play.jobs.job import SEARCH_FIGHTS, Job
from outflank.gui.cli.common import AsJson, Seed, app, plain_errors, terminal


def _answer(job: Job, out: Path) -> dict[str, Any]:
    order, battle = job.order, job.battle
    return {
        "file": str(out), "title": battle.title, "kind": order.kind, "danger": order.danger, "seed": order.seed,
        "objective": job.objective, "foes": [each.name for each in battle.figures if each.side != battle.players],
        "reward": job.reward, "fights": job.fights, "wins": job.wins, "deaths": job.deaths,
    }  # fmt: skip


@app.command()
def generate(
    party: Annotated[Path, typer.Argument(help="A party file, such as the saved party.", readable=False)],
    out: Annotated[Path, typer.Option("-o", "--out", metavar="OUT", help="The encounter file to write.")],
    danger: Annotated[str, typer.Option(metavar="NAME", help="easy, even or deadly.")] = "even",
    kind: Annotated[
        str | None, typer.Option(metavar="NAME", help="ambush, escort, gate, raid, lair, delve or last.")
    ] = None,
    rules: Annotated[str, typer.Option(metavar="PRESET", help="glory, evade, ultrablue or classic.")] = "glory",
    seed: Seed = None,
    fights: Annotated[
        int, typer.Option(min=0, max=10_000, metavar="N", help="About the most that the lab plays to set the danger.")
    ] = SEARCH_FIGHTS,
    as_json: AsJson = False,
) -> None:
    """Make up an encounter of a given danger for a party."""
    from outflank.core.english import kinds_counted
    from outflank.core.files.jobs import LARGEST_SEED, make_job, open_party, order_of
    from outflank.core.files.opening import export_encounter
    from outflank.core.files.writing import ENCOUNTER, check_replaceable
    from outflank.core.play.game.game import new_seed
    from outflank.core.play.jobs.briefing import as_encounter, danger_line, missed
    from outflank.core.play.lab.background import Background
    from outflank.core.rules.rulesets import preset

    with plain_errors():
        order = order_of(kind, danger, new_seed() % (LARGEST_SEED + 1) if seed is None else seed)
        check_replaceable(out, ENCOUNTER)
        task = partial(make_job, open_party(party), preset(rules.strip().lower()), order, fights)
        job = next(task())
        if fights:
            job = Background(task, job).result()  # where the compiled engine runs
        export_encounter(as_encounter(job), out)
    if missed(job):
        typer.echo(f"outflank: no foes were found that make this {order.danger}; try another seed or kind", err=True)
    if as_json:
        typer.echo(json.dumps(_answer(job, out)))
        return
    console = terminal()
    console.print(f"{job.battle.title}. {job.objective}", style="bold")
    console.print(f"Foes: {kinds_counted(_answer(job, out)['foes'])}.")
    console.print(danger_line(job))
    console.print(f"Wrote {out}, from seed {order.seed}.", soft_wrap=True)
