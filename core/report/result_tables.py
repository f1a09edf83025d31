"""The report's tables: losses, what was used up or broken, the repair bill and experience."""

from collections import Counter
from collections.abc import Callable

from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game.sides import players_side
from outflank.core.report import experience, gear
from outflank.core.report.aftermath import FightHistory, fate_of
from outflank.core.report.chronicle import Chronicle
from outflank.core.report.prose import Passage, Table
from outflank.core.report.rules import OUR_RULING
from outflank.core.report.viewpoint import Viewpoint
from outflank.core.rules.rulesets import scene_of

SHARES = "Shares"
_FATES = {"able": "", "down": "slain", "defenseless": "helpless", "escaped": "got away", "waiting": "left off"}


def _losses(sides: dict[str, list[Figure]], marks: dict[int, str], history: Chronicle, viewpoint: Viewpoint) -> Table:
    """The table of losses. Only the referee's has the damage dealt, which gives away the slain's hit points."""
    columns: dict[str, Callable[[Figure], object]] = {
        "HP before": lambda each: history.firsts[each.id].hp,
        "After": lambda each: each.hp,
    }
    columns |= {"Dealt": lambda each: history.dealt[each.id] or ""} if viewpoint.side is None else {}
    felled = Counter(history.slayers.values())
    columns["Felled"] = lambda each: felled[each.id] or ""
    rows: list[tuple[str, ...]] = []
    for side, members in sides.items():
        rows.append((titled(side),))
        for figure in members:
            numbers = (str(of(figure)) * viewpoint.measures(side) for of in columns.values())
            rows.append((marks[figure.id], figure.name, *numbers, _FATES.get(fate_of(figure), fate_of(figure))))
    return Table("Losses", ("Mark", "Name", *columns, "Fate"), rows, tuple(range(2, 2 + len(columns))))


def _spent(figures: list[Figure], history: Chronicle, end: Battle) -> Table:
    rows, lying = [], {str(each.weapon) for each in end.dropped}
    for figure in figures:
        before = history.firsts[figure.id]
        used, broken = ", ".join(gear.used_up(before, figure)), ", ".join(gear.broken(before, figure, lying))
        rows += [(figure.name, used, broken)] * bool(used or broken)
    note = None if rows else Passage(aside="Nothing was used up or broken.")
    return Table("Used up or broken", ("Name", "Used up", "Broken or lost"), rows, note=note)


def _experience(side: str, fight: FightHistory, history: Chronicle, viewpoint: Viewpoint) -> list[Table]:
    own = [each for each in fight.fighters if each.own_side == side]
    kinds = experience.tally(experience.overcome(side, fight, history))
    points = sum(count * award for _, _, award, count in kinds)
    if not points:
        return [Table("Experience", (), [], note=Passage(aside="No foe was overcome."))]
    earned = [
        (figure.name, "half" if retainer else "full", f"{share:,}")
        for figure, retainer, share in experience.shares(points, own)
    ]
    if viewpoint.side is not None:
        return [Table("Experience", ("Name", "Share", "XP"), earned, (2,), ("In all", "", f"{points:,}"))]
    rows = [(kind, str(dice), str(count), f"{award:,}", f"{count * award:,}") for kind, dice, award, count in kinds]
    total, nobody = ("In all", "", "", "", f"{points:,}"), Passage(aside="Nobody is left to share it.")
    return [
        Table("Experience", ("Overcome", "HD", "Number", "Each", "XP"), rows, (1, 2, 3, 4), total),
        Table(SHARES, ("Name", "Share", "XP"), earned, (2,), note=None if earned else nobody),
    ]


def result_tables(
    fight: FightHistory, history: Chronicle, viewpoint: Viewpoint, sides: dict[str, list[Figure]], marks: dict[int, str]
) -> list[Table]:
    """The report's tables. `sides` holds the figures that the viewpoint knows of."""
    own = [figure for side, members in sides.items() if viewpoint.measures(side) for figure in members]
    players = viewpoint.side or players_side(fight.end)
    if players:
        *earnings, last = _experience(players, fight, history, viewpoint)
        notes = [last.note.aside] if last.note else []
        earnings.append(last._replace(note=Passage(aside=" ".join([*notes, OUR_RULING, experience.RULING]))))
    else:
        earnings = [Table("Experience", (), [], note=Passage(aside="It goes to the players’ side, and none is named."))]
    bill = gear.repair_bill(scene_of(fight.end), sides.get(players, []) if players else own)
    return [_losses(sides, marks, history, viewpoint), _spent(own, history, fight.end), bill, *earnings]
