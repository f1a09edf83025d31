"""What the report of a fight or an evening says, to the referee or to the players."""

from typing import NamedTuple

from outflank.core.english import counted
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.model.level import Rewards
from outflank.core.play.fog.log import scrubbed
from outflank.core.play.game.chapters import chapters
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import players_side
from outflank.core.report.aftermath import FightHistory, accounts, fight_of, is_lost, result_of
from outflank.core.report.chronicle import chronicling
from outflank.core.report.evening import evening_tables, evening_total
from outflank.core.report.gear import REPAIR_BILL
from outflank.core.report.prose import Passage, Table, names_listed, paragraphs_of
from outflank.core.report.result_tables import SHARES, result_tables
from outflank.core.report.round_maps import RoundMap, round_maps
from outflank.core.report.story import Episode, Story, story
from outflank.core.report.summary import setting_of
from outflank.core.report.viewpoint import Viewpoint, the_party, the_referee
from outflank.core.report.words import initials
from outflank.core.work import Work, finish

CHART = "Hit points still in the fight"
PLAYERS_TITLE = "The players’ report"  # the encounter's own is the referee's


class Report(NamedTuple):
    title: str
    subtitle: str
    secrets: bool  # whether it is the referee's
    notes: list[str]
    headline: str
    result: list[Passage]
    story: Story
    rounds: int
    maps: list[RoundMap]
    sides: tuple[str, ...]
    marks: dict[int, str]  # on the tokens, by id
    tables: list[Table]


class Account(NamedTuple):
    """The whole sheet: one fight, or an evening's total and then each of its fights."""

    title: str
    subtitle: str
    secrets: bool
    notes: list[str]
    tables: list[Table]
    fights: list[Report]


def _result(fight: FightHistory, viewpoint: Viewpoint, sides: dict[str, list[Figure]]) -> tuple[str, list[Passage]]:
    end = fight.end
    if not end.round:
        return "No fight yet", [Passage(text="Once a fight has begun, this sheet tells it round by round.")]
    headline, why = result_of(fight) if end.over else ("Undecided", f"The fight stands in round {end.round}.")
    if viewpoint.side is not None and end.over and end.winner != viewpoint.side:
        # Another side's goal is the referee's to tell, and so is a side that was never seen.
        headline, why = headline if end.winner in (None, *sides) else f"Defeat: {titled(viewpoint.side)}", ""
    elif viewpoint.side is not None:
        # Another side also loses when a figure that it had to protect falls.
        guarded = any(goal.kind == "protect" and goal.side != viewpoint.side for goal in end.goals)
        why = "" if end.over and guarded else scrubbed(why, end, {each.id for own in sides.values() for each in own})
    passages = [Passage(text=why)] * bool(why)
    for account in (each for each in accounts(fight) if each.side in sides):
        if viewpoint.side is None:
            dice = f"{account.luck.verdict}: {account.luck.account}" * bool(account.luck.rolls)
            passages.append(Passage(f"{titled(account.side)}:", f"{account.losses}.", dice))
        else:
            own = sides[account.side]
            seen = "" if account.side == viewpoint.side else " seen"
            passages.append(Passage(f"{titled(account.side)}:", f"lost {sum(map(is_lost, own))} of {len(own)}{seen}."))
    return headline, passages


def _roster(battle: Battle) -> list[Passage]:
    sides: dict[str, list[str]] = {}
    for figure in (each for each in battle.figures if each.standing):
        sides.setdefault(figure.side, []).append(figure.name)
    return [Passage(f"{titled(side)}:", f"{names_listed(names, 2)}.") for side, names in sides.items()]


def _evening(game: Game, number: int | None, players: bool) -> list[Table]:
    """The evening's total, which follows the latest fight's own tables if there is more to it than that fight."""
    if number is not None or not players_side(game.battle):
        return []
    battle = game.battle
    if not (battle.clock.fights or battle.rooms or battle.rewards != Rewards()):
        return []
    total = evening_total(game)
    more = len(total.fights) > 1 or total.total > sum(each.xp for each in total.fights)
    return evening_tables(total, secrets=not players) if more else []


def _telling(game: Game, players: bool, number: int | None) -> Work[Report]:
    fight = fight_of(game, number)
    history, end = (yield from chronicling(fight)), fight.end
    viewpoint = (yield from the_party(fight, history)) if players else the_referee(fight, history)
    known = {id for sight in viewpoint.sights for id in sight.seen}
    sides: dict[str, list[Figure]] = {viewpoint.side: []} if viewpoint.side else {}
    for figure in (each for each in fight.fighters if each.id in known):
        sides.setdefault(figure.side, []).append(figure)
    figures = {
        id: figure for id, figure in (history.firsts | {each.id: each for each in end.figures}).items() if id in known
    }
    marks = initials(tuple(figures.values()))

    tale = yield from story(history, fight.start.figures, viewpoint)
    tale.rounds.insert(0, Episode("At the start", viewpoint.sights[0], [], _roster(viewpoint.sights[0].scene.battle)))
    title, whose = (PLAYERS_TITLE, titled(viewpoint.side)) if viewpoint.side else (end.title, "The referee’s report")
    which = [f"fight {end.clock.fights + 1}"] * bool(end.round and game.battle.clock.fights)
    subtitle = " · ".join([whose, *which, *setting_of(end), *[counted(end.round, "round")] * bool(end.round)])
    every_side = tuple(dict.fromkeys([*sides, *(figure.side for figure in figures.values())]))
    headline, result = _result(fight, viewpoint, sides)
    return Report(
        title,
        subtitle,
        not players,
        [] if players else paragraphs_of(end.notes),
        headline,
        result,
        tale,
        end.round,
        round_maps(tale.rounds),
        every_side,
        marks,
        result_tables(fight, history, viewpoint, sides, marks) + _evening(game, number, players) if end.round else [],
    )


def report(game: Game, players: bool = False, number: int | None = None) -> Report:
    """The report of the fight of that number, for the referee or the players.

    With no number, it is of the latest fight up to the moment shown, and ends with the evening's total.
    """
    return finish(_telling(game, players, number))


def account(game: Game, players: bool = False, number: int | None = None) -> Work[Account]:
    """The report of the fight of that number, or else of the whole evening up to the moment shown."""
    fights, battle = chapters(game.moments[: game.cursor + 1]), game.battle
    if number is not None or len(fights) < 2:
        told = yield from _telling(game, players, number)
        return Account(told.title, told.subtitle, not players, [], [], [told])
    reports = []
    for chapter in fights:
        told = yield from _telling(game, players, chapter.number)
        title = f"Fight {chapter.number}" + f": {chapter.title}" * bool(chapter.title and not players)
        left_out = (SHARES,) if chapter is fights[-1] else (SHARES, REPAIR_BILL)  # the evening's stand for them
        tables = [each for each in told.tables if each.rows and each.title not in left_out]
        reports.append(told._replace(title=title, subtitle=counted(told.rounds, "round"), notes=[], tables=tables))
    about = ["The evening", counted(len(fights), "fight"), counted(battle.clock.turns, "turn"), battle.rules.title]
    title, notes = (PLAYERS_TITLE, []) if players else (battle.title, paragraphs_of(battle.notes))
    return Account(title, " · ".join(about), not players, notes, _evening(game, None, players), reports)
