"""What follows when the party meets a group: surprise, its reaction, and the start of a fight."""

from collections.abc import Sequence
from typing import Final

from outflank.core.engine import rounds
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, titled
from outflank.core.model.dice import Dice, signed
from outflank.core.model.requests import Roll
from outflank.core.rules.dungeon.clock import forget_surprise
from outflank.core.rules.dungeon.packet import FIGHT, REACTION
from outflank.core.rules.dungeon.waking import ALONE, WAKE, group_names, roused, waiting_in_sight
from outflank.core.rules.evade.surprise import SETTLED, surprise_each_side

SURPRISE: Final = "roll-surprise"  # with `number` 1 nothing is rolled, and the figures in `others` are surprised
REACT: Final = "roll-reaction"  # `figure` speaks to the group that `style` names

_MOODS: Final = ((2, "attacks"), (5, "is hostile"), (8, "is unsure"), (11, "will bargain"))


@FIGHT.task(SURPRISE)
def settle_surprise(step: Step, action: Action) -> None:
    forget_surprise(step)
    for id in action.others:
        step.condition(id, "surprised")
    surprise_each_side(step, FIGHT.id, already_set=action.number == 1)
    step.set(noted=(*step.scene.battle.noted, SETTLED))


def mood(total: int) -> str:
    """What a group does on a reaction roll of this total, in words that follow its name."""
    return next((words for most, words in _MOODS if total <= most), "is friendly")


@REACTION.task(REACT)
def roll_reaction(step: Step, action: Action) -> None:
    speaker, name = step[action.figure], titled(action.style)
    rolled, bonus = step.roll(Roll(Dice(2, 6), f"Reaction of {name}", REACTION.id)), speaker.bonus("cha")
    working = f"{rolled} on 2d6" + (f", {signed(bonus)} for {speaker.name}’s CHA" if bonus else "")
    text = f"Reaction: {name} {mood(rolled + bonus)} ({working})."
    step.log("explore", text, REACTION.id, amount=rolled + bonus, public="")
    step.amend(own=f"Reaction: the group {mood(rolled + bonus)} ({working}).")


def fight_steps(scene: Scene, groups: Sequence[str] = (), surprise: bool = False) -> tuple[Action, ...]:
    """The steps that begin a fight, or take up one that set-up interrupted. Raises `Illegal` if there is no enemy.

    They wake `groups` and any that is in sight. One that is at peace wakes only if there is nobody else to fight.
    """
    seen = [] if ALONE in scene.battle.noted else waiting_in_sight(scene)
    for names in ([*groups, *roused(seen)], [*groups, *group_names(seen)]):
        woken = [each for each in scene.waiting.figures if each.fit and each.group_name in names] if names else []
        if len({*scene.sides_in_fight, *[each.side for each in woken]}) > 1:
            steps = [Action(WAKE, style=name) for name in names]
            if surprise and not scene.battle.round:
                steps.append(Action(SURPRISE))
            return (*steps, Action(rounds.SETTLE if scene.battle.round else rounds.NEW_ROUND))
    # While exploring, the words must not tell a player in the fog whether anyone is left.
    waiting = scene.battle.exploring or any(each.fit for each in scene.waiting.figures)
    raise Illegal("A fight needs able figures on two sides" + (", not counting any waiting out of sight" * waiting))
