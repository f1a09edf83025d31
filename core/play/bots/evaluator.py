"""How much better or worse off a side is for a change: wounds, conditions, gear and whatever is used up."""

from typing import Final

from msgspec.structs import replace

from outflank.core.engine.attack import Attack, attack_odds
from outflank.core.engine.hostility import opposed
from outflank.core.engine.quick import is_able
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots.sketch import ACTOR, STAND_IN, alone
from outflank.core.play.bots.worth import (
    ROUNDS_AHEAD,
    ROUTED,
    combat_value,
    has_hold,
    lasting_loss,
    potency,
    share_lost,
    stable_sum,
)
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.rules.powers.packet import trait_of
from outflank.core.rules.powers.regeneration import MENDING

OUT_COLD: Final = 0.1  # of its worth, what is left to a figure that is helpless for the rest of the fight
DOOMED: Final = 0.6  # and to one that fights on with a poison that will kill it
PRIZE: Final = 1.5  # the worth of a figure whose death decides the fight, beside that of its whole side
WITHIN_CALL: Final = 6  # squares, within which a friend may come and wake a sleeper
PACE: Final = 0.3  # the share of its worth that a figure gains by doubling its speed
FLASK: Final = 0.9  # the worth of keeping one for later
SLOT: Final = 0.7
ITEM: Final = 0.5


def _exposure(scene: Scene, figure: Figure) -> float:
    doubled = figure.powers and trait_of(scene.rules, figure, "images")
    return attack_odds(scene, Attack(replace(STAND_IN, at=figure.at), figure)).hits / (40 if doubled else 20)


def _shaken_off(before: Scene, was: Figure, after: Scene, now: Figure) -> Figure:
    """A figure as it will be once it has used its move on any remedy that has just come up, such as standing."""
    for verb in after.rules.verbs.values():
        if verb.cost == "move" and verb.aim == "nothing" and verb.suits(after, now) and not verb.suits(before, was):
            step = quiet_step(after)
            verb.perform(step, Action(verb.name, now.id))
            return step[now.id]
    return now


def _gear(figure: Figure) -> object:
    return figure.weapon, figure.off_hand, figure.shield, figure.armor, figure.kit, figure.damaged_kit


def _rounds_of_news(was: Figure, now: Figure) -> int:
    """For how many of the rounds ahead the longest of a figure's new conditions will last."""
    rounds = 1
    for each in now.applied:
        if each.name not in was.conditions:
            rounds = max(rounds, each.rounds - 1 if each.rounds else ROUNDS_AHEAD)
    return min(ROUNDS_AHEAD, rounds)


def _changed_by(
    before: Scene, was: Figure, after: Scene, now: Figure, own: bool, holding: bool, rounds: int = 1
) -> float:
    """The share of its worth that it keeps through a change of gear, neighbours, or conditions for some rounds."""
    regeared = _gear(was) != _gear(now)
    # A condition passes; what happens to gear lasts, though an enemy may be counted on to mend matters.
    lasts = (0.7 if own else 0.3) if regeared else rounds / ROUNDS_AHEAD
    if own and was.weapon and not (now.weapon or now.spare):
        lasts = 1.0
    # What ailed it already must not hide what has just been done to it.
    old = was.conditions & now.conditions
    mended = now if regeared else _shaken_off(before, was, after, now)
    usual = combat_value(before, before.profile(was)).potency
    then = potency(before, replace(was, conditions=was.conditions - old) if old else was, True)
    power = potency(after, replace(mended, conditions=mended.conditions - old) if old else mended, not holding) - then
    safety = _exposure(before, was) / _exposure(after, now) - 1
    speed, new_speed = before.speed(was), after.speed(mended)
    pace = min(1.0, new_speed / speed - 1) if speed and new_speed and not regeared else 0.0
    return 1 + lasts * (power / max(1.0, then, usual) + 0.7 * max(-1, min(0.5, safety)) + PACE * pace)


def _share_when_out(after: Scene, was: Figure, now: Figure, own: bool) -> float:
    """The share of its worth that a figure keeps if it can no longer fight."""
    if now.escaped and not own:
        return 3.0  # it has met its goal
    if not was.able or (own and not (now.down or now.helpless)):
        return 1.0
    if now.helpless and not after.comes_round(now):
        return OUT_COLD
    return 0.35 if now.standing else 0.0


def share_kept(before: Scene, was: Figure, after: Scene, own: bool, watched: bool = False) -> float:
    """The share of its worth that a figure keeps from one scene to another, wounds aside.

    If `watched`, it is weighed again even when only its neighbours have changed.
    """
    now = after[was.id]
    if not is_able(now):
        return _share_when_out(after, was, now, own)
    if now.side != was.side:
        return -0.5
    if now.powers and now.doomed and not was.doomed:
        return DOOMED
    owed = now.attacks_owed - was.attacks_owed
    kept = 1 - owed / now.routine / ROUNDS_AHEAD if owed else 1.0
    if watched and [each.id for each in before.attackers(was)] != [each.id for each in after.attackers(now)]:
        return kept * _changed_by(before, was, after, now, own, False)
    old, new = before.profile(was), after.profile(now)
    if old is new or (was.conditions == now.conditions and _gear(was) == _gear(now)):
        return kept
    holding = has_hold(after, now)
    rounds = _rounds_of_news(was, now)
    if combat_value(after, new).routed and not combat_value(before, old).routed:
        return ROUTED if "broken" in now.conditions else 1 - (1 - ROUTED) * rounds / ROUNDS_AHEAD
    key = share_kept, new, own, holding, rounds
    if key not in old.memo:
        one, other = alone(before, old), alone(before, new)
        old.memo[key] = _changed_by(one, one[ACTOR], other, other[ACTOR], own, holding, rounds)
    changed: float = old.memo[key]
    return kept * changed


def used_up(was: Figure, now: Figure) -> float:
    return (
        FLASK * (was.oil - now.oil)
        + SLOT * (now.slots_used - was.slots_used + len(now.spells_cast) - len(was.spells_cast))
        + SLOT * (now.powers is not was.powers and len(now.powers) == len(was.powers) and now.powers != was.powers)
        + ITEM * (now.items is not was.items and now.items != was.items)
    )


def _prizes(scene: Scene) -> dict[int, float]:
    """By id, the worth of each figure that a goal names. To kill it is as good as to beat its whole side."""
    names, found = [goal.figure.lower() for goal in scene.battle.goals if goal.figure], {}
    for figure in scene.figures if names else ():
        if figure.name.lower() in names:
            side = [each for each in scene.figures if each.side == figure.side and each.standing]
            whole = stable_sum([combat_value(scene, scene.profile(each)).worth for each in side])
            # A figure that has only to outlast some rounds leaves no time to deal with its friends first.
            hurry = 2 if any(goal.side == figure.side and goal.rounds for goal in scene.battle.goals) else 1
            found[figure.id] = PRIZE * hurry * max(whole, 3.0 * ROUNDS_AHEAD)
    return found


class Evaluator:
    """Weighs changes to one scene for one side."""

    def __init__(self, scene: Scene, side: str, kinship: float = 1) -> None:
        self.scene, self.side, self.kinship = scene, side, kinship
        self._prizes: dict[int, float] | None = scene.remembered(_prizes) if scene.battle.goals else None

    def is_prize(self, figure: Figure) -> bool:
        """Whether a goal hangs on the figure's life."""
        return self._prizes is not None and figure.id in self._prizes

    def worth(self, figure: Figure) -> float:
        if self._prizes is not None and figure.id in self._prizes:
            return self._prizes[figure.id]
        return self.fighting_worth(figure)

    def fighting_worth(self, figure: Figure) -> float:
        """A figure's worth, leaving aside any goal that hangs on its life."""
        worth = combat_value(self.scene, self.scene.profile(figure)).worth
        if figure.conditions and figure.helpless and opposed(figure.side, self.side):
            worth *= self._may_rejoin(figure)
        return 1.15 * worth if figure.leader else worth

    def _may_rejoin(self, figure: Figure) -> float:
        """How likely a helpless enemy is to fight again: by coming round, or by being woken."""
        scene = self.scene
        if scene.comes_round(figure):
            return 1.0
        friends = any(each.able and each.side == figure.side for each in scene.near(figure, WITHIN_CALL))
        return 0.5 if friends and "asleep" in figure.conditions else OUT_COLD * 0.1

    def swing(self, after: Scene, watched: int | None = None) -> float:
        """How much better off the side is in another scene."""
        total, scene, figures = 0.0, self.scene, after.figures
        for place, was in enumerate(scene.figures):
            now = figures[place] if len(figures) == len(scene.figures) else after[was.id]
            if now is not was or now.id == watched:
                change = self._change(was, after, now, now.id == watched)
                total += -change if opposed(was.side, self.side) else change * self.kinship - used_up(was, now)
        for new in figures[len(scene.figures) :]:
            worth = combat_value(after, after.profile(new)).worth
            total += -worth if opposed(new.side, self.side) else worth
        return total

    def _change(self, was: Figure, after: Scene, now: Figure, watched: bool) -> float:
        """How much more a figure is worth in another scene."""
        scene = self.scene
        if not was.standing:
            burnt = MENDING in was.conditions and MENDING not in now.conditions
            return -0.5 * combat_value(scene, scene.profile(was)).whole if burnt else 0.0
        if was.conditions and was.helpless and now.able:
            return combat_value(after, after.profile(now)).worth * (1 - OUT_COLD)
        kept = share_kept(scene, was, after, not opposed(was.side, self.side), watched)
        unhurt = 1 - share_lost(was.hp, lasting_loss(scene, was, now))
        if kept * unhurt == 1:
            return 0.0
        if self.is_prize(was) and now.able and now.side == was.side:  # only its wounds bring the goal nearer
            return self.worth(was) * (unhurt - 1) + self.fighting_worth(was) * unhurt * (kept - 1)
        return self.worth(was) * (kept * unhurt - 1)
