"""The plain bot: it walks to the nearest enemy and attacks, or shoots. It is the baseline for the others."""

from outflank.core.engine.attack import attack_for
from outflank.core.engine.movement import path_feet, range_of, squares_beside
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import legal_uses, refusal, usable
from outflank.core.model.battle import Action, Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.destination import Destination, destination_of
from outflank.core.play.bots.plain_powers import power_to_use
from outflank.core.play.bots.plans import Plan
from outflank.core.play.bots.view import foes_in_view
from outflank.core.play.bots.ways import door_in_the_way
from outflank.core.play.bots.worth import combat_value, potency
from outflank.core.play.odds.actions import given_the_turn


def _attack(view: Scene, figure: Figure, foes: list[Figure]) -> Action | None:
    for foe in foes:
        action = Action("attack", figure.id, foe.id)
        if (view.reaches(figure, foe) or combat_value(view, view.profile(figure)).shoots) and not refusal(view, action):
            return action
    return None


def _first_legal(view: Scene, figure: Figure, *names: str) -> Action | None:
    verbs = (view.rules.verbs[name] for name in names if name in view.rules.verbs)
    return next((use for verb in verbs for use in legal_uses(view, figure, verb)), None)


def _walk(view: Scene, figure: Figure, foes: list[Figure], destination: Destination) -> Plan | None:
    within = range_of(view, figure)
    nearest, furthest = view.melee_range(figure)
    for foe in foes[:3] if not destination.urgent else ():
        places = (there for apart in range(nearest, furthest + 1) for there in squares_beside(view, figure, foe, apart))
        paths = [path for there in places if view.reaches(there, foe) and (path := within.path(there.at))]
        if paths:
            at = min(paths, key=lambda path: path_feet(view, figure, path))[-1]
            return Plan(Action("move", figure.id, foe.id, at), f"goes for {foe.name}, the nearest")
    for layer in map(view.floor.squares, destination.field.layers(within.ends)[:1]):
        if destination.field.steps(layer[0]) < destination.field.steps(figure.at):
            x, y = foes[0].at if foes else figure.at
            at = min(layer, key=lambda at: (at[0] - x) ** 2 + (at[1] - y) ** 2)
            return Plan(Action("move", figure.id, at=at), f"moves {destination.words}")
    return None


def plain_plans(view: Scene, figure: Figure, memory: Memory, secret: int, wits: bool = True) -> list[Plan]:
    """The plain bot's plans, best first. Without `wits` it neither opens doors nor changes weapons."""
    if needed := _first_legal(view, figure, "stand", "wrestle"):
        return [Plan(needed, "gets up" if needed.name == "stand" else "wrestles on")]
    foe = view.foe(figure)
    foes = sorted(foes_in_view(view, figure.side), key=lambda each: (view.distance(figure, each), each is not foe))
    destination, plans = destination_of(view, figure, memory, doors=wits, rough=False), []
    leaving = destination is not None and destination.urgent and destination.field.steps(figure.at) > 0
    ready = given_the_turn(view, figure.id)
    in_action = _attack(ready, ready[figure.id], foes) is not None
    if figure.powers and power_to_use(ready, ready[figure.id], foes, memory, secret):
        power = power_to_use(view, figure, foes, memory, secret)
        if power or (figure.attacks_left and view.turn is not None and "melee" not in view.turn.allows):
            return [Plan(power, "lets loose at the nearest enemies")] if power else []
    may_walk = not figure.spent.feet and usable(view, figure, view.rules.verbs["move"])
    if destination and may_walk and (leaving or not in_action) and (walk := _walk(view, figure, foes, destination)):
        plans.append(walk)
    if attack := _attack(view, figure, foes):
        assert attack.target is not None
        phrase = "strikes" if attack_for(view, attack).melee else "shoots at"
        plans.append(Plan(attack, f"{phrase} {view[attack.target].name}, the nearest"))
    elif wits and not in_action:
        useless = not potency(view, figure, as_things_stand=True) or not (figure.weapon or figure.attacks)
        if useless and (arm := _first_legal(view, figure, "restring", "swap", "retrieve")):
            plans.insert(0, Plan(arm, "needs a weapon that it can use"))
        elif destination and (door := door_in_the_way(view, figure, destination.field)):
            plans.append(Plan(door, f"opens the door {destination.words}"))
        elif useless and (kick := _first_legal(view, figure, "kick")):
            plans.append(Plan(kick, "kicks, having no weapon that it can use"))
    return plans
