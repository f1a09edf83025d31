"""The answers of `outflank odds`, as the keys that its JSON promises."""

import unicodedata
from collections import defaultdict
from fractions import Fraction
from typing import Any

from outflank.core.board.squares import Square
from outflank.core.engine.attack import total
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.errors import unknown
from outflank.core.model.battle import Action, Battle, Modifier
from outflank.core.model.figure import Figure
from outflank.core.play.odds.actions import at_rest, block_odds, odds
from outflank.core.play.odds.outcomes import finish
from outflank.core.rules.rulesets import all_rules, scene_of

MOST_FALLS = 500_000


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
    found = finish(odds(scene, Action(action, one.id, other.id)), MOST_FALLS)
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
    }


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
