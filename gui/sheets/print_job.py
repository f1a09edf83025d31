"""Which sheet is wanted, and how."""

from typing import NamedTuple

from outflank.core.model.battle import Battle
from outflank.core.play.game.game import Game
from outflank.core.play.maps.shapes import around_all, overlap
from outflank.core.report.fight_report import report
from outflank.core.report.lab_odds import LabVerdict
from outflank.core.report.tiling import for_the_table, without_secret_rooms
from outflank.core.rules.rulesets import scene_of
from outflank.gui.sheets.counters import counters_sheet
from outflank.gui.sheets.page import PAPERS, Printout
from outflank.gui.sheets.plan import PrintedMap
from outflank.gui.sheets.report import report_sheet
from outflank.gui.sheets.rules import rules_sheet
from outflank.gui.sheets.summary import summary_sheet
from outflank.gui.sheets.tiles import map_sheet


class PrintJob(NamedTuple):
    sheet: str = "summary"
    paper: str = "a4"
    odds: LabVerdict | None = None  # summary
    pictures: bool = False
    modifiers: bool = True  # summary
    players: bool = False  # report
    fight: int | None = None  # report: its number, if not the latest
    theatre: bool = False  # map: only the part around the figures
    secret_rooms: bool = False  # map
    oil: bool = True  # counters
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


def laid_out(game: Game, job: PrintJob) -> Printout:
    paper, battle = PAPERS[job.paper], game.battle
    match job.sheet:
        case "summary":
            return summary_sheet(game.scene, paper, job.odds, job.modifiers, job.pictures)
        case "report":
            return report_sheet(report(game, job.players, job.fight), paper, job.pictures)
        case "map":
            return map_sheet(_for_miniatures(battle, job), paper)
        case "counters":
            return counters_sheet(game.scene, paper, job.oil, job.pictures)
    return rules_sheet(battle.rules, paper, job.rulings)
