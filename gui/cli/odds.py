"""`outflank odds`."""

import json
from fractions import Fraction
from typing import Annotated, Any

import typer
from rich.table import Table

from outflank.core.board.squares import square_name
from outflank.core.errors import BadInput
from outflank.core.files.disk import naming_errors
from outflank.core.files.fields import slug
from outflank.core.files.opening import open_game
from outflank.core.model.battle import titled
from outflank.core.model.dice import signed
from outflank.core.report import answers
from outflank.core.report.words import percent
from outflank.gui.cli.common import AsJson, File, app, plain_errors, square, terminal


@app.command()
def odds(
    file: File,
    attacker: Annotated[str, typer.Argument(help="The name of whoever acts.")],
    target: Annotated[str | None, typer.Argument(help="The name of the target; none with --oil.")] = None,
    action: Annotated[str, typer.Option(help="attack, charge, feint, trip, bolt, wrestle and so on.")] = "attack",
    oil: Annotated[str | None, typer.Option(metavar="X,Y", help="Throw a flask at this 2×2 block.")] = None,
    power: Annotated[str | None, typer.Option(metavar="NAME", help="Use this power or spell, such as breath.")] = None,
    as_json: AsJson = False,
) -> None:
    """The exact odds of one action, from the position as it stands."""
    with plain_errors():
        if power is not None and (oil is not None or slug(action) != "attack"):
            raise BadInput("--power is an action of its own, so leave out --action and --oil")
        if power is None and (oil is None) == (target is None):
            raise BadInput("name a TARGET or give --oil X,Y, but not both")
        if oil is not None and slug(action) not in ("attack", "oil"):
            raise BadInput("--oil is an action of its own, so leave out --action")
        at = None if oil is None else square(oil, "--oil takes the top-left square of the block")
        battle = open_game(file).battle
        with naming_errors(file):
            if power is not None:
                deed, answer = power, answers.power_answer(battle, attacker, power, target)
            elif at is not None:
                deed, answer = f"oil at {square_name(at)}", answers.oil_answer(battle, attacker, at)
            else:
                deed = f"{action} on {target}"
                answer = answers.attack_answer(battle, attacker, target or "", slug(action))
    if as_json:
        typer.echo(json.dumps(answer))
    elif power is not None:
        _show_victims(f"{attacker}: {deed}", answer)
    else:
        _show_odds(f"{attacker}: {deed}", answer)


def _show_odds(heading: str, answer: dict[str, Any]) -> None:
    console = terminal()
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
    chances += [(titled(name), chance) for name, chance in answer.get("effects", {}).items()]
    chances += [(f"Loses {loss} hp", chance) for loss, chance in answer.get("damage", {}).items()]
    chances += [(f"Lands at {square_name(each['at'])}", each["chance"]) for each in answer.get("landings", ())]
    chances += [(f"Splashes {name}", chance) for name, chance in answer.get("splashed", {}).items()]
    for label, chance in chances:
        table.add_row(label, percent(Fraction(chance)), chance)
    console.print(table)
    for warning in answer.get("warnings", ()):
        console.print(f"{warning}.")


def _show_victims(heading: str, answer: dict[str, Any]) -> None:
    console = terminal()
    console.print(heading, style="bold")
    if not (answer["legal"] and answer["victims"]):
        console.print("Nobody is affected." if answer["legal"] else f"Not possible. {answer['reason']}.")
        return
    table = Table("Figure", "Saves on", "Dies", "Loses", "Is left", box=None)
    for each in answer["victims"]:
        states = ", ".join(f"{name} {percent(Fraction(chance))}" for name, chance in each["effects"].items())
        loss = f"{float(Fraction(each['mean'])):.1f} hp"
        table.add_row(each["name"], str(each["save"] or "no save"), percent(Fraction(each["kill"])), loss, states)
    console.print(table)
