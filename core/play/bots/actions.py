"""What the skilled bot might do with its action. It names no packet's verb: it tries each, and weighs the result."""

from functools import partial
from typing import Final

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Square, around, bearing
from outflank.core.engine.attack import attack_for, margin_of
from outflank.core.engine.hostility import hostile, opposed
from outflank.core.engine.movement import feet_left
from outflank.core.engine.profile import Profile
from outflank.core.engine.verbs import Verb, aimed_well, in_time, usable
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots import reasons
from outflank.core.play.bots.assignments import in_company
from outflank.core.play.bots.estimates import matchup, nominal
from outflank.core.play.bots.evaluator import SLOT, used_up
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.ground import ground_gained
from outflank.core.play.bots.opposition import sleepers_near
from outflank.core.play.bots.plans import Plan
from outflank.core.play.bots.power_plans import prospects
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.squares import WORTH_THE_TROUBLE
from outflank.core.play.bots.trials import Duel, splash_on, unaimed_trial
from outflank.core.play.bots.waiting import held_initiative, held_shot
from outflank.core.play.bots.worth import ROUNDS_AHEAD, has_hold
from outflank.core.play.odds.actions import given_the_turn
from outflank.core.rules.powers.verbs import PowerVerb

MOST_TARGETS: Final = 3
MOST_BLOCKS: Final = 3
MOST_SPELL_AIMS: Final = 2
EMPTY_HANDED: Final = 0.3  # the weight of a throw with its last weapon, which costs it the blows that would follow
MOST_POWERS: Final = 3
KEPT_FOR_LATER: Final = 0.7  # the chance that a power that must wait for its step is still used
THROWN_LATER: Final = 0.6  # the chance that a flask that is kept for one enemy is thrown at it
FOR_AN_UNSEEN_PRIZE: Final = 3.0  # the worth of keeping one for an enemy that has yet to be sized up
NEAREST_TRIED: Final = 12
SHOT: Final = 3  # squares: every missile is tried at this range, with the real one in its edge


def action_plans(now: Situation, verbs: list[Verb]) -> list[Plan]:
    """A plan for each worthwhile use of these verbs, which must be usable. A plan may yet prove illegal."""
    found: list[Plan] = []
    waits: list[Plan | None] = []
    at_figures = []
    powers: list[PowerVerb] = []
    for verb in verbs:
        if isinstance(verb, PowerVerb):
            powers.append(verb)
        elif verb.aim == "figure":
            at_figures.append(verb)
            if not verb.hostile:
                _aid_plans(now, verb, found)
        elif "wait" in verb.timing:
            waits.append(held_initiative(now, verb))
        elif verb.aim == "nothing" and verb.hostile and verb.timing == ("missile",):
            waits.append(held_shot(now, verb))
        elif verb.aim == "nothing":
            _unaimed_plans(now, verb, found)
        else:
            kept = _kept_for_the_prize(now, verb)
            for action in _aimed_at_the_ground(now, verb):
                _offer(found, action, _expected_value(now, verb, action) - kept)
    if at_figures:
        _attack_plans(now, at_figures, found)
    if powers:
        _power_plans(now, powers, found)
    if found:
        forgone, reason = max(_blow_forgone(now), power_forgone(now)), partial(reasons.for_an_action, now.view)
        for plan in found:
            plan.reason = plan.reason or reason
            if forgone and now.view.rules.verbs[plan.action.name].cost != "move":
                plan.value -= forgone
    return found + [plan for plan in waits if plan is not None]


def _offer(found: list[Plan], action: Action, value: float, reason: str = "") -> None:
    if value > WORTH_THE_TROUBLE:
        found.append(Plan(action, reason, value))


def _expected_value(now: Situation, verb: Verb, action: Action) -> float:
    """The expected value of an action, found by trying it on the real board."""
    view, value = now.view, 0.0
    for ending in foresee(view, (action,), rough=verb.aim != "figure"):
        value += ending.chance * now.evaluator.swing(ending.scene)
        if used := used_up(now.figure, ending.scene[now.figure.id]):
            value -= ending.chance * used * now.thrift
        if ending.scene.battle.zones is not view.battle.zones:
            value += ending.chance * ground_gained(now.evaluator, ending.scene)
    return value * now.temperament.missiles if verb.hostile and "melee" not in verb.when(view, action) else value


def _kept_for_the_prize(now: Situation, verb: Verb) -> float:
    """How much more than usual a flask is worth keeping, for an enemy whose fall would win the fight."""
    view, most = now.view, 0.0
    for goal in view.battle.goals if verb.block > 1 else ():
        if goal.kind == "kill" and goal.side == now.figure.side:
            foe = next((each for each in now.foes if each.name == goal.figure), None)
            if foe is None:
                most = max(most, FOR_AN_UNSEEN_PRIZE)
            elif trial := splash_on(view, now.profile, verb, view.profile(foe)):
                most = max(most, THROWN_LATER * trial.dealt.cost(now.evaluator, foe) - trial.used)
    return most * now.temperament.missiles


def _power_plans(now: Situation, verbs: list[PowerVerb], found: list[Plan]) -> None:
    """Tries the likeliest few harmful uses on the real board, and all the others."""
    listed = [each for verb in verbs for each in prospects(now, now.view, verb)]
    guesses = sorted([each.guess for each in listed if each.guess is not None], reverse=True)[:MOST_POWERS]
    for each in listed:
        if each.guess is not None and each.power.does == "spawn":
            _offer(found, each.action, each.guess, "calls for help")
        elif each.guess is None or each.guess >= max(guesses[-1], WORTH_THE_TROUBLE):
            _offer(found, each.action, _expected_value(now, each.verb, each.action))


def power_forgone(now: Situation, whole_round: bool = False) -> float:
    """The value of the best power that the figure could use in a later step of this round, if it kept its action.

    With `whole_round`, only those count that it could not use after moving.
    """
    view, turn = now.view, now.view.turn
    if not (now.combat.rows or now.combat.cures) or turn is None or not now.attacks_left:
        return 0.0
    stage, best = given_the_turn(view, now.figure.id), 0.0
    for verb in view.rules.verbs.values():
        if isinstance(verb, PowerVerb) and (verb.cost == "round" or not whole_round):
            for each in prospects(now, stage, verb) if usable(stage, stage[now.figure.id], verb) else []:
                timing = verb.when(stage, each.action)[0]
                if timing not in turn.allows and any(timing in later.allows for later in view.battle.turns):
                    value = (
                        _expected_value(now, verb, each.action)
                        if each.guess is None
                        else each.guess - SLOT * now.thrift
                    )
                    best = max(best, KEPT_FOR_LATER * value)
    return best


def _rearming(now: Situation, profile: Profile) -> float | None:
    """The value of fighting with another profile's weapon, if that hangs on who the enemy is or where it stands."""
    view, figure, foes = now.view, now.figure, now.foes[:MOST_TARGETS]
    if any(each.powers or each.immune or each.resistant or each.vulnerable for each in foes):
        old, new = 0.0, 0.0
        for foe in foes:
            old = max(old, nominal(view, now.profile, view.profile(foe))[foe.hp] * now.evaluator.worth(foe))
            new = max(new, nominal(view, profile, view.profile(foe))[foe.hp] * now.evaluator.worth(foe))
        if new != old and (profile.span[0] == 1 <= profile.span[1] or not view.engagers(figure)):
            return (new - old) * (ROUNDS_AHEAD - 1)
    if view.engagers(figure) and now.here.target is None:
        return now.threats.at(figure.at, profile, figure.facing).offence
    return None


def _aid_plans(now: Situation, verb: Verb, found: list[Plan]) -> None:
    """Offers what a verb can do for a helpless friend, such as waking it."""
    view, figure = now.view, now.figure
    friends = {each.id: each.name for each in view.helpless if not hostile(each, figure)}
    for action in list(verb.uses(view, figure)) if friends else []:
        if action.target is not None and action.target in friends and aimed_well(view, figure, verb, action):
            _offer(found, action, _expected_value(now, verb, action), f"helps {friends[action.target]}")


def _unaimed_plans(now: Situation, verb: Verb, found: list[Plan]) -> None:
    view, figure = now.view, now.figure
    for action in list(verb.uses(view, figure)):
        if action.target is None and (trial := unaimed_trial(view, figure, action)):
            weapon = trial.profile.figure.weapon
            if weapon and weapon != figure.weapon and (value := _rearming(now, trial.profile)) is not None:
                _offer(found, action, value, "needs a better weapon for this fight")
            elif trial.taken[figure.hp] < 0:
                _offer(found, action, -trial.taken.cost(now.evaluator, figure) * now.temperament.kinship - trial.used)
        elif aimed_well(view, figure, verb, action):
            _offer(found, action, _expected_value(now, verb, action))


def _targets(now: Situation, verbs: list[Verb]) -> list[Figure]:
    """The enemies worth trying: those within reach and, with a ranged attack, the likeliest few of the rest."""
    view, figure = now.view, now.figure
    kind = view.weapon(figure)
    ranged = any(verb.furthest > 1 for verb in verbs) or (
        kind and kind.missile and any(in_time(view, figure, verb, ("missile",)) for verb in verbs)
    )
    if not ranged:
        if not any(in_time(view, figure, verb, ("melee",)) for verb in verbs):
            return []
        return [
            each for each in view.near(figure, max(1, now.profile.span[1]), hostile=True) if each.able or each.helpless
        ]
    seen = [foe for foe in now.foes[:NEAREST_TRIED] if view.in_sight(figure, foe)] + sleepers_near(view, figure)
    far = [foe for foe in seen if view.distance(figure, foe) > 2]
    shot_values = [_shot_value(now, foe) for foe in far]
    found = [foe for foe in seen if view.distance(figure, foe) <= 2]
    for _ in range(min(len(far), MOST_TARGETS - 1)):
        best = shot_values.index(max(shot_values))
        found.append(far[best])
        shot_values[best] = -1.0
    return found


def _shot_value(now: Situation, foe: Figure) -> float:
    view, figure = now.view, now.figure
    shot = matchup(now.profile, view.profile(foe)).estimate(view, view.distance(figure, foe), view.arc(foe, figure))
    return shot[foe.hp] * now.evaluator.worth(foe)


class _Target:
    """An enemy that the figure might attack."""

    def __init__(self, figure: Figure, worth: float, prize: bool, melee: bool, duel: Duel) -> None:
        self.figure = figure
        self.worth = worth
        self.prize = prize
        self.melee = melee  # whether a plain attack would be
        self.duel = duel
        self.company = 1.0  # what its friends' blows at the same enemy multiply the value of its own by
        self.turning = 0.0  # how much more it lays itself open by facing this enemy than by facing the safest


def _as_target(now: Situation, target: Figure) -> _Target:
    view, figure = now.view, now.figure
    attack = attack_for(view, Action("attack", figure.id, target.id))
    apart = min(attack.squares, SHOT)
    edge = margin_of(view, attack) - matchup(now.profile, view.profile(target)).estimate(view, apart).margin
    return _Target(
        target,
        now.evaluator.worth(target),
        now.evaluator.is_prize(target),
        attack.melee,
        Duel(view, figure, target, apart, edge),
    )


def _compare(now: Situation, marks: list[_Target]) -> None:
    """Fills in what sets targets apart: who else is on them, and who would be behind the figure's back."""
    view, figure = now.view, now.figure
    for mark in marks:
        friends = sum(each.id != figure.id for each in view.attackers(mark.figure))
        mark.company = in_company(friends + sum(each.target == mark.figure.id for each in now.coming))
    if len(view.attackers(figure)) > 1:
        facings = [bearing(figure.centre, mark.figure.centre) for mark in marks]
        costs = [now.threats.at(figure.at, now.profile, facing).danger for facing in facings]
        for number, mark in enumerate(marks):
            mark.turning = now.temperament.caution * (costs[number] - min(costs))


def _attack_plans(now: Situation, verbs: list[Verb], found: list[Plan]) -> None:
    view, figure, evaluator = now.view, now.figure, now.evaluator
    targets = _targets(now, verbs)
    if not targets:
        return
    if figure.spent.feet and view.turn and "move" in view.turn.allows:
        # It has just come to strike one of them, and has said which.
        targets = [each for each in targets if each.id == figure.last_foe and each.able and now.here.melee] or targets
    marks = [_as_target(now, target) for target in targets]
    if len(marks) > 1:
        _compare(now, marks)
    for mark in marks:
        target = mark.figure
        # A sketch has no room for those who already have hold of it.
        held = bool(target.conditions) and any(has_hold(view, each) for each in view.near(target, 1, hostile=True))
        for verb in verbs:
            if held or not verb.lone:
                if aimed_well(view, figure, verb, action := Action(verb.name, figure.id, target.id)):
                    _offer(found, action, _expected_value(now, verb, action))
            elif trial := mark.duel.trial(verb):
                value = trial.dealt.cost(evaluator, target) if mark.prize else mark.worth * trial.dealt[target.hp]
                if not mark.melee and figure.weapon and not trial.profile.figure.weapon:
                    value *= EMPTY_HANDED
                if trial.taken[figure.hp]:
                    value -= evaluator.kinship * trial.taken.cost(evaluator, figure)
                value -= trial.used
                if len(marks) > 1:
                    value = max(value * mark.company - mark.turning, min(value, 2 * WORTH_THE_TROUBLE + 0.01 * value))
                    for id in verb.also_strikes(view, figure, target):
                        for other in marks:
                            if other.figure.id == id and (further := other.duel.trial(verb)):
                                value += other.worth * further.dealt[other.figure.hp]
                if "melee" not in verb.timing or (not mark.melee and "missile" in verb.timing):
                    value *= now.temperament.missiles
                if value > WORTH_THE_TROUBLE:
                    _offer(found, Action(verb.name, figure.id, target.id), value)


def _blow_forgone(now: Situation) -> float:
    """The value of the blow that the figure could strike later this round, if it kept its action."""
    view, figure, turn, furthest = now.view, now.figure, now.view.turn, now.profile.span[1]
    if turn is None or "melee" in turn.allows or "magic" in turn.allows or not furthest or not now.foes:
        return 0
    if now.here.target:
        return now.here.offence if now.here.melee else 0.0
    foe = now.foes[0]
    near = view.distance(figure, foe) <= feet_left(view, figure) // FEET + furthest
    return nominal(view, now.profile, view.profile(foe))[foe.hp] * now.evaluator.worth(foe) if near else 0


def _aimed_at_the_ground(now: Situation, verb: Verb) -> list[Action]:
    view, figure = now.view, now.figure
    crowded = _aiming_squares(now, verb)
    friends = [each for each in (figure, *view.near(figure, 1)) if not hostile(each, figure) and each.hp < each.max_hp]
    found: list[Action] = []
    for choice in verb.choices(view, figure):
        enough = len(found) + (MOST_BLOCKS if verb.block > 1 else MOST_SPELL_AIMS)
        for at in crowded:
            if len(found) < enough and aimed_well(view, figure, verb, action := replace(choice, at=at)):
                found.append(action)
        # A spell may be a kindly one.
        for friend in sorted(friends, key=lambda each: each.hp)[: verb.block == 1]:
            if aimed_well(view, figure, verb, kindly := replace(choice, at=friend.at)):
                found.append(kindly)
    return found


def _aiming_squares(now: Situation, verb: Verb) -> list[Square]:
    """Places to aim at the ground, with the most enemies and the fewest friends first."""
    view, block, foes = now.view, verb.block, now.foes[:NEAREST_TRIED]
    if block > 1:
        foes = [foe for foe in foes if view.distance(now.figure, foe) <= verb.furthest + 1]
    places = dict.fromkeys(at for foe in foes for at in around(foe.at, foe.size, 0, block))
    return sorted(places, key=partial(_aim_rank, now, block))


def _aim_rank(now: Situation, block: int, at: Square) -> int:
    under = now.view.positions.within(at, block, 0 if block > 1 else 1)
    return sum(-1 if opposed(each.side, now.figure.side) else 2 for each in under)
