"""The answers of `outflank odds`, as the keys that its JSON promises."""

import unicodedata
from collections import defaultdict
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from outflank.core.board.squares import Square, square_named
from outflank.core.engine import hooks
from outflank.core.engine.attack import total
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Offer, offers, offers_to_aim
from outflank.core.errors import BadInput, unknown
from outflank.core.model.battle import Action, Battle, Modifier
from outflank.core.model.figure import Figure
from outflank.core.play.odds.actions import at_rest, block_odds, odds
from outflank.core.play.odds.victims import fates
from outflank.core.rules.rulesets import all_rules, scene_of
from outflank.core.work import finish

MOST_FALLS = 500_000  # of the dice, in one exact sum


def _as_typed(name: str) -> str:
    """A name in a form to compare by. An accent can be typed as one character or two."""
    return unicodedata.normalize("NFC", " ".join(name.lower().split()))


def figure_named(scene: Scene, name: str) -> Figure:
    for figure in scene.battle.figures:
        if _as_typed(figure.name) == _as_typed(name):
            return figure
    raise unknown("figure", name, (figure.name for figure in scene.battle.figures))


def _terms(modifiers: tuple[Modifier, ...]) -> list[dict[str, Any]]:
    return [{"rule": term.rule, "label": term.label, "value": term.value} for term in modifiers]


def _refused(reason: Reason) -> dict[str, Any]:
    return {"legal": False, "reason": reason.text}


def attack_answer(battle: Battle, attacker: str, target: str, action: str) -> dict[str, Any]:
    scene = scene_of(at_rest(battle))
    known = {verb.name for rule in all_rules().values() for verb in rule.verbs if verb.aim == "figure"}
    if action not in known:
        raise unknown("action", action, sorted(known))
    one, other = figure_named(scene, attacker), figure_named(scene, target)
    found = finish(odds(scene, Action(action, one.id, other.id), MOST_FALLS))
    if isinstance(found, Reason):
        return _refused(found)
    first = found.first
    return {
        "legal": True,
        "reason": None,
        "arc": first.attack.arc if first else scene.arc(other, one),
        "modifiers": _terms(first.to_hit if first else ()),
        "defence": total(first.defence) if first else None,
        "hit": str(found.hit),
        "kill": str(found.kill),
        "damage": {str(loss): str(chance) for loss, chance in found.damage.items()},
        "effects": {name: str(chance) for name, chance in found.effects.items()},
        "warnings": [
            reason.text for warn in scene.rules[hooks.WARN] if first and (reason := warn(scene, first.attack))
        ],
    }


def power_answer(battle: Battle, user: str, name: str, aim: str | None) -> dict[str, Any]:
    """The odds of a power or a spell, by its name. `aim` is a figure's name or a square's, if it needs one."""
    scene = scene_of(at_rest(battle))
    figure = figure_named(scene, user)
    listed = [each for each in offers(scene, figure) + offers_to_aim(scene, figure) if _is_power(scene, each)]
    named = {each.verb.aim: each.action for each in listed if _as_typed(each.label) == _as_typed(name)}
    if not named:
        raise unknown(f"power or spell of {figure.name}", name, {each.label.lower() for each in listed})
    if aim is None or set(named) == {"nothing"}:
        if "nothing" not in named:
            raise BadInput(f"{name} needs a TARGET: a figure, or for an area a square such as L8")
        action = named["nothing"]
    elif "figure" in named:
        action = replace(named["figure"], target=figure_named(scene, aim).id)
    else:
        at = None if any(_as_typed(each.name) == _as_typed(aim) for each in scene.figures) else square_named(aim)
        action = replace(named["block"], at=at or figure_named(scene, aim).at)
    found = finish(fates(scene, action, MOST_FALLS))
    if isinstance(found, Reason):
        return _refused(found)
    victims = [
        {
            "name": scene[id].name,
            "save": fate.save,
            "kill": str(fate.kill),
            "mean": str(fate.loss),
            "effects": {state: str(chance) for state, chance in fate.states.items()},
        }
        for id, fate in sorted(found.items())
    ]
    return {"legal": True, "reason": None, "victims": victims}


def _is_power(scene: Scene, offer: Offer) -> bool:
    return offer.verb.row(scene, offer.action) is not None or offer.verb.spreads(scene, offer.action)


def oil_answer(battle: Battle, thrower: str, at: Square) -> dict[str, Any]:
    scene = scene_of(at_rest(battle))
    found = block_odds(scene, Action("oil", figure_named(scene, thrower).id, at=at))
    if isinstance(found, Reason):
        return _refused(found)
    landings: dict[Square, Fraction] = defaultdict(Fraction)
    for landing in found.landings:
        landings[landing.at] += landing.chance
    return {
        "legal": True,
        "reason": None,
        "modifiers": _terms(found.throw_roll.to_hit if found.throw_roll else ()),
        "defence": found.throw_roll.defence.value if found.throw_roll else None,
        "hit": str(found.hit),
        "landings": [{"at": list(at), "chance": str(chance)} for at, chance in sorted(landings.items())],
        "splashed": {scene[id].name: str(chance) for id, chance in sorted(found.splashed.items())},
    }
