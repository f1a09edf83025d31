"""What the squares around a figure are worth, asked of the same rules that resolve a blow."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import ARCS, FEET, Arc, Square, around, centre, distance, footprint
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, AttackOdds, attack_for, attack_odds, refuse_attack, terms, total
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import arrive
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.figure import Figure
from outflank.core.play.odds.actions import first_blow, given_the_turn
from outflank.core.play.odds.outcomes import quiet_step


def defence(scene: Scene, figure: Figure, arc: Arc = "front") -> tuple[Modifier, ...]:
    """The terms of a figure's defence against an ordinary blow from an arc."""
    return terms(scene, Attack(figure, figure, arc=arc), hooks.DEFENCE)


def defence_text(scene: Scene, figure: Figure, arc: Arc = "front") -> str:
    """A figure's defence as its core writes it, such as AC 5."""
    return scene.rules.one(hooks.NOTATION)(total(defence(scene, figure, arc)))


class ArcWorth(NamedTuple):
    """What an attacker gains from an arc, beside attacking from the front."""

    to_hit: int
    defence: str  # in the core's notation, if it differs
    rules: tuple[str, ...]


def arc_worth(scene: Scene, figure: Figure) -> dict[Arc, ArcWorth]:
    """What each of a figure's arcs is worth to an attacker."""
    by_arc = {arc: attack_odds(scene, Attack(figure, figure, arc=arc)) for arc in ARCS}
    front = by_arc["front"]
    return {
        arc: ArcWorth(
            total(each.to_hit) - total(front.to_hit),
            "" if total(each.defence) == total(front.defence) else defence_text(scene, figure, arc),
            tuple(sorted({term.rule for term in {*each.to_hit, *each.defence} ^ {*front.to_hit, *front.defence}})),
        )
        for arc, each in by_arc.items()
    }


def _ring(scene: Scene, figure: Figure, apart: int) -> list[Figure]:
    """A man-sized stand-in on each open square exactly that far from the figure."""
    return [replace(figure, at=at, size=1, id=-1) for at in scene.floor.beside(figure.at, figure.size, apart, 1)]


def arc_squares(scene: Scene, figure: Figure) -> dict[Square, Arc]:
    """The arc of each square beside a figure."""
    beside = (there for there in _ring(scene, figure, 1) if scene.adjacent(figure, there))
    return {there.at: scene.arc_to(figure, centre(there.at)) for there in beside}


class Reach(NamedTuple):
    """Where a figure's weapon strikes from where it stands."""

    strikes: list[Square]
    too_close: list[Square]
    bands: tuple[int, ...]  # short, medium and long range in feet, for a missile


def reach_of(scene: Scene, figure: Figure) -> Reach:
    """The squares that a figure strikes, those too close for it, and its missile's ranges."""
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


class SquareChance(NamedTuple):
    """The chance to hit from one square."""

    at: Square
    chance: Fraction | None  # None where it could not attack
    met: bool  # whether the target would turn to meet it there


def chances_from(scene: Scene, action: Action) -> Iterator[SquareChance]:
    """The action's chance to hit from each square in range, nearest first, as if the attacker had just walked there."""
    assert action.target is not None
    attacker, target, verb = scene[action.figure], scene[action.target], scene.rules.verbs[action.name]
    plain = action.name == "attack" or verb.travels
    kind = scene.weapon(attacker)
    missile = kind.ranges[2] // FEET if plain and kind and kind.missile else 0
    furthest = max(scene.melee_range(attacker)[1], missile, verb.furthest)
    places = [at for at in around(target.at, target.size, furthest, attacker.size) if scene.battle.map.holds(at)]
    places.sort(key=lambda at: distance(at, attacker.size, target.at, target.size))
    for at in places:
        first: AttackOdds | Reason | None = None
        there = scene
        if scene.room_for(attacker, at):
            if at != attacker.at:
                step = quiet_step(scene.with_figure(replace(attacker, at=at)))
                arrive(step, attacker.id, target.id)
                there = step.scene
            if plain:
                attack = attack_for(there, action)
                first = refuse_attack(there, attack) or attack_odds(there, attack)
            else:
                first = first_blow(there, action)
        chance = Fraction(first.hits, 20) if isinstance(first, AttackOdds) else None
        yield SquareChance(at, chance, there[target.id].facing != target.facing)


def best_throw(scene: Scene, figure: Figure, target: Figure | None = None) -> Action | None:
    """The block for a flask that takes in most enemies and fewest friends, and the target if there is one."""
    scene = given_the_turn(scene, figure.id)

    def worth(at: Square, block: int) -> int:
        return sum(1 if hostile(other, figure) else -2 for other in scene.standing_in(footprint(at, block)))

    for verb in scene.rules.verbs.values():
        if verb.aim == "block" and "missile" in verb.timing and verb.suits(scene, figure):
            enemies = [target] if target else scene.near(figure, verb.furthest, hostile=True)
            blocks = {at: worth(at, verb.block) for each in enemies for at in around(each.at, each.size, 0, verb.block)}
            for at in sorted(blocks, key=lambda at: -blocks[at]):
                if (target or blocks[at] > 0) and not refusal(scene, throw := Action(verb.name, figure.id, at=at)):
                    return throw
    return None


def obvious_action(scene: Scene, figure: Figure, may_throw_weapon: bool = True) -> Action | None:
    """What a figure would most plainly do from where it stands: for a preview, not for a bot.

    Unless `may_throw_weapon`, that is never to throw away the weapon in its hand.
    """
    scene = given_the_turn(scene, figure.id)
    figure, kind = scene[figure.id], scene.weapon(figure)
    if foe := scene.foe(figure):
        return Action("attack", figure.id, foe.id)
    nearby = [each for each in scene.near(figure, 2, hostile=True) if scene.reaches(figure, each)]
    if kind and figure.weapon and kind.missile:
        if may_throw_weapon or kind.missile == "strung" or figure.weapon.count > 1:
            nearby = scene.near(figure, max(2, kind.ranges[2] // FEET), hostile=True)
    nearby.sort(key=lambda each: scene.distance(figure, each))
    open_to_it = (each for each in nearby if scene.in_sight(figure, each) or scene.reaches(figure, each))
    attacks = (Action("attack", figure.id, each.id) for each in open_to_it)
    shot = next((action for action in attacks if not refusal(scene, action)), None)
    return shot if shot and attack_for(scene, shot).melee else best_throw(scene, figure) or shot
