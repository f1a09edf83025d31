"""Which sheet is wanted, and how."""

from collections.abc import Mapping
from typing import NamedTuple

from outflank.core.model.battle import Battle
from outflank.core.play.game.game import Game
from outflank.core.play.lab.ratings import Rating
from outflank.core.play.maps.shapes import around_all, overlap
from outflank.core.report.encounter import encounter
from outflank.core.report.fight_report import account
from outflank.core.report.lab_odds import LabVerdict
from outflank.core.report.level_key import level_key
from outflank.core.report.party_sheet import party_sheet
from outflank.core.report.summary import summary
from outflank.core.report.tiling import for_the_table, without_secret_rooms
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import Work, finish
from outflank.gui.sheets.counters import counters_sheet
from outflank.gui.sheets.level_key import key_sheet
from outflank.gui.sheets.page import PAPERS, Printout
from outflank.gui.sheets.party import party_pages
from outflank.gui.sheets.plan import PrintedMap
from outflank.gui.sheets.report import report_sheet
from outflank.gui.sheets.rules import rules_sheet
from outflank.gui.sheets.summary import summary_sheet
from outflank.gui.sheets.tiles import map_sheet


class PrintJob(NamedTuple):
    sheet: str = "summary"
    paper: str = "a4"
    odds: LabVerdict | None = None  # summary
    ratings: Mapping[str, Rating] = {}  # summary and key: what the lab has found, by group
    pictures: bool = False
    group: str = ""  # summary: whose encounter, if not the fight that is on or the next
    modifiers: bool = True  # summary
    players: bool = False  # report
    fight: int | None = None  # report: its number, if it is not of the whole evening
    theatre: bool = False  # map: only the part around the figures
    secret_rooms: bool = False  # map
    oil: bool = True  # counters
    flaps: bool = True  # counters
    rulings: bool = True  # rules


def needs_its_picture(battle: Battle) -> bool:
    """Whether the map would be a bare grid without its image."""
    return battle.map.backdrop is not None and not (battle.map.walls or battle.map.rock)


def _for_miniatures(battle: Battle, job: PrintJob) -> PrintedMap:
    battle, drawn = for_the_table(battle), None
    area = battle.theatre if job.theatre else (0, 0, battle.map.width, battle.map.height)
    if not job.secret_rooms and (rest := without_secret_rooms(battle)):
        battle, drawn = rest
        area = overlap(area, around_all((*at, 1, 1) for at in drawn)) or area  # blank paper would hint at more
    return PrintedMap(scene_of(battle), area, pictures=job.pictures, explored=drawn)


def laying_out(game: Game, job: PrintJob) -> Work[Printout]:
    """Lay out a sheet a little at a time. The game must not change meanwhile."""
    paper, battle = PAPERS[job.paper], game.battle
    match job.sheet:
        case "summary":
            part = encounter(battle, job.group)
            says = yield from summary(part, None if part.set_up else job.odds, job.ratings.get(part.set_up))
            return (yield from summary_sheet(says, paper, job.modifiers, job.pictures))
        case "key":
            keyed = yield from level_key(game.scene, job.ratings)
            return (yield from key_sheet(game.scene, keyed, paper, job.pictures))
        case "report":
            told = yield from account(game, job.players, job.fight)
            return (yield from report_sheet(told, paper, job.pictures))
        case "party":
            return (yield from party_pages((yield from party_sheet(battle)), paper))
        case "map":
            return map_sheet(_for_miniatures(battle, job), paper)
        case "counters":
            return (yield from counters_sheet(game.scene, paper, job.oil, job.pictures, job.flaps))
    return (yield from rules_sheet(battle.rules, paper, job.rulings))


def laid_out(game: Game, job: PrintJob) -> Printout:
    return finish(laying_out(game, job))
