"""What stays the same about a figure from step to step, so that the rules need be asked about it only once."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from msgspec.structs import replace

from outflank.core.board.squares import FEET
from outflank.core.engine import hooks
from outflank.core.engine.caches import CACHES
from outflank.core.engine.packet import Rulebook
from outflank.core.model.figure import ABILITIES, FRESH, Figure

if TYPE_CHECKING:
    from outflank.core.engine.verbs import Verb

NO_MELEE: Final = (1, 0)
MOST_ANSWERS = 40_000  # kept over all profiles
# The fields that change all through a fight, and are no part of a profile.
CHANGING: Final = frozenset({"at", "facing", "hp", "spent", "marks", "applied", "last_foe", "attacks_owed"})


class Traits:
    """All that a hook may read if its answer is cached: the rules, and a figure's scores, gear and conditions.

    It has no hit points, place, round or neighbours, so a rule cannot depend on one by mistake.
    """

    def __init__(self, rules: Rulebook, outdoors: bool, figure: Figure) -> None:
        self.rules, self.outdoors = rules, outdoors
        self.character_class, self.level, self.hd = figure.character_class, figure.level, figure.hd
        self.monster, self.size, self.move = figure.monster, figure.size, figure.move
        self.scores = {ability: figure.score(ability) for ability in ABILITIES}
        self.weapon, self.off_hand, self.spare = figure.weapon, figure.off_hand, figure.spare
        self.armor, self.kit, self.shield = figure.armor, figure.kit, figure.shield
        self.coins, self.baggage, self.load = figure.coins, figure.baggage, figure.load
        self.conditions, self.powers = figure.conditions, figure.powers


class Profile:
    """A figure's numbers, gear and conditions, without its name, place and wounds. Like figures share one."""

    def __init__(self, rules: Rulebook, outdoors: bool, figure: Figure) -> None:
        self.figure, self.traits = figure, Traits(rules, outdoors, figure)
        self.conditions = [each for each in rules.conditions.values() if each.name in figure.conditions]
        self.forbid_hooks = rules.for_conditions(hooks.FORBID, figure.conditions)
        self.timing_hooks = rules.for_conditions(hooks.TIMING, figure.conditions)
        self.span = _melee_range(self.traits)
        self.speed = self._speed()
        self.flies = any(flies(self.traits) for flies in rules[hooks.FLIES])
        # It outlives the fight, so whatever is kept here must follow from the profile and the key alone.
        self.memo: dict[Any, Any] = {}
        self.open_verbs: dict[int, tuple[Verb, ...]] = {}
        self.combat_value: Any = None  # the bots' opinion of it
        self.answers_elsewhere = 5  # a count of those cached for it outside `memo`, toward `MOST_ANSWERS`

    def _speed(self) -> int:
        """Works out the figure's feet a round, from the rules and its conditions."""
        traits = self.traits
        feet = traits.rules.one(hooks.SPEED_ON_FOOT)(traits) if traits.move is None else traits.move
        for adjust in traits.rules[hooks.SPEED]:
            feet = adjust(traits, feet)
        for condition in self.conditions:
            if condition.speed != 1:
                feet = int(feet * condition.speed) // FEET * FEET
        return feet

    def changed(self, fields: dict[str, Any]) -> Profile:
        """The profile of the same figure with these fields replaced."""
        key = tuple([field for field in fields.items() if field[0] not in CHANGING])
        found: Profile | None = self.memo.get(key)
        if found is None:
            traits = self.traits
            found = self.memo[key] = profile_of(traits.rules, traits.outdoors, replace(self.figure, **fields))
        return found


def _melee_range(traits: Traits) -> tuple[int, int]:
    """Works out the nearest and the furthest square that a figure strikes, or `NO_MELEE`."""
    if traits.weapon is None:
        return 1, 1
    kind, span = traits.rules.weapons[traits.weapon.kind], (1, 1)
    if kind.missile == "strung":
        return NO_MELEE
    for adjust in traits.rules[hooks.MELEE_RANGE]:
        span = adjust(traits, kind, span)
    return span


_PROFILES: Final[dict[object, Profile]] = {}
ALSO_FORGOTTEN: Final[list[Callable[[], None]]] = []  # each empties a cache that would keep old profiles in use


def forget() -> None:
    """Drops every shared profile. One that is still in use goes on working, but no longer holds on to the others."""
    for profile in _PROFILES.values():
        profile.memo.clear()
    _PROFILES.clear()
    for clear in ALSO_FORGOTTEN:
        clear()


def profile_of(rules: Rulebook, outdoors: bool, figure: Figure) -> Profile:
    """The profile that a figure shares with all that are like it."""
    # fmt: off
    bare = replace(
        figure, id=0, name="", side="", at=(0, 0), facing=0, hp=1, max_hp=1, spent=FRESH, marks=(), applied=(),
        last_foe=None, attacks_owed=0, ammo=min(1, figure.ammo), group="", notes="", portrait="",
    )
    # fmt: on
    if not CACHES.on:
        return Profile(rules, outdoors, bare)
    key = rules, bare, outdoors
    profile = _PROFILES.get(key)
    if profile is None:
        if len(_PROFILES) % 32 == 0 and _answers_kept() > MOST_ANSWERS:
            forget()
        profile = _PROFILES[key] = Profile(rules, outdoors, bare)
    return profile


def _answers_kept() -> int:
    """Roughly how many answers are cached for all the shared profiles together."""
    return sum(each.answers_elsewhere + len(each.memo) for each in _PROFILES.values())
