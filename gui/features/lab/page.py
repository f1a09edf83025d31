"""What every page of the lab has: a question put by its controls, a run that answers it, and a sheet."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, titled
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.trial import Trial
from outflank.core.report.findings import Findings, fights_of
from outflank.gui.board.tool import Tool
from outflank.gui.features.lab.findings_view import FindingsView
from outflank.gui.features.lab.worker_pool import Run

if TYPE_CHECKING:
    from outflank.gui.features.lab.panel import LabPanel


class Question(NamedTuple):
    past: Sequence[Moment]  # up to where the fights start
    party: str
    fights: int
    group: str = ""  # if set, the last moment is the lab's own: the party at the way into this group's room

    @property
    def start(self) -> Moment:
        return self.past[-1]

    @property
    def battle(self) -> Battle:
        return self.start.battle


Inquiry = tuple[Iterator[Trial], Callable[[], Findings]]


class LabPage(QWidget):
    name: str
    settled = True  # whether it starts from before any open question
    stops_early = True

    def __init__(self, panel: "LabPanel") -> None:
        super().__init__()
        self._panel = panel
        self.run: Run | None = None
        self.asked: Question | None = None
        self._gist: object = None
        self.sheet = FindingsView()
        self.scroller = scroller = QScrollArea(widgetResizable=True)
        scroller.setObjectName("cards")
        scroller.setAccessibleName(self.name)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scroller.setWidget(self.sheet)
        self.sheet.table.moved_to.connect(self._scroll_to)

    def _scroll_to(self, in_table: QPoint) -> None:
        self.scroller.ensureVisible(0, self.sheet.table.mapToParent(in_table).y())

    def lay_out(self, above: QWidget | None, below: QWidget | None) -> None:
        if below:
            below.setObjectName("timeline")  # for its rule along the top
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in filter(None, (above, self.scroller, below)):
            column.addWidget(widget, int(widget is self.scroller))

    def offer(self, question: Question) -> None:
        """Fill the page's own controls for the battle."""

    def choices(self) -> object:
        """What those controls say."""
        return None

    def inquiry(self, question: Question) -> Inquiry:
        raise NotImplementedError

    def answers(self, question: Question) -> bool:
        """Whether what it shows is of that question."""
        return self._gist == self._gist_of(question)

    def _gist_of(self, question: Question) -> object:
        return question.battle, question.start.pause, question.party, question.fights, self.choices()

    def ask(self, question: Question) -> None:
        self.forget()
        self.asked, self._gist = question, self._gist_of(question)
        try:
            self.run = Run(self._panel.pool, *self.inquiry(question))
        except BadInput as error:
            self.sheet.say(f"{titled(str(error))}.")
        else:
            self.run.start()
            self.sheet.say("Fighting…")

    def forget(self) -> None:
        if self.run:
            self.run.stop()
        self.run = self.asked = self._gist = None
        self.sheet.say("")

    @property
    def findings(self) -> Findings | None:
        return self.run.findings if self.run else None

    def draw(self) -> None:
        if self.asked and (findings := self.findings):
            self.sheet.show_findings(findings, self.asked.battle.sides)
        elif self.run:
            self.sheet.say("Fighting…" if self.run.running else "No fight has been finished.")

    def progress(self, run: Run) -> tuple[str, float]:
        """How far its run has got, in words and from 0 to 1."""
        return f"{run.trial.done:,} of {fights_of(run.trial.fights)}", run.trial.progress

    def tool_over(self, battle: Battle) -> Tool | None:
        """What it paints over the board, if its findings are of that battle."""
        return None

    def enable(self, fresh: bool) -> None:
        """Bring its buttons up to date. `fresh` says that it answers the question as it now stands."""
