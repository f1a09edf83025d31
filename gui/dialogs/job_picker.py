"""The gallery's controls for an encounter that is made up to order."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSpinBox, QVBoxLayout, QWidget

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
from outflank.gui.base import glyphs, theme, user_data
from outflank.gui.base.words import complain, plain_label
from outflank.gui.session.user_file import UserFile
from outflank.gui.widgets.controls import push_button, side_by_side, with_name

QUICK_LEVELS = (1, 2, 3, 5, 7, 9)
USUAL_LEVEL = 2
SAVED = 0  # stands among those levels for the saved party
FIGHTS = SEARCH_FIGHTS  # nobody has to wait for them
TRYING = "The lab is trying it, and may yet change the foes."
TICK = 250  # ms between looks at the lab, and of quiet before it starts


class JobPicker(QWidget):
    """Makes a job at once from its choices, and has the lab set its danger for as long as it is on show."""

    changed = Signal()  # there is another battle to show

    def __init__(self, window: QWidget, rules: RuleSet) -> None:
        super().__init__()
        self._window = window
        self._saved = UserFile(window, user_data.party_path(), read_party, party_bytes, Party()).latest()
        self._rule_sets = list(presets().values())
        if rules not in self._rule_sets:
            self._rule_sets.insert(0, rules)
        self.party, self.danger = with_name("Party", QComboBox()), with_name("Danger", QComboBox())
        self.kind, self.rules = with_name("Kind", QComboBox()), with_name("Rules", QComboBox())
        self.seed = with_name("Seed", QSpinBox(maximum=LARGEST_SEED), "The seed")
        self.verdict = plain_label(colour=theme.MUTED, wrap=True)
        self._fill(rules)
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
        return as_encounter(self.job)

    @property
    def measuring(self) -> bool:
        return self._timer.isActive()

    def _make(self) -> None:
        self._stop()
        level, seed = self.party.currentData(), self.seed.value()
        taken = [each.figure.name for each in self._saved.members]  # or a stranger would be taken for a member
        party = self._saved if level == SAVED else quick_party(level, seed, taken=taken)
        order = order_of(self.kind.currentData(), self.danger.currentData(), seed)
        self._task = partial(make_job, party, self._rule_sets[self.rules.currentIndex()], order, FIGHTS)
        try:
            self.job = next(self._task())
        except BadInput as error:
            if level != SAVED:
                raise
            complain(self._window, "No encounter for the saved party", error)
            self.party.setCurrentIndex(1)
            return
        self._finished = False
        self._start()
        self.changed.emit()

    def _start(self) -> None:
        if self.isVisible() and not self._finished:
            self.verdict.setText(TRYING)
            self._timer.start()

    def _stop(self) -> None:
        self._timer.stop()
        if self._lab:
            self._lab.stop()
            self._lab = None

    def _look(self) -> None:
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
        self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
