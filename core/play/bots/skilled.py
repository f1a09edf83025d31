"""The skilled bot: every legal action, move and stance is weighed by what it gains over doing nothing."""

from typing import Final

from outflank.core.board.squares import FEET
from outflank.core.engine.verbs import Verb, legal_uses, open_verbs, refusal
from outflank.core.model.battle import Action
from outflank.core.play.bots.actions import action_plans, power_forgone
from outflank.core.play.bots.moves import Walks, stances
from outflank.core.play.bots.plans import Merged, Plan, Plans, Ranked
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.squares import WORTH_THE_TROUBLE
from outflank.core.play.bots.ways import door_in_the_way
from outflank.core.play.odds.actions import given_the_turn

LAST_RESORT: Final = 2 * WORTH_THE_TROUBLE


class Skilled(Plans):
    def __init__(self, now: Situation) -> None:
        view, figure = now.view, now.figure
        acts, postures, travels = [], [], []
        for verb in open_verbs(view, figure):
            if verb.travels:
                travels.append(verb)
            elif verb.suits(view, figure):
                if verb.cost == "move" and not verb.hostile:
                    postures.append(verb)
                elif not verb.unable(view, figure):
                    acts.append(verb)
        self._now, self._travels, self._idle = now, travels, True
        self._plans: Plans = Ranked(action_plans(now, acts))
        if travels or postures:
            self._plans = Merged(self._plans, _Moves(now, postures))

    def next(self) -> Plan | None:
        while plan := self._plans.next():
            if plan.value > WORTH_THE_TROUBLE and not refusal(self._now.view, plan.action):
                self._idle = False
                return plan
        if self._idle:
            self._idle, self._plans = False, Ranked(_last_resorts(self._now, self._travels))
            return self.next()
        return None


class _Moves(Plans):
    def __init__(self, now: Situation, postures: list[Verb]) -> None:
        view = now.view
        stands = [plan for verb in postures for plan in stances(now, verb)]
        if stands and view.turn and "move" not in view.turn.allows:
            # A stance has to be declared before the figure's turn to move, in place of that move.
            instead = Walks(now, given_the_turn(view, now.figure.id, with_attack=False)).next()
            stands = [plan for plan in stands if instead is None or plan.value > instead.value]
        self._now, self._plans = now, Merged(Walks(now, view), Ranked(stands))
        self._forgone = power_forgone(now, whole_round=True)

    def next(self) -> Plan | None:
        plan = self._plans.next()
        if plan and self._forgone and plan.value <= self._forgone:
            return None
        # A move keeps the blow that it has in hand, so an action goes first only if it beats the two together.
        if plan and self._now.attacks_left:
            plan.value += self._now.here.offence
        return plan


def _last_resorts(now: Situation, travels: list[Verb]) -> list[Plan]:
    """What to do with an action that has no better use: break a stand-off, open the way, or hurry along it."""
    view, figure = now.view, now.figure
    # A blow that costs more than it gains, as on a rust monster, is still better than standing there for ever.
    if now.out_of_patience and now.attacks_left and now.here.offence > 0 and (target := now.here.target):
        return [Plan(Action("attack", figure.id, target.id), f"loses patience with {target.name}", LAST_RESORT)]
    # One who has stopped short has a reason to, or has been held up.
    went_far = figure.spent.feet > 0 and figure.spent.feet + FEET >= now.profile.speed
    hurries = [verb for verb in travels if verb.aim == "nothing"] if went_far else []
    if not (hurries or view.battle.map.doors) or (destination := now.destination) is None:
        return []
    door = door_in_the_way(view, figure, destination.field) if view.battle.map.doors else None
    far = destination.field.steps(figure.at) > destination.slack + (
        0 if destination.urgent else now.profile.speed // FEET + 3
    )
    if not (door or (far and hurries)) or (now.here.target and (now.here.melee or not destination.urgent)):
        return []
    far = far and (destination.urgent or not now.here.danger or 2 * figure.hp > figure.max_hp)
    found = [Plan(door, f"opens the door {destination.words}", LAST_RESORT)] if door else []
    for verb in hurries if far else []:
        found += [Plan(use, f"hurries {destination.words}", LAST_RESORT) for use in legal_uses(view, figure, verb)]
    return found
