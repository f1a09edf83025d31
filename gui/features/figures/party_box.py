"""The box that says which of several saved parties is in use."""

from PySide6.QtWidgets import QComboBox, QInputDialog

from outflank.core.errors import BadInput
from outflank.core.files.storage.store import set_aside
from outflank.gui.base import user_data
from outflank.gui.base.words import complain, confirmed
from outflank.gui.features.figures.party_store import PartyStore

FIRST, NEW, REMOVE = "The party", "Begin another party…", "Remove this party…"


class PartyBox(QComboBox):
    def __init__(self, store: PartyStore) -> None:
        super().__init__()
        self._store = store
        self.setAccessibleName("Which party")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(self._choose)

    def refill(self) -> None:
        now = user_data.party_in_use()
        self.clear()
        for name in sorted({"", now, *user_data.saved_parties()}, key=str.casefold):
            self.addItem(name or FIRST, name)
        self.setCurrentIndex(self.findData(now))
        self.insertSeparator(self.count())
        self.addItems([NEW, *[REMOVE] * bool(now)])

    def _choose(self) -> None:
        name = self.currentData()
        if name is None:
            name = self._new_name() if self.currentText() == NEW else self._remove()
        if name is not None:
            user_data.use_party(name)
            self._store.latest()
        self.refill()

    def _new_name(self) -> str | None:
        typed, given = QInputDialog.getText(self, "Another party", "Its name")
        return user_data.free_party_name(typed) if given and typed.strip() else None

    def _remove(self) -> str | None:
        """Removes the party in use, and returns the name of the one to use next."""
        if not confirmed(self, "The party", f"Remove “{user_data.party_in_use()}”, with all its members?"):
            return None
        try:
            set_aside(user_data.party_path())
        except BadInput as error:
            complain(self, "The party", error)
            return None
        return ""
