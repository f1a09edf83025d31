"""Giving a battle another map: its figures, goals and fires must still have somewhere to be."""

from math import dist

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import Map, within_limits
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, Picture
from outflank.core.model.figure import Figure
from outflank.core.play.setup.pictures import with_pictures
from outflank.core.play.setup.references import mended


def _resettled(plan: Map, figures: tuple[Figure, ...]) -> tuple[Figure, ...]:
    """The figures, with any that is left in rock, across a wall or off the map moved to the nearest free square."""
    floor = floor_of(plan)
    placed = {each.id: each for each in figures if floor.fits(each.at, each.size)}
    taken = floor.mask(at for each in placed.values() if each.standing for at in each.squares)
    for figure in figures:
        if figure.id not in placed:
            free = floor.squares(floor.room(figure.size) & ~floor.overlapping(taken, figure.size))
            if not free:
                raise BadInput(f"there would be no room on the map for {figure.name}")
            was = figure.at
            placed[figure.id] = replace(figure, at=min(free, key=lambda at: dist(at, was)), last_foe=None)
            taken |= floor.mask(placed[figure.id].squares)
    return tuple(placed[each.id] for each in figures)


def redrawn(battle: Battle, plan: Map, *pictures: Picture) -> Battle:
    battle = replace(
        battle,
        map=within_limits(plan),
        figures=_resettled(plan, battle.figures) if battle.figures else (),
        fires=tuple(fire for fire in battle.fires if all(map(plan.holds, (fire.at, *fire.squares)))),
        zones=tuple(zone for zone in battle.zones if all(map(plan.holds, zone.squares))),
        dropped=tuple(each for each in battle.dropped if plan.holds(each.at)),
    )
    return with_pictures(mended(battle), *pictures)


def moved_to(battle: Battle, plan: Map, *pictures: Picture) -> Battle:
    """The same figures in another place altogether, so whatever lay on the old map's squares is left there."""
    goals = tuple(goal for goal in battle.goals if not goal.area)
    figures = tuple(replace(each, guards=None) if isinstance(each.guards, tuple) else each for each in battle.figures)
    bare = replace(battle, goals=goals, figures=figures, fires=(), zones=(), dropped=(), memories=())
    return redrawn(bare, plan, *pictures)
