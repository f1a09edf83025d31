"""Variants side by side."""

from collections.abc import Callable, Sequence

from outflank.core.english import listed
from outflank.core.model.battle import titled
from outflank.core.play.lab.comparison import Comparison, Stop
from outflank.core.play.lab.estimates import FEW, Estimate
from outflank.core.play.lab.tally import Contrast, Measure, Tally
from outflank.core.report.findings import (
    Bar,
    Cell,
    Chart,
    Findings,
    Table,
    TableRow,
    Unit,
    basis_of,
    chance_cell,
    count_cell,
    exactly,
    fights_of,
    reading,
    share,
)
from outflank.core.report.left_out import with_left_out

NOISE, SAME, EARLY, RUNNING = "Within the noise", "Much the same", "Too early to say.", "…"
_MOVES: dict[Measure, tuple[str, str]] = {
    "wins": ("Fewer wins", "More wins"),
    "death": ("Fewer deaths", "More deaths"),
    "rounds": ("Shorter", "Longer"),
}
# From the best for the party to the worst.
_VERDICTS = (
    *("More wins", "Fewer deaths", "Shorter", SAME, "", RUNNING),
    *(NOISE, "Longer", "More deaths", "Fewer wins"),
)


def difference_charts(trial: Comparison, lead: str, rows: Sequence[tuple[str, Contrast]], sign: int = 1) -> list[Chart]:
    """A chart of each measure, with a bar for each row. A `sign` of −1 gives the baseline less the variant."""
    party = titled(trial.party)
    measures: dict[Measure, tuple[str, Unit]] = {
        "wins": (f"wins for {party}, in points", "points"),
        "death": (f"the risk of a death in {party}, in points", "points"),
        "rounds": ("rounds", "number"),
    }

    def bar(label: str, contrast: Contrast, measure: Measure) -> Bar:
        noise = not contrast.clear(measure)
        return Bar(label, contrast.difference(measure).times(sign), trial.party, NOISE * noise, noise)

    return [
        Chart(f"{lead} {words}", unit, [bar(label, contrast, measure) for label, contrast in rows], "differences")
        for measure, (words, unit) in measures.items()
    ]


def why_stopped(trial: Comparison, variant: int) -> str:
    """Why a variant has had no more fights, in a sentence; empty if it is to have more."""
    return {
        Stop.CLEAR: "Stopped, since the difference is clear.",
        Stop.CLOSE: f"Stopped, since neither wins nor deaths change by more than {100 * trial.close:.0f} points.",
        Stop.LIMIT: "It had all its fights, and a difference that matters is neither shown nor ruled out.",
        None: "",
    }[trial.stops.get(variant)]


def fights_chart(trial: Comparison) -> Chart:
    bars = [
        Bar(variant.name, exactly(trial.tallies[number].fights), note=why_stopped(trial, number))
        for number, variant in enumerate(trial.variants)
    ]
    return Chart("Fights", "number", bars, "numbers")


def comparison_basis(trial: Comparison) -> str:
    return basis_of(trial.battle, f"Up to {fights_of(trial.fights)} of each on the same seeds,")


def _verdict(trial: Comparison, variant: int) -> str:
    """What, if anything, a variant changes by more than luck would."""
    if variant not in trial.stops:
        return RUNNING if variant else ""
    contrast = trial.contrasts[variant]
    for measure, words in _MOVES.items():
        if contrast.clear(measure):
            return words[contrast.difference(measure).value > 0]
    return SAME if trial.stops[variant] is Stop.CLOSE else NOISE


def _sentence(trial: Comparison) -> str:
    if trial.done < FEW:
        return EARLY
    lead = f"{share(trial.tally.wins(trial.party))} of fights go to {titled(trial.party)} as it stands"
    clear = {n: each.difference("wins").value for n, each in enumerate(trial.contrasts) if each.clear("wins")}
    if not clear:
        return f"{lead}, and {'so far ' * bool(trial.left)}no variant moves that beyond the noise."
    best, worst = max(clear, key=clear.__getitem__), min(clear, key=clear.__getitem__)
    ends = [
        f"{share(trial.tallies[number].wins(trial.party))} for “{trial.variants[number].name}”"
        for number in [best] * (clear[best] > 0) + [worst] * (clear[worst] < 0)
    ]
    return f"{lead}, against {listed(ends)}."


def _row(trial: Comparison, variant: int) -> TableRow:
    name, tally, verdict = trial.variants[variant].name, trial.tallies[variant], _verdict(trial, variant)
    wins, death, rounds = tally.wins(trial.party), tally.death, tally.length
    cells = (
        *(Cell(name), chance_cell(wins), chance_cell(death), Cell(f"{rounds.value:.1f}", rounds)),
        *(count_cell(tally.fights), Cell(verdict, rank=_VERDICTS.index(verdict))),
    )
    odds = f"wins {reading(wins, 'chance')}, a death {reading(death, 'chance')}, {reading(rounds, 'number')} rounds"
    note = f"{name}: {odds}. {why_stopped(trial, variant)}"
    return TableRow(cells, note, faint=verdict in (NOISE, SAME), bold=not variant, variant=variant)


def compare_findings(trial: Comparison) -> Findings:
    names, party = [variant.name for variant in trial.variants], trial.party

    def plain(title: str, unit: Unit, of: Callable[[Tally], Estimate]) -> Chart:
        bars = [Bar(name, of(tally)) for name, tally in zip(names, trial.tallies, strict=True)]
        return Chart(title, unit, bars, "numbers")

    charts = [
        *difference_charts(trial, "Change in", list(zip(names, trial.contrasts, strict=True))[1:]),
        plain(f"Wins for {titled(party)}", "chance", lambda tally: tally.wins(party)),
        plain(f"A death in {titled(party)}", "chance", lambda tally: tally.death),
        plain("Rounds", "number", lambda tally: tally.length),
        fights_chart(trial),
    ]
    rows = [_row(trial, variant) for variant in range(len(names))]
    table = Table(("Variant", "Wins", "A death", "Rounds", "Fights", "Verdict"), rows)
    return Findings(with_left_out(_sentence(trial), trial.battle), comparison_basis(trial), charts, table)
