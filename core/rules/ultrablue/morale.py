"""Morale: when a group checks, and what the broken do."""

from outflank.core.engine import hooks
from outflank.core.engine.packet import Packet, Reason, Rule
from outflank.core.engine.positions import Group
from outflank.core.engine.rounds import SETTLE
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.english import listed
from outflank.core.model.battle import Action, titled
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.rules.base.effects import due_to_run
from outflank.core.rules.sources import ULTRABLUE
from outflank.core.rules.ultrablue import flight

NEVER_FIGHTS, NEVER_CHECKS = 2, 12
CALLED = "called-morale"  # a task, whose `style` is the name of a group
_GONE = frozenset({"broken", "surrendered"})

PACKET = Packet(
    "morale",
    "Morale",
    ULTRABLUE,
    gist="A group may break at its first death, at half strength, and when it loses its leader.",
)

CHECK = PACKET.rule(
    "morale.check",
    "Morale",
    "A morale check is 2d6 against the morale score.",
    "As in B/X, the group makes one roll, and each member whose score it is over breaks. A score of 2 runs at once; "
    "12, or no score, never breaks. A leader that is still able lends its score to those with a lower one. A side is "
    "one group unless the roster splits it. Each trigger works once, and triggers that come together share a roll. "
    "The broken run by themselves for the nearest open edge or marked exit, and have fled when they reach it. One "
    "that has no way out, or is grappled, overwhelmed or stuck, surrenders; a shut door is no way out. A group with "
    "nobody able puts its check off until somebody is. The referee can call for a check at any time.",
    crib="Morale: 2d6 for the group; those whose score it is over break",
)
FIRST_DEATH = PACKET.rule(
    "morale.first-death",
    "First death",
    "A group checks when the first of it is killed.",
    crib="First death: check morale",
)
HALF = PACKET.rule(
    "morale.half",
    "Half lost",
    "A group checks when half of it is out of the fight. One or two figures also check when half their hit "
    "points are gone.",
    crib="Half are lost: check morale",
)
LEADER = PACKET.rule(
    "morale.leader",
    "Leader lost",
    "A group checks when its leader is slain, taken or made helpless.",
    crib="The leader is lost: check morale",
)


CHECK.condition("broken", forbids=("everything",), ends_with_fight=True, refusal="is broken, and only runs")
CHECK.condition("surrendered", survives_rule=True)
CHECK.condition("fled", survives_rule=True)


def _members(scene: Scene, group: Group) -> list[Figure]:
    return [scene.figures[place] for place in group.places]


def _half_lost(scene: Scene, group: Group) -> bool:
    few = _members(scene, group) if len(group.places) <= 2 else []
    hurt = bool(few) and 2 * sum(each.hp for each in few) <= sum(each.max_hp for each in few)
    return hurt or 2 * group.lost >= len(group.places)


def _note(rule: Rule, side: str, name: str) -> str:
    """What the battle keeps once a trigger has been used on a group."""
    return f"{rule.id} {side}/{name}"


def _fired(scene: Scene, group: Group) -> list[Rule]:
    """The triggers that call for a check now."""
    met = [FIRST_DEATH] if group.down else []
    if _half_lost(scene, group):
        met.append(HALF)
    if group.leader_lost:
        met.append(LEADER)
    noted = scene.battle.noted
    return [
        rule for rule in met if _note(rule, group.side, group.name) not in noted and rule.id in scene.rules.in_force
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


def triggers(scene: Scene, side: str, name: str) -> dict[str, bool]:
    """By rule id, whether each trigger in force has already been used on a group."""
    rules = (rule for rule in (FIRST_DEATH, HALF, LEADER) if rule.id in scene.rules.in_force)
    return {rule.id: _note(rule, side, name) in scene.battle.noted for rule in rules}


@CHECK.on(hooks.SIDE_NOTE)
def side_note(scene: Scene, side: str) -> Reason | None:
    groups = (_members(scene, group) for group in scene.groups if group.side == side)
    scores = {score for group in groups for score in scores_of(group).values()}
    return CHECK.says(f"morale {'/'.join(map(str, sorted(scores)))}") if scores else None


@CHECK.on(hooks.AFTER_ACTION)
def check_groups(step: Step, actor: int) -> None:
    for group in step.scene.groups if step.scene.fighting else []:
        fired = _fired(step.scene, group) if group.lowest_morale else []
        if (fired or 0 < group.lowest_morale <= NEVER_FIGHTS) and len(step.scene.sides_in_fight) > 1:
            _check(step, group, fired)


@CHECK.task(CALLED)
def check_when_called(step: Step, action: Action) -> None:
    for group in step.scene.groups:
        if (group.name or group.side) == action.style:
            _check(step, group, [], called=True)


def _heartened(scene: Scene, id: int, score: int) -> int:
    """A score with its bonuses, which neither make nor unmake one that never fights or never checks."""
    if not NEVER_FIGHTS < score < NEVER_CHECKS:
        return score
    score += sum(bonus(scene, scene[id]) for bonus in scene.rules[hooks.MORALE_BONUS])
    return max(NEVER_FIGHTS + 1, min(score, NEVER_CHECKS - 1))


def _check(step: Step, group: Group, fired: list[Rule], called: bool = False) -> None:
    scene, side, name = step.scene, group.side, group.name
    scores = {id: _heartened(scene, id, score) for id, score in scores_of(_members(scene, group)).items()}
    if not any(scene[id].able for id in scores):
        return
    if fired:
        step.set(noted=(*scene.battle.noted, *(_note(rule, side, name) for rule in fired)))
    name = titled(name or side)
    if cowards := [id for id, score in scores.items() if score <= NEVER_FIGHTS]:
        how = "at once" if len(cowards) == len(scores) else "in part"
        step.log(
            "morale",
            f"Morale of {name} breaks {how}: a score of {NEVER_FIGHTS} never fights.",
            CHECK.id,
            public="",
            side=side,
        )
        _break(step, cowards)
    tested = {id: score for id, score in scores.items() if NEVER_FIGHTS < score < NEVER_CHECKS}
    if not ((fired or called) and tested):
        return
    roller = max((scene[id] for id in tested), key=lambda each: each.leader)
    rolled = step.roll(Roll(Dice(2, 6), f"Morale of {name}", CHECK.id, roller.id, most=min(tested.values())))
    failed = [id for id, score in tested.items() if rolled > score]
    result = "holds" if not failed else "breaks" if len(failed + cowards) == len(scores) else "breaks in part"
    why = ", ".join(rule.title.lower() for rule in fired) or "the referee’s call"
    against = listed([str(score) for score in sorted(set(tested.values()))])
    cited = (CHECK.id, *(rule.id for rule in fired))
    step.log(
        "morale",
        f"Morale of {name} {result} ({why}): {rolled} against {against}.",
        cited,
        amount=rolled,
        public="",
        side=side,
    )
    _break(step, failed)


def _break(step: Step, ids: list[int]) -> None:
    for id in ids:
        step.condition(id, "broken")


@CHECK.on(hooks.AFTER_ACTION)
def run_or_surrender(step: Step, actor: int) -> None:
    """Makes the broken run or surrender. It follows every action, since a group can break in its own turn."""
    scene, anyone = step.scene, False
    for figure in scene.having("broken") if scene.fighting else []:
        if not figure.able or "swallowed" in figure.conditions:
            continue
        if figure.conditions & {"grappling", "overwhelmed", "stuck"}:
            flight.surrender(step, figure)
            anyone = True
        elif due_to_run(scene, figure) and len(scene.sides_in_fight) > 1:
            step.mark(figure.id, "ran")
            step.then(Action("flee", figure.id))
            anyone = True
    if anyone:
        step.then(Action(SETTLE))


CHECK.task("flee")(flight.flee)
CHECK.task("get-away")(flight.get_away)
