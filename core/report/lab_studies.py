"""A worked study's results, as the Markdown that the docs hold."""

from collections.abc import Iterator, Mapping

from outflank.core.play.lab.tally import Contrast, Measure
from outflank.core.play.lab.trial import Trial
from outflank.core.report.findings import Unit, fights_of, reading, share, tactics_of

_HEADINGS = ("wins", "change, in points", "a death", "rounds", "change", "attack rolls", "dice")


def _changed(contrast: Contrast, measure: Measure, unit: Unit) -> str:
    return reading(contrast.difference(measure), unit, difference=True) + " (noise)" * (not contrast.clear(measure))


def _rows(heading: str, trial: Trial) -> Iterator[tuple[str, ...]]:
    yield heading, *_HEADINGS
    yield ("---",) * (1 + len(_HEADINGS))
    for variant, tally, contrast in zip(trial.variants, trial.tallies, trial.contrasts, strict=True):
        other = tally is not trial.tally
        yield (
            variant.name,
            reading(tally.wins(trial.party), "chance"),
            _changed(contrast, "wins", "points") if other else "",
            share(tally.death),
            f"{tally.rounds.mean.value:.1f}",
            _changed(contrast, "rounds", "number") if other else "",
            f"{tally.attacks.mean.value:.0f}",
            f"{tally.rolled.mean.value:.0f}",
        )


def study_markdown(title: str, trials: Mapping[str, Trial]) -> str:
    tables = ["\n".join(f"| {' | '.join(row)} |" for row in _rows(*part)) for part in trials.items()]
    first = next(iter(trials.values()))
    basis = f"{fights_of(first.done)} a row, seed {first.seed}. Tactics: {tactics_of(first.battle)}."
    return "\n\n".join((f"## {title}", *tables, basis)) + "\n"
