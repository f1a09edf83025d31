"""The answer to how many of a monster a fight should have."""

from outflank.core.english import listed
from outflank.core.model.battle import titled
from outflank.core.play.lab.balance import NEAR, Balance
from outflank.core.report.findings import (
    Bar,
    Cell,
    Chart,
    Findings,
    Table,
    TableRow,
    basis_of,
    chance_cell,
    count_cell,
    exactly,
    fights_of,
    reading,
    share,
)
from outflank.core.report.left_out import with_left_out


def _sentence(search: Balance) -> str:
    party, (few, many), answer = titled(search.party), search.bracket, search.answer

    def some(count: int) -> str:
        return f"{count} × {search.kind.name}"

    def at(count: int) -> str:
        return share(search.measure(count))

    if not search.settled:
        bounds = ((few, "is not too many"), (many, "is too many"))
        return f"So far, {listed([f'{some(count)} {words}' for count, words in bounds if count is not None])}."
    if search.limit is None:
        assert answer is not None
        even = abs(search.measure(answer).value - 0.5) <= NEAR
        lead = (
            f"{some(answer)} makes it about even" if even else f"No number makes it even, and {some(answer)} is nearest"
        )
        other = next((count for count in (few, many) if count not in (None, answer)), None)
        beside = "" if other is None else f", against {at(other)} with {other}"
        return f"{lead}: {at(answer)} of fights go to {party}{beside}."
    risk = f"the risk of a death in {party}"
    if few is None:
        assert many is not None
        return f"No number holds {risk} to {search.limit:.0%}: it is {at(many)} even with {some(many)}."
    beyond = "and the search goes no higher" if many is None else f"against {at(many)} with {many}"
    return f"{some(few)} is the most that holds {risk} to {search.limit:.0%}: it is {at(few)}, {beyond}."


def _verdict(search: Balance, count: int) -> tuple[str, str]:
    """A few words on one number, and a sentence on why it has had no more fights."""
    many, fights = search.bracket[1], search.trials[count].done
    too_many = many is not None and count >= many
    words = "Too many" if too_many else "Too few" if search.limit is None else "Few enough"
    if count not in search.bracket:
        return words, "Stopped, since another number is nearer."
    if not search.settled:
        return "…", ""
    if search.is_even(count):
        return "About even", f"Stopped, since the wins are within {100 * NEAR:.0f} points of a half."
    why = "Stopped, since the answer is clear."
    if count in search.in_doubt and fights >= search.fights:
        why = "It had all its fights, and the answer is still in doubt."
    if search.limit is None and count == search.answer:
        return "Nearest to even", why
    return "Within the noise" if search.measure(count).holds(search.target) else words, why


def balance_findings(search: Balance) -> Findings:
    party, name = titled(search.party), search.kind.name
    rows, wins, deaths = [], [], []
    for count in search.tried:
        tally, (verdict, why) = search.trials[count].tally, _verdict(search, count)
        won, death, fights = tally.wins(search.party), tally.death, fights_of(tally.fights)
        label = Cell(f"{count} (now)" if count == search.present else str(count), exactly(count))
        cells = label, chance_cell(won), chance_cell(death), count_cell(tally.fights), Cell(verdict)
        note = f"Wins {reading(won, 'chance')}, a death {reading(death, 'chance')}. {why}"
        answer = search.settled and count == search.answer
        rows.append(TableRow(cells, note, faint=search.settled and not answer, bold=answer))
        wins.append(Bar(str(count), won, search.party, fights))
        deaths.append(Bar(str(count), death, search.party, fights))
    charts = [
        Chart(f"Wins for {party}, by the number of {name}", "chance", wins, "curve", 0.5 if not search.limit else None),
        Chart(f"A death in {party}, by the number of {name}", "chance", deaths, "curve", search.limit),
    ]
    basis = basis_of(search.start.battle, f"Up to {fights_of(search.fights)} for each number,")
    if search.settled and len(search.in_doubt) > (search.limit is None):
        basis = f"The answer is within the noise of the next number. {basis}"
    table = Table((name, "Wins", "A death", "Fights", "Verdict"), rows)
    return Findings(
        with_left_out(_sentence(search), search.start.battle), basis, charts[:: -1 if search.limit else 1], table
    )
