"""Powers that act unbidden on those near: auras and gazes, and the reminders that have no trigger."""

from typing import Final

from outflank.core.board.squares import FEET
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Modifier, Turn
from outflank.core.model.figure import AppliedCondition, Figure
from outflank.core.model.power import Power
from outflank.core.rules.powers.effects import AFFECT, SPREAD, affect, comes_off, count_use, show
from outflank.core.rules.powers.lasting import Use, name_while_it_lasts, save_mark, use_in
from outflank.core.rules.powers.packet import AURA, GAZE, REMINDER, rows_of, rule_of
from outflank.core.rules.powers.targets import area_of, caught_by, sees, unaffected

GAZE_FEET: Final = 30
AVERTING: Final = "averting"
MEET_GAZE: Final = "meet-gaze"

GAZE.condition(AVERTING, ends="", settable=False)


def _due(step: Step, turn: Turn, when: str) -> list[tuple[Figure, Power]]:
    """The rows with this trigger whose owners are beginning their first turn of the round."""
    found: list[tuple[Figure, Power]] = []
    for figure in step.scene.figures:
        if figure.powers and figure.able and turn.includes(figure) and not figure.mark(f"{when} this round"):
            rows = rows_of(step.scene.rules, figure, when)
            if rows:
                step.mark(figure.id, f"{when} this round")
                found += [(figure, each) for each in rows]
    return found


def _in_range(scene: Scene, owner: Figure, power: Power) -> list[Figure]:
    """Those whom an aura could affect. A reminder of one minds nobody's immunities."""
    if power.area.shape == "burst" and not scene.near(owner, max(1, power.area.length // FEET)):
        return []
    caught = caught_by(scene, owner, power, area_of(scene, owner, power))
    return [each for each in caught if not unaffected(scene, power, each)]


@AURA.on(hooks.TURN_BEGINS)
def each_round(step: Step, turn: Turn) -> None:
    for owner, power in _due(step, turn, "aura"):
        rule = rule_of(power).id
        if not power.checked_once and _in_range(step.scene, owner, power) and comes_off(step, owner.id, power, rule):
            count_use(step, owner.id, power)
            show(step, owner.id, power, rule, f"{owner.name}’s {power.called} takes effect.")
            if power.does != "reminder":
                step.then(Action(SPREAD, owner.id, path=area_of(step.scene, owner, power), power=power, rule=rule))


def _is_open_to(scene: Scene, victim: Figure, power: Power) -> bool:
    """Whether an aura that allows one save a fight has anything left to do to a figure."""
    earlier = victim.mark(save_mark(power))
    if earlier is None:
        return True
    return power.while_near and not earlier.count and name_while_it_lasts(scene, power) not in victim.conditions


@AURA.on(hooks.AFTER_ACTION)
def on_coming_near(step: Step, actor: int) -> None:
    for owner in step.scene.figures if step.scene.fighting else ():
        for power in rows_of(step.scene.rules, owner, "aura") if owner.powers and owner.able else []:
            for victim in _in_range(step.scene, owner, power) if power.checked_once else []:
                if _is_open_to(step.scene, step[victim.id], power):
                    rule, mark = rule_of(power).id, save_mark(power)
                    show(
                        step, owner.id, power, rule, f"{owner.name}’s {power.called} reaches {victim.name}.", victim.id
                    )
                    affect(step, Use(owner.id, victim.id, power, rule))
                    if not step[victim.id].mark(mark):
                        step.mark(victim.id, mark, count=int(power.does == "reminder"), rounds=None)


def meeting_gaze(scene: Scene, gazer: Figure, power: Power) -> list[Figure]:
    """The enemies that a gaze would affect as things stand, unless they avert their eyes."""
    return [
        each
        for each in scene.near(gazer, (power.range or GAZE_FEET) // FEET, hostile=True)
        if scene.arc(each, gazer) == "front"
        and "asleep" not in each.conditions
        and "swallowed" not in each.conditions
        and sees(scene, each, gazer)
        and not unaffected(scene, power, each)
    ]


@GAZE.on(hooks.TURN_BEGINS)
def gaze(step: Step, turn: Turn) -> None:
    for owner, power in _due(step, turn, "gaze"):
        rule, victims = rule_of(power).id, meeting_gaze(step.scene, owner, power)
        for figure in step.scene.having(AVERTING):
            if any(each.name == AVERTING and each.by == owner.name for each in figure.applied):
                step.end(figure.id, AVERTING)
        if victims and comes_off(step, owner.id, power, rule):
            count_use(step, owner.id, power)
            for victim in victims:
                step.then(Use(owner.id, victim.id, power, rule).queued(MEET_GAZE))


@GAZE.task(MEET_GAZE)
def meet_gaze(step: Step, action: Action) -> None:
    use = use_in(action)
    owner, victim = step[use.owner], step[use.victim]
    if not victim.standing or AVERTING in victim.conditions:
        return
    question = f"{victim.name} is about to meet {owner.name}’s gaze. Looking away is −4 to hit it, and +2 to be hit."
    free = victim.able and "surprised" not in victim.conditions
    if free and step.react(victim.id, GAZE.id, question, "Look away", "Meet its gaze"):
        step.apply(victim.id, AppliedCondition(AVERTING, use.power.called, 2, rule=GAZE.id, by=owner.name, within=0))
        step.announce("reaction", f"{victim.name} looks away from {owner.name}.", GAZE.id, victim.id, owner.id)
    else:
        show(step, owner.id, use.power, use.rule, f"{victim.name} meets {owner.name}’s gaze.", victim.id)
        step.then(use.queued(AFFECT, -1))


def _gazes(figure: Figure) -> bool:
    return any(each.when == "gaze" for each in figure.powers)


@GAZE.on(hooks.TO_HIT)
def eyes_averted(scene: Scene, attack: Attack) -> Modifier | None:
    attacker, target = attack.attacker, attack.target
    if not (attacker.powers or target.powers):
        return None
    looking_away = -4 if AVERTING in attacker.conditions and _gazes(target) else 0
    return GAZE.modifier(
        looking_away + (2 if AVERTING in target.conditions and _gazes(attacker) else 0), "Eyes averted"
    )


@REMINDER.on(hooks.TURN_BEGINS)
def remind_once(step: Step, turn: Turn) -> None:
    """Shows a figure's standing reminders as its first turn of the fight begins, once for each kind."""
    for figure in step.scene.figures:
        if figure.powers and figure.able and turn.includes(figure):
            for power in rows_of(step.scene.rules, figure, "always"):
                note = f"{REMINDER.id} {power.called} {power.text[:40]}" if power.does == "reminder" else ""
                if note and note not in step.scene.battle.noted:
                    step.set(noted=(*step.scene.battle.noted, note))
                    show(step, figure.id, power, REMINDER.id, "")
