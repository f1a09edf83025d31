"""The skilled bot: every legal deed, move and stance is weighed by what it gains over doing nothing."""

from collections.abc import Iterator
from heapq import merge

from outflank.core.board.squares import FEET
from outflank.core.engine.verbs import Verb, legal_uses, open_verbs, refusal
from outflank.core.play.bots.deeds import deeds
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.moves import stances, walks
from outflank.core.play.bots.situation import WORTH_THE_TROUBLE, Situation
from outflank.core.play.bots.ways import door_in_the_way
from outflank.core.play.odds import given_the_turn


def _worst_last(plan: Plan) -> float:
    return -plan.value


def skilled_plans(now: Situation) -> Iterator[Plan]:
    """Best first, and worked out only as far as they are taken."""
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
    plans: Iterator[Plan] = iter(sorted(deeds(now, acts), key=_worst_last))
    if travels or postures:
        plans = merge(plans, _moves(now, postures), key=_worst_last)
    idle = True
    for plan in plans:
        if plan.value > WORTH_THE_TROUBLE and not refusal(view, plan.action):
            idle = False
            yield plan
    if idle:
        yield from _errands(now, travels)


def _moves(now: Situation, postures: list[Verb]) -> Iterator[Plan]:
    view, figure = now.view, now.figure
    moves = walks(now, view)
    stands = [plan for verb in postures for plan in stances(now, verb) if plan.value > WORTH_THE_TROUBLE]
    if stands:
        turn = view.battle.turn
        if turn and "move" not in turn.allows:
            # A stance has to be declared before the figure's turn to move, in place of that move.
            instead = next(walks(now, given_the_turn(view, figure.id, False)), None)
            stands = [plan for plan in stands if instead is None or plan.value > instead.value]
        moves = merge(moves, sorted(stands, key=_worst_last), key=_worst_last)
    for plan in moves:
        # A move keeps the blow that it has in hand, so a deed goes first only if it beats the two together.
        yield plan.plus(now.here.offence) if figure.attacks_left else plan


def _errands(now: Situation, travels: list[Verb]) -> Iterator[Plan]:
    """What to do with an action that has no better use: open the way, or hurry along it."""
    view, figure = now.view, now.figure
    hurries = [verb for verb in travels if verb.aim == "nothing"] if figure.spent.feet else []
    if not (hurries or view.battle.map.doors) or (errand := now.errand) is None:
        return
    door = door_in_the_way(view, figure, errand.field) if view.battle.map.doors else None
    far = errand.field.steps(figure.at) > errand.slack + (0 if errand.urgent else now.build.speed // FEET + 3)
    if not (door or (far and hurries)) or (now.here.target and (now.here.melee or not errand.urgent)):
        return
    if door:
        yield Plan(door, f"opens the door {errand.words}")
    for verb in hurries if far else ():
        yield from (Plan(use, f"hurries {errand.words}") for use in legal_uses(view, figure, verb))
