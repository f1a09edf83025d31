"""A group's turn in one go: a bot proposes it without a die rolled, and the referee changes what it likes."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import Square, square_name
from outflank.core.engine.attack import attack_for
from outflank.core.engine.movement import range_of
from outflank.core.engine.run import Pending
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import refusal
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.planner import Planner
from outflank.core.play.game.idle_turns import rehearsed, turns_ahead
from outflank.core.play.game.table_steps import ordered
from outflank.core.play.odds.survey import obvious_action
from outflank.core.work import Work

STAY = "stay"  # the name of a wish that a figure do nothing


class Order(NamedTuple):
    """One figure's action in a group's planned turn."""

    action: Action
    label: str  # "charge"
    words: str  # to follow the figure's name
    turn: int  # how many are left in the round as its turn begins
    start: Square
    path: Path


class Proposal(NamedTuple):
    """A group's planned turn, to be shown before it is carried out."""

    before: Scene
    after: Scene  # with everyone moved, and no blow struck
    figures: frozenset[int]
    orders: tuple[Order, ...]
    memories: tuple[Memory, ...]

    @property
    def side(self) -> str:
        return self.before.battle.turns[0].side

    @property
    def pending(self) -> Pending:
        turns = dict.fromkeys(order.turn for order in self.orders)
        blocks = (ordered(turn, (order.action for order in self.orders if order.turn == turn)) for turn in turns)
        return *(step for block in blocks for step in block), *ordered(len(self.after.battle.turns) - 1, ())

    @property
    def tally(self) -> Counter[str]:
        """How many figures are to do each kind of thing."""
        labels = dict.fromkeys((order.label, order.action.figure) for order in self.orders)
        return Counter(label for label, _ in labels)

    def of(self, id: int | None) -> list[Order]:
        return [order for order in self.orders if order.action.figure == id]


class _ProposalBuilder:
    """A proposal while it is being put together, with the scene as its orders so far would leave it."""

    def __init__(self, scene: Scene, seed: int) -> None:
        self.scene, self.memories, self._planner = scene, scene.battle.memories, Planner(seed)
        self.orders: list[Order] = []
        self.figures: set[int] = set()

    def add(self, action: Action, words: str = "") -> None:
        scene = self.scene
        verb, figure = scene.rules.verbs[action.name], scene[action.figure]
        label, path = verb.menu or verb.label(scene, action), verb.route(scene, action) or ()
        words = words or _words(scene, action, label.lower())
        self.orders.append(Order(action, label.lower(), words, len(scene.battle.turns), figure.at, path))
        self.scene = rehearsed(scene, action)

    def keep(self, orders: Sequence[Order]) -> set[int]:
        """Add those that can still be done, and return whose cannot."""
        blocked: set[int] = set()
        for order in orders:
            if order.action.figure in blocked or refusal(self.scene, order.action):
                blocked.add(order.action.figure)
            else:
                self.add(order.action, order.words)
        return blocked

    def fill(self, ids: Collection[int]) -> Work[None]:
        while decision := (yield from self._planner.deciding(self.scene, self.memories, lambda each: each.id in ids)):
            plan, self.memories = decision
            if plan is None:
                return
            self.add(plan.action, plan.why)
            yield None

    def grant(self, wish: Action, earlier: Sequence[Order]) -> None:
        for action in _actions_for(self.scene, wish, [order.action for order in earlier if order.path][:1]):
            self.add(action)


def _drafting(
    start: Scene, seed: int, old: Proposal | None = None, wish: Action | None = None, first: bool = False
) -> Work[Proposal]:
    """Drafts a proposal for the turn. A side's consecutive turns, as in personal initiative, count as one."""
    draft, opening = _ProposalBuilder(start, seed), start.battle.turns[0]
    while True:
        turn = draft.scene.battle.turns[0]
        own = {each.id for each in start.battle.figures if turn.includes(each) and each.able} - draft.figures
        draft.figures |= own
        mine = wish if wish and wish.figure in own else None
        others = own - {mine.figure} if mine else own
        if old and mine and first:
            draft.grant(mine, old.of(mine.figure))
        blocked = draft.keep([order for order in old.orders if order.action.figure in others]) if old else set()
        blocked |= others - old.figures if old else others
        if old and mine and not first:
            draft.grant(mine, old.of(mine.figure))
        yield from draft.fill(blocked)
        later = draft.scene.battle.turns[1:]
        if not (
            later and opening.only and later[0].only and (later[0].side, later[0].note) == (opening.side, opening.note)
        ):
            return Proposal(start, draft.scene, frozenset(draft.figures), tuple(draft.orders), draft.memories)
        draft.scene = draft.scene.changed(turns=later)


def proposing(scene: Scene, seed: int, old: Proposal | None = None) -> Work[Proposal]:
    """Proposes orders for the side whose turn it is: for this turn or, if it is idle, the next that is of use.

    What still holds of an `old` proposal for the same turn is kept.
    """
    same = old and (old.before.battle.round, old.before.battle.turns) == (scene.battle.round, scene.battle.turns)
    first = yield from _drafting(scene, seed, old if same else None)
    for later in () if first.orders else list(turns_ahead(scene))[1:]:
        turn = later.battle.turns[0]
        if turn.side == first.side:
            proposal = yield from _drafting(later, seed)
            if proposal.orders:
                return proposal
        elif any(each.bot and turn.includes(each) for each in later.battle.figures):
            break
    return first


def with_tactics(scene: Scene, side: str, tactics: str) -> Scene:
    figures = tuple(replace(each, tactics=tactics) if each.side == side else each for each in scene.battle.figures)
    return scene.changed(figures=figures)


def amending(proposal: Proposal, wish: Action, seed: int) -> Work[Proposal]:
    """Redrafts a proposal with one figure doing as the referee wishes.

    The rest keep their orders, unless it gets in their way.
    """
    try:
        return (yield from _drafting(proposal.before, seed, proposal, wish))
    except Illegal:
        return (yield from _drafting(proposal.before, seed, proposal, wish, first=True))


def _actions_for(scene: Scene, wish: Action, earlier: list[Action]) -> list[Action]:
    """The actions that fulfil a wish: a move with the plain blow from there, or a blow with the move it needs."""
    if wish.name == STAY:
        return []
    verb, figure, reason = scene.rules.verbs[wish.name], scene[wish.figure], refusal(scene, wish)
    if verb.travels or verb.cost == "move":
        if reason:
            raise Illegal(reason.text)
        there = rehearsed(scene, wish)
        blow = obvious_action(there, there[figure.id], may_throw_weapon=False) if there[figure.id].able else None
        return [wish, blow] if blow and blow.target is not None and not refusal(there, blow) else [wish]
    moves = [replace(move, target=wish.target) for move in earlier if move.name == "move"]
    if verb.aim == "figure" and wish.target is not None:
        moves += _approach(scene, figure, scene[wish.target])
    ways = [([move], rehearsed(scene, move)) for move in moves if not refusal(scene, move)]
    ways.insert(len(ways) - 1 if verb.aim == "figure" else len(ways), ([], scene))
    able = [(way, there) for way, there in ways if not refusal(there, wish)]
    if verb.aim == "figure" and len(ways) > 1:  # while it can close, a spear is not for throwing
        able = [(way, there) for way, there in able if attack_for(there, wish).mode != "thrown"]
    if able:
        return [*able[0][0], wish]
    if verb.aim == "figure" and wish.target is not None and len(ways) > 1:
        return next((way for way, there in ways if there.reaches(there[figure.id], there[wish.target])), ways[-1][0])
    raise Illegal(reason.text if reason else "That cannot be done")


def _approach(scene: Scene, figure: Figure, target: Figure) -> list[Action]:
    """The shortest move that brings the target within reach, or else the one that comes nearest."""

    def rank(at: Square) -> tuple[bool, int, int]:
        there = replace(figure, at=at)
        reaches = scene.reaches(there, target)
        return not reaches, 0 if reaches else scene.distance(there, target), scene.distance(there, figure)

    best = min(scene.floor.squares(range_of(scene, figure).ends), key=rank, default=None)
    return [Action("move", figure.id, target.id, best)] if best else []


def _words(scene: Scene, action: Action, label: str) -> str:
    if action.name == "move" and action.at:
        return f"goes to {square_name(action.at)}"
    target = scene.get(action.target)
    aim = f" ({target.name})" if target else f" ({square_name(action.at)})" if action.at else ""
    return f"is to {label}{aim}"
