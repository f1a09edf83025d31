"""What a spell that changes the ground is worth: the attacks that it takes from each side, or gives it."""

from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import FEET
from outflank.core.engine.attack import attack_for
from outflank.core.engine.hostility import opposed
from outflank.core.engine.movement import hazards, range_of
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import FRESH, Figure
from outflank.core.play.bots.estimates import estimate_of, nominal
from outflank.core.play.bots.evaluator import Evaluator
from outflank.core.play.bots.view import nearest_foes
from outflank.core.play.bots.ways import field_to_foes
from outflank.core.play.bots.worth import combat_value

LASTS: Final = 1.5  # rounds, before the enemy has found its way round
MOST_WEIGHED: Final = 16  # figures
MOST_TARGETS: Final = 3


def _next_attack(evaluator: Evaluator, scene: Scene, figure: Figure) -> float:
    """The value of the best attack that a figure could make in its next turn."""
    profile, foes, best = scene.profile(figure), nearest_foes(scene, figure)[:MOST_TARGETS], 0.0
    combat = combat_value(scene, profile)
    for foe in foes:
        if combat.shoots or scene.reaches(figure, foe):
            blow = estimate_of(scene, attack_for(scene, Action("attack", figure.id, foe.id)))
            best = max(best, blow.legal * blow[foe.hp] * evaluator.worth(evaluator.scene.get(foe.id) or foe))
    if best or combat.shoots or not foes:
        return best
    # One who has yet to close is worth its blow, less a part for each round that it needs to get there.
    fresh = replace(figure, spent=FRESH)
    ends = range_of(scene, fresh).ends
    field = field_to_foes(scene, figure, doors=False)
    layers = field.layers(ends ^ (ends & hazards(scene, fresh)) | scene.floor.bit(figure.at))
    steps = field.steps(scene.floor.squares(layers[0])[0]) if layers else 99
    rounds = max(0, steps - profile.span[1]) * FEET / max(FEET, profile.speed)
    blow = nominal(scene, profile, scene.profile(foes[0]))
    return blow[foes[0].hp] * evaluator.worth(foes[0]) * (1.0 if rounds == 0 else 0.5 ** (1 + rounds))


def _pressure(scene: Scene, evaluator: Evaluator, ids: tuple[int, ...]) -> float:
    """How much more the evaluator's side could do in its next turn than its enemies could."""
    total = 0.0
    for id in ids:
        figure = scene[id]
        total += _next_attack(evaluator, scene, figure) * (-1 if opposed(figure.side, evaluator.side) else 1)
    return total


def ground_gained(evaluator: Evaluator, after: Scene) -> float:
    """How much better the ground of another scene suits a side. Figures that have changed are left out."""
    before = evaluator.scene
    ids = tuple(
        [
            each.id
            for each in before.figures
            if each.able and after[each.id].able and each.conditions == after[each.id].conditions
        ][:MOST_WEIGHED]
    )
    memo, key = before.memo, (_pressure, evaluator.side, ids)
    if key not in memo:
        memo[key] = _pressure(before, evaluator, ids)
    was: float = memo[key]
    return LASTS * (_pressure(after, evaluator, ids) - was)
