"""How much a figure's powers add to its worth, as the hit points of damage that would do as much harm."""

from typing import Final

from outflank.core.board.squares import FEET
from outflank.core.engine.scene import Scene
from outflank.core.model.dice import Dice
from outflank.core.model.figure import DEFENSELESS, Figure
from outflank.core.model.power import Power
from outflank.core.rules.powers.packet import rows_of
from outflank.core.rules.powers.verbs import PowerVerb

A_LIFE: Final = 12.0  # hit points of damage that are as bad as losing a common figure
HOLDS_FOR: Final = 3  # rounds in which a cling or a gullet deals its dice
FAILS: Final = 0.6  # the chance of failing a common save
IN_AN_AREA: Final = 2  # victims
# The share of a life that goes with each effect, besides its damage.
_SEVERITY: Final = {
    "kill": 1.0, "stone": 1.0, "charm": 1.3, "swallow": 0.4, "drain": 0.4, "ruin": 0.2, "weaken": 0.08, "disarm": 0.1,
}  # fmt: skip


def mean(dice: Dice | None) -> float:
    return dice.count * (dice.sides + 1) / 2 + dice.plus if dice else 0.0


def reach_of(power: Power) -> int:
    """How many squares from its owner a row can fall."""
    return max(1, (power.range + power.area.length) // FEET)


def _usable_rows(scene: Scene, figure: Figure) -> list[Power]:
    """The rows that a figure could use as its action, be they its own, an item's or a spell."""
    found: list[Power] = []
    for verb in scene.rules.verbs.values():
        if isinstance(verb, PowerVerb):
            found += [each for each in verb.rows(scene, figure) if not verb.supply.lacks(scene, figure, each)]
    return found


def hostile_rows(scene: Scene, figure: Figure) -> list[Power]:
    """The rows that a figure could use against an enemy as its action, the worst first."""
    rows = [each for each in _usable_rows(scene, figure) if not each.kindly]
    ranks = sorted([(-best_action_harm(scene, figure, [each]), number) for number, each in enumerate(rows)])
    return [rows[number] for harm, number in ranks if harm]


def curable(scene: Scene, figure: Figure) -> list[str]:
    """The conditions that a figure could rid a friend of."""
    return [each.condition for each in _usable_rows(scene, figure) if each.does in ("heal", "cure")]


def chance_of_test(power: Power, hits: int, routine: int) -> float:
    """The chance that a row's test is met, once one attack has hit, which it does on so many faces of the d20."""
    test = power.test
    if test is None or not hits:
        return 1.0
    if test.kind == "chance":
        return test.number / test.out_of
    if test.kind == "natural":
        return min(hits, 21 - test.number) / hits
    if test.kind == "margin":
        return max(1, hits - test.number) / hits
    if test.kind == "both":
        count = len(power.attacks) or routine
        return (hits / 20) ** (count - 1) / count
    return 0.0


def harm_of(scene: Scene, owner: Figure, power: Power) -> float:
    """Roughly what a row does to one common victim, in hit points."""
    damage = 4.5 * owner.power_level if power.scale == "hp" else mean(power.damage)
    damage *= owner.power_level if power.scale == "level" else HOLDS_FOR if power.does in ("cling", "swallow") else 1
    severity = _SEVERITY.get(power.does, 0.0) * (max(1, power.amount) if power.does == "drain" else 1)
    if condition := scene.rules.conditions.get(power.condition) if power.does == "condition" else None:
        disables = DEFENSELESS in condition.implies or "everything" in condition.forbids
        brief = power.lasts is not None and power.lasts.unit == "rounds" and mean(power.lasts.dice) < 3
        severity = (0.9 if disables else 0.25) * (0.4 if brief else 1.0)
    elif power.does == "modify":
        severity = 0.15
    harm = min(2 * A_LIFE, damage) * (power.does not in ("heal", "reminder")) + A_LIFE * severity
    harm *= 0.4 if power.after else 1.0
    return harm * power.times * (1.0 if power.save is None else (1 + FAILS) / 2 if power.save.half else FAILS)


def unbidden_harm(scene: Scene, figure: Figure, hits: int) -> float:
    """What a figure's riders, auras and gazes add to its damage in a round, if it hits on so many faces."""
    harm = 0.0
    for power in rows_of(scene.rules, figure, "hit"):
        blows = len([number for number in range(figure.routine) if power.rides_on(number)])
        harm += blows * hits / 20 * chance_of_test(power, hits, figure.routine) * harm_of(scene, figure, power)
    for power in rows_of(scene.rules, figure, "aura") + rows_of(scene.rules, figure, "gaze"):
        harm += harm_of(scene, figure, power) * (0.3 if power.checked_once or power.when == "gaze" else IN_AN_AREA)
    return harm


def share_of_rounds(power: Power) -> float:
    """The share of rounds in which a row may be used. If its uses are not counted, its `chance` is what limits it."""
    return power.chance[0] / power.chance[1] if power.chance and power.uses is None else 1.0


def best_action_harm(scene: Scene, figure: Figure, rows: list[Power]) -> float:
    """The harm of the best of the rows that a figure can use as its action."""
    best = 0.0
    for power in rows:
        victims = 1 if power.area.shape == "one" else IN_AN_AREA
        best = max(
            best,
            harm_of(scene, figure, power) * victims * share_of_rounds(power) * (1.0 if power.to_hit is None else 0.5),
        )
    return best
