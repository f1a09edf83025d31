"""What an animation shows and when, worked out from events. Times are seconds at normal speed."""

from collections.abc import Sequence
from functools import partial
from math import dist
from typing import Literal, NamedTuple

from outflank.core.board.splash import BLOCK
from outflank.core.board.squares import Point, Square, bearing, centre, distance
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Event
from outflank.core.model.figure import DEFENSELESS
from outflank.core.play.fog.log import HURT
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour
from outflank.gui.board.power_areas import colour_of
from outflank.gui.paint.tokens import TokenLook, looks

STRIDE, LONGEST_WALK, SLIDE = 0.07, 0.5, 0.18
LUNGE, FLIGHT, BURST, WAVE, WORD = 0.22, 0.26, 0.36, 0.7, 0.5
_MISSES = ("miss", "fumble")
_BLOWS = (*_MISSES, "glance", "hit", "crit")


class Motion(NamedTuple):
    start: float
    length: float
    route: tuple[Point, ...]  # of the token's top-left corner
    look: TokenLook
    walking: bool = False


class Effect(NamedTuple):
    kind: Literal["arrow", "lob", "spark", "burst", "wave", "beam", "word"]
    start: float
    length: float
    at: Point
    colour: Colour
    source: Point = (0, 0)
    text: str = ""
    squares: tuple[Square, ...] = ()


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


class AnimationScript:
    def __init__(self, before: Scene, after: Scene, events: Sequence[Event], carried: int | None = None) -> None:
        """`carried` is a figure that the mouse has already taken to where it ends."""
        self.before, self._after, self._carried = before, after, carried
        self.motions: dict[int, list[Motion]] = {}
        self.effects: list[Effect] = []
        self.lands = 0.0  # until then, the floor has its old fires, spells and weapons
        self._now = 0.0
        self._looks = before.remembered(looks)
        self._cast = {id for id in self._looks if after.get(id)}
        for number, event in enumerate(events):
            self._add(event, events[number + 1 :])
        ends = [each.start + each.length for motions in self.motions.values() for each in motions]
        self.length = max([0.0, *ends, *(each.start + each.length for each in self.effects)])

    def pose(self, id: int, time: float) -> tuple[Point, TokenLook]:
        motion = next(each for each in reversed(self.motions[id]) if each.start <= time)
        route, look = motion.route, motion.look
        if time >= motion.start + motion.length:
            return route[-1], look
        share = (time - motion.start) / motion.length
        leg, part = divmod(share * share * (3 - 2 * share) * (len(route) - 1), 1)
        start, end = route[int(leg)], route[min(int(leg) + 1, len(route) - 1)]
        return between(start, end, part), look._replace(facing=bearing(start, end)) if motion.walking else look

    def _latest(self, id: int) -> Motion:
        if id not in self.motions:
            figure = (self._after if id == self._carried else self.before)[id]
            self.motions[id] = [Motion(0, 0, (figure.at,), self._looks[id]._replace(facing=figure.facing))]
        return self.motions[id][-1]

    def _place(self, id: int) -> Point:
        return self._latest(id).route[-1]

    def _centre(self, id: int) -> Point:
        (x, y), half = self._place(id), self._looks[id].size / 2
        return x + half, y + half

    def _move(self, id: int, length: float, route: Sequence[Point], look: TokenLook | None = None) -> None:
        look = look or self._latest(id).look
        self.motions[id].append(Motion(self._now, length, tuple(route), look))

    def _say(self, id: int, text: str, colour: Colour) -> None:
        at = self._centre(id)
        # Words on one figure take turns, so that each can be read.
        said = [each.start + 0.6 * WORD for each in self.effects if each.kind == "word" and each.at == at]
        self.effects.append(Effect("word", max([self._now, *said]), WORD, at, colour, text=text))

    def _add(self, event: Event, later: Sequence[Event]) -> None:
        figure, target = (id if id in self._cast else None for id in (event.figure, event.target))
        if event.kind == "move" and len(event.path) > 1 and figure is not None:
            self._walk(figure, event.path)
        elif event.kind == "explore" and event.path:
            self._march(event.path)
        elif event.kind == "move":
            self._slide(event, later)
        elif event.kind in _BLOWS and figure is not None and target is not None:
            self._blow(figure, target, event.kind)
        elif event.kind in _BLOWS and figure is not None and event.target is None:
            self._throw(figure, event.kind)
        elif event.kind == "scatter" and figure is not None and not self.lands:
            self._throw(figure, "hit")
        elif event.kind in ("spell", "power") and figure is not None:
            self._power(figure, target, event)
        elif event.kind == "save" and figure is not None and event.passed is not None:
            self._say(figure, "saves" if event.passed else "fails", theme.GREEN if event.passed else theme.EMBER)
        elif event.kind == "condition" and target is not None:
            self._afflict(target)
        elif event.kind in ("damage", "down") and target is not None:
            self._wound(target, event)
        elif event.kind == HURT and target is not None:
            self._say(target, f"−{event.amount}" if event.amount else "hurt", theme.RED)
        elif event.kind == "heal" and target is not None:
            self._say(target, "healed", theme.GREEN)

    def _walk(self, id: int, path: tuple[Square, ...]) -> None:
        if id != self._carried:
            length = min(LONGEST_WALK, STRIDE * (len(path) + 1))
            look = self._latest(id).look._replace(facing=bearing(*path[-2:]))
            self.motions[id].append(Motion(self._now, length, path, look, walking=True))
            self._now += length

    def _march(self, path: tuple[Square, ...]) -> None:
        """Add a walk for all who have moved. Each follows the leader's path, as far as it is nearest to its place."""
        length = min(LONGEST_WALK, STRIDE * (len(path) + 1))
        for id in self._cast:
            if (start := self.before[id].at) != (end := self._after[id].at):
                first, last = (path.index(min(path, key=partial(dist, at))) for at in (start, end))
                look = self._latest(id).look._replace(facing=self._after[id].facing)
                self.motions[id].append(Motion(self._now, length, (start, *path[first + 1 : last], end), look))
        self._now += length

    def _slide(self, event: Event, later: Sequence[Event]) -> None:
        """Add straight moves for figures that were pushed or swapped.

        Pushes and swaps tell no path, so whoever is out of place, and has no move to come, goes straight there.
        """
        to_come = {_mover(each) for each in later if each.kind == "move" and each.at}
        ends = {id: self._after[id].at for id in self._cast - to_come}
        if event.at and (mover := _mover(event)) is not None and mover in self._cast & to_come:
            ends[mover] = event.at
        ends = {
            id: end
            for id, end in ends.items()
            if id != self._carried and end != (self._place(id) if id in self.motions else self.before[id].at)
        }
        for id, end in ends.items():
            self._move(id, SLIDE, (self._place(id), end))
        self._now += SLIDE * bool(ends)

    def _blow(self, id: int, target: int, grade: str) -> None:
        start, end, (x, y) = self._centre(id), self._centre(target), self._place(id)
        gap, missed = dist(start, end) or 1, grade in _MISSES
        across, down = (end[0] - start[0]) / gap, (end[1] - start[1]) / gap
        look = self._latest(id).look._replace(facing=bearing(start, end))
        striker, struck = self.before[id], self.before[target]
        squares = distance(_square((x, y)), striker.size, _square(self._place(target)), struck.size)
        if squares <= max(1, self.before.melee_range(striker)[1]):
            self._move(id, LUNGE, ((x, y), (x + 0.4 * across, y + 0.4 * down), (x, y)), look)
            self._now += LUNGE / 2
        else:
            wide = (end[0] + 0.6 * across - 0.5 * down, end[1] + 0.6 * down + 0.5 * across)
            self._move(id, 0, ((x, y),), look)
            self.effects.append(Effect("arrow", self._now, FLIGHT, wide if missed else end, theme.INK, start))
            self._now += FLIGHT
            self.lands = self.lands or self._now
        if missed:
            x, y = self._place(target)
            self._move(target, LUNGE, ((x, y), (x + 0.16 * down, y - 0.16 * across), (x, y)))
            self._say(id if grade == "fumble" else target, grade, theme.MUTED)
        else:
            edge = struck.size * 0.35
            self.effects.append(
                Effect("spark", self._now, LUNGE, (end[0] - edge * across, end[1] - edge * down), theme.FLAME)
            )
            if grade != "hit":
                self._say(target, grade, theme.EMBER)
        self._now += LUNGE / 2

    def _throw(self, id: int, grade: str) -> None:
        battle = self._after.battle
        waiting = [(step.at, step.path) for step in battle.pending[:1] if step.name == "splash" and step.at]
        burning = [(fire.at, fire.squares) for fire in battle.fires[len(self.before.battle.fires) :]]
        for at, squares in (waiting or burning)[-1:]:
            self._land(id, centre(at, BLOCK), squares, theme.FLAME)
        if grade in _MISSES:
            self._say(id, grade, theme.MUTED)

    def _land(self, id: int, at: Point, squares: tuple[Square, ...], colour: Colour) -> None:
        self.effects.append(Effect("lob", self._now, 1.3 * FLIGHT, at, colour, self._centre(id)))
        self.lands = self._now = self._now + 1.3 * FLIGHT
        self.effects.append(Effect("burst", self._now, BURST, at, colour, squares=squares))
        self._now += BURST / 2

    def _power(self, id: int, target: int | None, event: Event) -> None:
        """Add a power's wave over its area, or else its flight or its beam to a figure."""
        source, colour, when = self._centre(id), colour_of(event.power), event.power.when if event.power else "action"
        if event.squares:
            middle = centre(event.at) if event.at else source
            near = min(dist(source, centre(at)) for at in event.squares) < self._looks[id].size / 2 + 1.1
            if not near:  # it is thrown to where it bursts, unlike a breath
                self.effects.append(Effect("lob", self._now, FLIGHT, middle, colour, source))
                self._now += FLIGHT
            self.effects.append(
                Effect("wave", self._now, WAVE, source if near else middle, colour, squares=event.squares)
            )
            self.lands = self._now = self._now + WAVE / 2
        elif when == "gaze" and target is not None:
            self.effects.append(Effect("beam", self._now, BURST, self._centre(target), colour, source))
            self._now += BURST / 2
        elif when == "always":  # it has shrugged a blow off
            self._say(id, "no harm", theme.MUTED)
        elif when == "aura" and target is None:
            self.effects.append(Effect("burst", self._now, BURST, source, colour))
        elif when == "action" and (at := self._centre(target) if target is not None else event.at and centre(event.at)):
            rolled = event.power is not None and event.power.to_hit is not None  # its blow has an arrow of its own
            if not rolled:
                self._land(id, at, (), colour)

    def _afflict(self, id: int) -> None:
        """Name a condition that a figure has gained, once, and show its token as it then is."""
        gained = self._after[id].conditions - self.before[id].conditions - {DEFENSELESS}
        said = {each.text for each in self.effects if each.at == self._centre(id)}
        if (name := min(gained - said, default="")) and (look := self._after.remembered(looks).get(id)):
            now = self._latest(id).look
            self._move(id, 0, (self._place(id),), now._replace(badges=look.badges, faded=look.faded))
            self._say(id, name, theme.VIOLET)

    def _wound(self, id: int, event: Event) -> None:
        (x, y), look = self._place(id), self._latest(id).look
        health = 0 if event.kind == "down" else max(0.01, look.health - event.amount / self.before[id].max_hp)
        if event.amount or event.kind == "down":
            self._move(id, LUNGE, ((x, y), (x - 0.07, y), (x + 0.07, y), (x, y)), look._replace(health=health))
            self._say(id, f"−{event.amount}" if event.amount else "down", theme.RED)
        else:
            self._say(id, "no harm", theme.MUTED)


def _mover(event: Event) -> int | None:
    return event.figure if event.target is None else event.target


def _square(corner: Point) -> Square:
    return round(corner[0]), round(corner[1])
