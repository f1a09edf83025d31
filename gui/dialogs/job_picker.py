"""The gallery's controls for an encounter that is made up to order."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSpinBox, QVBoxLayout, QWidget

from outflank.core.board.map import Map
from outflank.core.errors import BadInput
from outflank.core.files.jobs import KIND_NAMES, LARGEST_SEED, make_job, order_of, quick_party
from outflank.core.files.party import party_bytes, read_party
from outflank.core.model.battle import Battle, titled
from outflank.core.model.house import RuleSet
from outflank.core.play.game.game import new_seed
from outflank.core.play.jobs.briefing import as_encounter, danger_line
from outflank.core.play.jobs.job import DANGERS, SEARCH_FIGHTS, Job
from outflank.core.play.lab.background import Background
from outflank.core.play.party.members import Party
from outflank.core.rules.rulesets import presets
from outflank.core.work import Work
from outflank.gui.base import glyphs, theme, user_data
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.base.words import plain_label
from outflank.gui.dialogs.job_search import guessing, wait_for_search
from outflank.gui.session.user_file import UserFile
from outflank.gui.widgets.controls import push_button, side_by_side, with_name

MADE_UP = "Generate an encounter"
QUICK_LEVELS = (1, 2, 3, 5, 7, 9)
USUAL_LEVEL = 2
SAVED = 0  # stands among those levels for the saved party
FIGHTS = SEARCH_FIGHTS  # nobody has to wait for them
TRYING = "The lab is trying it, and may yet change the foes."
TICK = 250  # ms between looks at the lab, and of quiet before it starts


class JobPicker(QWidget):
    """Makes a job from its choices, and has the lab set its danger for as long as it is on show."""

    changed = Signal()  # there is another battle to show

    def __init__(self, window: QWidget, rules: RuleSet) -> None:
        super().__init__()
        self._saved = UserFile(window, user_data.party_path(), read_party, party_bytes, Party()).latest()
        self._rule_sets = list(presets().values())
        if rules not in self._rule_sets:
            self._rule_sets.insert(0, rules)
        self.party, self.danger = with_name("Party", QComboBox()), with_name("Danger", QComboBox())
        self.kind, self.rules = with_name("Kind", QComboBox()), with_name("Rules", QComboBox())
        self.seed = with_name("Seed", QSpinBox(maximum=LARGEST_SEED), "The seed")
        self.verdict = plain_label(colour=theme.MUTED, wrap=True)
        self._fill(rules)
        self.job: Job | None = None
        self._idle = IdleRunner(self, pause=0)
        self._finished = False  # whether the search is over
        self._lab: Background[Job] | None = None
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._look)
        self.seed.valueChanged.connect(self._make)
        for box in (self.party, self.danger, self.kind, self.rules):
            box.currentIndexChanged.connect(self._make)
        self._make()
        another = push_button("Another", self._another, tip="A new seed")
        another.setIcon(glyphs.icon("dice-multiple"))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(side_by_side(self.danger, self.kind, self.party, stretching=self.party))
        column.addLayout(side_by_side(self.rules, self.seed, another, stretching=self.rules))
        column.addWidget(self.verdict)

    def _fill(self, rules: RuleSet) -> None:
        if any(each.figure.able and not each.left_behind for each in self._saved.members):
            self.party.addItem("The saved party", SAVED)
        for level in QUICK_LEVELS:
            self.party.addItem(f"Five of level {level}", level)
        self.party.setCurrentIndex(0 if self.party.currentData() == SAVED else QUICK_LEVELS.index(USUAL_LEVEL))
        for name in DANGERS:
            self.danger.addItem(titled(name), name)
        self.danger.setCurrentIndex(DANGERS.index("even"))
        self.kind.addItem("Any fight", None)
        for kind, words in KIND_NAMES.items():
            self.kind.addItem(words, kind)
        self.rules.addItems(
            ["These house rules" if each not in presets().values() else each.title for each in self._rule_sets]
        )
        self.rules.setCurrentIndex(self._rule_sets.index(rules))
        self._another()

    def _another(self) -> None:
        self.seed.setValue(new_seed() % (LARGEST_SEED + 1))

    @property
    def battle(self) -> Battle:
        """The encounter as it stands, or a bare map while there is none."""
        return as_encounter(self.job) if self.job else Battle(title=MADE_UP, rules=self._rule_sets[0], map=Map(26, 17))

    @property
    def measuring(self) -> bool:
        return self._idle.busy or self._timer.isActive()

    def wait(self) -> bool:
        """Wait until the encounter is final, or is taken as it stands. Returns whether there is one to play."""
        if self._idle.busy:
            self._idle.start(None)
            try:
                wait_for(self, "Making the encounter", self._guessing())
            except Cancelled:
                self._make()
                return False
        return self.job is not None and wait_for_search(self, self._searched)

    def _searched(self) -> Job | None:
        if self.measuring:
            self._look()
        return self.job if self.measuring else None

    def _make(self) -> None:
        self._stop()
        self.verdict.setText("Making it…")
        self._idle.start(self._guessing())

    def _guessing(self) -> Work[None]:
        level, seed = self.party.currentData(), self.seed.value()
        taken = [each.figure.name for each in self._saved.members]  # or a stranger would be taken for a member
        party = self._saved if level == SAVED else quick_party(level, seed, taken=taken)
        rules = self._rule_sets[self.rules.currentIndex()]
        order = order_of(self.kind.currentData(), self.danger.currentData(), seed)
        try:
            self.job = yield from guessing(party, rules, order)
        except BadInput as error:
            self.job = None
            self.verdict.setText(f"No encounter can be made: {error}.")
        self._task, self._finished = partial(make_job, party, rules, order, FIGHTS), False
        self._start()
        self.changed.emit()

    def _start(self) -> None:
        if self.job and self.isVisible() and not self._finished:
            self.verdict.setText(TRYING)
            self._timer.start()

    def _stop(self) -> None:
        self._timer.stop()
        if self._lab:
            self._lab.stop()
            self._lab = None

    def _look(self) -> None:
        assert self.job
        lab = self._lab = self._lab or Background(self._task, self.job)
        if not lab.poll():
            return
        before, self.job = self.job, lab.latest
        if not lab.running:
            self._finished = True
            self._stop()
            self.verdict.setText(f"The lab has stopped: {lab.fault}" if lab.fault else danger_line(self.job))
        else:
            self.verdict.setText(f"{TRYING} ({self.job.searched} of at most {FIGHTS} fights)")
        if before.battle != self.job.battle:
            self.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._idle.busy:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
