"""How deadly each room of a level is, in a sentence and a table."""

from outflank.core.english import counted, kinds_counted, listed
from outflank.core.model.battle import titled
from outflank.core.play.lab.rooms import Rating, RoomSurvey
from outflank.core.report.findings import Bar, Chart, Findings, TableRow, fights_of, share

MOST_NAMED = 3


def worst_first(survey: RoomSurvey) -> list[Rating]:
    """The ratings so far, by the chance of winning and then by the chance of a death."""
    return sorted(survey.ratings().values(), key=lambda each: (each.wins.value, -each.death.value))


def _sentence(ratings: list[Rating], so_far: bool) -> str:
    if not ratings:
        return "Fighting…"
    worst, deadly = ratings[0], [titled(each.group) for each in ratings if each.danger == "deadly"]
    if len(deadly) > 1:
        return f"{listed(deadly) if len(deadly) <= MOST_NAMED else counted(len(deadly), 'room')} are deadly."
    verdict = "deadly" if deadly else "the hardest" + " so far" * so_far
    return f"{titled(worst.group)} is {verdict}: the party wins {share(worst.wins)} of fights there."


def rooms_findings(survey: RoomSurvey) -> Findings:
    battle, ratings = survey.moment.battle, worst_first(survey)
    table = [TableRow(("Room", "", "Wins", "A death", "All die"))]
    for each in ratings:
        within = kinds_counted(one.name for one in battle.figures if one.group_name == each.group and one.fit)
        cells = titled(each.group), each.danger, share(each.wins), share(each.death), share(each.wipe)
        table.append(TableRow(cells, f"{within}. {fights_of(each.fights)}."))
    rated = {each.group for each in ratings}
    for name in (each for each in survey.groups if each not in rated):
        why = titled(survey.refusals.get(name, ""))
        table.append(TableRow((titled(name), "not rated" if why else "…", "", "", ""), why, faint=True))
    fights = fights_of(min((each.fights for each in ratings), default=0))
    basis = f"At least {fights} in each room, alone, against the party as it stands, under {battle.rules.title}."
    measures = {"The party wins": "wins", "Anyone in it dies": "death", "All of it dies": "wipe"}
    charts = [
        Chart(title, "chance", [Bar(titled(each.group), getattr(each, field)) for each in ratings], "numbers")
        for title, field in measures.items()
    ]
    return Findings(
        _sentence(ratings, len(ratings) + len(survey.refusals) < len(survey.groups)),
        basis * bool(ratings),
        charts,
        table,
    )
