"""The referee's changes to a battle. Each returns a new battle, or raises BadInput and changes nothing."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.board.squares import Square, around, distance, footprint, square_name
from outflank.core.engine import hooks
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.battle import MOST_FIGURES, Battle
from outflank.core.model.dice import seeded_die
from outflank.core.model.figure import FRESH, Figure
from outflank.core.model.gear import Weapon
from outflank.core.model.house import RuleSet
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.play.setup.references import following, mended
from outflank.core.rules.base.hand_actions import door_blocked, swing_door
from outflank.core.rules.base.tables import hit_point_dice
from outflank.core.rules.rulesets import rulebook, scene_of


def rolled_hit_points(figure: Figure, seed: int) -> int:
    dice, each = hit_point_dice(figure)
    # Negative numbers keep these dice apart from the fight's.
    faces = (seeded_die(seed, -100 * figure.id - die - 2, dice.sides) for die in range(dice.count))
    return max(1, sum(max(1, face + each) for face in faces) + dice.plus)


def misplaced(scene: Scene, figure: Figure) -> str | None:
    """What is wrong with where a figure stands."""
    plan, squares = scene.battle.map, footprint(figure.at, figure.size)
    if not plan.holds(figure.at, figure.size):
        return f"{figure.name} is off the map, which is {plan.width} by {plan.height}"
    where = square_name(figure.at)
    if any(at in scene.floor.rock for at in squares):
        return f"{figure.name} is in rock at {where}"
    if not scene.floor.fits(figure.at, figure.size):
        return f"{figure.name} is across a wall at {where}"
    under = [other for other in scene.standing_in(squares) if other.id != figure.id]
    return f"{figure.name} is on top of {under[0].name} at {where}" if under and figure.standing else None


def put(scene: Scene, figure: Figure) -> Battle:
    """Add a figure, or replace the one with its id."""
    if problem := misplaced(scene, figure):
        raise BadInput(problem)
    battle, was = scene.battle, scene.get(figure.id)
    if any(other.name.lower() == figure.name.lower() and other.id != figure.id for other in battle.figures):
        raise BadInput(f'there is already a figure named "{figure.name}"')
    if was is None:
        if len(battle.figures) >= MOST_FIGURES:
            raise BadInput(f"a battle holds at most {MOST_FIGURES} figures")
        return replace(battle, figures=(*battle.figures, figure))
    if (was.at, was.facing) != (figure.at, figure.facing):
        figure = replace(figure, last_foe=None)
    return following(scene.with_figure(figure).battle, was, figure)


def without(battle: Battle, *ids: int) -> Battle:
    """The battle without some figures or any mention of them, so that their ids can be used again."""
    gone = frozenset(ids)
    figures = tuple(
        replace(
            figure,
            last_foe=None if figure.last_foe in gone else figure.last_foe,
            marks=tuple(mark for mark in figure.marks if mark.who not in gone),
        )
        if figure.last_foe in gone or figure.marks
        else figure
        for figure in battle.figures
        if figure.id not in gone
    )

    def left(ids: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(id for id in ids if id not in gone)

    fires = tuple(replace(fire, splashed=left(fire.splashed), scorched=left(fire.scorched)) for fire in battle.fires)
    zones = tuple(replace(zone, touched=left(zone.touched)) for zone in battle.zones)
    return mended(replace(battle, figures=figures, fires=fires, zones=zones))


def with_bots(battle: Battle, sides: Collection[str]) -> Battle:
    """The battle with bots playing those sides, and people the rest."""
    return replace(battle, figures=tuple(replace(figure, bot=figure.side in sides) for figure in battle.figures))


def next_id(battle: Battle) -> int:
    return max((figure.id for figure in battle.figures), default=-1) + 1


def next_name(battle: Battle, name: str) -> str:
    """The name itself if it is free, and otherwise with the next free number: Orc 3 after Orc 2."""
    taken = {figure.name.lower() for figure in battle.figures}
    stem, number = re.sub(r"\s+\d+$", "", name), 1
    while name.lower() in taken:
        number += 1
        name = f"{stem} {number}"
    return name


def _outward(plan: Map, at: Square) -> Iterator[Square]:
    for apart in range(max(plan.width, plan.height)):
        ring = (square for square in around(at, 1, apart) if distance(square, 1, at, 1) == apart)
        yield from sorted(ring, key=lambda square: (abs(square[0] - at[0]) + abs(square[1] - at[1]), -square[1]))


def nearest_room(scene: Scene, figure: Figure, at: Square) -> Square:
    found = next((square for square in _outward(scene.battle.map, at) if scene.room_for(figure, square)), None)
    if found is None:
        raise BadInput(f"there is no room on the map for {figure.name}")
    return found


def copy_of(scene: Scene, figure: Figure) -> Figure:
    """A fresh twin, as near as there is room."""
    battle = scene.battle
    twin = replace(figure, id=next_id(battle), name=next_name(battle, figure.name), hp=figure.max_hp)
    return replace(twin, at=nearest_room(scene, twin, figure.at), leader=False, marks=(), last_foe=None, spent=FRESH)


def with_door_swung(scene: Scene, number: int) -> Battle:
    if blocker := door_blocked(scene, number):
        raise BadInput(f"{blocker.name} is in the doorway")
    step = quiet_step(scene)
    swing_door(step, number)
    return step.scene.battle


def with_map(battle: Battle, plan: Map) -> Battle:
    scene = scene_of(replace(battle, map=plan))
    for figure in battle.figures:
        if problem := misplaced(scene, figure):
            raise BadInput(problem)
    return mended(scene.battle)


def carried_weapons(figure: Figure) -> list[Weapon]:
    return [weapon for weapon in (figure.weapon, figure.off_hand, *figure.spare) if weapon]


def unlisted_gear(figure: Figure, rules: RuleSet) -> str | None:
    carried = [weapon.kind for weapon in carried_weapons(figure)]
    book = rulebook(rules)
    missing = next((kind for kind in carried if kind not in book.weapons), None)
    return missing or (None if figure.armor.kind in book.armors else figure.armor.kind)


def with_rules(battle: Battle, rules: RuleSet) -> Battle:
    """The same roster under other rules. A fight's state that only a dropped rule could end is ended now."""
    old, new = rulebook(battle.rules), rulebook(rules)
    step = quiet_step(scene_of(battle))
    for tidy in old[hooks.DROPPED]:
        if tidy not in new[hooks.DROPPED]:
            tidy(step)
    for each in old.conditions.values():
        if each.name not in new.conditions and not each.survives_rule:
            for figure in step.scene.having(each.name):
                step.condition(figure.id, each.name, on=False)
    battle = step.scene.battle
    figures = []
    for figure in battle.figures:
        if name := unlisted_gear(figure, rules):
            raise BadInput(f'{figure.name} has "{name}", which these rules do not list')
        known = tuple(name for name in figure.spells if name in new.spells)
        figures.append(replace(figure, spells=known))
    for row in battle.wanderers:
        if name := unlisted_gear(row.figure, rules):
            raise BadInput(f'the wandering {row.figure.name} has "{name}", which these rules do not list')
    dropped = tuple(each for each in battle.dropped if each.weapon.kind in new.weapons)
    return replace(battle, rules=rules, figures=tuple(figures), dropped=dropped)
