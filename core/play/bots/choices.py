"""Answering a question that the rules put to a bot's figure, by looking down each answer."""

from collections.abc import Sequence
from typing import Final

from outflank.core.engine.attack import attack_for
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import WALK
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.bots.estimates import estimate_of
from outflank.core.play.bots.evaluator import Evaluator
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.gaps import bars_the_way
from outflank.core.play.bots.temperament import Temperament
from outflank.core.play.bots.worth import share_lost, stable_sum

A_BLOW_KEPT: Final = 0.85  # an attack kept for later may never be made
A_HEAVY_BLOW: Final = 5  # hit points
TIE_MARGIN: Final = 5e-7  # answers as close as this are equal, and the last of them is given


def _blow_in_hand(evaluator: Evaluator, scene: Scene, figure: Figure) -> float:
    foe, turns = scene.foe(figure), scene.battle.turns
    if (
        foe is None
        or not figure.attacks_left
        or not any("melee" in turn.allows and turn.includes(figure) for turn in turns)
    ):
        return 0
    attack = attack_for(scene, Action("attack", figure.id, foe.id))
    blow = estimate_of(scene, attack)
    return blow.legal * blow[foe.hp] * evaluator.worth(evaluator.scene[foe.id]) * figure.attacks_left / figure.routine


def _value(
    evaluator: Evaluator, figure: Figure, temperament: Temperament | None, ending: Scene, mover: int | None
) -> float:
    """The value of an ending. `mover` is the id of the enemy whose move the question cuts into, if any."""
    now = ending[figure.id]
    if temperament is None:
        return -99.0 * now.down - sum(each.hp for each in ending.figures if hostile(each, figure))
    value = evaluator.swing(ending, figure.id) + A_BLOW_KEPT * _blow_in_hand(evaluator, ending, now)
    if figure.shield and not now.shield:
        # It could have taken a heavier blow on that shield later.
        value -= min(0.8, share_lost(figure.hp, A_HEAVY_BLOW)) * evaluator.worth(figure) * evaluator.kinship
    if mover is not None and now.at != figure.at and bars_the_way(evaluator.scene, figure):
        value -= evaluator.worth(figure)  # to cut off one enemy it would let in the rest
    if mover is not None and ending[mover].able:
        value -= A_BLOW_KEPT * _blow_in_hand(evaluator, ending, ending[mover])
    return value


class BotAnswer:
    def __init__(self, choice: Choice, option: int, heeded: bool = True, margin: float | None = None) -> None:
        self.choice = choice
        self.option = option
        self.heeded = heeded
        self.margin = margin  # over the next best, for a bot that weighs such things

    @property
    def why(self) -> str:
        if not self.heeded:
            return "takes no notice"
        option, close = self.choice.options[self.option], self.margin is not None and self.margin < 0.05
        chosen = f"decides to {option[:1].lower()}{option[1:]}" if self.choice.reaction else f"settles on “{option}”"
        return chosen + ", though there is little in it" * close


def best_answer(view: Scene, choice: Choice, answers: Sequence[int], temperament: Temperament | None) -> BotAnswer:
    """Picks the option with the best likely result. `answers` are those that the step has had so far.

    With no temperament, the bot minds only the wounds that it gives and its own life.
    """
    if temperament and not temperament.wits:
        return BotAnswer(choice, len(choice.options) - 1, heeded=False)
    pending, figure, count = view.battle.pending, view[choice.figure], 1
    # Others may be waiting to act, such as a whole group that is running away.
    while count < len(pending) and pending[count].figure in (figure.id, pending[0].figure, pending[0].target):
        count += 1
    scene = view.with_pending(())
    evaluator = Evaluator(scene, figure.side, temperament.kinship if temperament else 1)
    walks = [each.figure for each in pending[:count] if each.name == WALK and each.figure != figure.id]
    mover, values = walks[0] if walks else None, []
    for option in range(len(choice.options)):
        lines = foresee(scene, pending[:count], (*answers, option), rough=True)
        values.append(
            stable_sum([line.chance * _value(evaluator, figure, temperament, line.scene, mover) for line in lines])
        )
    best = max(values)
    chosen = max(option for option, value in enumerate(values) if value > best - TIE_MARGIN)
    return BotAnswer(choice, chosen, margin=best - sorted(values)[-2] if temperament and len(values) > 1 else None)
