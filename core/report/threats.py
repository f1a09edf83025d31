"""Threats in words, and as the keys that the JSON of `outflank threats` promises."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.english import few_listed
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.gear import spoken
from outflank.core.play.odds.danger import Gap
from outflank.core.play.odds.threats import Threat, chance_to_fall, threats_to
from outflank.core.play.odds.ways import Way
from outflank.core.play.setup.edits import misplaced
from outflank.core.report.answers import MOST_FALLS, figure_named
from outflank.core.report.words import hit_points, percent
from outflank.core.rules.rulesets import scene_of

_FROM = {"front": "", "flank": " on the flank", "rear": " from behind"}
MOST_NAMED = 3


def deed(way: Way) -> str:
    """How an enemy attacks, to follow its name: "charges from behind"."""
    action, verb = way.named, way.verb
    if verb is None:
        words = f"uses its {action.power.called if action.power else action.name}"
    elif verb.travels:
        words = "charges"
    elif verb.cost == "attack":
        words = {"shot": "shoots", "thrown": "throws"}.get(way.mode, "closes in" if way.path else "strikes")
        if way.mode == "thrown" and way.enemy.weapon:
            words += f" its {spoken(way.enemy.weapon.kind)}"
    elif way.throw_needs:
        words = f"throws {action.name}"
    else:
        label = verb.label(way.scene, action)
        words = f"casts {label}" if "magic" in verb.timing and way.mode != "melee" else f"uses {label.lower()}"
    return words + _FROM[way.arc] * bool(way.mode and not way.throw_needs)


def threat_line(threat: Threat, numbers: bool = True) -> str:
    """One enemy's threat: "Ogre charges: 70%, 2.6 hp"."""
    way, harm = threat.way, threat.harm
    if not numbers:
        return f"{way.enemy.name} can {'reach it' if way.mode == 'melee' else 'hit it at range'}{_FROM[way.arc]}"
    effects = [f"{percent(harm.hit)} to hit"] if way.mode else [percent(harm.hit)] * (harm.hit < 1 and not harm.effects)
    effects += [hit_points(harm.mean)] * bool(harm.mean)
    if harm.effects and (way.enemy.powers or not harm.mean):
        likeliest = max(harm.effects, key=lambda name: harm.effects[name])
        effects.append(f"{likeliest} {percent(harm.effects[likeliest])}")
    text = f"{way.enemy.name} {deed(way)}: {', '.join(effects) or percent(harm.hit)}"
    if other := threat.disabling:
        text += f"; {'or' if other.way.verb else 'and'} {deed(other.way)}: {percent(other.harm.out)}"
    return text


def headline(figure: Figure, threats: Sequence[Threat], numbers: bool = True) -> str:
    """What all the threats to a figure come to."""
    if not threats:
        return f"Nobody {'' if numbers else 'in sight '}can reach {figure.name} here"
    text = f"{len(threats)} can reach {figure.name} here"
    if numbers:
        worst = [each.disabling or each for each in threats]
        fall = max(chance_to_fall(figure, threats), chance_to_fall(figure, worst))
        mean = min(Fraction(figure.hp), sum((each.harm.mean for each in threats), Fraction(0)))
        text += f": {percent(fall)} to fall" if fall else f": {hit_points(mean)} to expect"
        text += " if all do" * (len(threats) > 1)
    return text


def by_harm(threats: Sequence[Threat]) -> list[Threat]:
    return sorted(threats, key=lambda each: ((each.disabling or each).harm.out, each.harm.mean), reverse=True)


def some_names(scene: Scene, ids: Sequence[int]) -> str:
    """A few figures by name, and the rest by number."""
    return few_listed([scene[id].name for id in dict.fromkeys(ids)], MOST_NAMED)


def gap_lines(scene: Scene, gaps: Sequence[Gap]) -> list[str]:
    """One line for each figure with an opening: "Della’s rear is open to Ogre"."""
    lines = []
    for id in dict.fromkeys(gap.figure for gap in gaps):
        own = [gap for gap in gaps if gap.figure == id]
        behind = [gap.enemy for gap in own if gap.arc == "rear"]
        beside = [gap.enemy for gap in own if gap.enemy not in behind]
        parts = [f"{arc} open to {some_names(scene, ids)}" for arc, ids in (("rear", behind), ("flank", beside)) if ids]
        lines.append(f"{scene[id].name}: {'; '.join(parts)}")
    return lines


def threats_answer(battle: Battle, name: str, at: Square | None, facing: int | None) -> tuple[Figure, list[Threat]]:
    """A figure, put on a square or turned if that is asked, and the threats to it in roster order."""
    scene = scene_of(battle)
    figure = figure_named(scene, name)
    if at is not None or facing is not None:
        turned = figure.facing if facing is None else facing
        moved = replace(figure, at=figure.at if at is None else at, facing=turned)
        if problem := misplaced(scene, moved):
            raise BadInput(f"on that square, {problem}")
        figure = figure if moved == figure else replace(moved, last_foe=None)
        scene = scene.with_figure(figure)
    found = [each for each in threats_to(scene, figure.id, most=4 * MOST_FALLS) if isinstance(each, Threat)]
    return figure, sorted(found, key=lambda each: scene.place_of(each.way.enemy.id))


def threat_keys(threat: Threat) -> dict[str, Any]:
    way, harm = threat.way, threat.harm
    return {
        "name": way.enemy.name,
        "from": list(way.at),
        "action": way.named.name,
        "arc": way.arc,
        "hit": str(harm.hit),
        "mean": str(harm.mean),
        "out": str(harm.out),
    }
