"""A bot's reasons in one line, to follow the figure's name."""

from fractions import Fraction

from msgspec.structs import replace

from outflank.core.board.squares import Square, square_name
from outflank.core.engine.attack import AttackOdds, attack_for, attack_odds
from outflank.core.engine.goals import get_away
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import arrive
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.squares import SquareValue
from outflank.core.play.bots.trials import profile_after
from outflank.core.play.bots.worth import stable_sum
from outflank.core.play.odds.actions import first_blow
from outflank.core.play.odds.outcomes import quiet_step


def _percent(chance: float | Fraction) -> str:
    return f"{float(chance):.0%}"


def for_an_action(view: Scene, action: Action) -> str:
    figure, verb, endings = view[action.figure], view.rules.verbs[action.name], foresee(view, (action,))
    label = verb.label(view, action)
    if action.target is not None and verb.aim == "figure":
        target, first = view[action.target], first_blow(view, action)
        # The guess is good enough to choose by, but a number that is shown must be the card's.
        likely = stable_sum([line.chance for line in endings if line.scene[target.id].down]) >= 0.3
        odds = [f"{_percent(first.hits / 20)} to hit"] if isinstance(first, AttackOdds) else []
        odds += ["and it may well kill"] * likely
        phrase = {"Attack": "strikes", "Shoot": "shoots at", "Throw": "throws at"}.get(
            label, f"picks {label.lower()} against"
        )
        return (
            f"{phrase} {'the wounded ' * (target.hp * 2 <= target.max_hp)}{target.name}"
            + f": {', '.join(odds)}" * bool(odds)
        )
    if action.at is None:
        return f"has no better use for the action than to {label[:1].lower()}{label[1:]}"
    caught = [0.0, 0.0]
    for line in endings:
        for was, now in zip(view.battle.figures, line.scene.figures, strict=True):
            caught[not hostile(was, figure)] += line.chance * (
                (was.hp, was.conditions, was.at) != (now.hp, now.conditions, now.at)
            )
    return f"aims at {square_name(action.at)} ({label}): {caught[0]:.1f} enemies and {caught[1]:.1f} friends on average"


def for_a_stance(view: Scene, foes: list[Figure], action: Action) -> str:
    label = view.rules.verbs[action.name].label(view, action)
    near = f", with {foes[0].name} {5 * view.distance(view[action.figure], foes[0])} ft away" if foes else ""
    if "prone" in view[action.figure].conditions:
        return "cannot fight lying down"
    return f"would rather {label[:1].lower()}{label[1:]} than move{near}"


def for_a_move(now: Situation, at: Square, there: SquareValue, action: Action) -> str:
    verb, figure = now.view.rules.verbs[action.name], replace(now.figure, at=at, facing=there.facing)
    step = quiet_step(now.view.with_figure(figure))
    if verb.hostile:
        step.change(figure.id, conditions=profile_after(now.view, now.profile, verb, aimed=True).figure.conditions)
    arrive(step, figure.id, action.target, action.facing)
    if get_away(step, figure.id):
        return "makes a dash for it"
    manner = f"{verb.label(now.view, action).lower()}s, and " if verb.hostile else ""
    return manner + _for_going(now, step.scene, step[figure.id], there)


def _for_going(now: Situation, scene: Scene, figure: Figure, there: SquareValue) -> str:
    attack = attack_for(scene, Action("attack", figure.id, there.target.id)) if there.target else None
    where, here, destination = square_name(figure.at), now.here, now.destination
    if attack and (here.target is None or there.offence > here.offence):
        name, odds = attack.target.name, f"{_percent(attack_odds(scene, attack).hits / 20)} to hit"
        if not attack.melee:
            return f"goes to {where} for a shot at {name}: {odds}"
        if attack.arc != "front":
            return f"takes the {attack.arc} of {name}: {odds}"
        if attack.squares > 1:
            return f"stops at reach of {name}: {odds}"
        return f"{'gangs up on' if len(scene.attackers(attack.target)) > 1 else 'closes with'} {name}: {odds}"
    if now.burning:
        return f"steps out of the fire, to {where}"
    nearer = destination is not None and destination.field.steps(figure.at) < destination.field.steps(now.figure.at)
    then = f", with {_percent(attack_odds(scene, attack).hits / 20)} to hit {attack.target.name}" if attack else ""
    if destination and nearer:
        return f"makes for {where} {destination.words}{then}"
    return (
        f"goes to {where}, " + ("where it is safer" if there.danger < here.danger else "to meet whoever comes") + then
    )
