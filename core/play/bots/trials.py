"""Actions tried out in a sketch. How one can end is found once, and then weighed against any hit points."""

from functools import lru_cache

from msgspec.structs import replace

from outflank.core.board.squares import shifted
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, refusal
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.figure import Figure, Spent
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.sketch import ACTOR, AMPLE, TARGET, alone, facing_off
from outflank.core.play.bots.worth import LossByHitPoints, share_kept, share_lost, stable_sum, used_up
from outflank.core.play.odds.outcomes import quiet_step

# Hit points lost; whether they may be its last; the share of its worth that it keeps, wounds aside.
_Fate = tuple[int, bool, float]


class ExpectedLoss(LossByHitPoints):
    def __init__(self, fates: tuple[tuple[_Fate, float], ...] = ()) -> None:
        super().__init__()
        self.fates = fates

    def share(self, hp: int) -> float:
        return stable_sum(
            [
                chance * (1 - kept * (1 - share_lost(hp, lost if fatal else min(lost, hp - 1))))
                for (lost, fatal, kept), chance in self.fates
            ]
        )


_loss = lru_cache(maxsize=4096)(ExpectedLoss)  # a great many trials come to the same


class ActionTrial:
    def __init__(self, scene: Scene, action: Action, wary: bool = False) -> None:
        taken: dict[_Fate, float] = {}
        dealt: dict[_Fate, float] = {}
        self.used = 0.0
        for ending in foresee(scene, (action,), wary="us" if wary else None):
            after = ending.scene
            for was in scene.figures[:2]:
                own = was.id == ACTOR
                fates, fate = (
                    taken if own else dealt,
                    (was.hp - after[was.id].hp, ending.hit or own, share_kept(scene, was, after, own)),
                )
                fates[fate] = fates.get(fate, 0.0) + ending.chance
            self.used += ending.chance * used_up(scene[ACTOR], after[ACTOR])
        self.taken, self.dealt = _loss(tuple(taken.items())), _loss(tuple(dealt.items()))


class Duel:
    """One figure's blow at another, by verb. `edge` is what the real position adds to the roll."""

    def __init__(self, like: Scene, actor: Figure, target: Figure, apart: int, edge: int) -> None:
        self._like, self._actor, self._target, self._apart, self._edge = like, actor, target, apart, edge
        self._sketch: Scene | None = None
        memo = like.profile(actor).memo
        key = like.profile(target), apart, edge, actor.spent.attacks, actor.attacks_owed, target.attacks_owed
        tried: dict[Verb, ActionTrial | bool] | None = memo.get(key)
        if tried is None:
            tried = memo[key] = {}
        self._tried = tried

    def trial(self, verb: Verb) -> ActionTrial | None:
        """The trial of a verb, or None if it cannot be used."""
        found = self._tried.get(verb)
        if found is None:
            self._sketch = scene = self._sketch or self._sketched()
            action = Action(verb.name, ACTOR, TARGET, modifiers=(Modifier("", "", self._edge),))
            found = self._tried[verb] = not refusal(scene, action) and ActionTrial(scene, action)
        return found if isinstance(found, ActionTrial) else None

    def _sketched(self) -> Scene:
        like, actor, target = self._like, self._actor, self._target
        scene = facing_off(like, like.profile(actor), like.profile(target), self._apart)
        if not (actor.spent.attacks or actor.attacks_owed or target.attacks_owed):
            return scene
        one = replace(scene[ACTOR], spent=Spent(attacks=actor.spent.attacks), attacks_owed=actor.attacks_owed)
        return scene.with_figure(one, same_profile=True).with_figure(
            replace(scene[TARGET], attacks_owed=target.attacks_owed), same_profile=True
        )


def unaimed_trial(like: Scene, figure: Figure, action: Action) -> ActionTrial | None:
    """The trial of an action aimed at nothing. None if it needs something that a sketch lacks, such as a door."""
    profile = like.profile(figure)
    hp, max_hp = (figure.hp, figure.max_hp) if figure.items else (AMPLE, AMPLE)
    key = action.name, action.number, hp, max_hp
    found: ActionTrial | bool | None = profile.memo.get(key, False)
    if isinstance(found, bool):
        scene, action = alone(like, profile, hp, max_hp), replace(action, figure=ACTOR)
        found = profile.memo[key] = None if refusal(scene, action) else ActionTrial(scene, action)
    return found


def cost_of_parting(like: Scene, mover: Profile, enemy: Profile) -> ExpectedLoss:
    """What it costs to step away from an enemy that engages it."""
    key = "parting", enemy
    found: ExpectedLoss | None = mover.memo.get(key)
    if found is None:
        scene = facing_off(like, mover, enemy, 1)
        action = Action("move", ACTOR, at=shifted(scene[ACTOR].at, 2))
        found = mover.memo[key] = (
            ExpectedLoss() if refusal(scene, action) else ActionTrial(scene, action, wary=True).taken
        )
    return found


def profile_after(like: Scene, profile: Profile, verb: Verb, aimed: bool) -> Profile:
    """A profile with the conditions that a stance or a charge gives it."""
    found: Profile | None = profile.memo.get(verb)
    if found is None:
        step = quiet_step(facing_off(like, profile, profile, 4))
        verb.perform(step, Action(verb.name, ACTOR, TARGET if aimed else None))
        found = profile.memo[verb] = step.scene.profile(step[ACTOR])
    return found


def with_condition(profile: Profile, condition: str) -> Profile:
    return profile.changed({"conditions": profile.figure.conditions | {condition}})
