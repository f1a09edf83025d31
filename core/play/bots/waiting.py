"""When it pays to wait: holding initiative for a reaction, and holding a shot."""

from typing import Final

from outflank.core.board.squares import FEET
from outflank.core.engine.verbs import Verb, refusal
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots.estimates import matchup, nominal
from outflank.core.play.bots.gaps import bars_the_way
from outflank.core.play.bots.plans import Plan
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.trials import profile_after, reactions_to
from outflank.core.play.bots.worth import combat_value

STOPS_IT: Final = 0.3  # the chance that an enemy whom it waits for comes by, and would not have been stopped otherwise
SHOWS_ITSELF: Final = 0.4  # the chance of a target later in the round, when there is none now
STILL_THERE: Final = 0.92  # the chance that a target comes on as expected


def _for_a_blow(now: Situation, verb: Verb, foe: Figure) -> Plan | None:
    """Waiting for an enemy's blow pays if the answer to it is worth more than striking first."""
    view, figure, here = now.view, now.figure, now.here
    if here.target is None or not here.melee:
        return None
    theirs, worth = view.profile(foe), now.evaluator.worth(figure)
    waiting = reactions_to(view, profile_after(view, now.profile, verb, aimed=False), theirs)
    blow, own = nominal(view, theirs, now.profile), nominal(view, now.profile, view.profile(here.target))
    hits = blow.hits / 20
    answer = waiting.after_a_miss[foe.hp] * now.evaluator.worth(foe) - own[here.target.hp] * now.evaluator.worth(
        here.target
    )
    saved = (reactions_to(view, now.profile, theirs).taken[figure.hp] - waiting.taken[figure.hp]) * worth
    riposte, defence = (1 - hits) * max(0.0, answer), max(0.0, saved - 0.5 * hits * here.offence)
    # By striking last it may never strike, and leaves standing one that it might have felled.
    lost = blow.kills(figure.hp) * here.offence + own.kills(here.target.hp) * blow[figure.hp] * worth
    why = f"waits for {foe.name} to " + ("miss" if riposte >= defence else "strike, ready to ward off the blow")
    return Plan(Action(verb.name, figure.id), why, riposte + defence - lost)


def _for_a_passer(now: Situation, verb: Verb) -> Plan | None:
    """Waiting pays if an enemy may run past, to get at a figure or a place that decides the fight."""
    view, figure, evaluator = now.view, now.figure, now.evaluator
    if now.profile.span[0] != 1 or not now.profile.span[1] or evaluator.is_prize(figure) or bars_the_way(view, figure):
        return None
    wards = [each for each in view.figures if each.side == figure.side and each.able and evaluator.is_prize(each)]
    running = [goal for goal in view.battle.goals if goal.kind == "reach" and goal.side != figure.side]
    for foe in now.foes[:4] if wards or running else []:
        theirs = view.profile(foe)
        combat = combat_value(view, theirs)
        if combat.shoots or view.engagers(foe) or view.distance(figure, foe) > combat.far + 1:
            continue
        for ward in wards:
            if 2 < view.distance(foe, ward) <= combat.far:
                value = STOPS_IT * nominal(view, theirs, view.profile(ward))[ward.hp] * evaluator.worth(ward)
                return Plan(Action(verb.name, figure.id), f"waits to cut {foe.name} off from {ward.name}", value)
        if any(goal.side == foe.side and goal.figure in ("", foe.name) for goal in running):
            return Plan(Action(verb.name, figure.id), f"waits to stop {foe.name} getting past", STOPS_IT)
    return None


def held_initiative(now: Situation, verb: Verb) -> Plan | None:
    """The plan to wait for the enemy, valued by what it gains over going first."""
    view, figure = now.view, now.figure
    engagers = view.engagers(figure)
    if not (engagers or view.battle.goals) or refusal(view, Action(verb.name, figure.id)):
        return None
    plan = _for_a_blow(now, verb, engagers[0]) if engagers else _for_a_passer(now, verb)
    if plan and plan.value > 0 and view.turn and "melee" in view.turn.allows:
        plan.value += now.here.offence  # it keeps the blow that it could strike now
    return plan


def held_shot(now: Situation, verb: Verb) -> Plan | None:
    """The plan to shoot later in the round: at whoever shows itself, or at an enemy once it has come nearer."""
    view, figure, here = now.view, now.figure, now.here
    action, combat = Action(verb.name, figure.id), combat_value(view, now.profile)
    if not (combat.shoots and now.foes) or refusal(view, action):
        return None
    foe = here.target or now.foes[0]
    theirs, apart = view.profile(foe), view.distance(figure, foe)
    shot, worth = matchup(now.profile, theirs), now.evaluator.worth(foe) * now.temperament.missiles
    if here.target is None:
        if apart > combat.far + (now.profile.speed + theirs.speed) // FEET:
            return None
        return Plan(action, "waits for a clear shot", SHOWS_ITSELF * shot.nominal(view)[foe.hp] * worth)
    if here.awaited or combat_value(view, theirs).shoots or view.foe(foe):
        return None
    better = shot.estimate(view, max(2, apart - theirs.speed // FEET))[foe.hp] - shot.estimate(view, apart)[foe.hp]
    return Plan(action, f"waits for {foe.name} to come closer", STILL_THERE * (here.offence + better * worth))
