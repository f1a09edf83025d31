"""Reading the hit points and conditions that the referee types in."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from outflank.core.engine import conditions
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.model.figure import LONGEST_CONDITION, AppliedCondition
from outflank.core.model.power import ROUNDS_A_TURN
from outflank.core.model.requests import Roll
from outflank.core.play.setup import edits
from outflank.core.rules.rulesets import all_conditions


def with_hit_points(scene: Scene, id: int, text: str) -> tuple[str, Battle]:
    """A label and a battle for -3, +2 or 7. Healing stops at the most that it has; a plain number raises that."""
    figure, found = scene.get(id), re.fullmatch(r"\s*([-−+]?)\s*([0-9]{1,3})\s*", text)
    if figure is None:
        raise BadInput("that figure is no longer there")
    if not found:
        raise BadInput(f'"{text[:20]}" is not hit points; write -3 to hurt, +2 to heal or 7 to set them, up to 999')
    sign, amount = found[1], int(found[2])
    hp = min(figure.max_hp, figure.hp + amount) if sign == "+" else max(0, figure.hp - amount) if sign else amount
    changed = replace(figure, hp=hp, max_hp=max(figure.max_hp, hp))
    if changed.standing and not figure.standing:
        changed = replace(changed, at=edits.nearest_room(scene, changed, figure.at))
    return f"{figure.name} goes from {figure.hp} to {hp} hit points", edits.put(scene, changed)


def with_condition(scene: Scene, id: int, name: str, length: str = "", source: str = "") -> tuple[str, Battle]:
    """A label and a battle in which a figure has a condition, known or new, for a length such as 3 or 2 turns."""
    name, found = (
        " ".join(name.split()),
        re.fullmatch(r"\s*(?:([0-9]{1,4})\s*(r|rounds?|t|turns?)?)?\s*", length.lower()),
    )
    if not 0 < len(name) <= LONGEST_CONDITION:
        raise BadInput(f"a condition needs a name of 1 to {LONGEST_CONDITION} letters")
    if not found or (found[1] and not int(found[1])):
        raise BadInput(f'"{length[:20]}" is not a length; write 3 for three rounds, or 2 turns, up to 9999')
    declared, in_turns = scene.rules.conditions, (found[2] or "").startswith("t")
    name = known if (known := name.lower().replace(" ", "-")) in all_conditions() else name
    rounds = int(found[1]) * (ROUNDS_A_TURN if in_turns else 1) if found[1] else None
    figure = conditions.with_condition(declared, scene[id], AppliedCondition(name, source.strip(), rounds, in_turns))
    return f"{figure.name} is {name}", edits.put(scene, figure)


def without_condition(scene: Scene, id: int, name: str) -> tuple[str, Battle]:
    """A label and a battle in which a figure is rid of a condition."""
    figure = conditions.without_condition(scene.rules.conditions, scene[id], name)
    return f"{figure.name} is no longer {name}", edits.put(scene, figure)


def deciding_roll(rolls: Sequence[tuple[Roll, int]]) -> int:
    """Which of an action's rolls the referee most likely means: the first that could succeed or fail, or the first."""
    return next((n for n, (roll, _) in enumerate(rolls) if roll.need is not None or roll.most is not None), 0)
