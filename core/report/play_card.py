"""What the first page of the rules card says: the round, three diagrams, and tables of modifiers and options."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from outflank.core.board.map import Map
from outflank.core.board.squares import ARCS, Arc
from outflank.core.engine.attack import Attack, shield_counts
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Shield, spoken
from outflank.core.model.house import RuleSet
from outflank.core.play.odds.survey import arc_worth
from outflank.core.report.counters import arcs_around
from outflank.core.report.modifiers import Crib, cribs, is_among
from outflank.core.report.prose import Passage, Table
from outflank.core.rules.classes.packet import TURNING
from outflank.core.rules.classes.turning import table_row
from outflank.core.rules.rulesets import scene_of

Diagram = Literal["", "arcs", "reach", "oil"]

_OPENING = ("surprise", "order.sides", "order.steps", "order.personal")
# Each topic, with its diagram and the rules or packets whose cribs it takes. An earlier one has the first pick.
_TOPICS: dict[str, tuple[Diagram, tuple[str, ...]]] = {
    "Arcs": ("arcs", ("tactics.flank", "tactics.rear", "base.shield", "armor.shield", "evade.shield")),
    "The blow": ("", ("classic", "evade", "ultrablue", "criticals", "armor", "cloven-shield")),
    "Modifiers": ("", ("tactics", "base", "grid", "powers", "encumbrance", "house")),
    "Reach": ("reach", ("reach", "traits.spear")),
    "Flaming oil": ("oil", ("oil",)),
    "Options": ("", ("options", "maneuvers", "traits", "off-hand")),
    "Wear": ("", ("wear", "notches")),
    "Classes and magic": ("", ("classes", "spells", "magic")),
}
_IN_A_DIAGRAM = ("tactics.flank", "tactics.rear", "oil.scatter", "reach.second-rank")
_STEPS = {
    "Missiles": "Shoot or throw.",
    "Movement": "Losers declare stances, and then all move.",
    "Melee": "Strike, or use an option.",
    "Magic": "Cast spells.",
}
_LAST = ("morale", "dungeon")


class Topic(NamedTuple):
    title: str
    diagram: Diagram
    rows: list[tuple[str, str]]


class ArcsTold(NamedTuple):
    around: list[Arc]  # of the eight squares, clockwise from straight ahead
    bonus: dict[Arc, int]
    shielded: dict[Arc, bool]


class PlayCard(NamedTuple):
    round: list[Passage]
    arcs: ArcsTold
    topics: list[Topic]
    extras: list[Table]  # for as many as there is room for


def _round(scene: Scene, opening: list[Crib]) -> list[Passage]:
    steps = [Passage(f"{name}.", _STEPS.get(name, "")) for name in scene.rules.steps]
    turns = [Passage("Turns.", "In that order, each figure has one move and one action.")]
    first = [
        Passage(f"{each.when}.", f"{each.effect}.") for each in sorted(opening, key=lambda each: each.packet)[::-1]
    ]
    return [*first, *(steps or turns), Passage("The end.", "Count down whatever lasts for rounds.")]


def _arcs(scene: Scene, bearer: Figure) -> ArcsTold:
    return ArcsTold(
        arcs_around(scene, bearer),
        {arc: worth.to_hit for arc, worth in arc_worth(scene, bearer).items()},
        {arc: shield_counts(scene, Attack(bearer, bearer, arc=arc)) for arc in ARCS},
    )


def _topics(rows: list[Crib]) -> list[Topic]:
    found = {title: Topic(title, diagram, []) for title, (diagram, _) in _TOPICS.items()}
    for crib in sorted(rows, key=lambda each: _LAST.index(each.packet) if each.packet in _LAST else -1):
        title = next((title for title, (_, names) in _TOPICS.items() if is_among(crib, names)), crib.title)
        if crib.rule not in _IN_A_DIAGRAM:
            found.setdefault(title, Topic(title, "", [])).rows.append((crib.when, crib.effect))
    return [each for each in found.values() if each.rows]


def _turning() -> Table:
    rows = [(str(level) + "+" * (level == 11), *table_row(level).values()) for level in range(1, 12)]
    note = Passage(aside="By the cleric’s level and the undead’s HD. T turns, D destroys, and 2* has a special attack.")
    return Table("Turning undead", ("Level", *table_row(1)), rows, note=note)


def _ranges(scene: Scene) -> Table:
    missiles = (each for each in scene.rules.weapons.values() if each.missile)
    rows = [(titled(spoken(each.name)), *map(str, each.ranges)) for each in missiles]
    return Table("Missile ranges", ("Feet", "Short", "Medium", "Long"), rows)


def play_card(rules: RuleSet) -> PlayCard:
    bearer = Figure(id=0, name="", side="", at=(1, 1), hp=1, max_hp=1, character_class="fighter")
    scene, rows = scene_of(Battle(title="", rules=rules, map=Map(3, 3))), cribs(rules)
    if "tactics.defenseless" in scene.rules.in_force:
        rows = [each for each in rows if each.rule != "base.helpless"]
    if "armor.shield" in scene.rules.in_force:
        rows = [each for each in rows if each.rule != "base.shield"]
    return PlayCard(
        _round(scene, [each for each in rows if is_among(each, _OPENING)]),
        _arcs(scene, replace(bearer, shield=Shield("large"))),
        _topics([each for each in rows if not is_among(each, _OPENING)]),
        [_turning()] * (TURNING.id in scene.rules.in_force) + [_ranges(scene)],
    )
