"""Keeping a round moving: which turns need not stop play, and what comes after them."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from outflank.core.engine import rounds
from outflank.core.engine.blow import BLOW
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Offer, Verb, offers, offers_to_aim, open_verbs, refusal, usable
from outflank.core.model.battle import Action
from outflank.core.play.bots.planner import Planner
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.play.odds.survey import obvious_action
from outflank.core.work import finish

_UNREHEARSED = (BLOW, rounds.END_ROUND)


def spent(scene: Scene) -> bool:
    """Whether a person has used the turn up, and it only waits to be ended."""
    turn = scene.turn
    return turn is not None and turn.kept and not rounds.ready(scene)


def idle(scene: Scene) -> bool:
    """Whether the turn offers no move, blow, shot or spell: only holding, a stance, or throwing a weapon away."""
    turn = scene.battle.turn
    if turn is None or not {"wait", "missile", "stance"}.issuperset(turn.allows):
        return False
    shooters = (each for each in scene.battle.figures if "missile" in turn.allows and turn.includes(each))
    shots = (obvious_action(scene, each, may_throw_weapon=False) for each in shooters if each.able)
    return not any(shot and not refusal(scene, shot) for shot in shots)


def rehearsed(scene: Scene, action: Action) -> Scene:
    """The scene after a step, if no blow fell, every reaction were declined and the round did not end.

    A side that has no enemy in sight has not won, so in a fog's scene the turns go on.
    """
    alone = scene.turn is not None and len(scene.sides_in_fight) < 2
    pending: Pending = (action,)
    while pending:
        if pending[0].name in _UNREHEARSED:
            pending = pending[1:]
        elif alone and pending[0].name == rounds.CARRY_ON:
            used_up = scene.turn is not None and not (scene.turn.kept or rounds.ready(scene))
            pending = *[Action(rounds.NEXT_TURN)] * used_up, *pending[1:]
        else:
            step = quiet_step(scene)
            pending, scene = run_step(step, pending), step.scene
    return scene


def _past_idle(scene: Scene) -> Scene | None:
    after = rehearsed(scene, Action(rounds.NEXT_TURN)) if spent(scene) or idle(scene) else None
    return after if after and after.battle.turn else None


def turns_ahead(scene: Scene) -> Iterator[Scene]:
    """This turn, and each later one of the round that only spent or idle turns lead to."""
    now: Scene | None = scene
    while now:
        yield now
        now = now.remembered(_past_idle)


def turn_to_play(scene: Scene) -> Scene:
    """This turn or, if it is spent, the next one of the round."""
    return (scene.remembered(_past_idle) or scene) if spent(scene) else scene


def turn_for(scene: Scene, action: Action) -> Scene | None:
    """The first of the turns ahead in which the action can be taken."""
    return next((each for each in turns_ahead(scene) if not refusal(each, action)), None)


def bots_first(scene: Scene, turn: Scene, seed: int) -> Scene | None:
    """The first of the turns on the way to `turn` in which a bot would do something."""
    for each in takewhile(lambda each: each is not turn, turns_ahead(scene)):
        decision = finish(Planner(seed).deciding(each, scene.battle.memories, lambda figure: figure.bot))
        if decision and decision[0]:
            return each
    return None


def offers_ahead(scene: Scene, id: int, as_known: Callable[[Scene], Scene] = lambda scene: scene) -> list[Offer]:
    """What a figure can do with no target picked, counting what it could do in the turns ahead.

    `as_known` takes out of each turn's scene whatever the offers must not tell of.
    """
    turns = map(as_known, turns_ahead(scene))
    now, *later = (offers(each, each[id]) + offers_to_aim(each, each[id]) for each in turns)
    legal = {offer.action for listed in later for offer in listed if not offer.refusal}
    return [offer._replace(refusal=None) if offer.action in legal else offer for offer in now]


def has_use_ahead(scene: Scene, wanted: Callable[[Verb], bool]) -> bool:
    """Whether the people whose turn it is have a use for any wanted verb, now or in the turns ahead."""
    people = [each.id for each in rounds.ready(scene) or scene.in_turn if not each.bot]
    return any(
        wanted(verb) and usable(turn, turn[id], verb) and verb.has_use(turn, turn[id])
        for turn in turns_ahead(scene)
        for id in people
        for verb in open_verbs(turn, turn[id])
    )
