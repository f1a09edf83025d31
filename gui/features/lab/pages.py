"""The lab's pages about one fight."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QPushButton

from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, titled
from outflank.core.play.lab import variants
from outflank.core.play.lab.balance import Balance, kinds
from outflank.core.play.lab.comparison import CLOSE, Comparison
from outflank.core.play.lab.outcome import seed_of
from outflank.core.play.lab.trial import Trial, Variant, check_start
from outflank.core.play.lab.variants import AS_IT_STANDS, members, varied
from outflank.core.report.findings import Findings, fights_of
from outflank.core.report.lab_balance import balance_findings
from outflank.core.report.lab_compare import compare_findings
from outflank.core.report.lab_matters import SHARP, matters_findings
from outflank.core.report.lab_odds import LabVerdict, odds_findings, verdict_of
from outflank.gui.base.words import caption
from outflank.gui.features.lab.controls import Picker, row
from outflank.gui.features.lab.heat import HeatMap
from outflank.gui.features.lab.page import Inquiry, LabPage, Question
from outflank.gui.features.lab.worker_pool import Run
from outflank.gui.widgets.controls import push_button

if TYPE_CHECKING:
    from outflank.gui.features.lab.panel import LabPanel

RULE_SETS, PACKETS_OFF, FORMATION, KEPT = "Rule sets", "One packet off", "Formation", "Set-ups that I keep"
_OF_FIGURES = {
    "Tactics": variants.tactics,
    "Armor and shields": variants.armors,
    "Weapons": variants.weapons,
    FORMATION: variants.formations,
}
_NO_PACKET = "these rules have no packet that can be left out"
_RISKS = (5, 10, 20, 25, 33, 50, 75)


class OddsPage(LabPage):
    name, settled, stops_early = "Odds", False, False

    def __init__(self, panel: "LabPanel") -> None:
        super().__init__(panel)
        self.heat = HeatMap()
        self.falls = Picker("The heat map on the board", panel.refresh)
        self.examples = {
            which: push_button(
                titled(which), partial(self._watch, which), tip=f"Open the {which} fight in the timeline"
            )
            for which in ("typical", "best", "worst")
        }
        self.lay_out(None, row("Watch", *self.examples.values(), None, self.falls))

    def offer(self, question: Question) -> None:
        sides = {f"Falls: {titled(side)}": side for side in question.battle.sides}
        self.falls.offer({"Falls: everyone": None, **sides, "No heat map": False})

    def inquiry(self, question: Question) -> Inquiry:
        trial = Trial([Variant(AS_IT_STANDS, question.start)], question.party, question.fights)
        return iter([trial]), partial(odds_findings, trial)

    def enable(self, fresh: bool) -> None:
        for each in self.examples.values():
            each.setEnabled(bool(self.run and self.run.trial.done))

    def tool_over(self, battle: Battle) -> HeatMap | None:
        if not (self.run and self.run.trial.done and self.run.trial.battle == battle) or self.falls.value is False:
            return None
        self.heat.count(self.run.trial, self.falls.value)
        return self.heat

    def verdict(self, battle: Battle) -> LabVerdict | None:
        trial = self.run and self.run.trial
        return verdict_of(trial) if trial and trial.done and trial.battle == battle else None

    def _watch(self, which: str) -> None:
        assert self.run and self.asked
        trial = self.run.trial
        seed = seed_of(trial.seed, trial.tally.examples[which])
        self._panel.sample_bar.open(f"From the lab: the {which} fight of {trial.done:,}", self.asked.past, seed)


class _ComparisonPage(LabPage):
    """A page whose variants stop early, and can then be given the rest of their fights."""

    def __init__(self, panel: "LabPanel") -> None:
        super().__init__(panel)
        self.more = push_button("", self._give_all_fights)
        self.more.setToolTip("Do not stop early, so as to have narrower intervals. Select rows to pick which.")
        self.sheet.table.selectionModel().selectionChanged.connect(lambda: panel.refresh())
        self.sheet.table.menu_wanted.connect(self._add_actions)

    @property
    def comparison(self) -> Comparison | None:
        return self.run.trial if self.run and isinstance(self.run.trial, Comparison) else None

    def compared(
        self, question: Question, found: Sequence[Variant], findings: Callable[[Comparison], Findings], close: float
    ) -> Inquiry:
        trial = Comparison(found, question.party, question.fights, close=close)
        return iter([trial]), partial(findings, trial)

    def _chosen(self) -> Iterable[int]:
        """The variants of the selected rows, or of all if none is selected."""
        table = self.sheet.table
        return (each.variant for each in table.selected or table.table.rows)

    def progress(self, run: Run) -> tuple[str, float]:
        assert self.comparison
        settled = f"{len(self.comparison.stops)} of {len(run.trial.variants) - 1} settled"
        return f"{fights_of(run.trial.total)}, with {settled}", run.trial.progress

    def enable(self, fresh: bool) -> None:
        trial, which = self.comparison, "the selected" if self.sheet.table.selected else "all"
        self.more.setText(f"Fight {which} to {self._panel.fights.value:,}")
        self.more.setEnabled(fresh and trial is not None and not set(self._chosen()).isdisjoint(trial.short))

    def _add_actions(self, menu: QMenu) -> None:
        menu.addAction(self.more.text(), self._give_all_fights).setEnabled(self.more.isEnabled())

    def _give_all_fights(self) -> None:
        if self.comparison:
            self.comparison.give_all_fights(self._chosen())
            self._panel.ask()


class ComparePage(_ComparisonPage):
    name = "Compare"

    def __init__(self, panel: "LabPanel") -> None:
        super().__init__(panel)
        self.kept: list[Variant] = []
        self.kind = Picker("What to vary", panel.ask, dict.fromkeys((RULE_SETS, PACKETS_OFF, *_OF_FIGURES, KEPT)))
        self.who = Picker("Whose", panel.ask)
        self.keep = push_button(
            "Keep this one", self._keep, tip="Then change anything on the board, and compare the two"
        )
        self.drop = push_button("Clear", self._drop, tip="Forget the set-ups that are kept")
        self.use = QPushButton("Put one on the board  ")
        self.use.setMenu(QMenu(self.use))
        self.use.menu().aboutToShow.connect(self._list_variants)
        self.lay_out(row("Vary", self.kind, self.who, self.keep, self.drop, None), row(self.use, None, self.more))

    def offer(self, question: Question) -> None:
        battle, kind = question.battle, self.kind.currentText()
        sides = sorted(battle.sides, key=lambda side: side != question.party)
        groups = {f"of {titled(side)}": members(battle, side) for side in sides}
        singles = {f"of {each.name} alone": [each.id] for each in battle.figures if each.able and kind != FORMATION}
        self.who.offer(groups | singles)
        self.who.setVisible(kind in _OF_FIGURES)
        for each in (self.keep, self.drop):
            each.setVisible(kind == KEPT)
        self.drop.setEnabled(bool(self.kept))

    def choices(self) -> object:
        return self.kind.currentText(), self.who.value, len(self.kept)

    def inquiry(self, question: Question) -> Inquiry:
        start, battle, kind = question.start, question.battle, self.kind.currentText()
        check_start(battle)
        if kind == KEPT:
            found = [Variant(AS_IT_STANDS, start), *(each for each in self.kept if each.start.battle != battle)]
            lack = "now change the board, and press Run" if self.kept else "keep this set-up, then change the board"
        elif kind in _OF_FIGURES:
            found = varied(start, _OF_FIGURES[kind](battle, self.who.value))
            lack = "there is nothing of theirs to vary: a stated AC and natural attacks stay as they are"
        else:
            found = varied(start, variants.rule_sets() if kind == RULE_SETS else variants.packets_off(battle.rules))
            lack = _NO_PACKET
        if len(found) < 2:
            raise BadInput(lack)
        return self.compared(question, found, compare_findings, CLOSE)

    def enable(self, fresh: bool) -> None:
        super().enable(fresh)
        self.use.setEnabled(fresh and self.run is not None and not (self.asked and self.asked.group))

    def _add_actions(self, menu: QMenu) -> None:
        rows = self.sheet.table.selected
        if self.run and self.use.isEnabled() and len(rows) == 1 and rows[0].variant:
            name, start = self.run.trial.variants[rows[0].variant]
            menu.addAction("Put it on the board", partial(self._panel.put_on_board, name, start.battle))
        super()._add_actions(menu)

    def _keep(self) -> None:
        start = self._panel.question().start
        if all(each.start.battle != start.battle for each in self.kept):
            self.kept.append(Variant(f"Kept set-up {len(self.kept) + 1}", start))
        self._panel.ask()

    def _drop(self) -> None:
        self.kept = []
        self._panel.ask()

    def _list_variants(self) -> None:
        self.use.menu().clear()
        for name, start in self.run.trial.variants[1:] if self.run else ():
            self.use.menu().addAction(caption(name), partial(self._panel.put_on_board, name, start.battle))


class MattersPage(_ComparisonPage):
    name = "What matters"

    def __init__(self, panel: "LabPanel") -> None:
        super().__init__(panel)
        self.lay_out(None, row(None, self.more))

    def inquiry(self, question: Question) -> Inquiry:
        found = varied(question.start, variants.packets_off(question.battle.rules))
        if len(found) < 2:
            check_start(question.battle)
            raise BadInput(_NO_PACKET)
        return self.compared(question, found, matters_findings, SHARP)


class BalancePage(LabPage):
    name = "Balance"

    def __init__(self, panel: "LabPanel") -> None:
        super().__init__(panel)
        self.search: Balance | None = None
        self.kind = Picker("Which monster", panel.ask)
        risks = {f"at most {points}% risk of a death": points / 100 for points in _RISKS}
        self.aim = Picker("What to aim for", panel.ask, {"an even fight": None, **risks})
        self.use = push_button("", self._use, tip="One step, which can be undone")
        self.lay_out(row("How many", self.kind, "for", self.aim, None), row(self.use, None))

    def offer(self, question: Question) -> None:
        found = kinds(question.battle, question.party)
        twice = len({kind.name for kind in found}) < len(found)
        self.kind.offer({kind.name + f" ({kind.side})" * twice: kind for kind in found})

    def choices(self) -> object:
        return self.kind.value, self.aim.value

    def inquiry(self, question: Question) -> Inquiry:
        self.search = search = Balance(question.start, question.party, self.kind.value, self.aim.value, question.fights)
        return search.searching(), partial(balance_findings, search)

    def progress(self, run: Run) -> tuple[str, float]:
        assert self.search
        counts = [trial.done for trial in self.search.trials.values()]
        return fights_of(sum(counts)), max(counts) / self.search.fights

    def enable(self, fresh: bool) -> None:
        search = self.search if self.run and self.run.finished else None
        answer = search.answer if search else None
        self.use.setText(caption(f"Make it {answer}" if answer is not None else "Change the number") + " on the board")
        as_it_stands = fresh and not (self.asked and self.asked.group)
        self.use.setEnabled(as_it_stands and search is not None and answer not in (None, search.present))

    def _use(self) -> None:
        assert self.search and self.search.answer is not None
        count = self.search.answer
        self._panel.put_on_board(f"{count} × {self.search.kind.name}", self.search.trials[count].battle)
