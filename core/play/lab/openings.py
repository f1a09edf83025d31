"""The first rounds of one encounter come up again and again in the lab, so what happens between rolls is kept."""

from collections import OrderedDict
from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.engine.caches import CACHES
from outflank.core.engine.profile import ALSO_FORGOTTEN
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action, Battle, Event, Memory
from outflank.core.play.bots.plain_powers import acts_by_chance
from outflank.core.play.bots.planner import Planner, TurnProgress
from outflank.core.rules.rulesets import scene_of

OPENING: Final = 2  # rounds
MOST_FIGURES: Final = 25_000  # in all the positions that are kept


class Opening:
    """Where the bots get to from some position without a die being rolled, and what they then choose."""

    def __init__(
        self,
        scene: Scene,
        memories: tuple[Memory, ...],
        progress: TurnProgress,
        events: list[Event],
        action: Action | None,
    ) -> None:
        self.scene = scene
        self.memories = memories
        self.progress = progress
        self.events = events
        self.action = action


_KNOWN: Final[OrderedDict[object, Opening]] = OrderedDict()


@lru_cache(maxsize=16)
def first_scene(battle: Battle) -> Scene:
    return scene_of(replace(battle, pending=()))


ALSO_FORGOTTEN.extend((_KNOWN.clear, first_scene.cache_clear))


def is_opening(scene: Scene) -> bool:
    """Whether a scene is early enough to cache. After the moves of round `OPENING`, positions hardly recur."""
    battle = scene.battle
    if not CACHES.on:
        return False
    return battle.round < OPENING or (battle.round == OPENING and any("move" in turn.allows for turn in battle.turns))


def position_key(scene: Scene, memories: tuple[Memory, ...], planner: Planner) -> object:
    """The cache key of a position: all that play depends on but the dice."""
    progress, turn = planner.progress, scene.turn
    begun = progress is not None and turn is not None and progress.is_of(scene.battle.round, turn)
    asked = (tuple(progress.order.items()), tuple(progress.tries.items())) if progress and begun else None
    secret = planner.secret if any(acts_by_chance(figure) for figure in scene.figures) else None
    return scene.battle, memories, asked, secret


def cached_opening(key: object) -> Opening | None:
    found = _KNOWN.get(key)
    if found:
        _KNOWN.move_to_end(key)
    return found


def cache_opening(key: object, opening: Opening) -> None:
    _KNOWN[key] = opening
    while len(_KNOWN) * len(opening.scene.figures) > MOST_FIGURES:
        _KNOWN.popitem(last=False)
