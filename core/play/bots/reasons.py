"""A bot's reasons in one line, to follow the figure's name."""

from fractions import Fraction

from outflank.core.board.squares import Square, square_name
from outflank.core.engine.attack import Reckoning, reckon
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots.errand import Errand
from outflank.core.play.bots.standing import Standing
from outflank.core.play.odds import first_blow


def _percent(chance: float | Fraction) -> str:
    return f"{float(chance):.0%}"


def for_a_deed(view: Scene, action: Action, endings: list[tuple[float, Scene]]) -> str:
    figure, verb = view[action.figure], view.rules.verbs[action.name]
    label = verb.label(view, action)
    if action.target is not None and verb.aim == "figure":
        target, first = view[action.target], first_blow(view, action)
        # The guess is good enough to choose by, but a number that is shown must be the card's.
        likely = sum(chance for chance, scene in endings if scene[target.id].down) >= 0.3
        odds = [f"{_percent(first.hits / 20)} to hit"] if isinstance(first, Reckoning) else []
        odds += ["and it may well kill"] * likely
        deed = {"Attack": "strikes", "Shoot": "shoots at", "Throw": "throws at"}.get(
            label, f"picks {label.lower()} against"
        )
        return (
            f"{deed} {'the wounded ' * (target.hp * 2 <= target.max_hp)}{target.name}"
            + f": {', '.join(odds)}" * bool(odds)
        )
    if action.at is None:
        return f"has no better use for the action than to {label[:1].lower()}{label[1:]}"
    caught = [0.0, 0.0]
    for chance, scene in endings:
        for was, now in zip(view.battle.figures, scene.battle.figures, strict=True):
            caught[was.side == figure.side] += chance * (
                (was.hp, was.conditions, was.at) != (now.hp, now.conditions, now.at)
            )
    return f"aims at {square_name(action.at)} ({label}): {caught[0]:.1f} enemies and {caught[1]:.1f} friends on average"


def for_a_stance(view: Scene, action: Action, foes: list[Figure]) -> str:
    label = view.rules.verbs[action.name].label(view, action)
    near = f", with {foes[0].name} {5 * view.distance(view[action.figure], foes[0])} ft away" if foes else ""
    if "prone" in view[action.figure].conditions:
        return "cannot fight lying down"
    return f"would rather {label[:1].lower()}{label[1:]} than move{near}"


def for_a_move(
    scene: Scene, figure: Figure, start: Square, there: Standing, here: Standing, errand: Errand | None, hurt: bool
) -> str:
    """`hurt` says that staying would have cost hit points."""
    attack, where = there.attack, square_name(figure.at)
    if attack and (here.attack is None or there.offence > here.offence):
        name, odds = attack.target.name, f"{_percent(reckon(scene, attack).hits / 20)} to hit"
        if not attack.melee:
            return f"goes to {where} for a shot at {name}: {odds}"
        if attack.arc != "front":
            return f"takes the {attack.arc} of {name}: {odds}"
        if attack.squares > 1:
            return f"stops at reach of {name}: {odds}"
        return f"{'gangs up on' if len(scene.attackers(attack.target)) > 1 else 'closes with'} {name}: {odds}"
    if hurt:
        return f"steps out of the fire, to {where}"
    nearer = errand is not None and errand.field.steps(figure.at) < errand.field.steps(start)
    then = f", with {_percent(reckon(scene, attack).hits / 20)} to hit {attack.target.name}" if attack else ""
    if errand and nearer:
        return f"makes for {where} {errand.words}{then}"
    return (
        f"goes to {where}, " + ("where it is safer" if there.danger < here.danger else "to meet whoever comes") + then
    )
