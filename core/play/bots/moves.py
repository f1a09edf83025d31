"""What the skilled bot might do with its move: go somewhere, charge, or take a stance."""

from collections.abc import Iterator
from functools import partial
from heapq import heapify, heappop, heappush
from math import dist

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Square
from outflank.core.engine import hooks
from outflank.core.engine.attack import attack_for
from outflank.core.engine.movement import feet_left, range_of
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, legal_uses, open_verbs, usable
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots import reasons
from outflank.core.play.bots.blows import guess_at, nominal
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.situation import WORTH_THE_TROUBLE, Situation
from outflank.core.play.bots.standing import Standing
from outflank.core.play.bots.trials import build_after, parting
from outflank.core.play.bots.worth import added

MOST_FOES, MOST_SQUARES, MOST_LOOKED_INTO = 4, 28, 4


def stances(now: Situation, verb: Verb) -> Iterator[Plan]:
    view, figure = now.view, now.figure
    for action in legal_uses(view, figure, verb):
        build, ward = build_after(view, now.build, verb, action.target is not None), view.get(action.target)
        value = now.gain(figure.at, now.ground.at(figure.at, build, figure.facing))
        if ward and view.attackers(ward):
            value += _cover_for(now, action, ward)
        yield Plan(action, partial(reasons.for_a_stance, view, action, now.foes), value)


def _cover_for(now: Situation, action: Action, ward: Figure) -> float:
    """How much less an ally stands to lose."""
    before, after, saved = now.view, foresee(now.view, (action,))[0].scene, 0.0
    for foe in before.attackers(ward):
        blow = Action("attack", foe.id, ward.id)
        saved += guess_at(before, attack_for(before, blow))[ward.hp] - guess_at(after, attack_for(after, blow))[ward.hp]
    return saved * now.scales.worth(ward)


def walks(now: Situation, view: Scene) -> Iterator[Plan]:
    """Best first. `view` may lend the figure a turn to move, to weigh a stance against it."""
    figure, move = view[now.figure.id], view.rules.verbs["move"]
    # It never creeps: once it has moved, it goes on only with a whole move's worth in hand.
    if (figure.spent.feet and feet_left(view, figure) < now.build.speed) or not usable(view, figure, move):
        return
    toll = _toll(now)
    if toll and toll > _most_to_gain(now):
        return
    ground, gain, build = now.ground, now.gain, now.build
    guesses = [(gain(at, there := ground.at(at, build)) - toll, at, there) for at in _squares(now, view)]
    guesses.sort(key=lambda guess: -guess[0])
    # A hope is the most that a move can be worth. Only the best hope is ever looked into.
    hopes: list[tuple[float, int, Action | Plan, Standing]] = []
    charged = set()
    for value, at, there in guesses[:MOST_LOOKED_INTO]:
        if value > 0:
            target = there.target.id if there.target and there.melee else None
            facing = there.facing if now.foes and target is None else None
            hopes.append((-value, len(hopes), Action("move", figure.id, target, at, facing), there))
            if target is not None and target not in charged:
                charged.add(target)
                for verb in open_verbs(view, figure):
                    if verb.travels and verb.hostile and usable(view, figure, verb):
                        there = ground.at(at, build_after(view, build, verb, True))
                        hopes.append((-gain(at, there), len(hopes), Action(verb.name, figure.id, target), there))
    heapify(hopes)
    while hopes and -hopes[0][0] > WORTH_THE_TROUBLE:
        value, order, hope, there = heappop(hopes)
        if isinstance(hope, Plan):
            yield hope
        elif plan := _looked_into(now, view, hope, there, -value):
            heappush(hopes, (-plan.value, order, plan, there))


def _toll(now: Situation) -> float:
    """What leaving those who engage it would cost."""
    view, figure = now.view, now.figure
    engagers = view.engagers(figure)
    if not engagers:
        return 0
    share = added([parting(view, now.build, view.build(enemy))[figure.hp] for enemy in engagers])
    return min(1, share) * now.scales.worth(figure) * now.temper.kinship


def _most_to_gain(now: Situation) -> float:
    """One who is in the thick of it, with nowhere that it must be, can do no better than safety and a better blow."""
    here = now.here
    if not here.melee or now.burning or (now.errand and now.errand.urgent):
        return float("inf")
    return now.temper.caution * here.danger + here.offence / 2


def _looked_into(now: Situation, view: Scene, action: Action, there: Standing, value: float) -> Plan | None:
    """With the fends and fires on the way."""
    figure, verb = view[action.figure], view.rules.verbs[action.name]
    if verb.refuse(view, action):
        return None
    path = verb.route(view, action) or ()
    at, build = path[-1], now.build
    if verb.hostile:
        there = now.ground.at(at, build_after(view, build, verb, True))
        value = now.gain(at, there)
    # What it is warned of before it has even stirred is in the toll.
    if any(warn(view, figure, path) and not warn(view, figure, ()) for warn in view.rules[hooks.MOVE_WARNING]):
        # The blow at the end of a charge is left for later, as it is already counted in where the charge ends.
        turn = view.battle.turn
        stage = view.changed(turns=(replace(turn, allows=("move",)),)) if turn else view
        endings = foresee(stage, (action,), wary=figure.side, rough=True)
        value = added([
            chance * (now.scales.swing(scene) + now.gain_in(scene) + _drawn(now, scene)) for chance, scene, _ in endings
        ])
    return Plan(action, partial(reasons.for_a_move, now, action, at, there), value)


def _drawn(now: Situation, after: Scene) -> float:
    """The worth of the blows that enemies have spent on its way, and would otherwise have struck in their own turn."""
    view, share = now.view, 0.0
    for foe in now.ground.near:
        if after[foe.figure.id].attacks_left < foe.figure.attacks_left and (foe.busy or view.foe(foe.figure)):
            share += nominal(view, foe.build, now.build)[now.figure.hp]
    return share * now.ground.worth * now.temper.kinship


def _squares(now: Situation, view: Scene) -> list[Square]:
    """A short list: places to strike from, the furthest along its way, a step aside, a doorway, and well back."""
    figure, foes, floor = view[now.figure.id], now.foes, view.floor
    within, (nearest, furthest), bit = range_of(view, figure), now.build.span, floor.bit
    ends = within.ends & ~now.risky or within.ends
    squares: dict[Square, None] = {}
    for foe in foes[:MOST_FOES]:
        if view.distance(figure, foe) <= within.feet // FEET + furthest:
            for apart in range(nearest, furthest + 1):
                for at in floor.beside(foe.at, foe.size, apart, figure.size):
                    if ends & bit(at) and len(squares) < MOST_SQUARES:
                        squares[at] = None

    def from_the_foe(layer: int) -> list[Square]:
        return sorted(floor.squares(layer), key=partial(dist, (foes[0] if foes else figure).at))

    more: list[Square] = []
    layers = now.errand.field.layers(ends) if now.errand else []
    for number, layer in enumerate(layers[:5]):
        more += from_the_foe(layer)[: 1 if number else 3]
    if now.burning or now.here.danger:
        more += [at for at in floor.beside(figure.at, 1, 1, 1) if ends & bit(at)]
        more += from_the_foe(layers[-1] if layers else ends)[-1:]
        if narrow := floor.narrows(figure.size) & ends:
            more += sorted(floor.squares(narrow), key=lambda at: view.range_to(figure, at, 1))[:4]
    return list(squares | dict.fromkeys(more))
