"""The first page: carry on with a saved campaign, or found a company."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from outflank.core.campaign import company
from outflank.core.campaign.record import LONGEST_NAME, Campaign
from outflank.core.campaign.tables import tables
from outflank.core.errors import BadInput
from outflank.core.files.disk import read_bytes
from outflank.core.files.house_rules import rules_file
from outflank.core.files.party import read_party
from outflank.core.model.battle import titled
from outflank.core.model.house import RuleSet
from outflank.core.play.game.game import new_seed
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.party.members import Party
from outflank.core.rules.rulesets import presets
from outflank.core.work import Work
from outflank.gui.base import theme, user_data
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.base.words import confirmed
from outflank.gui.features.campaign import store
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.features.campaign.widgets import CompanyList, Listing, Row, column, heading, note
from outflank.gui.widgets.controls import push_button, side_by_side, with_name

ROLLED = "Roll one"
Choice = Callable[[], tuple[str, Party, str]]  # gives a name, a party and a sentence about it


def _rolled() -> tuple[str, Party, str]:
    seed = new_seed()
    name = SeededRandom(seed).pick(tables().company_names)
    return name, company.rolled_company(seed), "Six strangers, as the dice made them."


def _ready(number: int) -> tuple[str, Party, str]:
    ready = tables().company[number]
    return ready.name, company.ready_company(ready), ready.about


def _saved(name: str) -> tuple[str, Party, str]:
    party = read_party(read_bytes(user_data.party_path(name)))
    return name or "The Party", party, "The campaign takes a copy, as it now is. The saved party is not changed."


def _progress(campaign: Campaign | None) -> str:
    if campaign is None:
        return "cannot be read"
    return "ended" if campaign.ended else f"job {len(campaign.chapters) + (campaign.haul is None)}, day {campaign.day}"


class StartPage(QWidget):
    def __init__(self, campaigns: CampaignStore) -> None:
        super().__init__()
        self._store, self._party, self._named = campaigns, Party(), False
        self._choices: list[Choice] = []
        self._rule_sets: list[RuleSet] = []
        self.saved = Listing[Path]("Saved campaigns", ("Company", "So far"))
        self.saved.itemActivated.connect(self._open)
        self._carry_on = QWidget()
        buttons = side_by_side(push_button("Carry on", self._open), push_button("Remove…", self._remove), None)
        self._carry_on.setLayout(column(heading("Carry on"), self.saved, buttons))
        self.kind, self.rules = with_name("Company", QComboBox()), with_name("Rules", QComboBox())
        self.name = with_name("Name", QLineEdit(maxLength=LONGEST_NAME))
        self.again = push_button("Roll again", self._choose)
        self.iron = QCheckBox("Iron mode: undo stops at the last die, and nothing can be overruled")
        self.fog = QCheckBox("Fog: see only what the company sees")
        self.about, self.members = note(), CompanyList()
        self.members.setSelectionMode(CompanyList.SelectionMode.NoSelection)
        self.begin = push_button("Begin the campaign", self._begin, main=True)
        form = QFormLayout()
        form.addRow("Company", side_by_side(self.kind, self.again, stretching=self.kind))
        form.addRow("", self.about)
        form.addRow("Name", self.name)
        form.addRow("Rules", self.rules)
        form.addRow("", self.iron)
        form.addRow("", self.fog)
        story = note(
            f"A villain is gathering strength, a little every day. The company has {tables().jobs - 1} jobs in which "
            "to grow rich and hard, and then it must face the last battle. Wounds take days to heal, gear breaks, and "
            "the dead are dear to bring back. Everything is saved as you go."
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(24)
        row.addWidget(self._carry_on, 3)
        row.addLayout(column(heading("Found a company"), story, form, None, side_by_side(None, self.begin)), 5)
        row.addWidget(self.members, 3)
        self.kind.activated.connect(self._choose)
        self.name.textEdited.connect(self._keep_name)

    def refresh(self, rules: RuleSet) -> None:
        """Lists what is on disk, and offers the rules that the window is using."""
        self._list_saved()
        choices: dict[str, Choice] = {each.name: partial(_ready, n) for n, each in enumerate(tables().company)}
        choices[ROLLED] = _rolled
        for name in user_data.saved_parties():
            choices[f"The saved party{f': {name}' * bool(name)}"] = partial(_saved, name)
        self._rule_sets = list(presets().values())
        for path in user_data.saved_rules():
            with suppress(BadInput):
                self._rule_sets.append(rules_file(path).open())
        self._rule_sets += [rules] * all(each.title != rules.title for each in self._rule_sets)
        self._choices = list(choices.values())
        for box, texts in ((self.kind, list(choices)), (self.rules, [each.title for each in self._rule_sets])):
            box.clear()
            box.addItems(texts)
        self.rules.setCurrentText(rules.title)
        self._choose()

    def _list_saved(self) -> None:
        rows = {path: Row((path.stem, "")) for path in user_data.saved_campaigns()}

        def reading() -> Work[None]:
            for number, path in enumerate(rows):
                yield number / len(rows)
                campaign = store.peek(path)
                rows[path] = Row((path.stem, _progress(campaign)), None if campaign else theme.RED)

        with suppress(Cancelled):  # the rest are listed by name alone
            wait_for(self, "Reading the saved campaigns", reading())
        self.saved.fill(rows.items())
        self._carry_on.setVisible(bool(rows))

    def _keep_name(self) -> None:
        self._named = bool(self.name.text())

    def _choose(self) -> None:
        try:
            name, self._party, about = self._choices[self.kind.currentIndex()]()
        except BadInput as error:
            name, self._party, about = "", Party(), f"{titled(str(error))}."
        if not self._named:
            self.name.setText(name)
        self.about.setText(about)
        self.members.show_party(self._party)
        self.again.setVisible(self.kind.currentText() == ROLLED)

    def _begin(self) -> None:
        rules, iron, fog = self._rule_sets[self.rules.currentIndex()], self.iron.isChecked(), self.fog.isChecked()
        try:
            self._store.create(company.found(self.name.text(), self._party, rules, new_seed(), iron, fog))
        except BadInput as error:
            self._store.refused.emit(f"{titled(str(error))}.")

    def _open(self) -> None:
        if path := self.saved.chosen:
            self._store.open(path)

    def _remove(self) -> None:
        path = self.saved.chosen
        if path and confirmed(self, "Remove the campaign?", f"“{path.stem}” will be gone from this list."):
            try:
                store.discard(path)
            except BadInput as error:
                self._store.refused.emit(f"{titled(str(error))}.")
            self.refresh(self._rule_sets[self.rules.currentIndex()])
