"""Reading the hit points, conditions and dice that the referee types in."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from outflank.core.engine import conditions
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.model.figure import LONGEST_CONDITION, AppliedCondition, Figure
from outflank.core.model.power import ROUNDS
from outflank.core.model.requests import Roll
from outflank.core.play.setup import edits
from outflank.core.rules.powers.regeneration import MENDING
from outflank.core.rules.rulesets import all_conditions, scene_of


def for_each(
    scene: Scene, ids: Sequence[int], ruling: Callable[[Scene, int], tuple[str, Battle]]
) -> tuple[str, Battle]:
    """A label and a battle in which one ruling is made about each of some figures."""
    labels = []
    for id in ids:
        label, battle = ruling(scene, id)
        labels.append(label)
        scene = scene_of(battle)
    return "; ".join(labels), scene.battle


def says_dead(text: str) -> bool:
    """Whether what was typed for hit points means that the figure is dead, and will not rise."""
    return text.strip().lower() == "dead"


def with_hit_points(scene: Scene, id: int, text: str) -> tuple[str, Battle]:
    """A label and a battle for -3, +2, 7 or dead. Healing stops at the most that it has; a plain number raises that."""
    figure, found = scene.get(id), re.fullmatch(r"\s*([-−+]?)\s*([0-9]{1,3})\s*", text)
    if figure is None:
        raise BadInput("that figure is no longer there")
    if says_dead(text):
        return f"{figure.name} is dead", _at_hit_points(scene, figure, 0)
    if not found:
        raise BadInput(f'"{text[:20]}" is not hit points; write -3 to hurt, +2 to heal, 7 to set (up to 999), or dead')
    sign, amount = found[1], int(found[2])
    hp = min(figure.max_hp, figure.hp + amount) if sign == "+" else max(0, figure.hp - amount) if sign else amount
    label = f"{figure.name} goes from {figure.hp} to {hp} hit points"
    return label, scene.battle if hp == figure.hp else _at_hit_points(scene, figure, hp)


def _at_hit_points(scene: Scene, figure: Figure, hp: int) -> Battle:
    """The battle with a figure's hit points set. It no longer waits to rise, and gets up where there is room."""
    changed = conditions.without_condition(scene.rules.conditions, figure, MENDING)
    changed = replace(changed, hp=hp, max_hp=max(figure.max_hp, hp))
    if changed.standing and not figure.standing:
        changed = replace(changed, at=edits.nearest_room(scene, changed, figure.at))
    return edits.put(scene, changed)


def with_condition(scene: Scene, id: int, name: str, length: str = "", source: str = "") -> tuple[str, Battle]:
    """A label and a battle in which a figure has a condition, known or new, for a length such as 3 or 2 turns."""
    name, found = (
        " ".join(name.split()),
        re.fullmatch(r"\s*(?:([0-9]{1,4})\s*(r|rounds?|t|turns?|d|days?)?)?\s*", length.lower()),
    )
    if not 0 < len(name) <= LONGEST_CONDITION:
        raise BadInput(f"a condition needs a name of 1 to {LONGEST_CONDITION} letters")
    if not found or (found[1] and not int(found[1])):
        raise BadInput(f'"{length[:20]}" is not a length; write 3 for three rounds, or 2 turns or 5 days, up to 9999')
    unit = next(each for each in ROUNDS if each.startswith(found[2] or "r"))
    declared, in_turns = scene.rules.conditions, unit != "rounds"
    name = known if (known := name.lower().replace(" ", "-")) in all_conditions() else name
    rounds = int(found[1]) * ROUNDS[unit] if found[1] else None
    figure = conditions.with_condition(declared, scene[id], AppliedCondition(name, source.strip(), rounds, in_turns))
    return f"{figure.name} is {name}", edits.put(scene, figure)


def without_condition(scene: Scene, id: int, name: str) -> tuple[str, Battle]:
    """A label and a battle in which a figure is rid of a condition. One that was turned to stone has 1 hp."""
    figure = conditions.without_condition(scene.rules.conditions, scene[id], name)
    revived = name == "stone" and figure.down
    return f"{figure.name} is no longer {name}", _at_hit_points(scene, figure, 1) if revived else edits.put(
        scene, figure
    )


def with_use_ticked(scene: Scene, id: int, number: int, box: int) -> tuple[str, Battle]:
    """A label and a battle in which one use of a power is spent, or given back if that box was ticked."""
    figure = scene[id]
    power, powers = figure.powers[number], list(figure.powers)
    back = box < power.used
    powers[number] = replace(power, used=power.used + (-1 if back else 1))
    label = f"{figure.name} {'gets back' if back else 'spends'} a use of {power.called}"
    return label, edits.put(scene, replace(figure, powers=tuple(powers)))


def with_spell_ticked(scene: Scene, id: int, number: int, box: int) -> tuple[str, Battle]:
    """A label and a battle in which one casting of a spell is spent, or given back if that box was ticked."""
    figure = scene[id]
    name, cast = figure.memorised[number].name, list(figure.spells_cast)
    back = box < cast.count(name)
    if back:
        cast.remove(name)
    else:
        cast.append(name)
    label = f"{figure.name} {'gets back' if back else 'ticks off'} {name}"
    return label, edits.put(scene, replace(figure, spells_cast=tuple(cast)))


def deciding_roll(rolls: Sequence[tuple[Roll, int]]) -> int:
    """Which of an action's rolls the referee most likely means: the first that could succeed or fail, or the first."""
    return next((n for n, (roll, _) in enumerate(rolls) if roll.need is not None or roll.most is not None), 0)
