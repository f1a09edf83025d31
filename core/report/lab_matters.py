"""What each packet of rules is worth, and what it costs."""

from typing import NamedTuple

from outflank.core.engine.packet import Packet
from outflank.core.english import listed
from outflank.core.model.battle import titled
from outflank.core.play.lab.comparison import Comparison
from outflank.core.play.lab.estimates import FEW
from outflank.core.play.lab.tally import MEASURES, Tally
from outflank.core.play.lab.variants import name_without, packets_of
from outflank.core.report.findings import (
    Bar,
    Cell,
    Chart,
    Findings,
    Table,
    TableRow,
    change,
    count_cell,
    exactly,
    share,
)
from outflank.core.report.lab_compare import (
    EARLY,
    NOISE,
    RUNNING,
    comparison_basis,
    difference_charts,
    fights_chart,
    why_stopped,
)
from outflank.core.report.left_out import with_left_out

OFTEN = 0.5  # times a fight
SHARP = 0.05  # how well a packet's effect on a chance must be known, either way, to stop early or to advise dropping it
_NEVER = "Never comes up"


class _PacketEffect(NamedTuple):
    """How often one packet is used, and which variant leaves it out."""

    packet: Packet
    fires: float  # times a fight
    dice: float  # of its own, a round
    net_dice: float | None  # all the dice of a round with it, less those without
    variant: int  # 0 for a packet that cannot be left out


def _effects(trial: Comparison) -> list[_PacketEffect]:
    battle, numbers = trial.battle, {variant.name: number for number, variant in enumerate(trial.variants)}

    def a_round(tally: Tally, dice: int) -> float:
        return dice / max(1, tally.rounds.total - tally.fights * max(0, battle.round - 1))

    found, base = [], trial.tally
    for packet in packets_of(battle.rules):
        other = trial.tallies[variant := numbers.get(name_without(packet), 0)]
        net = a_round(base, base.rolled.total) - a_round(other, other.rolled.total) if variant else None
        fires, dice = base.fired[packet.id] / base.fights, a_round(base, base.dice[packet.id])
        found.append(_PacketEffect(packet, fires, dice, net, variant))
    return sorted(found, key=lambda each: not each.variant)


def _verdict(trial: Comparison, effect: _PacketEffect) -> str:
    without = trial.contrasts[effect.variant]
    if effect.variant not in trial.stops:
        return RUNNING if effect.variant else "Needed"
    if without.clear("wins") or without.clear("death"):
        return "Changes the odds"
    if without.clear("rounds"):
        return "Shortens fights" if without.difference("rounds").value > 0 else "Lengthens fights"
    return NOISE if effect.fires or effect.dice else _NEVER


def _is_wasteful(trial: Comparison, effect: _PacketEffect) -> bool:
    """Whether a packet takes time to no effect, after enough fights that any great effect would have shown."""
    without = trial.contrasts[effect.variant]
    idle = effect.variant in trial.stops and not any(map(without.clear, MEASURES))
    return idle and effect.fires >= OFTEN and without.difference("wins").margin <= SHARP


def _sentence(trial: Comparison, effects: list[_PacketEffect]) -> str:
    if trial.done < FEW:
        return EARLY
    contrasts = ((each.packet.title, trial.contrasts[each.variant]) for each in effects)
    gains = {title: without.difference("wins").times(-100) for title, without in contrasts if without.clear("wins")}
    lead = f"{'So far, no' if trial.left else 'No'} packet changes who wins by more than chance would."
    if most := max(gains, key=lambda title: abs(gains[title].value), default=None):
        gain = gains[most]
        low, high = sorted((abs(gain.low), abs(gain.high)))
        way, to = ("adds", "to") if gain.value > 0 else ("costs", "of")
        lead = f"{most} matters most: it {way} {low:.0f}–{high:.0f} points {to} the wins for {titled(trial.party)}."
    idle = sorted((each for each in effects if _is_wasteful(trial, each)), key=lambda each: -each.fires)
    names = listed([each.packet.title for each in idle[:3]])
    return lead + f" You could drop {names}: often used, to no effect that shows." * bool(idle)


def _row(trial: Comparison, effect: _PacketEffect) -> TableRow:
    title, verdict = effect.packet.title, _verdict(trial, effect)
    often = share(trial.tally.chance(trial.tally.fired_in[effect.packet.id]))
    note = f"{title} fires in {often} of fights, and rolls {effect.dice:.2f} dice a round itself."
    wins = fights = Cell("")
    if effect.net_dice is not None:
        net = f"{abs(effect.net_dice):.2f} {'more' if effect.net_dice >= 0 else 'fewer'}"
        note += f" With all that follows from it, a round has {net} dice. {why_stopped(trial, effect.variant)}"
        gain = trial.contrasts[effect.variant].difference("wins").times(-1)
        wins, fights = Cell(change(100 * gain.value), gain), count_cell(trial.tallies[effect.variant].fights)
    costs = (Cell(f"{each:.1f}", exactly(each)) for each in (effect.fires, effect.dice))
    cells = Cell(title), *costs, wins, fights, Cell(verdict)
    return TableRow(cells, note, faint=verdict in (NOISE, _NEVER), variant=effect.variant)


def matters_findings(trial: Comparison) -> Findings:
    """What each packet is worth, from a comparison whose variants each leave one out."""
    effects = _effects(trial)
    pairs = [(each.packet.title, trial.contrasts[each.variant]) for each in effects if each.variant]
    charts = difference_charts(trial, "What it adds to", pairs, sign=-1)
    counts: dict[str, list[float | None]] = {
        "Fires a fight": [each.fires for each in effects],
        "Its own dice a round": [each.dice for each in effects],
        "Dice a round with it, less without": [each.net_dice for each in effects],
    }
    for title, values in counts.items():
        named = zip((each.packet.title for each in effects), values, strict=True)
        bars = [Bar(name, exactly(value)) for name, value in named if value is not None]
        charts.append(Chart(title, "number", bars, "numbers"))
    headings = "Packet", "Fires\na fight", "Dice\na round", "Wins", "Fights", "Verdict"
    return Findings(
        with_left_out(_sentence(trial, effects), trial.battle),
        comparison_basis(trial),
        [*charts, fights_chart(trial)],
        Table(headings, [_row(trial, each) for each in effects]),
    )
