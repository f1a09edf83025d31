"""The exact odds of a power for each figure that it falls on."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from outflank.core.board.squares import Square
from outflank.core.engine.packet import Reason
from outflank.core.engine.run import Pending
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import save_needed
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action
from outflank.core.model.dice import D20
from outflank.core.model.figure import DEFENSELESS, Figure
from outflank.core.model.power import Power
from outflank.core.play.odds.actions import stage_for
from outflank.core.play.odds.limits import outcomes_within
from outflank.core.play.odds.outcomes import branches, first_roll
from outflank.core.rules.powers.effects import AFFECT
from outflank.core.rules.powers.lasting import Use
from outflank.core.rules.powers.packet import rule_of
from outflank.core.rules.powers.targets import save_bonus
from outflank.core.work import Work


class Fate(NamedTuple):
    """What is likely to become of one figure."""

    save: int | None  # the number that it needs on the d20, if it gets a save
    kill: Fraction
    loss: Fraction  # hit points on average, below 0 for healing
    states: dict[str, Fraction]  # the chance of each condition that it may be left with, or of another effect

    @property
    def untouched(self) -> bool:
        return not (self.kill or self.loss or self.states)


_UNTOUCHED = Fate(None, Fraction(0), Fraction(0), {})


def _change(before: Figure, after: Figure, effects: frozenset[str] = frozenset()) -> Fate:
    """The certain fate that turns one state of a figure into another."""
    gained = after.conditions - before.conditions
    names = set() if after.down else gained - {DEFENSELESS} or gained or effects
    return Fate(None, Fraction(after.down), Fraction(before.hp - after.hp), dict.fromkeys(names, Fraction(1)))


def _plus(fate: Fate, other: Fate, chance: Fraction) -> Fate:
    states = fate.states | {name: fate.states.get(name, 0) + chance * each for name, each in other.states.items()}
    save = other.save if fate.save is None else fate.save
    return Fate(save, fate.kill + chance * other.kill, fate.loss + chance * other.loss, states)


def _save_in(scene: Scene, step: Action) -> int | None:
    roll = first_roll(scene, step)
    return roll.need if roll and (roll.dice, roll.figure) == (D20, step.target) else None


def saving_throw(scene: Scene, owner: Figure, power: Power, victim: Figure) -> int | None:
    """The number that a victim needs to save against a power, or None if it would roll no save."""
    if power.does == "reminder" and power.save:  # the referee rolls it
        return save_needed(scene, victim, power.save.against, save_bonus(scene, owner, power, victim))
    return _save_in(scene, Use(owner.id, victim.id, power, rule_of(power).id).queued(AFFECT, 0))


def _fate_after(scene: Scene, victim: Figure, steps: Pending, most: int | None) -> Work[Fate]:
    endings, _ = yield from outcomes_within(scene, steps, most)
    fate = _UNTOUCHED._replace(save=_save_in(scene, steps[0]))
    for ending in endings:
        chance = Fraction(ending.ways, ending.out_of)
        fate = _plus(fate, _change(victim, ending.scene[victim.id], ending.effects), chance)
    return fate


def covered(scene: Scene, action: Action) -> tuple[Square, ...]:
    """The squares that a legal action covers if it comes off."""
    falls = branches(stage_for(scene, action), (action,))
    return next((pending[0].path for _, pending, _, _ in falls if pending and pending[0].path), ())


def fates(scene: Scene, action: Action, most: int | None = None) -> Work[dict[int, Fate] | Reason]:
    """Works out the fate of each figure that an action falls on, by its id, or why the action is refused.

    Once the dice that the victims share are rolled, each has steps of its own, and so is summed alone. Those sums are
    kept, since the next square that is aimed at catches most of the same figures. `most` limits the falls of the
    dice in each, as in `odds`.
    """
    start = stage_for(scene, action)
    if reason := refusal(start, action):
        return reason
    found = {each.id: _UNTOUCHED for each in start.standing_in(covered(scene, action)) if each.id != action.figure}
    states: list[tuple[Scene, Pending, Fraction]] = [(start, (action,), Fraction(1))]
    while states:
        now, pending, chance = states.pop()
        if pending and pending[0].name != AFFECT:
            for step, rest, ways, out_of in branches(now, pending):
                states.append((step.scene, rest, chance * Fraction(ways, out_of)))
                yield None
            continue
        own_steps: dict[int | None, Pending] = defaultdict(tuple)
        for each in pending:
            own_steps[each.target] += (each,) * (each.name == AFFECT)
        for before, figure in zip(start.battle.figures, now.battle.figures, strict=False):
            if steps := own_steps[figure.id]:
                key = fates, steps, figure
                if key not in start.memo:
                    start.memo[key] = yield from _fate_after(now, before, steps, most)
                found[figure.id] = _plus(found.get(figure.id, _UNTOUCHED), start.memo[key], chance)
            elif figure is not before and not (fate := _change(before, figure)).untouched:
                found[figure.id] = _plus(found.get(figure.id, _UNTOUCHED), fate, chance)
        yield None
    return found
