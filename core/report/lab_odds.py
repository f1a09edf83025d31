"""How deadly one encounter is, in a sentence and in charts."""

from collections import Counter
from typing import NamedTuple

from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.lab.estimates import FEW, chance
from outflank.core.play.lab.tally import Tally
from outflank.core.play.lab.trial import Trial
from outflank.core.report.findings import Bar, Chart, Findings, basis_of, exactly, fights_of, share
from outflank.core.report.left_out import with_left_out
from outflank.core.report.rules import rule_named
from outflank.core.rules.rulesets import rulebook

_ALIVE = ("fled", "escaped", "surrendered", "defenseless", "charmed")


class LabVerdict(NamedTuple):
    """The gist of a run, for paper. Chances run from 0 to 1."""

    sentence: str
    basis: str  # the fights, the rules and the tactics, in a sentence
    fights: int
    party: str
    wins: dict[str, float]  # by side
    draws: float
    death: float  # of anyone in the party
    wipe: float
    rounds: float
    dies: dict[int, float]  # by figure id


def _judgement(tally: Tally, party: str) -> str:
    wins, draws, death = tally.wins(party).value, tally.wins(None).value, tally.death.value
    judgements = (
        (tally.fights < FEW, "Too early to say"),
        (draws > 0.5, "Mostly a stand-off"),
        (wins < 0.1, "All but hopeless"),
        (wins < 0.4, "Likely to be lost"),
        (wins <= 0.6, "Could go either way"),
        (death >= 0.5, "Winnable, at a price"),
        (death >= 0.1 or wins < 0.9, "Favourable, but not safe"),
    )
    return next((words for holds, words in judgements if holds), "Fairly safe")


def sentence_of(trial: Trial) -> str:
    tally = trial.tally
    death, wipe = share(tally.death), share(tally.wipe)
    sentence = (
        f"{_judgement(tally, trial.party)}: {share(tally.wins(trial.party))} of fights go to "
        f"{titled(trial.party)}, with a death on that side in {death} and a wipe in {wipe}."
    )
    return with_left_out(sentence, trial.battle)


def _fighters(trial: Trial) -> list[Figure]:
    """Those who begin in the fight, or come to grief in any, with the party first."""
    drawn_in = {id for id, _ in trial.tally.fates}
    figures = (each for each in trial.battle.figures if each.standing and (not each.waiting or each.id in drawn_in))
    return sorted(figures, key=lambda each: each.side != trial.party)


def verdict_of(trial: Trial) -> LabVerdict:
    tally = trial.tally
    return LabVerdict(
        sentence=sentence_of(trial),
        basis=basis_of(trial.battle, fights_of(trial.done)),
        fights=trial.done,
        party=trial.party,
        wins={side: tally.wins(side).value for side in trial.battle.sides},
        draws=tally.wins(None).value,
        death=tally.death.value,
        wipe=tally.wipe.value,
        rounds=tally.rounds.mean.value,
        dies={each.id: tally.fates[each.id, "down"] / trial.done for each in _fighters(trial)},
    )


def _survival(tally: Tally, figure: Figure) -> Bar:
    counts = ((fate, tally.fates[figure.id, fate]) for fate in _ALIVE)
    ends = (f"{fate} in {share(chance(count, tally.fights))}" for fate, count in counts if count)
    return Bar(figure.name, tally.survival(figure.id), figure.side, titled(", ".join(ends)))


def _damage(trial: Trial) -> list[Bar]:
    figures, book = {each.id: each for each in trial.battle.figures}, rulebook(trial.battle.rules)
    sources: Counter[tuple[str, str | None]] = Counter()
    for source, amount in trial.tally.damage.items():
        if isinstance(source, str):
            rule = rule_named(book, source)
            sources[rule.title if rule else source, None] += amount
        elif source in figures:
            sources[figures[source].name, figures[source].side] += amount
    return [Bar(name, exactly(amount / trial.done), side) for (name, side), amount in sources.most_common()]


def odds_findings(trial: Trial) -> Findings:
    tally, battle, party = trial.tally, trial.battle, titled(trial.party)
    fighting = {each.side for each in _fighters(trial)}
    winners = [
        Bar(titled(side), tally.wins(side), side) for side in battle.sides if side in fighting or tally.winners[side]
    ]
    draws = [Bar("A draw", tally.wins(None))] if tally.winners[None] else []
    losses = [Bar("Anyone dies", tally.death, trial.party), Bar("All die", tally.wipe, trial.party)]
    rounds = range(min(tally.lengths), max(tally.lengths) + 1)
    lengths = [Bar(str(number), chance(tally.lengths[number], tally.fights)) for number in rounds]
    means = {"Rounds": tally.rounds, "Attack rolls": tally.attacks, "Dice": tally.rolled}
    return Findings(
        sentence_of(trial),
        basis_of(battle, fights_of(trial.done)),
        [
            Chart("Who wins", "chance", winners + draws),
            Chart(f"Deaths in {party}", "chance", losses),
            Chart("Who survives", "chance", [_survival(tally, each) for each in _fighters(trial)]),
            Chart("Rounds fought", "chance", lengths, "columns", aside=f"{tally.rounds.mean.value:.1f} on average"),
            Chart("Damage dealt in a fight, by source", "number", _damage(trial)),
            Chart("Mean of a fight", "number", [Bar(name, sums.mean) for name, sums in means.items()], "numbers"),
        ],
    )
