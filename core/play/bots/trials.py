"""Actions tried out in a sketch. How one can end is found once, and then weighed against any hit points."""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import shifted
from outflank.core.engine.profile import Profile
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, refusal
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure, Spent
from outflank.core.model.power import Power
from outflank.core.play.bots.evaluator import Evaluator, share_kept, used_up
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.menace import HOLDS_FOR
from outflank.core.play.bots.sketch import ACTOR, AMPLE, TARGET, alone, facing_off
from outflank.core.play.bots.worth import LossByHitPoints, combat_value, lasting_loss, share_lost, stable_sum
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.rules.powers.effects import AFFECT
from outflank.core.rules.powers.lasting import Use
from outflank.core.rules.powers.packet import rule_of

SHORT_RANGE: Final = 4  # squares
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

    def cost(self, evaluator: Evaluator, figure: Figure) -> float:
        """The worth that a figure would lose. Of one that a goal hangs on, only wounds count for more than usual."""
        cost = self[figure.hp] * evaluator.fighting_worth(figure)
        if evaluator.is_prize(figure):
            wounds = _loss(tuple([((lost, fatal, 1.0), chance) for (lost, fatal, _), chance in self.fates]))
            cost += wounds[figure.hp] * (evaluator.worth(figure) - evaluator.fighting_worth(figure))
        return cost


_loss = lru_cache(maxsize=4096)(ExpectedLoss)  # a great many trials come to the same


def _fate(scene: Scene, was: Figure, after: Scene, fatal: bool, own: bool) -> _Fate:
    now = after[was.id]
    kept = share_kept(scene, was, after, own)
    if now.max_hp < was.max_hp and now.hp > 0:  # a drain takes a share of its hit points, however many it has
        share = now.max_hp / was.max_hp
        return max(0, round(was.hp - now.hp / share) - 1), fatal, kept * share
    return lasting_loss(scene, was, now), fatal, kept


class ActionTrial:
    def __init__(self, scene: Scene, action: Action, wary: str | None = None) -> None:
        """The enemies of the `wary` side take every reaction."""
        taken: dict[_Fate, float] = {}
        dealt: dict[_Fate, float] = {}
        self.used = 0.0  # the worth of what it uses up, and of any enemies that it calls into being
        self.profile = scene.profile(scene[ACTOR])  # the actor's, after one of its endings
        for ending in foresee(scene, (action,), wary=wary):
            after = ending.scene
            for was in scene.figures[:2]:
                own = was.id == ACTOR
                fates, fate = taken if own else dealt, _fate(scene, was, after, ending.hit or own, own)
                fates[fate] = fates.get(fate, 0.0) + ending.chance
            self.used += ending.chance * used_up(scene[ACTOR], after[ACTOR])
            for new in after.figures[len(scene.figures) :]:
                self.used += ending.chance * combat_value(after, after.profile(new)).worth
            self.profile = after.profile(after[ACTOR])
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


def splash_on(like: Scene, thrower: Profile, verb: Verb, victim: Profile) -> ActionTrial | None:
    """The trial of a verb that is aimed at the ground, such as oil, on one enemy at short range."""
    key = verb, victim
    found: ActionTrial | bool | None = thrower.memo.get(key, False)
    if isinstance(found, bool):
        scene = facing_off(like, thrower, victim, SHORT_RANGE)
        action = Action(verb.name, ACTOR, at=scene[TARGET].at)
        found = thrower.memo[key] = None if refusal(scene, action) else ActionTrial(scene, action)
    return found


def cost_of_parting(like: Scene, mover: Profile, enemy: Profile) -> ExpectedLoss:
    """What it costs to step away from an enemy that engages it."""
    key = "parting", enemy
    found: ExpectedLoss | None = mover.memo.get(key)
    if found is None:
        scene = facing_off(like, mover, enemy, 1)
        action = Action("move", ACTOR, at=shifted(scene[ACTOR].at, 2))
        found = mover.memo[key] = (
            ExpectedLoss() if refusal(scene, action) else ActionTrial(scene, action, wary="us").taken
        )
    return found


class Reactions:
    """How one enemy's attack goes for a figure that takes every reaction open to it."""

    def __init__(self, scene: Scene) -> None:
        attack = Action("attack", TARGET, ACTOR)
        self.taken = ActionTrial(scene, attack, wary="them").taken
        self.after_a_miss = ActionTrial(scene, replace(attack, modifiers=(Modifier("", "", -99),)), wary="them").dealt


def reactions_to(like: Scene, profile: Profile, enemy: Profile) -> Reactions:
    key = "reactions", enemy
    found: Reactions | None = profile.memo.get(key)
    if found is None:
        found = profile.memo[key] = Reactions(facing_off(like, profile, enemy, 1))
    return found


def power_loss(like: Scene, owner: Profile, hp: int, power: Power, victim: Profile) -> ExpectedLoss:
    """What a row does to a figure that it falls on, saves included. `hp` are its owner's."""
    key = power, victim, hp if power.scale == "hp" else 0
    found: ExpectedLoss | None = owner.memo.get(key)
    if found is None:
        scene = facing_off(like, owner, victim, 1)
        if power.scale == "hp":
            scene = scene.with_figure(replace(scene[ACTOR], hp=hp), same_profile=True)
        if power.does in ("cling", "swallow") and (dice := power.damage):
            power = replace(
                power, does="damage", damage=Dice(dice.count * HOLDS_FOR, dice.sides, dice.plus * HOLDS_FOR)
            )
        fates: dict[_Fate, float] = {}
        for ending in foresee(scene, (Use(ACTOR, TARGET, power, rule_of(power).id).queued(AFFECT, -1),)):
            fate = _fate(scene, scene[TARGET], ending.scene, True, False)
            fates[fate] = fates.get(fate, 0.0) + ending.chance
        found = owner.memo[key] = _loss(tuple(fates.items()))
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
