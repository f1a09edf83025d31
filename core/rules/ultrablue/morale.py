"""Morale: when a group checks, and what the broken do."""

from collections import Counter
from collections.abc import Callable

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.packet import Packet, Reason, Rule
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


def _anyone_dead(group: list[Figure]) -> bool:
    return any(each.down for each in group)


def _leader_lost(group: list[Figure]) -> bool:
    return any(each.leader and _lost(each) for each in group)


_TRIGGERS: list[tuple[Rule, Callable[[list[Figure]], bool]]] = [
    (FIRST_DEATH, _anyone_dead),
    (HALF, _half_lost),
    (LEADER, _leader_lost),
]


def score_of(group: list[Figure]) -> int | None:
    scored = [each for each in group if each.morale is not None]
    leader = next((each for each in scored if each.leader), None)
    if leader or not scored:
        return leader.morale if leader else None
    return Counter(each.morale for each in scored).most_common(1)[0][0]


def _groups(scene: Scene) -> list[list[Figure]]:
    groups: list[list[Figure]] = []
    for figure in scene.figures:
        for members in reversed(groups):
            if members[0].side == figure.side and members[0].group == figure.group:
                members.append(figure)
                break
        else:
            groups.append([figure])
    return groups


def groups_of(scene: Scene) -> dict[tuple[str, str], list[Figure]]:
    return {(members[0].side, members[0].group): members for members in _groups(scene)}


def triggers(scene: Scene, side: str, name: str) -> dict[str, bool]:
    """By rule id, whether each trigger in force has already been used on a group."""
    in_force, noted = scene.rules.in_force, scene.battle.noted
    return {rule.id: f"{rule.id} {side}/{name}" in noted for rule, _ in _TRIGGERS if rule.id in in_force}


@CHECK.on(hooks.SIDE_NOTE)
def side_note(scene: Scene, side: str) -> Reason | None:
    scores = [str(score) for key, group in groups_of(scene).items() if key[0] == side and (score := score_of(group))]
    return CHECK.says(f"morale {'/'.join(scores)}") if scores else None


@CHECK.on(hooks.AFTER_ACTION)
def check_groups(step: Step, actor: int) -> None:
    scene = step.scene
    # The answer can change only with someone's state, or with the wounds of one or two who are on their own.
    if scene.as_cast.get(CHECK) is scene.battle.noted or not scene.battle.fighting or len(scene.able) < 2:
        return
    settled = True
    for group in _groups(scene):
        if any(each.morale is not None for each in group):
            settled = settled and len(group) > 2
            _check(step, group)
    if settled and step.scene is scene:
        scene.as_cast[CHECK] = scene.battle.noted


def _check(step: Step, group: list[Figure]) -> None:
    scene, side, name = step.scene, group[0].side, group[0].group
    fired = [
        rule
        for rule, holds in _TRIGGERS
        if holds(group) and rule.id in scene.rules.in_force and f"{rule.id} {side}/{name}" not in scene.battle.noted
    ]
    if not fired and all(each.morale is None or each.morale > NEVER_FIGHTS for each in group):
        return
    steady = [each for each in group if each.morale and each.standing and _GONE.isdisjoint(each.conditions)]
    score = score_of(group) if any(each.able for each in steady) else None
    if score is None or score >= NEVER_CHECKS or not (fired or score <= NEVER_FIGHTS):
        return
    key, name = f"{side}/{name}", titled(name or side)
    if score <= NEVER_FIGHTS:
        step.log("morale", f"Morale of {name} breaks at once: a score of {score} never fights.", CHECK.id)
    else:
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
    for figure in scene.having("broken") if scene.battle.fighting else []:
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
