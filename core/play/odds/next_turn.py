"""An enemy's next turn: the scenes in which it will act, and the verbs that it could hurt someone with."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.squares import FEET, around, straight_run
from outflank.core.engine import hooks
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb, refusal
from outflank.core.model.battle import Action, Turn
from outflank.core.model.figure import FRESH, Figure
from outflank.core.model.power import Power
from outflank.core.play.odds.outcomes import branches, quiet_step

CLOSE = 2  # squares, the furthest that any melee weapon reaches
ANY_RANGE = LARGEST_MAP  # squares, for a verb that does not say how far it reaches


class Stage(NamedTuple):
    """A round, or what is left of one, in which nobody acts but one enemy."""

    scene: Scene
    turns: tuple[Turn, ...]  # the enemy's, in order

    @property
    def after_moving(self) -> tuple[Turn, ...]:
        """The turn in which it moves, and those that follow. There are none if it cannot move in this stage."""
        first = next((number for number, turn in enumerate(self.turns) if "move" in turn.allows), len(self.turns))
        return self.turns[first:]


def _whole_round(scene: Scene, id: int) -> tuple[Turn, ...]:
    """The turns that the rules would give a figure if it were alone."""
    return scene.rules.one(hooks.TURN_ORDER)(quiet_step(scene.only((scene[id],))))


def _this_round(scene: Scene) -> Scene:
    return scene.with_battle(replace(scene.battle, fighting=True, pending=(), over=False))


def _next_round(scene: Scene) -> Scene:
    """The scene once stances, marks and conditions have run down by a round. Nobody is hurt meanwhile."""
    step, round = quiet_step(scene), scene.battle.round
    for react in scene.rules[hooks.TIME_PASSES]:
        react(step)
    figures = []
    for was, now in zip(scene.figures, step.scene.figures, strict=False):
        marks = tuple(mark for mark in was.marks if mark.until is None or mark.until > round)
        figures.append(
            replace(was, conditions=now.conditions, applied=now.applied, powers=now.powers, marks=marks, spent=FRESH)
        )
    return scene.changed(figures=tuple(figures), round=round + 1, fighting=True, pending=(), over=False)


def _begun(scene: Scene, id: int, turns: list[Turn]) -> Stage:
    """The stage for some turns, with the conditions ended that last only until a figure's own turn begins."""
    own = tuple(Turn(turn.side, turn.allows, turn.step, (id,)) for turn in turns)
    if scene[id].conditions:
        step = quiet_step(scene.with_turns(own))
        for turn in own:
            for react in scene.rules[hooks.TURN_BEGINS]:
                react(step, turn)
        scene = scene.with_figure(replace(scene[id], conditions=scene[id].conditions & step[id].conditions))
    return Stage(scene, own)


def stages(scene: Scene, id: int) -> Iterator[Stage]:
    """When a figure next acts: in what is left to it of this round, and in the next for whatever that leaves out."""
    figure, whole = scene[id], _whole_round(scene, id)
    if not scene.battle.round:
        now = scene.remembered(_this_round).with_figure(replace(figure, spent=FRESH), same_profile=True)
        yield _begun(now, id, list(whole))
        return
    left = [turn for turn in scene.battle.turns if turn.includes(figure)] if figure.attacks_left else []
    if left:
        yield _begun(scene.remembered(_this_round), id, left)
    covered = {kind for turn in left for kind in turn.allows} | {"stance"}
    if "move" not in covered or not figure.spent.fresh:
        covered.clear()
    if later := [turn for turn in whole if not covered.issuperset(turn.allows)]:
        yield _begun(scene.remembered(_next_round), id, later)


def weapons(scene: Scene, figure: Figure) -> list[Verb]:
    """The verbs with which a figure might do harm from where it stands."""
    return [
        verb
        for verb in scene.rules.verbs.values()
        if not verb.travels
        and (verb.hostile or verb.aim != "nothing" or verb.furthest > 1 or "magic" in verb.timing)
        and verb.timing != ("stance",)
        and verb.suits(scene, figure)
    ]


def unbidden(figure: Figure) -> Power | None:
    """A figure's first power that acts by itself as its turn begins, such as a gaze."""
    return next((each for each in figure.powers if each.when in ("aura", "gaze") and each.does != "reminder"), None)


def furthest(scene: Scene, figure: Figure, verb: Verb, turns: Sequence[Turn] = (Turn(""),)) -> int:
    """How many squares away a verb could do harm in these turns, at the most. It is 0 if they do not allow it."""
    kind, timings = scene.weapon(figure), {kind for turn in turns for kind in turn.allows if kind in verb.timing}
    if not timings:
        return 0
    if verb.furthest > 1:
        return verb.furthest
    if verb.aim == "figure" and "missile" in timings and kind and kind.missile:
        return max(CLOSE, kind.ranges[2] // FEET)
    return CLOSE if verb.aim == "figure" and "magic" not in timings else ANY_RANGE


def _catches(scene: Scene, action: Action, target: Figure) -> bool:
    """Whether an action that covers an area can cover a figure."""
    areas = (pending[0].path for _, pending, _, _ in branches(scene, (action,)) if pending)
    return any(not set(area).isdisjoint(target.squares) for area in areas)


def aimed_at(scene: Scene, figure: Figure, verb: Verb, target: Figure) -> Iterator[Action]:
    """The legal actions with a verb that are aimed at a target, or whose area takes it in."""
    for choice in verb.at_target(scene, figure, target) if verb.aim == "figure" else verb.choices(scene, figure):
        if verb.aim != "block":
            if not refusal(scene, choice) and (
                verb.aim == "figure" or verb.cost == "move" or _catches(scene, choice, target)
            ):
                yield choice
        elif not verb.unavailable(scene, choice):
            blocks = (replace(choice, at=at) for at in around(target.at, target.size, 0, verb.block))
            legal = [action for action in blocks if not refusal(scene, action)]
            if legal and verb.throw_roll(scene, legal[0]):
                yield from legal
                continue
            # An area may still reach a target that is too far off to be aimed at.
            short = (replace(choice, at=at) for at in reversed(straight_run(figure.at, target.at)))
            tries = legal or filter(None, [next((action for action in short if not refusal(scene, action)), None)])
            yield from islice(
                (each for each in tries if not verb.throw_roll(scene, each) and _catches(scene, each, target)), 1
            )
