"""What stays the same about figures from one step to the next, so that it need not be asked of the rules again."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.model.figure import FRESH, Figure

if TYPE_CHECKING:
    from outflank.core.engine.scene import Scene
    from outflank.core.engine.verbs import Verb

NO_MELEE = (1, 0)
MOST_KEPT = 40_000  # answers, over all builds
# The fields that change all through a fight and are no part of a build.
CHANGING = frozenset({"at", "facing", "hp", "spent", "marks", "last_foe", "attacks_owed"})


def melee_range(scene: Scene, figure: Figure) -> tuple[int, int]:
    kind, span = scene.weapon(figure), (1, 1)
    if kind is None:
        return span
    if kind.missile == "strung":
        return NO_MELEE
    for adjust in scene.rules[hooks.MELEE_RANGE]:
        span = adjust(scene, figure, kind, span)
    return span


def speed(scene: Scene, figure: Figure) -> int:
    feet = scene.rules.one(hooks.SPEED_ON_FOOT)(scene, figure) if figure.move is None else figure.move
    for adjust in scene.rules[hooks.SPEED]:
        feet = adjust(scene, figure, feet)
    return feet


class Profile:
    """A figure's numbers, gear and conditions, without its name, place and wounds. Like figures share one."""

    def __init__(self, scene: Scene, figure: Figure) -> None:
        self.figure = figure
        self.span = melee_range(scene, figure)
        self.speed = speed(scene, figure)
        # It outlives the fight, so whatever is kept here must follow from the build and the key alone.
        self.memo: dict[Any, Any] = {}
        self.open: dict[int, tuple[Verb, ...]] = {}
        self.toggled: dict[str, Profile] = {}  # by a condition that it gains or loses
        self.combat_value: Any = None  # the bots' opinion of it
        self.kept = 5  # answers that are held elsewhere for as long as it lasts


_PROFILES: dict[object, Profile] = {}
ALSO_FORGOTTEN: list[Callable[[], None]] = []  # each empties a cache that would keep old builds in use


def forget() -> None:
    """A build that is still in use goes on working, but must not hold on to the others."""
    for profile in _PROFILES.values():
        profile.memo.clear()
        profile.toggled.clear()
    _PROFILES.clear()
    for clear in ALSO_FORGOTTEN:
        clear()


def profile_of(scene: Scene, figure: Figure) -> Profile:
    # fmt: off
    bare = replace(
        figure, id=0, name="", side="", at=(0, 0), facing=0, hp=1, max_hp=1, spent=FRESH, marks=(), last_foe=None,
        attacks_owed=0, ammo=min(1, figure.ammo), group="", notes="", portrait="",
    )
    # fmt: on
    key = scene.rules, bare, scene.battle.map.outdoors
    profile = _PROFILES.get(key)
    if profile is None:
        if len(_PROFILES) % 32 == 0 and sum(each.kept + len(each.memo) for each in _PROFILES.values()) > MOST_KEPT:
            forget()
        profile = _PROFILES[key] = Profile(scene, bare)
    return profile


def changed(scene: Scene, profile: Profile, fields: dict[str, Any]) -> Profile:
    key = tuple([field for field in fields.items() if field[0] not in CHANGING])
    found: Profile | None = profile.memo.get(key)
    if found is None:
        found = profile.memo[key] = profile_of(scene, replace(profile.figure, **fields))
    return found


def toggled(scene: Scene, profile: Profile, condition: str) -> Profile:
    """With a condition that it lacks, or without one that it has."""
    found = profile.toggled.get(condition)
    if found is None:
        conditions = profile.figure.conditions ^ {condition}
        found = profile.toggled[condition] = profile_of(scene, replace(profile.figure, conditions=conditions))
    return found
