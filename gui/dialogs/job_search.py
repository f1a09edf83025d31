"""What the gallery and the campaign share in having a job made: its first guess, and the wait for its search."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from outflank.core.files.jobs import first_guess, tables
from outflank.core.model.house import RuleSet
from outflank.core.play.jobs.job import SEARCH_FIGHTS, Job, Order
from outflank.core.play.party.members import Party
from outflank.core.work import Work
from outflank.gui.base.waiting import FRAME, Cancelled, Skipped, on_a_thread, wait_for


def guessing(party: Party, rules: RuleSet, order: Order) -> Work[Job]:
    """Make a job's first guess, in slices that are short enough for the window."""
    yield from on_a_thread(tables)
    return (yield from first_guess(party, rules, order))


def wait_for_search(parent: QWidget, searched: Callable[[], Job | None]) -> bool:
    """Wait until a job's foes are final, or the person takes them as they stand. Returns False after Cancel.

    `searched` takes the lab's news and gives the job so far, or None once the search is over.
    """

    def watching() -> Work[None]:
        while job := searched():
            yield job.searched / SEARCH_FIGHTS
            time.sleep(FRAME)

    try:
        wait_for(
            parent, "The lab is still choosing foes of the right danger", watching(), skip="Take them as they stand"
        )
    except Cancelled as stop:
        return isinstance(stop, Skipped)
    return True
