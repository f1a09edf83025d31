"""The exact odds of one action, with every optional reaction declined."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import Square
from outflank.core.engine.attack import AttackOdds
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import ThrowRoll, refusal
from outflank.core.model.battle import Action, Battle, Turn
from outflank.core.model.figure import FRESH
from outflank.core.play.odds.limits import TooManyFalls, outcomes_within
from outflank.core.play.odds.outcomes import Ending, Endings, branches, chance_of, outcomes
from outflank.core.work import Work

PATIENCE = 20_000  # falls of the dice that the window counts before it settles for a sample
TRIES = 1000


class Odds(NamedTuple):
    """The chances of an action aimed at a figure."""

    first: AttackOdds | None
    hit: Fraction
    kill: Fraction
    damage: dict[int, Fraction]  # hit points that the target loses
    effects: dict[str, Fraction]
    exact: bool = True  # False if all but `hit` come from a sample


class Landing(NamedTuple):
    """One place where a throw can land."""

    at: Square
    squares: tuple[Square, ...]
    way: str  # how it went astray; empty for a true throw
    chance: Fraction


class BlockOdds(NamedTuple):
    """The chances of a throw at the ground."""

    throw_roll: ThrowRoll | None
    hit: Fraction
    landings: list[Landing]
    splashed: dict[int, Fraction]  # by figure id


def at_rest(battle: Battle) -> Battle:
    """The position alone: nobody's turn, and nobody attacked yet this round."""
    figures = tuple(
        replace(
            figure,
            spent=FRESH,
            marks=tuple(mark for mark in figure.marks if mark.until is None or not mark.count),
        )
        for figure in battle.figures
    )
    return replace(battle, figures=figures, fighting=False, pending=())


def given_the_turn(scene: Scene, id: int, with_attack: bool = True) -> Scene:
    """The scene as if the figure could act right now, so that its odds can be shown at any time."""
    if not scene.battle.fighting:
        return scene
    return scene.remembered(_with_turn, id, with_attack)


def _with_turn(scene: Scene, id: int, with_attack: bool) -> Scene:
    figure = scene[id]
    if with_attack and not figure.attacks_left:
        unspent = replace(figure.spent, attacks=0, action=False)
        scene = scene.with_figure(replace(figure, spent=unspent, attacks_owed=0))
    return scene.changed(turns=(Turn(figure.side, only=(id,)),), pending=())


def stage_for(scene: Scene, action: Action) -> Scene:
    """The scene in which an action's odds are worked out."""
    verb = scene.rules.verbs.get(action.name)
    return given_the_turn(scene, action.figure, verb is None or verb.cost != "move")


def odds(scene: Scene, action: Action, most: int | None = None) -> Work[Odds | Reason]:
    """Works out the exact odds of an action aimed at a figure, or why it is refused.

    It raises `TooManyFalls` if that would take over `most` falls of the dice.
    """
    scene = stage_for(scene, action)
    if reason := refusal(scene, action):
        return reason
    return _summed((yield from outcomes_within(scene, (action,), most)), scene, action)


def odds_in_time(scene: Scene, action: Action) -> Work[Odds | Reason]:
    """Works out an action's odds exactly, or else from a sample, as for twelve attacks of 3d8 on 300 hit points."""
    try:
        return (yield from odds(scene, action, PATIENCE))
    except TooManyFalls:
        scene = stage_for(scene, action)
    found = _summed((yield from outcomes(scene, (action,), TRIES)), scene, action)
    return found._replace(hit=Fraction(found.first.hits, 20) if found.first else found.hit, exact=False)


def _summed(found: Endings, scene: Scene, action: Action) -> Odds:
    """The odds for an action's target, from the ways that it can end."""
    assert action.target is not None
    (endings, first), target = found, scene[action.target]
    had = target.hp
    by_loss: dict[int, list[Ending]] = defaultdict(list)
    for ending in endings:
        by_loss[had - ending.scene[target.id].hp].append(ending)
    damage = {loss: chance_of(by_loss[loss]) for loss in sorted(by_loss)}
    hit = chance_of([ending for ending in endings if ending.hit])
    named = sorted({name for ending in endings for name in ending.effects})
    effects = {name: chance_of([ending for ending in endings if name in ending.effects]) for name in named}
    return Odds(first, hit, damage.get(had, Fraction(0)), damage, effects)


def block_odds(scene: Scene, action: Action) -> BlockOdds | Reason:
    """The exact odds of an action aimed at the ground, or why it is refused.

    The action's first step must queue a second with the squares that it covers.
    """
    scene = stage_for(scene, action)
    if reason := refusal(scene, action):
        return reason
    hit = Fraction(0)
    landings: list[Landing] = []
    splashed: dict[int, Fraction] = defaultdict(Fraction)
    for step, pending, ways, out_of in branches(scene, (action,)):
        chance, landed = Fraction(ways, out_of), pending[0]
        hit += chance if step.hit else 0
        if landed.at is None:
            continue
        landings.append(Landing(landed.at, landed.path, landed.style, chance))
        for figure in scene.standing_in(landed.path):
            splashed[figure.id] += chance
    return BlockOdds(scene.rules.verbs[action.name].throw_roll(scene, action), hit, landings, dict(splashed))


def first_blow(scene: Scene, action: Action) -> AttackOdds | Reason | None:
    """The numbers behind an action's first blow, found far sooner than its odds. None if a die comes before it."""
    scene = stage_for(scene, action)
    if reason := refusal(scene, action):
        return reason
    pending: tuple[Action, ...] = (action,)
    while pending:
        own = pending[0].figure == action.figure
        step, pending, _, out_of = next(branches(scene, pending))
        if out_of > 1 or step.odds:
            return step.odds if own else None
        scene = step.scene
    return None
