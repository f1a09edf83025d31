"""What the squares around a figure are worth, asked of the same rules that resolve a blow."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import ARCS, FEET, Arc, Square, around, centre, distance
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for, reckon, refuse_attack, terms, total
from outflank.core.engine.movement import arrive
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, legal_uses, refusal
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.figure import Figure
from outflank.core.play.odds import given_the_turn
from outflank.core.play.outcomes import quiet_step


def defence(scene: Scene, figure: Figure, arc: Arc = "front") -> tuple[Modifier, ...]:
    """Against an ordinary blow from that side."""
    return terms(scene, Attack(figure, figure, arc=arc), hooks.DEFENCE)


def defence_text(scene: Scene, figure: Figure, arc: Arc = "front") -> str:
    return scene.rules.one(hooks.NOTATION)(total(defence(scene, figure, arc)))


class ArcWorth(NamedTuple):
    """What an attacker gains from an arc, beside attacking from the front."""

    to_hit: int
    defence: str  # in the core's notation, if it differs
    rules: tuple[str, ...]


def arc_worth(scene: Scene, figure: Figure) -> dict[Arc, ArcWorth]:
    reckonings = {arc: reckon(scene, Attack(figure, figure, arc=arc)) for arc in ARCS}
    front = reckonings["front"]
    return {
        arc: ArcWorth(
            total(each.to_hit) - total(front.to_hit),
            "" if total(each.defence) == total(front.defence) else defence_text(scene, figure, arc),
            tuple(sorted({term.rule for term in {*each.to_hit, *each.defence} ^ {*front.to_hit, *front.defence}})),
        )
        for arc, each in reckonings.items()
    }


def _ring(scene: Scene, figure: Figure, apart: int) -> list[Figure]:
    """A man-sized stand-in on each open square exactly that far from the figure."""
    return [
        replace(figure, at=at, size=1, id=-1)
        for at in around(figure.at, figure.size, apart)
        if distance(at, 1, figure.at, figure.size) == apart and scene.floor.open(at)
    ]


def arc_squares(scene: Scene, figure: Figure) -> dict[Square, Arc]:
    beside = (there for there in _ring(scene, figure, 1) if scene.adjacent(figure, there))
    return {there.at: scene.arc(figure, centre(there.at)) for there in beside}


class Reach(NamedTuple):
    strikes: list[Square]
    too_close: list[Square]
    bands: tuple[int, ...]  # short, medium and long range in feet, for a missile


def reach_of(scene: Scene, figure: Figure) -> Reach:
    nearest, furthest = scene.melee_range(figure)
    kind = scene.weapon(figure)
    strikes = [
        there.at
        for apart in range(nearest, furthest + 1)
        for there in _ring(scene, figure, apart)
        if scene.reaches(figure, there)
    ]
    cramped = nearest > 1 or (kind is not None and kind.missile == "strung")
    return Reach(
        strikes,
        list(arc_squares(scene, figure)) if cramped else [],
        kind.ranges if kind and kind.missile else (),
    )


def chances_from(scene: Scene, attacker: Figure, target: Figure) -> Iterator[tuple[Square, Fraction | None]]:
    """The chance to hit from each square in range, nearest first; None where it could not attack.

    The attacker is taken to have just walked there, so a target that would turn to meet it has turned.
    """
    kind = scene.weapon(attacker)
    furthest = max(scene.melee_range(attacker)[1], kind.ranges[2] // FEET if kind and kind.missile else 0)
    places = [at for at in around(target.at, target.size, furthest, attacker.size) if scene.battle.map.holds(at)]
    places.sort(key=lambda at: distance(at, attacker.size, target.at, target.size))
    action = Action("attack", attacker.id, target.id)
    for at in places:
        chance, there = None, scene
        if scene.room_for(attacker, at):
            if at != attacker.at:
                step = quiet_step(scene.with_figure(replace(attacker, at=at)))
                arrive(step, attacker.id, target.id)
                there = step.scene
            attack = attack_for(there, action)
            chance = None if refuse_attack(there, attack) else Fraction(reckon(there, attack).hits, 20)
        yield at, chance


def _best_block(scene: Scene, figure: Figure, verb: Verb) -> Action | None:
    def worth(action: Action) -> int:
        assert action.at is not None
        under = scene.standing_in(around(action.at, 2, 0))
        return sum(1 if other.side != figure.side else -2 for other in under)

    ranked = sorted((action for action in verb.uses(scene, figure) if worth(action) > 0), key=worth, reverse=True)
    return next((action for action in ranked if not refusal(scene, action)), None)


def obvious_action(scene: Scene, figure: Figure) -> Action | None:
    """What a figure would most plainly do from where it stands: for a preview, not for a bot."""
    scene = given_the_turn(scene, figure.id)
    figure = scene[figure.id]
    if foe := scene.foe(figure):
        return Action("attack", figure.id, foe.id)
    attack = scene.rules.verbs["attack"]
    nearest = sorted(attack.uses(scene, figure), key=lambda use: scene.distance(figure, scene[use.target or 0]))
    shot = next((action for action in nearest[:12] if not refusal(scene, action)), None)
    if shot and attack_for(scene, shot).melee:
        return shot
    for verb in scene.rules.verbs.values():
        thrown = verb.aim == "block" and "missile" in verb.timing and next(legal_uses(scene, figure, verb), None)
        if thrown and (throw := _best_block(scene, figure, verb)):
            return throw
    return shot
