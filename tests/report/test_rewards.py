"""Who gets the report's experience, and who its repair bill."""

from msgspec.structs import replace

from helpers.scripted import battle, man
from outflank.core.model.gear import Armor
from outflank.core.play.game.game import Game
from outflank.core.report.fight_report import report


def ended(side="party", players=""):
    """Ada slays a cultist, the priest slays Bo, and everyone's plate has lost a point."""
    names = {"Ada": side, "Bo": side, "Priest": "cult", "Cultist": "cult"}
    start = battle(*(man(name, (2 * x, 0), side=whose) for x, (name, whose) in enumerate(names.items())), rules="evade")
    worn = tuple(replace(each, armor=Armor("plate", wear=1)) for each in start.figures)
    game = Game.of(replace(start, figures=worn, players=players), 1)
    game.fight()
    fallen = tuple(replace(each, hp=0) if each.name in ("Bo", "Cultist") else each for each in game.battle.figures)
    game.edit("Two fall", replace(game.battle, figures=fallen))
    game.declare(side)
    return game


def rows(game):
    return {table.title: table.rows for table in report(game).tables}


def test_only_the_players_side_earns_experience():
    for game in (ended(), ended("heroes", players="heroes")):
        earned = {title: found for title, found in rows(game).items() if title.startswith(("Experience", "Shares"))}
        assert earned == {"Experience": [("Cultist", "1", "1", "10", "10")], "Shares": [("Ada", "full", "10")]}


def test_nobody_earns_it_while_the_players_side_is_unknown():
    found = rows(ended("heroes"))
    assert found["Experience"] == [] and "Shares" not in found


def test_the_dead_get_no_bill_in_the_report_or_the_log():
    game = ended()
    assert [row[0] for row in rows(game)["The repair bill"]] == ["Ada"]
    assert {game.scene[event.figure].name for event in game.log if event.kind == "bill"} == {"Ada", "Priest"}
