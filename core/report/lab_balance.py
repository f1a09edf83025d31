"""The answer to how many of a monster a fight should have."""

from outflank.core.english import listed
from outflank.core.model.battle import titled
from outflank.core.play.lab.balance import Balance
from outflank.core.report.findings import Bar, Chart, Findings, TableRow, basis_of, fights_of, reading, share
from outflank.core.report.left_out import with_left_out

NEAR = 0.1  # of a half, for a fight to be called even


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


def balance_findings(search: Balance) -> Findings:
    party, name = titled(search.party), search.kind.name
    table, wins, deaths = [TableRow((name, "Wins", "A death", "Fights"))], [], []
    for count in search.tried:
        tally = search.trials[count].tally
        (won, death), fights = search.wins_and_death(count), fights_of(tally.fights)
        label = f"{count} (now)" if count == search.present else str(count)
        cells = (label, reading(won, "chance"), reading(death, "chance"), f"{tally.fights:,}")
        table.append(TableRow(cells, faint=search.settled and count != search.answer))
        wins.append(Bar(str(count), won, search.party, fights))
        deaths.append(Bar(str(count), death, search.party, fights))
    charts = [
        Chart(f"Wins for {party}, by the number of {name}", "chance", wins, "curve", 0.5 if not search.limit else None),
        Chart(f"A death in {party}, by the number of {name}", "chance", deaths, "curve", search.limit),
    ]
    basis = basis_of(search.start.battle, f"Up to {fights_of(search.fights)} for each number,")
    if search.settled and any(search.measure(each).holds(search.target) for each in search.bracket if each is not None):
        basis = "The answer is within the noise of the next number. " * bool(search.limit) + basis
    return Findings(
        with_left_out(_sentence(search), search.start.battle), basis, charts[:: -1 if search.limit else 1], table
    )
