"""A bot's reasons in one line, to follow the figure's name."""

from msgspec.structs import replace

from outflank.core.board.squares import FEET, Square
from outflank.core.engine.attack import AttackOdds, attack_for, attack_odds
from outflank.core.engine.goals import get_away
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import arrive
from outflank.core.engine.quick import differing
from outflank.core.engine.scene import Scene
from outflank.core.english import listed
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.bots.foresight import foresee
from outflank.core.play.bots.situation import Situation
from outflank.core.play.bots.squares import SquareValue
from outflank.core.play.bots.trials import profile_after
from outflank.core.play.bots.worth import stable_sum
from outflank.core.play.odds.actions import first_blow
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.rules.powers.verbs import PowerVerb

_PLAIN_DEEDS = {"Attack": "strikes", "One attack only": "strikes", "Shoot": "shoots at", "Throw": "throws at"}


def uncapitalised(words: str) -> str:
    return words[:1].lower() + words[1:]


def _to_hit(hits: int) -> str:
    return f"{hits / 20:.0%} to hit"


def _at_a_figure(view: Scene, action: Action, target: Figure) -> str:
    figure, verb = view[action.figure], view.rules.verbs[action.name]
    label, first = verb.label(view, action), first_blow(view, action)
    if not hostile(figure, target):
        return f"helps {target.name}" + ", who is badly hurt" * (target.hp * 2 <= target.max_hp)
    # The guess is good enough to choose by, but a number that is shown must be the card's.
    likely = stable_sum([line.chance for line in foresee(view, (action,)) if line.scene[target.id].down]) >= 0.3
    odds = [_to_hit(first.hits)] if isinstance(first, AttackOdds) else []
    odds += ["and it may well kill" if odds else "it may well kill"] * likely
    deed = _PLAIN_DEEDS.get(label) or f"tries {'an' if label[0] in 'AEIOU' else 'a'} {label.lower()} on"
    if isinstance(verb, PowerVerb):
        deed = "singles out"
    state = "the helpless " if target.helpless else "the wounded " * (target.hp * 2 <= target.max_hp)
    return f"{deed} {state}{target.name}" + f": {', '.join(odds)}" * bool(odds)


def _few(names: list[str], many: str) -> str:
    return listed(names) if len(names) <= 3 else f"{len(names)} {many}"


def for_an_action(view: Scene, action: Action) -> str:
    figure, verb = view[action.figure], view.rules.verbs[action.name]
    if action.target is not None and verb.aim == "figure":
        return _at_a_figure(view, action, view[action.target])
    chances: dict[int, float] = {}  # by place, for those whom it may touch
    for line in foresee(view, (action,)):
        for place in differing(view.figures, line.scene.figures):
            was = view.figures[place]
            now = line.scene[was.id]
            if was.hp != now.hp or (was.id != figure.id and (was.conditions, was.at) != (now.conditions, now.at)):
                chances[place] = chances.get(place, 0.0) + line.chance
    touched = [(view.figures[place], chances[place]) for place in sorted(chances)]
    likeliest = max([chance for each, chance in touched if hostile(each, figure)] + [0.01])
    enemies = [each.name for each, chance in touched if hostile(each, figure) and chance >= 0.6 * likeliest]
    friends = [each.name for each, chance in touched if not hostile(each, figure) and chance >= 0.1]
    if enemies and (verb.hostile or not friends):
        return f"hopes to catch {_few(enemies, 'enemies')}" + (
            f", at some risk to {_few(friends, 'friends')}" if friends else ""
        )
    if action.at is not None:
        return f"helps {_few(friends, 'friends')}" if friends else "hopes to hamper the enemy"
    label = verb.label(view, action)
    return f"puts its faith in {label}" if isinstance(verb, PowerVerb) else f"decides to {uncapitalised(label)}"


def for_a_stance(view: Scene, foes: list[Figure], action: Action) -> str:
    figure = view[action.figure]
    if "prone" in figure.conditions:
        return "cannot fight lying down"
    if action.target is not None:
        return f"covers {view[action.target].name}, who is under attack"
    if not foes:
        return "stands its ground"
    apart = view.distance(figure, foes[0])
    return f"stands its ground against {foes[0].name}" + f", {FEET * apart} ft away" * (apart > 1)


def for_a_move(now: Situation, at: Square, there: SquareValue, action: Action) -> str:
    verb, figure = now.view.rules.verbs[action.name], replace(now.figure, at=at, facing=there.facing)
    step = quiet_step(now.view.with_figure(figure))
    if verb.hostile:
        step.change(figure.id, conditions=profile_after(now.view, now.profile, verb, aimed=True).figure.conditions)
    arrive(step, figure.id, action.target, action.facing)
    if get_away(step, figure.id):
        return "makes a dash for it"
    target = step.scene.get(action.target) or there.target
    if target and now.attacks_left and (verb.hostile or there.offence > now.here.offence or now.here.target is None):
        return _for_attacking(now, step.scene, step[figure.id], target, verb.hostile)
    return _for_going(now, step[figure.id], there, target)


def _aim_of_plan(now: Situation, target: Figure) -> str:
    """What an attack does for the group's plan, to follow the deed."""
    plan = now.plan
    if now.evaluator.is_prize(target):
        return ", whose fall would win the fight"
    if plan and plan.kind == "screen" and (ward := now.view.get(plan.ward)) and ward.id != now.figure.id:
        return f", to screen {ward.name}"
    friends = [now.view[each.figure].name for each in now.coming if each.target == target.id]
    return f", with {_few(friends, 'friends')} to follow" if friends else ""


def _for_attacking(now: Situation, scene: Scene, figure: Figure, target: Figure, charging: bool) -> str:
    attack = attack_for(scene, Action("attack", figure.id, target.id))
    if not (attack.melee and scene.reaches(figure, target)):  # whom to aim at is decided when it shoots
        return "moves to get a better shot" if now.here.target else "moves to get a shot"
    if attack.arc != "front":
        deed = f"{'charges' if charging else 'takes'} the {attack.arc} of"
    elif charging or attack.squares > 1:
        deed = "charges" if charging else "stops at reach of"
    else:
        deed = "gangs up on" if len(scene.attackers(attack.target)) > 1 else "closes with"
    return f"{deed} {target.name}{_aim_of_plan(now, target)}: {_to_hit(attack_odds(scene, attack).hits)}"


def _for_going(now: Situation, figure: Figure, there: SquareValue, target: Figure | None) -> str:
    here, destination, plan = now.here, now.destination, now.plan
    if now.burning:
        return "steps out of the fire"
    nearer = destination is not None and destination.field.steps(figure.at) < destination.field.steps(now.figure.at)
    if destination and nearer and (destination.urgent or target is None):
        return f"moves {destination.words}"
    safer, spared = here.danger - there.danger, there.spared - here.spared
    if here.crowded > there.crowded and (here.crowded - there.crowded) * now.threats.worth >= safer / 2:
        return "spreads out, so that one blast cannot catch them all"
    if safer > max(0.0, spared):
        if plan and plan.kind == "fall back":
            return "falls back from a fight that it cannot win"
        if now.figure.hp * 2 <= now.figure.max_hp:
            return "is badly hurt, and steps back"
        if now.view.floor.level(figure.at, figure.size) > now.view.floor.level(now.figure.at, figure.size):
            return "takes the higher ground"
        if now.combat.shoots or (plan and plan.kind == "skirmish"):
            return "keeps its distance"
        return "finds a safer place to fight from" if target else "keeps out of reach, and lets the enemy come"
    if spared > max(0.0, now.later_weight * (there.offence - here.offence)) and spared > -safer:
        ward = now.view.get(plan.ward) if plan and plan.kind == "screen" else None
        return f"steps in to screen {ward.name}" if ward else "steps in to draw the blows off its friends"
    return "gets into place for the next round" if target else "gets ready to meet whoever comes"
