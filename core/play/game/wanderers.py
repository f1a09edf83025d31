"""Bringing wandering monsters onto the map (`dungeon.wanderers`)."""

from msgspec.structs import replace

from outflank.core.board.doors import plain_doors, with_doors_open
from outflank.core.board.floor import floor_of
from outflank.core.board.squares import FEET, Square, square_name
from outflank.core.engine.step import Step
from outflank.core.english import kinds_counted
from outflank.core.errors import BadInput
from outflank.core.model.dice import MOST_SIDES, Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.play.setup.formation import Band, facing_the_enemy, in_ranks, recruits
from outflank.core.play.setup.groups import new_group_name
from outflank.core.rules.base.tables import hit_point_dice
from outflank.core.rules.dungeon.packet import WANDERERS


def _pick(step: Step, count: int, why: str) -> int:
    """The index of one of so many things, rolled for if there is a choice."""
    return step.roll(Roll(Dice(1, count), why, WANDERERS.id)) - 1 if count > 1 else 0


def _hit_points(step: Step, figure: Figure) -> int:
    dice, each = hit_point_dice(figure)
    return max(1, step.roll(Roll(dice, f"Hit points of {figure.name}", WANDERERS.id)) + each * dice.count)


def _way_in(step: Step, size: int, feet: int) -> tuple[Square, int] | None:
    """A free square that is so many feet's walk from the party, or as far as there is one, and its distance."""
    scene, plan = step.scene, step.scene.battle.map
    floor = floor_of(with_doors_open(plan, plain_doors(plan)))
    party = floor.mask(at for each in scene.figures if each.standing for at in each.squares)
    walk = floor.field(1, party)
    rings = walk.layers(scene.floor.room(size) & ~floor.overlapping(party | scene.waiting.taken, size))
    near = [ring for ring in rings if FEET * walk.steps(floor.squares(ring & -ring)[0]) <= feet]
    if not near:
        return None
    squares = floor.squares(near[-1])
    squares = squares[:: len(squares) // MOST_SIDES + 1]
    at = squares[_pick(step, len(squares), "Which way the wanderers come")]
    return at, FEET * walk.steps(at)


def bring_wanderers(step: Step) -> None:
    """Rolls on the map's table, and puts those who come on the map as a waiting group."""
    battle = step.scene.battle
    kind, number = (row := battle.wanderers[_pick(step, len(battle.wanderers), "Which wanderers")]).figure, row.number
    count = max(1, step.roll(Roll(number, f"How many: {kind.name}", WANDERERS.id)))
    way = _way_in(step, kind.size, 10 * step.roll(Roll(Dice(2, 6), "How far off, in tens of feet", WANDERERS.id)))
    hit_points = [_hit_points(step, kind) for _ in range(count)]
    try:
        if way is None:
            raise BadInput("there is no room for them")
        figures = recruits(battle, [Band(replace(kind, hp=0), count, hit_points)], 0)
        figures = in_ranks(step.scene, figures, way[0], facing_the_enemy(battle, kind.side, way[0]))
    except BadInput as error:
        step.log("explore", f"Wanderers would come ({kind.name} ×{count}), but {error}.", WANDERERS.id, public="")
        return
    name = new_group_name(battle, figures, by_room=False)
    step.set(figures=(*battle.figures, *(replace(each, group=name, waiting=True) for each in figures)))
    who = kinds_counted(each.name for each in figures)
    step.log("explore", f"Wanderers: {who}, {way[1]} ft off at {square_name(way[0])}.", WANDERERS.id, public="")
