"""How deadly each room of a level is, in a sentence and a table."""

from outflank.core.english import counted, kinds_counted, listed
from outflank.core.model.battle import titled
from outflank.core.play.lab.ratings import LOOKS, Rating, RoomSurvey
from outflank.core.report.findings import (
    Bar,
    Cell,
    Chart,
    Findings,
    Table,
    TableRow,
    chance_cell,
    count_cell,
    exactly,
    fights_of,
    share,
)

MOST_NAMED = 3
_DANGERS = ("deadly", "even", "risky", "easy")
_WON = ("risky", "easy")


def worst_first(survey: RoomSurvey) -> list[Rating]:
    """The ratings so far, by their verdicts. Rooms that the party usually wins go by deaths, and the rest by wins."""

    def place(rating: Rating) -> tuple[float, ...]:
        wins, death = rating.wins.value, -rating.death.value
        return _DANGERS.index(rating.danger), *((death, wins) if rating.danger in _WON else (wins, death))

    return sorted(survey.ratings().values(), key=place)


def gist(rating: Rating) -> str:
    """A verdict with the chance that it rests on, in a few words."""
    chance = f"a death {share(rating.death)}" if rating.danger == "risky" else f"wins {share(rating.wins)}"
    return f"{titled(rating.danger)}: {chance}"


def _sentence(ratings: list[Rating], so_far: bool) -> str:
    if not ratings:
        return "Fighting…"
    worst, deadly = ratings[0], [titled(each.group) for each in ratings if each.danger == "deadly"]
    if len(deadly) > 1:
        return f"{listed(deadly) if len(deadly) <= MOST_NAMED else counted(len(deadly), 'room')} are deadly."
    verdict = "deadly" if deadly else "the hardest" + " so far" * so_far
    cost = f", with a death in {share(worst.death)}" * (worst.danger in _WON)
    return f"{titled(worst.group)} is {verdict}: the party wins {share(worst.wins)} of fights there{cost}."


def _why_stopped(rating: Rating) -> str:
    if not rating.final:
        return ""
    return (
        "Stopped, since the verdict is clear."
        if rating.clear
        else "It had all its fights, and is near another verdict."
    )


def _row(survey: RoomSurvey, rating: Rating) -> TableRow:
    figures = survey.moment.battle.figures
    within = kinds_counted(each.name for each in figures if each.group_name == rating.group and each.fit)
    doubt = "" if rating.final and rating.clear else "?" if rating.final else "…"
    verdict = Cell(titled(rating.danger) + doubt, rank=_DANGERS.index(rating.danger))
    chances = map(chance_cell, (rating.wins, rating.death, rating.wipe))
    cells = Cell(titled(rating.group)), *chances, count_cell(rating.fights), verdict
    return TableRow(cells, f"{within}. {_why_stopped(rating)}")


def rooms_findings(survey: RoomSurvey) -> Findings:
    ratings = worst_first(survey)
    rows, rated = [_row(survey, each) for each in ratings], {each.group for each in ratings}
    for name in (each for each in survey.groups if each not in rated):
        why = titled(survey.refusals.get(name, ""))
        verdict = Cell("Not rated" if why else "…", rank=len(_DANGERS))
        rows.append(TableRow((Cell(titled(name)), *[Cell("")] * 4, verdict), why, faint=True))
    rules = survey.moment.battle.rules.title
    basis = f"Up to {fights_of(LOOKS.most)} in each room, alone, against the party as it stands, under {rules}."
    measures = {"The party wins": "wins", "Anyone in it dies": "death", "All of it dies": "wipe"}
    charts = [
        Chart(title, "chance", [Bar(titled(each.group), getattr(each, field)) for each in ratings], "numbers")
        for title, field in measures.items()
    ]
    counts = [Bar(titled(each.group), exactly(each.fights), note=_why_stopped(each)) for each in ratings]
    return Findings(
        _sentence(ratings, len(ratings) + len(survey.refusals) < len(survey.groups)),
        basis * bool(ratings),
        [*charts, Chart("Fights", "number", counts, "numbers")],
        Table(("Room", "Wins", "A death", "All die", "Fights", "Verdict"), rows),
    )
