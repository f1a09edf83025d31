"""What the skilled bot might do with its move: go somewhere, charge, or take a stance."""

from collections.abc import Iterator

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Square, around, bearing
from outflank.core.engine import hooks
from outflank.core.engine.movement import arrive, feet_left, range_of, squares_beside
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, legal_uses, refusal, usable
from outflank.core.model.battle import Action
from outflank.core.play.bots import reasons
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.situation import Situation
from outflank.core.play.outcomes import quiet_step

MOST_FOES, MOST_SQUARES, MOST_LOOKED_INTO = 4, 28, 4


def stances(now: Situation, verb: Verb) -> Iterator[Plan]:
    for action in legal_uses(now.view, now.figure, verb):
        (_, scene), *_ = foresee(now.view, (action,))
        ward = now.view.get(action.target)
        cover = now.ground.cover_for(scene, ward) if ward else 0
        yield Plan(action, reasons.for_a_stance(now.view, action, now.ground.foes), now.gain(scene) + cover)


def walks(now: Situation, view: Scene) -> Iterator[Plan]:
    """`view` may lend the figure a turn to move, to weigh a stance against it."""
    figure = view[now.figure.id]
    verbs = [each for each in view.rules.verbs.values() if each.travels and each.aim != "nothing"]
    verbs = [verb for verb in verbs if usable(view, figure, verb)]
    # It never creeps: once it has moved, it goes on only with a whole move's worth in hand.
    if not verbs or (figure.spent.feet and feet_left(view, figure) < view.speed(figure)):
        return
    guesses = sorted((_guess(now, view, at) for at in _squares(now, view)), key=lambda guess: -guess[0])
    best = [guess for guess in guesses[:MOST_LOOKED_INTO] if guess[0] > 0 and not refusal(view, guess[1])]
    for gain, action, scene in best:
        path = view.rules.verbs[action.name].route(view, action) or ()
        if any(warn(view, figure, path) for warn in view.rules[hooks.MOVE_WARNING]):
            yield _looked_into(now, view, action)
        else:
            yield Plan(action, _why(now, scene), gain)
    for target in dict.fromkeys(action.target for _, action, _ in best if action.target is not None):
        for verb in verbs:
            if verb.hostile and not refusal(view, action := Action(verb.name, figure.id, target)):
                plan = _looked_into(now, view, action)
                yield plan._replace(why=f"{verb.label(view, action).lower()}s, and {plan.why}")


def _guess(now: Situation, view: Scene, at: Square) -> tuple[float, Action, Scene]:
    """The worth of being there, whatever the way."""
    figure, foes = view[now.figure.id], now.ground.foes[: 2 * MOST_FOES]
    there = replace(figure, at=at)
    nearest = min(foes, key=lambda foe: view.distance(there, foe), default=None)
    facing = bearing(there.centre, nearest.centre) if nearest else bearing(figure.at, at)
    step = quiet_step(view.with_figure(replace(there, facing=facing)))
    arrive(step, figure.id)
    standing = now.ground.at(step.scene, step[figure.id])
    target = standing.attack.target.id if standing.attack and standing.attack.melee else None
    action = Action("move", figure.id, target, at, facing if nearest and target is None else None)
    return now.gain(step.scene, standing), action, step.scene


def _looked_into(now: Situation, view: Scene, action: Action) -> Plan:
    """With the free attacks, fends and fires on the way."""
    # The blow at the end of a charge is left for later, as it is already counted in where the charge ends.
    turn = view.battle.turn
    stage = view.changed(turns=(replace(turn, allows=("move",)),)) if turn else view
    endings = foresee(stage, (action,), wary=now.figure.side)
    value = sum(chance * (now.scales.swing(scene) + now.gain(scene)) for chance, scene in endings)
    return Plan(action, _why(now, max(endings, key=lambda ending: ending[0])[1]), value)


def _why(now: Situation, scene: Scene) -> str:
    there = scene[now.figure.id]
    if not there.able:
        return "makes a dash for it"
    return reasons.for_a_move(
        scene, there, now.figure.at, now.ground.at(scene, there), now.here, now.errand, now.burning
    )


def _squares(now: Situation, view: Scene) -> list[Square]:
    """A short list: places to strike from, the furthest along its way, a step aside, a doorway, and well back."""
    figure, foes, floor = view[now.figure.id], now.ground.foes, view.floor
    within, (nearest, furthest) = range_of(view, figure), view.melee_range(figure)
    ends = within.ends & ~now.risky or within.ends
    near = [foe for foe in foes[:MOST_FOES] if view.distance(figure, foe) <= within.feet // FEET + furthest]
    beside = (
        each.at for foe in near for n in range(nearest, furthest + 1) for each in squares_beside(view, figure, foe, n)
    )
    squares = [at for at in dict.fromkeys(beside) if ends & floor.bit(at)][:MOST_SQUARES]
    x, y = foes[0].at if foes else figure.at

    def from_the_foe(at: Square) -> int:
        return (at[0] - x) ** 2 + (at[1] - y) ** 2

    for number, layer in enumerate(now.errand.field.layers(ends)[:5] if now.errand else ()):
        squares += sorted(layer, key=from_the_foe)[: 1 if number else 3]
    if now.burning or now.here.danger:
        squares += [at for at in around(figure.at, 1, 1) if ends & floor.bit(at)]
        squares += sorted(floor.squares(ends), key=from_the_foe)[-1:]
        ways, narrow = floor.ways(figure.size), 0
        for way in (0, 2, 4, 6):  # a way on with a wall on both hands
            narrow |= ways[way] & ~ways[way - 1] & ~ways[way + 1]
        squares += sorted(floor.squares(narrow & ends), key=lambda at: view.range_to(figure, at, 1))[:4]
    return list(dict.fromkeys(squares))
