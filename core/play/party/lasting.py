"""The conditions that a member of the party keeps from one encounter to the next, and what time does to them."""

from collections.abc import Iterable

from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.engine.conditions import Condition, after_ending, with_condition
from outflank.core.engine.step import Step
from outflank.core.model.battle import Battle
from outflank.core.model.figure import AppliedCondition, Figure
from outflank.core.model.power import Changes, Power
from outflank.core.model.requests import Choice, Roll
from outflank.core.play.party.belongings import Belongings, stock_rules
from outflank.core.rules.base.countdown import wear_off
from outflank.core.rules.rulesets import all_conditions, scene_of

CHARMED = "charmed"
_UNTIL_CURED = ("stone", "diseased", "rotting", "poisoned")
_OF_ONE_PLACE = ("prone", "stuck", "fleeing", "cowering")
_WELCOME = ("mounted", "hasted", "invisible", "shielded", "warded")


def _rows_of(figure: Figure, name: str) -> list[Power]:
    return [each for each in figure.powers if each.during == name]


def _outlasts_a_battle(figure: Figure, applied: AppliedCondition, declared: Condition | None) -> bool:
    name, waiting = applied.name, [each for each in _rows_of(figure, applied.name) if each.when == "ends"]
    if figure.down or name in _OF_ONE_PLACE or applied.within is not None or applied.side:
        return name == "stone"
    if waiting:  # even a poison of a few rounds is not escaped by winning first
        return all(each.does != "spawn" for each in waiting)
    if applied.rounds:
        return applied.in_turns
    return declared is None or name in (*_UNTIL_CURED, CHARMED) or (bool(applied.rule) and declared.settable)


def lasting(figure: Figure) -> list[AppliedCondition]:
    """A figure's conditions that go with it to another battle: those counted in turns, and those that need a cure."""
    if not figure.conditions:
        return []
    declared, named = all_conditions(), {each.name for each in figure.applied}
    implied = {other for name in figure.conditions if name in declared for other in declared[name].implies}
    given = (*map(AppliedCondition, sorted(figure.conditions - named - implied)), *figure.applied)
    return [
        each for each in given if each.name == "mounted" or _outlasts_a_battle(figure, each, declared.get(each.name))
    ]


def with_lasting(figure: Figure, conditions: Iterable[AppliedCondition], source: Figure) -> Figure:
    """The figure with these conditions, and the rows that came with them to `source`."""
    for each in conditions:
        rows = (*(row for row in figure.powers if row.during != each.name), *_rows_of(source, each.name))
        figure = replace(with_condition(all_conditions(), figure, each), powers=rows)
    return figure


def rid_of(figure: Figure, *names: str) -> Figure:
    for name in names:
        figure = after_ending(all_conditions(), figure, name)
    return figure


def parted_from_charmer(figure: Figure, side: str) -> Figure:
    """The figure as its party knows it. If a charm has taken it from that side, it is charmed until that is broken."""
    charm = next((each for each in figure.applied if each.name == CHARMED and each.side), None)
    if charm is None or figure.side == side:
        return figure
    return with_condition(all_conditions(), figure, replace(charm, side="", within=None))


def is_left_behind(figure: Figure) -> bool:
    """Whether a member cannot march with the party, being dead, stone or charmed."""
    return figure.down or CHARMED in figure.conditions


def _is_worse(changes: Changes) -> bool:
    return changes.be_hit > 0 or min(changes.hit, changes.damage, changes.defence, changes.saves, changes.morale) < 0


def is_ailment(figure: Figure, name: str) -> bool:
    """Whether a condition is one that a figure would be better off without."""
    rows = _rows_of(figure, name)
    if rows and (name not in all_conditions() or name == "mirrored"):
        return any(row.when == "ends" or (row.modify and _is_worse(row.modify)) for row in rows)
    return name not in _WELCOME


def is_fatal(figure: Figure, name: str) -> bool:
    """Whether a figure will die, or turn to stone, when a condition runs out."""
    return any(row.when == "ends" and row.does in ("kill", "stone") for row in _rows_of(figure, name))


class _AverageDice:
    """The source for time that passes off the board, where nothing is rolled or asked."""

    typed = False

    def roll(self, roll: Roll) -> int:
        return sum(roll.span) // 2

    def choose(self, choice: Choice) -> int:
        return len(choice.options) - 1


def after_time(figure: Figure, rounds: int, belongings: Belongings) -> Figure:
    """The figure so many rounds later. What has a length wears off, and a poison that runs its course kills."""
    rules, ground = belongings.added_to(stock_rules()), Map(figure.size, figure.size)
    step = Step(scene_of(Battle(title="", rules=rules, map=ground, figures=(figure,))), _AverageDice(), narrating=False)
    wear_off(step, figure.id, rounds)
    return step[figure.id]
