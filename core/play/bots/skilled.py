"""The skilled bot: every legal deed, move and stance is weighed by what it gains over doing nothing."""

from collections.abc import Iterator

from outflank.core.board.squares import FEET
from outflank.core.engine.verbs import Verb, legal_uses, usable
from outflank.core.play.bots.deeds import deeds
from outflank.core.play.bots.errand import Plan
from outflank.core.play.bots.moves import stances, walks
from outflank.core.play.bots.situation import WORTH_THE_TROUBLE, Situation
from outflank.core.play.bots.ways import door_in_the_way
from outflank.core.play.odds import given_the_turn


def skilled_plans(now: Situation) -> list[Plan]:
    """Best first."""
    view, figure = now.view, now.figure
    verbs = [verb for verb in view.rules.verbs.values() if usable(view, figure, verb)]
    staying = [verb for verb in verbs if not verb.travels]
    found = [plan for verb in staying if verb.hostile or verb.cost != "move" for plan in deeds(now, verb)]
    moves = list(walks(now, view))
    postures = [plan for verb in staying if verb.cost == "move" and not verb.hostile for plan in stances(now, verb)]
    if any(plan.value > WORTH_THE_TROUBLE for plan in postures):
        # A stance may have to be declared before the figure's turn to move, in place of that move.
        instead = moves or walks(now, given_the_turn(view, figure.id, False))
        best_walk = max((plan.value for plan in instead), default=0)
        moves += [plan for plan in postures if plan.value > best_walk]
    # A move keeps the blow that it has in hand, so a deed goes first only if it beats the two together.
    in_hand = now.here.offence * bool(figure.attacks_left)
    found += [plan._replace(value=plan.value + in_hand) for plan in moves if plan.value > WORTH_THE_TROUBLE]
    found = sorted((plan for plan in found if plan.value > WORTH_THE_TROUBLE), key=lambda plan: -plan.value)
    return found or list(_errands(now, verbs))


def _errands(now: Situation, verbs: list[Verb]) -> Iterator[Plan]:
    """What to do with an action that has no better use: open the way, or hurry along it."""
    view, figure, errand = now.view, now.figure, now.errand
    if errand is None or (now.here.attack and (now.here.attack.melee or not errand.urgent)):
        return
    if door := door_in_the_way(view, figure, errand.field):
        yield Plan(door, f"opens the door {errand.words}")
    close_enough = errand.slack + (0 if errand.urgent else view.speed(figure) // FEET + 3)
    for verb in verbs if figure.spent.feet and errand.field.steps(figure.at) > close_enough else ():
        if verb.travels and verb.aim == "nothing":
            yield from (Plan(use, f"hurries {errand.words}") for use in legal_uses(view, figure, verb))
