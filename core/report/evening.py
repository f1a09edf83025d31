"""What one fight has earned, and the whole evening's total of experience and treasure."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.english import counted, kinds_counted
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.model.level import MOST_GOLD, Room
from outflank.core.play.game.chapters import Chapter, chapters
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import odds_side
from outflank.core.report import experience
from outflank.core.report.aftermath import fight_of
from outflank.core.report.chronicle import chronicling
from outflank.core.report.prose import Passage, Table
from outflank.core.rules.dungeon.going_on import rooms_won
from outflank.core.work import Work, finish

TITLE = "The evening"


class Spoils(NamedTuple):
    """What the party has earned in one fight."""

    xp: int  # for the foes
    rooms: list[Room]  # whose treasure it has won
    gold: int


class FightTotal(NamedTuple):
    chapter: Chapter
    result: str  # such as "won in round 3"
    foes: list[Figure]  # overcome, and not counted in an earlier fight
    xp: int


class EveningTotal(NamedTuple):
    fights: list[FightTotal]
    strays: list[Figure]  # foes slain between fights
    rooms: list[Room]  # whose treasure the party has
    xp: int  # for all the foes
    gold: int  # in those rooms, and whatever the referee has added
    bonus: int
    total: int
    shares: list[tuple[Figure, bool, int]]  # each earner, whether it is a retainer, and what it gets


def spoils(game: Game, fight: int | None = None) -> Work[Spoils]:
    """The spoils of the fight of that number, or of the latest."""
    history = fight_of(game, fight)
    side = odds_side(history.end)
    rooms = rooms_won(history.whole_end, side)
    foes = experience.overcome(side, history, (yield from chronicling(history)))
    return Spoils(sum(map(experience.worth, foes)), rooms, sum(room.gold for room in rooms))


def _fights(game: Game, side: str, counted_already: set[tuple[int, str]]) -> Work[list[FightTotal]]:
    fights = []
    for chapter in chapters(game.moments[: game.cursor + 1]):
        history = fight_of(game, chapter.number)
        foes = experience.overcome(side, history, (yield from chronicling(history)))
        foes = [each for each in foes if (each.id, each.name) not in counted_already]
        counted_already.update((each.id, each.name) for each in foes)
        end = history.end
        how = "won" if end.winner == side else "lost" if end.winner else "ended" if chapter.over else "undecided"
        fights.append(FightTotal(chapter, f"{how} in round {end.round}", foes, sum(map(experience.worth, foes))))
        yield chapter.title
    return fights


def _strays(game: Game, side: str, counted_already: set[tuple[int, str]]) -> list[Figure]:
    """The foes that the party has slain while no fight was on."""
    figures = {each.id: each for each in game.battle.figures}
    own = {id for id, each in figures.items() if each.side == side}
    slain = {event.target for event in game.log if event.kind == "down" and not event.round and event.figure in own}
    foes = (each for id, each in figures.items() if id in slain and id not in own and each.down)
    return [each for each in foes if (each.id, each.name) not in counted_already]


def evening_total(game: Game) -> EveningTotal:
    return finish(adding_up(game))


def adding_up(game: Game) -> Work[EveningTotal]:
    """Adds up the evening as far as the moment shown (`dungeon.experience`)."""
    battle, side, seen = game.battle, odds_side(game.battle), set[tuple[int, str]]()
    fights, strays = (yield from _fights(game, side, seen)), _strays(game, side, seen)
    won = rooms_won(battle, side)
    rooms = [room for room in battle.rooms if room.taken or room in won]
    xp = sum(each.xp for each in fights) + sum(map(experience.worth, strays)) + battle.rewards.earlier
    gold = sum(room.gold for room in rooms) + battle.rewards.gold
    total = xp + gold + battle.rewards.bonus
    party = [each for each in battle.figures if each.own_side == side]
    return EveningTotal(fights, strays, rooms, xp, gold, battle.rewards.bonus, total, experience.shares(total, party))


def with_earnings_noted(game: Game) -> Battle:
    """A level as it stands, with what its history has earned written into it, for a file that keeps no history."""
    battle = game.battle
    if not (battle.exploring or battle.clock.running or any(each.waiting for each in battle.figures)):
        return battle
    total, standing = evening_total(game), {each.id for each in battle.figures if each.standing}
    # One that still stands in an undecided fight may yet rally.
    foes = [foe for each in total.fights for foe in each.foes if each.chapter.over or foe.id not in standing]
    paid = standing.intersection(each.id for each in foes)
    earlier = battle.rewards.earlier + sum(map(experience.worth, foes + total.strays))
    return replace(
        battle,
        figures=tuple(replace(each, xp=0) if each.id in paid else each for each in battle.figures),
        rooms=tuple(replace(room, taken=room in total.rooms) for room in battle.rooms),
        rewards=replace(battle.rewards, earlier=min(MOST_GOLD, earlier)),
    )


def evening_tables(total: EveningTotal, secrets: bool = True) -> list[Table]:
    """The total as tables. Without `secrets` they name no room or foe, and can be handed to the players."""

    def foes(figures: list[Figure]) -> str:
        return kinds_counted(each.name for each in figures) if secrets else counted(len(figures), "foe")

    rows = [
        (f"Fight {number}" + f": {title}" * bool(secrets and title), f"{titled(result)}. {foes(beaten)}".strip(), xp)
        for (number, title, *_), result, beaten, xp in total.fights
    ]
    rows += [("Between fights", foes(total.strays), sum(map(experience.worth, total.strays)))] * bool(total.strays)
    earlier = total.xp - sum(xp for _, _, xp in rows)
    rows = [("Earlier fights", "", earlier)] * bool(earlier) + rows
    if secrets:
        rows += [(f"Treasure: {room.name}", room.treasure, room.gold) for room in total.rooms]
    rest = total.gold - sum(room.gold for room in total.rooms) * secrets
    rows += [("Other treasure" if secrets and total.rooms else "Treasure", f"{rest:,} gp", rest)] * bool(rest)
    rows += [("Bonus", "", total.bonus)] * bool(total.bonus)
    earned = [(each.name, "half" if retainer else "full", f"{share:,}") for each, retainer, share in total.shares]
    nothing, nobody = Passage(aside="Nothing has been earned yet."), Passage(aside="Nobody is left to share it.")
    cells = [(what, how, f"{xp:,}") for what, how, xp in rows]
    return [
        Table(TITLE, ("For", "What", "XP"), cells, (2,), ("In all", "", f"{total.total:,}"), None if rows else nothing),
        Table("Shares of the evening", ("Name", "Share", "XP"), earned, (2,), note=None if earned else nobody),
    ]
