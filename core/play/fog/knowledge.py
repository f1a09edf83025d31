"""What one side knows at each moment of a game. It is worked out from the history, so undo takes knowledge back too."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import Light, Map, Wall
from outflank.core.board.squares import Mask, Square
from outflank.core.engine.rounds import ready
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Battle, Event
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Roll
from outflank.core.play.fog import sight
from outflank.core.play.fog.battle import Shown, known_battle, outward, outward_power
from outflank.core.play.fog.ground import doors_seen, known_map
from outflank.core.play.fog.last_seen import Sighting, lost_from_sight, still_of_use
from outflank.core.play.fog.log import LogFilter, scrubbed
from outflank.core.play.fog.memory import Explored, carried_over, is_watched
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.lines import shared
from outflank.core.play.game.sides import players_side
from outflank.core.rules.rulesets import scene_of


class View(NamedTuple):
    """All that the players may be shown of one moment."""

    side: str
    scene: Scene
    in_view: frozenset[Square]
    explored: frozenset[Square]  # those in view too
    dim: frozenset[Square]  # in view but unlit: by infravision or by touch
    numbers: bool = False  # whether enemies' numbers are true, and not blanks
    to_roll: tuple[int, Dice] | None = None  # the id of one of the side whose real dice are awaited, and which dice
    solo: bool = False  # whether enemies' hit points say how hurt they look
    last_seen: tuple[Sighting, ...] = ()

    @property
    def battle(self) -> Battle:
        return self.scene.battle

    def measured(self, side: str) -> bool:
        """Whether that side's numbers may be shown."""
        return self.numbers or side == self.side

    def masked(self, scene: Scene) -> Scene:
        """A real scene with the enemies as this view has them. Its doors keep their numbers, so its offers are good."""
        known, plan = self.scene, scene.battle.map
        seen = (each if each.side == self.side else known.get(each.id) for each in scene.battle.figures)
        scene = scene.changed(figures=tuple(filter(None, seen)))
        glows = tuple(each for each in known.battle.map.lights if not each.feet)
        return scene.changed(map=replace(plan, lights=plan.lights + glows)) if glows else scene


class _Known(NamedTuple):
    """What a side knows after one moment."""

    view: Mask = 0
    explored: Mask = 0
    dim: Mask = 0
    doors: Mapping[Wall, bool] = {}
    seen: frozenset[int] = frozenset()
    shown: Shown = frozenset()
    last_seen: tuple[Sighting, ...] = ()


def _showing(plan: Map, view: Mask) -> Callable[[Square], bool]:
    """The test of whether a square is in view."""
    return partial(floor_of(plan).has, view)


def _lit_up(scene: Scene, bright: Mask) -> Scene:
    """Adds a light for each figure that stands in the glow of an unseen one, so that nobody is taken for blind."""
    plan = scene.battle.map
    if not plan.dark:
        return scene
    glowing = bright & ~scene.remembered(sight.lit)
    squares = (at for figure in scene.battle.figures for at in figure.squares)
    glows = tuple(Light(at, 0) for at in squares if scene.floor.has(glowing, at))
    return scene.changed(map=replace(plan, lights=plan.lights + glows)) if glows else scene


def _awaited_roll(moment: Moment, known: Scene, side: str) -> tuple[int, Dice] | None:
    """Which of a side's figures is to roll, and what. Why it rolls, and what it needs, may be secrets."""
    roll = moment.pause.request if moment.pause else None
    if isinstance(roll, Roll) and (roller := known.get(roll.figure)) and roller.side == side:
        return roller.id, roll.dice
    return None


def _with_companions(scene: Scene, leader: Figure) -> list[Figure]:
    """The leader of a march and those who end it close by, whose lights and eyes have come the same way."""
    party = sight.watchers(scene, leader.side)
    return [each for each in party if scene.distance(each, leader) <= len(party)]


class Knowledge:
    """What one side of a game has seen and heard, moment by moment.

    With `numbers`, enemies in sight keep theirs. With `solo`, there is no referee to ask, so the side is also told how
    hurt its enemies look, where it last saw them, and the working of its own rolls.

    The side is the players' unless it is given. While that is nobody, nothing is seen or heard.
    """

    def __init__(self, game: Game, side: str | None = None, numbers: bool = False, solo: bool = False) -> None:
        self.game, self.numbers, self.solo = game, numbers, solo
        self.side = players_side(game.battle) if side is None else side
        self._lookout = sight.Lookout(self.side)
        self._moments: list[Moment] = []
        self._known: list[_Known] = []
        self._kept: list[Explored] = []  # at each moment, what was explored while the players watched
        self._events: dict[int, tuple[Event, ...]] = {}
        self._plan = game.battle.map
        self._view: tuple[Moment, _Known, View] | None = None

    def view(self, index: int | None = None) -> View:
        """What the side may be shown of a moment of the current line; by default, the one shown."""
        index = self.game.cursor if index is None else index
        known, moment, last = self._at(index), self.game.moments[index], self._view
        if last and last[0] is moment and (last[1] is known or last[1] == known):
            return last[2]
        floor = floor_of(moment.battle.map)
        if last and (last[0].battle.map, *last[1][:4]) == (floor.map, *known[:4]):
            plan, (in_view, explored, dim) = self._plan, last[2][2:5]
        else:
            plan = self._plan = known_map(floor, known.explored, known.doors)
            in_view, explored, dim = (frozenset(floor.squares(mask)) for mask in known[:3])
        battle = known_battle(moment.battle, self.side, plan, known.seen, in_view, self.numbers, known.shown, self.solo)
        lit = _lit_up(scene_of(battle), known.view & ~known.dim)
        to_roll = _awaited_roll(moment, lit, self.side)
        view = View(self.side, lit, in_view, explored, dim, self.numbers, to_roll, self.solo, known.last_seen)
        self._view = moment, known, view
        return view

    def reading(self) -> Iterator[float]:
        """Works through whatever of the line has not been read, pausing often with the share that is done."""
        game = self.game
        while (index := shared(self._moments, game.moments)) < len(game.moments):
            moment, before = game.moments[index], game.moments[index - 1].battle if index else None
            for _ in sight.looking(moment.battle, self.side, before):
                yield index / len(game.moments)
            if game.moments[index : index + 1] == [moment]:  # the game may have changed in a pause
                self.events(index)
                yield (index + 1) / len(game.moments)

    def waits_on_the_unseen(self, scene: Scene) -> bool:
        """Whether the side's turn would be skipped but for enemies that it cannot see, which stopping would betray."""
        turn, everyone = scene.turn, scene.battle.figures
        if turn is None or turn.side != self.side or turn.kept:
            return False
        now = self._lookout.sight(scene.battle)
        known = tuple(each for each in everyone if each.side == self.side or each.id in now.seen)
        if len(known) == len(everyone):
            return False
        return not ready(_lit_up(scene.changed(figures=known), now.view & now.light))

    def learnt(self, since: int, until: int) -> bool:
        """Whether the side saw any new ground or figure after one moment, and up to another."""
        was = self._at(since)
        later = map(self._at, range(since + 1, until + 1))
        return any(each.explored & ~was.explored or each.seen - was.seen for each in later)

    def events(self, index: int) -> tuple[Event, ...]:
        """A moment's lines of the log, as the side hears them."""
        self._at(index)
        if index not in self._events:
            self._events[index] = self._filtered(index, self._moments[index].events)
        return self._events[index]

    def _filtered(self, index: int, events: Sequence[Event]) -> tuple[Event, ...]:
        if not (events and self.side):
            return ()
        after, earlier = self._at(index), max(0, index - 1)
        battles = self._moments[earlier].battle, self._moments[index].battle
        seen, shows = (self._known[earlier].seen, after.seen), _showing(battles[1].map, after.view)
        return LogFilter(battles, self.side, seen, shows, self.numbers, self.solo).of(events)

    def seen(self, index: int) -> frozenset[int]:
        """The ids of the figures in sight at a moment."""
        return self._at(index).seen

    def scrubbed(self, text: str) -> str:
        """A question or a refusal, without the name of anyone unseen."""
        return scrubbed(text, self.game.battle, self.seen(self.game.cursor))

    def backward(self) -> Iterator[tuple[int, tuple[Event, ...]]]:
        """Each moment's index and lines, from the one shown to the first, less those that a changed roll undid."""
        void = 0
        for index in range(self.game.cursor, -1, -1):
            events, standing = self.game.moments[index].events, []
            for event in reversed(events):
                if event.kind in ("edit", "note"):
                    void = max(0, void - 1) + event.amount * (event.kind == "edit")
                elif void:
                    void -= 1
                else:
                    standing.append(event)
            yield index, self.events(index) if len(standing) == len(events) else self._filtered(index, standing[::-1])

    def latest(self, count: int) -> list[Event]:
        """The last few lines of the log, up to the moment shown."""
        return list(islice((event for _, events in self.backward() for event in reversed(events)), count))[::-1]

    def _at(self, index: int) -> _Known:
        """What the side knows at a moment. It reads the line that far, from where it parts from what was read."""
        moments = self.game.moments
        if index >= len(self._moments) or self._moments[index] is not moments[index]:
            same = shared(self._moments, moments)
            for stale in range(same, len(self._moments)):
                self._events.pop(stale, None)
            del self._moments[same:], self._known[same:], self._kept[same:]
            for moment in moments[same : index + 1]:
                before = self._remembered(moment.battle)
                self._known.append(known := self._after(moment, before))
                self._kept.append(Explored(known.explored, known.doors) if is_watched(moment.battle) else before)
                self._moments.append(moment)
        return self._known[index]

    def _remembered(self, battle: Battle) -> Explored:
        """The ground that the side remembers as a moment begins. If the players watch it, they saw the last too."""
        if not self._moments:
            return Explored()
        last = self._known[-1]
        explored = Explored(last.explored, last.doors) if is_watched(battle) else self._kept[-1]
        return carried_over(explored, self._moments[-1].battle, battle, self.side)

    def _shown_by(self, moment: Moment, seen: frozenset[int]) -> Shown:
        """The powers that the side has seen used, up to and in a moment. Starting again forgets them."""
        last = self._known[-1] if self._known else _Known()
        if self._moments and self._moments[-1].battle.begun and not moment.battle.begun:
            return frozenset()
        used = {
            (event.figure, outward_power(event.power))
            for event in moment.events
            if event.kind == "power" and event.power and event.figure is not None and event.figure in seen | last.seen
        }
        return last.shown | used if used and is_watched(moment.battle) else last.shown

    def _last_seen(
        self, moment: Moment, seen: frozenset[int], view: Mask, remembered: Explored
    ) -> tuple[Sighting, ...]:
        """The sightings after a moment. They are forgotten with the ground, and when the map's edges move."""
        if not (self.solo and self._known and remembered.ground):
            return ()
        last, before, plan = self._known[-1], self._moments[-1].battle, moment.battle.map
        if (before.map.width, before.map.height) != (plan.width, plan.height):
            return ()
        gone = last.seen - seen
        lost = lost_from_sight(before, moment, gone, _showing(plan, view)) if gone and before.begun else ()
        fresh = (Sighting(outward(figure, (), (), True), round) for figure, round in lost)
        kept = (each for each in last.last_seen if each.figure.id not in seen)
        return still_of_use((*kept, *fresh), before, moment.battle)

    def _after(self, moment: Moment, before: Explored) -> _Known:
        """What the side knows after a moment, with all that its figures saw on the way."""
        now = self._lookout.sight(moment.battle)
        scene, view, seen, glimpsed = now.scene, now.view, now.seen, now.view
        for event in moment.events:
            walker = scene.get(event.figure) if event.path else None
            if walker and walker.side == self.side:
                walkers = _with_companions(scene, walker) if event.kind == "explore" else [walker]
                for at in event.path[1:-1]:
                    passing = [replace(each, at=at) for each in walkers]
                    glimpsed |= self._lookout.in_view(reduce(Scene.with_figure, passing, scene), passing)
        doors = doors_seen(scene.floor, glimpsed, before.doors)
        shown, last_seen = self._shown_by(moment, seen), self._last_seen(moment, seen, view, before)
        after = _Known(view, before.ground | glimpsed, now.dim, doors, seen, shown, last_seen)
        return self._known[-1] if self._known[-1:] == [after] else after


class Glimpse(Knowledge):
    """What a side sees at a moment, with no memory and no log. It stands in while a long history is being read."""

    def __init__(self, whole: Knowledge) -> None:
        super().__init__(whole.game, whole.side, whole.numbers, whole.solo)
        self._glimpsed: tuple[Moment, _Known] | None = None
        self._looked = False

    def reading(self) -> Iterator[float]:
        """Works out the sight of the moment shown, pausing often. Until then the side sees only itself."""
        for _ in sight.looking(self.game.battle, self.side):
            yield 0
        self._looked = True

    def _at(self, index: int) -> _Known:
        moment = self.game.moments[index]
        if not self._looked:
            return _Known(seen=frozenset(each.id for each in moment.battle.figures if each.side == self.side))
        if self._glimpsed is None or self._glimpsed[0] is not moment:
            self._glimpsed = moment, self._after(moment, Explored())
        return self._glimpsed[1]

    def events(self, index: int) -> tuple[Event, ...]:
        return ()

    def latest(self, count: int) -> list[Event]:
        return []
