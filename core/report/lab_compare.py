"""Variants side by side, and what each packet is worth."""

from collections.abc import Callable
from typing import NamedTuple

from outflank.core.engine.packet import Packet
from outflank.core.english import listed
from outflank.core.model.battle import titled
from outflank.core.play.lab.estimates import FEW, Estimate, chance
from outflank.core.play.lab.tally import Contrast, Tally
from outflank.core.play.lab.trial import Trial
from outflank.core.play.lab.variants import name_without, packets_of
from outflank.core.report.findings import (
    Bar,
    Chart,
    Findings,
    TableRow,
    Unit,
    basis_of,
    change,
    exactly,
    fights_of,
    reading,
    share,
)
from outflank.core.report.left_out import with_left_out

NOISE, EARLY = "Within the noise", "Too early to say."
OFTEN = 0.5  # times a fight
SHARP = 0.05  # the widest interval, either way, on which to advise dropping a packet


class _Measure(NamedTuple):
    name: str
    unit: Unit
    of: Callable[[Contrast], Estimate]


def _measures(trial: Trial) -> list[_Measure]:
    party = titled(trial.party)
    return [
        _Measure(f"wins for {party}, in points", "points", lambda contrast: contrast.wins),
        _Measure(f"the risk of a death in {party}, in points", "points", lambda contrast: contrast.death),
        _Measure("rounds", "number", lambda contrast: contrast.rounds),
    ]


def _difference(label: str, contrast: Contrast, estimate: Estimate, side: str) -> Bar:
    clear = contrast.clear(estimate)
    return Bar(label, estimate, side, "" if clear else NOISE, not clear)


def moves(contrast: Contrast) -> str:
    """What, if anything, a variant changes by more than luck would."""
    if contrast.clear(contrast.wins):
        return "More wins" if contrast.wins.value > 0 else "Fewer wins"
    if contrast.clear(contrast.death):
        return "More deaths" if contrast.death.value > 0 else "Fewer deaths"
    if contrast.clear(contrast.rounds):
        return "Longer" if contrast.rounds.value > 0 else "Shorter"
    return NOISE


def _basis(trial: Trial) -> str:
    return basis_of(trial.battle, f"{fights_of(trial.done)} of each on the same seeds,")


def _compared(trial: Trial) -> str:
    if trial.done < FEW:
        return EARLY
    party, others = titled(trial.party), range(1, len(trial.variants))
    clear = [number for number in others if trial.contrasts[number].clear(trial.contrasts[number].wins)]
    base = share(trial.tally.wins(trial.party))
    if not clear:
        return f"{base} of fights go to {party} as it stands, and no variant moves that beyond the noise."
    clear.sort(key=lambda number: -trial.contrasts[number].wins.value)
    ends = [
        f"{share(trial.tallies[number].wins(trial.party))} for “{trial.variants[number].name}”"
        for number in dict.fromkeys((clear[0], clear[-1]))
    ]
    return f"{base} of fights go to {party} as it stands, against {listed(ends)}."


def compare_findings(trial: Trial) -> Findings:
    names, party = [variant.name for variant in trial.variants], trial.party
    table = [TableRow(("Variant", "Wins", "A death", "Rounds", "Difference"))]
    for number, (name, tally, contrast) in enumerate(zip(names, trial.tallies, trial.contrasts, strict=True)):
        wins, rounds, verdict = tally.wins(party), tally.rounds.mean, moves(contrast) if number else ""
        note = f"{name}: wins {reading(wins, 'chance')}, a death {reading(tally.death, 'chance')}"
        cells = (name, share(wins), share(tally.death), f"{rounds.value:.1f}", verdict)
        table.append(TableRow(cells, f"{note}, {reading(rounds, 'number')} rounds.", verdict == NOISE))

    def plain(title: str, unit: Unit, of: Callable[[Tally], Estimate]) -> Chart:
        bars = [Bar(name, of(tally)) for name, tally in zip(names, trial.tallies, strict=True)]
        return Chart(title, unit, bars, "numbers")

    pairs = list(zip(names, trial.contrasts, strict=True))[1:]
    charts = [
        Chart(
            f"Change in {what}", unit, [_difference(name, each, of(each), party) for name, each in pairs], "differences"
        )
        for what, unit, of in _measures(trial)
    ]
    charts += [
        plain(f"Wins for {titled(party)}", "chance", lambda tally: tally.wins(party)),
        plain(f"A death in {titled(party)}", "chance", lambda tally: tally.death),
        plain("Rounds", "number", lambda tally: tally.rounds.mean),
    ]
    return Findings(with_left_out(_compared(trial), trial.battle), _basis(trial), charts, table)


class _PacketEffect(NamedTuple):
    """How often one packet is used, and what leaving it out changes."""

    packet: Packet
    fires: float  # times a fight
    dice: float  # of its own, a round
    net_dice: float | None  # all the dice of a round with it, less those without
    without: Contrast | None  # None for one that cannot be left out

    @property
    def verdict(self) -> str:
        if self.without is None:
            return "Needed"
        if self.without.clear(self.without.wins) or self.without.clear(self.without.death):
            return "Changes the odds"
        if self.without.clear(self.without.rounds):
            return "Shortens fights" if self.without.rounds.value > 0 else "Lengthens fights"
        return NOISE if self.fires or self.dice else "Never comes up"

    @property
    def idle(self) -> bool:
        return self.without is not None and moves(self.without) == NOISE

    @property
    def wasteful(self) -> bool:
        """Whether the packet takes time to no effect, after enough fights that any great effect would have shown."""
        return self.without is not None and self.idle and self.fires >= OFTEN and self.without.wins.margin <= SHARP


def _packet_effects(trial: Trial) -> list[_PacketEffect]:
    battle, numbers = trial.battle, {variant.name: number for number, variant in enumerate(trial.variants)}

    def a_round(tally: Tally, dice: int) -> float:
        return dice / max(1, tally.rounds.total - tally.fights * max(0, battle.round - 1))

    found, base = [], trial.tally
    for packet in packets_of(battle.rules):
        effect = _PacketEffect(
            packet, base.fired[packet.id] / base.fights, a_round(base, base.dice[packet.id]), None, None
        )
        if number := numbers.get(name_without(packet)):
            other = trial.tallies[number]
            net = a_round(base, base.rolled.total) - a_round(other, other.rolled.total)
            effect = effect._replace(net_dice=net, without=trial.contrasts[number])
        found.append(effect)
    return sorted(found, key=lambda each: each.without is None)


def _packets_sentence(trial: Trial, effects: list[_PacketEffect]) -> str:
    if trial.done < FEW:
        return EARLY
    shifts = {each.packet.title: each.without.wins for each in effects if each.without and not each.idle}
    most = max(shifts, key=lambda title: abs(shifts[title].value), default=None)
    lead = "No packet changes who wins by more than chance would."
    if most and not shifts[most].holds(0):
        points = -100 * shifts[most].value
        way = f"{'adds' if points > 0 else 'costs'} {abs(points):.0f} points"
        lead = f"{most} matters most: it {way} {'to' if points > 0 else 'of'} the wins for {titled(trial.party)}."
    idle = sorted((each for each in effects if each.wasteful), key=lambda each: -each.fires)
    names = listed([each.packet.title for each in idle[:3]])
    return lead + f" You could drop {names}: often used, to no effect that shows." * bool(idle)


def matters_findings(trial: Trial) -> Findings:
    """What each packet is worth, from a trial whose variants each leave one out."""
    effects = _packet_effects(trial)
    table = [TableRow(("Packet", "Fires\na fight", "Dice\na round", "Wins", "Verdict"))]
    for each in effects:
        often = share(chance(trial.tally.fired_in[each.packet.id], trial.done))
        note = f"{each.packet.title} fires in {often} of fights, and rolls {each.dice:.2f} dice a round itself."
        if each.net_dice is not None:
            more = "more" if each.net_dice >= 0 else "fewer"
            note += f" With all that follows from it, a round has {abs(each.net_dice):.2f} {more} dice."
        wins = change(-100 * each.without.wins.value) if each.without else ""
        cells = (each.packet.title, f"{each.fires:.1f}", f"{each.dice:.1f}", wins, each.verdict)
        table.append(TableRow(cells, note, each.idle))
    pairs = [(each.packet.title, each.without) for each in effects if each.without]
    charts = [
        Chart(
            f"What it adds to {what}",
            unit,
            [_difference(title, without, of(without).times(-1), trial.party) for title, without in pairs],
            "differences",
        )
        for what, unit, of in _measures(trial)
    ]
    counts: dict[str, list[float | None]] = {
        "Fires a fight": [each.fires for each in effects],
        "Its own dice a round": [each.dice for each in effects],
        "Dice a round with it, less without": [each.net_dice for each in effects],
    }
    for title, values in counts.items():
        named = zip((each.packet.title for each in effects), values, strict=True)
        bars = [Bar(name, exactly(value)) for name, value in named if value is not None]
        charts.append(Chart(title, "number", bars, "numbers"))
    return Findings(with_left_out(_packets_sentence(trial, effects), trial.battle), _basis(trial), charts, table)
