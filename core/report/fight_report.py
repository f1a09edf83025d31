"""What the report of a fight says, to the referee or to the players."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from outflank.core.board.map import Area
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.game import Game
from outflank.core.report import experience, gear
from outflank.core.report.aftermath import Fight, accounts, fate_of, fight_of, result_of
from outflank.core.report.chronicle import Chronicle, chronicle
from outflank.core.report.prose import Passage, Table, listed, paragraphs_of
from outflank.core.report.rules import OUR_RULING
from outflank.core.report.story import Episode, Story, story
from outflank.core.report.summary import setting_of
from outflank.core.report.witness import Witness, the_party, the_referee
from outflank.core.report.words import counted, initials
from outflank.core.rules.rulesets import scene_of

CHART = "Hit points still in the fight"
_SPARE = 2  # squares around the fighting, on a round's map
_FATES = {"able": "", "down": "slain", "defenseless": "helpless", "escaped": "got away"}


class Report(NamedTuple):
    title: str
    subtitle: str
    secrets: bool  # whether it is the referee's
    notes: list[str]
    headline: str
    result: list[Passage]
    story: Story
    rounds: int
    area: Area  # of the map, for every round
    sides: tuple[str, ...]
    marks: dict[int, str]  # on the tokens, by id
    tables: list[Table]


def _lost(figure: Figure) -> bool:
    return fate_of(figure) not in ("able", "escaped")


def _result(fight: Fight, witness: Witness, sides: dict[str, list[Figure]]) -> tuple[str, list[Passage]]:
    end = fight.end
    if not end.round:
        return "No fight yet", [Passage(text="Once a fight has begun, this sheet tells it round by round.")]
    headline, why = result_of(fight) if end.over else ("Undecided", f"The fight stands in round {end.round}.")
    if witness.side is not None and end.over and end.winner != witness.side:
        # Another side's goal is the referee's to tell, and so is a side that was never seen.
        headline, why = headline if end.winner in (None, *sides) else f"Defeat: {titled(witness.side)}", ""
    passages = [Passage(text=why)] * bool(why)
    for account in (each for each in accounts(fight) if each.side in sides):
        if witness.side is None:
            dice = f"{account.luck.verdict}: {account.luck.account}" * bool(account.luck.rolls)
            passages.append(Passage(f"{titled(account.side)}:", f"{account.losses}.", dice))
        else:
            own = sides[account.side]
            seen = "" if account.side == witness.side else " seen"
            passages.append(Passage(f"{titled(account.side)}:", f"lost {sum(map(_lost, own))} of {len(own)}{seen}."))
    return headline, passages


def _losses(sides: dict[str, list[Figure]], marks: dict[int, str], told: Chronicle, witness: Witness) -> Table:
    """Damage dealt is the referee's to know, since it gives away the hit points of the slain."""
    columns: dict[str, Callable[[Figure], object]] = {
        "HP before": lambda each: told.firsts[each.id].hp,
        "After": lambda each: each.hp,
    }
    columns |= {"Dealt": lambda each: told.dealt[each.id] or ""} if witness.side is None else {}
    columns["Felled"] = lambda each: told.felled[each.id] or ""
    rows: list[tuple[str, ...]] = []
    for side, members in sides.items():
        rows.append((titled(side),))
        for figure in members:
            numbers = (str(of(figure)) * witness.measures(side) for of in columns.values())
            rows.append((marks[figure.id], figure.name, *numbers, _FATES.get(fate_of(figure), fate_of(figure))))
    return Table("Losses", ("Mark", "Name", *columns, "Fate"), rows, tuple(range(2, 2 + len(columns))))


def _spent(figures: list[Figure], told: Chronicle, end: Battle) -> Table:
    rows, lying = [], {str(each.weapon) for each in end.dropped}
    for figure in figures:
        before = told.firsts[figure.id]
        used, broken = ", ".join(gear.used_up(before, figure)), ", ".join(gear.broken(before, figure, lying))
        rows += [(figure.name, used, broken)] * bool(used or broken)
    note = None if rows else Passage(aside="Nothing was used up or broken.")
    return Table("Used up or broken", ("Name", "Used up", "Broken or lost"), rows, note=note)


def _experience(side: str, fight: Fight, told: Chronicle, witness: Witness, named: bool) -> list[Table]:
    """Foes that lay helpless all along count only for the winner."""
    own = [each for each in fight.fighters if each.side == side]
    foes = [
        each
        for each in fight.fighters
        if each.side != side and _lost(each) and (each.down or told.firsts[each.id].able or fight.end.winner == side)
    ]
    kinds = [(kind, dice, count, experience.award(dice)) for kind, dice, count in experience.tally(foes)]
    points, of = sum(count * award for _, _, count, award in kinds), f": {titled(side)}" * named
    if not points:
        return [Table(f"Experience{of}", (), [], note=Passage(aside="No foe was overcome."))]
    earned = [
        (figure.name, "half" if retainer else "full", f"{share:,}")
        for figure, retainer, share in experience.shares(points, own)
    ]
    if witness.side is not None:
        return [Table(f"Experience{of}", ("Name", "Share", "XP"), earned, (2,), ("In all", "", f"{points:,}"))]
    rows = [(kind, str(dice), str(count), f"{award:,}", f"{count * award:,}") for kind, dice, count, award in kinds]
    total, nobody = ("In all", "", "", "", f"{points:,}"), Passage(aside="Nobody is left to share it.")
    return [
        Table(f"Experience{of}", ("Overcome", "HD", "Number", "Each", "XP"), rows, (1, 2, 3, 4), total),
        Table(f"Shares{of}", ("Name", "Share", "XP"), earned, (2,), note=None if earned else nobody),
    ]


def _cast(battle: Battle) -> list[Passage]:
    kinds: dict[str, Counter[str]] = {}
    for figure in (each for each in battle.figures if each.standing):
        kinds.setdefault(figure.side, Counter())[experience.kind_of(figure)] += 1
    return [
        Passage(
            f"{titled(side)}:", listed([kind + f"\u00a0×{count}" * (count > 1) for kind, count in own.items()]) + "."
        )
        for side, own in kinds.items()
    ]


def _area(episodes: list[Episode]) -> Area:
    """All the ground that was fought over."""
    plan = episodes[-1].sight.scene.battle.map
    squares = {at for each in episodes for figure in each.sight.scene.battle.figures for at in figure.squares}
    squares.update(at for each in episodes for trail in each.trails for at in trail.squares)
    columns, rows = zip(*[at for at in squares if plan.holds(at)] or [(0, 0)], strict=True)
    (left, across), (top, down) = _span(columns, plan.width), _span(rows, plan.height)
    return left, top, across, down


def _span(places: tuple[int, ...], whole: int) -> tuple[int, int]:
    """With room to spare, and out to an edge that is only as far again."""
    first = min(places) - _SPARE if min(places) > 2 * _SPARE else 0
    return first, (max(places) + _SPARE + 1 if max(places) + 2 * _SPARE + 1 < whole else whole) - first


def report(game: Game, players: bool = False) -> Report:
    """Of the fight up to the moment shown."""
    fight = fight_of(game)
    told, end = chronicle(fight), fight.end
    witness = (the_party if players else the_referee)(fight, told)
    known = {id for sight in witness.sights for id in sight.seen}
    sides: dict[str, list[Figure]] = {witness.side: []} if witness.side else {}
    for figure in (each for each in fight.fighters if each.id in known):
        sides.setdefault(figure.side, []).append(figure)
    cast = {id: figure for id, figure in (told.firsts | {each.id: each for each in end.figures}).items() if id in known}
    marks = initials(tuple(cast.values()))

    tale = story(told, fight.start.figures, witness)
    tale.rounds.insert(0, Episode("At the start", witness.sights[0], [], _cast(witness.sights[0].scene.battle)))
    tables = []
    if end.round:
        own = [figure for members in sides.values() for figure in members if witness.measures(figure.side)]
        earners = [side for side in sides if witness.measures(side) and not all(each.monster for each in sides[side])]
        tables = [_losses(sides, marks, told, witness), _spent(own, told, end), gear.repair_bill(scene_of(end), own)]
        tables += [table for side in earners for table in _experience(side, fight, told, witness, len(earners) > 1)]
        if earners:
            ruling = f"{tables[-1].note.aside if tables[-1].note else ''} {OUR_RULING} {experience.RULING}"
            tables[-1] = tables[-1]._replace(note=Passage(aside=ruling.strip()))
    whose = "The players’ report" if players else "The referee’s report"
    subtitle = " · ".join([whose, *setting_of(end), *[counted(end.round, "round")] * bool(end.round)])
    every_side = tuple(dict.fromkeys([*sides, *(figure.side for figure in cast.values())]))
    headline, result = _result(fight, witness, sides)
    return Report(
        end.title,
        subtitle,
        not players,
        [] if players else paragraphs_of(end.notes),
        headline,
        result,
        tale,
        end.round,
        _area(tale.rounds),
        every_side,
        marks,
        tables,
    )
