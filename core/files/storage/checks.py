"""Holding a saved battle to what an encounter file may say, by passing it through the very same readers.

Play can leave things that no encounter starts with, such as a hundred notches or one figure on another. Those must
open, so they are only held to what the engine can work on.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from outflank.core.board.map import LARGEST_MAP, Map, within_limits
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput, within
from outflank.core.files.fields import LONGEST_TEXT, Fields, text, whole
from outflank.core.files.figure_keys import counts_of, figure_keys, read_figure, within_counts
from outflank.core.files.goal_keys import MOST_GOALS, goal_keys, read_goal
from outflank.core.files.images import image_size
from outflank.core.files.level_keys import read_number, read_room, room_keys
from outflank.core.files.map_keys import map_keys, read_area, read_map
from outflank.core.files.rule_keys import read_rules, rule_keys
from outflank.core.files.table_keys import MOST_ROWS
from outflank.core.model.battle import MOST_FIGURES, Battle
from outflank.core.model.figure import CLASSES, FRESH, TACTICS, Figure
from outflank.core.model.house import RuleSet
from outflank.core.model.level import MOST_ABREAST, MOST_ROOMS, MOST_WANDERERS
from outflank.core.model.requests import Choice
from outflank.core.play.game.game import Moment
from outflank.core.play.setup.edits import misplaced, unlisted_gear
from outflank.core.play.setup.references import guard_fault
from outflank.core.rules.rulesets import check_mix, check_tables, preset, rulebook, scene_of

LARGEST_NUMBER = 10**7
LONGEST_LINE = 10 * LONGEST_TEXT  # a line of the log may quote a text and name a crowd
_LONG_NUMBER = re.compile(rb"[0-9](?:[0-9]{7}|e)")
_OWN_CHECKS = {"rules", "map", "figures", "pictures"}


def _check_bounds(*values: object) -> None:
    """Refuse values that hold too large a number or too long a text."""
    written = msgspec.json.encode(values)
    if len(written) > LONGEST_LINE or _LONG_NUMBER.search(written):
        _check_each_bound(values)


def _check_each_bound(value: Any) -> None:
    for part in astuple(value) if isinstance(value, Struct) else value:
        if isinstance(part, int | float):
            if abs(part) > LARGEST_NUMBER:
                raise BadInput(f"a number is past the limit of {LARGEST_NUMBER:,}")
        elif isinstance(part, str):
            if len(part) > LONGEST_LINE:
                raise BadInput(f"a text is past the limit of {LONGEST_LINE:,} letters")
        elif part:
            _check_each_bound(part)


def _check_squares(squares: Iterable[Square | None]) -> None:
    """Refuse a square that no map could hold. The battle's own map may have shrunk since."""
    if not all(0 <= at[0] < LARGEST_MAP and 0 <= at[1] < LARGEST_MAP for at in squares if at):
        raise BadInput("a square is off the map")


def _without_volatile_fields(figure: Figure) -> Figure:
    """Reset the fields of a figure that change at almost every step, so that the rest are checked only once."""
    return replace(
        figure, at=(0, 0), facing=0, hp=1, conditions=frozenset(), applied=(), marks=(), last_foe=None, spent=FRESH
    )


class Checker:
    """Checks the moments of one file, and remembers what has passed so as not to check it twice."""

    def __init__(self) -> None:
        self._passed: set[object] = set()
        self._latest: dict[int, tuple[Figure, RuleSet]] = {}

    def _is_new(self, *thing: object) -> bool:
        fresh = thing not in self._passed
        self._passed.add(thing)
        return fresh

    def map(self, plan: Map, changes: Map | None = None) -> None:
        """Check a map. If only part of it is new, `changes` holds that part."""
        read_map(Fields(map_keys(changes or plan), "the map"))
        if changes:
            within_limits(plan)

    def moment(
        self,
        before: Battle | None,
        moment: Moment,
        fields: Iterable[str],
        changed: Sequence[Figure],
        by_id: Mapping[int, Figure],
    ) -> None:
        """Check one moment. `fields` and `changed` are the fields and the figures that are new in it."""
        battle = moment.battle
        changes = {name: getattr(battle, name) for name in fields if name not in _OWN_CHECKS}
        _check_bounds(moment.label, moment.drawn, moment.events, moment.pause, *changes.values())
        _check_squares(at for event in moment.events for at in event.path)
        within(len(battle.figures), MOST_FIGURES, "figures")
        new_rules = before is None or battle.rules is not before.rules
        if new_rules and self._is_new(battle.rules):
            _check_rules(battle.rules)
        new_size = before is None or (battle.map.width, battle.map.height) != (before.map.width, before.map.height)
        for figure in battle.figures if new_rules or new_size else changed:
            self._check_figure(battle, figure)
        if new_rules or "dropped" in changes:
            weapons = rulebook(battle.rules).weapons
            if any(each.weapon.kind not in weapons for each in battle.dropped):
                raise BadInput("a dropped weapon is one that the tables lack")
        if battle.pictures is not (before.pictures if before else ()):
            for picture in battle.pictures:
                text(picture.name)
                image_size(picture.data)
        for row in battle.wanderers if new_rules or "wanderers" in changes else ():
            read_number(str(row.number))
            self._check_keys(battle, row.figure)
        _check_changes(battle, changes)
        _check_question(moment, by_id)
        if before is None and not (battle.round or battle.fighting):
            _check_opening(battle)

    def _check_figure(self, battle: Battle, figure: Figure) -> None:
        if not battle.map.holds(figure.at, figure.size):
            raise BadInput(f"{figure.name[:80]} is off the map")
        if not 0 <= figure.id <= LARGEST_NUMBER:
            raise BadInput(f"{figure.name[:80]} has an id that is out of range")
        if figure.hp > figure.max_hp:
            raise BadInput(f"{figure.name[:80]} has more hp than its max_hp")
        _check_bounds(figure.marks, figure.spent, figure.conditions, figure.applied, figure.last_foe)
        unmoved = _without_volatile_fields(figure), battle.rules
        if self._latest.get(figure.id) != unmoved:
            self._check_keys(battle, unmoved[0])
            self._latest[figure.id] = unmoved

    def _check_keys(self, battle: Battle, figure: Figure) -> None:
        _check_bounds(figure)
        others = (min(each.count, each.notches) for each in (figure.off_hand, *figure.spare) if each)
        if min(figure.attacks_owed, *counts_of(figure), *others) < 0:
            raise BadInput(f"{figure.name[:80]} has a count below 0")
        capped = within_counts(replace(figure, spare=tuple(dict.fromkeys(figure.spare))))
        if name := unlisted_gear(figure, battle.rules):
            raise BadInput(f'{figure.name[:80]} has "{name[:80]}", which the tables lack')
        if self._is_new(capped, battle.rules):
            read_figure(Fields(figure_keys(capped), figure.name[:80]), figure.id, battle.rules, 0)
            # The reader forgives other spellings, which the engine would not know.
            classes = {figure.character_class, figure.save_as[0] if figure.save_as else None}
            if not classes <= {None, *CLASSES} or figure.tactics not in TACTICS:
                raise BadInput(f"{figure.name} has an unknown class or unknown tactics")


def _check_rules(rules: RuleSet) -> None:
    _check_bounds(rules)
    preset(rules.preset)
    for rows in (rules.weapons, rules.armors, rules.spells, rules.modifiers):
        within(len(rows), MOST_ROWS, "rows in a table")
    check_mix(rules)
    check_tables(rules)
    read_rules(Fields(rule_keys(rules), "the rules"))


def _check_changes(battle: Battle, changes: dict[str, Any]) -> None:
    for name in changes.keys() & {"title", "notes", "hint"}:
        text(changes[name])
    if battle.round < 0:
        raise BadInput("the round is below 0")
    for patch in (*changes.get("fires", ()), *changes.get("zones", ())):
        _check_squares(patch.squares)
    _check_squares(each.at for each in changes.get("dropped", ()))
    _check_squares(at for memory in changes.get("memories", ()) for at in (*memory.leads, *memory.searched))
    within(len(battle.rooms), MOST_ROOMS, "rooms")
    within(len(battle.wanderers), MOST_WANDERERS, "wanderers")
    whole(battle.abreast, 1, MOST_ABREAST)
    for room in changes.get("rooms", ()):
        read_room(Fields(room_keys(room), "a room"))
    within(len(battle.goals), MOST_GOALS, "goals")
    for goal in changes.get("goals", ()):
        whole(goal.count, 1, MOST_FIGURES)
        if goal.area:
            read_area(goal.area, LARGEST_MAP, LARGEST_MAP)


def _check_question(moment: Moment, by_id: Mapping[int, Figure]) -> None:
    pending, pause = moment.battle.pending, moment.pause
    if bool(pending) != bool(pause):
        raise BadInput("a step is half done, or a question has no step")
    if pause:
        named = {id for action in pending for id in (action.figure, action.target)}
        nobodys = any(action.figure == -1 and action.target is not None for action in pending)
        if nobodys or not all(id in by_id for id in {*named, pause.request.figure} - {None, -1}):
            raise BadInput("a question is about a figure that is not there")
        if isinstance(pause.request, Choice) and not pause.request.options:
            raise BadInput("a question has no answers")
        _check_squares(at for action in pending for at in action.path)


def _check_opening(battle: Battle) -> None:
    """Check the first moment as an encounter, though one from mid-fight may have figures that overlap."""
    scene, names = scene_of(battle), set()
    shown = {battle.map.backdrop.picture if battle.map.backdrop else "", *(each.portrait for each in battle.figures)}
    if shown - {"", *(picture.name for picture in battle.pictures)}:
        raise BadInput("a picture is missing")
    for figure in battle.figures:
        if problem := (None if battle.under_way else misplaced(scene, figure)) or guard_fault(battle, figure):
            raise BadInput(problem)
        if figure.name.lower() in names:
            raise BadInput(f'there are two figures named "{figure.name}"')
        names.add(figure.name.lower())
    for goal in battle.goals:
        read_goal(Fields(goal_keys(goal), "a goal"), battle)
