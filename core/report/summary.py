"""What the encounter summary says."""

from typing import NamedTuple

from outflank.core.board.squares import FACINGS, square_name
from outflank.core.engine import hooks
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.report import stats, words
from outflank.core.report.goals import goal_lines
from outflank.core.report.rules import cribs
from outflank.core.rules.rulesets import all_settings


class StatLine(NamedTuple):
    figure: Figure
    cells: tuple[str, ...]  # under COLUMNS
    details: str


class Summary(NamedTuple):
    title: str
    subtitle: str
    notes: str
    goals: list[str]
    sides: dict[str, list[StatLine]]  # by heading
    modifiers: dict[str, list[str]]  # by packet


COLUMNS = ("Defence", "Hit, damage", "Move", "Saves")


def _stat_line(scene: Scene, figure: Figure) -> StatLine:
    kind = scene.weapon(figure)
    ranges = f" ({'/'.join(map(str, kind.ranges))} ft)" if kind and kind.missile else ""
    carried = [
        *([words.armament(figure) + ranges] if figure.weapon or not figure.attacks else []),
        *words.protection(figure),
        *(f"spare {weapon}" for weapon in figure.spare),
        *([words.counted(figure.ammo, "shot")] if kind and kind.missile == "strung" else []),
        *([words.counted(figure.oil, "flask") + " of oil"] if figure.oil else []),
        *(f"{item.count} {item.name}" for item in figure.items),
    ]
    state = [f"morale {figure.morale}"] * bool(figure.morale) + ["leader"] * figure.leader + sorted(figure.conditions)
    where = f"{words.calling(figure)}, at {square_name(figure.at)} facing {FACINGS[figure.facing]}"
    details = "; ".join(part for part in (where, ", ".join(carried), ", ".join(state), figure.notes.strip()) if part)
    cells = (
        stats.defences(scene, figure),
        stats.attack_line(scene, figure),
        f"{scene.speed(figure)} ft",
        stats.saves(scene, figure),
    )
    return StatLine(figure, cells, details)


def summary(scene: Scene) -> Summary:
    battle, book = scene.battle, scene.rules
    where = ["outdoors" if battle.map.outdoors else "indoors", *["dark"] * battle.map.dark]
    subtitle = [battle.rules.title, *where, *[f"round {battle.round}"] * bool(battle.round)]
    sides = {}
    for side in battle.sides:
        notes = (note.text for rule in book[hooks.SIDE_NOTE] if (note := rule(scene, side)))
        lines = [_stat_line(scene, figure) for figure in battle.figures if figure.side == side]
        sides[" · ".join([titled(side), *notes])] = lines
    settings = [f"{all_settings()[id].label}: {value}" for id, value in battle.rules.settings]
    modifiers = cribs(battle.rules) | ({"Settings": settings} if settings else {})
    return Summary(battle.title, " · ".join(subtitle), battle.notes.strip(), goal_lines(battle), sides, modifiers)
