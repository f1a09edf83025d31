"""The slow sums behind the board's layers. They run in idle time, and the board shows what they have so far."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from math import ceil

from PySide6.QtWidgets import QWidget

from outflank.core.board.map import Area
from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.play.odds.danger import Danger, Gap, Zones, danger_to, gaps_in, stand_in, zones_of
from outflank.core.play.odds.survey import chances_from
from outflank.core.play.odds.threats import Threat, threats_to
from outflank.gui.base.idle import IdleRunner, work_on
from outflank.gui.board.layers import Layers
from outflank.gui.board.threats import band_width

Job = Iterator[object]
BLOCK = 16  # squares that the surveyed area is rounded out to, so that a small pan starts nothing again


def _rounded_out(area: Area) -> Area:
    left, top = area[0] // BLOCK * BLOCK, area[1] // BLOCK * BLOCK
    right, bottom = ceil((area[0] + area[2]) / BLOCK) * BLOCK, ceil((area[1] + area[3]) / BLOCK) * BLOCK
    return left, top, right - left, bottom - top


class Surveys:
    def __init__(self, board: QWidget) -> None:
        self._board = board
        self.idle = IdleRunner(board)
        self._keys: dict[str, Hashable] = {}
        self._jobs: dict[str, Job] = {}
        self.edition = 0  # grows whenever a layer that is cached in tiles has more to show

        self.chances: dict[Square, Fraction] = {}
        self.met = False  # whether the target would turn to meet the attack from some square
        self.threats: list[Threat] = []
        self.zones: Zones | None = None
        self.danger: dict[Square, Danger] = {}
        self.band_width = band_width({})
        self.gaps: list[Gap] = []

    def finished(self, name: str) -> bool:
        return name not in self._jobs

    def follow(self, layers: Layers, known: Scene, trial: Scene, in_view: Area) -> None:
        """Start the sums that these layers need, and drop any others. `trial` has a dragged figure where it is held."""
        area = _rounded_out(in_view)
        action, dragged, enemy, figure = layers.chances, layers.threats, layers.zones, layers.danger
        if self._changes("chances", action and (known, action)):
            self.chances, self.met = {}, False
            if action and not work_on(job := self._chances(known, action)):
                self._start("chances", job)
        if self._changes("threats", dragged and (trial, dragged.id)):
            self.threats = []
            if dragged:
                self._start("threats", self._threats(known, trial, dragged.id))
        if self._changes("zones", enemy and (known, enemy.id, area)):
            self.zones = None
            if enemy:
                self._start("zones", self._zones(known, enemy.id, area))
        if self._changes("danger", figure and (known, figure.id, area)):
            self.danger, self.gaps = {}, []
            if figure:
                self._start("danger", self._danger(known, figure.id, area))

    def _changes(self, name: str, key: Hashable) -> bool:
        if self._keys.get(name) == key:
            return False
        self._keys[name] = key
        self._jobs.pop(name, None)
        self.edition += name != "threats"
        return True

    def _start(self, name: str, job: Job) -> None:
        self._jobs[name] = job
        self.idle.start(self._working())

    def _working(self) -> Job:
        while self._jobs:
            name = "threats" if "threats" in self._jobs else next(iter(self._jobs))
            if next(self._jobs[name], self) is self:
                del self._jobs[name]
                self._board.update()
            yield None

    def _show(self) -> None:
        self.edition += 1
        self._board.update()

    def _chances(self, scene: Scene, action: Action) -> Job:
        key = (chances_from, action)
        if key not in scene.memo:
            found, met = {}, False
            for number, vantage in enumerate(chances_from(scene, action), 1):
                if vantage.chance is not None:
                    found[vantage.at], met = vantage.chance, met or vantage.met
                if number in (81, 441):  # the nearest squares are worth showing early
                    self.chances = dict(found)
                    self._show()
                yield None
            scene.memo[key] = found, met
        self.chances, self.met = scene.memo[key]
        self._show()

    def _threats(self, known: Scene, trial: Scene, id: int) -> Job:
        for threat in threats_to(trial, id, known.memo.setdefault((threats_to, id), {})):
            if isinstance(threat, Threat):
                self.threats.append(threat)
                self._board.update()
            yield None

    def _zones(self, scene: Scene, id: int, area: Area) -> Job:
        key = (zones_of, id, area)
        if key not in scene.memo and (target := stand_in(scene, scene[id])):
            scene.memo[key] = yield from zones_of(scene, id, target, list(scene.battle.map.squares(area)))
        self.zones = scene.memo.get(key)
        self._show()

    def _danger(self, scene: Scene, id: int, area: Area) -> Job:
        for found in danger_to(scene, id, list(scene.battle.map.squares(area))):
            if isinstance(found, dict) and found != self.danger:
                self.danger, self.band_width = found, band_width(found)
                self._show()
            yield None
        key = (gaps_in, scene[id].side)
        if key not in scene.memo:
            for gap in gaps_in(scene, scene[id].side):
                if gap:
                    self.gaps.append(gap)
                    self._board.update()
                yield None
            scene.memo[key] = self.gaps
        self.gaps = scene.memo[key]
