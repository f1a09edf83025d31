"""Morale: when a group checks, and what the broken do."""

from collections import Counter
from collections.abc import Callable

from outflank.core.board.paths import Flood, Path
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.movement import range_of, set_off
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Turn, titled
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.sources import ULTRABLUE

NEVER_FIGHTS, NEVER_CHECKS = 2, 12
FURTHEST_EXIT = 1500  # squares

PACKET = Packet("morale", "Morale", ULTRABLUE)

CHECK = PACKET.rule(
    "morale.check",
    "Morale",
    "A morale check is 2d6 against the morale score.",
    "As in B/X, a higher roll breaks the group; a score of 2 runs at once and 12 never does. Figures without a "
    "score are unmoved. A side is one group unless the roster splits it, and goes by its leader's score or else "
    "the commonest. Each trigger works once, and triggers that come together share a roll. The broken run by "
    "themselves for the nearest open edge or marked exit, and have fled when they reach it. One that has no way "
    "out, or is grappled or overwhelmed, surrenders.",
    crib="Morale: 2d6 over the score breaks the group",
    conditions=("broken", "fled", "surrendered"),
)
FIRST_DEATH = PACKET.rule(
    "morale.first-death",
    "First death",
    "A group checks when the first of it is killed.",
    crib="Check morale at the first death",
)
HALF = PACKET.rule(
    "morale.half",
    "Half lost",
    "A group checks when half of it is out of the fight. One or two figures also check when half their hit "
    "points are gone.",
    crib="Check morale when half are lost",
)
LEADER = PACKET.rule(
    "morale.leader",
    "Leader lost",
    "A group checks when its leader is slain, taken or made helpless.",
    crib="Check morale when the leader is lost",
)


def _half_lost(group: list[Figure]) -> bool:
    hurt = len(group) <= 2 and 2 * sum(each.hp for each in group) <= sum(each.max_hp for each in group)
    return hurt or 2 * sum(not each.able for each in group) >= len(group)


_TRIGGERS: dict[str, Callable[[list[Figure]], bool]] = {
    FIRST_DEATH.id: lambda group: any(each.down for each in group),
    HALF.id: _half_lost,
    LEADER.id: lambda group: any(each.leader and not each.able for each in group),
}


def score_of(group: list[Figure]) -> int | None:
    scored = [each for each in group if each.morale is not None]
    leader = next((each for each in scored if each.leader), None)
    if leader or not scored:
        return leader.morale if leader else None
    return Counter(each.morale for each in scored).most_common(1)[0][0]


def _groups(scene: Scene) -> dict[tuple[str, str], list[Figure]]:
    groups: dict[tuple[str, str], list[Figure]] = {}
    for figure in scene.battle.figures:
        groups.setdefault((figure.side, figure.group), []).append(figure)
    return groups


@CHECK.on(hooks.SIDE_NOTE)
def side_note(scene: Scene, side: str) -> Reason | None:
    scores = [str(score) for key, group in _groups(scene).items() if key[0] == side and (score := score_of(group))]
    return CHECK.says(f"morale {'/'.join(scores)}") if scores else None


@CHECK.on(hooks.AFTER_ACTION)
def test_nerve(step: Step, actor: int) -> None:
    if not step.scene.battle.fighting:
        return
    for (side, name), group in _groups(step.scene).items():
        steady = [each for each in group if each.morale and each.standing and not each.conditions & _GONE]
        score = score_of(group) if steady else None
        if score is not None and score < NEVER_CHECKS:
            _check(step, f"{side}/{name}", titled(name or side), group, score, steady)
    for figure in step.scene.battle.figures:
        if "broken" in figure.conditions and figure.able and figure.conditions & {"grappling", "overwhelmed"}:
            _surrender(step, figure)


_GONE = frozenset({"broken", "surrendered"})


def _check(step: Step, key: str, name: str, group: list[Figure], score: int, steady: list[Figure]) -> None:
    scene = step.scene
    if score <= NEVER_FIGHTS:
        step.log("morale", f"{name}: morale {score}, and no stomach for a fight.", CHECK.id)
    else:
        fired = [
            scene.rules.in_force[id]
            for id, holds in _TRIGGERS.items()
            if id in scene.rules.in_force and f"{id} {key}" not in scene.battle.noted and holds(group)
        ]
        if not fired:
            return
        step.set(noted=(*scene.battle.noted, *(f"{rule.id} {key}" for rule in fired)))
        rolled = step.roll(Roll(Dice(2, 6), f"Morale of {name}", CHECK.id))
        why, result = ", ".join(rule.title.lower() for rule in fired), "breaks" if rolled > score else "holds"
        cited = (CHECK.id, *(rule.id for rule in fired))
        step.log("morale", f"Morale of {name} {result} ({why}): {rolled} against {score}.", cited, amount=rolled)
        if rolled <= score:
            return
    for figure in steady:
        step.condition(figure.id, "broken")


def _surrender(step: Step, figure: Figure) -> None:
    step.change(figure.id, conditions=figure.conditions - {"broken"} | {"surrendered"})
    step.log("morale", f"{figure.name} cannot get away, and surrenders.", CHECK.id, figure.id)


def _exits(scene: Scene, figure: Figure) -> int:
    return scene.floor.overlapping(scene.floor.exits, figure.size)


def _way_out(scene: Scene, figure: Figure) -> Path | None:
    floor = scene.floor
    enemies = floor.mask(at for enemy in scene.enemies(figure) if enemy.able for at in enemy.squares)
    budget = min(FURTHEST_EXIT, 2 * floor.width * floor.map.height)
    flood = Flood(floor, figure.at, figure.size, budget, barred=floor.overlapping(enemies, figure.size))
    nearest = flood.nearest(_exits(scene, figure))
    return flood.path(nearest) if nearest else None


@CHECK.on(hooks.TURN_BEGINS)
def take_to_heels(step: Step, turn: Turn) -> None:
    for figure in step.scene.battle.figures if "move" in turn.allows else ():
        if "broken" in figure.conditions and turn.includes(figure):
            step.then(Action("flee", figure.id), Action("get-away", figure.id))


@CHECK.task("flee")
def flee(step: Step, action: Action) -> None:
    scene, figure = step.scene, step[action.figure]
    if not figure.able or figure.spent.move or "surprised" in figure.conditions:
        return
    way = _way_out(scene, figure)
    if way is None or scene.speed(figure) < 5:
        _surrender(step, figure)
    elif "prone" in figure.conditions:
        step.then(Action("stand", figure.id))
    else:
        within = range_of(scene, figure)
        if path := next((path for at in reversed(way) if (path := within.path(at))), None):
            step.log("morale", f"{figure.name} runs for it.", CHECK.id, figure.id)
            set_off(step, Action("move", figure.id), path)


@CHECK.task("get-away")
def get_away(step: Step, action: Action) -> None:
    figure = step[action.figure]
    free = figure.able and not figure.conditions & {"prone", "surprised"}
    if free and _exits(step.scene, figure) & step.scene.floor.bit(figure.at):
        step.change(figure.id, conditions=figure.conditions - {"broken", "running"} | {"fled"})
        step.log("morale", f"{figure.name} has fled.", CHECK.id, figure.id)


def _routed(figure: Figure) -> Reason | None:
    return CHECK.says(f"{figure.name} is broken, and only runs") if "broken" in figure.conditions else None


@CHECK.on(hooks.FORBID)
def only_runs(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    return _routed(figure)


@CHECK.on(hooks.FORBID_ATTACK)
def no_attacks(scene: Scene, attack: Attack) -> Reason | None:
    return _routed(attack.attacker)
