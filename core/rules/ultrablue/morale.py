"""Morale: when a group checks, and what the broken do."""

from collections.abc import Callable

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.packet import Packet, Reason, Rule
from outflank.core.engine.rounds import SETTLE
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.english import listed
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
    "As in B/X, the group makes one roll, and each member whose score it is over breaks. A score of 2 runs at once; "
    "12, or no score, never breaks. A leader that is still able lends its score to those with a lower one. A side is "
    "one group unless the roster splits it. Each trigger works once, and triggers that come together share a roll. "
    "The broken run by themselves for the nearest open edge or marked exit, and have fled when they reach it. One "
    "that has no way out, or is grappled or overwhelmed, surrenders; a shut door is no way out. A group with nobody "
    "able puts its check off until somebody is.",
    crib="Morale: 2d6 for the group; those whose score it is over break",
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


def _steady(group: list[Figure]) -> list[Figure]:
    return [each for each in group if each.standing and _GONE.isdisjoint(each.conditions)]


def leader_of(group: list[Figure]) -> Figure | None:
    """The able leader with the best score to lend."""
    leaders = [each for each in _steady(group) if each.leader and each.able and each.morale]
    return max(leaders, key=lambda each: each.morale or 0, default=None)


def scores_of(group: list[Figure]) -> dict[int, int]:
    """By id, the score that each member would check against now. Those with none, and those gone, are left out."""
    leader = leader_of(group)
    lent = (leader.morale or 0) if leader else 0
    return {each.id: max(each.morale, lent) for each in _steady(group) if each.morale}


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
    scores = {score for group in _groups(scene) if group[0].side == side for score in scores_of(group).values()}
    return CHECK.says(f"morale {'/'.join(map(str, sorted(scores)))}") if scores else None


@CHECK.on(hooks.AFTER_ACTION)
def check_groups(step: Step, actor: int) -> None:
    scene = step.scene
    # The answer can change only with someone's state, or with the wounds of one or two who are on their own.
    if scene.roster_memo.get(CHECK) is scene.battle.noted or not scene.battle.fighting or len(scene.sides_in_fight) < 2:
        return
    settled = True
    for group in _groups(scene):
        if any(each.morale is not None for each in group):
            settled = settled and len(group) > 2
            _check(step, group)
    if settled and step.scene is scene:
        scene.roster_memo[CHECK] = scene.battle.noted


def _check(step: Step, group: list[Figure]) -> None:
    scene, side, name = step.scene, group[0].side, group[0].group
    fired = [
        rule
        for rule, holds in _TRIGGERS
        if holds(group) and rule.id in scene.rules.in_force and f"{rule.id} {side}/{name}" not in scene.battle.noted
    ]
    if not fired and all(each.morale is None or each.morale > NEVER_FIGHTS for each in group):
        return
    scores = scores_of(group)
    if not any(scene[id].able for id in scores):
        return
    if fired:
        step.set(noted=(*scene.battle.noted, *(f"{rule.id} {side}/{name}" for rule in fired)))
    name = titled(name or side)
    if cowards := [id for id, score in scores.items() if score <= NEVER_FIGHTS]:
        how = "at once" if len(cowards) == len(scores) else "in part"
        step.log("morale", f"Morale of {name} breaks {how}: a score of {NEVER_FIGHTS} never fights.", CHECK.id)
        _break(step, cowards)
    tested = {id: score for id, score in scores.items() if NEVER_FIGHTS < score < NEVER_CHECKS}
    if not (fired and tested):
        return
    roller = max((scene[id] for id in tested), key=lambda each: each.leader)
    rolled = step.roll(Roll(Dice(2, 6), f"Morale of {name}", CHECK.id, roller.id, most=min(tested.values())))
    failed = [id for id, score in tested.items() if rolled > score]
    result = "holds" if not failed else "breaks" if len(failed + cowards) == len(scores) else "breaks in part"
    why = ", ".join(rule.title.lower() for rule in fired)
    against = listed([str(score) for score in sorted(set(tested.values()))])
    cited = (CHECK.id, *(rule.id for rule in fired))
    step.log("morale", f"Morale of {name} {result} ({why}): {rolled} against {against}.", cited, amount=rolled)
    _break(step, failed)


def _break(step: Step, ids: list[int]) -> None:
    for id in ids:
        step.condition(id, "broken")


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
        elif _due_to_run(scene, figure) and len(scene.sides_in_fight) > 1:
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
