"""The open campaign and its files. Every change is on disk before it is shown."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from outflank.core.campaign import homecoming, offers
from outflank.core.campaign.record import Campaign
from outflank.core.campaign.storage import campaign_bytes, read_campaign
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.disk import read_bytes
from outflank.core.files.storage.autosaver import Autosaver
from outflank.core.files.storage.changes import LARGEST_SAVED
from outflank.core.files.storage.journal import Origin, read_journal
from outflank.core.files.storage.locks import Lock
from outflank.core.files.storage.store import StoredFile, set_aside
from outflank.core.model.battle import Battle, titled
from outflank.core.play.game.game import Game
from outflank.gui.base import user_data
from outflank.gui.base.words import complain
from outflank.gui.session.file_prompts import open_stored, save_stored


def _stored(path: Path) -> StoredFile[Campaign]:
    return StoredFile(path, read_campaign, own_folder=True, largest=LARGEST_SAVED)


def _lock_of(path: Path) -> Lock:
    return Lock(path.with_suffix(".lock"))


def _journal_of(path: Path) -> Path:
    return path.with_suffix(".autosave")


def peek(path: Path) -> Campaign | None:
    """A saved campaign, or None if it cannot be read."""
    with suppress(BadInput):
        return _stored(path).open()
    return None


def discard(path: Path) -> None:
    """Moves a campaign in among the earlier copies."""
    lock = _lock_of(path)
    if not lock.take():
        raise BadInput("that campaign is open in another window")
    try:
        set_aside(path)
        set_aside(_journal_of(path))
    finally:
        lock.release()


class CampaignStore(QObject):
    changed = Signal()
    refused = Signal(str)
    journal_trouble = Signal(str)  # the cause, or nothing once it works again. It comes from the writer's thread

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.campaign: Campaign | None = None
        self.game: Game | None = None  # of the job under way, once it is on the board
        self.last_field: Battle | None = None  # as the job that was just settled ended
        self._file: StoredFile[Campaign] | None = None
        self._lock: Lock | None = None
        self._saver: Autosaver | None = None

    def close(self) -> None:
        """Leaves the campaign to any other window."""
        self.wait()
        if self._lock:
            self._lock.release()
        self.campaign = self.game = self.last_field = self._file = self._lock = self._saver = None

    def wait(self) -> None:
        """Waits until the job's last step is on disk."""
        if self._saver:
            self._saver.wait()

    def _take(self, path: Path, load: Callable[[StoredFile[Campaign]], Campaign | None]) -> bool:
        self.close()
        lock, file = _lock_of(path), _stored(path)
        if not lock.take():
            self.refused.emit("That campaign is open in another window.")
            return False
        if (campaign := load(file)) is None:
            lock.release()
            return False
        self.campaign, self._file, self._lock = campaign, file, lock
        self.changed.emit()
        return True

    def open(self, path: Path) -> bool:
        return self._take(path, lambda file: open_stored(self._window, file))

    def create(self, campaign: Campaign) -> bool:
        data = campaign_bytes(campaign)
        return self._take(
            user_data.free_campaign_path(campaign.name),
            lambda file: campaign if save_stored(self._window, file, data) else None,
        )

    def apply(self, change: Callable[[Campaign], Campaign]) -> bool:
        """Makes a change and saves it, or says why not. Returns whether it was made."""
        assert self.campaign and self._file
        try:
            campaign = change(self.campaign)
            saved = save_stored(self._window, self._file, campaign_bytes(campaign))
        except (BadInput, Illegal) as error:
            self.refused.emit(f"{titled(str(error))}.")
            return False
        if saved:
            if campaign.job is not self.campaign.job:
                self._drop_journal(self._file.path)
            self.campaign = campaign
            self.changed.emit()
        return saved

    # The job under way

    def settle(self, game: Game, before: Callable[[Campaign], Campaign] = lambda campaign: campaign) -> None:
        """Ends a job as its game stands. `before` is a change that is saved along with that."""
        self.last_field = game.battle
        self.apply(lambda campaign: homecoming.settle(before(campaign), game))

    def _drop_journal(self, path: Path) -> None:
        self.wait()
        self.game = self._saver = None
        with suppress(OSError):
            _journal_of(path).unlink()

    def job_game(self) -> Game:
        """The job under way, at the last step that was taken in it."""
        assert self.campaign and self._file
        if self.game is None:
            opening = offers.opening(self.campaign)
            found = self._recovered(_journal_of(self._file.path))
            same = found and (found.seed, found.moments[0].battle.title) == (opening.seed, opening.battle.title)
            self.game = found if found and same else opening
        return self.game

    def _recovered(self, path: Path) -> Game | None:
        if not path.exists():
            return None
        try:
            game, _, damage = read_journal(read_bytes(path, LARGEST_SAVED))
        except BadInput as error:
            game, damage = None, str(error)
        if damage:
            with suppress(OSError):
                path.with_suffix(".damaged").write_bytes(path.read_bytes())
            where = "its last sound step" if game else "its beginning"
            complain(self._window, "The job", f"The record of this job is damaged ({damage}). It goes on from {where}.")
        return game

    def note_step(self) -> None:
        """Adds whatever is new in the job to its journal."""
        if self.game and self._file:
            if self._saver is None or not self._saver.follows(self.game):
                self.wait()
                self._saver = Autosaver(_journal_of(self._file.path), self.journal_trouble.emit)
            self._saver.note(self.game, Origin())
