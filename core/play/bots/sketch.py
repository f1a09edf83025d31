"""Sketches: battles of one or two figures on bare ground, for asking the real rules a question only once.

A sketch is made from profiles and a few numbers, and from nothing else. Its answer can therefore be kept for every
fight to come, and a bot plays the same whether it has met the case before or not.
"""

from functools import lru_cache
from typing import Final, NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import Floor
from outflank.core.board.map import LARGEST_MAP, Cover, Height, Map
from outflank.core.board.squares import Arc
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene, new_scene
from outflank.core.model.battle import ANY_TIME, Battle, Turn
from outflank.core.model.figure import Figure

ACTOR: Final = 0  # their ids
TARGET: Final = 1
AMPLE: Final = 999  # hit points, so that no blow is cut short
STAND_IN: Final = Figure(id=-1, name="", side="", at=(0, 0), hp=99, max_hp=99, ac=5, thac0=18)
_COLUMN: Final = 4  # of the target, which is attacked from the east
_ROW: Final = 5
_FACING: Final[dict[Arc, int]] = {"front": 2, "flank": 0, "rear": 6}


class Terrain(NamedTuple):
    rise: int = 0  # of the actor over the target
    cover: int = 0
    blind: bool = False


LEVEL: Final = Terrain()


@lru_cache(maxsize=64)
def _ground(outdoors: bool, rise: int, cover: int, size: int, wide: bool) -> Floor:
    under = (_COLUMN, _ROW - size // 2, size, size)
    heights, covers = (Height(under, -rise),) * bool(rise), (Cover(under, cover),) * bool(cover)
    return Floor(Map(LARGEST_MAP if wide else 20, 2 * _ROW + 1, outdoors, heights=heights, cover=covers))


def _sketched(like: Scene, figures: tuple[Figure, ...], floor: Floor, *profiles: Profile | None) -> Scene:
    """Makes a sketch of some figures. `profiles` are those of the first figures, where they are known."""
    steps = like.rules.steps
    turns = (Turn("us", ANY_TIME, steps[0] if steps else ""),)
    battle = Battle(
        title="", rules=like.battle.rules, map=floor.map, figures=figures, fighting=True, round=1, turns=turns
    )
    scene = new_scene(battle, like.rules, floor)
    for place, profile in enumerate(profiles):
        scene.roster.profiles[place] = profile
    return scene


def alone(like: Scene, profile: Profile, hp: int = AMPLE, max_hp: int = AMPLE) -> Scene:
    """A sketch of one figure. `like` gives the rules, and whether it is outdoors."""
    figure = replace(profile.figure, id=ACTOR, side="us", at=(_COLUMN, _ROW), hp=hp, max_hp=max_hp)
    return _sketched(like, (figure,), _ground(like.battle.map.outdoors, 0, 0, 1, False), profile)


def facing_off(
    like: Scene,
    actor: Profile,
    target: Profile,
    apart: int,
    arc: Arc = "front",
    company: int = 0,
    engaged: bool = False,
    terrain: Terrain = LEVEL,
) -> Scene:
    """A sketch of one figure placed to attack another.

    `company` is how many others are on the target, and `engaged` whether some other enemy is on the actor.
    """
    one, other, apart = actor.figure, target.figure, min(apart, LARGEST_MAP - 12)
    x, y, top = _COLUMN + other.size + apart - 1, _ROW - one.size // 2, _ROW - other.size // 2
    conditions = one.conditions | {"blind"} if terrain.blind else one.conditions
    figures = [
        replace(one, id=ACTOR, side="us", at=(x, y), facing=6, hp=AMPLE, max_hp=AMPLE, conditions=conditions),
        replace(other, id=TARGET, side="them", at=(_COLUMN, top), facing=_FACING[arc], hp=AMPLE, max_hp=AMPLE),
    ]
    corners = ((_COLUMN - 1, top - 1), (_COLUMN - 1, top + other.size), (_COLUMN + other.size, top - 1))
    for at in corners[:company]:
        figures.append(replace(STAND_IN, id=len(figures), side="us", at=at, last_foe=TARGET))
    if engaged:
        figures.append(replace(STAND_IN, id=len(figures), side="them", at=(x + one.size, y - 1), last_foe=ACTOR))
    floor = _ground(like.battle.map.outdoors, terrain.rise, terrain.cover, other.size, apart > 6)
    return _sketched(like, tuple(figures), floor, None if terrain.blind else actor, target)
