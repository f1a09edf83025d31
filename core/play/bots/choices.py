"""Answering a question that the rules put to a bot's figure, by looking down each answer."""

from collections.abc import Sequence
from itertools import takewhile

from outflank.core.engine.attack import attack_for
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.bots.blows import guess_at
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.temper import Temper
from outflank.core.play.bots.worth import Scales, added

A_BLOW_KEPT = 0.85  # an attack kept for later may never be made


def _blow_in_hand(scales: Scales, scene: Scene, figure: Figure) -> float:
    foe, turns = scene.foe(figure), scene.battle.turns
    if (
        foe is None
        or not figure.attacks_left
        or not any("melee" in turn.allows and turn.includes(figure) for turn in turns)
    ):
        return 0
    attack = attack_for(scene, Action("attack", figure.id, foe.id))
    blow = guess_at(scene, attack)
    return blow.legal * blow[foe.hp] * scales.worth(scales.scene[foe.id]) * figure.attacks_left / figure.routine


def best_answer(view: Scene, choice: Choice, answers: Sequence[int], temper: Temper | None) -> tuple[int, str]:
    """`answers` are those that the step has had so far. With no temper it minds only wounds given and its life."""
    (first, *rest), figure = view.battle.pending, view[choice.figure]
    # Others may be waiting to act, such as a whole group that is running away.
    pending = first, *takewhile(lambda step: step.figure in (figure.id, first.figure, first.target), rest)
    scene = view.changed(pending=())
    scales, last = Scales(scene, figure.side, temper.kinship if temper else 1), len(choice.options) - 1
    if temper and not temper.wits:
        return last, "takes no notice"

    def value(ending: Scene) -> float:
        now = ending[figure.id]
        if temper:
            return scales.swing(ending, figure.id) + A_BLOW_KEPT * _blow_in_hand(scales, ending, now)
        return -99.0 * now.down - sum(each.hp for each in ending.figures if each.side != figure.side)

    values = [
        added([line.chance * value(line.scene) for line in foresee(scene, pending, (*answers, option), rough=True)])
        for option in range(last + 1)
    ]
    best = max(range(last + 1), key=lambda option: (round(values[option], 6), option))
    if temper is None or len(values) < 2:
        return best, f"chooses “{choice.options[best]}”"
    margin = values[best] - sorted(values)[-2]
    return best, f"chooses “{choice.options[best]}”, " + (
        f"worth about {margin:.1f} hp more to its side" if margin >= 0.05 else "with little in it"
    )
