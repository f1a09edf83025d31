"""When the plain bot uses a monster's power: at its first chance if the row `opens`, and then by the row's `chance`."""

from outflank.core.board.squares import FEET
from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import legal_uses, usable
from outflank.core.model.battle import Action, Memory
from outflank.core.model.dice import seeded_die
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.rules.powers.targets import area_of, caught_by, unaffected
from outflank.core.rules.powers.verbs import PowerVerb


def acts_by_chance(figure: Figure) -> bool:
    """Whether what a figure's bot does can depend on the game's secret number."""
    return figure.tactics == "random" or any(each.chance for each in figure.powers)


def comes_up(scene: Scene, figure: Figure, power: Power, memory: Memory, secret: int) -> bool:
    """Whether a row has yet to open, or its `chance` falls in this round."""
    if power.opens and not power.used and figure.id not in memory.opened:
        return True
    if power.chance is None:
        return False
    # One die serves for the whole round and for all its rows. It is none of the game's dice.
    return seeded_die(secret, 1009 * scene.battle.round + figure.id, power.chance[1]) <= power.chance[0]


def _is_due(scene: Scene, figure: Figure, power: Power, memory: Memory, secret: int, nearest: Figure) -> bool:
    if power.opens or power.chance:
        return comes_up(scene, figure, power, memory, secret)
    beyond_a_move = scene.distance(figure, nearest) > scene.speed(figure) // FEET + scene.melee_range(figure)[1]
    return beyond_a_move or power.does == "spawn" or not (figure.attacks or figure.weapon)


def _score(scene: Scene, figure: Figure, power: Power, action: Action) -> int:
    """How many more enemies than friends a use would affect."""
    if power.does == "spawn":
        return 1
    if action.target is not None:
        caught = [scene[action.target]]
    else:
        caught = caught_by(scene, figure, power, area_of(scene, figure, power, action.at))
    open_to_it = [each for each in caught if each.able and not unaffected(scene, power, each)]
    return sum(1 if hostile(figure, each) else -1 for each in open_to_it if power.condition not in each.conditions)


def power_to_use(scene: Scene, figure: Figure, foes: list[Figure], memory: Memory, secret: int) -> Action | None:
    """The use of a power of its own that is due this round and affects the most enemies. `foes` are nearest first."""
    best: Action | None = None
    most = 0, 0
    for verb in scene.rules.verbs.values() if foes else ():
        if isinstance(verb, PowerVerb) and usable(scene, figure, verb):
            for action in legal_uses(scene, figure, verb):
                power = verb.row(scene, action)
                if power is None or power not in figure.powers or power.kindly or power.does == "reminder":
                    continue
                if _is_due(scene, figure, power, memory, secret, foes[0]):
                    apart = 0 if action.target is None else scene.distance(figure, scene[action.target])
                    score = _score(scene, figure, power, action), -apart
                    if score[0] > 0 and (best is None or score > most):
                        best, most = action, score
    return best
