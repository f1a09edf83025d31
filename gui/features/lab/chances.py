"""The line along the timeline that shows each side's chance of winning."""

from PySide6.QtCore import QPointF, QRect, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from outflank.core.model.battle import titled
from outflank.core.play.lab.estimates import Estimate
from outflank.core.play.lab.forecast import STAGES, Forecast
from outflank.core.play.lab.trial import Trial
from outflank.core.report.findings import reading, tactics_of
from outflank.gui.base import theme
from outflank.gui.base.words import tooltip
from outflank.gui.features.lab.worker_pool import WorkerPool
from outflank.gui.paint.strokes import pen
from outflank.gui.panels.track import END
from outflank.gui.shell import Shell
from outflank.gui.widgets.rows import RIGHT, put_text, styled
from outflank.gui.widgets.tooltip_widget import TooltipWidget

HEIGHT, EDGE = 58, 6  # pixels
REST = 300  # ms after a change, so that quick steps start no fights
HEAD_START = 60  # fights that a question in the lab gets before the line takes a turn


class ChanceLine(TooltipWidget):
    def __init__(self, shell: Shell, pool: WorkerPool) -> None:
        super().__init__()
        self._pool, self.switched_on = pool, False
        self._controller, self._track = shell.controller, shell.timeline.track
        self._forecast = Forecast()
        self._trial: Trial | None = None
        self.points: dict[int, dict[str, Estimate]] = {}
        self._rest = QTimer(self, singleShot=True, interval=REST)
        self._rest.timeout.connect(self.follow)
        self.setAccessibleName("Chance of winning")
        self.setFixedHeight(HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        pool.worked.connect(self._worked)
        self._controller.changed.connect(self._changed)
        self._controller.bots_changed.connect(self._changed)

    @property
    def _wanted(self) -> bool:
        """Whether to show the line. In solo play's fog it would tell of enemies that the party has not seen."""
        return self.switched_on and not self._controller.fog

    def _changed(self) -> None:
        self.setVisible(self._wanted)
        if self._wanted and not self._rest.isActive():
            self._rest.start()
        if self._wanted:
            self._read()

    def follow(self) -> None:
        self.setVisible(self._wanted)
        if self._wanted:
            self._forecast.follow(self._controller.game.moments, latest=not self._controller.bots_playing)
            self._read()
        if self._trial and not (self._wanted and self._forecast.needs(self._trial)):
            self._pool.workers.stop(self._trial)
        self._worked()

    def _worked(self) -> None:
        if not (self._trial and self._pool.workers.has(self._trial)):
            if self._trial:
                self._read()
            self._trial = self._forecast.next_trial() if self._wanted else None
        if self._trial:
            self._pool.start(self._trial, urgent=self._goes_first(self._trial))

    def _goes_first(self, trial: Trial) -> bool:
        """Whether a trial should go ahead of the lab's.

        A rough line does not wait for the end of a long run in the lab.
        """
        others = (each for each in self._pool.workers.trials if each is not trial)
        return trial.done < STAGES[0] and all(each.done >= HEAD_START for each in others)

    def _read(self) -> None:
        self.points = self._forecast.points(self._controller.game.moments)
        self.update()

    def _point(self, index: int, chance: float) -> QPointF:
        return QPointF(self._track.x_of(index), EDGE + (1 - chance) * (HEIGHT - EDGE - 3))

    def _known_at(self, index: int) -> dict[str, Estimate]:
        return next((known for at, known in reversed(self.points.items()) if at <= index), {})

    def paintEvent(self, event: QPaintEvent) -> None:
        game = self._controller.game
        with QPainter(self) as painter:
            for level in (0, 0.5, 1):
                y = round(self._point(0, level).y())
                painter.setPen(pen(theme.RULED if level != 0.5 else theme.EDGE, 1, (3, 4) if level == 0.5 else None))
                painter.drawLine(END, y, self._track.width() - END, y)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.FAINT, 1))
            painter.drawLine(self._point(game.cursor, 0), self._point(game.cursor, 1))
            for number, side in reversed(list(enumerate(game.battle.sides))):
                chances = [(at, known[side]) for at, known in self.points.items() if side in known]
                lows = [self._point(at, chance.low) for at, chance in chances]
                highs = [self._point(at, chance.high) for at, chance in chances]
                painter.setPen(pen(theme.tint(theme.side_colour(number), 0.16), 1))
                painter.setBrush(theme.tint(theme.side_colour(number), 0.16))
                painter.drawPolygon(lows + highs[::-1])
                # Through the middle of the band, which only a certainty brings to the edge.
                line = [(low + high) / 2 for low, high in zip(lows, highs, strict=True)]
                # Dashes tell the sides apart without their colours.
                painter.setPen(pen(theme.side_colour(number), 2, (2 * number, 2) if number else None))
                painter.drawPolyline(line)
                painter.setPen(pen(theme.side_colour(number), 4))
                painter.drawPoints(line)
            self._paint_key(painter)

    def _paint_key(self, painter: QPainter) -> None:
        game, font = self._controller.game, styled(self.font(), 0.92, bold=True)
        known, sides = self._known_at(game.cursor), game.battle.sides
        room = QRect(self._track.width() + 8, EDGE, self.width() - self._track.width() - 16, 17)
        if not known:
            words = (
                "It went wrong" if self._forecast.fault else "Working it out…" if self._trial else "Chance of winning"
            )
            put_text(painter, room, words, styled(self.font(), 0.92), theme.MUTED)
        for side in [side for side in sides if side in known][:3]:
            colour = theme.side_colour(sides.index(side))
            taken = put_text(painter, room, reading(known[side], "chance"), font, colour, RIGHT)
            put_text(painter, room.adjusted(0, 0, -taken - 6, 0), titled(side), font, colour)
            room.translate(0, room.height())

    def explanation(self, pixel: QPointF) -> str:
        game = self._controller.game
        index = min(self.points, key=lambda at: abs(self._track.x_of(at) - pixel.x()), default=game.cursor)
        index = game.cursor if pixel.x() > self._track.width() else index
        chances = (f"{titled(side)}: {reading(each, 'chance')}" for side, each in self._known_at(index).items())
        basis = f"If bots played on from here. Tactics: {tactics_of(game.moments[index].battle)}."
        return tooltip(game.scene.rules, (), "\n".join(filter(None, (*chances, basis, titled(self._forecast.fault)))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and event.position().x() < self._track.width():
            self._track.moment_wanted.emit(self._track.index_at(event.position().x()))
