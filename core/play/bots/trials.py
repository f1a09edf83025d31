"""Deeds tried out in a sketch. How one can end is found once, and then weighed against any hit points."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import shifted
from outflank.core.engine.build import Build
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, refusal
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.figure import Figure, Spent
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.sketch import ACTOR, TARGET, alone, facing_off
from outflank.core.play.bots.worth import Shares, added, share_kept, share_lost, used_up
from outflank.core.play.outcomes import quiet_step


class _Fate(NamedTuple):
    lost: int  # hit points
    fatal: bool  # whether they may be its last
    kept: float  # the share of its worth, wounds aside


class Toll(Shares):
    def __init__(self, fates: tuple[tuple[_Fate, float], ...] = ()) -> None:
        super().__init__()
        self.fates = fates

    def share(self, hp: int) -> float:
        return added([
            chance * (1 - kept * (1 - share_lost(hp, lost if fatal else min(lost, hp - 1))))
            for (lost, fatal, kept), chance in self.fates
        ])


_toll = lru_cache(maxsize=4096)(Toll)  # a great many trials come to the same


class Trial:
    __slots__ = ("dealt", "taken", "used")

    def __init__(self, scene: Scene, action: Action, wary: bool = False) -> None:
        taken, dealt, self.used = defaultdict[_Fate, float](float), defaultdict[_Fate, float](float), 0.0
        for chance, after, hit in foresee(scene, (action,), wary="us" if wary else None):
            for was, fates in zip(scene.figures, (taken, dealt), strict=False):
                kept = share_kept(scene, was, after, was.id == ACTOR)
                fates[_Fate(was.hp - after[was.id].hp, hit or was.id == ACTOR, kept)] += chance
            self.used += chance * used_up(scene[ACTOR], after[ACTOR])
        self.taken, self.dealt = _toll(tuple(taken.items())), _toll(tuple(dealt.items()))


Duel = dict[Verb, Trial | None]  # one figure's blow at another, by verb; None if it cannot be made


def duel(like: Scene, actor: Figure, target: Figure, apart: int, edge: int, verbs: list[Verb]) -> Duel:
    """`edge` is what the real position adds to the roll."""
    build, other = like.build(actor), like.build(target)
    key = duel, other, apart, edge, actor.spent.attacks, actor.attacks_owed, target.attacks_owed
    found: Duel = build.memo.setdefault(key, {})
    if untried := [verb for verb in verbs if verb not in found]:
        scene = facing_off(like, build, other, apart)
        one = replace(scene[ACTOR], spent=Spent(attacks=actor.spent.attacks), attacks_owed=actor.attacks_owed)
        scene = scene.with_figure(one, True).with_figure(replace(scene[TARGET], attacks_owed=target.attacks_owed), True)
        for verb in untried:
            action = Action(verb.name, ACTOR, TARGET, modifiers=(Modifier("", "", edge),))
            found[verb] = None if refusal(scene, action) else Trial(scene, action)
    return found


def by_itself(like: Scene, figure: Figure, action: Action) -> Trial | None:
    """For a deed aimed at nothing. None if it needs something that is not in a sketch, such as a door."""
    build = like.build(figure)
    wounds = (figure.hp, figure.max_hp) if figure.items else ()
    key = by_itself, action.name, action.number, wounds
    if key not in build.memo:
        scene, action = alone(like, build, *wounds), replace(action, figure=ACTOR)
        build.memo[key] = None if refusal(scene, action) else Trial(scene, action)
    found: Trial | None = build.memo[key]
    return found


def parting(like: Scene, mover: Build, enemy: Build) -> Toll:
    """What it costs to step away from an enemy that engages it."""
    key = parting, enemy
    if key not in mover.memo:
        scene = facing_off(like, mover, enemy, 1)
        action = Action("move", ACTOR, at=shifted(scene[ACTOR].at, 2))
        mover.memo[key] = Toll() if refusal(scene, action) else Trial(scene, action, wary=True).taken
    found: Toll = mover.memo[key]
    return found


def build_after(like: Scene, build: Build, verb: Verb, aimed: bool) -> Build:
    """With the conditions that a stance or a charge gives it."""
    key = build_after, verb
    if key not in build.memo:
        step = quiet_step(facing_off(like, build, build, 4))
        verb.perform(step, Action(verb.name, ACTOR, TARGET if aimed else None))
        build.memo[key] = step.scene.build(step[ACTOR])
    found: Build = build.memo[key]
    return found


def with_condition(like: Scene, build: Build, condition: str) -> Build:
    key = with_condition, condition
    if key not in build.memo:
        build.memo[key] = like.build(replace(build.figure, conditions=build.figure.conditions | {condition}))
    found: Build = build.memo[key]
    return found
