"""A figure's conditions as the entries of its `conditions` key, both ways."""

from collections.abc import Sequence

from outflank.core.engine.conditions import causes, with_condition
from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, one_of, slug, text
from outflank.core.files.key_types import BLANK_FIGURE
from outflank.core.model.figure import LONGEST_CONDITION, AppliedCondition, Figure
from outflank.core.model.power import ROUNDS_A_TURN
from outflank.core.rules.rulesets import all_conditions, all_rules

MOST_TURNS = 9999


def _words(value: object) -> str:
    words = " ".join(text(value).split())
    if not 0 < len(words) <= LONGEST_CONDITION:
        raise BadInput(f"it needs from 1 to {LONGEST_CONDITION} letters")
    return words


def read_condition(value: object) -> AppliedCondition:
    """A bare name must be one that a rule declares, so that a slip is caught. A table may name a new one."""
    if not isinstance(value, dict):
        return AppliedCondition(one_of(value, "condition", all_conditions()))
    fields = Fields(value)
    fields.only("name", "source", "rounds", "turns", "rule", "by", "within", "side", "level")
    name = fields.need("name", _words)
    rounds, turns = fields.maybe("rounds", 1, MOST_TURNS * ROUNDS_A_TURN), fields.maybe("turns", 0, MOST_TURNS)
    return AppliedCondition(
        name=slug(name) if slug(name) in all_conditions() else name,
        source=fields.get("source", text) or "",
        rounds=(rounds or 0) + (turns or 0) * ROUNDS_A_TURN or None,
        in_turns=turns is not None,
        rule=fields.get("rule", lambda id: one_of(id, "rule", all_rules())) or "",
        by=fields.get("by", text) or "",
        within=fields.maybe("within", 0, 9999),
        side=fields.get("side", text) or "",
        level=fields.whole("level", 0, 99),
    )


def read_conditions(values: Sequence[object]) -> tuple[frozenset[str], tuple[AppliedCondition, ...]]:
    """The `conditions` and `applied` of a figure with these entries."""
    figure, declared = BLANK_FIGURE, all_conditions()
    for value in values:
        figure = with_condition(declared, figure, read_condition(value))
    return figure.conditions, figure.applied


def _value(applied: AppliedCondition) -> object:
    if applied == AppliedCondition(applied.name) and applied.name in all_conditions():
        return applied.name
    turns, rounds = divmod(applied.rounds or 0, ROUNDS_A_TURN) if applied.in_turns else (None, applied.rounds)
    keys = {"source": applied.source or None, "turns": turns, "rounds": rounds or None, "rule": applied.rule or None}
    keys |= {"by": applied.by or None, "within": applied.within, "side": applied.side or None}
    keys |= {"level": applied.level or None}
    return {"name": applied.name, **{key: value for key, value in keys.items() if value is not None}}


def condition_values(figure: Figure) -> list[object]:
    """An entry for each condition, but for those that are only implied."""
    declared = all_conditions()
    given = (each for name in sorted(figure.conditions) for each in causes(declared, figure, name) if each.name == name)
    plain = [each for each in given if each not in figure.applied]
    return [_value(each) for each in (*plain, *figure.applied)]
