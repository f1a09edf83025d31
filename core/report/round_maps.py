"""The report's maps: which rounds share one, and what part of the map each shows."""

from collections.abc import Sequence
from typing import NamedTuple

from outflank.core.board.map import Area
from outflank.core.model.battle import Battle
from outflank.core.play.maps.shapes import grown
from outflank.core.report.encounter import area_around
from outflank.core.report.prose import Passage
from outflank.core.report.story import Episode, Trail
from outflank.core.report.viewpoint import Sight

_SPARE = 2  # squares around the fighting


class RoundMap(NamedTuple):
    """A round, with any that follow it in which nothing moves. It shows the end of the last of them."""

    title: str
    number: int  # of its first round; 0 for the start
    sight: Sight
    trails: list[Trail]
    passages: list[Passage]
    area: Area


def _places(battle: Battle) -> object:
    """Where everything is. A figure that falls stays where it was."""
    figures = {(each.id, each.at) for each in battle.figures if each.standing or each.down}
    return figures, battle.map.doors, [each.squares for each in battle.fires], [each.squares for each in battle.zones]


def _area(before: Battle, after: Battle, trails: Sequence[Trail]) -> Area:
    """The ground of those who fought in some rounds. Whoever runs away may run off it."""
    stood = {each.id for each in before.figures if each.standing}
    present = [each for each in after.figures if each.standing or (each.down and each.id in stood)]
    fighting = [each for each in present if not each.on_the_run] or present
    ends = {each.at for each in fighting}
    areas = [(*each.at, each.size, each.size) for each in fighting]
    areas += [(*at, each.size, each.size) for each in trails if each.squares[-1] in ends for at in each.squares]
    return area_around(after.map, [grown(each, _SPARE) for each in areas])


def _captions(first: int, episodes: Sequence[Episode]) -> list[Passage]:
    if len(episodes) == 1:
        return episodes[0].passages
    return [
        passage._replace(lead=f"{number}." * (not place))
        for number, episode in enumerate(episodes, first)
        for place, passage in enumerate(episode.passages)
    ]


def round_maps(episodes: Sequence[Episode]) -> list[RoundMap]:
    """The maps for the start of a fight and for its rounds."""
    battles = [each.sight.scene.battle for each in episodes]
    firsts = [
        number
        for number, episode in enumerate(episodes)
        if number < 2 or episode.trails or _places(battles[number]) != _places(battles[number - 1])
    ]
    found = []
    for first, end in zip(firsts, [*firsts[1:], len(episodes)], strict=True):
        run = episodes[first:end]
        title = run[0].title if len(run) == 1 else f"Rounds {first}–{end - 1}"
        area = _area(battles[max(0, first - 1)], battles[end - 1], run[0].trails)
        found.append(RoundMap(title, first, run[-1].sight, run[0].trails, _captions(first, run), area))
    return found
