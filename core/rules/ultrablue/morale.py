"""Morale: when a group checks, and what the broken do."""

from collections import Counter
from collections.abc import Callable

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.rounds import SETTLE, able_sides
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, titled
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.sources import ULTRABLUE
from outflank.core.rules.ultrablue import flight

NEVER_FIGHTS, NEVER_CHECKS = 2, 12
_GONE = frozenset({"broken", "surrendered"})

PACKET = Packet("morale", "Morale", ULTRABLUE)

CHECK = PACKET.rule(
    "morale.check",
    "Morale",
    "A morale check is 2d6 against the morale score.",
    "As in B/X, a higher roll breaks the group; a score of 2 runs at once and 12 never does. Figures without a "
    "score are unmoved. A side is one group unless the roster splits it, and goes by its leader's score or else "
    "the commonest. Each trigger works once, and triggers that come together share a roll. The broken run by "
    "themselves for the nearest open edge or marked exit, and have fled when they reach it. One that has no way "
    "out, or is grappled or overwhelmed, surrenders; a shut door is no way out. A group with nobody able puts "
    "its check off until somebody is.",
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


def _lost(figure: Figure) -> bool:
    return not (figure.able or figure.escaped)


def _half_lost(group: list[Figure]) -> bool:
    hurt = len(group) <= 2 and 2 * sum(each.hp for each in group) <= sum(each.max_hp for each in group)
    return hurt or 2 * sum(_lost(each) for each in group) >= len(group)


_TRIGGERS: dict[str, Callable[[list[Figure]], bool]] = {
    FIRST_DEATH.id: lambda group: any(each.down for each in group),
    HALF.id: _half_lost,
    LEADER.id: lambda group: any(each.leader and _lost(each) for each in group),
}


def score_of(group: list[Figure]) -> int | None:
    scored = [each for each in group if each.morale is not None]
    leader = next((each for each in scored if each.leader), None)
    if leader or not scored:
        return leader.morale if leader else None
    return Counter(each.morale for each in scored).most_common(1)[0][0]


def groups_of(scene: Scene) -> dict[tuple[str, str], list[Figure]]:
    groups: dict[tuple[str, str], list[Figure]] = {}
    members: list[Figure] = []
    for figure in scene.figures:
        if not members or members[0].side != figure.side or members[0].group != figure.group:
            members = groups.setdefault((figure.side, figure.group), [])
        members.append(figure)
    return groups


def triggers(scene: Scene, side: str, name: str) -> dict[str, bool]:
    """By rule id, whether each trigger in force has already been used on a group."""
    in_force, noted = scene.rules.in_force, scene.battle.noted
    return {id: f"{id} {side}/{name}" in noted for id in _TRIGGERS if id in in_force}


@CHECK.on(hooks.SIDE_NOTE)
def side_note(scene: Scene, side: str) -> Reason | None:
    scores = [str(score) for key, group in groups_of(scene).items() if key[0] == side and (score := score_of(group))]
    return CHECK.says(f"morale {'/'.join(scores)}") if scores else None


def _groups_that_check(scene: Scene) -> list[tuple[tuple[str, str], list[int]]]:
    return [(key, [each.id for each in group]) for key, group in groups_of(scene).items() if _may_waver(group)]


def _may_waver(group: list[Figure]) -> bool:
    """Whether it is small enough to mind wounds, has lost anyone, or has someone who would never fight."""
    if all(each.morale is None for each in group):
        return False
    return len(group) <= 2 or any(_lost(each) or (each.morale or 0) <= NEVER_FIGHTS for each in group)


@CHECK.on(hooks.AFTER_ACTION)
def check_groups(step: Step, actor: int) -> None:
    scene = step.scene
    # The answer can change only with someone's state, or with the wounds of one or two who are on their own.
    watched = scene.as_cast.get((check_groups, scene.battle.noted))
    if not scene.battle.fighting or len(scene.able) < 2 or watched == []:
        return
    if watched is None:
        watched = _groups_that_check(scene)
    for (side, name), ids in watched:
        group = [scene[id] for id in ids]
        steady = [each for each in group if each.morale and each.standing and _GONE.isdisjoint(each.conditions)]
        score = score_of(group) if any(each.able for each in steady) else None
        if score is not None and score < NEVER_CHECKS:
            _check(step, f"{side}/{name}", titled(name or side), group, score, steady)
    if step.scene is scene:
        scene.as_cast[check_groups, scene.battle.noted] = [entry for entry in watched if len(entry[1]) <= 2]


def _check(step: Step, key: str, name: str, group: list[Figure], score: int, steady: list[Figure]) -> None:
    scene = step.scene
    if score <= NEVER_FIGHTS:
        step.log("morale", f"Morale of {name} breaks at once: a score of {score} never fights.", CHECK.id)
    else:
        fired = [
            scene.rules.in_force[id]
            for id, holds in _TRIGGERS.items()
            if id in scene.rules.in_force and f"{id} {key}" not in scene.battle.noted and holds(group)
        ]
        if not fired:
            return
        step.set(noted=(*scene.battle.noted, *(f"{rule.id} {key}" for rule in fired)))
        roller = max(steady, key=lambda each: each.leader)
        rolled = step.roll(Roll(Dice(2, 6), f"Morale of {name}", CHECK.id, roller.id, most=score))
        why, result = ", ".join(rule.title.lower() for rule in fired), "breaks" if rolled > score else "holds"
        cited = (CHECK.id, *(rule.id for rule in fired))
        step.log("morale", f"Morale of {name} {result} ({why}): {rolled} against {score}.", cited, amount=rolled)
        if rolled <= score:
            return
    for figure in steady:
        step.condition(figure.id, "broken")


def _due_to_run(scene: Scene, figure: Figure) -> bool:
    turn = scene.turn
    surprised = "surprised" in figure.conditions and "surprised" in scene.rules.conditions
    return bool(turn and "move" in turn.allows and turn.includes(figure)) and not (surprised or figure.mark("ran"))


@CHECK.on(hooks.AFTER_ACTION)
def take_to_heels(step: Step, actor: int) -> None:
    """After every action, and not only as a turn begins, since a group can break in its own turn."""
    scene, anyone = step.scene, False
    for figure in scene.having("broken") if scene.battle.fighting else ():
        if not figure.able:
            continue
        if figure.conditions & {"grappling", "overwhelmed"}:
            flight.surrender(step, figure)
            anyone = True
        elif _due_to_run(scene, figure) and len(able_sides(scene)) > 1:
            step.mark(figure.id, "ran")
            step.then(Action("flee", figure.id))
            anyone = True
    if anyone:
        step.then(Action(SETTLE))


CHECK.task("flee")(flight.flee)
CHECK.task("get-away")(flight.get_away)


def _routed(figure: Figure) -> Reason | None:
    return CHECK.says(f"{figure.name} is broken, and only runs") if "broken" in figure.conditions else None


@CHECK.on(hooks.FORBID)
def only_runs(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    return _routed(figure)


@CHECK.on(hooks.FORBID_ATTACK)
def no_attacks(scene: Scene, attack: Attack) -> Reason | None:
    return _routed(attack.attacker)
